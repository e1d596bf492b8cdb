package dev.serac.engine.internal.write;

import dev.serac.engine.internal.Workspace;
import dev.serac.engine.internal.sql.CaseCollisions;
import dev.serac.engine.internal.sql.JsonSql;
import dev.serac.engine.internal.sql.Sql;
import dev.serac.error.StorageException;
import dev.serac.format.internal.json.Json;
import dev.serac.schema.Field;
import dev.serac.schema.Type;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Hands rows from Java to SQL through a JSON Lines file, so that neither side holds them all. */
public final class RowSpool {
    private static final int USUAL_LINE_LIMIT = 16 << 20;

    private RowSpool() {}

    /** A query for the rows, which are internal values, under the columns' names. */
    public static String select(Workspace workspace, List<Field> columns, Iterator<List<@Nullable Object>> rows) {
        Path file = workspace.newScratchPath("rows");
        Type struct = new Type.Struct(columns);
        long longest = USUAL_LINE_LIMIT;
        try (Writer out = Files.newBufferedWriter(file)) {
            while (rows.hasNext()) {
                workspace.checkNotCancelled();
                String line = Json.write(toJson(struct, rows.next()));
                longest = Math.max(longest, 3L * line.length());
                out.append(line).append('\n');
            }
        } catch (IOException e) {
            throw new StorageException(
                    "Cannot write the temporary file " + file + ": " + e.getMessage()
                            + ". Choose another folder with --temp-dir.",
                    e);
        }
        List<Field> named = CaseCollisions.apart(columns);
        StringJoiner types = new StringJoiner(", ");
        StringJoiner values = new StringJoiner(", ");
        for (int i = 0; i < columns.size(); i++) {
            types.add("f" + i + ": '" + JsonSql.type(columns.get(i).type()) + "'");
            values.add(JsonSql.parsed("spool.f" + i, columns.get(i).type(), 0, Sql::fromPlain) + " AS "
                    + Sql.name(named.get(i).name()));
        }
        return "SELECT " + values + " FROM read_json(" + Sql.files(List.of(file))
                + ", format = 'newline_delimited', hive_partitioning = false, maximum_object_size = " + longest
                + ", columns = {" + types + "}) AS spool";
    }

    private static @Nullable Object toJson(Type type, @Nullable Object value) {
        if (value == null) {
            return null;
        }
        List<Field> children = type.children();
        return switch (type.kind()) {
            case STRUCT -> {
                Map<String, @Nullable Object> struct = new LinkedHashMap<>();
                for (int i = 0; i < children.size(); i++) {
                    struct.put("f" + i, toJson(children.get(i).type(), ((List<?>) value).get(i)));
                }
                yield struct;
            }
            case LIST ->
                ((List<?>) value)
                        .stream()
                                .map(element -> toJson(children.get(0).type(), element))
                                .toList();
            case MAP ->
                ((Map<?, ?>) value)
                        .entrySet().stream()
                                .map(entry -> toJson(
                                        new Type.Struct(children), Arrays.asList(entry.getKey(), entry.getValue())))
                                .toList();
            default -> Sql.plain(type, value);
        };
    }
}
