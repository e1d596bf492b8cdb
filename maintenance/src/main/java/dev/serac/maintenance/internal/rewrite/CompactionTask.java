package dev.serac.maintenance.internal.rewrite;

import dev.serac.core.internal.commit.FileChange;
import dev.serac.core.internal.data.WriteSpec;
import dev.serac.core.internal.scan.ScanTask;
import dev.serac.core.internal.scan.ScanTaskJson;
import dev.serac.core.internal.storage.Cleanup;
import dev.serac.engine.internal.Engine;
import dev.serac.engine.internal.Workspace;
import dev.serac.engine.internal.read.TableRelation;
import dev.serac.engine.internal.write.OrderedWriter;
import dev.serac.engine.internal.write.TableWriter;
import dev.serac.format.internal.json.JsonObject;
import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.format.internal.manifest.FileContent;
import dev.serac.format.internal.manifest.Partition;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.maintenance.internal.Progress;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Writes the visible rows of some data files as new ones.
 *
 * @param inputs all of one partition of the output's spec, or all of other specs
 * @param alone whether so few tasks run that each should use every thread
 */
record CompactionTask(TableMetadata table, List<ScanTask> inputs, OutputLayout output, boolean alone)
        implements GroupWork {
    static final String TYPE = "rewrite-data-files";

    static CompactionTask fromJson(JsonObject json) {
        TableMetadata table = TaskJson.table(json);
        return new CompactionTask(
                table,
                ScanTaskJson.read(table, json.object("inputs")),
                OutputLayout.fromJson(json.object("output")),
                json.bool("alone"));
    }

    @Override
    public Map<String, @Nullable Object> toJson() {
        return TaskJson.write(
                TYPE, table, "inputs", ScanTaskJson.write(table, inputs), "output", output.toJson(), "alone", alone);
    }

    @Override
    public long bytes() {
        return inputs.stream().mapToLong(input -> input.file().sizeInBytes()).sum();
    }

    @Override
    public FileChange.Files run(Engine engine, Progress progress) {
        List<ContentFile> written;
        try (Workspace workspace =
                progress.watching(alone ? engine.workspace(ZoneOffset.UTC) : engine.serialWorkspace())) {
            written = write(workspace);
        }
        long rows = written.stream().mapToLong(ContentFile::recordCount).sum();
        if (rows > storedRows() || rows < fewestRows()) {
            Cleanup.discard(engine.storage(), engine.environment(), Cleanup.pathsOf(written));
            throw new IllegalStateException("A rewrite gave " + rows + " rows, where it must give from " + fewestRows()
                    + " to " + storedRows() + ".");
        }
        return FileChange.Files.swapping(inputs.stream().map(ScanTask::file).toList(), written);
    }

    /** Whether the rows go to the partitions of another spec. */
    boolean movesRows() {
        return inputs.get(0).file().specId() != output.specId();
    }

    private List<ContentFile> write(Workspace workspace) {
        WriteSpec spec = WriteSpec.forRewrite(table)
                .withSpec(output.specId())
                .sortedBy(output.order().fields(), output.order().id());
        String query = new TableRelation(workspace, table).select(inputs, spec.columns());
        Partition partition = inputs.get(0).file().partition();
        long rows = storedRows()
                - inputs.stream().mapToLong(DataRewrite::rowsKnownDeleted).sum();
        double bytesPerRow = output.compressionFactor() * bytes() / Math.max(1, storedRows());
        FileSizes sizes = output.sizes();
        if (output.isOrdered()) {
            OrderedWriter writer = new OrderedWriter(
                    workspace,
                    spec.withTargetFileSize(sizes.ceiling()),
                    output.curve(),
                    count -> sizes.filesFor((long) (count * bytesPerRow)));
            return movesRows() ? writer.write(query) : writer.writePartition(partition, query, rows);
        }
        return movesRows()
                ? new TableWriter(workspace, spec.withTargetFileSize(sizes.target())).write(query)
                : new TableWriter(workspace, spec.withTargetFileSize(sizes.rollingSize((long) (rows * bytesPerRow))))
                        .writePartition(partition, query);
    }

    private long storedRows() {
        return inputs.stream().mapToLong(input -> input.file().recordCount()).sum();
    }

    /** One equality delete can hide any number of rows. */
    private long fewestRows() {
        return inputs.stream()
                .filter(input -> input.deletesOf(FileContent.EQUALITY_DELETES).isEmpty())
                .mapToLong(input -> Math.max(
                        0,
                        input.file().recordCount()
                                - input.deletesOf(FileContent.POSITION_DELETES).stream()
                                        .mapToLong(ContentFile::recordCount)
                                        .sum()))
                .sum();
    }
}
