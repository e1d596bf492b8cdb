package dev.serac.maintenance.internal.upkeep;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.core.internal.catalog.Catalog;
import dev.serac.core.internal.catalog.ListedTables;
import dev.serac.core.internal.catalog.TableDirectory;
import dev.serac.core.internal.catalog.TableName;
import dev.serac.core.internal.commit.Committer;
import dev.serac.core.internal.commit.Destination;
import dev.serac.core.internal.commit.FileChange;
import dev.serac.core.internal.evolve.Purge;
import dev.serac.core.internal.owner.FileOwnership;
import dev.serac.core.internal.owner.FolderUsageFinder;
import dev.serac.core.internal.scan.Scan;
import dev.serac.error.CommitConflictException;
import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metadata.Update;
import dev.serac.maintenance.ExpireSnapshots;
import dev.serac.maintenance.internal.upkeep.adopt.FileAddition;
import dev.serac.maintenance.internal.upkeep.adopt.FolderSnapshot;
import dev.serac.maintenance.internal.upkeep.expire.SnapshotExpiry;
import dev.serac.maintenance.internal.upkeep.orphan.OrphanRemoval;
import dev.serac.tasks.internal.Progress;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Nothing deletes a file that another table reaches, and the last table that has a file deletes it. */
class SharedFilesTest extends UpkeepCase {
    private static final TableName THIRD = TableName.of("db", "third");

    private ExpireSnapshots.Result expire(TableName name) {
        return new SnapshotExpiry(job(name)).olderThan(FAR).execute();
    }

    private List<String> removeOrphans() {
        pass(Duration.ofDays(4));
        return new OrphanRemoval(job(T)).execute().orphanFiles();
    }

    private void purge(TableName name) {
        Purge.dropWithFiles(tables.catalog(), name, tables.load(name), environment);
    }

    private void createPlain(TableName name, String... properties) {
        create(name, null, COLUMNS, List.of(), properties);
    }

    private void addFiles(TableName name, Object folder) {
        new FileAddition(job(name), "parquet", folder.toString()).execute();
    }

    private List<Object> idsOf(TableName name) {
        return ids(Scan.of(tables.load(name)));
    }

    private String data() {
        return table().location() + "/data";
    }

    @Test
    void twoNamesOfATableKeepEachOthersFilesUntilTheLastGoes() {
        create();
        append(1, 2);
        String folder = table().location();
        tables.catalog().registerTable(OTHER, table().fileLocation());
        append(OTHER, Destination.MAIN, write(OTHER, 3));
        overwrite(4);
        assertThat(new SnapshotExpiry(job(T))
                        .olderThan(FAR)
                        .dryRun(true)
                        .execute()
                        .freedBytes())
                .isZero();
        assertThat(expire(T).expiredSnapshots()).isOne();
        assertThat(idsOf(OTHER)).containsExactly(1, 2, 3);
        purge(OTHER);
        assertThat(ids()).containsExactly(4);
        assertTidy(T);
        purge(T);
        assertThat(stored(folder)).isEmpty();
    }

    @Test
    void aTwinThatMovedAwayAndForgotItsPastStillHasItsFiles() {
        create("write.metadata.previous-versions-max", "1");
        append(1);
        Committer elsewhere = catalog("elsewhere");
        elsewhere.catalog().registerTable(T, table().fileLocation());
        tables.apply(T, (base, attempt) -> List.of(new Update.SetLocation(root + "/moved")));
        append(2);
        append(3);
        expire(T);
        Purge.dropWithFiles(elsewhere.catalog(), T, elsewhere.load(T), environment);
        assertThat(ids()).containsExactly(1, 2, 3);
    }

    @Test
    void oldMetadataFilesStayWhileATwinHasThem() {
        create("write.metadata.delete-after-commit.enabled", "true", "write.metadata.previous-versions-max", "1");
        append(1);
        TableMetadata twin = catalog("elsewhere").catalog().registerTable(T, table().fileLocation());
        append(2);
        String unshared = table().fileLocation();
        append(3);
        append(4);
        assertThat(storage.exists(twin.fileLocation())).isTrue();
        assertThat(storage.exists(twin.metadataLog().get(0).location())).isTrue();
        assertThat(storage.exists(unshared)).isFalse();
    }

    @ParameterizedTest
    @ValueSource(strings = {"location", "path", "link", "snapshot", "no mapping"})
    void theSourceLeavesWhatAnotherTableTook(String way) throws IOException {
        createPlain(T);
        append(1);
        Path folder = storage.localPath(data());
        if (way.equals("snapshot")) {
            new FolderSnapshot(job(OTHER), "parquet", data()).execute();
        } else {
            createPlain(OTHER);
            addFiles(
                    OTHER,
                    switch (way) {
                        case "location", "no mapping" -> data();
                        case "path" -> "file:" + folder + "/../data";
                        default -> Files.createSymbolicLink(root.resolve("link"), folder.getParent()) + "/data";
                    });
        }
        if (way.equals("no mapping")) {
            tables.apply(
                    OTHER,
                    (base, attempt) -> List.of(new Update.RemoveProperties(Set.of("schema.name-mapping.default"))));
        }
        overwrite(2);
        assertThat(expire(T).deletedDataFiles()).isZero();
        String lost = plant(data(), "lost");
        assertThat(removeOrphans()).containsExactly(lost);
        purge(T);
        assertThat(stored(folder.getParent())).hasSize(1);
        assertThat(rows(OTHER)).containsExactly("[1, a]");
    }

    @Test
    void aTableThatIsKnownAlreadyMayTakeFilesLaterWithoutTellingUs() {
        createPlain(T);
        createPlain(OTHER, "schema.name-mapping.default", "[]");
        append(OTHER, Destination.MAIN, write(OTHER, 9));
        append(1);
        overwrite(2);
        assertThat(expire(T).deletedDataFiles()).isOne();
        List<ContentFile> files = List.of(tasks(Scan.of(table())).get(0).file());
        tables.apply(OTHER, FileChange.append(Destination.MAIN, files).borrowingFiles());
        purge(T);
        assertThat(idsOf(OTHER)).containsExactly(2, 9);
    }

    @Test
    void theTakerLeavesTheFilesOfAFolderThatItsSourceHasLeft() {
        createPlain(T, "write.data.path", root + "/first");
        append(1);
        update(new Update.SetProperties(Map.of("write.data.path", root + "/second")));
        createPlain(OTHER);
        addFiles(OTHER, root + "/first");
        String folder = tables.load(OTHER).location();
        purge(OTHER);
        assertThat(ids()).containsExactly(1);
        assertThat(stored(folder)).isEmpty();
    }

    @Test
    void ofTwoTablesOverOneFolderTheLastDeletesIt() {
        createPlain(THIRD);
        String folder = tables.load(THIRD).location() + "/data";
        write(THIRD, 1);
        tables.catalog().dropTable(THIRD);
        for (TableName name : List.of(T, OTHER)) {
            createPlain(name);
            addFiles(name, folder);
        }
        overwrite(2);
        expire(T);
        assertThat(idsOf(OTHER)).containsExactly(1);
        purge(OTHER);
        assertThat(stored(folder)).isEmpty();
    }

    @Test
    void filesStayWhileATableThatMayHaveThemCannotBeReadAndGoAfterwards() throws IOException {
        createPlain(T);
        append(1);
        createPlain(OTHER);
        addFiles(OTHER, data());
        Files.delete(storage.localPath(
                tables.load(OTHER).currentSnapshot().orElseThrow().manifestList()));
        overwrite(2);
        Map<Path, Long> before = stored();
        assertThat(expire(T).freedBytes()).isZero();
        assertThat(removeOrphans()).isEmpty();
        assertThat(stored()).containsAllEntriesOf(before);
        assertThat(notices).anyMatch(notice -> notice.contains("db.t_2 may use some of them and cannot be read"));
        tables.catalog().dropTable(OTHER);
        assertThat(expire(T).deletedDataFiles()).isOne();
    }

    @Test
    void theUsualCaseReadsNoOtherTablesManifestsAndItsMetadataOnce() {
        createPlain(OTHER);
        append(OTHER, Destination.MAIN, write(OTHER, 9));
        createPlain(T);
        append(1);
        overwrite(2);
        String theirs = tables.load(OTHER).location();
        storage.before(
                "read", tables.load(OTHER).currentSnapshot().orElseThrow().manifestList(), () -> {
                    throw new AssertionError("A manifest list was read");
                });
        assertThat(expire(T).deletedDataFiles()).isOne();
        storage.before("read", theirs, () -> {
            throw new AssertionError("A file was read again");
        });
        plant(data(), "lost");
        assertThat(removeOrphans()).hasSize(1);
        String folder = table().location();
        purge(T);
        assertThat(stored(folder)).isEmpty();
    }

    /** The tasks here reach storage without the catalog, as a cluster's do. */
    @Test
    void filesThatWereTakenFromAnotherWarehouseStay() throws IOException {
        Path theirs = root.resolve("theirs");
        createAt(THIRD, theirs.resolve("t"));
        write(THIRD, 1);
        tables.catalog().dropTable(THIRD);
        Files.createFile(theirs.resolve("catalog.db"));
        Map<Path, Long> before = stored(theirs);
        for (TableName name : List.of(T, OTHER)) {
            createPlain(name);
            addFiles(name, theirs.resolve("t/data"));
            if (name.equals(T)) {
                append(2);
                overwrite(3);
                assertThat(expire(T).deletedDataFiles()).isOne();
            }
        }
        assertThat(Purge.dropWithFiles(tables.catalog(), OTHER, tables.load(OTHER), environment))
                .as("whether all its files went")
                .isFalse();
        update(new Update.SetProperties(Map.of("write.data.path", theirs + "/t/data")));
        assertThatThrownBy(() ->
                        new OrphanRemoval(job(T)).location(theirs + "/t/data").execute())
                .hasMessageContaining("belongs to the warehouse");
        assertThat(stored(theirs)).isEqualTo(before);
    }

    /** The catalog's tables as a server shows them: listed first, and then loaded by name. */
    private TableDirectory listed(Runnable beforeLoading) {
        return new ListedTables((Catalog) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Catalog.class}, (proxy, method, arguments) -> {
                    if (method.getName().equals("findTable")) {
                        beforeLoading.run();
                    }
                    return method.invoke(tables.catalog(), arguments);
                }));
    }

    @Test
    void aTableThatIsRenamedBetweenListingAndLoadingKeepsItsFiles() {
        createPlain(T);
        append(1);
        createPlain(OTHER);
        addFiles(OTHER, data());
        TableDirectory directory = listed(
                () -> tables.find(OTHER).ifPresent(old -> tables.catalog().renameTable(OTHER, THIRD)));
        List<String> shared = new ArrayList<>();
        new FileOwnership(directory, T, table(), environment).findShared(List.of(data()), table(), shared::addAll);
        assertThat(shared).contains(tasks(Scan.of(table())).get(0).file().path());
    }

    @Test
    void manyTablesAreLoadedSideBySide() {
        for (int i = 0; i < 20; i++) {
            createPlain(TableName.of("db", "n" + i));
        }
        CountDownLatch together = new CountDownLatch(10);
        TableDirectory directory = listed(() -> {
            together.countDown();
            assertThatCode(() -> assertThat(together.await(5, TimeUnit.SECONDS)).isTrue())
                    .doesNotThrowAnyException();
        });
        assertThat(new FolderUsageFinder(directory, environment).find(directory.tables(), usage -> false))
                .hasSize(20);
    }

    @Test
    void noTableTakesFilesThatAreBeingDeleted() {
        createPlain(T);
        append(1);
        createPlain(OTHER);
        String folder = data();
        String metadata = table().fileLocation();
        storage.before("delete", folder, () -> {
            assertThatThrownBy(() -> addFiles(OTHER, folder)).isInstanceOf(CommitConflictException.class);
            assertThatThrownBy(() -> tables.catalog().registerTable(THIRD, metadata))
                    .hasMessageContaining("Files of db.t are being deleted");
        });
        purge(T);
        assertThat(stored(folder)).isEmpty();
        assertThat(idsOf(OTHER)).isEmpty();
    }

    /** Runs once, when the table has been read for the last time before its files are deleted. */
    private void afterSecondReading(Runnable action) {
        AtomicInteger readings = new AtomicInteger();
        progress = new Progress((step, done, total) -> {
            if (step.equals("Reading manifest lists") && done == 0 && readings.incrementAndGet() == 2) {
                progress = Progress.silent();
                action.run();
            }
        });
    }

    @Test
    void expiryKeepsAFileThatItsOwnTableTakesBackMeanwhile() {
        createPlain(T);
        append(1);
        String file = tasks(Scan.of(table())).get(0).file().path();
        overwrite(2);
        afterSecondReading(() -> addFiles(T, file));
        assertThat(expire(T).expiredSnapshots()).isOne();
        assertThat(ids()).containsExactlyInAnyOrder(1, 2);
    }

    @Test
    void orphanRemovalKeepsAFileThatItsOwnTableTakesMeanwhile() {
        createPlain(T);
        append(1);
        String file = write(T, 2).get(0).path();
        afterSecondReading(() -> addFiles(T, file));
        assertThat(removeOrphans()).isEmpty();
        assertThat(ids()).containsExactlyInAnyOrder(1, 2);
    }

    @Test
    void purgeKeepsTheFilesOfATableThatTakesTheNameMeanwhile() {
        createPlain(T);
        append(1);
        createPlain(OTHER);
        addFiles(OTHER, data());
        Purge.dropWithFiles(tables.catalog(), T, table(), environment, () -> {
            tables.catalog().dropTable(T);
            tables.catalog().renameTable(OTHER, T);
        });
        assertThat(ids()).containsExactly(1);
    }

    @Test
    void noTableDeletesFilesThatAreBeingTaken() {
        createPlain(T);
        append(1);
        createPlain(OTHER);
        storage.before(
                "create",
                tables.load(OTHER).location(),
                () -> assertThatThrownBy(() -> purge(T)).hasMessageContaining("db.t_2 is taking in files"));
        addFiles(OTHER, data());
        assertThat(ids()).containsExactly(1);
        assertThat(idsOf(OTHER)).containsExactly(1);
    }

    @Test
    void aTableThatStoodStillWhileItsFilesWereDeletedDoesNotTakeThem() {
        createPlain(T);
        append(1);
        createPlain(OTHER);
        String folder = data();
        progress = new Progress((step, done, total) -> {
            if (step.equals("Reading statistics")
                    && done == total
                    && tables.find(T).isPresent()) {
                pass(Duration.ofMinutes(2));
                purge(T);
            }
        });
        assertThatThrownBy(() -> addFiles(OTHER, folder)).hasMessageContaining("stood still");
        assertThat(idsOf(OTHER)).isEmpty();
    }

    @Test
    void aVersionThatACommitIsDeletingIsNotRegistered() {
        create("write.metadata.delete-after-commit.enabled", "true", "write.metadata.previous-versions-max", "1");
        String first = table().fileLocation();
        append(1);
        storage.before(
                "delete",
                first,
                () -> assertThatThrownBy(() -> tables.catalog().registerTable(OTHER, first))
                        .hasMessageContaining("current metadata file"));
        append(2);
        assertThat(storage.exists(first)).isFalse();
        assertThat(tables.find(OTHER)).isEmpty();
    }
}
