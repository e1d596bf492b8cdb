package dev.serac.sql.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The table function that takes DuckDB's own SQL. */
class DuckDbFunctionTest extends FarWarehouse {
    @Test
    void takesParametersVersionsAndMetadataTables() {
        serac.execute(
                "CREATE TABLE db.t AS SELECT 1 AS id; ALTER TABLE db.t CREATE TAG one; INSERT INTO db.t VALUES (2)");

        assertThat(
                        one(
                                "FROM duckdb('SELECT ?[1] + id, ?, map(?, ?) FROM db.t VERSION AS OF ?', array(5), 'it\\'s ?', 'k', -1.5, 'one')"))
                .isEqualTo("6 | it's ? | {k: -1.5}");
        assertThat(rows("FROM duckdb('FROM db.t TIMESTAMP AS OF ?', now() + INTERVAL 1 DAY)"))
                .containsExactly("1", "2");
        assertThat(one("SELECT n FROM duckdb('SELECT count(*) AS n FROM db.t.snapshots, db.t.tag_one')"))
                .isEqualTo("2");
        assertThatThrownBy(() -> rows("FROM duckdb('SELECT ?, ?', 1)")).hasMessageContaining("has 2 ? and is given 1");
    }

    @Test
    void takesWhatOnlyDuckDbHas() {
        serac.execute("CREATE TABLE db.t AS FROM VALUES ('a', 1), ('b', 2), ('b', 3) AS t(k, n)");

        assertThat(one("SELECT b, a FROM duckdb('PIVOT db.t ON k USING sum(n)')"))
                .isEqualTo("5 | 1");
        assertThat(one("FROM duckdb('SELECT CAST(? AS INTERVAL), ?::INTERVAL', '1 day', '2 days')"))
                .isEqualTo("1 day | 2 days");
    }

    @Test
    void anErrorPointsIntoItsText() {
        serac.execute("CREATE TABLE db.t AS SELECT 1 AS amount");

        assertThatThrownBy(() -> rows("FROM duckdb('SELECT 1\nFROM db.t WHERE 2 <= amont')"))
                .hasMessageStartingWith("Unknown column 'amont'. The nearest match is 'amount'.")
                .hasMessageContaining("At line 2, column 22:");
        assertThatThrownBy(() -> rows("FROM duckdb('SELECT ''é'', nope(amount) FROM db.t')"))
                .hasMessageContaining("At line 1, column 13:");
        assertThatThrownBy(() -> rows("FROM duckdb('SELECT amount FROM db.t WHERE amount 5')"))
                .hasMessageContaining("At line 1, column 38:");
        assertThatThrownBy(() -> rows("FROM duckdb('DROP TABLE db.t')")).hasMessageContaining("a query");
    }

    @Test
    void readsOnlyTheFilesAndColumnsThatAreUsed() {
        serac.execute("CREATE TABLE db.t PARTITIONED BY (part) LOCATION 's3://far/t'"
                + " AS SELECT id % 2 AS part, id % 7 AS small, sha1(string(id)) AS large FROM range(40000)");
        long stored = storedBytes("db.t");

        for (String query : new String[] {
            "FROM duckdb('SELECT sum(small) FROM db.t WHERE part = 1')",
            "SELECT sum(small) FROM duckdb('FROM db.t') WHERE part = 1"
        }) {
            assertThat(serac.sql("EXPLAIN " + query).rows().get(0).get("files_skipped"))
                    .isEqualTo(1L);
            fetchedBytes();
            assertThat(one(query)).isEqualTo("59998");
            assertThat(fetchedBytes()).as(query).isLessThan(stored / 4);
        }
    }

    @Test
    void aFailureLeavesNoFetchedFileBehind() throws IOException {
        far.create("s3://far/in/k=1/a.csv", "id\n1\n".getBytes(UTF_8));
        far.create("s3://far/in/_SUCCESS", "done".getBytes(UTF_8));
        assertThat(rows("FROM csv.`s3://far/in`")).containsExactly("1 | 1", "id | 1");
        assertThat(rows("FROM csv.`s3://far/in/k=*`")).containsExactly("1", "id");

        for (String query : new String[] {
            "FROM duckdb('SELECT nope FROM read_csv(''s3://far/in/k=1/a.csv'')')",
            "SELECT nope FROM read_csv('s3://far/in/k=1/a.csv')",
            "SELECT int(_c0) FROM csv.`s3://far/in`"
        }) {
            assertThatThrownBy(() -> rows(query)).hasMessageMatching("(?s).*'(nope|id)'.*");
            try (Stream<Path> left = Files.walk(temp)) {
                assertThat(left.filter(file ->
                                        file.toString().endsWith(".csv") || file.startsWith(temp.resolve("cache")))
                                .filter(file -> !file.startsWith(temp.resolve("far")) && !Files.isDirectory(file))
                                .filter(file -> file.toFile().length() > 0))
                        .as(query)
                        .isEmpty();
            }
        }
    }
}
