package dev.serac.engine.internal.sql;

import static java.util.stream.Collectors.joining;

import dev.serac.schema.Field;
import dev.serac.schema.Type;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Reads values from JSON in which fields go by position, a map is a list of entries, and the rest is {@link Sql#plain}. */
public final class JsonSql {
    private JsonSql() {}

    public static String type(Type type) {
        List<Field> children = type.children();
        return switch (type.kind()) {
            case STRUCT ->
                children.isEmpty()
                        ? Sql.type(type)
                        : IntStream.range(0, children.size())
                                .mapToObj(i ->
                                        "f" + i + " " + type(children.get(i).type()))
                                .collect(joining(", ", "STRUCT(", ")"));
            case LIST -> type(children.get(0).type()) + "[]";
            case MAP -> type(new Type.Struct(children)) + "[]";
            case BOOLEAN -> "BOOLEAN";
            case INT, LONG, DATE, TIME, TIMESTAMP, TIMESTAMPTZ, TIMESTAMP_NS -> "BIGINT";
            default -> "VARCHAR";
        };
    }

    /** @param fromPlain gives a value that is not nested */
    public static String parsed(String value, Type type, int depth, BiFunction<Type, String, String> fromPlain) {
        List<Field> children = type.children();
        IntFunction<UnaryOperator<String>> part =
                i -> inner -> parsed(inner, children.get(i).type(), depth + 1, fromPlain);
        return switch (type.kind()) {
            case STRUCT ->
                NestedSql.struct(
                        value,
                        children.stream().map(Field::name).toList(),
                        IntStream.range(0, children.size())
                                .mapToObj(i -> part.apply(i).apply(NestedSql.field(value, i)))
                                .toList());
            case LIST -> NestedSql.list(value, depth, part.apply(0));
            case MAP -> "map_from_entries(" + NestedSql.entries(value, depth, part.apply(0), part.apply(1)) + ")";
            default -> fromPlain.apply(type, value);
        };
    }
}
