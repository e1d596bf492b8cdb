package dev.serac.engine.internal.sql;

import static java.util.stream.Collectors.joining;

import dev.serac.format.internal.schema.Schemas;
import dev.serac.format.internal.value.RawText;
import dev.serac.schema.Field;
import java.util.List;
import java.util.stream.IntStream;

/** Variants that are only a null, which scans give as {@link RawText#VARIANT_NULL}. */
public final class VariantNulls {
    private VariantNulls() {}

    public static boolean canBeIn(Field field) {
        return Schemas.hasVariant(List.of(field));
    }

    /** The rows as DuckDB's own SQL sees them, which has only one kind of null. */
    public static String asSqlNulls(String rows, List<Field> columns) {
        String replaced = CaseCollisions.apart(columns).stream()
                .filter(VariantNulls::canBeIn)
                .map(column -> asSqlNull(Sql.name(column.name()), column, 0) + " AS " + Sql.name(column.name()))
                .collect(joining(", "));
        return replaced.isEmpty() ? rows : "SELECT * REPLACE (" + replaced + ") FROM (" + rows + ")";
    }

    private static String asSqlNull(String value, Field field, int depth) {
        if (!canBeIn(field)) {
            return value;
        }
        List<Field> parts = field.type().children();
        return switch (field.type().kind()) {
            case STRUCT ->
                NestedSql.struct(
                        value,
                        parts.stream().map(Field::name).toList(),
                        IntStream.range(0, parts.size())
                                .mapToObj(i -> asSqlNull(NestedSql.field(value, i), parts.get(i), depth))
                                .toList());
            case LIST -> NestedSql.list(value, depth, element -> asSqlNull(element, parts.get(0), depth + 1));
            case MAP -> NestedSql.map(value, depth, key -> key, entry -> asSqlNull(entry, parts.get(1), depth + 1));
            default ->
                "CASE WHEN CAST(" + value + " AS VARCHAR) <> " + Sql.string(RawText.VARIANT_NULL) + " THEN " + value
                        + " END";
        };
    }
}
