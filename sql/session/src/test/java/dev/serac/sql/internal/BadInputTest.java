package dev.serac.sql.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A refused statement says what is wrong in the user's terms, and changes nothing. */
class BadInputTest extends SessionCase {
    private static final String TABLES = """
        CREATE TABLE orders (id INT NOT NULL, amount DECIMAL(4,2), status STRING, at STRUCT<x: INT NOT NULL, y: INT>) PARTITIONED BY (status);
        INSERT INTO orders VALUES (1, 1.5, 'new', NULL), (2, 2.5, 'paid', NULL);
        CREATE TABLE src AS SELECT 1 AS id, 'x' AS note UNION ALL SELECT 1, 'y'""";

    /** Statements, each with the parts that its message must have after {@code =>}. */
    private void refuses(String cases) {
        run(TABLES);
        org.assertj.core.api.SoftAssertions.assertSoftly(softly -> cases.lines().forEach(line -> {
            int cut = line.lastIndexOf(" ==> ");
            String statement = line.substring(0, cut);
            softly.check(() -> assertThat(refusal(statement))
                    .as("%s", statement)
                    .contains(line.substring(cut + 5).split(" & ")));
        }));
        check("SELECT id, amount, status FROM orders", "1 | 1.5 | new", "2 | 2.5 | paid");
        check("SELECT count(*) FROM orders.snapshots", "1");
        check("SHOW TABLES", "db | orders | false", "db | src | false");
    }

    @Test
    void pointsAtASyntaxError() {
        run(TABLES);
        assertThat(refusal("SELECT 1;\nSELECT id\n  FROM orders WHERE id = = 1"))
                .endsWith("At line 3, column 26:\n    FROM orders WHERE id = = 1\n" + " ".repeat(27) + "^");
        assertThat(refusal("SELECT 'é🧊', nope FROM orders")).contains("line 1, column 14");
    }

    @Test
    void showsLineAndColumnForEachKindOfStatement() {
        refuses("""
            SELEC 1 ==> SELECT & column 1:
            SELECT (1 ==> not closed & column 8:
            SELECT 'a ==> not closed & column 8:
            SELECT id FROM orders WHERE ==> line 1 & ^
            SELECT id FROM orders ORDER id ==> column 29:
            SELECT id FROM ==> line 1 & ^
            CREATE TABLE n (id INTEGR) ==> INTEGR & column 20:
            CREATE TABLE n (id INT) PARTITIONED BY (dayz(id)) ==> day & column 41:
            ALTER TABLE orders ADD ==> column 23:
            INSERT INTO orders VALUES (1, 2 3, 'a', NULL) ==> column 33:
            INSERT INTO orders VALUES (1, , 'a', NULL) ==> line 1 & ^
            INSERT INTO orders SELECT FROM ==> line 1 & ^
            UPDATE orders SET id = 1 + WHERE id = 1 ==> line 1 & ^
            DELETE FROM orders WHERE id = 1 1 ==> column 33:
            DELETE orders ==> FROM & column 8:
            MERGE INTO orders t USING src s ON t.id = s.id ==> WHEN
            CALL system.rollback_to_snapshot('orders', 1, 2) ==> column 47:
            SELECT named_struct('a') ==> line 1
            COPY orders TO 'out.csv' ==> COPY""");
    }

    @Test
    void namesTheNearestMatch() {
        refuses("""
            SELECT * FROM ordrs ==> ordrs & db.orders
            INSERT INTO ordrs VALUES (1) ==> ordrs & db.orders
            DROP TABLE ordrs ==> ordrs & db.orders
            SELECT * FROM orders.snapshot ==> snapshots
            SELECT amont FROM orders ==> amont & amount & column 8:
            SELECT o.amont FROM orders o ==> amont & amount
            INSERT INTO orders (id, amont) VALUES (1, 2) ==> amont & amount
            UPDATE orders SET amont = 1 ==> amont & amount
            UPDATE orders SET amount = amont ==> amont & amount
            UPDATE orders SET amount = task ==> task
            DELETE FROM orders WHERE amont = 1 ==> amont & amount
            DELETE FROM orders WHERE position = 1 ==> position
            DELETE FROM orders o WHERE o.row_id = 1 ==> row_id
            MERGE INTO orders t USING src s ON t.id = s.source WHEN MATCHED THEN DELETE ==> source
            MERGE INTO orders t USING (SELECT 1 AS id) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET status = clause ==> clause
            MERGE INTO orders t USING (SELECT 7 AS id) s ON t.id = s.id WHEN NOT MATCHED THEN INSERT (id) VALUES (t.id) ==> line 1
            ALTER TABLE orders DROP COLUMN amont ==> amont & amount
            ALTER TABLE orders ADD PARTITION FIELD amont ==> amont & amount
            CALL system.rollback_to_snapshoot('orders', 1) ==> rollback_to_snapshot
            CALL system.rollback_to_snapshot(tabel => 'orders', snapshot_id => 1) ==> tabel & table
            SELECT * FROM orders VERSION AS OF 'mian' ==> mian & main
            SET spark.wap.idd = 1 ==> spark.wap.id
            USE dbb ==> dbb & 'db'""");
        String id = one("SELECT snapshot_id FROM orders.snapshots");
        String typo = id.substring(0, id.length() - 1);
        assertThat(refusal("SELECT * FROM orders VERSION AS OF " + typo)).contains(id);
        assertThat(refusal("CALL system.rollback_to_snapshot('orders', " + typo + ")"))
                .contains(id);
    }

    @Test
    void failsTheWholeStatementForOneBadValue() {
        refuses("""
            INSERT INTO orders VALUES (3, 1, 'a', NULL), (NULL, 1, 'b', NULL) ==> 'id' & NOT NULL
            INSERT INTO orders SELECT nullif(i, 299999), 1, i % 3, NULL FROM range(300000) r(i) ==> 'id' & NOT NULL
            INSERT INTO orders (status) VALUES ('a') ==> 'id' & NOT NULL
            INSERT INTO orders VALUES (3, 1, 'a', named_struct('x', NULL, 'y', 1)) ==> 'at.x'
            INSERT INTO orders VALUES (3, 100, 'a', NULL) ==> 100
            INSERT INTO orders SELECT 3000000000, 1, 'a', NULL ==> 'id' & 3000000000
            SELECT CAST(status AS INT) FROM orders WHERE id = 1 ==> 'new' & column 8:
            DELETE FROM orders WHERE id = 1 AND CAST(status AS DATE) IS NULL ==> 'new' & column 37:
            SELECT sum(id + 9223372036854775800) FROM orders ==> 18446744073709551603 & BIGINT
            UPDATE orders SET amount = id * 100D ==> 'amount' & 00.0
            CALL system.rewrite_data_files('orders', where => 'local.db.orders.id > 0 AND id = "x"') ==> 'x' & BIGINT
            ALTER TABLE orders ADD COLUMN n INT DEFAULT 1 IS NOT NULL NOT NULL ==> 'n' & BOOLEAN
            ALTER TABLE orders ADD COLUMN n INT DEFAULT 'x' ==> 'n' & 'x'
            INSERT INTO orders SELECT i, 1, 'a', NULL FROM range(2147483640, 2147483650) r(i) ==> 2147483648
            INSERT INTO orders SELECT note, 1, 'a', NULL FROM src ==> INT
            INSERT INTO orders VALUES (3, 1) ==> 2 values for 4 columns
            INSERT INTO orders SELECT 3, 1, 'a', NULL, 5 ==> 5 values for 4 columns
            INSERT INTO orders VALUES (3, 1, 'a', 5) ==> 'at'
            INSERT OVERWRITE orders SELECT NULL, 1, 'a', NULL ==> 'id'
            UPDATE orders SET id = NULL WHERE id = 2 ==> 'id'
            UPDATE orders SET amount = amount * 50 ==> 'amount' & 125
            UPDATE orders SET id = status ==> INT
            UPDATE orders SET at.y = 1 ==> 'at.x'
            UPDATE orders SET id = 1, id = 2 ==> twice
            UPDATE orders SET id = max(id) ==> aggregate
            UPDATE orders SET id = explode(array(5, 6)) ==> generator
            DELETE FROM orders WHERE status = 1 ==> INT
            MERGE INTO orders t USING src s ON t.id = s.id WHEN MATCHED THEN UPDATE SET status = note ==> 2 source rows
            MERGE INTO orders t USING src s ON false WHEN NOT MATCHED THEN INSERT * ==> 'amount'
            MERGE INTO orders t USING src s ON false WHEN NOT MATCHED THEN INSERT (id) VALUES (explode(array(5, 6))) ==> generator
            CREATE TABLE n AS SELECT CAST(note AS INT) AS i FROM src ==> INT
            CREATE OR REPLACE TABLE orders AS SELECT raise_error('no') AS i, 1 AS j ==> no
            CREATE TABLE n AS SELECT 1 AS a, 2 AS A ==> 'A'
            UPDATE orders SET status = *, id = 5 ==> star""");
    }

    @Test
    void refusesWhatTheSpecForbids() {
        refuses("""
            ALTER TABLE orders ALTER COLUMN amount TYPE DECIMAL(3,2) ==> amount
            ALTER TABLE orders ALTER COLUMN id TYPE STRING ==> id
            ALTER TABLE orders ADD COLUMN n INT NOT NULL ==> default
            ALTER TABLE orders ADD COLUMN n INT DEFAULT 1 ==> version 3
            ALTER TABLE orders ADD COLUMN n VARIANT ==> version 3
            ALTER TABLE orders ALTER COLUMN amount SET NOT NULL ==> amount
            ALTER TABLE orders DROP COLUMN status ==> partition
            ALTER TABLE orders SET TBLPROPERTIES ('format-version' = '1') ==> 1
            ALTER TABLE orders SET TBLPROPERTIES ('format-version' = '4') ==> 4
            ALTER TABLE orders SET TBLPROPERTIES ('write.delete.mode' = 'fast') ==> fast & merge-on-read
            ALTER TABLE orders SET TBLPROPERTIES ('write.target-file-size-bytes' = 'big') ==> big
            ALTER TABLE orders SET IDENTIFIER FIELDS amount ==> amount
            ALTER TABLE orders ADD PARTITION FIELD hour(id) ==> hour
            ALTER TABLE orders RENAME TO src ==> src
            CREATE TABLE orders (id INT) ==> exists
            CREATE TABLE n (id INT) PARTITIONED BY (bucket(0, id)) ==> 0
            CREATE TABLE n (t TIMESTAMP DEFAULT now()) TBLPROPERTIES ('format-version' = '3') ==> constant
            CREATE TABLE n (t DATE DEFAULT CAST(now() AS DATE)) TBLPROPERTIES ('format-version' = '3') ==> constant
            INSERT INTO orders.files SELECT 1 ==> files
            INSERT INTO orders.branch_nope VALUES (1, 1, 'a', NULL) ==> nope
            SELECT * FROM orders TIMESTAMP AS OF '1986-10-26 01:21:00' ==> 1986
            DROP NAMESPACE db ==> empty
            COMMIT ==> BEGIN""");
    }

    @Test
    void readOnlyRefusesEveryChange() {
        run(TABLES + "; CREATE VIEW v AS SELECT id FROM orders");
        String metadata = one("SELECT max(file) FROM orders.metadata_log_entries");
        reopen(folder, builder -> builder.readOnly(true));
        Stream.of(
                        "INSERT INTO src VALUES (1, 'a')",
                        "INSERT OVERWRITE src VALUES (1, 'a')",
                        "DELETE FROM src",
                        "TRUNCATE TABLE src",
                        "UPDATE src SET id = 2",
                        "MERGE INTO src t USING orders s ON t.id = s.id WHEN MATCHED THEN DELETE",
                        "CREATE TABLE n (id INT)",
                        "CREATE OR REPLACE TABLE src AS SELECT 1 AS id",
                        "ALTER TABLE src ADD COLUMN n INT",
                        "ALTER TABLE src RENAME TO n",
                        "ALTER TABLE src CREATE TAG n",
                        "DROP TABLE src PURGE",
                        "CREATE NAMESPACE n",
                        "DROP NAMESPACE db CASCADE",
                        "CREATE VIEW n AS SELECT 1 AS id",
                        "DROP VIEW v",
                        "ALTER VIEW v SET TBLPROPERTIES ('a' = 'b')",
                        "CALL system.set_current_snapshot('src', ref => 'main')",
                        "CALL system.rewrite_data_files('src')",
                        "CALL system.register_table('n', '" + metadata + "')")
                .forEach(statement ->
                        assertThat(refusal(statement)).as(statement).contains("read-only"));
        check("SELECT * FROM v", "1", "2");
    }

    @Test
    void namesDamagedMetadata() throws IOException {
        run(TABLES);
        Path file = pathOf(one("SELECT max(file) FROM src.metadata_log_entries"));
        Files.writeString(file, Files.readString(file).replace("\"last-column-id\"", "\"lost\""));
        reopen(folder, builder -> {});
        assertThat(refusal("SELECT * FROM src")).contains(file.getFileName().toString(), "last-column-id");
        run("DROP TABLE src");
    }
}
