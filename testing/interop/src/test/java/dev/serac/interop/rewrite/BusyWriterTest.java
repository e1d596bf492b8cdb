package dev.serac.interop.rewrite;

import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.Serac;
import dev.serac.UpsertWriter;
import dev.serac.data.Row;
import dev.serac.interop.peer.SparkPeer;
import dev.serac.maintenance.RewriteDataFiles;
import dev.serac.schema.Term;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A compaction beside a writer that commits several times a second. Set {@code serac.busy.rows} to some millions for one that takes long. */
class BusyWriterTest {
    private static final int ROWS = Integer.getInteger("serac.busy.rows", 200_000);
    private static final int GROUPS = 101;
    private static final long GONE = -1;
    private static final long PAUSE_NANOS = 100_000_000;
    private static final String SUMS =
            "SELECT id % " + GROUPS + " AS g, count(*), sum(id), sum(v) FROM db.t GROUP BY 1 ORDER BY 1";

    /** The value of each id. */
    private final long[] model = new long[ROWS];

    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void commitsAndLeavesTheModelsRows(int version, @TempDir Path warehouse) {
        try (Serac serac = Serac.open(warehouse);
                Serac other = Serac.open(warehouse)) {
            serac.execute(
                    "CREATE TABLE db.t (id BIGINT NOT NULL, v BIGINT, note STRING) PARTITIONED BY (truncate(" + ROWS / 4
                            + ", id)) TBLPROPERTIES ('format-version' = '" + version
                            + "', 'write.delete.mode' = 'merge-on-read', 'write.merge.mode' = 'merge-on-read'); ALTER TABLE db.t SET IDENTIFIER FIELDS id");
            for (int from = 0; from < ROWS; from += ROWS / 20) {
                serac.execute("INSERT INTO db.t SELECT i, 0, md5(i || '') FROM range(" + from + ", "
                        + (from + ROWS / 20) + ") AS r(i)");
            }

            long start = System.nanoTime();
            CompletableFuture<RewriteDataFiles.Result> compaction =
                    CompletableFuture.supplyAsync(() -> serac.table("db.t")
                            .rewriteDataFiles()
                            .sort(Term.identity("note").ascending())
                            .option("rewrite-all", "true")
                            .execute());
            int commits = writeUntil(compaction, other);
            System.out.printf(
                    "Version %d: the compaction took %d ms, beside %d commits.%n",
                    version, (System.nanoTime() - start) / 1_000_000, commits);

            assertThat(compaction.join().rewrittenDataFiles()).isGreaterThanOrEqualTo(20);
            assertThat(serac.sql(SUMS).toList()).isEqualTo(expectedSums());
            assertThat(SparkPeer.on(warehouse).sql(SUMS)).isEqualTo(expectedSums());
        }
    }

    /** Deletes, merges and upserts with equality deletes in turn. */
    private int writeUntil(Future<?> compaction, Serac serac) {
        Random random = new Random(5);
        UpsertWriter upserts = serac.table("db.t").upsertWriter("busy");
        int commit = 0;
        while (!compaction.isDone()) {
            LockSupport.parkNanos(PAUSE_NANOS);
            int id = random.nextInt(ROWS);
            model[id] = ++commit % 3 == 1 ? GONE : commit;
            switch (commit % 3) {
                case 1 -> serac.execute("DELETE FROM db.t WHERE id = " + id);
                case 2 ->
                    serac.execute(
                            "MERGE INTO db.t t USING (SELECT " + id + " AS id, " + commit
                                    + " AS v, 'merged' AS note) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *");
                default -> {
                    upserts.upsert(Row.of((long) id, (long) commit, "upserted"));
                    assertThat(upserts.commit(commit)).isTrue();
                }
            }
        }
        return commit;
    }

    private List<Row> expectedSums() {
        long[][] sums = new long[GROUPS][3];
        for (int id = 0; id < ROWS; id++) {
            if (model[id] != GONE) {
                sums[id % GROUPS][0]++;
                sums[id % GROUPS][1] += id;
                sums[id % GROUPS][2] += model[id];
            }
        }
        return IntStream.range(0, GROUPS)
                .mapToObj(group -> Row.of((long) group, sums[group][0], sums[group][1], sums[group][2]))
                .toList();
    }
}
