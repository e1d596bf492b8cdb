package dev.serac.interop.engines;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.data.Row;
import dev.serac.error.SeracException;
import java.math.BigDecimal;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EvolutionBesideSparkTest extends BesideSpark {
    private static final String V3 = " TBLPROPERTIES ('format-version' = '3')";

    @ParameterizedTest(name = "v{0}, dropped by Spark: {1}")
    @CsvSource({"2, false", "2, true", "3, false"})
    void aPartitionFieldAndThenItsSourceAreDropped(int version, boolean bySpark) {
        serac.execute("""
                CREATE TABLE db.t (id INT, shop STRING) PARTITIONED BY (shop) TBLPROPERTIES ('format-version' = '%d');
                INSERT INTO db.t VALUES (1, 'a'), (2, 'a'), (3, 'b')""".formatted(version));
        Consumer<String> dropper = bySpark ? spark::execute : serac::execute;
        dropper.accept("ALTER TABLE db.t DROP PARTITION FIELD shop");
        dropper.accept("ALTER TABLE db.t DROP COLUMN shop");

        assertBothGive("SELECT * FROM db.t", Row.of(1), Row.of(2), Row.of(3));
        serac.execute("INSERT INTO db.t VALUES (4); DELETE FROM db.t WHERE id = 1");
        assertBothGive("SELECT * FROM db.t WHERE id <> 3", Row.of(2), Row.of(4));
        assertBothGive("SELECT sum(record_count) FROM db.t.files", Row.of(3L));
    }

    @Test
    void sparkHonoursInitialAndWriteDefaults() {
        serac.execute("CREATE TABLE db.t (id INT)" + V3 + """
                ; INSERT INTO db.t VALUES (1);
                ALTER TABLE db.t ADD COLUMN region STRING DEFAULT 'eu';
                ALTER TABLE db.t ADD COLUMN fee DECIMAL(5, 2) DEFAULT 1.50;
                ALTER TABLE db.t ALTER COLUMN region SET DEFAULT 'us';
                INSERT INTO db.t (id) VALUES (2)""");
        spark.execute("INSERT INTO db.t VALUES (3, DEFAULT, NULL)");

        BigDecimal fee = new BigDecimal("1.50");
        assertBothGive("SELECT * FROM db.t", Row.of(1, "eu", fee), Row.of(2, "us", fee), Row.of(3, "us", null));
        assertBothGive("SELECT id FROM db.t WHERE region = 'eu'", Row.of(1));
    }

    @Test
    void eachPublishesWhatTheOtherStaged() {
        serac.execute(
                "CREATE TABLE db.t (id INT) TBLPROPERTIES ('write.wap.enabled' = 'true'); INSERT INTO db.t VALUES (1)");
        serac.execute("SET spark.wap.id = 'ours'; INSERT INTO db.t VALUES (2)");
        spark.execute("SET spark.wap.id = theirs", "INSERT INTO db.t VALUES (3)", "RESET spark.wap.id");
        assertBothGive("SELECT * FROM db.t", Row.of(1));

        serac.execute("CALL system.publish_changes('db.t', 'theirs')");
        assertBothGive("SELECT * FROM db.t", Row.of(1), Row.of(3));
        spark.execute("CALL system.publish_changes('db.t', 'ours')");
        assertThatThrownBy(() -> serac.execute("CALL system.publish_changes('db.t', 'ours')"))
                .isInstanceOf(SeracException.class)
                .hasMessageContaining("in main already");
        assertBothGive("SELECT * FROM db.t", Row.of(1), Row.of(2), Row.of(3));
    }
}
