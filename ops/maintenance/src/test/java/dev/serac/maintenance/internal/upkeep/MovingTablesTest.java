package dev.serac.maintenance.internal.upkeep;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.core.internal.catalog.TableName;
import dev.serac.core.internal.commit.Destination;
import dev.serac.core.internal.scan.Scan;
import dev.serac.core.internal.scan.ScanTask;
import dev.serac.core.internal.storage.Location;
import dev.serac.core.internal.storage.ScratchFolder;
import dev.serac.error.AlreadyExistsException;
import dev.serac.error.CancelledException;
import dev.serac.error.DamagedFileException;
import dev.serac.error.NotFoundException;
import dev.serac.error.StorageException;
import dev.serac.format.internal.metadata.SnapshotRef;
import dev.serac.format.internal.metadata.StatisticsFile;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metadata.Update;
import dev.serac.format.internal.schema.ReservedFields;
import dev.serac.maintenance.CopyTable;
import dev.serac.maintenance.RewriteTablePath;
import dev.serac.maintenance.internal.upkeep.expire.SnapshotExpiry;
import dev.serac.maintenance.internal.upkeep.move.FolderMove;
import dev.serac.maintenance.internal.upkeep.move.PathRewrite;
import dev.serac.maintenance.internal.upkeep.move.TableCopy;
import dev.serac.maintenance.internal.upkeep.orphan.OrphanRemoval;
import dev.serac.schema.Field;
import dev.serac.tasks.internal.Progress;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MovingTablesTest extends UpkeepCase {
    /** Every snapshot's rows, with their lineage and sequence numbers. */
    private List<Object> history(TableName name) {
        TableMetadata table = tables.load(name);
        List<Field> columns = Stream.concat(table.schema().columns().stream(), ReservedFields.LINEAGE.stream())
                .toList();
        return table.snapshots().stream()
                .map(snapshot -> Scan.ofSnapshot(table, snapshot))
                .<Object>map(scan -> List.of(
                        scan.snapshotId(),
                        rows(scan, columns),
                        tasks(scan).stream().map(ScanTask::dataSequenceNumber).toList(),
                        table.refs(),
                        table.snapshotLog()))
                .toList();
    }

    private void fill(String... properties) {
        create(properties);
        long first = append(1, 2, 3, 4, 5, 6);
        append(7, 9);
        update(
                new Update.SetRef("first", SnapshotRef.tag(first)),
                new Update.SetStatistics(
                        first, new StatisticsFile(first, plant(table().location(), "metadata/t.stats"), 3, Map.of())));
        if (table().formatVersion() > 1) {
            deletePosition(0, "a", "b");
            deleteKey(4);
            deletePosition(1, "a");
        }
    }

    private CopyTable copy() {
        return TableCopy.ofTable(job(OTHER), this::table, job(T).storage());
    }

    private void dropSource() {
        new ScratchFolder(storage.localPath(table().location())).close();
        tables.catalog().dropTable(T);
    }

    private Path moveSource() throws IOException {
        Path moved = Files.move(storage.localPath(table().location()), root.resolve("moved"));
        tables.catalog().dropTable(T);
        return moved;
    }

    @ParameterizedTest
    @CsvSource({"1, parquet, file", "2, parquet, partition", "2, orc, file", "2, avro, partition", "3, parquet, file"})
    void aCopyReadsTheSameWithTheSourceGone(String version, String format, String granularity) {
        fill("format-version", version, "write.delete.format.default", format, "write.delete.granularity", granularity);
        List<Object> history = history(T);
        String uuid = table().uuid();
        CopyTable.Result result = copy().location(
                        root + "/a target, whose name is so much longer than that of the source ever was")
                .execute();
        dropSource();

        assertThat(history(OTHER)).isEqualTo(history);
        assertThat(tables.load(OTHER).uuid()).isNotEqualTo(uuid);
        assertThat(stored(tables.load(OTHER).location()))
                .hasSize((int) (result.copiedFiles() + result.rewrittenFiles()));
        assertTidy(OTHER);
    }

    @Test
    void gathersFilesFromOutsideAndNeverWritesThere() {
        fill("write.data.path", root + "/outside");
        update(new Update.UpgradeFormatVersion(3));
        deletePosition(2, "a");
        append(8);
        List<Object> history = history(T);
        copy().execute();
        dropSource();
        new ScratchFolder(root.resolve("outside")).close();

        assertThat(history(OTHER)).isEqualTo(history);
        append(OTHER, Destination.MAIN, write(OTHER, 10));
        assertTidy(OTHER);
    }

    @ParameterizedTest
    @CsvSource({"2, true", "3, true", "3, false"})
    void recoversAMovedFolder(String version, boolean inPlace) throws IOException {
        fill("format-version", version, "write.metadata.compression-codec", "gzip");
        List<Object> history = history(T);
        Path moved = moveSource();
        CopyTable.Result result = TableCopy.ofFolder(job(OTHER), moved.toString())
                .location((inPlace ? moved : root.resolve("new")).toString())
                .execute();
        assertThat(result.copiedFiles() == 0).isEqualTo(inPlace);

        pass(Duration.ofDays(4));
        new OrphanRemoval(job(OTHER)).execute();
        assertThat(history(OTHER)).isEqualTo(history);
        assertTidy(OTHER);
    }

    /** OLD stands for the absolute path that the table's files are named by. */
    @ParameterizedTest
    @ValueSource(strings = {"./t", ".", "../t/", "file://t", "OLD/../x/../NAME", "OLD/."})
    void copiesAMovedFolderWhoseLocationIsSpelledOtherwiseThanItsPaths(String spelling) throws IOException {
        create();
        append(1);
        append(2);
        List<Object> history = history(T);
        String old = table().location();
        String current = Location.fileName(table().fileLocation());
        Path file = moveSource().resolve("metadata").resolve(current);
        String location = spelling.replace("OLD", old).replace("NAME", Location.fileName(old));
        Files.writeString(file, Files.readString(file).replace('"' + old + '"', '"' + location + '"'));

        TableCopy.ofFolder(job(OTHER), file.toString()).execute();
        assertThat(history(OTHER)).isEqualTo(history);
        assertTidy(OTHER);
    }

    @ParameterizedTest
    @CsvSource({
        "./t, t/data/f, /new/data/f",
        "t, ./t/data/f, /new/data/f",
        "., data/f, /new/data/f",
        "../w/t, ./../w/t/data/f, /new/data/f",
        "file://./t, file://t/data/f, /new/data/f",
        "file:t, t//data/f, /new/data/f",
        "./t, t2/data/f, t2/data/f",
        "./t, /t/data/f, /t/data/f",
        "., ../data/f, ../data/f",
        "t, t/../data/f, t/../data/f",
        "s3://b/t, s3://b/./t/f, s3://b/./t/f"
    })
    void findsARelativePathInItsFolder(String folder, String path, String moved) {
        assertThat(new FolderMove(List.of(folder), "/new").apply(path)).isEqualTo(moved);
    }

    @Test
    void anUnfinishedExpiryInACopiedFolderLeavesTheOriginalAlone() throws IOException {
        create();
        append(1);
        append(2);
        storage.before("delete", "snap-", () -> {
            throw new StorageException("Denied.", null);
        });
        assertThatThrownBy(() -> new SnapshotExpiry(job(T)).olderThan(FAR).execute())
                .isInstanceOf(StorageException.class);
        Path twin = root.resolve("twin");
        for (Path file : stored().keySet()) {
            storage.create(
                    twin.resolve(storage.localPath(table().location()).relativize(file))
                            .toString(),
                    Files.readAllBytes(file));
        }
        TableCopy.ofFolder(job(OTHER), twin.toString())
                .location(twin.toString())
                .execute();
        new SnapshotExpiry(job(OTHER)).execute();
        assertThat(ids()).containsExactly(1, 2);
    }

    @Test
    void refusesAFolderThatLostAFileOrHasTwoLatestVersions() throws IOException {
        create();
        append(1);
        String current = Location.fileName(table().fileLocation());
        Path moved = moveSource();
        plant(moved.toString(), "metadata/00001-rival.metadata.json");
        assertThatThrownBy(
                        () -> TableCopy.ofFolder(job(OTHER), moved.toString()).execute())
                .hasMessageContaining("Give the metadata file");

        Files.writeString(stored(moved.resolve("data")).keySet().iterator().next(), "cut");
        assertThatThrownBy(() -> TableCopy.ofFolder(job(OTHER), moved + "/metadata/" + current)
                        .location(moved.toString())
                        .execute())
                .isInstanceOf(DamagedFileException.class);
        assertThat(tables.find(OTHER)).isEmpty();
    }

    @Test
    void aCopyThatFailsLeavesNothing() {
        fill("format-version", "3");
        cancelAt("Rewriting manifest lists");
        assertThatThrownBy(() -> copy().location(root + "/new").execute()).isInstanceOf(CancelledException.class);
        assertThat(stored(root.resolve("new"))).isEmpty();
        assertThat(tables.find(OTHER)).isEmpty();

        progress = Progress.silent();
        plant(root + "/new", "precious");
        assertThatThrownBy(() -> copy().location(root + "/new").execute()).hasMessageContaining("is not empty");
        assertThatThrownBy(() -> copy().location(table().location() + "/inner").execute())
                .hasMessageContaining("within the table's own");
        assertThatThrownBy(() ->
                        TableCopy.ofTable(job(T), this::table, job(T).storage()).execute())
                .isInstanceOf(AlreadyExistsException.class);
        assertTidy(T);
    }

    /** With the target out of reach, the sizes of files from the first run must be worked out again. */
    @ParameterizedTest
    @CsvSource({"2, true", "2, false", "3, false"})
    void stagesAFullCopyAndThenAnIncrement(String version, boolean targetReachable) throws IOException {
        fill("format-version", version, "write.delete.granularity", "partition");
        String target = root + "/target";
        Supplier<RewriteTablePath> rewrite = () -> new PathRewrite(job(T), root + "/wh/", target);
        RewriteTablePath.Result full = rewrite.get().execute();
        assertThat(full.rewrittenDeleteFiles()).isEqualTo(version.equals("2") ? 3 : 2);
        if (targetReachable) {
            copyListed(full);
        }
        append(8, 10);
        deletePosition(2, "b");
        RewriteTablePath.Result increment = rewrite.get()
                .startVersion(full.latestVersion())
                .stagingLocation(root + "/staging")
                .execute();
        assertThat(increment.rewrittenDeleteFiles()).isOne();
        if (!targetReachable) {
            copyListed(full);
        }
        copyListed(increment);

        List<Object> history = history(T);
        String folder = table().location().replace(Location.of(root.resolve("wh")), target);
        dropSource();
        tables.catalog().registerTable(OTHER, folder + "/metadata/" + increment.latestVersion());
        assertThat(history(OTHER)).isEqualTo(history);
        assertTidy(OTHER);
    }

    @Test
    void refusesPrefixesAndVersionsThatDoNotFit() {
        create("write.data.path", root + "/wh_2");
        append(1);
        Map<Path, Long> before = stored();
        Supplier<RewriteTablePath> rewrite = () -> new PathRewrite(job(T), root + "/wh", "/new");
        assertThatThrownBy(() -> rewrite.get().execute())
                .hasMessageContaining("wh_2")
                .hasMessageContaining("outside the source prefix");
        assertThatThrownBy(() -> new PathRewrite(job(T), "/same", "/same/").execute())
                .hasMessageContaining("both");
        assertThatThrownBy(() -> rewrite.get().endVersion("v9.metadata.json").execute())
                .isInstanceOf(NotFoundException.class);
        assertThatThrownBy(() -> rewrite.get()
                        .startVersion(table().fileLocation())
                        .endVersion(table().metadataLog().get(0).location())
                        .execute())
                .hasMessageContaining("comes after");
        assertThat(stored()).isEqualTo(before);
    }

    /** Never replaces a file, so an increment that lists one twice fails. */
    private void copyListed(RewriteTablePath.Result result) throws IOException {
        for (String line : Files.readAllLines(storage.localPath(result.fileListLocation()))) {
            storage.create(line.split(",")[1], storage.read(line.split(",")[0]));
        }
    }
}
