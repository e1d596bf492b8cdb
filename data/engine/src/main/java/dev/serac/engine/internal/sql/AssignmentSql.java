package dev.serac.engine.internal.sql;

import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import dev.serac.format.internal.schema.FieldPath;
import dev.serac.format.internal.schema.Schemas;
import dev.serac.format.internal.value.Names;
import dev.serac.format.internal.value.ValueJson;
import dev.serac.schema.Field;
import dev.serac.schema.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.IntStream;

/** Converts a query's values to the types of the columns that they are stored in. */
public final class AssignmentSql {

    private AssignmentSql() {}

    /**
     * A query for whole rows. What is not assigned keeps its old value, and takes its default where there is none.
     *
     * @param query gives the old values of none, all or the last few of the columns, and then a value for each of the fields
     * @param values the columns of the query
     */
    public static String rows(
            String query, List<EngineType.Member> values, List<FieldPath> fields, List<Field> columns) {
        int old = values.size() - fields.size();
        List<String> names = Sql.numbered("c", values.size());
        Map<Integer, String> assigned = new HashMap<>();
        for (int i = old; i < values.size(); i++) {
            Field field = fields.get(i - old).leaf();
            assigned.put(field.id(), assign(names.get(i), values.get(i).type(), field));
        }
        StringJoiner select = new StringJoiner(", ", "SELECT ", " FROM " + Sql.renamed(query, names));
        int at = old - columns.size();
        for (Field column : columns) {
            String value = at < 0 && !assigned.containsKey(column.id())
                    ? defaultOf(column)
                    : updated("c" + at, column, assigned);
            select.add(value + " AS " + Sql.name(column.name()));
            at++;
        }
        return select.toString();
    }

    /** A field's new value, from its old one and the assigned values by field id. */
    private static String updated(String old, Field field, Map<Integer, String> assigned) {
        List<Field> children = field.type().children();
        if (assigned.containsKey(field.id()) || !Schemas.any(children, child -> assigned.containsKey(child.id()))) {
            return assigned.getOrDefault(field.id(), old);
        }
        return NestedSql.pack(
                children.stream().map(Field::name).toList(),
                IntStream.range(0, children.size())
                        .mapToObj(i -> updated(NestedSql.field(old, i), children.get(i), assigned))
                        .toList());
    }

    public static String defaultOf(Field field) {
        return Sql.literal(field.type(), ValueJson.writeDefault(field));
    }

    /** @param value a column name, or another expression that may be repeated */
    public static String assign(String value, EngineType from, Field to) {
        return assign(value, from, to.type(), to.name(), 0);
    }

    private static String assign(String value, EngineType from, Type to, String column, int depth) {
        if (from.is("NULL")) {
            return Sql.cast("NULL", to);
        }
        Type.Kind source = from.nearest().kind();
        if ((to.isNested() || from.nearest().isNested())
                && source != to.kind()
                && to.kind() != Type.Kind.VARIANT
                && source != Type.Kind.VARIANT
                && !from.is("JSON")) {
            throw failure(column, from, to, "");
        }
        List<Field> children = to.children();
        return switch (to.isNested() && source != to.kind() ? Type.Kind.VARIANT : to.kind()) {
            case UNKNOWN ->
                "CASE WHEN " + value + " IS NOT NULL THEN "
                        + ErrorSql.raise(
                                ErrorCode.INCOMPATIBLE_DATA_FOR_TABLE,
                                "The column '" + column
                                        + "' has the type unknown, and takes only NULL. Give it a type with ALTER COLUMN.")
                        + " END";
            case BINARY, FIXED ->
                source == Type.Kind.STRING
                        ? "encode(" + value + ")"
                        : source == Type.Kind.GEOMETRY ? "st_aswkb(" + value + ")" : Sql.cast(value, to);
            case GEOMETRY, GEOGRAPHY ->
                source == Type.Kind.BINARY ? "st_geomfromwkb(" + value + ")" : Sql.cast(value, to);
            case STRUCT -> struct(value, from, children, column, depth);
            case LIST ->
                Sql.cast(
                        NestedSql.list(
                                value,
                                depth,
                                element -> assign(
                                        element,
                                        from.member(0),
                                        children.get(0).type(),
                                        column + ".element",
                                        depth + 1)),
                        to);
            case MAP ->
                NestedSql.map(
                        value,
                        depth,
                        key -> assign(key, from.member(0), children.get(0).type(), column + ".key", depth + 1),
                        entry -> assign(entry, from.member(1), children.get(1).type(), column + ".value", depth + 1));
            default -> Sql.cast(value, to);
        };
    }

    /** By name when the table has every name, with defaults for the rest; and else by position. */
    private static String struct(String value, EngineType from, List<Field> fields, String column, int depth) {
        List<String> names = fields.stream().map(Field::name).toList();
        List<String> given = from.members().stream()
                .map(member -> Names.match(member.name(), names).orElse(""))
                .toList();
        boolean byName = !given.contains("");
        if (!byName
                && (given.size() != names.size()
                        || IntStream.range(0, given.size())
                                .anyMatch(i ->
                                        !given.get(i).isEmpty() && !given.get(i).equals(names.get(i))))) {
            throw failure(column, from, new Type.Struct(fields), " Give its fields the column's names, or its order.");
        }
        List<String> values = new ArrayList<>();
        for (Field field : fields) {
            int position = byName ? given.indexOf(field.name()) : values.size();
            values.add(
                    position < 0
                            ? defaultOf(field)
                            : assign(
                                    NestedSql.field(value, position),
                                    from.member(position),
                                    field.type(),
                                    column + "." + field.name(),
                                    depth));
        }
        return NestedSql.struct(value, names, values);
    }

    private static InvalidInputException failure(String column, EngineType from, Type to, String remedy) {
        return new InvalidInputException(
                ErrorCode.INCOMPATIBLE_DATA_FOR_TABLE,
                "The column '" + column + "' has the type " + to + ", and cannot take a value of type " + from.nearest()
                        + "." + remedy);
    }
}
