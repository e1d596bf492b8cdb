package dev.serac.dialect.internal.function;

import static dev.serac.dialect.internal.type.DataType.Simple.BOOLEAN;

import dev.serac.dialect.internal.type.DataType;
import dev.serac.dialect.internal.typed.Lambdas;
import dev.serac.dialect.internal.typed.Typed;
import dev.serac.engine.internal.sql.ErrorSql;
import dev.serac.error.ErrorCode;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Errors that only a row's values can show. */
public final class Failures {
    /** DuckDB's message for a {@link #raise} holds this, the code, a colon, and the message. */
    public static final String MARK = ErrorSql.MARK;

    private static final Pattern RISKY = Pattern.compile(MARK + "|^(add|subtract|multiply)\\(|map_from_entries|map\\(");

    private Failures() {}

    /** Fails when it is evaluated. It is a cast that cannot succeed, since DuckDB's {@code error} stops filters from moving and TRY from working. */
    public static Typed raise(DataType type, ErrorCode code, Typed message) {
        return Typed.sql(type, failing("'" + MARK + code + ":' || {0}"), message);
    }

    public static Typed raise(DataType type, ErrorCode code, String message) {
        return raise(type, code, Typed.Literal.of(message));
    }

    /** A piece of a template that fails, for a branch of its CASE. The message is ours, with no quote or brace. */
    public static String template(ErrorCode code, String message) {
        return failing("'" + MARK + code + ":" + message + "'");
    }

    /** Gives NULL where the operation fails. A failure of an argument is still one. */
    public static Typed orNull(List<Typed> arguments, Function<List<Typed>, Typed> operation) {
        Typed.Lambda lambda = Lambdas.of(arguments.stream().map(Typed::type).toList(), variables -> {
            // Literals stay in sight, since functions choose their way by them.
            Typed result = operation.apply(IntStream.range(0, variables.size())
                    .mapToObj(i -> arguments.get(i) instanceof Typed.Literal ? arguments.get(i) : variables.get(i))
                    .toList());
            return result instanceof Typed.Literal ? result : Typed.sql(result.type(), "TRY({0})", result);
        });
        return lambda.body() instanceof Typed.Literal
                ? lambda.body()
                : Typed.sql(
                        lambda.type(),
                        "invoke({*})",
                        Stream.concat(Stream.of(lambda), arguments.stream()).toList());
    }

    /** Gives NULL where any part fails. Empty if DuckDB cannot catch the failures of such parts. */
    static Optional<Typed> wholeOrNull(Typed value) {
        return Optional.of(value)
                .filter(whole -> whole.isRepeatable()
                        && !whole.contains(part -> part instanceof Typed.Aggregate || part instanceof Typed.Subquery))
                .map(whole -> whole instanceof Typed.Literal ? whole : Typed.sql(whole.type(), "TRY({0})", whole));
    }

    /**
     * DuckDB works out a constant condition of a CASE while it plans, and fails then, even in a branch that no row takes. So each constant that
     * may fail gets to depend on a variable.
     */
    static Typed deferred(Typed value) {
        if (!(value instanceof Typed.Template template && template.sql().contains("CASE"))
                || value.children().stream().noneMatch(Failures::isRiskyConstant)
                || value.contains(part -> part instanceof Typed.Aggregate
                        || part instanceof Typed.Subquery
                        || part instanceof Typed.Generator)) {
            return value;
        }
        Typed.Lambda lambda = Lambdas.of(
                List.of(BOOLEAN),
                always -> value.withChildren(value.children().stream()
                        .map(child -> isRiskyConstant(child)
                                ? Typed.sql(child.type(), "CASE WHEN {0} THEN {1} END", always.get(0), child)
                                : child)
                        .toList()));
        return Typed.sql(value.type(), "invoke({0}, true)", lambda);
    }

    private static boolean isRiskyConstant(Typed value) {
        return !(value instanceof Typed.Lambda)
                && value.isConstant()
                && value.contains(part -> part instanceof Typed.JavaCall
                        || (part instanceof Typed.Template template
                                && RISKY.matcher(template.sql()).find()));
    }

    /** A piece of a template: NULL of its type, once the integer is evaluated. DuckDB's optimiser must not see that it is NULL, or it skips that. */
    static String nullAfter(String integer) {
        return "list_resize(CAST([] AS {type}[]), " + integer + ")[1]";
    }

    /** No CASE, since DuckDB evaluates a constant condition even where no row gets to it. */
    private static String failing(String message) {
        return nullAfter("CAST(" + message + " AS INTEGER)");
    }
}
