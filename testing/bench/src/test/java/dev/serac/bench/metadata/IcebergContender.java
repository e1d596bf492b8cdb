package dev.serac.bench.metadata;

import dev.serac.bench.server.SyncedFiles;
import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.format.internal.metrics.SortedIdMap;
import dev.serac.format.internal.value.Bytes;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.function.IntConsumer;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.PartitionData;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.types.Types;

/** Apache Iceberg's library with its JDBC catalog, which opens SQLite and syncs files as Serac does. */
final class IcebergContender implements Contender {
    private static final Expression WANTED = Expressions.and(
            Expressions.greaterThanOrEqual("id", WideFiles.FIRST_WANTED_ID),
            Expressions.lessThanOrEqual("id", WideFiles.LAST_WANTED_ID),
            Expressions.greaterThanOrEqual("amount", WideFiles.LEAST_WANTED_AMOUNT));

    /** Large enough for all manifests, and for longer than the benchmark. */
    private static final Map<String, String> MANIFEST_CACHE = Map.of(
            "io.manifest.cache-enabled", "true",
            "io.manifest.cache.max-total-bytes", String.valueOf(1L << 30),
            "io.manifest.cache.expiration-interval-ms", "3600000");

    private final Path folder;
    private final JdbcCatalog catalog;

    IcebergContender(Path folder) {
        this.folder = folder;
        this.catalog = open(Map.of());
    }

    @Override
    public Plan plan(String table, boolean filtered, boolean cached) {
        Table loaded = (cached ? open(MANIFEST_CACHE) : catalog).loadTable(nameOf(table));
        return files -> {
            try (CloseableIterable<FileScanTask> tasks = loaded.newScan()
                    .filter(filtered ? WANTED : Expressions.alwaysTrue())
                    .planFiles()) {
                tasks.forEach(
                        task -> files.accept(task.file().location(), task.file().fileSizeInBytes()));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        };
    }

    @Override
    public void create(String table) {
        Schema schema = new Schema(WideFiles.COLUMNS.stream()
                .map(column -> Types.NestedField.optional(
                        column.id(),
                        column.name(),
                        Types.fromPrimitiveString(column.type().toString())))
                .toList());
        catalog.createTable(
                nameOf(table),
                schema,
                PartitionSpec.builderFor(schema).identity("day").build());
    }

    @Override
    public IntConsumer appender(String table) {
        Table loaded = table(table);
        return file ->
                loaded.newAppend().appendFile(dataFile(loaded.spec(), file)).commit();
    }

    @Override
    public String load(String table) {
        int count = 0;
        long times = 0;
        for (Snapshot snapshot : table(table).snapshots()) {
            count++;
            times += snapshot.timestampMillis();
        }
        return count + " snapshots, times " + times;
    }

    Table table(String name) {
        return catalog.loadTable(nameOf(name));
    }

    static DataFile dataFile(PartitionSpec spec, int number) {
        ContentFile file = WideFiles.of(number);
        PartitionData partition = new PartitionData(spec.partitionType());
        partition.set(0, file.partition().get(0));
        return DataFiles.builder(spec)
                .withPath(file.path())
                .withFormat(FileFormat.PARQUET)
                .withPartition(partition)
                .withFileSizeInBytes(file.sizeInBytes())
                .withSplitOffsets(file.layout().splitOffsets())
                .withMetrics(new Metrics(
                        file.recordCount(),
                        file.metrics().columnSizes().toMap(),
                        file.metrics().valueCounts().toMap(),
                        file.metrics().nullCounts().toMap(),
                        file.metrics().nanCounts().toMap(),
                        buffers(file.metrics().lowerBounds()),
                        buffers(file.metrics().upperBounds())))
                .build();
    }

    private static Map<Integer, ByteBuffer> buffers(SortedIdMap<Bytes> bounds) {
        Map<Integer, ByteBuffer> buffers = new HashMap<>();
        for (int i = 0; i < bounds.size(); i++) {
            buffers.put(bounds.idAt(i), ByteBuffer.wrap(bounds.valueAt(i).array()));
        }
        return buffers;
    }

    private static TableIdentifier nameOf(String table) {
        return TableIdentifier.of("db", table);
    }

    private JdbcCatalog open(Map<String, String> more) {
        Map<String, String> properties = new HashMap<>(more);
        properties.putAll(Map.of(
                "io-impl",
                SyncedFiles.class.getName(),
                "jdbc.schema-version",
                "V1",
                "warehouse",
                folder.toString(),
                "uri",
                "jdbc:sqlite:" + folder.resolve("catalog.db")
                        + "?synchronous=EXTRA&journal_mode=PERSIST&busy_timeout=60000"));
        JdbcCatalog opened = new JdbcCatalog();
        opened.initialize("local", properties);
        return opened;
    }
}
