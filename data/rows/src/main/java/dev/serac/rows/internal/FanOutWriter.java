package dev.serac.rows.internal;

import static java.util.Objects.requireNonNull;

import dev.serac.core.internal.Environment;
import dev.serac.core.internal.data.FileSummary;
import dev.serac.core.internal.data.WriteSpec;
import dev.serac.core.internal.storage.Cleanup;
import dev.serac.core.internal.storage.LocalCopy;
import dev.serac.core.internal.storage.ScratchFolder;
import dev.serac.core.internal.storage.Storage;
import dev.serac.core.internal.storage.TableLocations;
import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.format.internal.manifest.FileContent;
import dev.serac.format.internal.manifest.FileFormat;
import dev.serac.format.internal.metadata.Partition;
import dev.serac.format.internal.metadata.TableProperties;
import dev.serac.format.internal.schema.NameMapping;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One write of rows into files by partition. Rows of partitions beyond the limit of open files wait in spill files, so that the
 * order of the rows does not change the number of files.
 */
final class FanOutWriter {
    static final int MOST_OPEN_FILES = 32;
    private static final int SPILL_FILES = 16;
    private static final int ROWS_BETWEEN_MEMORY_CHECKS = 1024;
    private static final Map<String, String> SPILL_TUNING = Map.of(TableProperties.AVRO_CODEC.name(), "zstd");

    private final Storage storage;
    private final Environment environment;
    private final WriteSpec spec;
    private final Function<List<?>, Partition> partitioner;
    private final TableLocations locations;
    private final List<String> stored = new ArrayList<>();
    private final List<ContentFile> files = new ArrayList<>();
    private final Set<RowFileWriter> unfinished = new LinkedHashSet<>();
    private int staged;

    FanOutWriter(Storage storage, Environment environment, WriteSpec spec, Function<List<?>, Partition> partitioner) {
        this.storage = storage;
        this.environment = environment;
        this.spec = spec;
        this.partitioner = partitioner;
        locations = new TableLocations(spec.table());
    }

    List<ContentFile> write(Iterator<List<@Nullable Object>> rows) {
        if (!rows.hasNext()) {
            return List.of();
        }
        try (ScratchFolder staging = new ScratchFolder(storage.stagingFolder(locations.dataFolder()))) {
            try {
                distribute(rows, staging.path());
                return List.copyOf(files);
            } catch (RuntimeException | Error e) {
                abandon(e);
                throw e;
            }
        }
    }

    private void distribute(Iterator<List<@Nullable Object>> rows, Path folder) {
        Map<Partition, RowFileWriter> open = new LinkedHashMap<>();
        Map<Partition, RowFileWriter> spilled = new HashMap<>();
        List<RowFileWriter> spills = new ArrayList<>();
        for (long count = 1; rows.hasNext(); count++) {
            List<@Nullable Object> row = rows.next();
            Partition partition = partitioner.apply(row);
            RowFileWriter file = open.get(partition);
            if (file == null && (open.size() == MOST_OPEN_FILES || spilled.containsKey(partition))) {
                if (!spilled.containsKey(partition)) {
                    if (spills.size() < SPILL_FILES) {
                        spills.add(start(folder, FileFormat.AVRO, SPILL_TUNING, Long.MAX_VALUE));
                    }
                    spilled.put(partition, spills.get(spilled.size() % SPILL_FILES));
                }
                requireNonNull(spilled.get(partition)).write(row);
                continue;
            }
            if (file == null) {
                file = start(folder, spec.format(), spec.table().properties(), spec.targetFileSize());
                open.put(partition, file);
            }
            file.write(row);
            if (file.size() >= spec.targetFileSize()) {
                publish(partition, requireNonNull(open.remove(partition)));
            }
            if (count % ROWS_BETWEEN_MEMORY_CHECKS == 0) {
                relieveMemory(open);
            }
        }
        open.forEach(this::publish);
        open.clear();
        spills.forEach(this::finish);
        for (RowFileWriter spill : spills) {
            try (RowFileReader reader =
                    new RowFileReader(LocalCopy.of(spill.path()), FileFormat.AVRO, NameMapping.NONE)) {
                distribute(reader.rowsToCopy(spec.columns()), folder);
            }
        }
    }

    /** A smaller file is better than running out of memory with many open row groups. */
    private void relieveMemory(Map<Partition, RowFileWriter> open) {
        while (open.size() > 1
                && open.values().stream().mapToLong(RowFileWriter::heldBytes).sum()
                        > Runtime.getRuntime().maxMemory() / 4) {
            Partition largest = Collections.max(
                            open.entrySet(),
                            Comparator.comparingLong(entry -> entry.getValue().heldBytes()))
                    .getKey();
            publish(largest, requireNonNull(open.remove(largest)));
        }
    }

    private RowFileWriter start(Path folder, FileFormat format, Map<String, String> properties, long targetSize) {
        RowFileWriter file = new RowFileWriter(
                folder.resolve(staged++ + "." + format.extension()), format, spec.columns(), properties, targetSize);
        unfinished.add(file);
        return file;
    }

    private FileSummary finish(RowFileWriter file) {
        FileSummary summary = file.finish();
        unfinished.remove(file);
        return summary;
    }

    private void publish(Partition partition, RowFileWriter file) {
        FileSummary summary = finish(file);
        String name = environment.newId()
                + (spec.content() == FileContent.DATA ? "." : "-deletes.")
                + spec.format().extension();
        String location = locations.dataFile(partition, name);
        files.add(spec.describe(location, partition, file.size(), summary));
        // A put that fails may still have stored the file.
        stored.add(location);
        storage.put(file.path(), location);
    }

    private void abandon(Throwable failure) {
        for (RowFileWriter file : unfinished) {
            try {
                file.close();
            } catch (RuntimeException e) {
                failure.addSuppressed(e);
            }
        }
        Cleanup.discard(storage, environment, stored);
    }
}
