package dev.serac;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.error.InvalidInputException;
import dev.serac.error.NotFoundException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tables that are named by their folder or metadata file. */
class TableAtLocationTest {
    private final List<String> notices = new ArrayList<>();
    private Serac serac;
    private Path folder;
    private String name;
    /** With no rows, one, and two. */
    private List<Path> versions;

    @BeforeEach
    void write(@TempDir Path root) throws IOException {
        folder = root.resolve("it's a table");
        name = "iceberg.`" + folder + "`";
        try (Serac writer =
                Serac.builder(root.resolve("writer")).notices(notice -> {}).open()) {
            writer.execute(
                    "CREATE TABLE db.t (id INT) LOCATION '" + folder.toString().replace("'", "''")
                            + "' TBLPROPERTIES ('write.metadata.compression-codec' = 'gzip');"
                            + " INSERT INTO db.t VALUES (1); INSERT INTO db.t VALUES (2)");
        }
        versions = files().stream()
                .filter(file -> file.toString().endsWith(".gz.metadata.json"))
                .toList();
        serac = Serac.builder(root.resolve("reader")).notices(notices::add).open();
    }

    @AfterEach
    void close() {
        serac.close();
    }

    @Test
    void aFolderOrFileIsReadWithItsVersionsAndMetadataTables() {
        long first = serac.tableAt(folder.toString()).snapshots().get(0).id();
        assertThat(notices).first().asString().contains("00002-");
        assertThat(count(name + " t WHERE t.id > 0")).isEqualTo(2);
        assertThat(count("iceberg.`file://" + folder + "/metadata/`")).isEqualTo(2);
        assertThat(count("iceberg.`" + versions.get(1) + "`")).isEqualTo(1);
        assertThat(count(name + " VERSION AS OF " + first)).isEqualTo(1);
        assertThat(count(name + ".snapshot_id_" + first + ".files")).isEqualTo(1);
        assertThat(count(name + ".snapshots")).isEqualTo(2);
        assertThat(serac.tableAt(folder.toString()).scan().rows().toList()).hasSize(2);
        assertThat(notices).noneMatch(notice -> notice.contains("moved"));
        serac.execute("CREATE TABLE db.copy AS SELECT * FROM " + name);
        assertThat(count("db.copy")).isEqualTo(2);
    }

    @Test
    void aHintIsFollowedAndOneThatLagsIsOvertaken() throws IOException {
        Path hint = folder.resolve("metadata/version-hint.text");
        Files.writeString(hint, versions.get(1).getFileName() + "\n");
        assertThat(count(name)).isEqualTo(1);
        Files.copy(versions.get(2), folder.resolve("metadata/v7.metadata.json.gz"));
        Files.copy(versions.get(0), folder.resolve("metadata/v8.gz.metadata.json"));
        Files.copy(versions.get(1), folder.resolve("metadata/00050-other.gz.metadata.json"));
        Files.writeString(hint, "7");
        assertThat(count(name)).isZero();
        Files.writeString(hint, "../../elsewhere");
        assertThat(count(name)).isEqualTo(1);
    }

    @Test
    void aHintThatWasLeftBehindIsPointedOut() throws IOException {
        Path hint = folder.resolve("metadata/version-hint.text");
        Files.writeString(hint, versions.get(2).getFileName().toString());
        assertThat(count(name)).isEqualTo(2);
        assertThat(notices).isEmpty();

        Files.writeString(hint, versions.get(1).getFileName().toString());
        assertThat(count(name)).isEqualTo(1);
        assertThat(notices).first().asString().contains(versions.get(2).getFileName() + " is later");
    }

    @Test
    void whatIsAmbiguousOrMissingIsRefused() throws IOException {
        Files.copy(versions.get(1), folder.resolve("metadata/00002-rival.gz.metadata.json"));
        assertThatThrownBy(() -> count(name)).hasMessageContaining("Give the metadata file");
        assertThatThrownBy(() -> count("iceberg.`" + folder + "/data`"))
                .isInstanceOf(NotFoundException.class)
                .hasMessageContaining("no metadata file");
    }

    @Test
    void nothingChangesItOrItsFiles() throws IOException {
        List<Path> before = files();
        // To an old version, the files of later ones look like orphans.
        String old = "iceberg.`" + versions.get(0) + "`";
        for (String change : List.of(
                "INSERT INTO " + name + " VALUES (3)",
                "DELETE FROM " + name + " WHERE id = 1",
                "ALTER TABLE " + name + " ADD COLUMN b INT",
                "CREATE OR REPLACE TABLE " + name + " AS SELECT 1 AS a",
                "DROP TABLE IF EXISTS " + name + " PURGE",
                "CALL system.remove_orphan_files('" + old.replace("'", "''") + "')",
                "CALL system.expire_snapshots('" + name.replace("'", "''") + "')")) {
            assertThatThrownBy(() -> serac.execute(change), change)
                    .isInstanceOf(InvalidInputException.class)
                    .hasMessageContaining("register_table");
        }
        assertThatThrownBy(() ->
                        serac.tableAt(folder.toString()).removeOrphanFiles().execute())
                .hasMessageContaining("read-only");
        assertThat(files()).isEqualTo(before);
    }

    private long count(String from) {
        return (Long) serac.sql("SELECT count(*) FROM " + from).toList().get(0).get(0);
    }

    private List<Path> files() throws IOException {
        try (Stream<Path> all = Files.walk(folder)) {
            return all.sorted().toList();
        }
    }
}
