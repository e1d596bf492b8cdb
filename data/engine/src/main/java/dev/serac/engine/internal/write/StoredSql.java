package dev.serac.engine.internal.write;

import dev.serac.engine.internal.sql.ErrorSql;
import dev.serac.engine.internal.sql.NestedSql;
import dev.serac.engine.internal.sql.Sql;
import dev.serac.error.ErrorCode;
import dev.serac.error.UnsupportedFeatureException;
import dev.serac.format.internal.schema.FieldPath;
import dev.serac.format.internal.schema.Schemas;
import dev.serac.format.internal.value.Values;
import dev.serac.schema.Field;
import dev.serac.schema.Type;
import dev.serac.schema.Types;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** The SQL for a column's values as they go into a file: checked, and without what files do not hold. */
final class StoredSql {
    private final boolean shapesAsBytes;

    StoredSql(boolean shapesAsBytes) {
        this.shapesAsBytes = shapesAsBytes;
    }

    /** DuckDB writes every column as optional, so NOT NULL is checked here. */
    String of(Field column) {
        String value = Sql.name(column.name());
        StringBuilder checks = new StringBuilder();
        for (FieldPath path : FieldPath.all(List.of(column))) {
            if (path.leaf().required()) {
                checks.append(" WHEN ")
                        .append(hasNull(value, path.fields(), 0))
                        .append(" THEN ")
                        .append(ErrorSql.raise(
                                ErrorCode.NOT_NULL_ASSERT_VIOLATION,
                                "The column '" + path.dotted() + "' is NOT NULL, and a row has NULL for it."));
            }
        }
        String stored = stored(value, column.type(), 0);
        return checks.isEmpty() ? stored : "CASE" + checks + " ELSE " + stored + " END";
    }

    private static String hasNull(String value, List<Field> path, int depth) {
        if (path.size() == 1) {
            return value + " IS NULL";
        }
        Type type = path.get(0).type();
        List<Field> rest = path.subList(1, path.size());
        int position = type.children().indexOf(rest.get(0));
        if (type.kind() == Type.Kind.STRUCT) {
            return "(" + value + " IS NOT NULL AND " + hasNull(NestedSql.field(value, position), rest, depth) + ")";
        }
        String parts =
                type.kind() == Type.Kind.LIST ? value : (position == 0 ? "map_keys(" : "map_values(") + value + ")";
        return "list_contains(" + NestedSql.list(parts, depth, part -> hasNull(part, rest, depth + 1)) + ", true)";
    }

    private String stored(String value, Type type, int depth) {
        List<Field> children = type.children();
        if (Values.isShape(type) && shapesAsBytes) {
            return "st_aswkb(" + value + ")";
        }
        // DuckDB writes only top-level variants. The converter takes a nested one as a struct of its encoding.
        if (type.kind() == Type.Kind.VARIANT && depth > 0) {
            return "CASE WHEN " + value + " IS NOT NULL THEN CAST(variant_to_parquet_variant(" + value
                    + ") AS STRUCT(metadata BLOB, value BLOB)) END";
        }
        if (Schemas.isEmptyStruct(type)) {
            return NestedSql.struct(value, List.of(Schemas.FILLER), List.of(Sql.literal(Types.BOOLEAN, null)));
        }
        if (!Schemas.any(
                children,
                field -> Schemas.isEmptyStruct(field.type())
                        || field.type().kind() == Type.Kind.UNKNOWN
                        || field.type().kind() == Type.Kind.VARIANT
                        || (Values.isShape(field.type()) && shapesAsBytes))) {
            return value;
        }
        IntFunction<UnaryOperator<String>> part =
                i -> inner -> stored(inner, children.get(i).type(), depth + 1);
        List<Integer> kept = IntStream.range(0, children.size())
                .filter(i -> children.get(i).type().kind() != Type.Kind.UNKNOWN)
                .boxed()
                .toList();
        if (kept.isEmpty() || (type.kind() != Type.Kind.STRUCT && kept.size() < children.size())) {
            throw new UnsupportedFeatureException("A data file cannot hold " + type
                    + ", since it would have nothing to store. Give the unknown part a type with ALTER COLUMN.");
        }
        return switch (type.kind()) {
            case LIST -> NestedSql.list(value, depth, part.apply(0));
            case MAP -> NestedSql.map(value, depth, part.apply(0), part.apply(1));
            default ->
                NestedSql.struct(
                        value,
                        kept.stream().map(i -> children.get(i).name()).toList(),
                        kept.stream()
                                .map(i -> part.apply(i).apply(NestedSql.field(value, i)))
                                .toList());
        };
    }
}
