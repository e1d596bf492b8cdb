package dev.serac.sql.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.core.internal.catalog.TableName;
import dev.serac.format.internal.metadata.ViewMetadata;
import dev.serac.schema.Field;
import dev.serac.schema.Schema;
import dev.serac.schema.Types;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Views, the options of tables, and the text that describes both. */
class ViewStatementsTest extends SessionCase {
    @BeforeEach
    void write() {
        run("CREATE TABLE t (id INT, f FLOAT, s STRUCT<a: INT, b: INT>); INSERT INTO t VALUES (1, 0.5, (2, 3))");
    }

    @Test
    void eachDialectKeepsItsMeaning() {
        String query = "SELECT array(7, 8)[id] + CAST(0.5 AS INT) FROM t";
        store("ours", "serac", query, null);
        store("sparks", "spark", query, null);
        store("trinos", "trino", "SELECT [7, 8][id] FROM t", "hive");

        check("SELECT a.n, b.n FROM ours a, sparks b", "8 | 8");
        run("UPDATE t SET id = 0");
        check("FROM duckdb('SELECT a.n, b.n FROM ours a, sparks b')", "NULL | 7");
        assertThat(refusal("FROM trinos")).contains("SET serac.view.dialects = 'trino'");
        check("SET serac.view.dialects = 'trino'; UPDATE t SET id = 2; FROM trinos", "8");
    }

    @Test
    void aViewNeverTakesATableOfItsOwnCatalogForOneOfAnother() {
        store("qualified", "spark", "SELECT id FROM local.db.t", "spark_catalog");
        store("elsewhere", "spark", "SELECT id FROM t", "spark_catalog");

        check("CREATE NAMESPACE other; USE other; FROM db.qualified", "1");
        assertThat(refusal("FROM db.elsewhere")).contains("Unknown table 'db.t' in the catalog spark_catalog");
    }

    @Test
    void whatWouldChangeAViewsColumnsIsRefusedByName() {
        assertThat(refusal("CREATE VIEW w WITH SCHEMA EVOLUTION AS SELECT 1")).contains("support WITH SCHEMA");
        assertThat(refusal("ALTER VIEW w WITH SCHEMA BINDING")).contains("support WITH SCHEMA");
        assertThat(refusal("ALTER VIEW w AS SELECT 2")).contains("Use CREATE OR REPLACE VIEW");
    }

    @Test
    void aStarKeepsItsColumnsAndAReplacedViewForgetsThem() {
        run(
                "ALTER TABLE t RENAME COLUMN f TO `f,g`; CREATE VIEW v AS FROM t; ALTER TABLE t ADD COLUMN later INT FIRST");
        check("FROM v", "1 | 0.5 | {a: 2, b: 3}");

        run("CREATE OR REPLACE VIEW v (x, y, z) AS SELECT l.id, r.id, 2 * 3 FROM t l, t r");
        check("SELECT x, y, z FROM v", "1 | 1 | 6");
    }

    @Test
    void aColumnThatWouldChangeItsValuesIsRefused() {
        run("CREATE VIEW a AS SELECT id FROM t; CREATE VIEW b AS SELECT f FROM t; CREATE VIEW c AS SELECT s FROM t;"
                + " ALTER TABLE t ALTER COLUMN id TYPE BIGINT; ALTER TABLE t ALTER COLUMN f TYPE DOUBLE;"
                + " ALTER TABLE t ALTER COLUMN s.b FIRST");

        check("SELECT id, typeof(id) FROM a", "1 | int");
        assertThat(refusal("FROM b")).contains("now gives double for its column 'f'", "Replace the view");
        assertThat(refusal("FROM c")).contains("now gives struct<b:int,a:int>");
        run("ALTER TABLE t DROP COLUMN id");
        assertThat(refusal("FROM a")).contains("Unknown column 'id'").endsWith("In the view local.db.a.");
    }

    @Test
    void aTemporaryViewKeepsExactTypes() {
        run("CREATE TEMP VIEW v AS SELECT 1Y AS n, array(INTERVAL 2 DAY) AS spans");

        check("DESCRIBE v", "n | tinyint | NULL", "spans | array<interval day> | NULL");
        check("SELECT typeof(n), DATE '2026-01-01' + spans[0] FROM v", "tinyint | 2026-01-03");
        check("FROM duckdb('FROM v')", "1 | [INTERVAL '2' DAY]");
        assertThat(refusal("CREATE OR REPLACE TEMP VIEW v AS FROM v")).contains("refers to itself");
        check("SELECT n FROM v", "1");
    }

    @Test
    void optionsOfATableAreHonouredOrRefused() {
        String first = one("SELECT snapshot_id FROM t.snapshots");
        run("ALTER TABLE t CREATE BRANCH old; INSERT INTO t (id) VALUES (2)");

        check("SELECT id FROM t WITH ('branch' = 'old', 'split-size' = 1)", "1");
        check("SELECT id FROM t WITH (versionAsOf = '" + first + "')", "1");
        check("SELECT id FROM t WITH ('timestampAsOf' = '2200-01-01')", "1", "2");
        check("SELECT id, _change_type, _change_ordinal FROM t.changes", "1 | INSERT | 0", "2 | INSERT | 1");
        check("SELECT id FROM t.changes WITH ('start-snapshot-id' = '" + first + "')", "2");
        check("SELECT id FROM t.changes WITH ('end-snapshot-id' = '" + first + "')", "1");
        assertThat(refusal("FROM t WITH ('start-snapshot-id' = '" + first + "')"))
                .contains("local.db.t.changes");
        assertThat(refusal("FROM t WITH ('tag' = 'old')")).contains("'tag'", "versionAsOf");
        assertThat(refusal("FROM t VERSION AS OF 'main' WITH ('branch' = 'old')"))
                .contains("one way only");
        assertThat(refusal("WITH c AS (FROM t) FROM c WITH ('branch' = 'old')")).contains("options on a common table");
    }

    @Test
    void whatShowCreatePrintsMakesTheSameAgain() {
        run(
                "CREATE TABLE `odd``t` (`a b` STRUCT<`x.y`: INT COMMENT 'it\\'s', `from`: ARRAY<UUID>> COMMENT 'c:\\\\new\\n',"
                        + " `select` STRING DEFAULT '\\\\$\\{x}', n TIMESTAMP_NS DEFAULT '2020-01-01 00:00:00.000000001',"
                        + " d DOUBLE DEFAULT 0.1, b BOOLEAN DEFAULT true, g GEOGRAPHY('srid:4269', 'karney'), f FIXED(1) DEFAULT X'00')"
                        + " PARTITIONED BY (bucket(2, `a b`.`x.y`), `select`) COMMENT '\\\\'"
                        + " TBLPROPERTIES ('format-version' = '3', 'k\\\\' = 'v\\'');"
                        + "CREATE VIEW v (`a``b` COMMENT '\\\\t') COMMENT 'it\\'s' TBLPROPERTIES ('k' = '\\\\') AS SELECT '\\\\d'");
        store("old", "serac", "SELECT length('\\d')::INT + [1, 2][1]", null);

        for (String name : List.of("TABLE `odd``t`", "VIEW v", "VIEW old")) {
            String created = one("SHOW CREATE " + name);
            List<String> described = rows("DESCRIBE " + name.split(" ")[1]);
            List<String> before = rows("FROM " + name.split(" ")[1]);
            run("DROP " + name + (name.startsWith("TABLE") ? " PURGE; " : "; ") + created);
            assertThat(one("SHOW CREATE " + name)).isEqualTo(created);
            assertThat(rows("DESCRIBE " + name.split(" ")[1])).isEqualTo(described);
            assertThat(rows("FROM " + name.split(" ")[1])).isEqualTo(before);
        }
        check("SHOW TBLPROPERTIES v", "comment | it's", "k | \\");
        for (String column : List.of("`a b`", "g", "f")) {
            String type = rows("DESCRIBE `odd``t` " + column).get(2).replace("data_type | ", "");
            run("CREATE OR REPLACE TABLE u (c " + type + ") TBLPROPERTIES ('format-version' = '3')");
            check("DESCRIBE u", "c | " + type + " | NULL");
        }
    }

    private void store(String name, String dialect, String query, String catalog) {
        Schema schema = Schema.of(List.of(Field.optional("n", Types.INT).withId(1)));
        serac.get("local")
                .saveView(
                        TableName.of("db", name),
                        new ViewMetadata.Definition(schema, Map.of(dialect, query), catalog, List.of("db")),
                        Map.of(),
                        false);
    }

    @Test
    void aStoredViewNeverTakesATableForTheTemporaryViewThatHidesIt() {
        run("CREATE TEMPORARY VIEW t AS SELECT 9 AS id");
        assertThat(refusal("CREATE VIEW w AS FROM t")).contains("temporary view t");
        assertThat(refusal("CREATE VIEW w AS FROM duckdb('FROM t')")).contains("temporary view t");
        check("CREATE VIEW w AS FROM db.t; CREATE VIEW x AS FROM w; SELECT id FROM x", "1");
    }
}
