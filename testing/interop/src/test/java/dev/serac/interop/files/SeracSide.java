package dev.serac.interop.files;

import dev.serac.catalog.jdbc.internal.CatalogDatabase;
import dev.serac.catalog.jdbc.internal.JdbcCatalog;
import dev.serac.core.internal.Environment;
import dev.serac.core.internal.catalog.TableName;
import dev.serac.core.internal.commit.Committer;
import dev.serac.core.internal.commit.Destination;
import dev.serac.core.internal.commit.FileChange;
import dev.serac.core.internal.commit.Read;
import dev.serac.core.internal.data.DataEngine;
import dev.serac.core.internal.data.PositionDeletes;
import dev.serac.core.internal.data.WriteSpec;
import dev.serac.core.internal.evolve.TableCreation;
import dev.serac.core.internal.evolve.TableDefinition;
import dev.serac.core.internal.scan.Scan;
import dev.serac.core.internal.scan.ScanPlanner;
import dev.serac.core.internal.scan.ScanTask;
import dev.serac.core.internal.storage.LocalStorage;
import dev.serac.core.internal.storage.Storage;
import dev.serac.engine.internal.port.DuckDbDataEngine;
import dev.serac.format.internal.expr.Expr;
import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.puffin.PositionSet;
import dev.serac.schema.Field;
import dev.serac.schema.Term;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A table in a warehouse's {@code catalog.db}, through Serac. */
final class SeracSide implements AutoCloseable {
    private static final TableName NAME = TableName.of("db", "t");

    private final Storage storage = new LocalStorage();
    private final Environment environment = Environment.system(Runnable::run, 1, notice -> {});
    private final CatalogDatabase database;
    private final Committer committer;
    private final DataEngine engine;

    SeracSide(Path warehouse, EngineUnderTest tested) {
        database = new CatalogDatabase(warehouse.resolve("catalog.db"), false);
        committer = new Committer(
                new JdbcCatalog("local", database, warehouse.toString(), storage, environment), environment);
        engine = tested.open(storage, environment, warehouse.resolve("scratch"));
    }

    void create(List<Field> columns, List<Term> partitioning, Map<String, String> properties) {
        committer.catalog().createNamespace(NAME.namespace(), Map.of());
        TableDefinition definition = new TableDefinition(columns, List.of(), partitioning, List.of(), properties, null);
        committer.apply(
                NAME, null, List.of(new TableCreation(committer.catalog(), NAME, definition, null, environment)));
    }

    TableMetadata table() {
        return committer.load(NAME);
    }

    List<ContentFile> append(List<List<Object>> rows) {
        List<ContentFile> files = engine.write(WriteSpec.forData(table()), rows.iterator());
        committer.apply(NAME, FileChange.append(Destination.MAIN, files));
        return files;
    }

    void deleteKeys(List<Integer> keyIds, List<List<Object>> keys) {
        WriteSpec spec =
                WriteSpec.forEqualityDeletes(table(), keyIds, table().spec().id());
        committer.apply(NAME, FileChange.upsert(Destination.MAIN, engine.write(spec, keys.iterator())));
    }

    /** Hides one position of every data file. */
    void deletePosition(long position) {
        List<ScanTask> tasks = tasks(Expr.TRUE);
        Map<String, PositionSet> positions = new HashMap<>();
        tasks.forEach(task -> positions
                .computeIfAbsent(task.file().path(), path -> new PositionSet())
                .add(position));
        PositionDeletes.Written written =
                new PositionDeletes(table(), storage, engine, environment).add(tasks, positions);
        committer.apply(
                NAME,
                FileChange.mergeOnReadDelete(
                        Destination.MAIN,
                        Read.of(Scan.of(table()), Read.Isolation.SNAPSHOT),
                        new FileChange.Files(
                                written.added(),
                                written.superseded(),
                                tasks.stream().map(ScanTask::file).toList())));
    }

    List<ScanTask> tasks(Expr filter) {
        try (Stream<ScanTask> tasks = new ScanPlanner(Scan.of(table()).where(filter), storage, environment).tasks()) {
            return tasks.toList();
        }
    }

    List<List<Object>> read(Expr filter) {
        try (Stream<List<Object>> rows =
                engine.read(table(), tasks(filter), table().schema().columns(), filter)) {
            return rows.toList();
        }
    }

    @Override
    public void close() throws Exception {
        try (database) {
            if (engine instanceof DuckDbDataEngine duckDb) {
                duckDb.engine().close();
            }
        }
    }
}
