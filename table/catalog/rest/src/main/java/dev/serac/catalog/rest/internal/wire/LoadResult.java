package dev.serac.catalog.rest.internal.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.serac.format.internal.json.Json;
import dev.serac.format.internal.json.JsonObject;
import dev.serac.format.internal.metadata.MetadataReader;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metadata.ViewMetadata;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The reply to a load, creation, registration or commit of a table or view. */
public record LoadResult<M>(M metadata, Map<String, String> config, List<StorageCredential> credentials) {
    /** A staged table has no file location. */
    public static LoadResult<TableMetadata> readTable(JsonObject reply) {
        return of(MetadataReader.fromTree(reply.raw("metadata"), reply.optionalString("metadata-location")), reply);
    }

    public static LoadResult<ViewMetadata> readView(JsonObject reply) {
        return of(ViewMetadata.fromTree(reply.raw("metadata"), reply.string("metadata-location")), reply);
    }

    /** @param metadata the JSON of a metadata file, which becomes the reply's last field as it is */
    public static byte[] write(@Nullable String fileLocation, byte[] metadata, List<StorageCredential> credentials) {
        String others = Json.write(Json.object(
                "metadata-location",
                fileLocation,
                // PyIceberg 0.11 looks for credentials here alone.
                "config",
                credentials.size() == 1 ? credentials.get(0).config() : Map.of(),
                "storage-credentials",
                credentials.isEmpty() ? null : StorageCredential.writeAll(credentials)));
        byte[] head = (others.substring(0, others.length() - 1) + ",\"metadata\":").getBytes(UTF_8);
        return ByteBuffer.allocate(head.length + metadata.length + 1)
                .put(head)
                .put(metadata)
                .put((byte) '}')
                .array();
    }

    private static <M> LoadResult<M> of(M metadata, JsonObject reply) {
        return new LoadResult<>(metadata, reply.stringMap("config"), StorageCredential.readAll(reply));
    }

    /** Leaves out the configuration, which may hold secrets. */
    @Override
    public String toString() {
        return "the load of " + metadata;
    }
}
