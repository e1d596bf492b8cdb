package dev.serac.core.internal.commit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.core.internal.Environment;
import dev.serac.core.internal.catalog.Catalog;
import dev.serac.core.internal.catalog.MemoryCatalog;
import dev.serac.core.internal.catalog.TableName;
import dev.serac.core.internal.evolve.LayoutChanges;
import dev.serac.core.internal.evolve.SchemaChanges;
import dev.serac.core.internal.evolve.TableCreation;
import dev.serac.core.internal.evolve.TableDefinition;
import dev.serac.core.internal.scan.Manifests;
import dev.serac.core.internal.scan.Scan;
import dev.serac.core.internal.scan.ScanPlanner;
import dev.serac.core.internal.scan.ScanTask;
import dev.serac.core.internal.storage.LocalStorage;
import dev.serac.core.internal.storage.Location;
import dev.serac.core.internal.storage.Storage;
import dev.serac.core.internal.storage.TableLocations;
import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.format.internal.manifest.FileContent;
import dev.serac.format.internal.manifest.FileFormat;
import dev.serac.format.internal.manifest.ManifestFile;
import dev.serac.format.internal.metadata.Partition;
import dev.serac.format.internal.metadata.Snapshot;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metadata.Update;
import dev.serac.format.internal.metrics.Metrics;
import dev.serac.schema.Field;
import dev.serac.schema.Term;
import dev.serac.schema.Types;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;

/** A catalog whose files are in a folder, with a table of (id, part, name) by part whose data files hold no rows. */
public class CommitBench implements AutoCloseable {
    public static final TableName T = TableName.of("db", "t");
    public static final List<Field> COLUMNS = List.of(
            Field.required("id", Types.LONG), Field.optional("part", Types.INT), Field.optional("name", Types.STRING));

    /** The swap as the real catalog makes it. */
    public interface Landing {
        Map<TableName, TableMetadata> land();
    }

    /** Stands between a committer and the catalog's swap. Calls count from 1. */
    public interface Swap {
        Map<TableName, TableMetadata> run(int call, Landing real);
    }

    public final Path folder;
    public final LocalStorage storage = new LocalStorage();
    public final Environment environment =
            new Environment(Clock.systemUTC(), UUID::randomUUID, pause -> {}, Runnable::run, 1, notice -> {});
    public final Catalog catalog;
    public final Committer committer;

    public CommitBench(Path folder) {
        this(folder, (storage, environment) -> new MemoryCatalog(Location.of(folder), storage, environment));
    }

    public CommitBench(Path folder, BiFunction<Storage, Environment, Catalog> opening) {
        this.folder = folder;
        catalog = opening.apply(storage, environment);
        committer = new Committer(catalog, environment);
    }

    public static Map<String, String> pairs(String... namesAndValues) {
        Map<String, String> map = new LinkedHashMap<>();
        for (int i = 0; i < namesAndValues.length; i += 2) {
            map.put(namesAndValues[i], namesAndValues[i + 1]);
        }
        return map;
    }

    public static long head(TableMetadata table) {
        return table.currentSnapshot().orElseThrow().id();
    }

    public static boolean exists(ContentFile file) {
        return new LocalStorage().exists(file.path());
    }

    public TableCreation creation(TableName name, TableMetadata replaced, String... properties) {
        return new TableCreation(
                catalog,
                name,
                new TableDefinition(
                        COLUMNS, List.of(), List.of(Term.identity("part")), List.of(), pairs(properties), null),
                replaced,
                environment);
    }

    public TableMetadata create(TableName name, String... properties) {
        return committer.apply(name, null, List.of(creation(name, null, properties)));
    }

    public TableMetadata create(int version) {
        return create(T, "format-version", String.valueOf(version));
    }

    public TableMetadata table() {
        return committer.load(T);
    }

    public TableMetadata apply(Change change) {
        return committer.apply(T, change);
    }

    public TableMetadata set(String... properties) {
        return apply(LayoutChanges.setProperties(pairs(properties)));
    }

    public TableMetadata edit(SchemaChanges.Edit edit) {
        return apply(SchemaChanges.of(List.of(edit)));
    }

    public TableMetadata append(ContentFile... files) {
        return apply(appending(files));
    }

    public static FileChange appending(ContentFile... files) {
        return FileChange.append(Destination.MAIN, List.of(files));
    }

    public static FileChange.Files swap(ContentFile removed, ContentFile... added) {
        return FileChange.Files.swapping(List.of(removed), List.of(added));
    }

    public static Read readAll(TableMetadata table) {
        return Read.of(Scan.of(table), Read.Isolation.SNAPSHOT);
    }

    /** Removes a file from the table as it is now. */
    public TableMetadata remove(ContentFile file) {
        return apply(FileChange.copyOnWrite(Destination.MAIN, readAll(table()), swap(file)));
    }

    public static Change expiry(long snapshotId) {
        return (base, attempt) -> List.of(new Update.RemoveSnapshots(Set.of(snapshotId)));
    }

    /** Ten rows. */
    public ContentFile data(Object part) {
        return data(new Partition(0, List.of(part)));
    }

    public ContentFile data(Partition partition) {
        return file(FileContent.DATA, FileFormat.PARQUET, partition, 10, ContentFile.DeleteScope.NONE);
    }

    public ContentFile equalityDelete(Partition partition) {
        return file(
                FileContent.EQUALITY_DELETES,
                FileFormat.PARQUET,
                partition,
                1,
                new ContentFile.DeleteScope(List.of(1), null, null, null));
    }

    /** One position, in the form of a format version. */
    public ContentFile positionDelete(int version, ContentFile target) {
        return version < 3
                ? file(
                        FileContent.POSITION_DELETES,
                        FileFormat.PARQUET,
                        target.partition(),
                        1,
                        new ContentFile.DeleteScope(List.of(), target.path(), null, null))
                : file(
                        FileContent.POSITION_DELETES,
                        FileFormat.PUFFIN,
                        target.partition(),
                        1,
                        new ContentFile.DeleteScope(List.of(), target.path(), 4L, 40L));
    }

    public static FileChange deleting(TableMetadata seen, ContentFile delete, ContentFile target) {
        return FileChange.mergeOnReadDelete(
                Destination.MAIN, readAll(seen), new FileChange.Files(List.of(delete), List.of(), List.of(target)));
    }

    public List<ScanTask> tasks(Scan scan) {
        return new ScanPlanner(scan, storage, environment).tasks().toList();
    }

    public List<ScanTask> tasks() {
        return tasks(Scan.of(table()));
    }

    public List<String> paths(Scan scan) {
        return tasks(scan).stream().map(task -> task.file().path()).toList();
    }

    public List<String> paths() {
        return paths(Scan.of(table()));
    }

    public List<ManifestFile> manifests(TableMetadata table) {
        return new Manifests(table, storage).of(table.currentSnapshot().orElseThrow());
    }

    public List<String> metadataFiles(TableMetadata table) {
        try (Stream<Storage.Listed> listing = storage.list(new TableLocations(table).metadataFolder())) {
            return listing.map(Storage.Listed::location).toList();
        }
    }

    /** The metadata folder holds all that the table reaches, and nothing else. */
    public void assertTidy(TableMetadata table) {
        Set<String> reached = new HashSet<>(Set.of(table.fileLocation()));
        table.metadataLog().forEach(entry -> reached.add(entry.location()));
        for (Snapshot snapshot : table.snapshots()) {
            reached.add(snapshot.manifestList());
            new Manifests(table, storage).of(snapshot).forEach(manifest -> reached.add(manifest.path()));
        }
        assertThat(metadataFiles(table)).containsExactlyInAnyOrderElementsOf(reached);
    }

    public Committer through(Swap swap) {
        return through(swap, catalog::findTable);
    }

    public Committer through(Swap swap, Function<TableName, Optional<TableMetadata>> find) {
        return new Committer(new UnreliableCatalog(catalog, swap, find), environment);
    }

    @Override
    public void close() {}

    private ContentFile file(
            FileContent content, FileFormat format, Partition partition, long rows, ContentFile.DeleteScope scope) {
        try {
            String location = Location.of(Files.createTempFile(folder, "file", "." + format.extension()));
            return new ContentFile(
                    content,
                    location,
                    format,
                    partition,
                    rows,
                    100,
                    Metrics.NONE,
                    ContentFile.Layout.UNKNOWN,
                    scope,
                    null);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
