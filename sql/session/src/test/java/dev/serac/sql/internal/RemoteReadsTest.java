package dev.serac.sql.internal;

import static dev.serac.testkit.FarStorage.filesIn;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.core.internal.storage.Location;
import dev.serac.core.internal.storage.ScratchFolder;
import dev.serac.engine.internal.Footers;
import dev.serac.error.NotFoundException;
import dev.serac.error.SeracException;
import dev.serac.error.StorageException;
import dev.serac.format.internal.parquet.ParquetFooter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RemoteReadsTest extends FarWarehouse {
    private static final String SIXTEEN_COLUMNS = "FROM duckdb('SELECT range AS id, range % 4 AS part, "
            + IntStream.range(0, 14)
                    .mapToObj(i -> "CAST(hash(range, " + i + ") >> 1 AS BIGINT) AS c" + i)
                    .collect(joining(", "))
            + " FROM range(60000)')";
    private static final String SMALL_GROUPS = "'write.parquet.row-group-size-bytes' = '200000'";

    @Test
    void fetchesOnlyTheColumnsAndFilesThatAQueryNeedsAndThoseOnce() {
        serac.execute("CREATE TABLE db.t PARTITIONED BY (part) AS " + SIXTEEN_COLUMNS);
        far.takeFetched();
        String query = "SELECT bit_xor(c1), bit_xor(c9) FROM ";
        String expected = one(query + "(" + SIXTEEN_COLUMNS + ")");

        assertThat(one(query + "db.t")).isEqualTo(expected);
        assertThat(fetchedBytes()).isBetween(1L, storedBytes("db.t") / 6);
        assertThat(one(query + "db.t")).isEqualTo(expected);
        assertThat(one("SELECT bit_xor(c9) FROM db.t"))
                .isEqualTo(one("SELECT bit_xor(c9) FROM (" + SIXTEEN_COLUMNS + ")"));
        assertThat(one("SELECT count(*) FROM db.t")).isEqualTo("60000");
        assertThat(far.takeFetched()).isEmpty();

        assertThat(rows("SELECT * FROM db.t WHERE part = 2")).hasSize(15000);
        assertThat(far.takeFetched().keySet()).singleElement().asString().contains("/part=2/");

        reopen(100 * MEGABYTE);
        assertThat(one(query + "db.t")).isEqualTo(expected);
        assertThat(far.takeFetched()).as("in the next process").isEmpty();
    }

    @Test
    void takesEveryColumnThatAQueryUsesWithoutNamingIt() {
        String source = "SELECT id AS a, id * 2 AS b, 'x' || id AS c, named_struct('p', id, 'q', 7) AS s FROM range(5)";
        serac.execute("CREATE TABLE db.t AS " + source);
        for (String query : List.of(
                "SELECT CAST(struct(*) AS STRING) FROM $ AS t",
                "SELECT hash(* EXCEPT (a)) FROM $ AS t",
                "FROM duckdb('SELECT CAST(t AS STRING) FROM $ AS t')",
                "FROM duckdb('SELECT max(COLUMNS(''^[ab]$'')) FROM $ AS t')",
                "SELECT y FROM $ AS t(x, y, z, w)",
                "FROM duckdb('SELECT #2 FROM $ AS t')",
                "SELECT a FROM (SELECT DISTINCT * FROM $ AS t)",
                "SELECT count(*) FROM $ AS t NATURAL JOIN (SELECT 4 AS b)",
                "SELECT a FROM (FROM $ AS t EXCEPT FROM $ AS u WHERE b > 4)",
                "SELECT s.q FROM $ AS t WHERE EXISTS (SELECT 1 FROM $ AS u WHERE u.b = t.a)",
                "WITH w AS (FROM $ AS t) SELECT l.c, r.s.p FROM w l JOIN w r ON l.a = r.b",
                "WITH RECURSIVE r(n) AS (SELECT 1L UNION ALL SELECT b FROM r JOIN $ AS t ON a = n) FROM r",
                "SELECT c FROM $ AS t ORDER BY b DESC LIMIT 1",
                "SELECT c FROM (SELECT *, row_number() OVER (ORDER BY b) AS n FROM $ AS t) WHERE n = 2",
                "SELECT column_name, max FROM (SUMMARIZE FROM $ AS t)",
                "FROM (SELECT a, b, c FROM $ AS t) PIVOT (sum(b) FOR c IN ('x1', 'x2'))")) {
            assertThat(rows(query.replace("$ ", "db.t ")))
                    .as("%s", query)
                    .isNotEmpty()
                    .containsExactlyInAnyOrderElementsOf(rows(query.replace(
                            "$ ",
                            "("
                                    + (query.contains("duckdb")
                                            ? source.replace("'", "''").replace("range(5)", "range(5) r(id)")
                                            : source)
                                    + ") ")));
        }
    }

    @Test
    void learnsTheColumnsOfAWideTable() {
        serac.execute("CREATE TABLE db.t AS SELECT "
                + IntStream.range(0, 600).mapToObj(i -> i + " AS c" + i).collect(joining(", ")));
        assertThat(serac.sql("SELECT * FROM db.t").rows())
                .singleElement()
                .satisfies(row -> IntStream.range(0, 600)
                        .forEach(i -> assertThat(row.get(i)).isEqualTo(i)));
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void skipsRowGroupsAndKeepsPositions(int version) {
        serac.execute("CREATE TABLE db.t TBLPROPERTIES ('format-version' = '" + version
                + "', 'write.delete.mode' = 'merge-on-read', " + SMALL_GROUPS + ") AS " + SIXTEEN_COLUMNS);
        far.takeFetched();
        assertThat(one("SELECT id, _pos, c3 FROM (SELECT *, _pos FROM db.t WHERE id = 41000)"))
                .isEqualTo(one("SELECT id, id, c3 FROM (" + SIXTEEN_COLUMNS + ") WHERE id = 41000"));
        assertThat(fetchedBytes()).isLessThan(storedBytes("db.t") / 20);

        serac.execute("DELETE FROM db.t WHERE id IN (41000, 45001)");
        assertThat(rows("SELECT id FROM db.t WHERE id BETWEEN 40999 AND 41001")).containsExactly("40999", "41001");
        assertThat(one("SELECT count(*), sum(id) FROM db.t")).isEqualTo("59998 | " + (59999L * 30000 - 86001));
        far.takeFetched();
        one("SELECT count(*), sum(id) FROM db.t");
        assertThat(far.takeFetched()).as("deletes are kept too").isEmpty();
    }

    @Test
    void stopsFetchingWhenALimitIsReached() {
        serac.execute("CREATE TABLE db.t TBLPROPERTIES (" + SMALL_GROUPS + ") AS "
                + SIXTEEN_COLUMNS.replace("60000", "200000"));
        far.takeFetched();
        assertThat(rows("SELECT * FROM db.t LIMIT 3")).hasSize(3);
        assertThat(fetchedBytes()).isLessThan(storedBytes("db.t") / 4);
    }

    @Test
    void totalsLimitsAndJoinsLeaveFilesUntouched() {
        serac.execute("CREATE TABLE db.t PARTITIONED BY (part) AS SELECT id, id div 10 AS part FROM range(80);"
                + "CREATE TABLE db.keys AS SELECT 42 AS k");
        far.takeFetched();

        assertThat(one("SELECT count(*), max(id) FROM db.t")).isEqualTo("80 | 79");
        assertThat(far.takeFetched()).isEmpty();
        assertThat(one("SELECT part FROM db.t JOIN db.keys ON id = k")).isEqualTo("4");
        assertThat(far.takeFetched().keySet()).hasSize(2).anyMatch(file -> file.contains("/part=4/"));
        assertThat(rows("FROM db.t WHERE part <> 4 LIMIT 11")).hasSize(11);
        assertThat(far.takeFetched()).hasSize(2);
    }

    @Test
    void scansJoinsChangesAndCompactsATableOfManyTimesTheCache() {
        serac.execute(
                "CREATE TABLE db.t TBLPROPERTIES ('format-version' = '3', 'write.delete.mode' = 'merge-on-read', 'write.target-file-size-bytes' = '3000000', "
                        + SMALL_GROUPS + ") AS " + SIXTEEN_COLUMNS.replace("60000", "100000"));
        reopen(2 * MEGABYTE);
        assertThat(storedBytes("db.t")).isGreaterThan(5 * 2 * MEGABYTE);
        String digest = "SELECT count(*), sum(hash(*)) FROM ";
        String model = "(" + SIXTEEN_COLUMNS.replace("60000", "100000") + ")";
        assertThat(one(digest + "db.t")).isEqualTo(one(digest + model));
        assertThat(one("SELECT count(*) FROM db.t l JOIN db.t r ON l.c1 = r.c1 AND l.c2 = r.c2"))
                .isEqualTo("100000");

        serac.execute("DELETE FROM db.t WHERE c0 % 10 = 0; UPDATE db.t SET part = 9 WHERE c1 % 1000 = 0");
        String changed = one(digest + "(SELECT id, if(c1 % 1000 = 0, 9, part), * EXCEPT (id, part) FROM " + model
                + " WHERE c0 % 10 <> 0)");
        String lineage = one("SELECT sum(hash(id, _row_id)) FROM db.t");
        for (String strategy : List.of(
                "strategy => 'binpack'",
                "strategy => 'sort', sort_order => 'c5'",
                "strategy => 'sort', sort_order => 'zorder(c5, c6)'")) {
            String before = one("SELECT min(file_path) FROM db.t.data_files");
            serac.execute("CALL system.rewrite_data_files(table => 'db.t', " + strategy
                    + ", options => map('rewrite-all', 'true'))");
            assertThat(rows("SELECT file_path FROM db.t.data_files")).doesNotContain(before);
            assertThat(one(digest + "db.t")).isEqualTo(changed);
            assertThat(one("SELECT sum(hash(id, _row_id)) FROM db.t")).isEqualTo(lineage);
        }
        assertThat(filesIn(temp.resolve("cache")).stream()
                        .mapToLong(file -> file.toFile().length())
                        .sum())
                .isBetween(1L, 2 * MEGABYTE);
    }

    @Test
    void namesTheSizeThatIsNeededWhenOneRowGroupDoesNotFit() {
        serac.execute("CREATE TABLE db.t AS " + SIXTEEN_COLUMNS);
        reopen(MEGABYTE);
        assertThatThrownBy(() -> rows("SELECT * FROM db.t"))
                .isInstanceOf(StorageException.class)
                .hasMessageContaining("Raise --cache-size to at least 7MB");
        assertThat(one("SELECT count(id) FROM db.t")).isEqualTo("60000");
    }

    @Test
    void failsRatherThanEndsWhenALateWaveCannotBeRead() throws IOException {
        serac.execute("CREATE TABLE db.t PARTITIONED BY (part) AS "
                + SIXTEEN_COLUMNS.replace("60000", "800000").replaceAll(", CAST.* AS c13", ""));
        reopen(MEGABYTE);
        forceWaves();
        List<String> files = rows("SELECT file_path FROM db.t.files");
        String last = files.get(files.size() - 1);
        byte[] bytes = Files.readAllBytes(far.pathOf(last));
        ParquetFooter footer = Footers.read(far.pathOf(last));
        int secondGroup = Math.toIntExact(footer.splitOffsets().get(1));
        Arrays.fill(bytes, secondGroup, secondGroup + 100, (byte) 0);
        Files.write(far.pathOf(last), bytes);
        reopen(8 * MEGABYTE);
        forceWaves();
        assertThatThrownBy(() -> rows("SELECT sum(id) FROM db.t")).isInstanceOf(SeracException.class);
        assertThatThrownBy(() -> serac.sql("SELECT id FROM db.t")).isInstanceOf(SeracException.class);

        Files.delete(far.pathOf(last));
        assertThatThrownBy(() -> rows("SELECT sum(part), sum(id) FROM db.t WHERE id < 5"))
                .isInstanceOf(NotFoundException.class)
                .hasMessageContaining(Location.fileName(last));
    }

    @Test
    void fetchesAgainWhatWasDamagedOrRemovedInTheCache() throws IOException {
        serac.execute("CREATE TABLE db.t AS " + SIXTEEN_COLUMNS);
        String answer = one("SELECT bit_xor(c1) FROM db.t");
        for (Path file : filesIn(temp.resolve("cache"))) {
            byte[] bytes = Files.readAllBytes(file);
            bytes[bytes.length / 2] ^= 1;
            Files.write(file, bytes);
        }
        reopen(100 * MEGABYTE);
        assertThat(one("SELECT bit_xor(c1) FROM db.t")).isEqualTo(answer);
        assertThat(fetchedBytes()).isGreaterThan(400_000);

        new ScratchFolder(temp.resolve("cache")).close();
        assertThat(one("SELECT bit_xor(c1) FROM db.t")).isEqualTo(answer);
    }

    @Test
    void aSecondProcessHasACacheOfItsOwnWhileItRuns() {
        serac.execute("CREATE TABLE db.t AS " + SIXTEEN_COLUMNS);
        String answer = one("SELECT bit_xor(c1) FROM db.t");
        List<Path> kept = filesIn(temp.resolve("cache"));
        try (SqlWarehouse second = builder().cacheSize(MEGABYTE).open()) {
            assertThat(second.sql("SELECT bit_xor(c1), max(c2) FROM db.t")
                            .rows()
                            .get(0)
                            .get(0))
                    .hasToString(answer);
        }
        assertThat(filesIn(temp.resolve("cache"))).containsExactlyInAnyOrderElementsOf(kept);
    }

    @Test
    void extremeValuesComeThroughWavesAsTheyAre() {
        serac.execute("""
                CREATE TABLE db.t (b BOOLEAN, i INT, l BIGINT, f FLOAT, d DOUBLE, n DECIMAL(38,10), m DECIMAL(4,2), day DATE, at_time TIME,
                    ts TIMESTAMP, ntz TIMESTAMP_NTZ, ns TIMESTAMP_NS, zns TIMESTAMPTZ_NS, s STRING, u UUID, bin BINARY, fix FIXED(2), v VARIANT,
                    g GEOMETRY, nothing UNKNOWN) TBLPROPERTIES ('format-version' = '3');
                INSERT INTO db.t VALUES
                    (true, -2147483648, -9223372036854775808, 'NaN'::FLOAT, -0.0::DOUBLE * 1, -9999999999999999999999999999.9999999999, -99.99,
                        DATE '1500-02-28', TIME '23:59:59.999999', TIMESTAMP '1500-01-01 00:00:00.000001', TIMESTAMP_NTZ '1969-12-31 23:59:59.999999',
                        '1969-12-31 23:59:59.999999999'::TIMESTAMP_NS, '1969-12-31 23:59:59.999999999+00'::TIMESTAMPTZ_NS, 'a' || chr(0) || '😀"\\\\',
                        'f0000000-0000-0000-0000-000000000001'::UUID, X'00FF', X'FF00', to_variant_object(named_struct('when', DATE '2020-01-02', 'cost', 1.50, 'raw', X'00')),
                        st_geomfromtext('POINT Z (0.1 2 3)'), NULL),
                    (false, 0, 9223372036854775807, 1.4e-45::FLOAT, '-Infinity'::DOUBLE, 0.0000000001, 0, DATE '9999-12-31', TIME '00:00:00',
                        TIMESTAMP '9999-12-31 23:59:59.999999', NULL, NULL, NULL, '', NULL, X'', NULL, 'null'::VARIANT, NULL, NULL);
                INSERT INTO db.t (b) VALUES (NULL);
                CREATE TABLE db.nested TBLPROPERTIES ('format-version' = '3') AS
                    SELECT array(r, NULL) AS list, map(coalesce(s, 'none'), r) AS map, if(b, r, NULL) AS struct, filter(array(1), x -> b) AS few
                    FROM (SELECT b, s, struct(* EXCEPT (nothing)) AS r FROM db.t);
                """);
        serac.execute(
                "CREATE VIEW db.kinds AS SELECT schema_of_variant(v:when) AS a, schema_of_variant(v:cost) AS b FROM db.t");
        List<String> queries = List.of(
                "FROM db.t",
                "FROM db.nested",
                "FROM db.kinds",
                "SELECT schema_of_variant(struct.v:cost) FROM db.nested");
        List<List<String>> direct = queries.stream().map(this::rows).toList();
        forceWaves();
        try (TestSession session = serac.session()) {
            assertThat(queries.stream().map(this::rows).toList()).isEqualTo(direct);
            session.execute(
                    "SET TIME ZONE 'America/New_York'; CREATE TABLE db.copy TBLPROPERTIES ('format-version' = '3') AS FROM db.nested");
        }
        assertThat(rows("FROM db.copy")).containsExactlyInAnyOrderElementsOf(direct.get(1));
    }
}
