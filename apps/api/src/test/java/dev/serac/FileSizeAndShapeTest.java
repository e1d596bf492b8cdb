package dev.serac;

import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.data.Row;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FileSizeAndShapeTest {
    private static final long TARGET = 700_000;

    @TempDir
    Path warehouse;

    private Serac serac;

    @BeforeEach
    void open() {
        serac = Serac.builder(warehouse).notices(notice -> {}).open();
    }

    @AfterEach
    void close() {
        serac.close();
    }

    @ParameterizedTest
    @CsvSource({"parquet,false", "parquet,true", "orc,false", "avro,false", "avro,true"})
    void filesMeetTheTargetSize(String format, boolean sorted) {
        serac.execute("CREATE TABLE t (n BIGINT, s STRING) TBLPROPERTIES ('write.format.default' = '" + format
                + "', 'write.target-file-size-bytes' = '" + TARGET + "')"
                + (sorted ? "; ALTER TABLE t WRITE ORDERED BY s" : ""));
        serac.execute("INSERT INTO t SELECT n, md5(CAST(n AS STRING)) FROM range(150000) AS r(n)");

        List<Object> sizes = column("SELECT file_size_in_bytes FROM t.files ORDER BY 1");
        assertThat(sizes).hasSizeGreaterThan(3);
        assertThat(sizes.subList(1, sizes.size()))
                .allSatisfy(size -> assertThat((Long) size).isBetween(TARGET * 8 / 10, TARGET * 12 / 10));
        assertThat(column("SELECT count(DISTINCT n) FROM t")).containsExactly(150000L);
        if (sorted) {
            assertThat(
                            column(
                                    "SELECT count(*) FROM (SELECT s, lag(s) OVER (ORDER BY _file, _pos) AS before FROM t) WHERE s < before"))
                    .containsExactly(0L);
        }
    }

    @Test
    void geometryFilesArePrunedByTheirBoxes() {
        serac.execute("""
                CREATE TABLE t (id INT, g GEOMETRY) TBLPROPERTIES ('format-version' = '3');
                INSERT INTO t VALUES (1, 'POINT (1 1)'), (2, 'LINESTRING (2 2, 4 4)'), (3, NULL);
                INSERT INTO t VALUES (4, 'POINT (50 50)')""");

        assertThat(column("SELECT st_astext(g) FROM t WHERE st_intersects_box(g, 3, 3, 10, 10)"))
                .containsExactly("LINESTRING (2 2, 4 4)");
        assertThat(filesRead("st_intersects_box(g, 3, 3, 10, 10)")).isEqualTo(1);
        assertThat(column("SELECT id FROM t WHERE NOT st_intersects_box(g, 3, 3, 10, 10)"))
                .containsExactlyInAnyOrder(1, 4);
    }

    @Test
    void geographyFilesArePrunedAcrossTheAntimeridian() {
        serac.execute("""
                CREATE TABLE t (id INT, g GEOGRAPHY) TBLPROPERTIES ('format-version' = '3');
                INSERT INTO t VALUES (1, 'POINT (179 -17)'), (2, 'POINT (-179 -16)');
                INSERT INTO t VALUES (3, 'POINT (10 -17)')""");

        assertThat(column("SELECT id FROM t WHERE st_geog_intersects_box(g, 170, -20, -170, -10)"))
                .containsExactlyInAnyOrder(1, 2);
        assertThat(filesRead("st_geog_intersects_box(g, 170, -20, -170, -10)")).isEqualTo(1);
        assertThat(column("SELECT id FROM t WHERE st_geog_intersects_box(g, 0, -20, 20, -10)"))
                .containsExactly(3);
        assertThat(filesRead("st_geog_intersects_box(g, 0, -20, 20, -10)")).isEqualTo(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"parquet", "orc", "avro"})
    void variantsNestInStructsAndLists(String format) {
        serac.execute(
                "CREATE TABLE t (id INT, s STRUCT<v: VARIANT>, l ARRAY<VARIANT>) TBLPROPERTIES ('format-version' = '3', 'write.format.default' = '"
                        + format + "')");
        serac.execute(
                "INSERT INTO t SELECT 1, named_struct('v', parse_json('{\"a\":7}')), array(parse_json('[1]'), NULL); UPDATE t SET id = 2");

        assertThat(serac.sql("SELECT * FROM t").toList())
                .containsExactly(Row.of(2, Row.of("{\"a\":7}"), Arrays.asList("[1]", null)));
    }

    private long filesRead(String condition) {
        return serac.sql("EXPLAIN SELECT id FROM t WHERE " + condition)
                .toList()
                .get(0)
                .get("files_read", Long.class);
    }

    private List<Object> column(String query) {
        return serac.sql(query).toList().stream().map(row -> row.get(0)).toList();
    }
}
