package dev.serac.maintenance.internal.upkeep;

import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.catalog.jdbc.internal.CatalogDatabase;
import dev.serac.catalog.jdbc.internal.JdbcCatalog;
import dev.serac.core.internal.Environment;
import dev.serac.core.internal.catalog.TableName;
import dev.serac.core.internal.commit.Committer;
import dev.serac.core.internal.commit.Destination;
import dev.serac.core.internal.commit.FileChange;
import dev.serac.core.internal.commit.Read;
import dev.serac.core.internal.data.PositionDeletes;
import dev.serac.core.internal.data.WriteSpec;
import dev.serac.core.internal.evolve.TableCreation;
import dev.serac.core.internal.evolve.TableDefinition;
import dev.serac.core.internal.scan.Manifests;
import dev.serac.core.internal.scan.Scan;
import dev.serac.core.internal.scan.ScanPlanner;
import dev.serac.core.internal.scan.ScanTask;
import dev.serac.core.internal.storage.LocalStorage;
import dev.serac.core.internal.storage.Location;
import dev.serac.core.internal.storage.Storage;
import dev.serac.engine.internal.Engine;
import dev.serac.engine.internal.EngineSettings;
import dev.serac.engine.internal.port.DuckDbDataEngine;
import dev.serac.format.internal.expr.Expr;
import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.format.internal.manifest.ManifestEntry;
import dev.serac.format.internal.metadata.Snapshot;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metadata.Update;
import dev.serac.format.internal.puffin.PositionSet;
import dev.serac.rows.internal.RowFileConverter;
import dev.serac.rows.internal.RowsEngine;
import dev.serac.schema.Field;
import dev.serac.schema.Schema;
import dev.serac.schema.Term;
import dev.serac.schema.Types;
import dev.serac.tasks.internal.Job;
import dev.serac.tasks.internal.LocalTaskRunner;
import dev.serac.tasks.internal.Progress;
import dev.serac.tasks.internal.WireRunner;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A warehouse with a clock that tests move, and tables of an id and a part. */
public abstract class UpkeepCase {
    protected static final TableName T = TableName.of("db", "t");
    protected static final TableName OTHER = TableName.of("db", "t_2");
    protected static final Instant FAR = Instant.parse("2100-01-01T00:00:00Z");
    protected static final List<Field> COLUMNS =
            List.of(Field.optional("id", Types.INT), Field.optional("part", Types.STRING));

    @TempDir
    protected Path root;

    protected final WatchedStorage storage = new WatchedStorage();
    protected final List<String> notices = new CopyOnWriteArrayList<>();
    volatile Duration ahead = Duration.ZERO;
    protected Progress progress = Progress.silent();
    protected Environment environment;
    protected Committer tables;
    protected Engine engine;
    private CatalogDatabase database;
    protected RowsEngine writer;

    @BeforeEach
    void open() {
        Clock clock = new Clock() {
            @Override
            public ZoneId getZone() {
                return ZoneOffset.UTC;
            }

            @Override
            public Clock withZone(ZoneId zone) {
                return this;
            }

            @Override
            public Instant instant() {
                return Instant.now().plus(ahead);
            }
        };
        environment = new Environment(clock, UUID::randomUUID, pause -> {}, Runnable::run, 1, notices::add);
        database = new CatalogDatabase(root.resolve("wh/catalog.db"), false);
        tables = catalog("local");
        engine = new Engine(
                new EngineSettings(null, 2, root.resolve("temp")), storage, new RowFileConverter(), environment);
        writer = new RowsEngine(storage, environment);
    }

    @AfterEach
    void close() {
        engine.close();
        database.close();
    }

    protected Committer catalog(String name) {
        return new Committer(
                new JdbcCatalog(name, database, Location.of(root.resolve("wh")), storage, environment), environment);
    }

    protected Job job(TableName name) {
        return new Job(tables, name, engine, new WireRunner(new LocalTaskRunner(engine)), progress);
    }

    void pass(Duration time) {
        ahead = ahead.plus(time);
    }

    protected TableMetadata table() {
        return tables.load(T);
    }

    protected long head() {
        return table().currentSnapshot().orElseThrow().id();
    }

    protected void create(String... properties) {
        create(T, null, COLUMNS, List.of(Term.identity("part")), properties);
    }

    protected void createAt(TableName name, Object location, String... properties) {
        create(name, location.toString(), COLUMNS, List.of(), properties);
    }

    protected void create(
            TableName name, String location, List<Field> columns, List<Term> partitioning, String... properties) {
        Map<String, String> map = new LinkedHashMap<>();
        for (int i = 0; i < properties.length; i += 2) {
            map.put(properties[i], properties[i + 1]);
        }
        TableDefinition definition = new TableDefinition(columns, List.of(), partitioning, List.of(), map, location);
        tables.apply(name, null, List.of(new TableCreation(tables.catalog(), name, definition, null, environment)));
    }

    protected void update(Update... updates) {
        tables.apply(T, (base, attempt) -> List.of(updates));
    }

    void dropColumn(String name) {
        TableMetadata table = table();
        Schema schema = new Schema(
                table.schema().id() + 1,
                table.schema().columns().stream()
                        .filter(column -> !column.name().equals(name))
                        .toList(),
                List.of());
        update(new Update.AddSchema(schema), new Update.SetCurrentSchema(schema.id()));
    }

    /** Odd ids go to the part a, and even ones to b. */
    protected List<ContentFile> write(TableName name, int... ids) {
        return writer.write(
                WriteSpec.forData(tables.load(name)),
                Arrays.stream(ids)
                        .mapToObj(id -> List.<Object>of(id, id % 2 == 1 ? "a" : "b"))
                        .iterator());
    }

    protected long append(int... ids) {
        append(T, Destination.MAIN, write(T, ids));
        return head();
    }

    protected void append(TableName name, Destination destination, List<ContentFile> files) {
        tables.apply(name, FileChange.append(destination, files));
    }

    /** Replaces every file. */
    protected long overwrite(int... ids) {
        Scan scan = Scan.of(table());
        List<ContentFile> old = tasks(scan).stream()
                .flatMap(task -> Stream.concat(
                        Stream.of(task.file()), task.deletes().stream().map(ManifestEntry::file)))
                .distinct()
                .toList();
        tables.apply(
                T,
                FileChange.overwrite(
                        Destination.MAIN,
                        Read.of(scan, Read.Isolation.SNAPSHOT),
                        FileChange.Files.swapping(old, write(T, ids))));
        return head();
    }

    /** Hides one position of every data file of the parts. */
    protected long deletePosition(long position, String... parts) {
        Scan scan = Scan.of(table());
        List<ScanTask> tasks = tasks(scan).stream()
                .filter(task -> List.of(parts).contains(task.file().partition().get(0)))
                .toList();
        Map<String, PositionSet> positions = new HashMap<>();
        tasks.forEach(task -> positions
                .computeIfAbsent(task.file().path(), path -> new PositionSet())
                .add(position));
        PositionDeletes.Written written =
                new PositionDeletes(table(), storage, writer, environment).add(tasks, positions);
        tables.apply(
                T,
                FileChange.mergeOnReadDelete(
                        Destination.MAIN,
                        Read.of(scan, Read.Isolation.SNAPSHOT),
                        new FileChange.Files(
                                written.added(),
                                written.superseded(),
                                tasks.stream().map(ScanTask::file).toList())));
        return head();
    }

    protected long deleteKey(int id) {
        WriteSpec spec = WriteSpec.forEqualityDeletes(
                table(), List.of(1, 2), table().spec().id());
        tables.apply(
                T,
                FileChange.upsert(
                        Destination.MAIN,
                        writer.write(
                                spec,
                                List.of(List.<Object>of(id, id % 2 == 1 ? "a" : "b"))
                                        .iterator())));
        return head();
    }

    protected List<ScanTask> tasks(Scan scan) {
        return new ScanPlanner(scan, storage, environment).tasks().toList();
    }

    protected List<String> rows(Scan scan, List<Field> columns) {
        try (Stream<List<Object>> rows =
                new DuckDbDataEngine(engine).read(scan.table(), tasks(scan), columns, Expr.TRUE)) {
            return rows.map(Object::toString).sorted().toList();
        }
    }

    protected List<String> rows(TableName name) {
        Scan scan = Scan.of(tables.load(name));
        return rows(scan, scan.schema().columns());
    }

    /** The first column, read without DuckDB. */
    protected List<Object> ids(Scan scan) {
        try (Stream<List<Object>> rows =
                writer.read(scan.table(), tasks(scan), scan.schema().columns(), Expr.TRUE)) {
            return rows.map(row -> row.get(0)).sorted().toList();
        }
    }

    protected List<Object> ids() {
        return ids(Scan.of(table()));
    }

    /** Files with their sizes. */
    protected Map<Path, Long> stored(Object folder) {
        try (Stream<Storage.Listed> files = new LocalStorage().list(folder.toString())) {
            return files.collect(Collectors.toMap(file -> storage.localPath(file.location()), Storage.Listed::size));
        }
    }

    protected Map<Path, Long> stored() {
        return stored(table().location());
    }

    /** The folder holds exactly what the metadata reaches, and every recorded size is true. */
    void assertTidy(TableName name) {
        TableMetadata table = tables.load(name);
        Map<Path, Long> stored = stored(table.location());
        Set<Path> reached = new HashSet<>();
        BiConsumer<String, Long> reach = (location, size) -> {
            reached.add(storage.localPath(location));
            assertThat(stored.get(storage.localPath(location))).as(location).isEqualTo(size);
        };
        Stream.of(
                        Stream.of(table.fileLocation()),
                        table.metadataLog().stream().map(TableMetadata.MetadataLogEntry::location),
                        table.snapshots().stream().map(Snapshot::manifestList))
                .flatMap(files -> files)
                .forEach(file -> reached.add(storage.localPath(file)));
        Stream.concat(table.statistics().stream(), table.partitionStatistics().stream())
                .forEach(file -> reach.accept(file.path(), file.sizeInBytes()));
        Manifests manifests = new Manifests(table, storage);
        table.snapshots().stream()
                .flatMap(snapshot -> manifests.of(snapshot).stream())
                .forEach(manifest -> {
                    reach.accept(manifest.path(), manifest.length());
                    manifests
                            .liveEntries(manifest)
                            .forEach(entry -> reach.accept(
                                    entry.file().path(), entry.file().sizeInBytes()));
                });
        assertThat(stored.keySet()).containsExactlyInAnyOrderElementsOf(reached);
    }

    String plant(String folder, String name) {
        String location = Location.child(folder, name);
        storage.create(location, new byte[] {1, 2, 3});
        return location;
    }

    /** Makes the work cancel itself when it first reports the step. */
    void cancelAt(String step) {
        progress = new Progress((current, done, total) -> {
            if (current.equals(step)) {
                progress.cancel();
            }
        });
    }
}
