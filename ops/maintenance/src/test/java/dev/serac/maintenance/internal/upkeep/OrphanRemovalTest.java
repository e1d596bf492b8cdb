package dev.serac.maintenance.internal.upkeep;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.core.internal.commit.Committer;
import dev.serac.core.internal.commit.Destination;
import dev.serac.core.internal.commit.FileChange;
import dev.serac.core.internal.scan.Manifests;
import dev.serac.core.internal.storage.Aliases;
import dev.serac.core.internal.storage.HashedTextSet;
import dev.serac.error.CancelledException;
import dev.serac.error.SeracException;
import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.format.internal.metadata.StatisticsFile;
import dev.serac.format.internal.metadata.Update;
import dev.serac.maintenance.RemoveOrphanFiles;
import dev.serac.maintenance.internal.upkeep.orphan.OrphanRemoval;
import dev.serac.tasks.internal.Progress;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OrphanRemovalTest extends UpkeepCase {
    private RemoveOrphanFiles removal() {
        return new OrphanRemoval(job(T));
    }

    private RemoveOrphanFiles later() {
        pass(Duration.ofDays(4));
        return removal();
    }

    private void assertRefused(RemoveOrphanFiles removal, String reason) {
        Map<Path, Long> before = stored(root);
        assertThatThrownBy(removal::execute).isInstanceOf(SeracException.class).hasMessageContaining(reason);
        assertThat(stored(root)).containsKeys(before.keySet().toArray(Path[]::new));
    }

    /** Commits a new file under another name for it, and gives the name that it was written under. */
    private String appendAs(UnaryOperator<String> spelling) {
        ContentFile file = write(T, 1).get(0);
        append(
                T,
                Destination.MAIN,
                List.of(file.movedTo(
                        spelling.apply(storage.localPath(file.path()).toString()), file.sizeInBytes())));
        return file.path();
    }

    @ParameterizedTest
    @ValueSource(strings = {"2", "3"})
    void keepsEveryKindOfFileThatTheTableUses(String version) {
        create("format-version", version);
        append(1, 2, 3, 4);
        deletePosition(0, "a", "b");
        long last = deleteKey(3);
        String folder = table().location();
        update(
                new Update.SetStatistics(
                        last, new StatisticsFile(last, plant(folder, "metadata/t.stats"), 3, Map.of())),
                new Update.SetPartitionStatistics(
                        last, new StatisticsFile(last, plant(folder, "metadata/p.parquet"), 3, Map.of())));
        List<String> spared = Stream.of("metadata/version-hint.text", "_SUCCESS", "data/.hidden/x", "_other/y")
                .map(name -> plant(folder, name))
                .toList();
        List<String> orphans = Stream.of(
                        "data/_p=1/lost.parquet", "data/lost.parquet", "metadata/00009-cut.metadata.json")
                .map(name -> plant(folder, name))
                .toList();
        plant(folder, "data/.lost.parquet.crc");
        Map<Path, Long> before = stored();

        assertThat(removal().execute().orphanFiles()).isEmpty();
        assertThat(later().dryRun(true).execute()).isEqualTo(new RemoveOrphanFiles.Result(orphans, 9));
        assertThat(stored()).isEqualTo(before);
        assertThat(removal().execute().orphanFiles()).isEqualTo(orphans);

        assertThat(spared).allMatch(storage::exists);
        spared.forEach(storage::delete);
        assertTidy(T);
        assertThat(ids()).containsExactly(4);
    }

    @Test
    void sparesAWriterThatHasYetToCommitUnlessOverridden() {
        create();
        String pending = write(T, 1).get(0).path();
        assertRefused(removal().olderThan(Instant.now().minus(Duration.ofHours(23))), "at least 24 hours");
        assertThat(removal().ignoreMinimumAge(true).execute().orphanFiles()).isEmpty();
        pass(Duration.ofSeconds(5));
        assertThat(removal().olderThan(FAR).ignoreMinimumAge(true).execute().orphanFiles())
                .containsExactly(pending);
    }

    @Test
    void sparesOldFilesThatAreCommittedDuringTheListing() {
        create();
        List<ContentFile> slow = write(T, 1);
        storage.before("list", "", () -> append(T, Destination.MAIN, slow));
        assertThat(later().execute().orphanFiles()).isEmpty();
        assertThat(ids()).containsExactly(1);
    }

    @Test
    void knowsEveryAliasOfALocalFile() throws IOException {
        Path real = Files.createDirectories(root.resolve("real"));
        Path link = Files.createSymbolicLink(root.resolve("link"), real);
        createAt(T, link);
        appendAs(path -> path);
        appendAs(path -> "file:" + path);
        appendAs(path -> "file://localhost" + path);
        appendAs(path -> path.replace("/link/", "/real//./"));
        appendAs(path -> Path.of("").toAbsolutePath().relativize(Path.of(path)).toString());
        appendAs(path -> {
            try {
                return Files.createSymbolicLink(root.resolve("file-link"), Path.of(path))
                        .toString();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
        String orphan = plant(table().location(), "data/lost");
        assertThat(later().location(real.toString()).dryRun(true).execute().orphanFiles())
                .hasSize(1);
        assertThat(removal().execute().orphanFiles()).containsExactly(orphan);
        assertThat(ids()).hasSize(6);
    }

    @Test
    void knowsTheAliasesOfObjectStores() {
        Aliases aliases = new Aliases(Map.of("s3", "minio"), Map.of("a, b", "c"));
        assertThat(aliases.areSame("s3a://a/x//y", "minio://c/x/y")).isTrue();
        assertThat(aliases.areSame("s3n://b/x", "S3://a/x/")).isTrue();
        assertThat(aliases.areSame("s3://d/x", "s3://a/x")).isFalse();
        assertThat(aliases.isWithin("s3://a/t_2/x", "s3://a/t")).isFalse();
        assertThat(aliases.isWithin("s3a://a/t/x", "s3://a")).isTrue();
    }

    @Test
    void stopsAtAnUnknownDifferenceOfSchemeOrAuthority() {
        create();
        String file = appendAs(path -> "nfs://server" + path);
        assertRefused(later(), "equal_schemes");
        assertRefused(removal().equalSchemes(Map.of("nfs", "file")), "equal_authorities");
        assertThat(removal()
                        .equalSchemes(Map.of("file", "nfs"))
                        .equalAuthorities(Map.of("server", ""))
                        .execute()
                        .orphanFiles())
                .isEmpty();
        assertThat(removal()
                        .prefixMismatchMode(RemoveOrphanFiles.PrefixMismatchMode.IGNORE)
                        .execute()
                        .orphanFiles())
                .isEmpty();
        assertThat(removal()
                        .prefixMismatchMode(RemoveOrphanFiles.PrefixMismatchMode.DELETE)
                        .execute()
                        .orphanFiles())
                .containsExactly(file);
    }

    @Test
    void stopsWhenAnOrphanMayBeAFileThatIsMissingElsewhere() {
        create();
        appendAs(path -> path.replace("part=a", "part%3Da"));
        assertRefused(later(), "No file is at the second");
    }

    @Test
    void leavesANeighbourWhoseNameStartsAlike() {
        createAt(T, root.resolve("t"));
        createAt(OTHER, root.resolve("t_2"));
        append(OTHER, Destination.MAIN, write(OTHER, 1));
        List<RemoveOrphanFiles.ListedFile> everything = stored(root).keySet().stream()
                .map(file -> new RemoveOrphanFiles.ListedFile(file.toString(), Instant.EPOCH))
                .toList();
        assertThat(later().execute().orphanFiles()).isEmpty();
        assertThat(removal().fileList(everything.stream()).execute().orphanFiles())
                .isEmpty();
        assertTidy(OTHER);
    }

    @ParameterizedTest
    @ValueSource(strings = {"t", "t/inner", "t/data/inner"})
    void refusesAFolderWithAnotherTableWhetherOrNotTheCatalogKnowsIt(String place) {
        createAt(T, root.resolve("t"));
        createAt(OTHER, root.resolve(place));
        append(OTHER, Destination.MAIN, write(OTHER, 1));
        String uuid = tables.load(OTHER).uuid();
        assertRefused(later(), "the table db.t_2 keeps files there");
        tables.catalog().dropTable(OTHER);
        assertRefused(removal(), uuid);
        if (!place.equals("t/inner")) {
            assertRefused(removal().location(root + "/t/data"), uuid);
        }
    }

    @Test
    void passesOverTheLinksAndFoldersOfAGivenListing() throws IOException {
        createAt(T, root.resolve("t"));
        Path real = Files.createDirectories(root.resolve("t/real"));
        Path link = Files.createSymbolicLink(root.resolve("t/data"), real);
        append(1);
        Stream<RemoveOrphanFiles.ListedFile> listed =
                Stream.of(real, link).map(file -> new RemoveOrphanFiles.ListedFile(file.toString(), Instant.EPOCH));
        assertThat(later().fileList(listed).execute().orphanFiles()).isEmpty();
        assertThat(ids()).containsExactly(1);
    }

    @Test
    void cleansATableInsideAnother() {
        createAt(OTHER, root.resolve("outer"));
        createAt(T, root.resolve("outer/t"));
        String orphan = plant(table().location(), "lost");
        assertThat(later().execute().orphanFiles()).containsExactly(orphan);
    }

    @Test
    void refusesADataPathThatIsShared() {
        String shared = root + "/shared";
        create("write.data.path", shared);
        append(1);
        plant(shared, "lost");
        assertThat(later().execute().orphanFiles()).isEmpty();
        assertThat(removal().location(shared).dryRun(true).execute().orphanFiles())
                .hasSize(1);

        createAt(OTHER, root.resolve("other"), "write.data.path", shared);
        assertRefused(removal().location(shared), "db.t_2");
        tables.apply(
                OTHER,
                (base, attempt) ->
                        List.of(new Update.SetProperties(Map.of("write.data.path", table().location() + "/theirs"))));
        assertRefused(removal(), "db.t_2");
    }

    @Test
    void refusesTheWarehouseAndFoldersThatAreNotTheTables() {
        createAt(T, root.resolve("wh"));
        assertRefused(later(), "holds the catalog");
        assertRefused(removal().location(root.toString()), "outside the table's location");
    }

    @Test
    void refusesATableThatAnotherNameOrCatalogCommitsTo() {
        create();
        tables.catalog().registerTable(OTHER, table().fileLocation());
        assertRefused(later(), "db.t_2");
        tables.catalog().dropTable(OTHER);

        Committer elsewhere = catalog("elsewhere");
        elsewhere.catalog().registerTable(T, table().fileLocation());
        elsewhere.apply(T, FileChange.append(Destination.MAIN, write(T, 1)));
        elsewhere.apply(T, FileChange.append(Destination.MAIN, write(T, 2)));
        assertRefused(removal(), "the table elsewhere.db.t keeps files there too");
        // Now it is like a table of a catalog that cannot be seen.
        elsewhere.catalog().dropTable(T);
        assertRefused(removal(), "another catalog commits to it");
    }

    @Test
    void seesAnotherCatalogsCommitsInAShortLogAndAMetadataPathThatTablesShare() {
        String shared = root.resolve("shared").toString();
        create("write.metadata.path", shared, "write.metadata.previous-versions-max", "1");
        create(OTHER, null, COLUMNS, List.of(), "write.metadata.path", shared);
        append(1);
        String lost = plant(table().location(), "data/lost");
        later().execute();
        assertThat(storage.exists(lost)).isFalse();

        Committer elsewhere = catalog("elsewhere");
        elsewhere.catalog().registerTable(T, table().fileLocation());
        elsewhere.apply(T, FileChange.append(Destination.MAIN, write(T, 2)));
        elsewhere.apply(T, FileChange.append(Destination.MAIN, write(T, 3)));
        assertRefused(later(), "the table elsewhere.db.t keeps files there too");
        // Now it is like a table of a catalog that cannot be seen.
        elsewhere.catalog().dropTable(T);
        assertRefused(later(), "another catalog commits to it");
    }

    @Test
    void deletesNothingUnlessAllMetadataIsRead() throws IOException {
        create();
        long first = append(1);
        overwrite(2);
        plant(table().location(), "lost");
        Path manifest = storage.localPath(new Manifests(table(), storage)
                .of(table().snapshot(first))
                .get(0)
                .path());
        Files.write(manifest, Arrays.copyOf(Files.readAllBytes(manifest), (int) Files.size(manifest) - 30));
        assertRefused(later(), "is damaged");
        Files.delete(manifest);
        assertRefused(removal(), "does not exist");
        update(new Update.SetProperties(Map.of("gc.enabled", "false")));
        assertRefused(removal(), "gc.enabled");
    }

    @Test
    void finishesAfterACancel() {
        create();
        plant(table().location(), "lost");
        cancelAt("Deleting orphan files");
        assertThatThrownBy(later()::execute).isInstanceOf(CancelledException.class);
        progress = Progress.silent();
        assertThat(removal().execute().orphanFiles()).hasSize(1);
        assertTidy(T);
    }

    @Test
    void fingerprintsTellManySimilarPathsApart() {
        HashedTextSet set = new HashedTextSet();
        IntFunction<String> path = i -> "/warehouse/t/data/" + i + ".parquet";
        assertThat(IntStream.range(0, 200_000).filter(i -> set.add(path.apply(i))))
                .hasSize(200_000);
        assertThat(IntStream.range(100_000, 300_000)
                        .filter(i -> set.contains(path.apply(i)))
                        .count())
                .isEqualTo(100_000);
    }
}
