package dev.serac.sql.internal;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** No setting that could change an answer is ignored. */
class SettingsTest extends SessionCase {
    @Test
    void tuningIsAccepted() {
        run("""
            SET spark.sql.shuffle.partitions = 400; SET spark.sql.adaptive.enabled=false; SET spark.executor.memory=4g;
            SET hive.exec.dynamic.partition.mode=nonstrict; SET spark.sql.iceberg.check-ordering=false;
            SET spark.sql.autoBroadcastJoinThreshold=-1""");
        check("SET spark.sql.autoBroadcastJoinThreshold", "spark.sql.autoBroadcastJoinThreshold | -1");
        assertThat(rows("SET")).contains("spark.executor.memory | 4g", "spark.sql.session.timeZone | UTC");
        run("RESET");
        check("SET spark.executor.memory", "spark.executor.memory | <undefined>");
    }

    @Test
    void whatWouldChangeAnswersTakesOnlyTheValueThatIsImplemented() {
        run("SET spark.sql.ansi.enabled = TRUE; SET spark.sql.storeAssignmentPolicy = 'ansi'");
        run("SET spark.sql.legacy.interval.enabled = false; SET spark.sql.legacy.timeParserPolicy = CORRECTED");
        for (String setting : new String[] {
            "spark.sql.ansi.enabled = false",
            "spark.sql.caseSensitive = true",
            "spark.sql.mapKeyDedupPolicy = LAST_WIN",
            "spark.sql.legacy.interval.enabled = true",
            "spark.sql.legacy.timeParserPolicy = LEGACY",
            "spark.sql.legacy.literal.pickMinimumPrecision = false",
            "spark.sql.parquet.binaryAsString = true",
            "spark.sql.files.ignoreMissingFiles = true",
            "spark.sql.catalog.prod = org.apache.iceberg.spark.SparkCatalog"
        }) {
            assertThat(refusal("SET " + setting)).contains("does not support the setting " + setting);
        }
        check("SET spark.sql.caseSensitive", "spark.sql.caseSensitive | false");
    }

    @Test
    void theLimitsOfARecursionAreHonoured() {
        String query =
                "WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r WHERE n < 150) SELECT max(n) FROM r";
        assertThat(refusal(query)).contains("more than 100 levels");
        run("SET spark.sql.cteRecursionLevelLimit = 150");
        check(query, "150");
        run("SET spark.sql.cteRecursionRowLimit = 149");
        assertThat(refusal(query)).contains("more than 149 rows");
    }

    @Test
    void aSlipInASettingsNameIsAnError() {
        assertThat(refusal("SET spark.wap.brnch = audit")).contains("spark.wap.branch");
        assertThat(refusal("SET spark.sql.ansi.enable = false")).contains("spark.sql.ansi.enabled");
        assertThat(refusal("SET spark.sql.sources.partitionOverwrite = dynamic"))
                .contains("partitionOverwriteMode");
    }

    @Test
    void aUsersOwnKeyKeepsItsTextAsItWasWritten() {
        run("SET region = 'eu'; SET hivevar:day=2026-03-01; SET `a b` = `c d`; SET pair = x=1, y=2; SET none=");
        check("SET region", "region | 'eu'");
        check("SET day", "day | 2026-03-01");
        check("SET `a b`", "a b | c d");
        check("SET pair", "pair | x=1, y=2");
        assertThat(answer("SET none").rows().get(0).get(1)).isEqualTo("");
    }

    @Test
    void doubleQuotesCanMakeNames() {
        String query = "SELECT \"a\" FROM VALUES (1) t(a)";
        assertThat(refusal(query)).contains("is text");
        check("SET spark.sql.ansi.doubleQuotedIdentifiers = true; " + query, "1");
        assertThat(refusal("CREATE VIEW v AS " + query)).contains("is text");
    }

    @Test
    void theTimeZoneIsANameOrAnInterval() {
        String hour = "SELECT hour(TIMESTAMP '2026-01-01 12:00:00Z')";
        check("SET TIME ZONE 'Europe/Oslo'; " + hour, "13");
        check("SET TIME ZONE INTERVAL '-05:30' HOUR TO MINUTE; " + hour, "6");
        check("SET spark.sql.session.timeZone = PST; " + hour, "4");
        check("SET spark.sql.session.timeZone = +8:00; " + hour, "20");
        assertThat(refusal("SET TIME ZONE INTERVAL 19 HOURS")).contains("18 hours");
        assertThat(refusal("SET TIME ZONE 'Mars/Olympus'")).contains("Mars/Olympus");
        check("RESET spark.sql.session.timeZone; " + hour, "12");
    }
}
