package dev.serac.maintenance.internal.upkeep;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.core.internal.commit.Destination;
import dev.serac.core.internal.scan.Manifests;
import dev.serac.core.internal.scan.Scan;
import dev.serac.error.CancelledException;
import dev.serac.error.DamagedFileException;
import dev.serac.error.InvalidInputException;
import dev.serac.error.StorageException;
import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.format.internal.metadata.Snapshot;
import dev.serac.format.internal.metadata.SnapshotRef;
import dev.serac.format.internal.metadata.StatisticsFile;
import dev.serac.format.internal.metadata.Update;
import dev.serac.maintenance.ExpireSnapshots;
import dev.serac.maintenance.internal.upkeep.expire.SnapshotExpiry;
import dev.serac.schema.PartitionSpec;
import dev.serac.tasks.internal.Job;
import dev.serac.tasks.internal.Progress;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SnapshotExpiryTest extends UpkeepCase {
    private ExpireSnapshots expiry() {
        return new SnapshotExpiry(job(T));
    }

    private List<Long> snapshots() {
        return table().snapshots().stream().map(Snapshot::id).toList();
    }

    @ParameterizedTest
    @ValueSource(strings = {"2", "3"})
    void deletesExactlyWhatNoKeptSnapshotReachesAsTheDryRunSaid(String version) {
        create("format-version", version);
        append(1, 2, 3, 4);
        deletePosition(0, "a", "b");
        long third = deleteKey(3);
        String statistics = plant(table().location(), "metadata/old.stats");
        update(new Update.SetStatistics(third, new StatisticsFile(third, statistics, 3, Map.of())));
        overwrite(5);
        Map<Path, Long> before = stored();

        ExpireSnapshots.Result foreseen = expiry().olderThan(FAR).dryRun(true).execute();
        assertThat(stored()).isEqualTo(before);
        ExpireSnapshots.Result result = expiry().olderThan(FAR).execute();

        before.keySet().removeAll(stored().keySet());
        long freed = before.values().stream().mapToLong(size -> size).sum();
        assertThat(result)
                .isEqualTo(foreseen)
                .isEqualTo(new ExpireSnapshots.Result(3, 2, version.equals("2") ? 2 : 1, 1, 3, 3, 1, freed));
        assertThat(ids()).containsExactly(5);
        assertTidy(T);
    }

    @Test
    void makesNoCommitWhenNothingIsOldEnough() {
        create("format-version", "1");
        append(1);
        long last = overwrite(2);
        String version = table().fileLocation();
        assertThat(expiry().execute().expiredSnapshots()).isZero();
        assertThat(table().fileLocation()).isEqualTo(version);

        pass(Duration.ofDays(6));
        assertThat(expiry().retainLast(2).execute().expiredSnapshots()).isZero();
        expiry().execute();
        assertThat(snapshots()).containsExactly(last);
        assertTidy(T);
    }

    @Test
    void keepsAPuffinFileWhileOneOfItsVectorsLives() {
        create("format-version", "3");
        append(1, 2, 3, 4, 5, 6);
        deletePosition(0, "a", "b");
        deletePosition(1, "a");
        assertThat(expiry().olderThan(FAR).execute().deletedPositionDeleteFiles())
                .isZero();
        assertThat(ids()).containsExactly(4, 5, 6);

        deletePosition(1, "b");
        assertThat(expiry().olderThan(FAR).execute().deletedPositionDeleteFiles())
                .isOne();
        assertTidy(T);
    }

    @Test
    void honoursTheRetentionOfBranchesAndTags() {
        create();
        long tagged = append(1);
        overwrite(2);
        long parent = overwrite(3);
        long branched = overwrite(4);
        overwrite(5);
        long last = overwrite(6);
        update(
                new Update.SetRef("tag", SnapshotRef.tag(tagged)),
                new Update.SetRef("branch", new SnapshotRef(branched, true, null, 2, null)));
        expiry().olderThan(FAR).execute();
        assertThat(snapshots()).containsExactly(tagged, parent, branched, last);
        assertThat(ids(Scan.ofRef(table(), "tag"))).containsExactly(1);
        assertTidy(T);
    }

    @Test
    void keepsAStagedSnapshotUntilItIsOld() {
        create();
        append(1);
        append(T, Destination.staged("audit"), write(T, 2));
        assertThat(expiry().execute().expiredSnapshots()).isZero();
        pass(Duration.ofDays(6));
        assertThat(expiry().execute().deletedDataFiles()).isOne();
        assertTidy(T);
    }

    @Test
    void expiresATagAndItsSnapshotInOneRun() {
        create("history.expire.max-ref-age-ms", "1000");
        long first = append(1);
        overwrite(2);
        update(new Update.SetRef("brief", SnapshotRef.tag(first)));
        pass(Duration.ofDays(6));
        assertThat(expiry().execute().deletedDataFiles()).isOne();
        assertThat(table().refs()).containsOnlyKeys("main");
        assertTidy(T);
    }

    /** The note is written after the plan, and before the catalog checks the commit. */
    @ParameterizedTest
    @CsvSource({"read, snap-", "create, expiring-", "create, .metadata.json"})
    void sparesATagThatIsMadeMeanwhile(String verb, String file) {
        create();
        long first = append(1);
        overwrite(2);
        overwrite(3);
        storage.before(verb, file, () -> update(new Update.SetRef("late", SnapshotRef.tag(first))));
        ExpireSnapshots.Result result = expiry().olderThan(FAR).execute();
        assertThat(result.expiredSnapshots()).isOne();
        assertThat(ids(Scan.ofRef(table(), "late"))).containsExactly(1);
        assertTidy(T);
    }

    @Test
    void followsAWriterThatCommitsMeanwhile() {
        create();
        append(1);
        overwrite(2);
        storage.before("create", "expiring-", () -> overwrite(3));
        assertThat(expiry().olderThan(FAR).execute().deletedDataFiles()).isEqualTo(2);
        assertThat(ids()).containsExactly(3);
        assertTidy(T);
    }

    @ParameterizedTest
    @ValueSource(strings = {".parquet", "manifest-", "snap-", "expiring-"})
    void finishesARunThatDiedAfterItsCommit(String atFile) {
        create();
        append(1, 2);
        overwrite(3);
        overwrite(4);
        storage.before("delete", atFile, () -> {
            throw new AssertionError("killed");
        });
        assertThatThrownBy(() -> expiry().olderThan(FAR).execute()).hasStackTraceContaining("killed");
        assertThat(snapshots()).hasSize(1);

        append(5);
        assertThat(expiry().execute().expiredSnapshots()).isZero();
        assertThat(ids()).containsExactly(4, 5);
        assertTidy(T);
    }

    @Test
    void reportsFilesThatCannotBeDeletedAndTriesThemAgain() {
        create();
        append(1, 2);
        overwrite(3);
        storage.before("delete", "part=a", () -> {
            throw new StorageException("Denied.", null);
        });
        assertThatThrownBy(() -> expiry().olderThan(FAR).execute())
                .isInstanceOf(StorageException.class)
                .hasMessageContaining("1 of the unused files");
        assertThat(stored().keySet()).noneMatch(file -> file.toString().contains("part=b"));
        expiry().execute();
        assertTidy(T);
    }

    @Test
    void stopsCleanlyWhenCancelled() {
        create();
        append(1);
        overwrite(2);
        cancelAt("Reading manifests");
        assertThatThrownBy(() -> expiry().olderThan(FAR).execute()).isInstanceOf(CancelledException.class);
        assertThat(snapshots()).hasSize(2);

        cancelAt("Deleting unused files");
        assertThatThrownBy(() -> expiry().olderThan(FAR).execute()).isInstanceOf(CancelledException.class);
        progress = Progress.silent();
        assertThat(expiry().execute().deletedDataFiles()).isOne();
        assertTidy(T);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void changesNothingWhenAManifestIsDamaged(boolean ofKeptSnapshot) throws IOException {
        create();
        long first = append(1);
        long last = overwrite(2);
        String manifest = new Manifests(table(), storage)
                .of(table().snapshot(ofKeptSnapshot ? last : first))
                .get(0)
                .path();
        Files.writeString(storage.localPath(manifest), "damaged");
        Map<Path, Long> before = stored();
        assertThatThrownBy(() -> expiry().olderThan(FAR).execute())
                .isInstanceOf(DamagedFileException.class)
                .hasMessageContaining(manifest);
        assertThat(stored()).isEqualTo(before);
    }

    @Test
    void keepsAFileThatCameBackUnderAnotherSpelling() {
        create();
        List<ContentFile> files = write(T, 1);
        append(T, Destination.MAIN, files);
        overwrite(2);
        append(
                T,
                Destination.MAIN,
                List.of(files.get(0)
                        .movedTo(
                                storage.localPath(files.get(0).path()).toString(),
                                files.get(0).sizeInBytes())));
        expiry().olderThan(FAR).execute();
        assertThat(ids()).containsExactly(1, 2);
    }

    /** A hard link stands for a second mount: neither shows in the paths. */
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void keepsAFileThatCameBackThroughAnotherMount(boolean mountedHere) throws IOException {
        create();
        ContentFile file = write(T, 1).get(0);
        append(T, Destination.MAIN, List.of(file));
        overwrite(2);
        Path original = storage.localPath(file.path());
        Path other = root.resolve(original.getFileName());
        if (mountedHere) {
            Files.createLink(other, original);
        }
        append(T, Destination.MAIN, List.of(file.movedTo(other.toString(), file.sizeInBytes())));
        assertThat(expiry().olderThan(FAR).execute().deletedDataFiles()).isZero();
        assertThat(original).exists();
    }

    @Test
    void expiresNamedSnapshotsButNoneThatAReferenceHas() {
        create();
        long first = append(1);
        long second = overwrite(2);
        long third = overwrite(3);
        assertThatThrownBy(() -> expiry().snapshotIds(third).execute())
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining("branch 'main'");
        expiry().snapshotIds(second, 7).execute();
        assertThat(snapshots()).containsExactly(first, third);
        assertThat(notices).anyMatch(notice -> notice.contains("no snapshot 7"));
        assertTidy(T);
    }

    @Test
    void forgetsOnlyTheSchemasAndSpecsThatNothingNeeds() {
        create();
        append(1, 3);
        deleteKey(1);
        update(new Update.AddSpec(new PartitionSpec(1, List.of())), new Update.SetDefaultSpec(1));
        dropColumn("part");
        Runnable commit = () -> append(T, Destination.MAIN, List.of());
        commit.run();
        expiry().olderThan(FAR).cleanExpiredMetadata(true).execute();
        assertThat(table().schemas()).containsOnlyKeys(0, 1);
        assertThat(table().specs()).containsOnlyKeys(0, 1);
        assertThat(ids()).containsExactly(3);

        overwrite();
        commit.run();
        expiry().olderThan(FAR).cleanExpiredMetadata(true).execute();
        assertThat(table().schemas()).containsOnlyKeys(1);
        assertThat(table().specs()).containsOnlyKeys(1);
    }

    @Test
    void refusesSharedFilesTransactionsAndBadNumbers() {
        create("gc.enabled", "false");
        assertThatThrownBy(() -> expiry().execute()).hasMessageContaining("gc.enabled");
        assertThatThrownBy(() -> expiry().retainLast(0)).hasMessageContaining("'retain_last' must be at least 1");
        assertThatThrownBy(() ->
                        new SnapshotExpiry(new Job(tables.begin(), T, engine, job(T).runner(), progress)).execute())
                .hasMessageContaining("transaction");
    }
}
