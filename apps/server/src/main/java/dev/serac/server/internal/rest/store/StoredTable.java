package dev.serac.server.internal.rest.store;

import static java.util.Objects.requireNonNull;

import dev.serac.catalog.rest.internal.wire.LoadResult;
import dev.serac.catalog.rest.internal.wire.StorageCredential;
import dev.serac.format.internal.json.Json;
import dev.serac.format.internal.metadata.MetadataWriter;
import dev.serac.format.internal.metadata.SnapshotJson;
import dev.serac.format.internal.metadata.SnapshotRef;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.server.internal.reply.Reply;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One metadata file of a table, parsed and as the reply that carries it. Thread-safe. */
public final class StoredTable {
    /** Parsed and encoded, metadata takes several times the bytes of its JSON. */
    private static final int WEIGHT_PER_BYTE = 8;

    private final TableMetadata metadata;
    private final String location;
    private final byte[] plainReply;
    private final int jsonLength;
    private final String tag;
    private volatile byte @Nullable [] referencedOnly;

    /** @param metadata with its file's location */
    public StoredTable(TableMetadata metadata, byte[] json) {
        this.metadata = metadata;
        this.location = requireNonNull(metadata.fileLocation());
        this.plainReply = LoadResult.write(location, json, List.of());
        this.jsonLength = json.length;
        this.tag = Digest.of(location, String.valueOf(metadata.uuid()), String.valueOf(metadata.lastUpdatedMs()));
    }

    public TableMetadata metadata() {
        return metadata;
    }

    public String location() {
        return location;
    }

    public String etag(boolean allSnapshots) {
        return "\"" + tag + (allSnapshots ? "\"" : "-refs\"");
    }

    public Reply reply() {
        return reply(true, List.of());
    }

    /** @param allSnapshots false for only those of branches and tags */
    public Reply reply(boolean allSnapshots, List<StorageCredential> credentials) {
        byte[] body = allSnapshots && credentials.isEmpty()
                ? plainReply
                : LoadResult.write(location, allSnapshots ? json() : referencedOnly(), credentials);
        return Reply.bytes(Reply.JSON, body).withHeader("ETag", etag(allSnapshots));
    }

    int weight() {
        return (int) Math.min(Integer.MAX_VALUE, (long) plainReply.length * WEIGHT_PER_BYTE);
    }

    /** The metadata is the reply's last field. */
    private byte[] json() {
        return Arrays.copyOfRange(plainReply, plainReply.length - 1 - jsonLength, plainReply.length - 1);
    }

    private byte[] referencedOnly() {
        byte[] json = referencedOnly;
        if (json == null) {
            Set<Long> heads = metadata.refs().values().stream()
                    .map(SnapshotRef::snapshotId)
                    .collect(Collectors.toSet());
            Map<String, @Nullable Object> tree = MetadataWriter.toTree(metadata);
            tree.put(
                    "snapshots",
                    metadata.snapshots().stream()
                            .filter(snapshot -> heads.contains(snapshot.id()))
                            .map(snapshot -> SnapshotJson.write(snapshot, metadata.formatVersion() > 1))
                            .toList());
            json = Json.bytes(tree);
            referencedOnly = json;
        }
        return json;
    }
}
