package dev.serac.server.internal.rest.commit;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import dev.serac.core.internal.Environment;
import dev.serac.core.internal.scan.Manifests;
import dev.serac.core.internal.storage.Storage;
import dev.serac.core.internal.storage.TableLocations;
import dev.serac.format.internal.manifest.ManifestFile;
import dev.serac.format.internal.manifest.ManifestLists;
import dev.serac.format.internal.metadata.Commit;
import dev.serac.format.internal.metadata.Requirement;
import dev.serac.format.internal.metadata.Snapshot;
import dev.serac.format.internal.metadata.SnapshotRef;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metadata.TableProperties;
import dev.serac.format.internal.metadata.Update;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Moves the appends of one batch behind the commits that overtook them. */
final class AppendRebase {
    /** A commit to apply in place of the client's, with the manifest list that must be stored for it. */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    record Moved(Commit commit, String listLocation, byte[] list) {}

    private final Environment environment;
    /** The lists of this batch, which are not stored yet. */
    private final Map<String, List<ManifestFile>> unwritten = new HashMap<>();

    AppendRebase(Environment environment) {
        this.environment = environment;
    }

    /** Null when the append need not move, or must not; it then stands or falls as it came. */
    @Nullable
    Moved onto(TableMetadata table, PureAppend append, Function<TableMetadata, Storage> storageOf) {
        Snapshot own = append.snapshot();
        Snapshot head = table.head(append.branch()).orElse(null);
        if (head == null || !hasBeenOvertaken(table, head, own) || !mayMove(table, head, append)) {
            return null;
        }
        List<ManifestFile> kept = requireNonNullElseGet(
                unwritten.get(head.manifestList()),
                () -> PureAppend.live(new Manifests(table, storageOf.apply(table)).of(head)));
        int version = table.formatVersion();
        // Manifests from before an upgrade need counts or row ids, which a client's own commit gives them.
        if (kept.stream()
                .anyMatch(manifest -> manifest.counts() == null
                        || (version > 2 && !manifest.holdsDeletes() && manifest.firstRowId() == null))) {
            return null;
        }
        long sequence = version == 1 ? 0 : table.lastSequenceNumber() + 1;
        long nextRowId = table.nextRowId();
        List<ManifestFile> listed = new ArrayList<>();
        for (ManifestFile manifest : append.added()) {
            listed.add(PureAppend.uncommitted(manifest)
                    .committedAt(sequence)
                    .withFirstRowId(version > 2 ? nextRowId : null));
            nextRowId += requireNonNull(manifest.counts()).addedRows();
        }
        listed.addAll(kept);
        String location =
                new TableLocations(table).metadataFile("snap-" + own.id() + "-" + environment.newId() + ".avro");
        Snapshot moved = new Snapshot(
                own.id(),
                head.id(),
                sequence,
                Math.max(own.timestampMs(), head.timestampMs() + 1),
                location,
                List.of(),
                summaryOn(head, own, table.findSnapshot(own.parentId()).orElse(null)),
                own.schemaId(),
                version > 2 ? new Snapshot.RowIds(table.nextRowId(), nextRowId - table.nextRowId()) : null,
                own.unknownFields());
        unwritten.put(location, listed);
        Requirement pin = new Requirement.RefSnapshot(append.branch(), own.parentId());
        SnapshotRef ref = requireNonNull(table.refs().get(append.branch())).movedTo(own.id());
        return new Moved(
                new Commit(
                        append.commit().requirements().stream()
                                .filter(other -> !other.equals(pin))
                                .toList(),
                        List.of(new Update.AddSnapshot(moved), new Update.SetRef(append.branch(), ref))),
                location,
                ManifestLists.write(location, version, moved, listed));
    }

    private static boolean hasBeenOvertaken(TableMetadata table, Snapshot head, Snapshot own) {
        return !Objects.equals(own.parentId(), head.id())
                || (table.formatVersion() > 1 && own.sequenceNumber() <= table.lastSequenceNumber());
    }

    /** The rows were checked against the schema of their time, and a rollback was meant to undo what they follow. */
    private static boolean mayMove(TableMetadata table, Snapshot head, PureAppend append) {
        Snapshot own = append.snapshot();
        return table.get(TableProperties.REBASE_APPENDS)
                && !table.isEncrypted()
                && requireNonNull(table.refs().get(append.branch())).isBranch()
                && table.formatVersion() == append.formatVersion()
                && Objects.equals(own.schemaId(), table.schema().id())
                && append.added().stream().allMatch(manifest -> table.specs().containsKey(manifest.specId()))
                && (own.parentId() == null
                        || table.ancestry(head.id()).stream()
                                .anyMatch(ancestor -> own.parentId().equals(ancestor.id())));
    }

    /** Each total grows by as much as it did on the old parent. Counts of manifests no longer hold. */
    private static Map<String, String> summaryOn(Snapshot head, Snapshot own, @Nullable Snapshot oldParent) {
        Map<String, String> summary = new LinkedHashMap<>();
        own.summary().forEach((key, value) -> {
            if (key.startsWith("total-")) {
                Long total = own.count(key);
                Long before = oldParent == null ? Long.valueOf(0) : oldParent.count(key);
                Long now = head.count(key);
                if (total != null && before != null && now != null) {
                    summary.put(key, String.valueOf(now + total - before));
                }
            } else if (!key.equals("manifests-kept")) {
                summary.put(key, value);
            }
        });
        return summary;
    }
}
