package dev.serac.verify.internal;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.serac.format.internal.metadata.Snapshot;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.schema.FieldPath;
import dev.serac.format.internal.schema.Schemas;
import dev.serac.format.internal.value.ValueJson;
import dev.serac.schema.Field;
import dev.serac.schema.Schema;
import dev.serac.schema.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** The rules for snapshots that need nothing but the table's metadata. */
record SnapshotRules(TableMetadata table, SnapshotSets history, Findings findings) {
    void check() {
        Set<Long> rooted = new HashSet<>();
        Map<List<Integer>, List<String>> evolutions = new HashMap<>();
        for (Snapshot snapshot : history.snapshots()) {
            checkFields(snapshot);
            checkAncestry(snapshot, rooted);
            table.findSnapshot(snapshot.parentId()).ifPresent(parent -> {
                checkAfter(parent, snapshot);
                if (hasSchema(parent) && hasSchema(snapshot)) {
                    Schema from = table.schemaOf(parent);
                    Schema to = table.schemaOf(snapshot);
                    evolutions
                            .computeIfAbsent(List.of(from.id(), to.id()), pair -> invalidChanges(from, to))
                            .forEach(problem -> fault(Rule.SCHEMA_EVOLUTION, snapshot, problem));
                }
            });
        }
        table.currentSnapshot()
                .ifPresent(head -> invalidChanges(table.schemaOf(head), table.schema())
                        .forEach(problem -> findings.add(TableRules.fault(table, Rule.SCHEMA_EVOLUTION, problem))));
        checkSequenceNumbers();
        checkRowIds();
    }

    private boolean hasSchema(Snapshot snapshot) {
        return table.schemas().containsKey(snapshot.schemaId());
    }

    private void checkFields(Snapshot snapshot) {
        // A snapshot from before an upgrade keeps the form of version 1.
        boolean sequenced = snapshot.sequenceNumber() > 0;
        if (sequenced && snapshot.manifestList() == null) {
            fault(Rule.SNAPSHOT_FIELDS, snapshot, "a snapshot has a sequence number and no manifest list");
        }
        if (snapshot.operation() == null
                ? sequenced
                : Arrays.stream(Snapshot.Operation.values()).noneMatch(snapshot::is)) {
            fault(
                    Rule.SNAPSHOT_FIELDS,
                    snapshot,
                    "a snapshot's operation is " + requireNonNullElse(snapshot.operation(), "missing"));
        }
        if (snapshot.schemaId() != null && !hasSchema(snapshot)) {
            fault(
                    Rule.SNAPSHOT_FIELDS,
                    snapshot,
                    "a snapshot names the schema " + snapshot.schemaId() + ", which the table lacks");
        }
    }

    private void checkAncestry(Snapshot snapshot, Set<Long> walked) {
        Set<Long> line = new HashSet<>();
        for (Snapshot at = snapshot;
                at != null && !walked.contains(at.id());
                at = table.findSnapshot(at.parentId()).orElse(null)) {
            if (!line.add(at.id())) {
                findings.add(TableRules.fault(
                        table, Rule.SNAPSHOT_ANCESTRY, "the snapshot " + at.id() + " is its own ancestor"));
                break;
            }
        }
        walked.addAll(line);
    }

    private void checkAfter(Snapshot parent, Snapshot snapshot) {
        if (parent.sequenceNumber() > 0 && snapshot.sequenceNumber() <= parent.sequenceNumber()) {
            fault(
                    Rule.SNAPSHOT_SEQUENCE,
                    snapshot,
                    "the sequence number " + snapshot.sequenceNumber() + " follows " + parent.sequenceNumber());
        }
        if (parent.rowIds() != null && snapshot.rowIds() == null) {
            fault(Rule.SNAPSHOT_ROW_IDS, snapshot, "a snapshot has no first-row-id, though its parent has one");
        }
    }

    private void checkSequenceNumbers() {
        Set<Long> taken = new HashSet<>();
        for (Snapshot snapshot : table.snapshots()) {
            long number = snapshot.sequenceNumber();
            if (number > table.lastSequenceNumber()) {
                findings.add(TableRules.fault(
                        table,
                        Rule.LAST_SEQUENCE_NUMBER,
                        "the snapshot " + snapshot.id() + " has the sequence number " + number
                                + ", above the table's last, " + table.lastSequenceNumber()));
            }
            // A replacement of the table may take a number again: with no parent, it inherits no file.
            if (number < 0 || (number > 0 && snapshot.parentId() != null && !taken.add(number))) {
                fault(
                        Rule.SNAPSHOT_SEQUENCE,
                        snapshot,
                        "the sequence number " + number + " is negative, or that of another snapshot");
            }
        }
    }

    private void checkRowIds() {
        long used = 0;
        for (Snapshot snapshot : table.snapshots().stream()
                .filter(snapshot -> snapshot.rowIds() != null)
                .sorted(Comparator.comparingLong(
                        snapshot -> requireNonNull(snapshot.rowIds()).first()))
                .toList()) {
            Snapshot.RowIds ids = requireNonNull(snapshot.rowIds());
            if (ids.first() < 0 || ids.count() < 0 || (ids.count() > 0 && ids.first() < used)) {
                fault(
                        Rule.SNAPSHOT_ROW_IDS,
                        snapshot,
                        "the " + ids.count() + " row ids from " + ids.first()
                                + " are negative, or overlap those of another snapshot");
            }
            used = Math.max(used, ids.first() + ids.count());
        }
        if (table.formatVersion() >= 3 && used > table.nextRowId()) {
            findings.add(TableRules.fault(
                    table,
                    Rule.NEXT_ROW_ID,
                    "next-row-id is " + table.nextRowId() + ", and snapshots have taken " + used + " ids"));
        }
    }

    private List<String> invalidChanges(Schema from, Schema to) {
        Map<Integer, FieldPath> before = new HashMap<>();
        FieldPath.all(from.columns()).forEach(path -> before.put(path.leaf().id(), path));
        List<String> problems = new ArrayList<>();
        for (FieldPath path : FieldPath.all(to.columns())) {
            FieldPath old = before.get(path.leaf().id());
            if (old == null) {
                continue;
            }
            Type was = old.leaf().type();
            Type is = path.leaf().type();
            String column = "from the schema " + from.id() + " to " + to.id() + ", the column '" + path.dotted() + "' ";
            boolean same = was.isNested() ? was.kind() == is.kind() : was.equals(is);
            if (!same && !Schemas.canPromote(was, is, table.formatVersion())) {
                problems.add(column + "changes from " + was + " to " + is);
            } else if (!parentIds(old).equals(parentIds(path))) {
                problems.add(column + "moves to another struct");
            } else if (same
                    && !was.isNested()
                    && !Objects.equals(ValueJson.initialDefault(old.leaf()), ValueJson.initialDefault(path.leaf()))) {
                problems.add(column + "changes its initial default");
            }
        }
        return problems;
    }

    private static List<Integer> parentIds(FieldPath path) {
        return path.parents().stream().map(Field::id).toList();
    }

    private void fault(Rule rule, Snapshot snapshot, String problem) {
        findings.add(TableRules.fault(table, rule, problem), history.only(snapshot.id()));
    }
}
