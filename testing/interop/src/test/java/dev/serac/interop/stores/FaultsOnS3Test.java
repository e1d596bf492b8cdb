package dev.serac.interop.stores;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.Serac;
import dev.serac.data.Row;
import dev.serac.error.StorageException;
import dev.serac.services.Fault;
import dev.serac.services.FaultyProxy;
import dev.serac.services.Minio;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What statements do when the network before MinIO fails. */
class FaultsOnS3Test {
    private Lake lake;
    private FaultyProxy proxy;

    @BeforeEach
    void open(@TempDir Path temp) {
        lake = new Lake(Minio.newBucket(), temp);
        proxy = FaultyProxy.before(lake.bucket().endpoint());
    }

    @AfterEach
    void close() {
        proxy.close();
    }

    @Test
    void noCommitIsLostOrDoubledAndNoLiveFileDeletedOnAFaultyNetwork() {
        Random chance = new Random(6);
        for (Fault fault : List.of(Fault.status(503), Fault.reset(), Fault.loseReply(), Fault.cutReply())) {
            proxy.inject(fault, request -> chance.nextInt(20) == 0);
        }
        try (Serac serac =
                lake.serac(proxy).property("s3.retry.min-wait-ms", "1").open()) {
            serac.execute("CREATE TABLE db.t (id INT)");
            CompletableFuture<Void> other = CompletableFuture.runAsync(
                    () -> IntStream.range(0, 10).forEach(id -> serac.execute("INSERT INTO db.t VALUES (?)", id)));
            for (int id = 10; id < 20; id++) {
                serac.execute("INSERT INTO db.t VALUES (?)", id);
                serac.execute("CALL system.rewrite_data_files('db.t')");
            }
            other.join();
            serac.execute("CALL system.expire_snapshots('db.t', TIMESTAMP '2999-01-01 00:00:00')");
            serac.execute(
                    "CALL system.remove_orphan_files('db.t', TIMESTAMP '2999-01-01 00:00:00', ignore_min_age => true)");
        }
        assertThat(proxy.exchanges().stream().filter(FaultyProxy.Exchange::faulted))
                .hasSizeGreaterThan(20);
        assertThat(lake.spark().sql("SELECT id FROM db.t"))
                .containsExactlyInAnyOrderElementsOf(
                        IntStream.range(0, 20).mapToObj(Row::of).toList());
    }

    @Test
    void aStoreThatStaysDownFailsTheStatementAndLeavesTheTableWhole() {
        try (Serac serac =
                lake.serac(proxy).property("s3.retry.num-retries", "1").open()) {
            serac.execute("CREATE TABLE db.t AS SELECT 1 AS id");
            for (String file : List.of(".parquet", ".avro", "snap-", ".metadata.json")) {
                proxy.inject(Fault.replaceReply(503), request -> request.is("PUT", file));
                assertThatThrownBy(() -> serac.execute("INSERT INTO db.t VALUES (2)"))
                        .isInstanceOf(StorageException.class)
                        .hasMessageContainingAll(file, "503");
                proxy.clearFaults();
            }
            serac.execute("INSERT INTO db.t VALUES (3)");
        }
        assertThat(lake.spark().sql("SELECT id FROM db.t")).containsExactlyInAnyOrder(Row.of(1), Row.of(3));
    }
}
