package dev.serac.maintenance.internal.upkeep;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.serac.format.internal.json.Json;
import dev.serac.format.internal.json.JsonObject;
import dev.serac.format.internal.metadata.MetadataReader;
import dev.serac.format.internal.metadata.MetadataWriter;
import dev.serac.format.internal.metadata.TableMetadata;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A table's metadata as part of a task. */
public final class TableJson {
    private TableJson() {}

    public static Map<String, @Nullable Object> write(TableMetadata table) {
        return MetadataWriter.toTree(table);
    }

    public static TableMetadata read(JsonObject task) {
        return MetadataReader.read(Json.write(task.raw("table")).getBytes(UTF_8), "The table of a task");
    }
}
