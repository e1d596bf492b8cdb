package dev.serac.dialect.internal.function;

import static dev.serac.dialect.internal.type.DataType.Simple.BIGINT;
import static dev.serac.dialect.internal.type.DataType.Simple.DOUBLE;
import static dev.serac.dialect.internal.type.DataType.Simple.INT;
import static dev.serac.dialect.internal.type.DataType.Simple.VOID;
import static dev.serac.dialect.internal.type.TypeGroup.ANY;
import static java.util.Objects.requireNonNull;

import dev.serac.dialect.internal.typed.Typed;
import dev.serac.error.ErrorCode;
import java.util.Locale;

/** The functions that need a window, and an order in it. */
final class WindowFunctions {
    static final String NAMES = "row_number rank dense_rank percent_rank cume_dist ntile lag lead nth_value";

    private WindowFunctions() {}

    static Typed resolve(Call call) {
        String name = call.name();
        if (requireNonNull(call.options().over()).order().isEmpty()) {
            throw call.error(
                    ErrorCode.WINDOW_FUNCTION_WITHOUT_OVER_CLAUSE, "The window of " + name + " needs an ORDER BY.");
        }
        return switch (name) {
            case "row_number" -> asInt(call.takes().aggregate(BIGINT, name));
            case "rank", "dense_rank" ->
                asInt(call.shownExactly(name.toUpperCase(Locale.ROOT) + "()").aggregate(BIGINT, name));
            case "percent_rank" -> call.shownExactly("PERCENT_RANK()").aggregate(DOUBLE, name);
            case "cume_dist" -> call.takes().aggregate(DOUBLE, name);
            case "ntile" ->
                asInt(call.aggregate(
                        BIGINT,
                        name,
                        positive(call.defaults(0, Typed.Literal.of(1)).takes(INT), 0)));
            case "nth_value" ->
                call.takes(ANY, INT)
                        .shown("nth_value({0}, {1})" + (call.options().ignoreNulls() ? " ignore nulls" : ""))
                        .aggregate(call.type(0), name, call.get(0), positive(call, 1));
            case "lag", "lead" -> {
                call.defaults(1, Typed.Literal.of(1), Typed.Literal.nullOf(VOID))
                        .takes(ANY, INT, call.type(0));
                if (!(call.constant(1) instanceof Long offset)) {
                    throw call.mismatch("its offset must not be NULL");
                }
                yield new Typed.Aggregate(
                        call.type(0),
                        name,
                        call.values(),
                        call.options().withIgnoreNulls(call.options().ignoreNulls() && offset != 0));
            }
            default -> throw call.notOfFamily();
        };
    }

    private static Typed asInt(Typed number) {
        return Typed.sql(INT, "CAST({0} AS {type})", number);
    }

    private static Typed positive(Call call, int index) {
        if (!(call.constant(index) instanceof Long number) || number <= 0) {
            throw call.mismatch("its argument " + (index + 1) + " must be positive");
        }
        return call.get(index);
    }
}
