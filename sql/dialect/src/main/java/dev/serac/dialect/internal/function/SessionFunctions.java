package dev.serac.dialect.internal.function;

import static dev.serac.dialect.internal.type.DataType.Simple.BOOLEAN;
import static dev.serac.dialect.internal.type.DataType.Simple.DOUBLE;
import static dev.serac.dialect.internal.type.DataType.Simple.FLOAT;
import static dev.serac.dialect.internal.type.DataType.Simple.INT;
import static dev.serac.dialect.internal.type.DataType.Simple.STRING;
import static dev.serac.dialect.internal.type.DataType.Simple.VOID;
import static dev.serac.dialect.internal.type.TypeGroup.ANY;
import static dev.serac.dialect.internal.type.TypeGroup.NUMERIC;

import dev.serac.dialect.internal.type.DataType;
import dev.serac.dialect.internal.typed.Typed;
import dev.serac.dialect.internal.value.SessionNames;
import dev.serac.error.ErrorCode;
import java.util.List;
import java.util.function.Function;

/** Functions of the session, of chance, and those that raise errors. */
final class SessionFunctions {
    static final String NAMES = "typeof raise_error assert_true rand random randn uniform randstr uuid"
            + " current_catalog current_schema current_database current_user session_user user";

    private static final String ALPHABET = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

    private SessionFunctions() {}

    static Typed resolve(Call call) {
        String name = call.name();
        return switch (name) {
            case "typeof" ->
                NumberCalls.regardless(Typed.Literal.of(call.takes(ANY).type(0).toString()), call.get(0));
            case "raise_error" ->
                raised(
                        call,
                        call.takes(STRING)
                                .shown("raise_error(USER_RAISED_EXCEPTION, map(errorMessage, {0}))")
                                .get(0));
            case "assert_true" -> {
                call.count(1, 2)
                        .defaults(1, Typed.Literal.of("'" + call.argument(0).text() + "' is not true!"))
                        .takes(BOOLEAN, STRING);
                yield Typed.sql(VOID, "CASE WHEN {0} THEN NULL ELSE {1} END", call.get(0), raised(call, call.get(1)));
            }
            case "rand", "random" -> byChance(unseeded(call, 0).shownAs("rand"), DOUBLE, "random()");
            case "randn" ->
                byChance(unseeded(call, 0), DOUBLE, "sqrt(-2 * ln(1 - random())) * cos(2 * pi() * random())");
            case "uniform" -> uniform(unseeded(call, 2).takes(NUMERIC, NUMERIC));
            case "randstr" -> randomText(unseeded(call, 1).takes(INT));
            case "uuid" -> byChance(unseeded(call, 0), STRING, "CAST(uuid() AS VARCHAR)");
            case "current_catalog" -> ofSession(call, SessionNames::catalog);
            case "current_schema", "current_database" ->
                ofSession(call.shownAs("current_schema"), SessionNames::namespace);
            case "current_user", "session_user", "user" -> ofSession(call, SessionNames::user);
            default -> throw call.notOfFamily();
        };
    }

    private static Typed ofSession(Call call, Function<SessionNames, String> part) {
        return Typed.Literal.of(part.apply(
                call.takes().sessionNames().orElseThrow(() -> call.unsupported(call.name() + " outside a session"))));
    }

    private static Typed raised(Call call, Typed message) {
        return Failures.raise(
                VOID, ErrorCode.USER_RAISED_EXCEPTION, call.other("coalesce", message, Typed.Literal.of("null")));
    }

    /** A seed stands for one series of Spark's generator, which also depends on how Spark divides the rows. */
    private static Call unseeded(Call call, int arguments) {
        if (call.count(arguments, arguments + 1).size() > arguments) {
            throw call.unsupported(
                    call.name()
                            + " with a seed, since Spark's numbers depend on its partitions. xxhash64 of a key gives numbers that repeat");
        }
        return call;
    }

    private static Typed byChance(Call call, DataType type, String template) {
        return new Typed.Template(type, template, call.values(), false);
    }

    private static Typed uniform(Call call) {
        DataType a = call.type(0);
        DataType b = call.type(1);
        DataType type = a == DOUBLE || b == DOUBLE
                ? DOUBLE
                : a == FLOAT || b == FLOAT
                        ? FLOAT
                        : a.isIntegral() == b.isIntegral() ? call.commonType(List.of(a, b)) : a.isIntegral() ? b : a;
        return call.cast(byChance(call.takes(DOUBLE, DOUBLE), DOUBLE, "{0} + ({1} - {0}) * random()"), type);
    }

    private static Typed randomText(Call call) {
        long length = call.constant(0) instanceof Long given ? given : 0;
        if (length < 0) {
            throw call.error(
                    ErrorCode.INVALID_PARAMETER_VALUE,
                    "The length of randstr must not be negative, and is " + length + ".");
        }
        return byChance(
                call,
                STRING,
                "array_to_string(list_transform(range(" + length + "), lambda {i}: '" + ALPHABET
                        + "'[1 + CAST(floor(random() * " + ALPHABET.length() + ") AS INTEGER)]), '')");
    }
}
