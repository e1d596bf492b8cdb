package dev.serac.interop.upkeep;

import dev.serac.catalog.jdbc.internal.CatalogDatabase;
import dev.serac.catalog.jdbc.internal.JdbcCatalog;
import dev.serac.core.internal.Environment;
import dev.serac.core.internal.catalog.TableName;
import dev.serac.core.internal.commit.Committer;
import dev.serac.core.internal.storage.LocalStorage;
import dev.serac.core.internal.storage.Location;
import dev.serac.core.internal.storage.Storage;
import dev.serac.engine.internal.Engine;
import dev.serac.engine.internal.EngineSettings;
import dev.serac.rows.internal.RowFileConverter;
import dev.serac.tasks.internal.Job;
import dev.serac.tasks.internal.LocalTaskRunner;
import dev.serac.tasks.internal.Progress;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** One warehouse, open in Serac and in Apache Iceberg, which goes through Hadoop's file system as it does under Spark. */
abstract class PeerCase {
    @TempDir
    Path root;

    final Storage storage = new LocalStorage();
    final org.apache.iceberg.jdbc.JdbcCatalog peer = new org.apache.iceberg.jdbc.JdbcCatalog();
    Engine engine;
    Committer tables;
    private CatalogDatabase database;

    @BeforeEach
    void open() {
        Environment environment = Environment.system(Runnable::run, 1, notice -> {});
        database = new CatalogDatabase(root.resolve("catalog.db"), false);
        tables =
                new Committer(new JdbcCatalog("local", database, Location.of(root), storage, environment), environment);
        tables.catalog().createNamespace(List.of("db"), Map.of());
        engine = new Engine(
                new EngineSettings(null, 2, root.resolve("temp")), storage, new RowFileConverter(), environment);
        peer.setConf(new org.apache.hadoop.conf.Configuration());
        peer.initialize(
                "local",
                Map.of(
                        "uri",
                        "jdbc:sqlite:" + root.resolve("catalog.db"),
                        "warehouse",
                        "file:" + root,
                        "jdbc.schema-version",
                        "V1"));
    }

    @AfterEach
    void close() {
        peer.close();
        engine.close();
        database.close();
    }

    Job job(String name) {
        return new Job(tables, TableName.of("db", name), engine, new LocalTaskRunner(engine), Progress.silent());
    }

    PeerTable create(int version, String format) {
        Schema schema = new Schema(
                Types.NestedField.optional(1, "id", Types.IntegerType.get()),
                Types.NestedField.optional(2, "part", Types.StringType.get()));
        return new PeerTable(peer.createTable(
                TableIdentifier.of("db", "t"),
                schema,
                PartitionSpec.builderFor(schema).identity("part").build(),
                Map.of("format-version", String.valueOf(version), "write.format.default", format)));
    }

    PeerTable load(String name) {
        return new PeerTable(peer.loadTable(TableIdentifier.of("db", name)));
    }

    /** With every kind of delete that the version has. */
    PeerTable filled(int version, String format) throws IOException {
        PeerTable table = create(version, format);
        table.append("a", 1, 2, 3);
        table.append("a", 4, 5);
        table.append("b", 6, 7);
        table.append(null, 8);
        if (version > 1) {
            table.deleteFirstRows("a");
            table.deleteFirstRows("b");
            table.deleteKey("a", 2);
        }
        table.table()
                .newDelete()
                .deleteFromRowFilter(org.apache.iceberg.expressions.Expressions.isNull("part"))
                .commit();
        return table;
    }
}
