package dev.serac.interop.upkeep;

import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.core.internal.scan.Scan;
import dev.serac.core.internal.scan.ScanPlanner;
import dev.serac.engine.internal.Workspace;
import dev.serac.engine.internal.port.DuckDbDataEngine;
import dev.serac.engine.internal.sql.Sql;
import dev.serac.format.internal.expr.Expr;
import dev.serac.maintenance.internal.upkeep.adopt.FileAddition;
import dev.serac.maintenance.internal.upkeep.adopt.FolderSnapshot;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.orc.GenericOrcReader;
import org.apache.iceberg.data.parquet.GenericParquetReaders;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.orc.ORC;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.util.PartitionUtil;
import org.apache.orc.OrcFile;
import org.apache.orc.TypeDescription;
import org.apache.orc.Writer;
import org.apache.orc.storage.ql.exec.vector.LongColumnVector;
import org.apache.orc.storage.ql.exec.vector.VectorizedRowBatch;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PeerAdoptionTest extends PeerCase {
    @ParameterizedTest
    @CsvSource({"parquet, true", "parquet, false", "orc, true", "orc, false"})
    void bothReadAndPruneFilesWithoutIdsAfterARename(String format, boolean existingTable) throws IOException {
        write(format, "part=a%2Fb", 1);
        write(format, "part=__HIVE_DEFAULT_PARTITION__", 2);
        if (existingTable) {
            create(3, format);
            new FileAddition(job("t"), format, root + "/source").execute();
        } else {
            new FolderSnapshot(job("t"), format, root + "/source").execute();
        }
        Table table = load("t").table();
        table.updateSchema().renameColumn("id", "key").commit();

        assertThat(read(table, format, Expressions.alwaysTrue()))
                .containsExactlyInAnyOrder("Record(1, a/b)", "Record(2, null)");
        assertThat(read(table, format, Expressions.equal("key", 2))).containsExactly("Record(2, null)");
        assertThat(read(table, format, Expressions.equal("part", "a/b"))).containsExactly("Record(1, a/b)");
        Scan scan = Scan.of(job("t").load());
        try (Stream<List<Object>> rows = new DuckDbDataEngine(engine)
                .read(
                        scan.table(),
                        new ScanPlanner(scan, storage, engine.environment())
                                .tasks()
                                .toList(),
                        scan.schema().columns(),
                        Expr.TRUE)) {
            assertThat(rows.map(Object::toString)).containsExactlyInAnyOrder("[1, a/b]", "[2, null]");
        }
    }

    private void write(String format, String folder, int id) throws IOException {
        Path file =
                Files.createDirectories(root.resolve("source").resolve(folder)).resolve("000000_0");
        if (format.equals("parquet")) {
            try (Workspace workspace = engine.serialWorkspace()) {
                workspace.execute(
                        "COPY (SELECT " + id + " AS id) TO " + Sql.string(file.toString()) + " (FORMAT parquet)");
            }
            return;
        }
        TypeDescription schema = TypeDescription.fromString("struct<id:int>");
        try (Writer writer = OrcFile.createWriter(
                new org.apache.hadoop.fs.Path(file.toString()),
                OrcFile.writerOptions(new Configuration()).setSchema(schema))) {
            VectorizedRowBatch batch = schema.createRowBatch();
            ((LongColumnVector) batch.cols[0]).vector[batch.size++] = id;
            writer.addRowBatch(batch);
        }
    }

    /** All rows of the files that planning keeps, read with the table's name mapping as the reference's engines do. */
    private static List<String> read(Table table, String format, Expression filter) throws IOException {
        NameMapping mapping = NameMappingParser.fromJson(table.properties().get("schema.name-mapping.default"));
        Schema schema = table.schema();
        List<String> rows = new ArrayList<>();
        try (CloseableIterable<FileScanTask> tasks =
                table.newScan().filter(filter).planFiles()) {
            for (FileScanTask task : tasks) {
                InputFile file = table.io().newInputFile(task.file());
                Map<Integer, ?> constants = PartitionUtil.constantsMap(task);
                try (CloseableIterable<Record> records = format.equals("parquet")
                        ? Parquet.read(file)
                                .project(schema)
                                .withNameMapping(mapping)
                                .createReaderFunc(
                                        stored -> GenericParquetReaders.buildReader(schema, stored, constants))
                                .build()
                        : ORC.read(file)
                                .project(schema.select("key"))
                                .withNameMapping(mapping)
                                .createReaderFunc(stored -> GenericOrcReader.buildReader(schema, stored, constants))
                                .build()) {
                    records.forEach(record -> rows.add(record.toString()));
                }
            }
        }
        return rows;
    }
}
