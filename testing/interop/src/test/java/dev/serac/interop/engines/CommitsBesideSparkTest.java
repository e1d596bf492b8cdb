package dev.serac.interop.engines;

import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.data.Row;
import dev.serac.interop.peer.SparkPeer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CommitsBesideSparkTest extends BesideSpark {
    private static final int SPARK_COMMITS = 8;
    private static final int MOST_SERAC_COMMITS = 100;
    private static final int SERAC_UPDATES = 10;

    @Test
    void noAppendIsLostWhenBothCommitAtOnce() throws Exception {
        serac.execute("""
                CREATE TABLE db.t (engine STRING, n INT) TBLPROPERTIES ('format-version' = '3',
                    'commit.retry.num-retries' = '1000', 'commit.retry.min-wait-ms' = '5', 'commit.retry.max-wait-ms' = '50')""");
        // Spark must be up before the race begins.
        spark.execute("INSERT INTO db.t VALUES ('spark', 0)");
        FutureTask<Void> sparkWrites = new FutureTask<>(
                () -> IntStream.range(1, SPARK_COMMITS)
                        .forEach(n -> spark.execute("INSERT INTO db.t VALUES ('spark', " + n + ")")),
                null);
        new Thread(sparkWrites).start();
        List<Row> rows = new ArrayList<>();
        do {
            serac.execute("INSERT INTO db.t VALUES ('serac', " + rows.size() + ")");
            rows.add(Row.of("serac", rows.size()));
        } while (!sparkWrites.isDone() && rows.size() < MOST_SERAC_COMMITS);
        sparkWrites.get();
        IntStream.range(0, SPARK_COMMITS).forEach(n -> rows.add(Row.of("spark", n)));

        assertBothGive("SELECT * FROM db.t", rows.toArray(Row[]::new));
        Row oneEach = Row.of((long) rows.size());
        assertBothGive("SELECT count(DISTINCT _row_id) FROM db.t", oneEach);
        assertBothGive("SELECT count(*) FROM db.t.history WHERE is_current_ancestor", oneEach);
    }

    /** Serac runs a statement again when it loses a conflict, and Spark gives it up. Neither may overwrite the other's work. */
    @ParameterizedTest
    @CsvSource({"2, copy-on-write", "2, merge-on-read", "3, merge-on-read"})
    void noUpdateIsLostWhenBothChangeOneRow(int version, String mode) throws Exception {
        serac.execute("""
                CREATE TABLE db.t (id INT, ours INT, theirs INT)
                    TBLPROPERTIES ('format-version' = '%d', 'write.update.mode' = '%s');
                INSERT INTO db.t VALUES (1, 0, 0), (2, 0, 0)""".formatted(version, mode));
        String sparkUpdate = "UPDATE db.t SET theirs = theirs + 1 WHERE id = 1";
        spark.execute(sparkUpdate);
        FutureTask<Integer> sparkWrites = new FutureTask<>(() -> {
            int landed = 1;
            for (int i = 1; i < SPARK_COMMITS; i++) {
                try {
                    spark.execute(sparkUpdate);
                    landed++;
                } catch (SparkPeer.Refusal refusal) {
                    assertThat(refusal).hasMessageMatching("(?s).*(ValidationException|CommitFailedException).*");
                }
            }
            return landed;
        });
        new Thread(sparkWrites).start();
        for (int i = 0; i < SERAC_UPDATES; i++) {
            serac.execute("UPDATE db.t SET ours = ours + 1 WHERE id = 1");
        }
        int theirs = sparkWrites.get();

        assertBothGive("SELECT * FROM db.t", Row.of(1, SERAC_UPDATES, theirs), Row.of(2, 0, 0));
    }
}
