package dev.serac.maintenance.internal.health;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.core.internal.evolve.LayoutChanges;
import dev.serac.core.internal.storage.Location;
import dev.serac.maintenance.internal.rewrite.LiveTable;
import dev.serac.maintenance.internal.rewrite.WithLiveTable;
import dev.serac.schema.Term;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MaintainerTest extends WithLiveTable {
    @Test
    void leavesAHealthyOrDisabledTableAlone() {
        table.create(2);
        assertMends();
        fill(4);
        assertMends();
        fill(1);
        table.apply(LayoutChanges.setProperties(Map.of("serac.maintain.enabled", "false")));
        assertMends();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3})
    void compactsSmallFilesAndThenExpiresWhatThatFreed(int version) {
        table.create(version, "history.expire.max-snapshot-age-ms", "0");
        fill(5);
        Maintainer.Diagnosis diagnosis = new Maintainer(table.job()).diagnose();
        assertThat(diagnosis.health().smallFiles()).isEqualTo(10);
        assertThat(diagnosis.reclaimableBytes()).isPositive();

        assertMends("rewrite_data_files", "expire_snapshots");
        assertThat(table.load().snapshots()).hasSize(1);
    }

    @Test
    void expiresNothingWithoutGarbageCollection() {
        table.create(2, "history.expire.max-snapshot-age-ms", "0", "gc.enabled", "false");
        fill(2);
        assertMends();
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void rewritesTheFilesWhoseConvertedDeletesProveMany(int version) {
        table.create(version);
        table.insert(0, 100);
        table.deleteKeys(0, 2, 4, 6, 8, 10, 1);
        assertMends("convert_equality_deletes", "rewrite_data_files");
        assertThat(new Maintainer(table.job()).diagnose().health().deletedRows())
                .isEqualTo(1);
    }

    @Test
    void mergesPositionDeletesAndManifestsAndDropsDanglingDeletes() {
        table.create(
                2,
                "write.delete.granularity",
                "partition",
                "serac.maintain.min-small-files",
                "50",
                "serac.maintain.min-small-manifests",
                "3",
                "serac.maintain.min-position-delete-files",
                "3");
        fill(2);
        table.insert(1000, 2000);
        List.of(1000, 1002, 1004).forEach(id -> table.delete("id = " + id));
        table.deleteKeys(5001);
        assertMends("rewrite_position_delete_files", "remove_dangling_deletes", "rewrite_manifests");
    }

    @Test
    void sortsFilesThatOverlapTooDeeply() {
        table.create(2, "serac.maintain.min-small-files", "50", "serac.maintain.max-overlap", "2");
        table.apply(LayoutChanges.sortOrder(List.of(Term.identity("id").ascending())));
        fill(3);
        assertThat(new Maintainer(table.job()).diagnose().health().overlap()).isEqualTo(1);
        table.insert(0, 30);
        assertMends();
        table.insert(0, 30);
        assertMends("rewrite_data_files");
        assertThat(table.tasks()).as("the files beyond the overlap stay").hasSize(4);
    }

    @Test
    void cutBoundsAreNoOverlap() {
        table.create(
                2,
                LiveTable.COLUMNS,
                List.of(),
                "serac.maintain.min-small-files",
                "50",
                "serac.maintain.max-overlap",
                "1");
        table.apply(LayoutChanges.sortOrder(List.of(Term.identity("part").ascending())));
        List.of(1, 2, 3)
                .forEach(i -> table.insert("SELECT CAST(1 AS BIGINT) AS id, id AS x, 'a prefix longer than the bounds "
                        + i + "' AS part"));
        assertMends();
    }

    @Test
    void refusesBadThresholdsWhenTheyAreSet() {
        table.create(2);
        assertThatThrownBy(() -> LayoutChanges.setProperties(Map.of("serac.maintain.min-deleted-ratio", "10")))
                .hasMessageContaining("at most 1");
        assertThatThrownBy(() -> LayoutChanges.setProperties(Map.of("serac.maintain.min-small-file", "10")))
                .hasMessageContaining("'serac.maintain.min-small-files'");
    }

    @ParameterizedTest
    @ValueSource(strings = {"none", "gzip"})
    void freesTheMetadataFilesThatLeftTheLogAndNoOthers(String codec) throws IOException {
        table.create(2, "write.metadata.previous-versions-max", "2", "write.metadata.compression-codec", codec);
        List<Path> versions = new ArrayList<>(List.of(currentFile()));
        for (int i = 0; i < 6; i++) {
            table.apply(LayoutChanges.setProperties(Map.of("n", "" + i)));
            versions.add(currentFile());
        }
        Path folder = currentFile().getParent();
        List<Path> kept = new ArrayList<>(versions.subList(4, 7));
        kept.add(Files.writeString(folder.resolve("00001-other.metadata.json"), "{\"table-uuid\": \"other\"}"));
        kept.add(Files.copy(currentFile(), folder.resolve("00007-under-way.metadata.json")));
        kept.add(versions.get(1));
        Files.writeString(
                folder.resolve("version-hint.text"),
                versions.get(1).getFileName().toString());
        for (Path file : Stream.concat(
                        versions.subList(0, 6).stream(), kept.stream().skip(3))
                .toList()) {
            Files.setLastModifiedTime(file, FileTime.fromMillis(0));
        }
        kept.add(Files.copy(currentFile(), folder.resolve("00000-renumbered.metadata.json")));

        assertThat(new Maintainer(table.job()).diagnose().oldMetadataFiles()).isEqualTo(3);
        assertMends("remove_old_metadata");
        try (Stream<Path> files = Files.list(folder)) {
            assertThat(files.filter(file -> file.toString().endsWith(".json")))
                    .containsExactlyInAnyOrderElementsOf(kept);
        }
        Files.delete(folder.resolve("version-hint.text"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"gc.enabled", "write.metadata.delete-after-commit.enabled"})
    void onlyReportsOldMetadataThatTheTableAsksToKeep(String property) throws IOException {
        table.create(2, "write.metadata.previous-versions-max", "1", property, "false");
        Files.setLastModifiedTime(currentFile(), FileTime.fromMillis(0));
        fill(2);
        assertThat(new Maintainer(table.job()).diagnose().oldMetadataBytes()).isPositive();
        assertMends();
    }

    private Path currentFile() {
        return Path.of(Location.parse(table.load().fileLocation()).path());
    }

    /** The steps change no row, and a second run commits nothing. */
    private void assertMends(String... procedures) {
        Maintainer maintainer = new Maintainer(table.job());
        List<String> rows = table.rows();
        List<String> taken = new ArrayList<>();
        maintainer.apply(
                maintainer.diagnose(),
                step -> taken.add(step.succeeded() ? step.remedy().procedure() : step.result()));
        assertThat(taken).containsExactly(procedures);
        assertThat(table.rows()).isEqualTo(rows);

        String version = table.load().fileLocation();
        Maintainer.Diagnosis again = maintainer.diagnose();
        maintainer.apply(again, step -> {});
        assertThat(again.remedies()).isEmpty();
        assertThat(table.load().fileLocation()).isEqualTo(version);
    }
}
