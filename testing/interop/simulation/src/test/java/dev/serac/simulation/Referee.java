package dev.serac.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.core.internal.Environment;
import dev.serac.core.internal.scan.Manifests;
import dev.serac.core.internal.scan.Scan;
import dev.serac.core.internal.scan.ScanPlanner;
import dev.serac.core.internal.scan.ScanTask;
import dev.serac.core.internal.storage.Storage;
import dev.serac.format.internal.expr.Expr;
import dev.serac.format.internal.manifest.ManifestFile;
import dev.serac.format.internal.metadata.Snapshot;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.schema.ReservedFields;
import dev.serac.maintenance.Verify;
import dev.serac.rows.internal.RowsEngine;
import dev.serac.schema.Field;
import dev.serac.verify.internal.Verifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Judges each version of the table as it lands. Applying the operations to a model in the order of their commits must give
 * the table's rows, which makes the history serializable. It reads them in plain Java, with none of the engine that wrote them.
 */
final class Referee {
    /** A snapshot's rows, as values and as row ids by key. */
    private record Content(NavigableMap<Long, Long> values, Map<Long, Long> rowIds) {}

    private final Storage disk;
    private final Environment environment = Environment.system(Runnable::run, 1, notice -> {});
    private final Map<Long, Content> bySnapshot = new HashMap<>();
    private final Map<Long, Set<String>> filesBySnapshot = new HashMap<>();
    private final List<Operation.Run> underWay = new ArrayList<>();
    private final Map<Long, Long> parents = new HashMap<>();
    private final Set<Long> upkeep = new HashSet<>();
    private TableMetadata table;
    private Set<String> reachable = Set.of();

    Referee(Storage disk, TableMetadata created) {
        this.disk = disk;
        this.table = created;
    }

    TableMetadata table() {
        return table;
    }

    void started(Operation.Run run) {
        underWay.add(run);
        noteIfIdle(run);
    }

    void acknowledged(Operation.Run run) {
        underWay.remove(run);
        if (run.operation.kind() == Operation.Kind.ROWS) {
            assertThat(run.commits == 1 || run.couldBeIdle)
                    .as("acknowledged, and lost: %s", run.operation.text())
                    .isTrue();
        }
    }

    /** It was told that nothing changed. Upkeep may have committed earlier batches. */
    void refused(Operation.Run run) {
        underWay.remove(run);
        run.refused = true;
        if (run.operation.kind() != Operation.Kind.UPKEEP) {
            assertThat(run.commits)
                    .as("commits of the refused %s", run.operation.text())
                    .isZero();
        }
    }

    void deleting(String location) {
        assertThat(reachable.contains(location))
                .as("whether the deleted %s is in use", location)
                .isFalse();
    }

    void saw(TableMetadata next, Operation.Run cause) {
        if (next.fileLocation().equals(table.fileLocation())) {
            return;
        }
        // An upsert may first add a partition spec for its deletes.
        boolean prepares = next.refs().equals(table.refs());
        Operation operation = prepares ? Operation.upkeep(cause.operation.text()) : cause.operation;
        cause.commits += prepares ? 0 : 1;
        if (operation.kind() != Operation.Kind.UPKEEP) {
            assertThat(cause.commits).as("commits of %s", operation.text()).isOne();
            assertThat(cause.refused)
                    .as("landed after it was refused: %s", operation.text())
                    .isFalse();
        }
        for (Snapshot snapshot : next.snapshots()) {
            parents.put(snapshot.id(), snapshot.parentId());
            if (operation.kind() == Operation.Kind.UPKEEP
                    && table.findSnapshot(snapshot.id()).isEmpty()) {
                upkeep.add(snapshot.id());
            }
        }
        reachable = filesOf(next);
        assertThat(reachable.stream().filter(file -> !disk.exists(file)))
                .as("missing files after %s", operation.text())
                .isEmpty();
        Set<String> refs = new TreeSet<>(table.refs().keySet());
        refs.addAll(next.refs().keySet());
        refs.forEach(ref -> judge(ref, next, operation));
        table = next;
        underWay.forEach(this::noteIfIdle);
    }

    /** The table verifies, and every snapshot that is left still reads as it did when it was new. */
    void finish() {
        Verify.Result verified = Verifier.plain(disk, environment)
                .verify(table, List.copyOf(table.snapshots()), true)
                .result();
        assertThat(verified.findings()).as("the findings of verify").isEmpty();
        assertThat(verified.unchecked()).as("what verify left out").isEmpty();
        for (Snapshot snapshot : table.snapshots()) {
            Content first = bySnapshot.get(snapshot.id());
            Content now = read(table, snapshot);
            assertThat(now.values)
                    .as("the rows of snapshot %d", snapshot.id())
                    .isEqualTo((first == null ? now : first).values);
        }
    }

    private void judge(String ref, TableMetadata next, Operation operation) {
        Content before = contentOf(table, ref);
        boolean named = ref.equals(operation.branch());
        if (operation.kind() == Operation.Kind.REF && named) {
            judgeMove(ref, next, operation);
            return;
        }
        Content after = contentOf(next, ref);
        assertThat(after.values)
                .as("the rows of %s after %s", ref, operation.text())
                .isEqualTo(named ? operation.after(this::rowsOf) : before.values);
        if (operation.keepsRowIds() || !named) {
            before.rowIds.forEach((key, id) -> assertThat(after.values.containsKey(key) ? after.rowIds.get(key) : id)
                    .as("the row id of key %d on %s after %s", key, ref, operation.text())
                    .isEqualTo(id));
        }
    }

    private void judgeMove(String ref, TableMetadata next, Operation operation) {
        Map<Long, Long> source = operation.saw().get(Operation.SOURCE);
        if (source != null) {
            assertThat(contentOf(next, ref).values)
                    .as("the rows of %s after %s", ref, operation.text())
                    .isEqualTo(source);
        } else {
            next.head(ref)
                    .ifPresent(head -> assertThat(table.findSnapshot(head.id()))
                            .as("the target of %s", operation.text())
                            .isPresent());
        }
        Map<Long, Long> replaced = operation.saw().get(Operation.REPLACED);
        if (replaced != null) {
            assertThat(rowsOf(ref))
                    .as("the rows that gave way to %s", operation.text())
                    .isEqualTo(replaced);
        }
        if (operation.text().contains("fast_forward")) {
            // It may leave maintenance behind, and nothing else.
            Set<Long> line = new HashSet<>();
            for (Long id = next.requireHead(ref).id(); id != null; id = parents.get(id)) {
                line.add(id);
            }
            Long kept = table.requireHead(ref).id();
            while (!line.contains(kept) && upkeep.contains(kept)) {
                kept = parents.get(kept);
            }
            assertThat(line).as("the ancestors after %s", operation.text()).contains(kept);
        }
    }

    private void noteIfIdle(Operation.Run run) {
        if (run.operation.kind() == Operation.Kind.ROWS) {
            run.couldBeIdle |= run.operation.after(this::rowsOf).equals(rowsOf(run.operation.branch()));
        }
    }

    private NavigableMap<Long, Long> rowsOf(String ref) {
        return contentOf(table, ref).values;
    }

    private Content contentOf(TableMetadata version, String ref) {
        return version.head(ref)
                .map(head -> bySnapshot.computeIfAbsent(head.id(), id -> read(version, head)))
                .orElse(new Content(new TreeMap<>(), Map.of()));
    }

    private Content read(TableMetadata version, Snapshot snapshot) {
        List<Field> columns = version.schema().columns();
        List<ScanTask> tasks = new ScanPlanner(
                        new Scan(version, snapshot, version.schema(), Expr.TRUE), disk, environment)
                .tasks()
                .toList();
        Content content = new Content(new TreeMap<>(), new TreeMap<>());
        try (Stream<List<Object>> rows = new RowsEngine(disk, environment)
                .read(version, tasks, List.of(columns.get(0), columns.get(2), ReservedFields.ROW_ID), Expr.TRUE)) {
            rows.forEach(row -> {
                assertThat(content.values.put((Long) row.get(0), (Long) row.get(1)))
                        .as("a second row with key %s", row.get(0))
                        .isNull();
                if (row.get(2) instanceof Long id) {
                    assertThat(id).as("a row id").isLessThan(version.nextRowId());
                    assertThat(content.rowIds).as("row ids").doesNotContainValue(id);
                    content.rowIds.put((Long) row.get(0), id);
                }
            });
        }
        return content;
    }

    private Set<String> filesOf(TableMetadata version) {
        Set<String> files = new HashSet<>(Set.of(version.fileLocation()));
        Manifests manifests = new Manifests(version, disk);
        for (Snapshot snapshot : version.snapshots()) {
            files.addAll(filesBySnapshot.computeIfAbsent(snapshot.id(), id -> {
                Set<String> own = new HashSet<>(Set.of(snapshot.manifestList()));
                for (ManifestFile manifest : manifests.of(snapshot)) {
                    own.add(manifest.path());
                    manifests
                            .liveEntries(manifest)
                            .forEach(entry -> own.add(entry.file().path()));
                }
                return own;
            }));
        }
        return files;
    }
}
