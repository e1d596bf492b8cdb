package dev.serac.verify.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.error.DamagedFileException;
import dev.serac.error.StorageException;
import dev.serac.error.UnsupportedFeatureException;
import dev.serac.format.internal.json.Json;
import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.format.internal.manifest.ManifestFile;
import dev.serac.format.internal.metadata.MetadataReader;
import dev.serac.format.internal.metadata.Snapshot;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metadata.Update;
import dev.serac.maintenance.Verify;
import dev.serac.maintenance.internal.rewrite.ManifestRewrite;
import dev.serac.maintenance.internal.upkeep.expire.SnapshotExpiry;
import dev.serac.maintenance.internal.upkeep.stats.PartitionCounts;
import dev.serac.tasks.internal.SpillSort;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class VerifierTest extends DamageCase {
    @Test
    void goesOnAfterDamageAndNamesTheSnapshotsOfEach() {
        sound(2);
        List<Long> ids = table().snapshots().stream().map(Snapshot::id).toList();
        ContentFile missing = oldestIn("b");
        ContentFile cut = files(file -> !file.isData()).get(0);
        storage.delete(missing.path());
        cutInHalf(cut.path());
        storage.delete(table().snapshot(ids.get(1)).manifestList());

        assertThat(verify(false).findings())
                .map(found -> List.of(found.rule(), found.file(), found.snapshots(), found.refs()))
                .containsExactlyInAnyOrder(
                        List.of("file-exists", missing.path(), List.of(ids.get(0), ids.get(2)), List.of("main")),
                        List.of(
                                "file-exists",
                                table().snapshot(ids.get(1)).manifestList(),
                                List.of(ids.get(1)),
                                List.of()),
                        List.of("file-size", cut.path(), List.of(ids.get(2)), List.of("main")));
    }

    @Test
    void checksTheRestOfATableWhoseReferenceLeadsNowhere() {
        sound(2);
        storage.delete(oldestIn("b").path());
        setInMetadata(7, "refs", "main", "snapshot-id");
        assertThat(verify(false).findings())
                .map(Verify.Finding::rule)
                .containsExactly("ref-resolves", "main-branch", "file-exists");
        assertThat(repair().rollBack(true).plan().steps()).isEmpty();
    }

    @Test
    void aMissingMetadataFileIsAFinding() {
        sound(2);
        String file = table().fileLocation();
        storage.delete(file);
        assertThat(verify(false).findings())
                .singleElement()
                .satisfies(found -> assertThat(found.rule()).isEqualTo("metadata-readable"));
        tables = catalog("local");
        assertThat(verify(false).findings())
                .singleElement()
                .satisfies(found -> assertThat(found.problem()).contains(file));
    }

    @Test
    void onlyADeepCheckFindsAFlippedBit() {
        sound(2);
        ContentFile file = oldestIn("b");
        // The last byte of the first column's last page.
        flip(file.path(), 4 + file.metrics().columnSizes().get(1) - 1);
        assertThat(verify(false).isSound()).isTrue();
        assertThat(verify(true).findings()).singleElement().satisfies(found -> {
            assertThat(found.rule()).isEqualTo("file-readable");
            assertThat(found.problem()).contains("CRC");
        });
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void readsEachFileOnceHoweverManySnapshotsShareIt(boolean deep) {
        sound(1);
        IntStream.range(10, 20).forEach(this::append);
        update(new Update.UpgradeFormatVersion(3));
        append(20);
        table();
        List<String> reads = new CopyOnWriteArrayList<>();
        storage.watcher = (verb, location) -> reads.add(location);

        Verify.Result result = verify(deep);
        assertThat(result).isEqualTo(new Verify.Result(List.of(), List.of(), 13, 13, 15));
        assertThat(reads).doesNotHaveDuplicates().hasSize(1 + 13 + 13);
    }

    @ParameterizedTest
    @ValueSource(strings = {"snap-", "manifest-"})
    void whatAnExpiryRemovesMeanwhileIsNoDamage(String firstRead) {
        sound(3);
        new PartitionCounts(job(T)).execute();
        overwrite(9);
        append(10);
        ContentFile lost = oldestIn("a");
        storage.delete(lost.path());
        storage.before(
                "read",
                firstRead,
                () -> new SnapshotExpiry(job(T)).olderThan(FAR).execute());

        assertThat(verify(true).findings()).singleElement().satisfies(found -> {
            assertThat(found.file()).isEqualTo(lost.path());
            assertThat(found.snapshots()).containsExactly(head());
        });
        assertThat(table().snapshots()).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"snap-", "manifest-", ".puffin"})
    void aStoreThatDoesNotAnswerIsNoDamageAndAllowsNoRepair(String failing) {
        sound(3);
        storage.watcher = (verb, location) -> {
            if (location.contains(failing)) {
                throw new StorageException("Cannot read " + location + ": 503.", null);
            }
        };
        Verify.Result result = verify(true);
        assertThat(result.findings()).isEmpty();
        assertThat(result.unchecked()).isNotEmpty().allMatch(reason -> reason.contains("503"));
        assertThat(result.isSound()).isFalse();
        assertThat(repair().deep(true).dropMissing(true).rollBack(true).plan().steps())
                .isEmpty();
    }

    @Test
    void findsTheSameWhenItsSortSpills() throws IOException {
        sound(3);
        add(write(T, 9).get(0));
        ContentFile template = oldestIn("a");
        add(IntStream.range(0, 300)
                .mapToObj(i -> template.movedTo(template.path() + i % 299, 1))
                .toArray(ContentFile[]::new));
        addListedAs(manifest -> manifest.withFirstRowId(1L));
        Path temp = Files.createDirectory(root.resolve("spill"));

        Report inMemory = Verifier.plain(storage, environment).verify(table());
        assertThat(inMemory.findings())
                .map(Verify.Finding::rule)
                .contains("file-exists", "file-listed-once", "row-id-ranges");
        assertThat(Verifier.plain(storage, environment, new SpillSort.Room(temp, 1))
                        .verify(table())
                        .findings())
                .isEqualTo(inMemory.findings());
        assertThat(verify(false).findings()).isEqualTo(inMemory.findings());
        assertThat(temp).isEmptyDirectory();
    }

    @Test
    void noChangedValueOfTheMetadataStopsTheRun() {
        sound(3);
        Verifier verifier = Verifier.plain(storage, environment);
        String location = table().fileLocation();
        String json = new String(storage.read(location), UTF_8);
        Matcher values = Pattern.compile("(?<=\":)(-?\\d+|\"[^\"]*\")").matcher(json);
        int found = 0;
        while (values.find()) {
            for (String other : values.group().startsWith("\"") ? List.of("\"long\"") : List.of("-2", "2147483647")) {
                TableMetadata table;
                try {
                    table = MetadataReader.read(
                            (json.substring(0, values.start()) + other + json.substring(values.end())).getBytes(UTF_8),
                            location);
                } catch (DamagedFileException | UnsupportedFeatureException refused) {
                    continue;
                }
                found += verifier.verify(table, table.snapshots(), true)
                                .findings()
                                .isEmpty()
                        ? 0
                        : 1;
            }
        }
        assertThat(found).isGreaterThan(50);
    }

    @Test
    void noFlippedBitStopsTheRun() throws IOException {
        sound(3);
        deleteKey(2);
        Verifier verifier = Verifier.plain(storage, environment);
        Random random = new Random(5);
        List<Path> files = stored().keySet().stream()
                .filter(file -> !file.toString().endsWith(".json"))
                .sorted()
                .toList();
        int found = 0;
        for (int round = 0; round < Integer.getInteger("rounds", 60); round++) {
            Path file = files.get(random.nextInt(files.size()));
            byte[] before = Files.readAllBytes(file);
            byte[] after = before.clone();
            after[random.nextInt(after.length)] ^= (byte) (1 << random.nextInt(8));
            Files.write(file, after);
            found += verifier.verify(table(), table().snapshots(), true)
                            .findings()
                            .isEmpty()
                    ? 0
                    : 1;
            Files.write(file, before);
        }
        assertThat(found).isGreaterThan(10);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void filesOfVersionOneMayBeListedAsNewUnlessThatEndangersDeletes(boolean deletes) {
        sound(1);
        update(new Update.UpgradeFormatVersion(2));
        if (deletes) {
            deletePosition(0, "a");
        }
        new ManifestRewrite(job(T)).execute();
        editList(manifests -> manifests.replaceAll(manifest ->
                listed(manifest, 0, manifest.sequenceNumber(), manifest.sequenceNumber(), manifest.partitions())));
        assertThat(verify(false).findings())
                .map(Verify.Finding::rule)
                .isEqualTo(deletes ? List.of("manifest-min-sequence") : List.of());
    }

    @Test
    void checksOldSnapshotsThatListTheirManifestsInPlace() {
        sound(1);
        List<String> paths = manifests().stream().map(ManifestFile::path).toList();
        replaceText(
                table().fileLocation(),
                "\"manifest-list\":\"" + current().manifestList() + "\"",
                "\"manifests\":" + Json.write(paths));
        assertThat(verify(true).isSound()).isTrue();
        storage.delete(paths.get(0));
        assertThat(verify(false).findings()).map(Verify.Finding::file).containsExactly(paths.get(0));
    }
}
