package dev.serac.interop.rewrite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.Serac;
import dev.serac.UpsertWriter;
import dev.serac.data.Row;
import dev.serac.format.internal.json.Json;
import dev.serac.format.internal.json.JsonObject;
import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.format.internal.manifest.ContentFileJson;
import dev.serac.format.internal.metadata.PartitionLayout;
import dev.serac.schema.PartitionSpec;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.StreamSupport;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.ContentFileParser;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.RewriteFiles;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.GenericFileWriterFactory;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.io.OutputFileFactory;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.util.JsonUtil;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Serac's rewrites while Apache Iceberg has a compaction under way. */
class PeerCompactionTest {
    private final JdbcCatalog peer = new JdbcCatalog();
    private Serac serac;

    @BeforeEach
    void open(@TempDir Path warehouse) {
        serac = Serac.open(warehouse);
        serac.createNamespace("db");
        peer.setConf(new Configuration());
        peer.initialize(
                "local",
                Map.of(
                        "uri",
                        "jdbc:sqlite:" + warehouse.resolve("catalog.db"),
                        "warehouse",
                        "file:" + warehouse,
                        "jdbc.schema-version",
                        "V1"));
    }

    @AfterEach
    void close() {
        peer.close();
        serac.close();
    }

    @ParameterizedTest
    @CsvSource({"2, false", "2, true", "3, false", "3, true"})
    void aConversionStopsTheCompactionThatWouldBringRowsBack(int version, boolean convert) throws IOException {
        create(version);
        RewriteFiles compaction = prepareCompaction();
        UpsertWriter writer = serac.table("db.t").upsertWriter("test");
        writer.delete(Row.named(List.of("id"), List.of(2)));
        assertThat(writer.commit(1)).isTrue();

        if (convert) {
            assertThat(serac.table("db.t").convertEqualityDeletes().execute().convertedDeleteFiles())
                    .isEqualTo(1);
            assertThatThrownBy(compaction::commit).isInstanceOf(ValidationException.class);
        } else {
            compaction.commit();
        }

        assertThat(records().stream().map(row -> row.getField("id"))).containsExactlyInAnyOrder(1, 3, 4);
        assertThat(serac.sql("SELECT id FROM db.t ORDER BY id").toList())
                .containsExactly(Row.of(1), Row.of(3), Row.of(4));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void aRewriteOfManifestsLetsItCommit(int version) throws IOException {
        create(version);
        RewriteFiles compaction = prepareCompaction();
        assertThat(serac.table("db.t").rewriteManifests().execute().rewrittenManifests())
                .isEqualTo(2);
        compaction.commit();
        assertThat(records()).hasSize(4);
    }

    @Test
    void filesInJsonGoBothWays() throws IOException {
        create(3);
        DataFile theirs = dataFiles().get(0);
        PartitionLayout layout = new PartitionLayout(new PartitionSpec(0, List.of()), List.of(), List.of());
        ContentFile ours = ContentFileJson.read(
                JsonObject.of(Json.parse(ContentFileParser.toJson(theirs, table().spec()), "file"), "file"),
                id -> layout);
        assertThat(ContentFileParser.fromJson(
                        JsonUtil.mapper().readTree(Json.write(ContentFileJson.write(ours, layout))), table().specs()))
                .satisfies(back -> assertThat(List.of(
                                back.location(),
                                back.firstRowId(),
                                back.lowerBounds(),
                                back.valueCounts(),
                                back.splitOffsets()))
                        .isEqualTo(List.of(
                                theirs.location(),
                                theirs.firstRowId(),
                                theirs.lowerBounds(),
                                theirs.valueCounts(),
                                theirs.splitOffsets())));
    }

    private void create(int version) {
        serac.execute("CREATE TABLE db.t (id INT NOT NULL) TBLPROPERTIES ('format-version' = '" + version
                + "'); INSERT INTO db.t VALUES (1), (2); INSERT INTO db.t VALUES (3), (4)");
        if (version > 1) {
            serac.execute("ALTER TABLE db.t SET IDENTIFIER FIELDS id");
        }
    }

    /** As Spark's does, it keeps the starting sequence number, and so takes no notice of new equality deletes. */
    private RewriteFiles prepareCompaction() throws IOException {
        Table table = table();
        DataWriter<Record> writer = new GenericFileWriterFactory.Builder(table)
                .build()
                .newDataWriter(OutputFileFactory.builderFor(table, 0, 0).build().newOutputFile(), table.spec(), null);
        try (writer) {
            writer.write(records());
        }
        RewriteFiles rewrite = table.newRewrite()
                .validateFromSnapshot(table.currentSnapshot().snapshotId())
                .dataSequenceNumber(table.currentSnapshot().sequenceNumber())
                .addFile(writer.toDataFile());
        dataFiles().forEach(rewrite::deleteFile);
        return rewrite;
    }

    private List<DataFile> dataFiles() throws IOException {
        try (CloseableIterable<FileScanTask> tasks =
                table().newScan().includeColumnStats().planFiles()) {
            return StreamSupport.stream(tasks.spliterator(), false)
                    .map(FileScanTask::file)
                    .toList();
        }
    }

    private List<Record> records() throws IOException {
        try (CloseableIterable<Record> records = IcebergGenerics.read(table()).build()) {
            return StreamSupport.stream(records.spliterator(), false).toList();
        }
    }

    private Table table() {
        return peer.loadTable(TableIdentifier.of("db", "t"));
    }
}
