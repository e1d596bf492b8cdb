package dev.serac.interop.upkeep;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.PartitionKey;
import org.apache.iceberg.ReachableFileUtil;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.data.GenericFileWriterFactory;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.deletes.BaseDVFileWriter;
import org.apache.iceberg.deletes.EqualityDeleteWriter;
import org.apache.iceberg.deletes.PositionDelete;
import org.apache.iceberg.deletes.PositionDeleteWriter;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.io.OutputFileFactory;
import org.apache.iceberg.types.TypeUtil;

/** A table of an id and a part, as Apache Iceberg writes and reads it. */
record PeerTable(Table table) {
    DataFile write(String part, int... ids) throws IOException {
        DataWriter<Record> writer = new GenericFileWriterFactory.Builder(table)
                .build()
                .newDataWriter(files().build().newOutputFile(), table.spec(), partitionOf(part));
        try (writer) {
            Arrays.stream(ids).forEach(id -> writer.write(row(id, part)));
        }
        return writer.toDataFile();
    }

    void append(String part, int... ids) throws IOException {
        table.newAppend().appendFile(write(part, ids)).commit();
    }

    void deleteKey(String part, int id) throws IOException {
        EqualityDeleteWriter<Record> writer = new GenericFileWriterFactory.Builder(table)
                .equalityFieldIds(new int[] {1, 2})
                .equalityDeleteRowSchema(table.schema())
                .build()
                .newEqualityDeleteWriter(files().build().newOutputFile(), table.spec(), partitionOf(part));
        try (writer) {
            writer.write(row(id, part));
        }
        table.newRowDelta().addDeletes(writer.toDeleteFile()).commit();
    }

    /** Hides the first row of each data file of a part, with one delete file or one Puffin file for them all. */
    void deleteFirstRows(String part) throws IOException {
        List<String> paths = new ArrayList<>();
        try (CloseableIterable<FileScanTask> tasks = table.newScan()
                .filter(org.apache.iceberg.expressions.Expressions.equal("part", part))
                .planFiles()) {
            tasks.forEach(task -> paths.add(task.file().location()));
        }
        Collections.sort(paths);
        RowDelta delta =
                table.newRowDelta().validateFromSnapshot(table.currentSnapshot().snapshotId());
        if (TableUtil.formatVersion(table) >= 3) {
            BaseDVFileWriter writer =
                    new BaseDVFileWriter(files().format(FileFormat.PUFFIN).build(), path -> null);
            try (writer) {
                paths.forEach(path -> writer.delete(path, 0, table.spec(), partitionOf(part)));
            }
            writer.result().deleteFiles().forEach(delta::addDeletes);
        } else {
            PositionDeleteWriter<Record> writer = new GenericFileWriterFactory.Builder(table)
                    .build()
                    .newPositionDeleteWriter(files().build().newOutputFile(), table.spec(), partitionOf(part));
            try (writer) {
                paths.forEach(
                        path -> writer.write(PositionDelete.<Record>create().set(path, 0)));
            }
            delta.addDeletes(writer.toDeleteFile());
        }
        delta.commit();
    }

    /** The rows of every snapshot, with their lineage in version 3. */
    Map<Long, List<String>> history() throws IOException {
        Schema schema = TableUtil.formatVersion(table) < 3
                ? table.schema()
                : TypeUtil.join(
                        table.schema(),
                        new Schema(MetadataColumns.ROW_ID, MetadataColumns.LAST_UPDATED_SEQUENCE_NUMBER));
        Map<Long, List<String>> history = new HashMap<>();
        for (Snapshot snapshot : table.snapshots()) {
            List<String> rows = new ArrayList<>();
            try (CloseableIterable<Record> records = IcebergGenerics.read(table)
                    .useSnapshot(snapshot.snapshotId())
                    .project(schema)
                    .build()) {
                records.forEach(record -> rows.add(schema.columns().stream()
                        .map(column -> record.getField(column.name()))
                        .toList()
                        .toString()));
            }
            history.put(snapshot.snapshotId(), rows.stream().sorted().toList());
        }
        return history;
    }

    Set<String> reachedFiles() throws IOException {
        Set<String> files = new HashSet<>(ReachableFileUtil.metadataFileLocations(table, false));
        files.addAll(ReachableFileUtil.manifestListLocations(table));
        files.addAll(ReachableFileUtil.statisticsFilesLocations(table));
        for (Snapshot snapshot : table.snapshots()) {
            for (ManifestFile manifest : snapshot.allManifests(table.io())) {
                files.add(manifest.path());
                try (CloseableIterable<? extends org.apache.iceberg.ContentFile<?>> live =
                        snapshot.dataManifests(table.io()).contains(manifest)
                                ? ManifestFiles.read(manifest, table.io(), table.specs())
                                : ManifestFiles.readDeleteManifest(manifest, table.io(), table.specs())) {
                    live.forEach(file -> files.add(file.location()));
                }
            }
        }
        return files;
    }

    private Record row(int id, String part) {
        GenericRecord row = GenericRecord.create(table.schema());
        row.setField("id", id);
        row.setField("part", part);
        return row;
    }

    private PartitionKey partitionOf(String part) {
        PartitionKey key = new PartitionKey(table.spec(), table.schema());
        key.partition(row(0, part));
        return key;
    }

    private OutputFileFactory.Builder files() {
        return OutputFileFactory.builderFor(table, 0, 0);
    }
}
