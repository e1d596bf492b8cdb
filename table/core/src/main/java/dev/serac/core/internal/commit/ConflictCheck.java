package dev.serac.core.internal.commit;

import dev.serac.core.internal.scan.DeleteIndex;
import dev.serac.core.internal.scan.Manifests;
import dev.serac.core.internal.storage.Cleanup;
import dev.serac.error.CommitConflictException;
import dev.serac.error.InvalidInputException;
import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.format.internal.manifest.FileContent;
import dev.serac.format.internal.manifest.FileFilter;
import dev.serac.format.internal.manifest.ManifestEntry;
import dev.serac.format.internal.manifest.ManifestFile;
import dev.serac.format.internal.metadata.Partition;
import dev.serac.format.internal.metadata.Snapshot;
import dev.serac.format.internal.metadata.TableMetadata;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Checks a change against what other writers committed since its read. That its removed files are still there is checked as they are removed. */
final class ConflictCheck {
    private final FileChange change;
    private final TableMetadata base;
    private final Attempt attempt;
    private final Manifests manifests;
    private final Map<Integer, FileFilter> scopes = new HashMap<>();
    private @Nullable Set<Partition> readPartitions;

    ConflictCheck(FileChange change, TableMetadata base, Attempt attempt) {
        this.change = change;
        this.base = base;
        this.attempt = attempt;
        this.manifests = new Manifests(base, attempt.storage());
    }

    void run(@Nullable Snapshot head) {
        checkIdsAreKnown();
        checkDeleteFormats();
        Read read = change.read;
        if (read == null) {
            return;
        }
        if (read.scan().table().formatVersion() != base.formatVersion()) {
            throw conflict("it was prepared for format version "
                    + read.scan().table().formatVersion() + ", and the table now has version " + base.formatVersion());
        }
        checkKeptSequenceNumber(read.scan().snapshot());
        Long readId = attempt.history().committedBase(read.scan().snapshotId());
        List<Snapshot> concurrent = attempt.history()
                .since(base, readId, head)
                .orElseThrow(() -> conflict(noAncestor(readId, change.destination.branch())));
        read.scan().table().findSnapshot(readId).ifPresent(seen -> checkRowIdsAreKept(seen, concurrent));
        for (Snapshot snapshot : concurrent) {
            check(read, snapshot, attempt.changesOf(manifests, snapshot));
        }
        if (!concurrent.isEmpty() && !change.files.targets().isEmpty()) {
            checkTargetsAreLive(head);
        }
    }

    /** A transaction's snapshots move when it is planned again. Its own equality deletes would then reach the outputs. */
    private void checkKeptSequenceNumber(@Nullable Snapshot read) {
        if (read != null && change.carry.keepsSequenceNumber()) {
            long now = base.findSnapshot(read.id()).orElse(read).sequenceNumber();
            if (now != read.sequenceNumber()) {
                throw conflict("another writer took the sequence number " + read.sequenceNumber());
            }
        }
    }

    /** A branch's first snapshot in version 3 gives the older rows their ids. Copies that were made before it lack them. */
    private void checkRowIdsAreKept(Snapshot seen, List<Snapshot> concurrent) {
        if (seen.rowIds() == null && change.copiesRows()) {
            for (Snapshot other : concurrent) {
                if (other.rowIds() != null) {
                    throw conflict(other, "gave the rows their first row ids, which the new files lack");
                }
            }
        }
    }

    /** Expiry removes the specs and schemas that no snapshot uses yet. Nobody could read a table whose files need one. */
    private void checkIdsAreKnown() {
        for (ContentFile file : change.files.added()) {
            if (!base.specs().containsKey(file.specId())
                    || file.scope().equalityIds().stream()
                            .anyMatch(id -> base.findField(id).isEmpty())) {
                throw conflict(
                        "the partition spec or key column that " + file.path() + " was written for has been removed");
            }
        }
    }

    private void checkDeleteFormats() {
        for (ContentFile file : change.files.added()) {
            if (!file.isData() && base.formatVersion() == 1) {
                throw new InvalidInputException(
                        "Delete files need format version 2. Set the table property 'format-version' to '2' first.");
            }
            if (file.content() == FileContent.POSITION_DELETES && file.isVector() != (base.formatVersion() >= 3)) {
                throw conflict("the table now has format version " + base.formatVersion() + ", which does not take "
                        + file.path());
            }
        }
    }

    static String noAncestor(@Nullable Long readId, String branch) {
        return "the snapshot that it read (" + readId + ") is no longer an ancestor of the branch " + branch
                + ", after a rollback, a replacement or an expiry";
    }

    private void check(Read read, Snapshot other, List<ManifestEntry> entries) {
        boolean changesRows = !other.is(Snapshot.Operation.REPLACE);
        List<ManifestEntry> newDeletes = new ArrayList<>();
        for (ManifestEntry entry : entries) {
            ContentFile file = entry.file();
            if (!entry.isLive()) {
                if (file.isData() && change.kind == FileChange.Kind.OVERWRITE && inScope(read, file)) {
                    throw conflict(other, "removed " + file.path());
                }
            } else if (!file.isData()) {
                newDeletes.add(entry);
                boolean watched =
                        change.kind == FileChange.Kind.OVERWRITE || change.kind == FileChange.Kind.MERGE_ON_READ_UPDATE;
                if (watched && changesRows && inScope(read, file)) {
                    throw conflict(other, "deleted rows within what it read, in " + file.path());
                }
            } else if (changesRows && read.isolation() == Read.Isolation.SERIALIZABLE && inScope(read, file)) {
                throw conflict(other, "added rows within what it read, in " + file.path());
            }
        }
        newDeletes.removeIf(
                delete -> change.carry.carriedOver().contains(delete.file().key()));
        List<ManifestEntry> lost = newDeletes.stream()
                .filter(delete -> changesRows && wouldBeLost(delete.file()))
                .toList();
        refuseDeletes(other, lost, change.files.removed());
        refuseDeletes(
                other,
                newDeletes.stream().filter(delete -> wouldSpread(delete.file())).toList(),
                change.files.added());
        // A data file may have one vector, and ours would hide the other writer's positions.
        if (base.formatVersion() >= 3) {
            refuseDeletes(
                    other,
                    newDeletes.stream()
                            .filter(delete -> delete.file().content() == FileContent.POSITION_DELETES)
                            .toList(),
                    change.files.targets());
        }
    }

    private void refuseDeletes(Snapshot other, List<ManifestEntry> deletes, List<ContentFile> files) {
        DeleteIndex index = new DeleteIndex(base, deletes);
        for (ContentFile file : deletes.isEmpty() ? List.<ContentFile>of() : files) {
            if (file.isData() && !index.applyingTo(promoted(file), 0).isEmpty()) {
                throw conflict(other, "deleted rows of " + file.path());
            }
        }
    }

    /** Whether a new delete on a replaced file would miss the files that take its place. */
    private boolean wouldBeLost(ContentFile delete) {
        return switch (change.kind) {
            case COMPACTION ->
                delete.content() == FileContent.POSITION_DELETES
                        || !change.carry.keepsSequenceNumber()
                        || (!DeleteIndex.isGlobal(base, delete)
                                && change.files.added().stream()
                                        .anyMatch(output -> output.specId() != delete.specId()));
            // The rows go whatever else has deleted them.
            case MERGE_ON_READ_DELETE -> false;
            default -> true;
        };
    }

    /** Whether a new equality delete missed inputs of another spec, and would reach their rows in the outputs. */
    private boolean wouldSpread(ContentFile delete) {
        return change.carry.keepsSequenceNumber()
                && delete.content() == FileContent.EQUALITY_DELETES
                && !DeleteIndex.isGlobal(base, delete)
                && change.files.removed().stream()
                        .anyMatch(input -> input.isData() && input.specId() != delete.specId());
    }

    private boolean inScope(Read read, ContentFile file) {
        Set<Partition> partitions = read.partitions();
        if (partitions != null
                && partitions.stream()
                        .findFirst()
                        .filter(some -> some.specId() == file.specId())
                        .isPresent()
                && !DeleteIndex.isGlobal(base, file)) {
            if (readPartitions == null) {
                readPartitions = partitions.stream().map(this::promoted).collect(Collectors.toSet());
            }
            return readPartitions.contains(file.partition());
        }
        FileFilter filter = scopes.computeIfAbsent(
                file.specId(),
                id -> new FileFilter(read.scan().filter(), read.scan().schema(), manifests.layout(id)));
        return file.isData() ? filter.mightMatch(file) : filter.mightMatch(file.partition());
    }

    private ContentFile promoted(ContentFile file) {
        return file.withPartition(promoted(file.partition()));
    }

    /** A partition's column may have been promoted since the read, and the int 1 does not equal the long 1. */
    private Partition promoted(Partition partition) {
        return manifests.layout(partition.specId()).promote(partition);
    }

    private void checkTargetsAreLive(@Nullable Snapshot head) {
        Set<String> missing = new LinkedHashSet<>(Cleanup.pathsOf(change.files.targets()));
        PartitionSet partitions = new PartitionSet(manifests, change.files.targets());
        for (ManifestFile manifest : manifests.of(head)) {
            if (!missing.isEmpty() && !manifest.holdsDeletes() && partitions.mayBeIn(manifest)) {
                manifests
                        .entries(manifest, Manifests.NO_STATISTICS, ManifestEntry::isLive)
                        .forEach(entry -> missing.remove(entry.file().path()));
            }
        }
        if (!missing.isEmpty()) {
            throw gone(change, attempt, missing.iterator().next());
        }
    }

    static CommitConflictException gone(FileChange change, Attempt attempt, String path) {
        return conflict(change, attempt, "another writer removed or rewrote " + path);
    }

    private CommitConflictException conflict(Snapshot other, String deed) {
        return conflict("the concurrent " + other.operation() + " snapshot " + other.id() + " " + deed);
    }

    private CommitConflictException conflict(String reason) {
        return conflict(change, attempt, reason);
    }

    private static CommitConflictException conflict(FileChange change, Attempt attempt, String reason) {
        return attempt.conflict(change.kind.name().toLowerCase(Locale.ROOT).replace('_', ' ') + " change", reason);
    }
}
