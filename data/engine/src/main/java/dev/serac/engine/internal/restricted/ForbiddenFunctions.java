package dev.serac.engine.internal.restricted;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The functions that do more than compute a value from their arguments. */
public final class ForbiddenFunctions {
    /** They show the engine's settings and state, bind SQL from text, write to its log, or wait. */
    private static final Pattern REFUSED = Pattern.compile("__internal.*|pg_.*|json_(de)?serialize_.*"
            + "|current_(setting|query|query_id|connection_id|transaction_id)|getvariable|getenv|get_block_size"
            + "|format_type|index_key|stats|write_log|sleep_ms|nextval|currval|setval|combine|finalize");

    /** They build one value of any size, and DuckDB's memory limit does not count such values. */
    private static final Set<String> INFLATING = Set.of(
            "repeat", "lpad", "rpad", "list_resize", "array_resize", "bitstring", "bar", "range", "generate_series");

    private static final Pattern SMALL_NUMBER = Pattern.compile("\\d{1,4}");

    private ForbiddenFunctions() {}

    public static boolean isRefused(String function) {
        return REFUSED.matcher(function.toLowerCase(Locale.ROOT)).matches();
    }

    static void check(Map<?, ?> call) {
        String name = QueryValidator.text(call, "function_name").toLowerCase(Locale.ROOT);
        if (isRefused(name)) {
            throw QueryValidator.refusal("the function " + name);
        }
        if (INFLATING.contains(name) && (QueryValidator.isQualified(call) || !hasSmallSizes(name, call))) {
            throw QueryValidator.refusal(
                    "the function " + name + " with a size that is not written as a number below 10,000");
        }
    }

    private static boolean hasSmallSizes(String name, Map<?, ?> call) {
        List<?> arguments = call.get("arguments") instanceof List<?> given ? given : List.of();
        Stream<?> sizes = switch (name) {
            case "range", "generate_series" -> arguments.stream();
            case "bar" -> arguments.stream().skip(3);
            default -> arguments.stream().skip(1).limit(1);
        };
        return sizes.allMatch(size -> size instanceof Map<?, ?> argument
                && argument.get("expression") instanceof Map<?, ?> expression
                && expression.get("literal") instanceof Map<?, ?> literal
                && SMALL_NUMBER.matcher(QueryValidator.text(literal, "text")).matches());
    }
}
