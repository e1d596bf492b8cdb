package dev.serac.engine.internal.sql;

import dev.serac.schema.Type;
import java.util.List;
import java.util.stream.IntStream;

/** Turns values into forms that pass through JDBC whole. Its own timestamps shift by the JVM's zone and the Julian calendar. */
public final class ExportSql {
    private ExportSql() {}

    /** The expression itself when it needs no change. */
    public static String exported(String value, EngineType type, int depth) {
        Type nearest = type.nearest();
        return switch (nearest.kind()) {
            case TIME -> "epoch_us(" + value + ")";
            case TIMESTAMP, TIMESTAMPTZ, TIMESTAMP_NS, TIMESTAMPTZ_NS -> TransformSql.ticks(value, nearest);
            case VARIANT -> "CASE WHEN " + value + " IS NOT NULL THEN CAST(CAST(" + value + " AS JSON) AS VARCHAR) END";
            case STRING -> type.is("VARCHAR") ? value : Sql.cast(value, nearest);
            case LIST -> NestedSql.list(value, depth, element -> exported(element, type.member(0), depth + 1));
            case MAP ->
                NestedSql.entries(
                        "map_entries(" + value + ")",
                        depth,
                        key -> exported(key, type.member(0), depth + 1),
                        entry -> exported(entry, type.member(1), depth + 1));
            case STRUCT -> {
                List<String> fields = IntStream.range(0, type.members().size())
                        .mapToObj(i -> NestedSql.field(value, i))
                        .toList();
                List<String> parts = IntStream.range(0, fields.size())
                        .mapToObj(i -> exported(fields.get(i), type.member(i), depth))
                        .toList();
                yield parts.equals(fields) ? value : NestedSql.struct(value, Sql.numbered("f", parts.size()), parts);
            }
            default -> value;
        };
    }
}
