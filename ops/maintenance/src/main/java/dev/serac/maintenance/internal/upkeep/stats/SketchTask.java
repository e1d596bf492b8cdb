package dev.serac.maintenance.internal.upkeep.stats;

import dev.serac.core.internal.scan.Scan;
import dev.serac.core.internal.scan.ScanPlanner;
import dev.serac.core.internal.scan.ScanTask;
import dev.serac.engine.internal.Engine;
import dev.serac.engine.internal.Workspace;
import dev.serac.engine.internal.read.TableRelation;
import dev.serac.engine.internal.sql.FilterSql;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.schema.FieldPath;
import dev.serac.format.internal.value.ValueBytes;
import dev.serac.schema.Field;
import dev.serac.tasks.internal.Progress;
import dev.serac.tasks.internal.Task;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.datasketches.common.Family;
import org.apache.datasketches.theta.UpdateSketch;

/** Sketches the visible values of some fields, in one of several shares of the data files of some manifests. */
record SketchTask(
        TableMetadata table, long snapshotId, List<Integer> fieldIds, List<String> manifests, int share, int shares)
        implements Task<List<ThetaSample>> {

    @Override
    public List<ThetaSample> run(Engine engine, Progress progress) {
        Scan scan = Scan.ofSnapshot(table, table.snapshot(snapshotId));
        Set<String> own = Set.copyOf(manifests);
        AtomicInteger counter = new AtomicInteger();
        List<ScanTask> files = new ScanPlanner(scan, engine.storage(), engine.environment())
                .tasks(id -> false, manifest -> own.contains(manifest.path()))
                .filter(file -> counter.getAndIncrement() % shares == share)
                .toList();
        List<Field> columns = fieldIds.stream()
                .map(id -> FieldPath.require(scan.schema().columns(), id).root())
                .distinct()
                .toList();
        List<ThetaSample> sketches = new ArrayList<>();
        try (Workspace workspace = progress.watching(engine.serialWorkspace())) {
            String rows = new TableRelation(workspace, table).select(files, columns);
            for (int id : fieldIds) {
                UpdateSketch sketch =
                        UpdateSketch.builder().setFamily(Family.ALPHA).build();
                workspace
                        .query("SELECT DISTINCT " + FilterSql.valueOf(columns, id) + " FROM (" + rows + ")")
                        .rows()
                        .forEach(row -> {
                            progress.checkNotCancelled();
                            Object value = row.get(0);
                            if (value != null) {
                                sketch.update(ValueBytes.encode(value));
                            }
                        });
                sketches.add(ThetaSample.of(sketch.compact()));
                progress.advance(1);
            }
        }
        return sketches;
    }
}
