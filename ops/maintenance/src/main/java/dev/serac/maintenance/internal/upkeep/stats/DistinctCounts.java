package dev.serac.maintenance.internal.upkeep.stats;

import dev.serac.core.internal.scan.Manifests;
import dev.serac.core.internal.storage.TableLocations;
import dev.serac.error.InvalidInputException;
import dev.serac.format.internal.json.Json;
import dev.serac.format.internal.manifest.ManifestFile;
import dev.serac.format.internal.metadata.Snapshot;
import dev.serac.format.internal.metadata.StatisticsFile;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metadata.Update;
import dev.serac.format.internal.puffin.Puffin;
import dev.serac.format.internal.schema.FieldPath;
import dev.serac.format.internal.value.Values;
import dev.serac.maintenance.ComputeTableStats;
import dev.serac.schema.Schema;
import dev.serac.schema.Type;
import dev.serac.tasks.internal.Batches;
import dev.serac.tasks.internal.Job;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Sketches a snapshot in parts, unites them, and records the Puffin file in place of the snapshot's earlier one. */
public final class DistinctCounts implements ComputeTableStats {
    private static final String BLOB_TYPE = "apache-datasketches-theta-v1";
    private static final long ROWS_PER_TASK = 3_000_000;

    /** Each task plans its manifests anew, so a large table gets larger tasks, and not ever more. */
    private static final long MOST_TASKS = 10_000;

    private final Job job;
    private @Nullable Long snapshotId;
    private @Nullable List<String> columns;

    public DistinctCounts(Job job) {
        this.job = job;
    }

    @Override
    public ComputeTableStats snapshot(long id) {
        snapshotId = id;
        return this;
    }

    @Override
    public ComputeTableStats columns(String... names) {
        columns = List.of(names);
        return this;
    }

    @Override
    public Result execute() {
        TableMetadata table = job.load();
        Snapshot snapshot = snapshotId == null ? table.currentSnapshot().orElse(null) : table.snapshot(snapshotId);
        List<FieldPath> fields = fieldsOf(snapshot == null ? table.schema() : table.schemaOf(snapshot));
        if (snapshot == null) {
            return new Result(null, Map.of());
        }
        List<ThetaSample> unions =
                fields.stream().map(field -> new ThetaSample()).toList();
        List<SketchTask> tasks = plan(
                table, snapshot, fields.stream().map(field -> field.leaf().id()).toList());
        job.progress().start("Counting distinct values", (long) tasks.size() * fields.size());
        job.runner()
                .run(
                        tasks,
                        Integer.MAX_VALUE,
                        job.progress(),
                        sketches -> IntStream.range(0, unions.size())
                                .forEach(i -> unions.get(i).add(sketches.get(i))));
        job.progress().checkNotCancelled();

        Puffin puffin = new Puffin();
        Map<String, Long> estimates = new LinkedHashMap<>();
        List<Map<String, @Nullable Object>> blobs = new ArrayList<>();
        for (int i = 0; i < fields.size(); i++) {
            long estimate = unions.get(i).estimate();
            estimates.put(fields.get(i).dotted(), estimate);
            Puffin.Blob blob = puffin.add(
                    BLOB_TYPE,
                    List.of(fields.get(i).leaf().id()),
                    snapshot.id(),
                    snapshot.sequenceNumber(),
                    Map.of("ndv", String.valueOf(estimate)),
                    unions.get(i).serialise());
            blobs.add(Json.object(
                    "type",
                    blob.type(),
                    "snapshot-id",
                    blob.snapshotId(),
                    "sequence-number",
                    blob.sequenceNumber(),
                    "fields",
                    blob.fields(),
                    "properties",
                    blob.properties()));
        }
        String location = new TableLocations(table)
                .metadataFile(snapshot.id() + "-" + job.environment().newId() + ".stats");
        byte[] bytes = puffin.finish();
        job.storage().create(location, bytes);
        StatisticsFile file = new StatisticsFile(
                snapshot.id(),
                location,
                bytes.length,
                Json.object("file-footer-size-in-bytes", bytes.length - puffin.size(), "blob-metadata", blobs));
        job.tables()
                .apply(
                        job.name(),
                        table,
                        List.of(new StatisticsChange(file, new Update.SetStatistics(snapshot.id(), file))));
        return new Result(location, estimates);
    }

    private List<FieldPath> fieldsOf(Schema schema) {
        List<FieldPath> fields = columns == null
                ? schema.columns().stream()
                        .map(column -> new FieldPath(List.of(column)))
                        .filter(DistinctCounts::isCountable)
                        .toList()
                : columns.stream()
                        .map(name -> FieldPath.require(schema.columns(), name))
                        .distinct()
                        .toList();
        for (FieldPath field : fields) {
            if (!isCountable(field)) {
                throw new InvalidInputException("The distinct values of '" + field.dotted() + "' cannot be counted: it "
                        + (field.isRepeated()
                                ? "is in a list or map"
                                : "has the type " + field.leaf().type())
                        + ". Name columns with single, comparable values.");
            }
        }
        if (fields.isEmpty()) {
            throw new InvalidInputException(
                    "There is no column to count distinct values of. Name at least one primitive column.");
        }
        return fields;
    }

    private static boolean isCountable(FieldPath field) {
        Type type = field.leaf().type();
        return !field.isRepeated()
                && !type.isNested()
                && !Values.isShape(type)
                && type.kind() != Type.Kind.VARIANT
                && type.kind() != Type.Kind.UNKNOWN;
    }

    /** Small manifests go together, and the files of a large one are shared out. */
    private List<SketchTask> plan(TableMetadata table, Snapshot snapshot, List<Integer> fieldIds) {
        List<ManifestFile> manifests = new Manifests(table, job.storage())
                .of(snapshot).stream()
                        .filter(manifest -> !manifest.holdsDeletes() && manifest.mayHaveLiveFiles())
                        .toList();
        ToLongFunction<ManifestFile> rowsOf = manifest ->
                manifest.counts() == null ? ROWS_PER_TASK : manifest.counts().liveRows();
        long rowsEach =
                Math.max(ROWS_PER_TASK, manifests.stream().mapToLong(rowsOf).sum() / MOST_TASKS);
        List<SketchTask> tasks = new ArrayList<>();
        for (List<ManifestFile> batch : Batches.of(manifests, rowsOf, rowsEach)) {
            long files = batch.stream()
                    .mapToLong(manifest ->
                            manifest.counts() == null ? 1 : manifest.counts().liveFiles())
                    .sum();
            int shares = (int)
                    Math.max(1, Math.min(files, batch.stream().mapToLong(rowsOf).sum() / rowsEach));
            List<String> paths = batch.stream().map(ManifestFile::path).toList();
            IntStream.range(0, shares)
                    .forEach(share -> tasks.add(new SketchTask(table, snapshot.id(), fieldIds, paths, share, shares)));
        }
        return tasks;
    }
}
