package dev.serac.dialect.internal.function;

import dev.serac.dialect.internal.type.DataType;
import dev.serac.dialect.internal.typed.Lambdas;
import dev.serac.dialect.internal.typed.Typed;
import dev.serac.engine.internal.sql.ErrorSql;
import dev.serac.error.ErrorCode;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Errors that only a row's values can show. */
public final class Failures {
    /** DuckDB's message for a {@link #raise} holds this, the code, a colon, and the message. */
    public static final String MARK = ErrorSql.MARK;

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

    /** A piece of a template: NULL of its type, once the integer is evaluated. DuckDB's optimiser must not see that it is NULL, or it skips that. */
    static String nullAfter(String integer) {
        return "list_resize(CAST([] AS {type}[]), " + integer + ")[1]";
    }

    /** No CASE, since DuckDB evaluates a constant condition even where no row gets to it. */
    private static String failing(String message) {
        return nullAfter("CAST(" + message + " AS INTEGER)");
    }
}
