package dev.serac.engine.internal;

import dev.serac.engine.internal.sql.EngineType;
import dev.serac.engine.internal.sql.ExportSql;
import dev.serac.engine.internal.sql.Sql;
import dev.serac.error.InvalidInputException;
import dev.serac.error.StorageException;
import dev.serac.format.internal.value.Bytes;
import dev.serac.format.internal.value.RawText;
import dev.serac.schema.Field;
import dev.serac.schema.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A running query, whose rows come as internal values of the nearest Iceberg types. */
public final class QueryRows {
    private final Workspace workspace;
    private final String sql;
    private final List<Field> columns;
    private final boolean checksummed;
    private PreparedStatement statement;
    private ResultSet result;
    private boolean keepsEscapes;
    private long given;
    private long checksum;

    QueryRows(Workspace workspace, String query) {
        this.workspace = workspace;
        this.checksummed = workspace.fallbacks().isRestartExpected();
        String current = query;
        try {
            PreparedStatement prepared = workspace.prepare(query);
            List<EngineType.Member> members = columnsOf(prepared.getMetaData());
            this.columns = members.stream().map(EngineType.Member::toField).toList();
            List<String> names = Sql.numbered("c", members.size());
            List<String> exported = IntStream.range(0, members.size())
                    .mapToObj(
                            i -> ExportSql.exported(names.get(i), members.get(i).type(), 0))
                    .toList();
            if (!exported.equals(names)) {
                prepared.close();
                current = "SELECT " + String.join(", ", exported) + " FROM " + Sql.renamed(query, names);
                prepared = workspace.prepare(current);
            }
            this.sql = current;
            this.statement = prepared;
        } catch (SQLException e) {
            throw workspace.failure(e, current);
        }
        int before = workspace.fallbacks().count();
        this.result =
                workspace.fallbacks().retrying(() -> start(workspace.fallbacks().count() != before));
    }

    /** For rows that go back to the engine, to be stored. */
    public QueryRows keepingEscapes() {
        keepsEscapes = true;
        return this;
    }

    public List<Field> columns() {
        return columns;
    }

    /** Call it once. */
    public Stream<List<@Nullable Object>> rows() {
        return Stream.generate(this::next).takeWhile(Objects::nonNull);
    }

    /** Leaves the rest of the rows unread, and frees the workspace for other statements. */
    public void abandon() {
        try {
            statement.close();
        } catch (SQLException e) {
            throw workspace.failure(e, sql);
        }
    }

    static List<EngineType.Member> columnsOf(ResultSetMetaData metadata) throws SQLException {
        List<EngineType.Member> members = new ArrayList<>();
        for (int i = 1; i <= metadata.getColumnCount(); i++) {
            members.add(
                    new EngineType.Member(metadata.getColumnLabel(i), EngineType.parse(metadata.getColumnTypeName(i))));
        }
        return members;
    }

    private ResultSet start(boolean anew) {
        try {
            if (anew) {
                statement.close();
                statement = workspace.prepare(sql);
            }
            return statement.executeQuery();
        } catch (SQLException e) {
            throw workspace.failure(e, sql);
        }
    }

    private @Nullable List<@Nullable Object> next() {
        int before = workspace.fallbacks().count();
        List<@Nullable Object> row;
        try {
            row = fetch();
        } catch (InvalidInputException | StorageException e) {
            if (workspace.fallbacks().count() == before) {
                throw e;
            }
            if ((!checksummed && given > 0) || !workspace.fallbacks().retrying(this::resume)) {
                throw new InvalidInputException(
                        "The query had to start again at a file that DuckDB cannot read, and its rows then came in another order. Add ORDER BY.",
                        e);
            }
            return next();
        }
        given++;
        if (checksummed) {
            checksum += checksum(row);
        }
        return row;
    }

    /** Starts again, and passes over as many rows as were given. False if those are not the same rows. */
    private boolean resume() {
        result = start(true);
        long sum = 0;
        for (long i = 0; i < given; i++) {
            List<@Nullable Object> row = fetch();
            if (row == null) {
                return false;
            }
            sum += checksum(row);
        }
        return sum == checksum;
    }

    /** A list's own hash is linear, and would take the rows (0, 31) and (1, 0) for the same. */
    private static long checksum(@Nullable Object value) {
        long hash = value instanceof Long whole
                ? whole
                : value instanceof List<?> ? 1 : value == null ? 0x5BD1E995L << 32 : value.hashCode();
        if (value instanceof List<?> parts) {
            for (Object part : parts) {
                hash = mixed(hash + checksum(part));
            }
        }
        return hash;
    }

    private static long mixed(long bits) {
        long product = (bits ^ bits >>> 32) * 0x9E3779B97F4A7C15L;
        return (product ^ product >>> 29) * 0xBF58476D1CE4E5B9L;
    }

    private @Nullable List<@Nullable Object> fetch() {
        try {
            boolean more = result.next();
            // Rows that are fetched already would still come, and a stopped query must not pass for a complete one.
            workspace.checkNotCancelled();
            if (!more) {
                statement.close();
                return null;
            }
            List<@Nullable Object> row = new ArrayList<>(columns.size());
            for (int i = 0; i < columns.size(); i++) {
                row.add(internal(columns.get(i).type(), result.getObject(i + 1)));
            }
            return row;
        } catch (SQLException e) {
            throw workspace.failure(e, sql);
        }
    }

    private @Nullable Object internal(Type type, @Nullable Object value) throws SQLException {
        if (value == null) {
            return null;
        }
        List<Field> children = type.children();
        return switch (type.kind()) {
            case INT -> ((Number) value).intValue();
            case DECIMAL -> value instanceof BigInteger whole ? new BigDecimal(whole) : value;
            case DATE -> (int) ((LocalDate) value).toEpochDay();
            case STRING ->
                workspace.fallbacks().hasEscapedText() && !keepsEscapes
                        ? RawText.shown(RawText.unescape(value.toString()))
                        : value.toString();
            case VARIANT -> keepsEscapes ? value.toString() : RawText.withVariantNulls(value.toString());
            case BINARY, GEOMETRY ->
                Bytes.wrap(
                        ((java.sql.Blob) value).length() == 0
                                ? new byte[0]
                                : ((java.sql.Blob) value).getBytes(1, (int) ((java.sql.Blob) value).length()));
            case STRUCT ->
                internals(
                        ((java.sql.Struct) value).getAttributes(),
                        i -> children.get(i).type());
            case LIST ->
                internals(
                        (Object[]) ((java.sql.Array) value).getArray(),
                        i -> children.get(0).type());
            case MAP -> {
                Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
                for (Object entry : (Object[]) ((java.sql.Array) value).getArray()) {
                    List<@Nullable Object> pair = internals(
                            ((java.sql.Struct) entry).getAttributes(),
                            i -> children.get(i).type());
                    map.put(pair.get(0), pair.get(1));
                }
                yield map;
            }
            default -> value;
        };
    }

    private List<@Nullable Object> internals(Object[] values, IntFunction<Type> types) throws SQLException {
        List<@Nullable Object> converted = new ArrayList<>(values.length);
        for (int i = 0; i < values.length; i++) {
            converted.add(internal(types.apply(i), values[i]));
        }
        return converted;
    }
}
