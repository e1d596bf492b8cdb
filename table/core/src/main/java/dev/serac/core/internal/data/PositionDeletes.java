package dev.serac.core.internal.data;

import static java.util.Objects.requireNonNull;

import dev.serac.core.internal.Environment;
import dev.serac.core.internal.scan.ScanTask;
import dev.serac.core.internal.storage.Cleanup;
import dev.serac.core.internal.storage.Storage;
import dev.serac.core.internal.storage.TableLocations;
import dev.serac.error.DamagedFileException;
import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.format.internal.manifest.FileContent;
import dev.serac.format.internal.manifest.FileFormat;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metadata.TableProperties;
import dev.serac.format.internal.metrics.Metrics;
import dev.serac.format.internal.parquet.ParquetFooter;
import dev.serac.format.internal.puffin.PositionSet;
import dev.serac.format.internal.puffin.Puffin;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Reads deletion vectors, and writes position deletes in the form that a table's version asks for. */
public final class PositionDeletes {
    private static final int MANY_FILES = 200;
    private static final int POSITIONS_OF_A_SMALL_FILE = 10_000;

    /**
     * New position deletes.
     *
     * @param superseded the delete files whose positions the added ones hold too
     */
    public record Written(List<ContentFile> added, List<ContentFile> superseded) {}

    private final TableMetadata table;
    private final Storage storage;
    private final DataEngine engine;
    private final Environment environment;

    public PositionDeletes(TableMetadata table, Storage storage, DataEngine engine, Environment environment) {
        this.table = table;
        this.storage = storage;
        this.engine = engine;
        this.environment = environment;
    }

    public static PositionSet readVector(Storage storage, ContentFile vector) {
        return readVector((offset, length) -> storage.read(vector.path(), offset, length), vector);
    }

    public static PositionSet readVector(ParquetFooter.RangeReader puffin, ContentFile vector) {
        PositionSet positions = PositionSet.fromVector(
                puffin.read(requireNonNull(vector.scope().offset()), Math.toIntExact(vector.contentSize())),
                vector.path());
        if (positions.size() != vector.recordCount()) {
            throw new DamagedFileException(
                    vector.path(),
                    "a deletion vector has " + positions.size() + " positions, where its manifest records "
                            + vector.recordCount());
        }
        return positions;
    }

    /**
     * Hides more rows. A vector absorbs all earlier position deletes of its data file; a delete file for one data file absorbs
     * the others of that kind.
     *
     * @param positions by the path of a task's file
     */
    public Written add(List<ScanTask> tasks, Map<String, PositionSet> positions) {
        boolean vectors = table.formatVersion() >= 3;
        Set<ContentFile> absorbed = new LinkedHashSet<>();
        for (ScanTask task : arePerFile(table) ? tasks : List.<ScanTask>of()) {
            task.deletesOf(FileContent.POSITION_DELETES).stream()
                    .filter(delete -> vectors || delete.target() != null)
                    .forEach(absorbed::add);
        }
        Map<String, PositionSet> earlier = engine.readPositions(table, absorbed, positions::containsKey);
        Map<ContentFile, PositionSet> merged = new LinkedHashMap<>();
        for (ScanTask task : tasks) {
            String path = task.file().path();
            merged.put(
                    task.file(),
                    earlier.getOrDefault(path, new PositionSet()).addAll(requireNonNull(positions.get(path))));
        }
        // A delete file for several data files stays, since it may still hide rows of the others.
        return new Written(
                write(merged),
                absorbed.stream().filter(delete -> delete.target() != null).toList());
    }

    /** Writes exactly these positions of these data files. */
    public List<ContentFile> write(Map<ContentFile, PositionSet> positions) {
        List<ContentFile> written = new ArrayList<>();
        try {
            if (table.formatVersion() >= 3) {
                writeVectors(positions, written);
            } else {
                writeFiles(positions, written);
            }
            return written;
        } catch (RuntimeException e) {
            Cleanup.discard(storage, environment, Cleanup.pathsOf(written));
            throw e;
        }
    }

    /** Whether new deletes of a data file stand by themselves, and so can take the place of its earlier ones. */
    public static boolean arePerFile(TableMetadata table) {
        return table.formatVersion() >= 3
                || table.get(TableProperties.DELETE_GRANULARITY).equals("file");
    }

    private void writeFiles(Map<ContentFile, PositionSet> positions, List<ContentFile> written) {
        Map<Object, List<ContentFile>> groups = new LinkedHashMap<>();
        positions
                .keySet()
                .forEach(data -> groups.computeIfAbsent(
                                arePerFile(table) ? data.path() : data.partition(), key -> new ArrayList<>())
                        .add(data));
        // Each file is small, and mostly waits for its store. The shared threads may be the ones that called.
        Environment threads = environment.on(Environment.ownThread("serac-deletes"), environment.parallelism());
        long total = positions.values().stream().mapToLong(PositionSet::size).sum();
        DataEngine writer = groups.size() >= MANY_FILES && total / groups.size() <= POSITIONS_OF_A_SMALL_FILE
                ? engine.forManySmallFiles()
                : engine;
        Queue<ContentFile> finished = new ConcurrentLinkedQueue<>();
        try {
            written.addAll(threads.map(List.copyOf(groups.values()), group -> {
                        List<ContentFile> files = writeGroup(writer, group, positions);
                        finished.addAll(files);
                        return files;
                    })
                    .flatMap(List::stream)
                    .toList());
        } catch (RuntimeException e) {
            written.addAll(finished);
            throw e;
        }
    }

    private List<ContentFile> writeGroup(
            DataEngine writer, List<ContentFile> group, Map<ContentFile, PositionSet> positions) {
        Map<String, PositionSet> byPath = new LinkedHashMap<>();
        group.forEach(data -> byPath.put(data.path(), positions.get(data)));
        ContentFile.DeleteScope scope = new ContentFile.DeleteScope(
                List.of(), group.size() == 1 ? group.get(0).path() : null, null, null);
        return writer.writePositions(table, group.get(0).partition(), byPath).stream()
                .map(file -> file.withScope(scope))
                .toList();
    }

    private void writeVectors(Map<ContentFile, PositionSet> positions, List<ContentFile> written) {
        long targetSize = table.get(TableProperties.DELETE_TARGET_FILE_SIZE);
        Iterator<Map.Entry<ContentFile, PositionSet>> remaining =
                positions.entrySet().iterator();
        while (remaining.hasNext()) {
            String location = new TableLocations(table).dataFile(null, environment.newId() + "-deletes.puffin");
            Puffin puffin = new Puffin();
            List<ContentFile> vectors = new ArrayList<>();
            do {
                Map.Entry<ContentFile, PositionSet> next = remaining.next();
                Puffin.Blob blob = puffin.addVector(next.getKey().path(), next.getValue());
                vectors.add(new ContentFile(
                        FileContent.POSITION_DELETES,
                        location,
                        FileFormat.PUFFIN,
                        next.getKey().partition(),
                        next.getValue().size(),
                        0,
                        Metrics.NONE,
                        ContentFile.Layout.UNKNOWN,
                        new ContentFile.DeleteScope(List.of(), next.getKey().path(), blob.offset(), blob.length()),
                        null));
            } while (remaining.hasNext() && puffin.size() < targetSize);
            byte[] bytes = puffin.finish();
            storage.create(location, bytes);
            vectors.forEach(vector -> written.add(vector.movedTo(location, bytes.length)));
        }
    }
}
