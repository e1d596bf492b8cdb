package dev.serac.maintenance.internal.upkeep;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.core.internal.scan.Manifests;
import dev.serac.core.internal.scan.Scan;
import dev.serac.core.internal.storage.ScratchFolder;
import dev.serac.engine.internal.Workspace;
import dev.serac.engine.internal.sql.Sql;
import dev.serac.error.AlreadyExistsException;
import dev.serac.error.NotFoundException;
import dev.serac.error.SeracException;
import dev.serac.error.UnsupportedFeatureException;
import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.format.internal.metadata.Update;
import dev.serac.format.internal.schema.ReservedFields;
import dev.serac.maintenance.AddFiles;
import dev.serac.maintenance.SnapshotTable;
import dev.serac.maintenance.internal.upkeep.adopt.FileAddition;
import dev.serac.maintenance.internal.upkeep.adopt.FolderSnapshot;
import dev.serac.maintenance.internal.upkeep.expire.SnapshotExpiry;
import dev.serac.schema.Field;
import dev.serac.schema.Schema;
import dev.serac.schema.Term;
import dev.serac.schema.Types;
import dev.serac.tasks.internal.Progress;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AddingFilesTest extends UpkeepCase {
    private Path source() {
        return root.resolve("source");
    }

    /** Without field ids, unless the options give some. */
    private void parquet(String name, String query, String... options) {
        Path file = root.resolve("next.parquet");
        try (Workspace workspace = engine.serialWorkspace()) {
            workspace.execute("COPY (" + query + ") TO " + Sql.string(file.toString()) + " (FORMAT parquet"
                    + String.join("", options) + ")");
        }
        storage.put(file, source() + "/" + name);
    }

    private AddFiles adding() {
        return new FileAddition(job(T), "parquet", source().toString());
    }

    private SnapshotTable snapshot() {
        return new FolderSnapshot(job(T), "parquet", source().toString());
    }

    private void assertRefused(String reason) {
        Map<Path, Long> files = stored(source());
        String version = table().fileLocation();
        assertThatThrownBy(() -> adding().execute())
                .isInstanceOf(SeracException.class)
                .hasMessageContaining(reason);
        assertThat(stored(source())).isEqualTo(files);
        assertThat(table().fileLocation()).isEqualTo(version);
        new ScratchFolder(source()).close();
    }

    @Test
    void readsFolderNamesAsHiveWritesThem() {
        create("format-version", "3");
        parquet("part=a%2Fb+c%25/0", "SELECT 1 AS id");
        parquet("part=__HIVE_DEFAULT_PARTITION__/0", "SELECT 2 AS id");
        parquet("part=%C3%A9 100%/0", "SELECT 3 AS \"ID\", 0 AS extra");
        parquet("_temporary/part=x/0", "SELECT 4 AS id");
        Stream.of("_SUCCESS", "part=y/.0.crc", "part=y/1._COPYING_").forEach(name -> plant(source().toString(), name));
        storage.create(source() + "/part=z/empty", new byte[0]);

        assertThat(adding().execute()).isEqualTo(new AddFiles.Result(3, 3));
        assertThat(rows(T)).containsExactly("[1, a/b+c%]", "[2, null]", "[3, é 100%]");
        assertThat(rows(Scan.of(table()), List.of(ReservedFields.ROW_ID))).containsExactly("[0]", "[1]", "[2]");
        assertThat(tasks(Scan.of(table()))).allMatch(task -> task.file().recordCount() == 1);
        assertThat(notices).anyMatch(notice -> notice.contains("extra"));
    }

    @Test
    void filtersPartitionsAndRefusesDuplicates() throws IOException {
        create();
        parquet("part=a/0", "SELECT 1 AS id");
        parquet("part=b/0", "SELECT 2 AS id");
        assertThatThrownBy(() -> adding().partitionFilter(Map.of("prt", "a")).execute())
                .hasMessageContaining("nearest match is 'part'");
        assertThatThrownBy(() -> adding().partitionFilter(Map.of("part", "c")).execute())
                .hasMessageContaining("No partition");
        adding().partitionFilter(Map.of("part", "a")).execute();
        String link = Files.createSymbolicLink(root.resolve("link"), source()).toString();
        assertThatThrownBy(() -> new FileAddition(job(T), "parquet", link).execute())
                .isInstanceOf(AlreadyExistsException.class);
        adding().checkDuplicateFiles(false).execute();
        assertThat(ids()).containsExactly(1, 1, 2);
    }

    @Test
    void losingARaceForTheSameFilesAddsAndDeletesNothing() {
        create();
        parquet("part=a/0", "SELECT 1 AS id");
        storage.before("create", "snap-", () -> adding().execute());
        assertThatThrownBy(() -> adding().execute()).isInstanceOf(AlreadyExistsException.class);
        assertThat(ids()).containsExactly(1);
    }

    @Test
    void aRenamedColumnStillShowsAndADroppedNameIsNotReused() {
        create();
        parquet("part=a/0", "SELECT 1 AS id");
        adding().execute();
        Field id = table().schema().columns().get(0);
        Schema renamed = new Schema(
                1, List.of(id.withName("key"), table().schema().columns().get(1)), List.of());
        update(new Update.AddSchema(renamed), new Update.SetCurrentSchema(1));
        parquet("part=b/0", "SELECT 2 AS key");
        adding().partitionFilter(Map.of("part", "b")).execute();
        assertThat(rows(T)).containsExactly("[1, a]", "[2, b]");

        update(
                new Update.AddSchema(new Schema(
                        2, List.of(id.withId(3), table().schema().columns().get(1)), List.of())),
                new Update.SetCurrentSchema(2));
        assertRefused("keeps the name 'id' for an earlier column");
    }

    @Test
    void refusesFilesThatWouldBeMisread() {
        create(
                T,
                null,
                List.of(
                        Field.required("id", Types.INT),
                        Field.optional("part", Types.INT),
                        Field.optional("n", Types.INT)),
                List.of(Term.identity("part")));
        parquet("part=1/0", "SELECT 1::BIGINT AS id");
        assertRefused("'id' has the type long, where the table's has int");
        parquet("part=1/0", "SELECT 1 AS n");
        assertRefused("lacks the required column 'id'");
        parquet("part=1/0", "SELECT NULL::INT AS id");
        assertRefused("'id'");
        parquet("part=1/0", "SELECT 1 AS id, 2 AS n", ", FIELD_IDS {id: 3, n: 1}");
        assertRefused("has the field id 3, where the table's has 1");
        parquet("part=1/0", "SELECT 1 AS id, 2 AS extra", ", FIELD_IDS {id: 1, extra: 4}");
        assertRefused("will give");
        parquet("part=1/0", "SELECT 1 AS id, unnest([1, 2]) AS part");
        assertRefused("is not its folder's '1'");
        parquet("part=one/0", "SELECT 1 AS id");
        assertRefused("'one' for the column 'part', which is no int");
        parquet("part=1/0", "SELECT 1 AS id, 1 AS part", ", FIELD_IDS {id: 1, part: 2}");
        assertThat(adding().execute().addedFiles()).isOne();
    }

    @Test
    void refusesFoldersThatAreNoPlainHiveTable() throws IOException {
        create();
        parquet("other=1/0", "SELECT 1 AS id");
        assertRefused("is partitioned by [other]");
        parquet("part=a/0", "SELECT 1 AS id");
        parquet("0", "SELECT 1 AS id");
        assertRefused("not all partitioned alike");
        plant(source().toString(), "part=a/notes.txt");
        assertRefused("notes.txt is not a whole parquet file");
        parquet("part=a/0", "SELECT 1 AS _col0");
        assertRefused("none of the table's columns");
        plant(source().toString(), "_delta_log/0.json");
        assertRefused("Delta Lake");
        Files.createSymbolicLink(Files.createDirectories(source()).resolve("part=a"), root.resolve("wh"));
        assertRefused("symbolic link");
        assertRefused("no data files");
        assertThatThrownBy(() -> new FileAddition(job(T), "csv", "x").execute())
                .isInstanceOf(UnsupportedFeatureException.class);
    }

    @ParameterizedTest
    @ValueSource(strings = {"orc", "avro"})
    void addsOneFileOfAnotherFormatWithItsStatistics(String format) {
        createAt(OTHER, source(), "write.format.default", format);
        createAt(T, root.resolve("t"));
        ContentFile written = write(OTHER, 1, 2).get(0);
        new FileAddition(job(T), format, written.path()).execute();
        assertThat(rows(T)).containsExactly("[1, a]", "[2, b]");
        Manifests manifests = new Manifests(table(), storage);
        assertThat(manifests
                        .liveEntries(manifests.of(table().snapshot(head())).get(0))
                        .get(0)
                        .file()
                        .metrics()
                        .upperBounds())
                .isEqualTo(written.metrics().upperBounds());
    }

    @Test
    void parsesTimestampPartitionsInEverySpelling() {
        create(T, null, List.of(COLUMNS.get(0), Field.optional("at", Types.TIMESTAMPTZ)), List.of(Term.identity("at")));
        Stream.of("1970-01-02", "1970-01-02 00%3A00%3A00", "1970-01-02 01%3A00%3A00+01", "1970-01-02T00:00:00.000Z")
                .forEach(time -> parquet("at=" + time + "/0", "SELECT 1 AS id"));
        assertThat(adding().execute()).isEqualTo(new AddFiles.Result(4, 1));
        assertThat(rows(T)).containsOnly("[1, 86400000000]");
    }

    @Test
    void aSnapshotUnitesTheSchemasAndNeverDeletesTheSource() {
        parquet("day=2024-03-01/zip=007/n=1/0", "SELECT 1 AS id, {'a': 1} AS s, [1] AS l");
        parquet(
                "day=2024-03-02/zip=123/n=__HIVE_DEFAULT_PARTITION__/0",
                "SELECT 2::BIGINT AS id, {'b': 'x'} AS s, map {'k': 1} AS m");
        assertThatThrownBy(() -> snapshot().location(source() + "/t").execute())
                .hasMessageContaining("overlaps the source");
        assertThatThrownBy(() ->
                        snapshot().properties(Map.of("gc.enabled", "true")).execute())
                .hasMessageContaining("gc.enabled");
        assertThat(snapshot().properties(Map.of("owner", "me")).execute().importedFiles())
                .isEqualTo(2);

        assertThat(table().schema().asStruct())
                .hasToString(
                        "struct<id: long, s: struct<a: int, b: string>, l: list<int>, m: map<string, int>, day: date, zip: string, n: int>");
        assertThat(rows(T))
                .containsExactly(
                        "[1, [1, null], [1], null, 19783, 007, 1]", "[2, [null, x], null, {k=1}, 19784, 123, null]");
        assertThat(table().properties()).containsEntry("owner", "me");
        assertThatThrownBy(() -> new SnapshotExpiry(job(T)).execute()).hasMessageContaining("gc.enabled");
        assertThatThrownBy(() -> snapshot().execute()).isInstanceOf(AlreadyExistsException.class);
    }

    @Test
    void aSnapshotSkipsVanishedFilesOnlyWhenAsked() {
        parquet("0", "SELECT 1 AS id");
        progress = new Progress((step, done, total) -> {
            if (step.equals("Reading schemas")) {
                storage.delete(source() + "/1");
            }
        });
        parquet("1", "SELECT 2 AS id");
        assertThatThrownBy(() -> snapshot().execute()).isInstanceOf(NotFoundException.class);
        assertThat(tables.find(T)).isEmpty();
        parquet("1", "SELECT 2 AS id");
        assertThat(snapshot().ignoreMissingFiles(true).execute().importedFiles())
                .isOne();
    }
}
