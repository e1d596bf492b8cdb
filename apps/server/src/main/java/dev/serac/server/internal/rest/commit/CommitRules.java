package dev.serac.server.internal.rest.commit;

import dev.serac.format.internal.metadata.Commit;
import dev.serac.format.internal.metadata.Snapshot;
import dev.serac.format.internal.metadata.SnapshotRef;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metadata.TableProperties;
import dev.serac.format.internal.metadata.Update;
import dev.serac.schema.Field;
import dev.serac.schema.PartitionField;
import dev.serac.schema.Transform;
import dev.serac.server.internal.reply.HttpError;
import java.time.Duration;
import java.util.Objects;
import java.util.stream.Stream;

/** Refuses what a client may send but would leave a table that engines cannot load or commit to. */
final class CommitRules {
    private static final Duration MAX_CLOCK_LEAD = Duration.ofDays(1);

    private CommitRules() {}

    /** @param result the table with the commit applied */
    static void check(Commit commit, TableMetadata result, long nowMs) {
        if (result.uuid() == null && result.formatVersion() > 1) {
            throw HttpError.badRequest("The table needs a UUID. Add the update assign-uuid.");
        }
        for (Update update : commit.updates()) {
            if (update instanceof Update.AddSnapshot add) {
                check(add.snapshot(), result.formatVersion(), nowMs);
            } else if (update instanceof Update.SetRef set) {
                check(set.name(), set.ref());
            } else if (update instanceof Update.SetDefaultSpec) {
                checkNames(result);
            } else if (update instanceof Update.SetProperties) {
                result.get(TableProperties.METADATA_CODEC);
                result.get(TableProperties.PREVIOUS_VERSIONS_MAX);
                result.get(TableProperties.REBASE_APPENDS);
            }
        }
    }

    private static void check(Snapshot snapshot, int formatVersion, long nowMs) {
        Snapshot.RowIds rowIds = snapshot.rowIds();
        String problem = null;
        if (snapshot.id() == -1 || Objects.equals(snapshot.parentId(), snapshot.id())) {
            problem = "needs an id other than -1 and its parent's";
        } else if (snapshot.manifestList() == null && formatVersion > 1) {
            problem = "needs a manifest-list";
        } else if (formatVersion == 1 && snapshot.sequenceNumber() != 0) {
            problem = "has a sequence number, which format version 1 does not";
        } else if (rowIds != null
                && (rowIds.first() < 0 || rowIds.count() < 0 || rowIds.first() + rowIds.count() < 0)) {
            problem = "has row ids that are negative or out of range";
        } else if (snapshot.timestampMs() > nowMs + MAX_CLOCK_LEAD.toMillis()) {
            problem = "is dated more than a day ahead. Check the client's clock";
        }
        if (problem != null) {
            throw HttpError.badRequest("The snapshot " + snapshot.id() + " " + problem + ".");
        }
    }

    private static void check(String name, SnapshotRef ref) {
        boolean positive = Stream.of(ref.maxRefAgeMs(), ref.minSnapshotsToKeep(), ref.maxSnapshotAgeMs())
                .allMatch(limit -> limit == null || limit.longValue() > 0);
        boolean keepsSnapshots = ref.minSnapshotsToKeep() != null || ref.maxSnapshotAgeMs() != null;
        if (name.isEmpty() || !positive || (keepsSnapshots && !ref.isBranch())) {
            throw HttpError.badRequest(
                    "The " + ref.type() + " '" + name
                            + "' needs a name, and limits above 0. Only a branch can have min-snapshots-to-keep and max-snapshot-age-ms.");
        }
    }

    private static void checkNames(TableMetadata table) {
        for (PartitionField field : table.spec().fields()) {
            for (Field column : table.schema().columns()) {
                if (column.name().equals(field.name())
                        && column.id() != field.sourceId()
                        && !field.transform().equals(Transform.VOID)) {
                    throw HttpError.badRequest(
                            "The partition field '" + field.name() + "' has the name of another column. Rename it.");
                }
            }
        }
    }
}
