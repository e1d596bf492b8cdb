package dev.serac.tasks.internal.json;

import static java.util.Objects.requireNonNull;

import dev.serac.format.internal.json.Json;
import dev.serac.format.internal.metadata.MetadataReader;
import dev.serac.format.internal.metadata.MetadataWriter;
import dev.serac.format.internal.metadata.TableMetadata;
import java.util.ArrayList;
import java.util.List;

/**
 * Writes tasks and results as JSON, and reads them back. They may hold Serac's records, enums and {@link Portable} classes, the
 * JDK's collections, and the few other values that {@link Message} names. Sets and maps keep their order, though they do not go on
 * sorting. The form passes between processes of one build, and is never stored.
 *
 * <p>Tables are written apart from the values that name them, since thousands of tasks share one.
 */
public final class Wire {
    private static final String SOURCE = "A task";

    private final List<TableMetadata> tables;

    /** For writing, after which it has the tables that the values name. One thread uses it. */
    public Wire() {
        this(new ArrayList<>());
    }

    private Wire(List<TableMetadata> tables) {
        this.tables = tables;
    }

    /** For reading, on any thread. */
    public static Wire withTables(byte[] json) {
        return new Wire(((List<?>) requireNonNull(Json.parse(json, SOURCE)))
                .stream()
                        .map(tree -> MetadataReader.read(Json.bytes(tree), SOURCE))
                        .toList());
    }

    public byte[] tables() {
        return Json.bytes(tables.stream().map(MetadataWriter::toTree).toList());
    }

    public int tableCount() {
        return tables.size();
    }

    public byte[] write(Object value) {
        return new Message(tables).write(value);
    }

    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"}) // The writer's caller knows what was written.
    public <T> T read(byte[] json) {
        return (T) new Message(tables).read(json);
    }
}
