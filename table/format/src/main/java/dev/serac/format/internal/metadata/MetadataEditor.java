package dev.serac.format.internal.metadata;

import static java.util.Objects.requireNonNull;

import dev.serac.error.InvalidInputException;
import dev.serac.error.UnsupportedFeatureException;
import dev.serac.format.internal.schema.SchemaRules;
import dev.serac.format.internal.schema.Schemas;
import dev.serac.schema.PartitionSpec;
import dev.serac.schema.Schema;
import dev.serac.schema.SortOrder;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Applies updates to table metadata, and keeps the rules that hold between its parts. */
public final class MetadataEditor {
    private final @Nullable TableMetadata base;
    private final MetadataDraft draft;
    private final Commit commit;
    private final Numbering<Schema> schemas;
    private final Numbering<PartitionSpec> specs;
    private final Numbering<SortOrder> orders;
    private final Set<Long> addedSnapshots = new HashSet<>();
    private final Set<String> refsLeftDangling = new TreeSet<>();
    private boolean layoutChanged;
    private boolean snapshotsRemoved;

    MetadataEditor(@Nullable TableMetadata base, Commit commit) {
        this.base = base;
        this.commit = commit;
        this.draft = base == null ? new MetadataDraft() : base.draft();
        this.schemas = Numbering.ofSchemas(draft.schemas);
        this.specs =
                new Numbering<>("partition spec", draft.specs, 0, (spec, id) -> new PartitionSpec(id, spec.fields()));
        this.orders =
                new Numbering<>("sort order", draft.sortOrders, 1, (order, id) -> new SortOrder(id, order.fields()));
        if (base == null) {
            // A new table has its version from the start, wherever the commit states it.
            upgrade(commit.updatesOf(Update.UpgradeFormatVersion.class)
                    .map(Update.UpgradeFormatVersion::version)
                    .findFirst()
                    .orElse(TableProperties.FORMAT_VERSION.in(Map.of())));
        }
    }

    void assignUuid(String uuid) {
        if (base != null && base.uuid() != null && !base.uuid().equalsIgnoreCase(uuid)) {
            throw new InvalidInputException("The table has the UUID " + base.uuid() + ", which cannot change.");
        }
        draft.uuid = uuid;
    }

    void upgrade(int version) {
        if (version < 1 || version > TableMetadata.NEWEST_FORMAT_VERSION) {
            throw new UnsupportedFeatureException(
                    "Serac supports the format versions 1, 2 and 3, not " + version + ".");
        }
        if (version < draft.formatVersion) {
            throw new InvalidInputException("A table's format version cannot go down from " + draft.formatVersion
                    + " to " + version + ". Copy its rows to a new table instead.");
        }
        draft.formatVersion = version;
    }

    void addSchema(Schema schema) {
        SchemaRules.check(schema, draft.formatVersion);
        boolean named = commit.updates().contains(new Update.SetCurrentSchema(schema.id()))
                || commit.updatesOf(Update.AddSnapshot.class)
                        .anyMatch(add -> Objects.equals(add.snapshot().schemaId(), schema.id()));
        schemas.add(schema.id(), schema, named);
        draft.lastColumnId = Math.max(draft.lastColumnId, Schemas.highestId(schema.columns()));
    }

    void setCurrentSchema(int id) {
        draft.currentSchemaId = schemas.resolve(id);
        layoutChanged = true;
    }

    void removeSchemas(Set<Integer> ids) {
        schemas.remove(ids, draft.currentSchemaId);
    }

    /** The manifests of a new snapshot may name the spec, so its id cannot change beside one. */
    void addSpec(PartitionSpec proposed) {
        PartitionSpec spec = LayoutRules.withFieldIds(proposed, draft.specs.values(), draft.lastPartitionId);
        boolean named = commit.updates().contains(new Update.SetDefaultSpec(spec.id()))
                || commit.updatesOf(Update.AddSnapshot.class).findAny().isPresent();
        specs.add(spec.id(), spec, named);
        spec.fields().forEach(field -> draft.lastPartitionId = Math.max(draft.lastPartitionId, field.id()));
    }

    void setDefaultSpec(int id) {
        draft.defaultSpecId = specs.resolve(id);
        layoutChanged = true;
    }

    void removeSpecs(Set<Integer> ids) {
        specs.remove(ids, draft.defaultSpecId);
    }

    /** The id 0 is that of the unsorted order, and of no other. */
    void addSortOrder(SortOrder order) {
        int id = order.isUnsorted() ? 0 : order.id() == 0 ? Update.UNASSIGNED : order.id();
        orders.add(id, order, commit.updates().contains(new Update.SetDefaultSortOrder(id)));
    }

    void setDefaultSortOrder(int id) {
        draft.defaultSortOrderId = orders.resolve(id);
        layoutChanged = true;
    }

    /** A commit to another branch passes the requirement on ours, yet takes our sequence number and row ids. */
    void addSnapshot(Snapshot snapshot) {
        if (draft.snapshots.containsKey(snapshot.id())) {
            throw new StaleCommitException("the snapshot " + snapshot.id() + " exists already");
        }
        if (draft.formatVersion > 1
                && snapshot.sequenceNumber() <= draft.lastSequenceNumber
                && !startsAfresh(snapshot)) {
            throw new StaleCommitException("the sequence number " + snapshot.sequenceNumber() + " is taken");
        }
        if (draft.formatVersion >= 3) {
            Snapshot.RowIds rowIds = snapshot.rowIds();
            if (rowIds == null || rowIds.first() < draft.nextRowId) {
                throw new StaleCommitException("the snapshot's row ids are missing or taken");
            }
            draft.nextRowId = rowIds.first() + rowIds.count();
        }
        if (draft.formatVersion > 1) {
            draft.lastSequenceNumber = Math.max(draft.lastSequenceNumber, snapshot.sequenceNumber());
        }
        draft.snapshots.put(snapshot.id(), snapshot);
        addedSnapshots.add(snapshot.id());
    }

    /** Other engines replace a table whatever it holds by then. With no parent, no older file can outrank the new ones. */
    private boolean startsAfresh(Snapshot snapshot) {
        return snapshot.parentId() == null
                && snapshot.sequenceNumber() > 0
                && commit.requirements().stream().noneMatch(Requirement.RefSnapshot.class::isInstance);
    }

    void removeSnapshots(Set<Long> ids) {
        snapshotsRemoved |= draft.snapshots.keySet().removeAll(ids);
        draft.refs.forEach((name, ref) -> {
            if (ids.contains(ref.snapshotId())) {
                refsLeftDangling.add(name);
            }
        });
        draft.refs.keySet().removeAll(refsLeftDangling);
        draft.statistics.removeIf(file -> ids.contains(file.snapshotId()));
        draft.partitionStatistics.removeIf(file -> ids.contains(file.snapshotId()));
    }

    void setRef(String name, SnapshotRef ref) {
        if (!draft.snapshots.containsKey(ref.snapshotId())) {
            throw new StaleCommitException("the snapshot " + ref.snapshotId() + " is gone");
        }
        if (name.equals(SnapshotRef.MAIN) && !ref.isBranch()) {
            throw new InvalidInputException("'main' is the table's own branch, and cannot be a tag.");
        }
        draft.refs.put(name, ref);
        refsLeftDangling.remove(name);
    }

    void removeRef(String name) {
        draft.refs.remove(name);
        refsLeftDangling.remove(name);
    }

    void setLocation(String location) {
        draft.location = location;
    }

    void setProperties(Map<String, String> properties) {
        draft.properties.putAll(properties);
    }

    void removeProperties(Set<String> names) {
        draft.properties.keySet().removeAll(names);
    }

    void setStatistics(long snapshotId, @Nullable StatisticsFile file) {
        replace(draft.statistics, snapshotId, file);
    }

    void setPartitionStatistics(long snapshotId, @Nullable StatisticsFile file) {
        replace(draft.partitionStatistics, snapshotId, file);
    }

    void addEncryptionKey(EncryptionKey key) {
        EncryptionKey taken = draft.encryptionKeys.putIfAbsent(key.id(), key);
        if (taken != null && !taken.equals(key)) {
            throw new InvalidInputException("The table has another encryption key with the id " + key.id() + ".");
        }
    }

    void removeEncryptionKey(String id) {
        draft.encryptionKeys.remove(id);
    }

    TableMetadata finish(long nowMs) {
        // No requirement can cover a branch or tag that was made after the commit was planned.
        if (!refsLeftDangling.isEmpty()) {
            throw new StaleCommitException("the snapshots to remove are now those of " + refsLeftDangling);
        }
        if (!draft.schemas.containsKey(draft.currentSchemaId)
                || !draft.specs.containsKey(draft.defaultSpecId)
                || draft.location.isEmpty()) {
            throw new InvalidInputException("A table needs a schema, a partition spec and a location.");
        }
        if (draft.defaultSortOrderId == 0) {
            draft.sortOrders.putIfAbsent(0, SortOrder.UNSORTED);
        }
        // Other engines refuse logs that run backwards, which a slow clock would cause.
        draft.lastUpdatedMs = Math.max(nowMs, draft.lastUpdatedMs);
        logCurrentSnapshot();
        logBaseFile();
        TableMetadata result = new TableMetadata(draft, null);
        if (layoutChanged) {
            LayoutRules.checkSources(result);
        }
        return result;
    }

    /** Only the last of a transaction's snapshots was ever current. */
    private void logCurrentSnapshot() {
        SnapshotRef main = draft.refs.get(SnapshotRef.MAIN);
        if (main != null
                && (base == null || !new Requirement.RefSnapshot(SnapshotRef.MAIN, main.snapshotId()).holds(base))) {
            long madeAt = addedSnapshots.contains(main.snapshotId())
                    ? requireNonNull(draft.snapshots.get(main.snapshotId())).timestampMs()
                    : draft.lastUpdatedMs;
            long previous = draft.snapshotLog.isEmpty()
                    ? madeAt
                    : draft.snapshotLog.get(draft.snapshotLog.size() - 1).timestampMs();
            draft.snapshotLog.add(new TableMetadata.SnapshotLogEntry(Math.max(madeAt, previous), main.snapshotId()));
            draft.lastUpdatedMs = Math.max(draft.lastUpdatedMs, Math.max(madeAt, previous));
        }
        // A gap in the log would send time travel to a snapshot that was not current then.
        for (int i = draft.snapshotLog.size() - 1; snapshotsRemoved && i >= 0; i--) {
            if (!draft.snapshots.containsKey(draft.snapshotLog.get(i).snapshotId())) {
                draft.snapshotLog.subList(0, i + 1).clear();
                break;
            }
        }
    }

    private void logBaseFile() {
        if (base != null && base.fileLocation() != null) {
            draft.metadataLog.add(new TableMetadata.MetadataLogEntry(base.lastUpdatedMs(), base.fileLocation()));
            int kept = Math.max(1, TableProperties.PREVIOUS_VERSIONS_MAX.in(draft.properties));
            draft.metadataLog
                    .subList(0, Math.max(0, draft.metadataLog.size() - kept))
                    .clear();
        }
    }

    private static void replace(List<StatisticsFile> files, long snapshotId, @Nullable StatisticsFile file) {
        files.removeIf(old -> old.snapshotId() == snapshotId);
        if (file != null) {
            files.add(file);
        }
    }
}
