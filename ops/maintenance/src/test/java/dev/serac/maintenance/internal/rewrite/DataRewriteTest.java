package dev.serac.maintenance.internal.rewrite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.core.internal.evolve.LayoutChanges;
import dev.serac.core.internal.scan.ScanTask;
import dev.serac.data.Filter;
import dev.serac.error.CancelledException;
import dev.serac.error.CommitConflictException;
import dev.serac.error.DamagedFileException;
import dev.serac.error.SeracException;
import dev.serac.format.internal.metadata.Snapshot;
import dev.serac.format.internal.metadata.SnapshotRef;
import dev.serac.format.internal.metadata.Update;
import dev.serac.maintenance.RewriteDataFiles;
import dev.serac.schema.Term;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DataRewriteTest extends WithLiveTable {
    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void packsEachPartitionAndThenHasNothingToDo(int version) {
        table.create(version);
        fill(5);
        List<String> rows = table.rows();
        long bytes = table.tasks().stream()
                .mapToLong(task -> task.file().sizeInBytes())
                .sum();

        assertThat(rewrite().execute()).isEqualTo(new RewriteDataFiles.Result(10, 2, bytes, 0, 0));

        assertThat(table.rows()).isEqualTo(rows);
        Snapshot head = table.head();
        assertThat(head.operation()).isEqualTo("replace");
        assertThat(rewrite().execute()).isEqualTo(new RewriteDataFiles.Result(0, 0, 0, 0, 0));
        assertThat(table.head()).isEqualTo(head);
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void appliesDeletesAndRemovesTheirFiles(int version) {
        table.create(version);
        fill(2);
        table.delete("id IN (1, 2, 23)");
        table.deleteKeys(4, 25);
        List<String> rows = table.rows();
        int deletes = table.deleteFiles().size();

        assertThat(rewriteAll().execute().removedDeleteFiles()).isEqualTo(deletes);

        assertThat(table.rows()).hasSize(35).isEqualTo(rows);
        assertThat(table.deleteFiles()).isEmpty();
    }

    @Test
    void writesNoFileWhenEveryRowIsDeleted() {
        table.create(3);
        fill(1);
        table.delete("true");
        assertThat(rewrite().execute().addedDataFiles()).isZero();
        assertThat(table.tasks()).isEmpty();
    }

    @Test
    void findsDeadDeletesBesideAnOlderFileThatStays() {
        table.create(2);
        fill(1);
        table.insert(100, 120);
        table.insert(120, 140);
        table.delete("id IN (100, 120, 3, 121)");
        table.deleteKeys(102);
        table.deleteKeys(4, 104);
        List<String> rows = table.rows();

        rewriteAll().filter(Filter.atLeast("id", 100L)).execute();

        assertThat(table.rows()).isEqualTo(rows);
        assertThat(table.deleteFiles())
                .extracting(
                        delete -> delete.content() + " " + delete.partition().get(0) + " " + delete.recordCount())
                .containsExactlyInAnyOrder("POSITION_DELETES p1 1", "EQUALITY_DELETES p0 2");
    }

    @Test
    void removesDanglingDeletesOfOtherPartitionsOnlyWhenAsked() {
        table.create(2);
        fill(1);
        table.deleteKeys(1001);
        rewriteAll().filter(Filter.equal("part", "p0")).execute();
        assertThat(table.deleteFiles()).hasSize(1);

        assertThat(rewrite().option("remove-dangling-deletes", "true").execute())
                .isEqualTo(new RewriteDataFiles.Result(0, 0, 0, 0, 1));
        assertThat(table.deleteFiles()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "min-input-files, 4, 0",
        "min-input-files, 3, 6",
        "delete-file-threshold, 1, 3",
        "delete-ratio-threshold, 0.2, 0"
    })
    void choosesFilesByTheOptions(String option, String value, int rewritten) {
        table.create(3);
        fill(3);
        table.delete("id = 2");
        assertThat(rewrite().option(option, value).execute().rewrittenDataFiles())
                .isEqualTo(rewritten);
    }

    @Test
    void keepsToTheLimitsOnGroupsAndFiles() {
        table.create(2);
        fill(4);
        assertThat(rewriteAll()
                        .option("max-file-group-input-files", "2")
                        .option("max-files-to-rewrite", "7")
                        .execute())
                .extracting(RewriteDataFiles.Result::rewrittenDataFiles, RewriteDataFiles.Result::addedDataFiles)
                .containsExactly(7, 4);
        assertThat(rewriteAll()
                        .option("max-file-group-size-bytes", "1")
                        .execute()
                        .addedDataFiles())
                .isEqualTo(5);
    }

    @ParameterizedTest
    @CsvSource({"files-asc, p0", "files-desc, p1", "bytes-asc, p0", "bytes-desc, p1"})
    void takesGroupsInTheOrderAskedFor(String order, String first) {
        table.create(2);
        fill(1);
        table.insert(21, 22);
        List<ScanTask> before = table.tasks();
        rewriteAll()
                .option("rewrite-job-order", order)
                .option("max-files-to-rewrite", "1")
                .execute();
        Set<String> old = before.stream().map(task -> task.file().path()).collect(Collectors.toSet());
        assertThat(table.tasks())
                .filteredOn(task -> !old.contains(task.file().path()))
                .extracting(task -> task.file().partition().get(0))
                .containsExactly(first);
    }

    @Test
    void splitsAFileThatIsTooLarge() {
        table.create(2);
        table.insert("SELECT i AS id, CAST(hash(i) >> 1 AS BIGINT) AS x, 'p' AS part FROM range(100000) AS r(i)");
        long target = table.tasks().get(0).file().sizeInBytes() / 4;
        rewrite().option("target-file-size-bytes", String.valueOf(target)).execute();
        assertThat(table.tasks())
                .hasSizeBetween(4, 6)
                .allMatch(task -> task.file().sizeInBytes() < 1.8 * target);
        assertThat(table.query(table.tasks(), "SELECT count(DISTINCT id) FROM t"))
                .containsExactly("100000");
    }

    @Test
    void movesRowsToTheCurrentSpecOrTheOneAskedFor() {
        table.create(3);
        fill(3);
        List<String> rows = table.rows();
        table.apply(LayoutChanges.partitioning(spec -> spec.add(Term.truncate(30, "id"), null)));

        rewrite().execute();
        assertThat(table.tasks()).hasSize(4).allMatch(task -> task.file().specId() == 1);
        rewriteAll()
                .sort(Term.identity("x").ascending())
                .option("output-spec-id", "0")
                .execute();
        assertThat(table.tasks()).hasSize(2).allMatch(task -> task.file().specId() == 0);
        assertThat(table.rows()).isEqualTo(rows);
    }

    @Test
    void commitsInBatchesAndLeavesOutWhatConflicts() {
        table.create(2);
        fill(2);
        table.afterPlanning =
                () -> table.drop(table.tasks(Filter.equal("id", 1L).and(Filter.equal("part", "p1"))));

        RewriteDataFiles.Result result =
                rewriteAll().option("partial-progress.enabled", "true").execute();

        assertThat(List.of(result.rewrittenDataFiles(), result.addedDataFiles(), result.failedDataFiles()))
                .containsExactly(2, 1, 2);
        assertThat(table.rows()).hasSize(30);
        assertThat(table.notices).singleElement().asString().contains("removed or rewrote");
    }

    @Test
    void stopsAfterTooManyFailedCommits() {
        table.create(2);
        fill(2);
        table.afterPlanning = () -> table.drop(table.tasks(Filter.atMost("id", 1L)));
        assertThatThrownBy(rewriteAll()
                        .option("partial-progress.enabled", "true")
                        .option("partial-progress.max-failed-commits", "0")::execute)
                .isInstanceOf(CommitConflictException.class)
                .hasMessageContaining("max-failed-commits");
    }

    @Test
    void makesNoMoreCommitsThanAllowedAndKeepsRowIdsAfterAnUpgrade() {
        table.create(2);
        fill(3);
        table.apply(LayoutChanges.setProperties(Map.of("format-version", "3")));

        rewriteAll()
                .options(Map.of(
                        "partial-progress.enabled",
                        "true",
                        "partial-progress.max-commits",
                        "2",
                        "max-file-group-input-files",
                        "1"))
                .execute();

        assertThat(table.load().snapshots())
                .filteredOn(snapshot ->
                        snapshot.is(Snapshot.Operation.REPLACE) && snapshot.count("added-data-files") != null)
                .hasSize(2);
        assertThat(table.query(table.tasks(), "SELECT count(DISTINCT _row_id) || ' up to ' || max(_row_id) FROM t"))
                .containsExactly("60 up to 59");
    }

    @Test
    void worksOnABranch() {
        table.create(2);
        fill(2);
        Snapshot main = table.head();
        table.apply((base, attempt) -> List.of(new Update.SetRef("audit", SnapshotRef.branch(main.id()))));
        rewriteAll().branch("audit").execute();
        assertThat(table.head()).isEqualTo(main);
        assertThat(table.load().requireHead("audit").count("total-data-files")).isEqualTo(2);
    }

    @Test
    void leavesNothingWhenCancelled() {
        table.create(2);
        fill(2);
        Snapshot head = table.head();
        table.onProgress = done -> {
            if (done > 0) {
                table.progress.cancel();
            }
        };
        assertThatThrownBy(rewriteAll()::execute).isInstanceOf(CancelledException.class);
        assertThat(table.head()).isEqualTo(head);
    }

    @Test
    void leavesNothingWhenAnInputCannotBeRead() throws IOException {
        table.create(2);
        fill(2);
        Files.writeString(
                table.job().storage().localPath(table.tasks().get(0).file().path()), "not Parquet at all");
        Snapshot head = table.head();
        assertThatThrownBy(rewriteAll()::execute).isInstanceOf(DamagedFileException.class);
        assertThat(table.head()).isEqualTo(head);

        assertThat(rewriteAll().option("partial-progress.enabled", "true").execute())
                .extracting(RewriteDataFiles.Result::rewrittenDataFiles, RewriteDataFiles.Result::failedDataFiles)
                .containsExactly(2, 2);
    }

    @Test
    void refusesBadInputBeforeAnyWork() {
        table.create(2);
        fill(1);
        table.afterPlanning = () -> {
            throw new AssertionError("work began");
        };
        Map.of(
                        rewriteAll().option("min-input-file", "2"), "'min-input-files'",
                        rewriteAll().option("compression-factor", "2"), "binpack",
                        rewriteAll().option("min-input-files", "many"), "whole number",
                        rewriteAll().option("min-file-size-bytes", "600000000"), "must lie between",
                        rewriteAll().option("output-spec-id", "7"), "no partition spec 7",
                        rewriteAll().sort(), "no sort order",
                        rewriteAll().sort(Term.identity("y").ascending()), "Unknown column 'y'",
                        rewriteAll().zOrder("id", "y"), "Unknown column 'y'",
                        rewriteAll().zOrder("part"), "differ within a partition",
                        rewriteAll().branch("nowhere"), "nowhere")
                .forEach((rewrite, message) -> assertThatThrownBy(rewrite::execute)
                        .isInstanceOf(SeracException.class)
                        .hasMessageContaining(message));
    }

    private DataRewrite rewrite() {
        return new DataRewrite(table.job());
    }
}
