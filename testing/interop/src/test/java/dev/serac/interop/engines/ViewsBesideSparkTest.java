package dev.serac.interop.engines;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.data.Row;
import dev.serac.error.UnsupportedFeatureException;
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
    void aViewOfSparkRunsOnlyWhenItsDialectIsAllowed() {
        spark.execute("CREATE VIEW db.theirs (n, word) AS SELECT * FROM db.t WHERE id > 1");
        serac.execute("ALTER TABLE db.t ADD COLUMN later INT FIRST");

        assertThat(serac.listViews("db")).singleElement().asString().endsWith("theirs");
        assertThatThrownBy(() -> serac.execute("SELECT * FROM db.theirs"))
                .isInstanceOf(UnsupportedFeatureException.class)
                .hasMessageContaining("SET serac.view.dialects = 'spark'");
        assertThat(serac.sql("SET serac.view.dialects = 'spark'; SELECT word, n FROM db.theirs")
                        .toList())
                .containsExactly(Row.of("b", 2));
    }
}
