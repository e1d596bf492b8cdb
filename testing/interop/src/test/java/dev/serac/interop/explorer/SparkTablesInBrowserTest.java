package dev.serac.interop.explorer;

import dev.serac.interop.peer.SparkPeer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Clicks through each view of tables that Spark wrote. */
class SparkTablesInBrowserTest extends InBrowser {
    private static final String IMAGE = "<img src=x onerror=alert(1)>";
    private static final String SCRIPT = "<script>alert(2)</script>";

    @BeforeEach
    void makeNamespace() {
        warehouse.createNamespace("db");
    }

    @Test
    void markupInNamesAndValuesStaysText() {
        String name = "<b>a&b #?%";
        String table = "db.`" + name + "`";
        SparkPeer.on(folder)
                .execute(
                        "CREATE TABLE " + table + " (id BIGINT, `" + IMAGE + "` STRING COMMENT '" + SCRIPT
                                + "', money DECIMAL(38,9)) USING iceberg PARTITIONED BY (`" + IMAGE + "`) COMMENT '"
                                + IMAGE + "' TBLPROPERTIES ('" + IMAGE + "' = '" + SCRIPT + "')",
                        "INSERT INTO " + table + " VALUES (9223372036854775807, '" + SCRIPT
                                + "', 12345678901234567890123456789.123456789), (9007199254740993, 'plain', 1)",
                        "ALTER TABLE " + table + " CREATE TAG `" + IMAGE + "`");

        visit("");
        seesAsText(name, IMAGE);
        click(".member a");
        seesAsText(name, IMAGE);
        click(".choice:has-text('Metadata file')");
        seesAsText(IMAGE, SCRIPT);
        click(".level .choice:has-text('alert(2)'):has-text('parquet')");
        seesAsText(SCRIPT, "9223372036854775807", "12345678901234567890123456789.123456789");
        openTab("History");
        seesAsText(SCRIPT, "9007199254740993", "2 rows added");
        openTab("Schema");
        seesAsText(IMAGE, SCRIPT);
        openTab("Pruning");
        explain("`" + IMAGE + "` = 'plain'");
        seesAsText("Reads 1 of 2 files", IMAGE + " is " + SCRIPT);
        openTab("Health");
        seesAsText(SCRIPT);
        click("a:text-is('Query')");
        click("button:text-is('Run')");
        seesAsText("2 rows", SCRIPT, "9223372036854775807");
        runSql("SELECT CAST('" + IMAGE + "' AS INT)");
        expect(".failure").containsText(IMAGE);
    }

    @ParameterizedTest
    @CsvSource({"1, avro, ''", "2, orc, Position deletes", "3, parquet, Deletion vector"})
    void everyVersionShowsWhatItsDeleteDid(int version, String format, String deletes) {
        SparkPeer.on(folder)
                .execute(
                        "CREATE TABLE db.t (id BIGINT, at TIMESTAMP, place STRUCT<city: STRING>, tags ARRAY<STRING>,"
                                + " extra MAP<STRING, INT>) USING iceberg PARTITIONED BY (bucket(2, id))"
                                + " TBLPROPERTIES ('format-version' = '" + version + "', 'write.format.default' = '"
                                + format + "', 'write.delete.mode' = '"
                                + (version == 1 ? "copy-on-write" : "merge-on-read") + "')",
                        "INSERT INTO db.t SELECT id, TIMESTAMP '2026-03-01 12:00:00', named_struct('city', concat('c', id)),"
                                + " array('a'), map('k', 1) FROM range(40)",
                        "DELETE FROM db.t WHERE id = 7");

        visit("history/local/db/t");
        sees("0 rows added, 1 removed");
        expect("tr[data-tone=removed]").containsText("c7");
        openTab("Tree");
        if (version == 1) {
            click(".level .choice:has-text('." + format + "'):has-text(' rows')");
            sees("none hidden");
        } else {
            click(".choice:has-text('1 delete file')");
            click(".level .choice:has-text('1 row')");
            click(".detail td a");
            sees(deletes + ": 1 row hidden");
            expect("tr[data-tone=hidden]").containsText("c7");
        }
        openTab("Schema");
        sees("place.city", "bucket[2](id)");
        openTab("Pruning");
        explain("id = 7");
        sees("Reads 1 of 2 files", "the value hashes to");
        openTab("Health");
        sees("The largest of 2 partitions");
    }

    private void seesAsText(String... texts) {
        sees(texts);
        expect("main img, main script, h1 b, .member b").hasCount(0);
    }
}
