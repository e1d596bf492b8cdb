package dev.serac.engine.internal.read;

import dev.serac.core.internal.scan.ScanTask;
import dev.serac.engine.internal.Engine;
import dev.serac.format.internal.expr.Expr;
import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.format.internal.manifest.FileFormat;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.schema.Field;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Divides the tasks of a relation into portions that each take a small part of the cache. Thread-safe. */
final class ScanBatches {
    /** Enough to keep all requests busy. */
    private static final long LARGEST = 128 << 20;

    /** Where a few rows may be enough, the waves start at this and double. */
    private static final long SMALLEST = 1 << 20;

    /** @param bytes about how much of the cache it takes */
    record Wave(ScanPart portion, long bytes) {}

    private final Engine engine;
    private final TableMetadata table;
    private final List<ScanTask> tasks;
    private final List<Field> columns;
    private final Expr filter;
    private final long largest;
    private long size;
    private int nextTask;
    private int nextGroup;
    /** The file that is being divided among waves. */
    private @Nullable RemoteParquet divided;

    private long[] groupBytes = {};

    ScanBatches(Engine engine, TableMetadata table, List<ScanTask> tasks, List<Field> columns, RelationUsage demand) {
        this.engine = engine;
        this.table = table;
        this.tasks = tasks;
        this.columns = columns;
        this.filter = demand.filter();
        // Each thread has a wave in hand and one on its way.
        this.largest = Math.min(
                LARGEST, engine.cache().capacity() / (8L * engine.settings().threads()));
        this.size = demand.mayStopEarly() ? Math.min(SMALLEST, largest) : largest;
    }

    /** Null after the last. */
    synchronized @Nullable Wave next() {
        Wave wave = null;
        while (wave == null && nextTask < tasks.size()) {
            ContentFile file = tasks.get(nextTask).file();
            boolean divisible =
                    file.format() == FileFormat.PARQUET && !engine.storage().isLocal(file.path());
            wave = nextGroup > 0 || (divisible && bytesOf(nextTask) > size) ? rowGroupsOf(file) : wholeFiles();
        }
        size = Math.min(2 * size, largest);
        return wave;
    }

    private Wave wholeFiles() {
        List<Integer> indexes = new ArrayList<>();
        long bytes = 0;
        do {
            bytes += bytesOf(nextTask);
            indexes.add(nextTask++);
        } while (nextTask < tasks.size() && bytes + bytesOf(nextTask) <= size);
        return new Wave(ScanPart.of(indexes, filter), bytes);
    }

    /** Null when the rest of the file has no row to give. */
    private @Nullable Wave rowGroupsOf(ContentFile file) {
        if (divided == null) {
            divided = RemoteParquet.open(engine, table, file);
            groupBytes = divided.bytesByRowGroup(columns);
        }
        RemoteParquet parquet = divided;
        int count = parquet.rowGroupCount();
        int from = nextGroup;
        while (from < count && !parquet.mightMatch(from, filter)) {
            from++;
        }
        int to = from;
        long bytes = 0;
        while (to < count && (to == from || (bytes + groupBytes[to] <= size && parquet.mightMatch(to, filter)))) {
            bytes += groupBytes[to++];
        }
        ScanPart portion = new ScanPart(List.of(nextTask), from, to, filter, parquet);
        divided = to < count ? divided : null;
        nextGroup = to < count ? to : 0;
        nextTask += to < count ? 0 : 1;
        return from == to ? null : new Wave(portion, bytes);
    }

    private long bytesOf(int task) {
        return RemoteFiles.estimate(tasks.get(task).file(), columns);
    }
}
