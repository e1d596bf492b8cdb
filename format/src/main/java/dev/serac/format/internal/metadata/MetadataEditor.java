package dev.serac.format.internal.metadata;

import static java.util.Objects.requireNonNull;

import dev.serac.error.InvalidInputException;
import dev.serac.error.UnsupportedFeatureException;
import dev.serac.format.internal.schema.FieldPath;
import dev.serac.format.internal.schema.SchemaRules;
import dev.serac.format.internal.schema.Schemas;
import dev.serac.format.internal.schema.Transforms;
import dev.serac.schema.PartitionSpec;
import dev.serac.schema.Schema;
import dev.serac.schema.SortOrder;
import dev.serac.schema.Transform;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Applies updates to table metadata, and keeps the rules that hold between its parts. */
public final class MetadataEditor {
    private final @Nullable TableMetadata base;
    private final MetadataDraft draft;
    private final Set<Long> addedSnapshots = new HashSet<>();
    private final Set<String> refsLeftDangling = new TreeSet<>();
    private boolean layoutChanged;
    private boolean snapshotsRemoved;

    MetadataEditor(@Nullable TableMetadata base) {
        this.base = base;
        this.draft = base == null ? new MetadataDraft() : base.draft();
    }

    void assignUuid(String uuid) {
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
        add(draft.schemas, schema.id(), schema, "schema");
        draft.lastColumnId = Math.max(draft.lastColumnId, Schemas.highestId(schema.columns()));
    }

    void setCurrentSchema(int id) {
        draft.currentSchemaId = existing(draft.schemas, id, "schema");
    }

    void removeSchemas(Set<Integer> ids) {
        remove(draft.schemas, ids, draft.currentSchemaId, "schema");
    }

    void addSpec(PartitionSpec spec) {
        add(draft.specs, spec.id(), spec, "partition spec");
        spec.fields().forEach(field -> draft.lastPartitionId = Math.max(draft.lastPartitionId, field.id()));
    }

    void setDefaultSpec(int id) {
        draft.defaultSpecId = existing(draft.specs, id, "partition spec");
    }

    void removeSpecs(Set<Integer> ids) {
        remove(draft.specs, ids, draft.defaultSpecId, "partition spec");
    }

    void addSortOrder(SortOrder order) {
        add(draft.sortOrders, order.id(), order, "sort order");
    }

    void setDefaultSortOrder(int id) {
        draft.defaultSortOrderId = existing(draft.sortOrders, id, "sort order");
    }

    /** A commit to another branch passes the requirement on ours, yet takes our sequence number and row ids. */
    void addSnapshot(Snapshot snapshot) {
        if (draft.snapshots.containsKey(snapshot.id())) {
            throw new StaleCommitException("the snapshot " + snapshot.id() + " exists already");
        }
        if (draft.formatVersion > 1 && snapshot.sequenceNumber() <= draft.lastSequenceNumber) {
            throw new StaleCommitException("the sequence number " + snapshot.sequenceNumber() + " is taken");
        }
        if (draft.formatVersion >= 3) {
            Snapshot.RowIds rowIds = snapshot.rowIds();
            if (rowIds == null || rowIds.first() < draft.nextRowId) {
                throw new StaleCommitException("the snapshot's row ids are missing or taken");
            }
            draft.nextRowId = rowIds.first() + rowIds.count();
        }
        draft.lastSequenceNumber = snapshot.sequenceNumber();
        draft.snapshots.put(snapshot.id(), snapshot);
        addedSnapshots.add(snapshot.id());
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
        // Other engines refuse logs that run backwards, which a slow clock would cause.
        draft.lastUpdatedMs = Math.max(nowMs, draft.lastUpdatedMs);
        draft.fileLocation = null;
        logCurrentSnapshot();
        logBaseFile();
        TableMetadata result = new TableMetadata(draft);
        if (layoutChanged) {
            checkSources(result);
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

    private static void checkSources(TableMetadata metadata) {
        metadata.spec()
                .fields()
                .forEach(field -> checkSource(
                        metadata, field.sourceIds(), field.transform(), "partition field '" + field.name() + "'"));
        metadata.sortOrder()
                .fields()
                .forEach(field -> checkSource(metadata, field.sourceIds(), field.transform(), "sort order"));
    }

    private static void checkSource(TableMetadata metadata, List<Integer> sourceIds, Transform transform, String user) {
        Transforms.Kind kind = Transforms.kindOf(transform);
        for (int id : kind == Transforms.Kind.VOID ? List.<Integer>of() : sourceIds) {
            FieldPath source = FieldPath.find(metadata.schema().columns(), id)
                    .orElseThrow(() -> new InvalidInputException("The table's " + user + " needs the column '"
                            + metadata.findField(id).map(FieldPath::dotted).orElse("#" + id)
                            + "'. Change that first."));
            if (source.isRepeated()
                    || (kind != Transforms.Kind.UNKNOWN
                            && !Transforms.accepts(transform, source.leaf().type()))) {
                throw new InvalidInputException("The " + user + " cannot apply " + transform + " to the column '"
                        + source.dotted() + "' of type " + source.leaf().type()
                        + (source.isRepeated() ? ", which is in a list or map." : "."));
            }
        }
    }

    private static <T> void add(Map<Integer, T> byId, int id, T value, String what) {
        T taken = byId.putIfAbsent(id, value);
        if (taken != null && !taken.equals(value)) {
            throw new StaleCommitException("the " + what + " id " + id + " is taken");
        }
    }

    private int existing(Map<Integer, ?> byId, int id, String what) {
        if (!byId.containsKey(id)) {
            throw new StaleCommitException("the " + what + " " + id + " is gone");
        }
        layoutChanged = true;
        return id;
    }

    private static void remove(Map<Integer, ?> byId, Set<Integer> ids, int inUse, String what) {
        if (ids.contains(inUse)) {
            throw new InvalidInputException("The " + what + " " + inUse + " is in use, and cannot be removed.");
        }
        byId.keySet().removeAll(ids);
    }

    private static void replace(List<StatisticsFile> files, long snapshotId, @Nullable StatisticsFile file) {
        files.removeIf(old -> old.snapshotId() == snapshotId);
        if (file != null) {
            files.add(file);
        }
    }
}
