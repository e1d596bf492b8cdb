package dev.serac.engine.internal.sql;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Rebuilds nested values part by part. Parts go by position, since DuckDB's own casts go by name and drop what does not match. */
public final class NestedSql {
    private NestedSql() {}

    /** A struct's field, counted from 0. */
    public static String field(String struct, int position) {
        return "struct_extract_at(" + struct + ", " + (position + 1) + ")";
    }

    /** A struct of these values, or null where the source is. */
    public static String struct(String source, List<String> names, List<String> values) {
        return "CASE WHEN " + source + " IS NOT NULL THEN " + pack(names, values) + " END";
    }

    /** @param depth makes the variable's name differ from those around it */
    public static String list(String source, int depth, UnaryOperator<String> element) {
        String variable = "serac_e" + depth;
        String body = element.apply(variable);
        return body.equals(variable) ? source : "list_transform(" + source + ", lambda " + variable + ": " + body + ")";
    }

    /** Entries are a list of structs of a key and a value. */
    public static String entries(String entries, int depth, UnaryOperator<String> key, UnaryOperator<String> value) {
        return list(
                entries,
                depth,
                entry -> pack(
                        List.of("key", "value"), List.of(key.apply(field(entry, 0)), value.apply(field(entry, 1)))));
    }

    public static String map(String source, int depth, UnaryOperator<String> key, UnaryOperator<String> value) {
        return "map_from_entries(" + entries("map_entries(" + source + ")", depth, key, value) + ")";
    }

    public static String pack(List<String> names, List<String> values) {
        List<String> apart = CaseCollisions.namesApart(names);
        return IntStream.range(0, names.size())
                .mapToObj(i -> Sql.name(apart.get(i)) + " := " + values.get(i))
                .collect(joining(", ", "struct_pack(", ")"));
    }
}
