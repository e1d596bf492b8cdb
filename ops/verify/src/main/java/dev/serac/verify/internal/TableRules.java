package dev.serac.verify.internal;

import static java.util.Objects.requireNonNullElse;

import dev.serac.error.DamagedFileException;
import dev.serac.error.InvalidInputException;
import dev.serac.error.NotFoundException;
import dev.serac.format.internal.metadata.SnapshotRef;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.schema.FieldPath;
import dev.serac.format.internal.schema.ReservedFields;
import dev.serac.format.internal.schema.SchemaRules;
import dev.serac.format.internal.schema.Schemas;
import dev.serac.format.internal.schema.Transforms;
import dev.serac.schema.PartitionField;
import dev.serac.schema.PartitionSpec;
import dev.serac.schema.Schema;
import dev.serac.schema.SortOrder;
import dev.serac.schema.Transform;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rules for a table's schemas, specs, orders, references and logs. */
record TableRules(TableMetadata table, Findings findings) {
    /** Writers' clocks differ, and readers allow them this much. */
    private static final long CLOCK_SKEW_MS = 60_000;

    static Violation fault(TableMetadata table, Rule rule, String problem) {
        return new Violation(
                rule, Violation.Subject.METADATA, requireNonNullElse(table.fileLocation(), table.location()), problem);
    }

    void check() {
        String uuid = table.uuid();
        if (uuid != null && !uuid.matches("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}")) {
            fault(Rule.TABLE_UUID, "its table-uuid '" + uuid + "' is no UUID");
        }
        table.schemas().values().forEach(this::checkSchema);
        checkSpecs();
        checkOrders();
        table.refs().forEach(this::checkRef);
        checkLogs();
        refusal(table::nameMapping)
                .ifPresent(problem -> fault(Rule.NAME_MAPPING_VALID, "in its name mapping, " + problem));
    }

    private void checkSchema(Schema schema) {
        String where = "in the schema " + schema.id() + ", ";
        refusal(() -> SchemaRules.check(schema, table.formatVersion()))
                .ifPresent(problem -> fault(Rule.SCHEMA_VALID, where + problem));
        int highest = Schemas.highestId(schema.columns());
        if (ReservedFields.isReserved(highest)) {
            fault(Rule.SCHEMA_VALID, where + "a column has the reserved id " + highest);
        } else if (highest > table.lastColumnId()) {
            fault(
                    Rule.LAST_COLUMN_ID,
                    where + "a column has the id " + highest + ", above last-column-id " + table.lastColumnId());
        }
    }

    private void checkSpecs() {
        Map<Integer, PartitionField> meanings = new HashMap<>();
        for (PartitionSpec spec : table.specs().values()) {
            Set<Object> taken = new HashSet<>();
            for (PartitionField field : spec.fields()) {
                String name = "the field '" + field.name() + "' of the partition spec " + spec.id();
                if (!taken.add(field.id()) || !taken.add(field.name())) {
                    fault(Rule.PARTITION_SPEC_VALID, name + " has the id or the name of another");
                }
                if (field.id() > table.lastPartitionId()) {
                    fault(
                            Rule.LAST_PARTITION_ID,
                            name + " has the id " + field.id() + ", above last-partition-id "
                                    + table.lastPartitionId());
                }
                // Version 1 drops a field by making it void, and may number the fields of each spec anew.
                PartitionField first = field.transform().equals(Transform.VOID) || table.formatVersion() == 1
                        ? null
                        : meanings.putIfAbsent(field.id(), field);
                if (first != null
                        && !(first.sourceIds().equals(field.sourceIds())
                                && first.transform().equals(field.transform()))) {
                    fault(Rule.PARTITION_SPEC_VALID, name + " has an id that means something else in another spec");
                }
                if (spec.id() == table.spec().id()) {
                    checkSource(Rule.PARTITION_SPEC_VALID, name, field.sourceIds(), field.transform());
                }
            }
        }
    }

    private void checkOrders() {
        SortOrder first = table.sortOrders().get(0);
        if (first != null && !first.isUnsorted()) {
            fault(Rule.SORT_ORDER_VALID, "the sort order 0 has fields, though that id means unsorted");
        }
        table.sortOrder()
                .fields()
                .forEach(field -> checkSource(
                        Rule.SORT_ORDER_VALID,
                        "the sort order " + table.sortOrder().id(),
                        field.sourceIds(),
                        field.transform()));
    }

    /** Older specs and orders may outlive their columns. */
    private void checkSource(Rule rule, String user, List<Integer> sourceIds, Transform transform) {
        Transforms.Kind kind = Transforms.kindOf(transform);
        for (int id : kind == Transforms.Kind.VOID ? List.<Integer>of() : sourceIds) {
            FieldPath source = FieldPath.find(table.schema().columns(), id).orElse(null);
            if (source == null) {
                fault(rule, user + " needs the column with the id " + id + ", which the current schema lacks");
            } else if (source.isRepeated()
                    || (kind != Transforms.Kind.UNKNOWN
                            && !Transforms.accepts(transform, source.leaf().type()))) {
                fault(rule, user + " cannot apply " + transform + " to the column '" + source.dotted() + "'");
            }
        }
    }

    private void checkRef(String name, SnapshotRef ref) {
        if (name.equals(SnapshotRef.MAIN) && !ref.isBranch()) {
            fault(Rule.MAIN_BRANCH, "main is a tag");
        }
        if (!ref.isBranch() && (ref.minSnapshotsToKeep() != null || ref.maxSnapshotAgeMs() != null)) {
            fault(Rule.REF_RETENTION, "the tag '" + name + "' has a retention that only a branch can have");
        }
        if (Stream.<@Nullable Number>of(ref.minSnapshotsToKeep(), ref.maxSnapshotAgeMs(), ref.maxRefAgeMs())
                .anyMatch(limit -> limit != null && limit.longValue() <= 0)) {
            fault(Rule.REF_RETENTION, "the " + ref.type() + " '" + name + "' has a retention that is not positive");
        }
    }

    private void checkLogs() {
        List<TableMetadata.SnapshotLogEntry> log = table.snapshotLog();
        checkTimes("snapshot-log", log.stream().map(TableMetadata.SnapshotLogEntry::timestampMs));
        checkTimes("metadata-log", table.metadataLog().stream().map(TableMetadata.MetadataLogEntry::timestampMs));
        table.currentSnapshot()
                .filter(current -> !log.isEmpty() && log.get(log.size() - 1).snapshotId() != current.id())
                .ifPresent(current -> fault(
                        Rule.SNAPSHOT_LOG, "its snapshot-log does not end with the current snapshot " + current.id()));
    }

    private void checkTimes(String log, Stream<Long> entries) {
        List<Long> times =
                Stream.concat(entries, Stream.of(table.lastUpdatedMs())).toList();
        if (IntStream.range(1, times.size()).anyMatch(i -> times.get(i) < times.get(i - 1) - CLOCK_SKEW_MS)) {
            fault(Rule.LOG_ORDER, "its " + log + " runs backwards, or past last-updated-ms, by more than a minute");
        }
    }

    private static Optional<String> refusal(Runnable check) {
        try {
            check.run();
            return Optional.empty();
        } catch (DamagedFileException e) {
            return Optional.of(e.problem());
        } catch (InvalidInputException | NotFoundException e) {
            return Optional.of(Violation.clause(e.getMessage()));
        }
    }

    private void fault(Rule rule, String problem) {
        findings.add(fault(table, rule, problem));
    }
}
