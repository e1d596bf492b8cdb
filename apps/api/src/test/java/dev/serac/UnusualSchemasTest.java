package dev.serac;

import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.core.internal.catalog.TableName;
import dev.serac.core.internal.commit.Committer;
import dev.serac.engine.internal.Footers;
import dev.serac.format.internal.metadata.Update;
import dev.serac.format.internal.parquet.ParquetColumn;
import dev.serac.internal.Warehouse;
import dev.serac.schema.Field;
import dev.serac.schema.Schema;
import dev.serac.schema.Type;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Schemas that Serac does not make and other engines do: names that differ only by case, and structs without fields. */
class UnusualSchemasTest extends TestWarehouse {
    @Test
    void aNameTakesTheTwinThatItSpells() {
        twins("");

        check("SELECT ab, AB, s.x, s.X, l[0].X FROM t", "1 | 100 | 10 | 11 | 13", "2 | 200 | 20 | 21 | 23");
        check("SELECT to_json(s) FROM t WHERE ab = 1", "{\"x\":10,\"X\":11}");
        check("SELECT to_json(named_struct('x', 1, 'X', 2))", "{\"x\":1,\"X\":2}");
        check("SELECT db.t.AB, t.s.X FROM db.t WHERE `AB` < 150", "100 | 11");
        check("SELECT ab.AB, ab.ab FROM t ab WHERE s.X = 21", "200 | 2");
        check("SELECT * EXCEPT (ab, s, l) FROM t", "100", "200");
        check("SELECT max(AB), max(ab), count(*) FROM t", "200 | 2 | 2");
        check("SELECT AB, q.ab, s.X FROM (SELECT * FROM t) q WHERE AB = 100", "100 | 1 | 11");
        check("WITH c AS (FROM t) SELECT AB FROM c UNION ALL SELECT ab FROM c", "100", "200", "1", "2");
        check("SELECT x.AB FROM t x JOIN t y ON x.AB = y.ab * 100 WHERE y.ab = 2", "200");
        check("SELECT AB FROM (SELECT 1 AS ab, 2 AS AB)", "2");
        check("SELECT v.AB FROM VALUES (1, 2) v(ab, AB)", "2");
        run("CREATE VIEW v AS SELECT AB FROM t");
        check("SELECT ab FROM v", "100", "200");
        assertThat(session.sql("FROM t").columns()).extracting(Field::name).containsExactly("ab", "AB", "s", "l");
        assertThat(session.sql("SELECT s FROM t").columns().get(0).type().children())
                .extracting(Field::name)
                .containsExactly("x", "X");

        assertThat(refusal("SELECT Ab FROM t")).contains("'Ab' could mean", "t.ab or", "t.AB");
        assertThat(refusal("UPDATE t SET Ab = 1")).contains("could mean any of");
        assertThat(scans("FROM t WHERE AB = 200")).containsExactly("t 1/1");
        assertThat(scans("FROM t WHERE s.X = 10")).containsExactly("t 0/2");
        assertThat(scans("FROM t WHERE s.x = 10")).containsExactly("t 1/1");
    }

    @Test
    void anotherTablesColumnIsNotTakenForATwin() {
        twins("");
        run("CREATE TABLE u AS SELECT 100 AS ab");

        check("SELECT ab FROM t WHERE AB IN (SELECT AB FROM u)", "1");
        check("SELECT ab FROM t WHERE AB IN (SELECT AB FROM (FROM u))", "1");
        check("SELECT ab FROM u WHERE ab IN (SELECT ab FROM t)");
        check("SELECT ab FROM t WHERE EXISTS (FROM u WHERE u.AB = t.AB)", "1");
        check("SELECT t.ab, u.AB FROM t JOIN u ON t.AB = u.ab", "1 | 100");
        assertThat(refusal("SELECT AB FROM t, u")).contains("could mean", "t.AB", "u.ab");
        assertThat(refusal("DELETE FROM t WHERE ab IN (SELECT ab FROM t, u)")).contains("could mean");
        run("DELETE FROM t WHERE AB IN (SELECT AB FROM (SELECT u.ab FROM t, u))");
        check("SELECT ab FROM t", "2");
    }

    @ParameterizedTest
    @CsvSource({"copy-on-write, parquet", "merge-on-read, parquet", "merge-on-read, orc", "copy-on-write, avro"})
    void twinsAreChangedApart(String mode, String format) {
        twins(properties(mode, format));

        run("""
            DELETE FROM t WHERE AB < 50;
            INSERT INTO t BY NAME SELECT 3 AS ab, 300 AS AB, named_struct('X', 31, 'x', 30) AS s, array() AS l;
            INSERT INTO t (AB, ab) VALUES (400, 4);
            INSERT INTO t BY NAME SELECT 500 AS AB, 5 AS ab;
            UPDATE t SET AB = AB + ab, ab = -ab, s.X = s.x WHERE AB = 200;
            DELETE FROM t WHERE s.X = 11;
            MERGE INTO t USING (SELECT 4 AS ab, 444 AS AB UNION ALL SELECT 6, 600) n ON t.ab = n.ab
              WHEN MATCHED THEN UPDATE SET AB = n.AB WHEN NOT MATCHED THEN INSERT (ab, AB) VALUES (n.ab, AB);
            MERGE INTO t USING (FROM t WHERE ab = 3) n ON t.AB = n.AB WHEN MATCHED THEN UPDATE SET *;
            MERGE INTO t USING (SELECT AB FROM t WHERE ab = 5) n ON t.AB = n.ab WHEN MATCHED THEN UPDATE SET ab = 55""");
        String[] expected = {
            "-2 | 202 | 20 | 20",
            "3 | 300 | 30 | 31",
            "4 | 444 | NULL | NULL",
            "55 | 500 | NULL | NULL",
            "6 | 600 | NULL | NULL"
        };
        String query = "SELECT ab, AB, s.x, s.X FROM t";
        check(query, expected);

        for (String how : List.of(
                "",
                "strategy => 'sort', sort_order => 'AB DESC', ",
                "strategy => 'sort', sort_order => 'zorder(AB, ab)', ")) {
            run("CALL system.rewrite_data_files(table => 't', " + how + "options => map('rewrite-all', 'true'))");
            check(query, expected);
        }
        check("CALL system.verify_table('t', deep => true)");
        check("SELECT ab FROM t.changes WHERE AB = 100 AND _change_type = 'DELETE'", "1");
        assertThat(serac.table("db.t").scan().select("AB").rows().toList())
                .extracting(row -> row.get("AB"))
                .containsExactlyInAnyOrder(202, 300, 444, 500, 600);
    }

    @Test
    void filesHaveTheTrueNamesOfTwins() {
        twins("");
        run(
                "ALTER TABLE t ADD PARTITION FIELD AB; ALTER TABLE t WRITE ORDERED BY ab; INSERT INTO t (ab, AB) VALUES (3, 300)");

        assertThat(Footers.read(pathOf(one("SELECT _file FROM t WHERE ab = 3"))).columns())
                .extracting(ParquetColumn::name)
                .containsExactly("ab", "AB", "s", "l");
        check("SELECT partition.AB FROM t.files WHERE spec_id = 1", "300");
    }

    @Test
    void aTableWithTwinsCanBeAltered() {
        twins("");

        run(
                "ALTER TABLE t ADD COLUMN n INT; ALTER TABLE t ALTER COLUMN AB TYPE BIGINT; ALTER TABLE t RENAME COLUMN s TO r");
        assertThat(refusal("ALTER TABLE t ADD COLUMN Ab INT")).contains("already");
        assertThat(refusal("ALTER TABLE t DROP COLUMN Ab")).contains("could mean any of");
        run("ALTER TABLE t RENAME COLUMN AB TO big; ALTER TABLE t DROP COLUMN r.x");
        check("SELECT AB, big, r.x FROM t", "1 | 100 | 11", "2 | 200 | 21");
    }

    @ParameterizedTest
    @CsvSource({
        "copy-on-write, parquet, INT",
        "merge-on-read, parquet, FIXED(1)",
        "merge-on-read, orc, INT",
        "copy-on-write, avro, INT"
    })
    void emptyStructsAreReadChangedAndCompacted(String mode, String format, String other) {
        run(
                "CREATE TABLE t (id INT, e STRUCT<gone: INT>, s STRUCT<n: INT, e: STRUCT<gone: INT>>, l ARRAY<STRUCT<gone: INT>>,"
                        + " m MAP<STRING, STRUCT<gone: INT>>, o " + other + ") " + properties(mode, format));
        run(
                "INSERT INTO t (id, e, s, l, m) VALUES (1, struct(1), struct(1, struct(1)), array(struct(1), NULL), map('k', struct(1))),"
                        + " (2, NULL, NULL, NULL, NULL), (3, NULL, NULL, NULL, NULL)");
        changeSchema(Map.of());

        run("""
            INSERT INTO t (id) VALUES (4);
            INSERT INTO t SELECT 5, e, s, l, m, o FROM t WHERE id = 1;
            UPDATE t SET id = 6 WHERE id = 2;
            DELETE FROM t WHERE id = 3;
            MERGE INTO t USING (FROM t WHERE id = 5) n ON t.id = n.id WHEN MATCHED THEN UPDATE SET *""");
        List<String> before = rows("FROM t ORDER BY id");
        run("CALL system.rewrite_data_files(table => 't', options => map('rewrite-all', 'true'))");
        run(
                "CALL system.rewrite_data_files(table => 't', strategy => 'sort', sort_order => 'id', options => map('rewrite-all', 'true'))");

        assertThat(rows("FROM t ORDER BY id")).isEqualTo(before);
        check("SELECT id FROM t WHERE e IS NULL", "4", "6");
        check(
                "SELECT id FROM t WHERE s.e IS NOT NULL AND l[0] IS NOT NULL AND l[1] IS NULL AND m['k'] IS NOT NULL",
                "1",
                "5");
        check("SELECT id FROM t.changes WHERE id = 4 AND _change_type = 'INSERT' LIMIT 1", "4");
        check("CALL system.verify_table('t', deep => true)");
        Table table = serac.table("db.t");
        table.append(table.scan().rows().toList());
        check("SELECT count(*), count(e) FROM t", "8 | 4");
    }

    private static String properties(String mode, String format) {
        return "TBLPROPERTIES ('format-version' = '3', 'write.format.default' = '" + format + "', "
                + MERGE_ON_READ.replace("merge-on-read", mode) + ")";
    }

    /** Two files of a table with the columns ab and AB, and the fields x and X in a struct and in a list. */
    private void twins(String properties) {
        run("CREATE TABLE t (ab INT, big INT, s STRUCT<x: INT, y: INT>, l ARRAY<STRUCT<x: INT, y: INT>>) "
                + properties);
        run("INSERT INTO t VALUES (1, 100, struct(10, 11), array(struct(12, 13)));"
                + " INSERT INTO t VALUES (2, 200, struct(20, 21), array(struct(22, 23)))");
        changeSchema(Map.of("big", "AB", "y", "X"));
    }

    /** Renames fields and drops those named gone, with none of Serac's checks. */
    private void changeSchema(Map<String, String> names) {
        Warehouse warehouse = (Warehouse) serac;
        new Committer(warehouse.catalogs().get("local"), warehouse.engine().environment())
                .apply(
                        TableName.of("db", "t"),
                        (base, attempt) -> List.of(
                                new Update.AddSchema(
                                        new Schema(1, changed(base.schema().columns(), names), List.of())),
                                new Update.SetCurrentSchema(1)));
    }

    private static List<Field> changed(List<Field> fields, Map<String, String> names) {
        return fields.stream()
                .filter(field -> !field.name().equals("gone"))
                .map(field -> {
                    Type type = field.type();
                    return field.withName(names.getOrDefault(field.name(), field.name()))
                            .withType(type.withChildren(changed(type.children(), names)));
                })
                .toList();
    }
}
