package dev.serac.rows.internal;

import dev.serac.catalog.jdbc.internal.CatalogDatabase;
import dev.serac.catalog.jdbc.internal.JdbcCatalog;
import dev.serac.core.internal.Environment;
import dev.serac.core.internal.catalog.TableName;
import dev.serac.core.internal.commit.Change;
import dev.serac.core.internal.commit.Committer;
import dev.serac.core.internal.commit.Destination;
import dev.serac.core.internal.commit.FileChange;
import dev.serac.core.internal.data.WriteSpec;
import dev.serac.core.internal.evolve.TableCreation;
import dev.serac.core.internal.evolve.TableDefinition;
import dev.serac.core.internal.scan.Scan;
import dev.serac.core.internal.scan.ScanPlanner;
import dev.serac.core.internal.scan.ScanTask;
import dev.serac.core.internal.storage.LocalStorage;
import dev.serac.core.internal.storage.Storage;
import dev.serac.format.internal.expr.Expr;
import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.format.internal.manifest.FileFormat;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.schema.Field;
import dev.serac.schema.Term;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** One table in a warehouse of its own. */
final class ScratchTable implements AutoCloseable {
    static final TableName NAME = TableName.of("db", "t");

    final Storage storage = new LocalStorage();
    final Environment environment = Environment.system(Runnable::run, 1, notice -> {});
    final RowsEngine engine = new RowsEngine(storage, environment);
    private final CatalogDatabase database;
    private final Committer committer;

    ScratchTable(
            Path warehouse, List<Field> columns, List<Term> partitioning, FileFormat format, String... properties) {
        Map<String, String> all =
                new HashMap<>(Map.of("format-version", "3", "write.format.default", format.extension()));
        for (int i = 0; i < properties.length; i += 2) {
            all.put(properties[i], properties[i + 1]);
        }
        database = new CatalogDatabase(warehouse.resolve("catalog.db"), false);
        JdbcCatalog catalog = new JdbcCatalog("local", database, warehouse.toString(), storage, environment);
        catalog.createNamespace(NAME.namespace(), Map.of());
        committer = new Committer(catalog, environment);
        committer.apply(
                NAME,
                null,
                List.of(new TableCreation(
                        catalog,
                        NAME,
                        new TableDefinition(columns, List.of(), partitioning, List.of(), all, null),
                        null,
                        environment)));
    }

    TableMetadata metadata() {
        return committer.load(NAME);
    }

    void apply(Change change) {
        committer.apply(NAME, change);
    }

    List<ContentFile> append(List<List<Object>> rows) {
        List<ContentFile> files = engine.write(WriteSpec.forData(metadata()), rows.iterator());
        apply(FileChange.append(Destination.MAIN, files));
        return files;
    }

    List<ScanTask> tasks() {
        try (Stream<ScanTask> tasks = new ScanPlanner(Scan.of(metadata()), storage, environment).tasks()) {
            return tasks.toList();
        }
    }

    List<List<Object>> read(List<Field> columns, Expr filter) {
        try (Stream<List<Object>> rows = engine.read(metadata(), tasks(), columns, filter)) {
            return rows.toList();
        }
    }

    List<List<Object>> read() {
        return read(metadata().schema().columns(), Expr.TRUE);
    }

    Field column(String name) {
        return metadata().schema().field(name).orElseThrow();
    }

    @Override
    public void close() {
        database.close();
    }
}
