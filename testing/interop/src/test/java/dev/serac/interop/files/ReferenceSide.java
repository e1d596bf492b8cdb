package dev.serac.interop.files;

import dev.serac.core.internal.storage.LocalStorage;
import dev.serac.format.internal.json.Json;
import dev.serac.format.internal.schema.SchemaJson;
import dev.serac.format.internal.schema.Schemas;
import dev.serac.schema.Field;
import dev.serac.schema.Schema;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionKey;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.GenericFileWriterFactory;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.InternalRecordWrapper;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.deletes.BaseDVFileWriter;
import org.apache.iceberg.deletes.EqualityDeleteWriter;
import org.apache.iceberg.deletes.PositionDelete;
import org.apache.iceberg.deletes.PositionDeleteWriter;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.OutputFileFactory;
import org.apache.iceberg.jdbc.JdbcCatalog;

/** A table in a warehouse's {@code catalog.db}, through Apache Iceberg. Rows go in and out as Serac's internal values. */
final class ReferenceSide implements Closeable {
    private static final TableIdentifier NAME = TableIdentifier.of("db", "t");

    private final JdbcCatalog catalog = new JdbcCatalog(properties -> new LocalFiles(), null, true);

    ReferenceSide(Path warehouse) {
        catalog.initialize(
                "local",
                Map.of(
                        "uri",
                        "jdbc:sqlite:" + warehouse.resolve("catalog.db"),
                        "warehouse",
                        warehouse.toString(),
                        "jdbc.schema-version",
                        "V1"));
    }

    /** @param identityColumn null for an unpartitioned table */
    void create(List<Field> columns, String identityColumn, Map<String, String> properties) {
        org.apache.iceberg.Schema schema = SchemaParser.fromJson(Json.write(
                SchemaJson.write(Schema.of(Schemas.assignIds(columns, new AtomicInteger()::incrementAndGet)))));
        catalog.createNamespace(Namespace.of("db"));
        catalog.createTable(
                NAME,
                schema,
                identityColumn == null
                        ? PartitionSpec.unpartitioned()
                        : PartitionSpec.builderFor(schema)
                                .identity(identityColumn)
                                .build(),
                properties);
    }

    Table table() {
        return catalog.loadTable(NAME);
    }

    /** Appends one file, so the rows must share a partition. */
    DataFile append(List<List<Object>> rows) throws IOException {
        Table table = table();
        List<Record> records = rows.stream()
                .map(row -> ReferenceValues.record(table.schema().asStruct(), row))
                .toList();
        PartitionKey partition = new PartitionKey(table.spec(), table.schema());
        if (table.spec().isPartitioned()) {
            partition.partition(new InternalRecordWrapper(table.schema().asStruct()).wrap(records.get(0)));
        }
        DataWriter<Record> writer = new GenericFileWriterFactory.Builder(table)
                .build()
                .newDataWriter(files(table).build().newOutputFile(), table.spec(), partition);
        try (writer) {
            writer.write(records);
        }
        table.newAppend().appendFile(writer.toDataFile()).commit();
        return writer.toDataFile();
    }

    void deleteKeys(int keyId, List<List<Object>> keys) throws IOException {
        Table table = table();
        org.apache.iceberg.Schema schema = table.schema().select(table.schema().findColumnName(keyId));
        EqualityDeleteWriter<Record> writer = new GenericFileWriterFactory.Builder(table)
                .equalityFieldIds(new int[] {keyId})
                .equalityDeleteRowSchema(schema)
                .build()
                .newEqualityDeleteWriter(files(table).build().newOutputFile(), table.spec(), null);
        try (writer) {
            keys.forEach(key -> writer.write(ReferenceValues.record(schema.asStruct(), key)));
        }
        table.newRowDelta().addDeletes(writer.toDeleteFile()).commit();
    }

    /** Hides one position of every data file. */
    void deletePosition(long position, boolean vectors) throws IOException {
        Table table = table();
        RowDelta delta =
                table.newRowDelta().validateFromSnapshot(table.currentSnapshot().snapshotId());
        for (DataFile file : dataFiles(org.apache.iceberg.expressions.Expressions.alwaysTrue())) {
            if (vectors) {
                BaseDVFileWriter writer = new BaseDVFileWriter(
                        files(table)
                                .format(org.apache.iceberg.FileFormat.PUFFIN)
                                .build(),
                        path -> null);
                try (writer) {
                    writer.delete(file.location(), position, table.spec(), file.partition());
                }
                writer.result().deleteFiles().forEach(delta::addDeletes);
            } else {
                PositionDeleteWriter<Record> writer = new GenericFileWriterFactory.Builder(table)
                        .build()
                        .newPositionDeleteWriter(files(table).build().newOutputFile(), table.spec(), file.partition());
                try (writer) {
                    writer.write(PositionDelete.<Record>create().set(file.location(), position));
                }
                delta.addDeletes(writer.toDeleteFile());
            }
        }
        delta.commit();
    }

    List<DataFile> dataFiles(Expression filter) throws IOException {
        List<DataFile> files = new ArrayList<>();
        try (CloseableIterable<FileScanTask> tasks =
                table().newScan().filter(filter).includeColumnStats().planFiles()) {
            tasks.forEach(task -> files.add(task.file()));
        }
        return files;
    }

    List<List<Object>> read(Expression filter) throws IOException {
        Table table = table();
        List<List<Object>> rows = new ArrayList<>();
        try (CloseableIterable<Record> records =
                IcebergGenerics.read(table).where(filter).build()) {
            records.forEach(
                    record -> rows.add(ReferenceValues.row(table.schema().asStruct(), record)));
        }
        return rows;
    }

    @Override
    public void close() {
        catalog.close();
    }

    private static OutputFileFactory.Builder files(Table table) {
        return OutputFileFactory.builderFor(table, 0, 0);
    }

    private static final class LocalFiles implements FileIO {
        private static final long serialVersionUID = 1L;

        @Override
        public InputFile newInputFile(String location) {
            return org.apache.iceberg.Files.localInput(location);
        }

        @Override
        public OutputFile newOutputFile(String location) {
            return org.apache.iceberg.Files.localOutput(location);
        }

        @Override
        public void deleteFile(String location) {
            new LocalStorage().delete(location);
        }

        @Override
        public Map<String, String> properties() {
            return Map.of();
        }
    }
}
