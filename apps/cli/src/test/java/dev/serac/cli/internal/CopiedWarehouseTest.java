package dev.serac.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.Serac;
import dev.serac.cli.internal.output.Terminal;
import dev.serac.core.internal.storage.ScratchFolder;
import dev.serac.error.InvalidInputException;
import dev.serac.internal.SeracBuilder;
import dev.serac.internal.Warehouse;
import dev.serac.internal.WarehouseRelocation;
import dev.serac.server.internal.SeracServer;
import dev.serac.server.internal.ServerSettings;
import dev.serac.tasks.internal.Progress;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CopiedWarehouseTest extends FolderCase {
    private static final String ALL = "SELECT sum(id) FROM (FROM d.t UNION ALL FROM d.outside UNION ALL FROM d.added"
            + " UNION ALL FROM d.v UNION ALL FROM other.d.t UNION ALL FROM linked.t)";
    private static final String DESTROY =
            "DELETE FROM d.t; CALL system.expire_snapshots('d.t', TIMESTAMP '2100-01-01 00:00:00');"
                    + " DROP TABLE d.outside PURGE; DROP TABLE d.added PURGE; DROP TABLE other.d.t PURGE; DROP TABLE linked.t PURGE;"
                    + " CREATE OR REPLACE VIEW d.v AS SELECT 0 AS id; CREATE TABLE placed.t AS SELECT 1 AS id;"
                    + " CREATE TABLE away.t AS SELECT 1 AS id; CREATE TABLE linked.u AS SELECT 1 AS id";

    private Path original;
    private Path outside;

    @BeforeEach
    void name() {
        original = temp.resolve("w");
        outside = temp.resolve("outside");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void workInACopyLeavesTheOriginalAlone(boolean recorded) throws Exception {
        fill();
        if (!recorded) {
            forgetHome(original);
        }
        Path copy = copy(original, temp.resolve("copy"));
        Map<Path, Integer> before = contents(original, outside);

        Ended read = done(copy, "sql --format csv", "-e", ALL);
        assertThat(read.out()).endsWith("111113\n");
        assertThat(read.err()).containsOnlyOnce("was copied from").contains("serac relocate -w " + copy);
        Stream.of(DESTROY.split(";"))
                .filter(statement -> !statement.contains("DROP") && !statement.contains("expire"))
                .forEach(statement -> assertRefused(serac(copy, "sql", "-e", statement)));
        assertRefused(serac(copy, "sql", "-e", "INSERT INTO d.outside VALUES (1)"));
        assertRefused(serac(
                copy,
                "import",
                Files.writeString(temp.resolve("in.csv"), "id\n5\n").toString(),
                "d.t"));
        assertRefused(serac(copy, "relocate", "--keep-outside"), "still exists");
        try (Warehouse opened = new SeracBuilder(copy).notices(notice -> {}).open()) {
            assertThatThrownBy(() -> SeracServer.start(opened, new ServerSettings().port(0))
                            .close())
                    .hasMessageContaining("serac relocate");
        }
        serac(copy, "maintain --apply");
        assertRefused(serac(copy, "sql", "-e", "DROP TABLE d.t PURGE"), "serac relocate -w");
        // With the last pointer into the original gone, it is still known for a copy.
        sql(copy, "DROP TABLE d.t; DROP TABLE d.added; DROP TABLE other.d.t; DROP TABLE linked.t; DROP VIEW d.v");
        assertRefused(serac(copy, "sql", "-e", "DROP TABLE d.outside PURGE"), "serac relocate -w");
        sql(copy, "DROP TABLE d.outside; CREATE TABLE d.fresh AS SELECT 1 AS id");

        assertThat(contents(original, outside)).isEqualTo(before);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aRelocatedCopySharesNothing(boolean recorded) throws Exception {
        fill();
        if (!recorded) {
            forgetHome(original);
        }
        Path copy = copy(original, temp.resolve("copy"));
        Map<Path, Integer> before = contents(original, outside);
        assertThat(done(copy, "relocate").err()).contains("Relocated other.d.t", "Relocated local.d.v");
        Map<Path, Integer> relocated = contents(copy.resolve("d"));
        assertThat(done(copy, "relocate").err()).doesNotContain("Relocated");
        assertThat(contents(copy.resolve("d"))).isEqualTo(relocated);

        Files.move(original, temp.resolve("w-hidden"));
        Files.move(outside, temp.resolve("outside-hidden"));
        Ended read = done(copy, "sql --format csv", "-e", ALL);
        assertThat(read.out()).endsWith("111113\n");
        assertThat(read.err()).doesNotContain("relocate");
        Files.move(temp.resolve("w-hidden"), original);
        Files.move(temp.resolve("outside-hidden"), outside);
        assertThat(done(copy, "sql", "-e", DESTROY).err()).doesNotContain("Cannot");
        assertThat(contents(original, outside)).isEqualTo(before);
        assertThat(copy.resolve("elsewhere")).isNotEmptyDirectory();
    }

    @Test
    void aMovedWarehouseKeepsWhatLiesOutsideIt() throws IOException {
        fill();
        Path moved = Files.move(original, temp.resolve("moved here"));
        assertRefused(serac(moved, "sql", "-e", ALL), "was moved from", "serac relocate -w '" + moved + "'");
        assertRefused(serac(moved, "sql", "-e", "CREATE TABLE placed.t (id INT)"));

        assertThat(done(moved, "relocate").err()).doesNotContain("copied", "d.outside");
        assertThat(sql(moved, ALL)).containsExactly("111113");
        sql(moved, DESTROY);
        assertThat(original).doesNotExist();
    }

    /** The original may be on another machine, and go on using a table that both can reach. */
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aCopyWhoseOriginalIsOutOfSightTakesOutsideTablesOnlyWhenTold(boolean keep) throws IOException {
        sql(original, "CREATE TABLE d.outside LOCATION '" + outside + "' AS SELECT 1 AS id");
        Path copy = copy(original, temp.resolve("copy"));
        new ScratchFolder(original).close();
        assertRefused(serac(copy, "sql", "-e", "DELETE FROM d.outside"));
        Map<Path, Integer> before = contents(outside);

        done(copy, keep ? "relocate --keep-outside" : "relocate");
        assertThat(sql(copy, "INSERT INTO d.outside VALUES (2); SELECT sum(id) FROM d.outside"))
                .containsExactly("3");
        assertThat(contents(outside).equals(before)).isEqualTo(!keep);
    }

    /** An error passes every handler that would clean up, as a kill does. Each run gets one step further. */
    @Test
    void aRunThatIsKilledAtAnyStepIsFinishedByTheNext() throws Exception {
        fill();
        forgetHome(original);
        Path copy = copy(original, temp.resolve("copy"));
        Map<Path, Integer> before = contents(original, outside);
        int kills = 0;
        try (Warehouse opened = new SeracBuilder(copy).notices(notice -> {}).open()) {
            while (!relocatesWithin(opened, kills)) {
                kills++;
                assertThat(opened.catalogs()
                                .defaultDatabase()
                                .home()
                                .orElseThrow()
                                .origin())
                        .isPresent();
            }
        }
        assertThat(kills).isGreaterThan(5);
        assertThat(sql(copy, ALL)).containsExactly("111113");
        done(copy, "verify");
        sql(copy, DESTROY);
        assertThat(contents(original, outside)).isEqualTo(before);
    }

    @Test
    void aBrokenTableHoldsUpNoOtherAndAFileThatWasLeftBehindIsFetched() throws IOException {
        sql(original, "CREATE TABLE d.broken AS SELECT 1 AS id; CREATE TABLE d.t AS SELECT 2 AS id");
        Path copy = copy(original, temp.resolve("copy"));
        for (Path file : contents(copy).keySet()) {
            if (file.toString().matches(".*/broken-.*\\.avro")) {
                Files.delete(file);
            } else if (file.toString().endsWith(".parquet")) {
                Files.writeString(file, "cut");
            }
        }
        assertRefused(serac(copy, "relocate"), "error: local.d.broken", "Relocated local.d.t", "copied 1 file");
        sql(copy, "DROP TABLE d.broken");
        done(copy, "relocate");
        assertThat(sql(copy, "FROM d.t")).containsExactly("2");
    }

    @Test
    void tablesThatSharedFilesStillKeepThemForEachOther() throws IOException {
        sql(original, "CREATE TABLE d.t AS SELECT 1 AS id; CREATE TABLE d.gone AS SELECT 2 AS id");
        String file = sql(original, "SELECT file_path FROM d.t.files").get(0);
        sql(
                original,
                "CREATE TABLE d.u (id INT); CALL system.add_files('d.u', '`parquet`.`" + file
                        + "`'); DROP TABLE d.gone PURGE");
        Path copy = copy(original, temp.resolve("copy"));
        done(copy, "relocate");
        assertThat(sql(copy, "DROP TABLE d.t PURGE; FROM d.u")).containsExactly("1");
    }

    @Test
    void aRelocatedTableDeletesNothingWhileAnotherStillNamesTheOldPlace() throws IOException {
        sql(original, "CREATE TABLE d.t AS SELECT 1 AS id; CREATE TABLE d.u (id INT)");
        String file = sql(original, "SELECT file_path FROM d.t.files").get(0);
        sql(original, "CALL system.add_files('d.u', '`parquet`.`" + file + "`')");
        Path copy = copy(original, temp.resolve("copy"));
        Path list = contents(copy).keySet().stream()
                .filter(path -> path.toString().matches(".*/u-.*/snap-.*\\.avro"))
                .findFirst()
                .orElseThrow();
        Path hidden = Files.move(list, temp.resolve("hidden"));
        assertRefused(serac(copy, "relocate"), "error: local.d.u", "Relocated local.d.t");
        Files.move(hidden, list);

        assertRefused(serac(copy, "sql", "-e", "DROP TABLE d.t PURGE"), "serac relocate -w");
        new ScratchFolder(original).close();
        done(copy, "relocate");
        assertThat(sql(copy, "FROM d.u")).containsExactly("1");
    }

    @Test
    void anotherWarehousesTableIsReadAndNeverChanged() throws IOException {
        sql(original, "CREATE TABLE d.t AS SELECT 1 AS id");
        Path link = Files.createSymbolicLink(temp.resolve("link"), original.resolve("d"));
        Map<Path, Integer> before = contents(original);
        String pointer =
                stored(original, "SELECT metadata_location FROM iceberg_tables").get(0);
        try (Serac second =
                Serac.builder(temp.resolve("second")).notices(notice -> {}).open()) {
            second.sql("CALL system.register_table('d.t', '" + pointer + "')").close();
            for (String statement : List.of(
                    "DELETE FROM d.t",
                    "CREATE TABLE d.u LOCATION '" + link + "/u' AS SELECT 1 AS id",
                    "CREATE TABLE d.u LOCATION 'file://" + temp + "/second/../w/u' AS SELECT 1 AS id")) {
                assertThatThrownBy(() -> second.sql(statement))
                        .isInstanceOf(InvalidInputException.class)
                        .hasMessageContaining("belongs to the warehouse");
            }
        }
        assertThat(sql(temp.resolve("second"), "FROM d.t; DROP TABLE d.t PURGE"))
                .containsExactly("1");
        assertThat(contents(original)).isEqualTo(before);
    }

    @Test
    void linksNestedWarehousesAndOtherDatabasesAreNoCopies() throws Exception {
        String work = "CREATE TABLE d.t AS SELECT 1 AS id; DELETE FROM d.t; DROP TABLE d.t PURGE";
        sql(original, "CREATE TABLE d.kept AS SELECT 1 AS id");
        Files.createSymbolicLink(original.resolve("mounted"), Files.createDirectory(outside));
        sql(original, "CREATE TABLE d.mounted LOCATION '" + outside + "/t' AS SELECT 1 AS id");
        forgetHome(original);
        Path link = Files.createSymbolicLink(temp.resolve("link"), original);
        for (Ended ended : List.of(
                done(link, "sql", "-e", work + "; DELETE FROM d.kept; DELETE FROM d.mounted"),
                done(original.resolve("inner"), "sql", "-e", work),
                done(original, "sql", "--conf", "warehouse=" + outside, "-e", work),
                done(original, "sql", "--conf", "uri=jdbc:sqlite:" + temp.resolve("other.db"), "-e", work),
                done(link, "relocate"))) {
            assertThat(ended.err()).doesNotContain("serac relocate", "Relocated", "Cannot");
        }
    }

    private void fill() throws IOException {
        Files.createDirectories(outside.resolve("files"));
        Files.createSymbolicLink(
                Files.createDirectory(original).resolve("linked"), Files.createDirectory(outside.resolve("disk")));
        done(original, "export", "SELECT 100 AS id", outside + "/files/f.parquet");
        sql(original, """
                CREATE TABLE d.t TBLPROPERTIES ('write.delete.mode' = 'merge-on-read') AS SELECT * FROM VALUES (3), (4) v(id);
                DELETE FROM d.t WHERE id = 4;
                CREATE TABLE d.outside LOCATION 'OUT/t' AS SELECT 10 AS id;
                CREATE TABLE d.added (id INT);
                CALL system.add_files('d.added', '`parquet`.`OUT/files`');
                CREATE VIEW d.v AS SELECT 1000 AS id;
                CREATE TABLE linked.t AS SELECT 10000 AS id;
                CREATE NAMESPACE placed LOCATION 'OWN/elsewhere';
                CREATE NAMESPACE away LOCATION 'OUT/away'
                """.replace("OUT", outside.toString()).replace("OWN", original.toString()));
        done(original, "sql --catalog other", "-e", "CREATE TABLE d.t AS SELECT 100000 AS id");
    }

    /** As a database that only an earlier release, or another engine, has written. */
    private static void forgetHome(Path warehouse) throws SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:sqlite:" + warehouse.resolve("catalog.db"));
                Statement statement = connection.createStatement()) {
            statement.execute("DROP TABLE IF EXISTS serac_warehouse");
        }
    }

    private static boolean relocatesWithin(Warehouse warehouse, int steps) {
        AtomicInteger left = new AtomicInteger(steps);
        Progress progress = new Progress((step, done, total) -> {
            if (done == 0 && !step.startsWith("Reading") && left.getAndDecrement() == 0) {
                throw new Killed();
            }
        });
        try {
            Terminal unseen = new Terminal(
                    InputStream.nullInputStream(),
                    OutputStream.nullOutputStream(),
                    OutputStream.nullOutputStream(),
                    false);
            assertThat(new WarehouseRelocation(warehouse).run(false, progress, new RelocateCommand(unseen)))
                    .isTrue();
            return true;
        } catch (Killed killed) {
            return false;
        }
    }

    private static void assertRefused(Ended ended, String... words) {
        assertThat(ended.status()).as(ended.err()).isEqualTo(WarehouseCommand.FAILED);
        assertThat(ended.err())
                .contains(words.length == 0 ? new String[] {"Cannot write", "serac relocate -w"} : words);
    }

    private static final class Killed extends Error {
        private static final long serialVersionUID = 1;
    }
}
