package dev.serac.interop.upkeep;

import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.maintenance.internal.upkeep.expire.SnapshotExpiry;
import dev.serac.maintenance.internal.upkeep.move.TableCopy;
import dev.serac.maintenance.internal.upkeep.orphan.OrphanRemoval;
import dev.serac.maintenance.internal.upkeep.stats.DistinctCounts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expressions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PeerCleanupTest extends PeerCase {
    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void expiresWhatTheReferenceWouldAndLeavesWhatItReaches(int seed) throws IOException {
        Random random = new Random(seed * 7919L);
        PeerTable written = filled(1 + seed % 3, "avro");
        Table table = written.table();
        for (int step = 0; step < 10; step++) {
            List<Snapshot> all = snapshotsOf(table);
            long some = all.get(random.nextInt(all.size())).snapshotId();
            switch (random.nextInt(6)) {
                case 0 -> table.manageSnapshots().createTag("tag" + step, some).commit();
                case 1 ->
                    table.manageSnapshots()
                            .createBranch("branch" + step, some)
                            .setMinSnapshotsToKeep("branch" + step, 1 + random.nextInt(3))
                            .commit();
                case 2 ->
                    table.newAppend()
                            .appendFile(written.write("c", step))
                            .stageOnly()
                            .commit();
                case 3 -> table.manageSnapshots().setCurrentSnapshot(some).commit();
                default ->
                    table.newOverwrite()
                            .overwriteByRowFilter(Expressions.equal("part", "b"))
                            .addFile(written.write("b", step))
                            .commit();
            }
        }
        written.write("lost", 0);
        List<Snapshot> all = snapshotsOf(table);
        long cutoff = all.get(all.size() - 1 - random.nextInt(4)).timestampMillis();
        int retained = 1 + random.nextInt(2);
        Map<Long, List<String>> expected = written.history();
        table.expireSnapshots()
                .expireOlderThan(cutoff)
                .retainLast(retained)
                .apply()
                .forEach(snapshot -> expected.remove(snapshot.snapshotId()));

        new SnapshotExpiry(job("t"))
                .olderThan(Instant.ofEpochMilli(cutoff))
                .retainLast(retained)
                .cleanExpiredMetadata(true)
                .execute();
        assertThat(new OrphanRemoval(job("t"))
                        .olderThan(Instant.now())
                        .ignoreMinimumAge(true)
                        .execute()
                        .orphanFiles())
                .hasSize(1);

        PeerTable cleaned = load("t");
        assertThat(cleaned.history()).isEqualTo(expected);
        assertThat(storedFiles(table))
                .containsExactlyInAnyOrderElementsOf(
                        cleaned.reachedFiles().stream().map(storage::localPath).toList());
        cleaned.append("a", 99);
    }

    @Test
    void theReferenceExpiresACopyThatSeracMade() throws IOException {
        filled(3, "avro");
        TableCopy.ofTable(job("copy"), job("t")::load, job("t").storage()).execute();
        new DistinctCounts(job("copy")).execute();
        PeerTable copy = load("copy");
        copy.append("a", 9);
        copy.table().expireSnapshots().expireOlderThan(Long.MAX_VALUE).commit();
        assertThat(storedFiles(copy.table()))
                .containsExactlyInAnyOrderElementsOf(load("copy").reachedFiles().stream()
                        .map(storage::localPath)
                        .toList());
        assertThat(load("t").history()).hasSize(8);
    }

    /** Hadoop's checksum of a file counts only when it has outlived the file. */
    private List<Path> storedFiles(Table table) throws IOException {
        try (Stream<Path> files = Files.walk(storage.localPath(table.location()))) {
            return files.filter(Files::isRegularFile)
                    .filter(file -> {
                        String name = file.getFileName().toString();
                        return !name.endsWith(".crc")
                                || !Files.exists(file.resolveSibling(name.substring(1, name.length() - 4)));
                    })
                    .toList();
        }
    }

    private static List<Snapshot> snapshotsOf(Table table) {
        return StreamSupport.stream(table.snapshots().spliterator(), false).toList();
    }
}
