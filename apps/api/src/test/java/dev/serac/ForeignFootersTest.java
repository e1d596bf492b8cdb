package dev.serac;

import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.core.internal.catalog.TableName;
import dev.serac.core.internal.commit.Committer;
import dev.serac.core.internal.commit.Destination;
import dev.serac.core.internal.commit.FileChange;
import dev.serac.core.internal.commit.Read;
import dev.serac.core.internal.data.PositionDeletes;
import dev.serac.core.internal.scan.Manifests;
import dev.serac.core.internal.scan.Scan;
import dev.serac.engine.internal.Engine;
import dev.serac.engine.internal.Workspace;
import dev.serac.engine.internal.port.DuckDbDataEngine;
import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metrics.Metrics;
import dev.serac.format.internal.metrics.SortedIdMap;
import dev.serac.format.internal.puffin.PositionSet;
import dev.serac.format.internal.value.Bytes;
import dev.serac.format.internal.value.ValueBytes;
import dev.serac.internal.Warehouse;
import dev.serac.maintenance.Repair;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Util;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Parquet files whose footers are unusual or wrong, and tables that took such footers at their word. */
class ForeignFootersTest extends TestWarehouse {
    private static final String SIX_ROWS = "SELECT range AS id FROM range(1, 7)";
    private static final String HIGH = "SELECT 9223372036854775813::UBIGINT + range::UBIGINT AS k FROM range(2)";

    @Test
    void unsignedValuesGetTrueBounds() throws IOException {
        adopt("t", file(HIGH, footer -> {}), "");

        check("SELECT count(*) FROM t WHERE k > 0", "2");
        assertThat(scans("SELECT k FROM t WHERE k < 100")).containsExactly("t 0/1");
        run("DELETE FROM t WHERE k < 100");
        check("SELECT k FROM t", "9223372036854775813", "9223372036854775814");
        check("CALL system.verify_table('t', deep => true)");
    }

    @ParameterizedTest
    @ValueSource(longs = {0, 2, 9})
    void rowsAreCountedInTheRowGroups(long total) throws IOException {
        adopt("t", file(SIX_ROWS, footer -> footer.setNum_rows(total)), "");

        check("SELECT count(*) FROM t", "6");
        run("DELETE FROM t WHERE id IN (1, 3)");
        check("SELECT id FROM t", "2", "4", "5", "6");
        check("CALL system.verify_table('t', deep => true)");
    }

    @Test
    void decimalsThatAWriterOrderedBySignedBytesAreAllFound() throws IOException {
        // To that writer, the last byte of 200 is negative.
        adopt(
                "t",
                file("SELECT unnest([1, 200, 300])::DECIMAL(30, 0) AS d", footer -> {
                    footer.setCreated_by("parquet-cpp version 1.5.1-SNAPSHOT");
                    byte[] low = ByteBuffer.allocate(16).putLong(8, 200).array();
                    statisticsOf(footer).setMin_value(low).setMin(low);
                }),
                "");

        check("SELECT d FROM t WHERE d < 100", "1");
        run("DELETE FROM t WHERE d > 100");
        check("SELECT d FROM t", "1");
    }

    @Test
    void aWrongBoundDeletesNothingAndIsMended() throws IOException {
        adoptWrongly(file(HIGH, footer -> {}), "", file -> {
            Metrics own = file.metrics();
            return file.withMetrics(new Metrics(
                    own.columnSizes(),
                    own.valueCounts(),
                    own.nullCounts(),
                    own.nanCounts(),
                    decimalBound(Long.MIN_VALUE + 5),
                    decimalBound(Long.MIN_VALUE + 6)));
        });

        run("DELETE FROM t WHERE k < 100");
        check("SELECT k FROM t", "9223372036854775813", "9223372036854775814");

        assertThat(brokenRules()).containsExactly("column-bounds");
        run("CALL system.repair_table('t', confirm => true, deep => true)");
        assertThat(brokenRules()).isEmpty();
        check("SELECT count(*), min(k) FROM t WHERE k > 0", "2 | 9223372036854775813");
    }

    @ParameterizedTest
    @ValueSource(strings = {"copy-on-write", "merge-on-read"})
    void aWrongRowCountLosesNoRowAndIsMended(String mode) throws IOException {
        adoptWrongly(
                file(SIX_ROWS, footer -> footer.setNum_rows(2)),
                "'format-version', '3', 'write.delete.mode', '" + mode + "'",
                file -> withRows(file, 2));
        run("INSERT INTO t VALUES (7)");

        assertThat(refusal("DELETE FROM t WHERE id IN (1, 3)")).contains("6 rows", "--deep --repair");
        assertThat(refusal("SELECT id FROM t")).contains("--deep --repair");

        assertThat(brokenRules()).contains("record-count");
        run("CALL system.repair_table('t', confirm => true, deep => true)");
        assertThat(brokenRules()).isEmpty();
        check("SELECT count(*), count(DISTINCT _row_id) FROM t", "7 | 7");
        check("SELECT _row_id FROM t WHERE id = 7", "2");
        run("DELETE FROM t WHERE id IN (1, 5)");
        check("SELECT id FROM t", "2", "3", "4", "6", "7");
    }

    @Test
    void deletesBeyondAWrongRowCountStayInForce() throws IOException {
        adoptWrongly(
                file(SIX_ROWS, footer -> footer.setNum_rows(2)), "'format-version', '3'", file -> withRows(file, 2));
        Committer tables = committer();
        TableName name = TableName.of("db", "t");
        TableMetadata table = tables.load(name);
        Scan scan = Scan.ofBranch(table, "main");
        Engine engine = ((Warehouse) serac).engine().over(tables.catalog().storage());
        ContentFile data = onlyFileOf(table);
        PositionSet fifth = new PositionSet();
        fifth.add(4);
        List<ContentFile> vectors = new PositionDeletes(
                        table, engine.storage(), new DuckDbDataEngine(engine), engine.environment())
                .write(Map.of(data, fifth));
        tables.apply(
                name,
                FileChange.mergeOnReadDelete(
                        Destination.MAIN,
                        Read.of(scan, Read.Isolation.SERIALIZABLE),
                        new FileChange.Files(vectors, List.of(), List.of(data))));
        assertThat(brokenRules()).contains("record-count", "positions-in-file");

        Repair.Plan plan = serac.table("db.t").repair().deep(true).plan();
        assertThat(plan.remaining()).isEmpty();
        plan.commit();

        assertThat(brokenRules()).isEmpty();
        check("SELECT id FROM t", "1", "2", "3", "4", "6");
    }

    @ParameterizedTest
    @ValueSource(strings = {"DATE '1500-01-01'", "[TIMESTAMPTZ '1899-01-01 00:00:00+00']"})
    void earlyDatesInTheOldCalendarAreNotAdopted(String value) throws IOException {
        Path file = file(
                "SELECT DATE '1900-01-01' AS fine, " + value + " AS early",
                footer -> footer.addToKey_value_metadata(new KeyValue("org.apache.spark.version").setValue("2.4.8")));

        assertThat(refusal("CALL system.snapshot('parquet.`" + file.getParent() + "`', 'db.t')"))
                .contains("old calendar", "'early", "serac import");
    }

    @Test
    void nanIsAboveEveryNumberInFilesThatAQueryNames() throws IOException {
        Path file = file("SELECT range AS id, [1, 'NaN'::DOUBLE][range + 1] AS x FROM range(2)", footer -> {
            byte[] one = ValueBytes.encode(1.0);
            footer.getRow_groups()
                    .get(0)
                    .getColumns()
                    .get(1)
                    .getMeta_data()
                    .setStatistics(
                            new Statistics().setNull_count(0).setMin_value(one).setMax_value(one));
        });

        for (String source : List.of(
                "read_parquet('%s')",
                "parquet_scan(['%s'], filename = true) AS f", "read_parquet('%s' || '')", "'%s'", "parquet.`%s`")) {
            String from = " FROM " + source.formatted(file);
            check("SELECT id" + from + " WHERE x > 1", "1");
            check("SELECT id" + from + " WHERE x <= 1", "0");
        }
        check("SELECT data.id FROM '" + file + "' WHERE x > 1", "1");
        check("SELECT count(*) FROM read_parquet('" + file + "', can_have_nan = true)", "2");
    }

    private List<String> brokenRules() {
        return serac.table("db.t").verify().deep(true).ref("main").execute().findings().stream()
                .map(finding -> finding.rule())
                .toList();
    }

    private static Statistics statisticsOf(FileMetaData footer) {
        RowGroup group = footer.getRow_groups().get(0);
        return group.getColumns().get(0).getMeta_data().getStatistics();
    }

    private static SortedIdMap<Bytes> decimalBound(long value) {
        return SortedIdMap.of(Map.of(1, Bytes.wrap(ValueBytes.encode(BigDecimal.valueOf(value)))));
    }

    private static ContentFile withRows(ContentFile file, long rows) {
        return new ContentFile(
                file.content(),
                file.path(),
                file.format(),
                file.partition(),
                rows,
                file.sizeInBytes(),
                file.metrics(),
                file.layout(),
                file.scope(),
                null);
    }

    private void adopt(String table, Path file, String properties) {
        run("CALL system.snapshot('parquet.`" + file.getParent() + "`', 'db." + table + "', properties => map("
                + properties + "))");
    }

    /** Makes the table t of a file, under a wrong entry. */
    private void adoptWrongly(Path file, String properties, UnaryOperator<ContentFile> mistake) {
        adopt("sound", file, properties);
        run("CREATE TABLE t TBLPROPERTIES ('comment' = ''"
                + (properties.isEmpty() ? "" : ", " + properties.replaceAll("('[^']*'), ('[^']*')", "$1 = $2"))
                + ") AS FROM sound LIMIT 0");
        Committer tables = committer();
        TableMetadata sound = tables.load(TableName.of("db", "sound"));
        run("ALTER TABLE t SET TBLPROPERTIES ('schema.name-mapping.default' = '"
                + sound.nameMapping().toJson() + "')");
        ContentFile entry = onlyFileOf(sound);
        tables.apply(
                TableName.of("db", "t"),
                FileChange.append(Destination.MAIN, List.of(mistake.apply(entry.withFirstRowId(null)))));
    }

    private ContentFile onlyFileOf(TableMetadata table) {
        Manifests manifests = new Manifests(table, committer().catalog().storage());
        return manifests
                .liveEntries(manifests.of(table.currentSnapshot().orElseThrow()).get(0))
                .get(0)
                .file();
    }

    private Committer committer() {
        Warehouse warehouse = (Warehouse) serac;
        return new Committer(
                warehouse.catalogs().get("local"), warehouse.engine().environment());
    }

    /** A query's rows as a file without field ids, alone in its folder. */
    private Path file(String query, Consumer<FileMetaData> edit) throws IOException {
        Path file = Files.createDirectory(temp.resolve("in")).resolve("data.parquet");
        try (Workspace workspace = ((Warehouse) serac).engine().workspace(ZoneOffset.UTC)) {
            workspace.execute("COPY (" + query + ") TO '" + file + "'");
        }
        byte[] bytes = Files.readAllBytes(file);
        int length = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).getInt(bytes.length - 8);
        int start = bytes.length - 8 - length;
        FileMetaData footer = Util.readFileMetaData(new ByteArrayInputStream(bytes, start, length));
        edit.accept(footer);
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        out.write(bytes, 0, start);
        Util.writeFileMetaData(footer, out);
        out.write(ValueBytes.encode(out.size() - start));
        out.write(bytes, 0, 4);
        return Files.write(file, out.toByteArray());
    }
}
