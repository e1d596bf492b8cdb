package dev.serac.interop.engines;

import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.data.Row;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ViewsBesideSparkTest extends BesideSpark {
    @BeforeEach
    void write() {
        serac.execute("CREATE TABLE db.t (id INT, v STRING); INSERT INTO db.t VALUES (1, 'a'), (2, 'b')");
    }

    @Test
    void sparkListsLoadsAndDropsOurView() {
        serac.execute(
                "CREATE VIEW db.ours AS SELECT id FROM db.t; CREATE OR REPLACE VIEW db.ours AS SELECT v FROM db.t WHERE id > 1");

        assertThat(spark.sql("SHOW VIEWS IN db"))
                .map(row -> row.get("viewName"))
                .containsExactly("ours");
        assertThat(spark.sql("SHOW TABLES IN db"))
                .map(row -> row.get("tableName"))
                .containsExactly("t");
        assertBothGive("SELECT * FROM db.ours", Row.of("b"));
        spark.execute("DROP VIEW db.ours");
        assertThat(serac.listViews("db")).isEmpty();
    }

    @Test
    void aViewOfSparkKeepsTheColumnsOfItsStar() {
        spark.execute("CREATE VIEW db.theirs (n, word) AS SELECT * FROM db.t WHERE id > 1");
        serac.execute("ALTER TABLE db.t ADD COLUMN later INT FIRST");

        assertThat(serac.listViews("db")).singleElement().asString().endsWith("theirs");
        assertThat(serac.sql("SELECT word, n FROM db.theirs").toList()).containsExactly(Row.of("b", 2));
    }

    @Test
    void aViewMeansTheSameWhoeverMadeIt() {
        String query =
                " (first, small, bucket, escaped COMMENT 'c') AS SELECT split(v || '-x', '-')[0], CAST(id + 0.5 AS TINYINT),"
                        + " system.bucket(4, id), length('\\\\d\\n') FROM t WHERE v RLIKE \"^b\"";
        serac.execute("USE db; CREATE VIEW ours" + query + "; CREATE VIEW ours_above AS SELECT * FROM db.ours");
        spark.execute("USE db");
        spark.execute("CREATE VIEW theirs" + query);
        spark.execute("CREATE VIEW theirs_above AS SELECT * FROM ours_above");

        for (String view : List.of("ours", "theirs", "ours_above", "theirs_above")) {
            assertBothGive("SELECT first, small, bucket, escaped FROM db." + view, Row.of("b", 2, 0, 3));
        }
    }

    @Test
    void bothReadTheFilesThatSparkWrites() {
        spark.execute("INSERT OVERWRITE DIRECTORY '" + warehouse
                + "/out/k=1' USING parquet SELECT TIMESTAMP '2026-03-01 12:00:00Z' AS ts, 1Y AS n");
        String query = "SELECT typeof(ts), unix_seconds(ts), typeof(n), typeof(k) FROM parquet.`" + warehouse + "/out`";
        Row row = Row.of("timestamp", 1772366400L, "tinyint", "int");

        assertThat(spark.sql(query)).containsExactly(row);
        assertThat(serac.sql("SET TIME ZONE 'Asia/Tokyo'; " + query).toList()).containsExactly(row);
    }
}
