package dev.serac.maintenance.internal.upkeep;

import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.format.internal.metadata.Update;
import dev.serac.maintenance.internal.upkeep.expire.SnapshotExpiry;
import dev.serac.maintenance.internal.upkeep.orphan.OrphanRemoval;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Orphan removal leaves what was in a folder before the table was. */
class EarlierFilesTest extends UpkeepCase {
    private static final String[] SHORT_LOG = {
        "write.metadata.delete-after-commit.enabled", "true", "write.metadata.previous-versions-max", "1"
    };

    /** A file of the test's present time, an hour after what came before and an hour before what follows. */
    private String plantNow(Object folder, String name) throws IOException {
        pass(Duration.ofHours(1));
        String file = plant(folder.toString(), name);
        Files.setLastModifiedTime(storage.localPath(file), FileTime.fromMillis(environment.nowMs()));
        pass(Duration.ofHours(1));
        return file;
    }

    private List<String> orphansIn(Path folder) {
        pass(Duration.ofDays(4));
        return new OrphanRemoval(job(T))
                .location(folder.toString()).execute().orphanFiles().stream()
                        .map(file -> folder.relativize(storage.localPath(file)).toString())
                        .toList();
    }

    private void forgetHistory() {
        append(1);
        append(2);
        new SnapshotExpiry(job(T)).olderThan(FAR).execute();
    }

    /** As if another engine had done all that came before. */
    private void forgetRecords() throws SQLException {
        try (Connection database = DriverManager.getConnection("jdbc:sqlite:" + root.resolve("wh/catalog.db"));
                Statement statement = database.createStatement()) {
            statement.execute("DELETE FROM serac_arrivals");
        }
    }

    @Test
    void alsoWhenTheFirstVersionsAreGone() throws IOException {
        Path folder = root.resolve("mine");
        plantNow(folder, "notes.txt");
        plantNow(folder, "data/00000-0-kept.parquet");
        createAt(T, folder, SHORT_LOG);
        plantNow(folder, "data/lost");
        forgetHistory();
        assertThat(orphansIn(folder)).containsExactly("data/lost");
        assertThat(notices).anyMatch(notice -> notice.contains("are left alone"));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void inAnotherEnginesTableAsFarBackAsAnythingShows(boolean firstFileIsLeft) throws IOException, SQLException {
        Path folder = root.resolve("mine");
        plantNow(folder, "notes.txt");
        createAt(T, folder, "write.metadata.delete-after-commit.enabled", "" + !firstFileIsLeft, SHORT_LOG[2], "1");
        plantNow(folder, "data/early");
        forgetHistory();
        forgetRecords();
        plantNow(folder, "data/late");
        assertThat(orphansIn(folder))
                .filteredOn(file -> !file.startsWith("metadata/"))
                .isEqualTo(firstFileIsLeft ? List.of("data/early", "data/late") : List.of("data/late"));
        plantNow(folder, "data/later");
        forgetHistory();
        assertThat(orphansIn(folder)).contains("data/later").doesNotContain("notes.txt");
    }

    @ParameterizedTest
    @ValueSource(strings = {"location", "path", "location, unrecorded", "path, unrecorded"})
    void whenTheTableIsPointedAtAFolderLater(String way) throws IOException, SQLException {
        create(way.contains("unrecorded") ? new String[0] : SHORT_LOG);
        append(1);
        Path folder = root.resolve("mine");
        plantNow(folder, "notes.txt");
        update(
                way.startsWith("location")
                        ? new Update.SetLocation(folder.toString())
                        : new Update.SetProperties(Map.of("write.data.path", folder.toString())));
        plantNow(folder, "lost");
        forgetHistory();
        if (way.contains("unrecorded")) {
            forgetRecords();
        }
        assertThat(orphansIn(folder)).contains("lost").doesNotContain("notes.txt");
    }

    @Test
    void whenTheTableComesBackToAFolder() throws IOException {
        Path folder = root.resolve("mine");
        createAt(T, folder, SHORT_LOG);
        append(1);
        update(new Update.SetLocation(root + "/away"));
        plantNow(folder, "notes.txt");
        update(new Update.SetLocation(folder.toString()));
        plantNow(folder, "lost");
        append(2);
        assertThat(orphansIn(folder)).containsExactly("lost");
    }
}
