package dev.serac.engine.internal.read;

import dev.serac.core.internal.scan.ScanTask;
import dev.serac.engine.internal.Fallbacks;
import dev.serac.engine.internal.sql.NestedSql;
import dev.serac.engine.internal.sql.Sql;
import dev.serac.error.DamagedFileException;
import dev.serac.format.internal.metadata.PartitionLayout;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.parquet.ParquetColumn;
import dev.serac.format.internal.schema.FieldPath;
import dev.serac.format.internal.value.ValueJson;
import dev.serac.schema.Field;
import dev.serac.schema.Type;
import dev.serac.schema.Types;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Parquet files that are stored alike, and the SQL for a table's fields in them.
 *
 * <p>Columns are taken by position, after matching field ids here. That covers at once files without ids, renamed and
 * dropped fields at any depth, defaults, and columns named like DuckDB's own.
 */
final class FileGroup {

    /**
     * @param index the task's place among all that the relation reads
     * @param firstRow the position that the first row at the path has in the task's file
     */
    record Member(int index, ScanTask task, Path path, long firstRow) {}

    private final TableMetadata table;
    private final List<ParquetColumn> columns;
    private final List<Member> members;

    FileGroup(TableMetadata table, List<ParquetColumn> columns, List<Member> members) {
        this.table = table;
        this.columns = columns;
        this.members = members;
    }

    List<Member> members() {
        return members;
    }

    String from() {
        return Sql.readParquet(members.stream().map(Member::path).toList()) + " AS files("
                + String.join(", ", Sql.numbered("f", columns.size())) + ")";
    }

    /** The row's position in its task's file. */
    String position() {
        return members.stream().allMatch(member -> member.firstRow == 0)
                ? "file_row_number"
                : "(file_row_number + " + perFile(Types.LONG, Member::firstRow) + ")";
    }

    /** A value that is the same for all rows of a file. */
    String perFile(Type type, Function<Member, @Nullable Object> value) {
        return Sql.pick(type, members.stream().map(value).toList(), "file_index");
    }

    /** The value of a field outside lists and maps. */
    String valueOf(FieldPath path) {
        List<ParquetColumn> level = columns;
        String value = "";
        for (Field field : path.fields()) {
            ParquetColumn column = ParquetColumn.withId(level, field.id()).orElse(null);
            if (column == null) {
                return missing(path, field, value);
            }
            value = value.isEmpty() ? "f" + level.indexOf(column) : NestedSql.field(value, level.indexOf(column));
            if (field.id() == path.leaf().id()) {
                return convert(value, column, field.type(), 0);
            }
            level = column.children();
        }
        throw new IllegalArgumentException("an empty path");
    }

    /** @param parent the struct that lacks the absent field; empty at the top */
    private String missing(FieldPath path, Field absent, String parent) {
        String value = absent(absent);
        for (int i = path.fields().indexOf(absent) + 1; i < path.fields().size(); i++) {
            value = NestedSql.field(
                    value,
                    path.fields()
                            .get(i - 1)
                            .type()
                            .children()
                            .indexOf(path.fields().get(i)));
        }
        return parent.isEmpty() ? value : "CASE WHEN " + parent + " IS NOT NULL THEN " + value + " END";
    }

    /** An identity partition's value, or else the field's initial default. */
    private String absent(Field field) {
        Object initial = ValueJson.initialDefault(field);
        Map<Integer, PartitionLayout> layouts = new HashMap<>();
        return perFile(
                field.type(),
                member -> layouts.computeIfAbsent(member.task.file().specId(), table::layout)
                        .identityValues(member.task.file().partition())
                        .getOrDefault(field.id(), initial));
    }

    private String convert(String stored, ParquetColumn column, Type type, int depth) {
        ParquetColumn.Shape shape = column.shape();
        String value = shape == ParquetColumn.Shape.INT96
                ? Sql.either(
                        MisreadLayouts.isDoubtfulInt96(stored), "error(" + Sql.string(Fallbacks.IN_DOUBT) + ")", stored)
                : stored;
        if (type.isNested()) {
            return isStoredAs(column, type) ? Sql.cast(value, type) : rebuild(value, column, type, depth);
        }
        boolean zoned = shape == ParquetColumn.Shape.ZONED;
        return switch (type.kind()) {
            case UNKNOWN -> Sql.literal(type, null);
            case STRING -> shape == ParquetColumn.Shape.BYTES ? "decode(" + value + ")" : Sql.cast(value, type);
            case BINARY, FIXED -> shape == ParquetColumn.Shape.TEXT ? "encode(" + value + ")" : Sql.cast(value, type);
            case GEOMETRY, GEOGRAPHY ->
                shape == ParquetColumn.Shape.BYTES
                        ? "st_geomfromwkb(" + value + ")"
                        : "st_geomfromwkb(st_aswkb(" + value + "))";
            // A cast between zoned and plain timestamps would apply the session's time zone.
            case TIMESTAMPTZ -> zoned ? Sql.cast(value, type) : rezoned(value, "make_timestamptz(epoch_us(", type);
            case TIMESTAMP -> zoned ? rezoned(value, "make_timestamp(epoch_us(", type) : Sql.cast(value, type);
            case TIMESTAMP_NS -> zoned ? rezoned(value, "make_timestamp_ns(epoch_ns(", type) : Sql.cast(value, type);
            case TIMESTAMPTZ_NS ->
                Sql.cast(
                        zoned
                                ? value
                                : Sql.either(
                                        "isinf(" + value + ")",
                                        Sql.cast(value, Types.STRING),
                                        Sql.cast(value, Types.STRING) + " || '+00'"),
                        type);
            default -> Sql.cast(value, type);
        };
    }

    /** DuckDB takes the greatest count of ticks and its negative for infinities, which have no epoch. */
    private static String rezoned(String value, String calls, Type type) {
        return Sql.either("isinf(" + value + ")", Sql.cast(Sql.cast(value, Types.STRING), type), calls + value + "))");
    }

    /** Whether a plain cast, which matches struct fields by name, gives the right value. */
    private boolean isStoredAs(ParquetColumn column, Type type) {
        if (!type.isNested()) {
            return convert("", column, type, 0).equals(Sql.cast("", type));
        }
        List<Field> fields = type.children();
        return column.shape().name().equals(type.kind().name())
                && column.children().size() == fields.size()
                && IntStream.range(0, fields.size()).allMatch(i -> {
                    ParquetColumn child = column.children().get(i);
                    boolean same = type.kind() != Type.Kind.STRUCT
                            || (Objects.equals(child.fieldId(), fields.get(i).id())
                                    && child.name().equals(fields.get(i).name()));
                    return same && isStoredAs(child, fields.get(i).type());
                });
    }

    private String rebuild(String value, ParquetColumn column, Type type, int depth) {
        if (!column.shape().name().equals(type.kind().name())) {
            throw new DamagedFileException(
                    members.get(0).task.file().path(),
                    "its column '" + column.name() + "' is not stored as the table's " + type);
        }
        List<Field> fields = type.children();
        List<ParquetColumn> stored = column.children();
        IntFunction<UnaryOperator<String>> part =
                i -> inner -> convert(inner, stored.get(i), fields.get(i).type(), depth + 1);
        return switch (type.kind()) {
            case LIST -> NestedSql.list(value, depth, part.apply(0));
            case MAP -> NestedSql.map(value, depth, part.apply(0), part.apply(1));
            default ->
                NestedSql.struct(
                        value,
                        fields.stream().map(Field::name).toList(),
                        fields.stream()
                                .map(field -> ParquetColumn.withId(stored, field.id())
                                        .map(child -> convert(
                                                NestedSql.field(value, stored.indexOf(child)),
                                                child,
                                                field.type(),
                                                depth))
                                        .orElseGet(() -> absent(field)))
                                .toList());
        };
    }
}
