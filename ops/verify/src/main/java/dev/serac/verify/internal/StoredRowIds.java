package dev.serac.verify.internal;

import dev.serac.core.internal.Environment;
import dev.serac.core.internal.scan.Scan;
import dev.serac.core.internal.scan.ScanPlanner;
import dev.serac.core.internal.scan.ScanTask;
import dev.serac.core.internal.storage.HashedTextSet;
import dev.serac.core.internal.storage.Storage;
import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.format.internal.puffin.PositionSet;
import dev.serac.maintenance.internal.health.Amounts;
import dev.serac.tasks.internal.Batches;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Finds live rows of one snapshot that share an id, where one of them stores it. That takes the snapshot's deletes, since an
 * updated row's old version has its id too. Ids are held as a compressed bitmap.
 */
final class StoredRowIds {
    private static final int FILES_IN_A_TASK = 16;
    private static final int FILES_IN_A_WAVE = 4096;

    private final SchemaVersions shapes;
    private final Scan scan;
    private final CheckTask.Runner runner;
    private final Findings findings;
    private final PositionSet seen = new PositionSet();
    private final PositionSet repeated = new PositionSet();

    StoredRowIds(SchemaVersions shapes, Scan scan, CheckTask.Runner runner, Findings findings) {
        this.shapes = shapes;
        this.scan = scan;
        this.runner = runner;
        this.findings = findings;
    }

    /** @param storing the data files that store row ids; others are read only if they inherit one of those */
    Optional<String> problem(Storage storage, Environment environment, HashedTextSet storing) {
        Supplier<Stream<ScanTask>> tasks = () -> new ScanPlanner(scan, storage, environment).tasks();
        read(tasks.get().filter(task -> storing.contains(task.file().path())));
        if (!seen.isEmpty()) {
            read(tasks.get().filter(task -> !storing.contains(task.file().path()) && inheritsSeenId(task.file())));
        }
        return repeated.stream()
                .boxed()
                .findFirst()
                .map(lowest -> "it has more than one row for " + Amounts.count(repeated.size(), "row id") + ", such as "
                        + lowest);
    }

    private boolean inheritsSeenId(ContentFile file) {
        Long first = file.firstRowId();
        return first != null
                && LongStream.range(first, first + file.recordCount()).anyMatch(seen::contains);
    }

    private void read(Stream<ScanTask> tasks) {
        List<ScanTask> wave = new ArrayList<>();
        tasks.forEach(task -> {
            wave.add(task);
            if (wave.size() == FILES_IN_A_WAVE) {
                run(wave);
            }
        });
        run(wave);
    }

    private void run(List<ScanTask> wave) {
        runner.run(
                Batches.of(wave, FILES_IN_A_TASK).stream()
                        .map(batch -> new RowIdCheck(shapes, scan.schema().id(), batch))
                        .toList(),
                result -> {
                    findings.add(result.notes(), ticket -> new BitSet());
                    result.ids().forEach(id -> {
                        if (!seen.add(id)) {
                            repeated.add(id);
                        }
                    });
                    repeated.addAll(result.repeated());
                });
        wave.clear();
    }
}
