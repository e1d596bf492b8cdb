package dev.serac.transfer.internal.write;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.serac.engine.internal.sql.AssignmentSql;
import dev.serac.engine.internal.sql.EngineType;
import dev.serac.engine.internal.sql.NestedSql;
import dev.serac.engine.internal.sql.Sql;
import dev.serac.format.internal.value.ValueJson;
import dev.serac.format.internal.value.Values;
import dev.serac.schema.Type;
import dev.serac.transfer.internal.value.ColumnRule;
import dev.serac.transfer.internal.value.Conversion;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The engine's own reading of files that have types. A value that its column cannot hold exactly fails the query. */
final class TypedSql {
    private TypedSql() {}

    /**
     * Null when a conversion needs {@link Conversion}.
     *
     * @param absent the SQL for a column that the files lack
     */
    static @Nullable String select(
            ColumnRule row, List<Path> files, List<EngineType.Member> columns, Function<ColumnRule, String> absent) {
        List<String> sources = Sql.numbered("c", columns.size());
        List<String> values = fields(row, columns, sources::get, absent, 0);
        return values == null
                ? null
                : IntStream.range(0, values.size())
                        .mapToObj(i -> values.get(i) + " AS "
                                + Sql.name(row.children().get(i).field().name()))
                        .collect(joining(
                                ", ",
                                "SELECT ",
                                " FROM " + Sql.renamed("SELECT * FROM " + Sql.readParquet(files), sources)));
    }

    static String standard(ColumnRule rule) {
        return Sql.literal(rule.type(), ValueJson.writeDefault(rule.field()));
    }

    private static @Nullable List<String> fields(
            ColumnRule struct,
            List<EngineType.Member> members,
            IntFunction<String> source,
            Function<ColumnRule, String> absent,
            int depth) {
        Map<Integer, String> values = new HashMap<>();
        for (int i = 0; i < members.size(); i++) {
            Integer position = struct.positions().get(members.get(i).name());
            String value = position == null
                    ? null
                    : convert(
                            source.apply(i),
                            members.get(i).type(),
                            struct.children().get(position),
                            depth);
            if (value == null || values.put(position, value) != null) {
                return null;
            }
        }
        return IntStream.range(0, struct.children().size())
                .mapToObj(i -> values.containsKey(i)
                        ? values.get(i)
                        : absent.apply(struct.children().get(i)))
                .toList();
    }

    private static @Nullable String convert(String value, EngineType from, ColumnRule rule, int depth) {
        Type source = from.nearest();
        Type type = rule.type();
        if (type.isNested() && type.kind() == source.kind()) {
            return nested(value, from, rule, depth);
        }
        boolean bytes =
                (source.kind() == Type.Kind.BINARY || source.kind() == Type.Kind.GEOMETRY) && Values.isShape(type);
        if (from.is("NULL") || bytes || Conversion.holds(type, source)) {
            return AssignmentSql.assign(value, from, rule.field());
        }
        boolean times = Values.isTimestamp(source)
                && Values.isTimestamp(type)
                && Values.isZoned(source) == Values.isZoned(type);
        return times || (isExact(source) && isExact(type))
                ? "CASE WHEN " + Sql.cast(Sql.cast(value, type), source) + " <> " + Sql.cast(value, source)
                        + " THEN error('A value does not fit.') ELSE " + Sql.cast(value, type) + " END"
                : null;
    }

    private static @Nullable String nested(String value, EngineType from, ColumnRule rule, int depth) {
        List<ColumnRule> children = rule.children();
        if (rule.type().kind() == Type.Kind.STRUCT) {
            List<String> values =
                    fields(rule, from.members(), i -> NestedSql.field(value, i), TypedSql::standard, depth);
            return values == null
                    ? null
                    : NestedSql.struct(
                            value,
                            children.stream().map(child -> child.field().name()).toList(),
                            values);
        }
        if (IntStream.range(0, children.size())
                .anyMatch(i -> convert("part", from.member(i), children.get(i), depth + 1) == null)) {
            return null;
        }
        IntFunction<UnaryOperator<String>> part =
                i -> inner -> requireNonNull(convert(inner, from.member(i), children.get(i), depth + 1));
        return rule.type().kind() == Type.Kind.LIST
                ? NestedSql.list(value, depth, part.apply(0))
                : NestedSql.map(value, depth, part.apply(0), part.apply(1));
    }

    private static boolean isExact(Type type) {
        return type.kind() == Type.Kind.INT || type.kind() == Type.Kind.LONG || type.kind() == Type.Kind.DECIMAL;
    }
}
