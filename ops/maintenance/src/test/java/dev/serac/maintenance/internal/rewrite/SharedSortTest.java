package dev.serac.maintenance.internal.rewrite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.core.internal.storage.LocalStorage;
import dev.serac.data.Filter;
import dev.serac.format.internal.metadata.Snapshot;
import dev.serac.maintenance.RewriteDataFiles;
import dev.serac.schema.SortKey;
import dev.serac.schema.Term;
import dev.serac.tasks.internal.NumberedTask;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Compaction as it is cut for a cluster. */
class SharedSortTest extends WithLiveTable {
    private static final int INPUTS = 6;

    @Test
    void aLargePartitionIsSortedByManyTasksIntoFilesThatDoNotOverlap() {
        fillOnePartition();
        table.delete("id % 7 = 0");
        table.deleteKeys(1, 2, 3);
        List<String> rows = table.rows();
        List<String> expected = table.query(table.tasks(), "SELECT id FROM t ORDER BY x DESC NULLS FIRST, id");

        intoFiles(8)
                .sort(
                        new SortKey(Term.identity("x"), false, true),
                        Term.identity("id").ascending())
                .execute();

        assertThat(tasksOf(SortStep.Deal.class)).isEqualTo(INPUTS);
        List<List<String>> written = new ArrayList<>(table.tasks().stream()
                .map(task -> table.query(List.of(task), "SELECT id FROM t"))
                .toList());
        written.sort(Comparator.comparingInt(ids -> expected.indexOf(ids.get(0))));
        assertThat(written).hasSizeBetween(6, 9).allMatch(ids -> ids.size() < 2 * expected.size() / written.size());
        assertThat(written.stream().flatMap(List::stream).toList().equals(expected))
                .as("the files, laid end to end, are in order")
                .isTrue();
        assertThat(table.rows().equals(rows))
                .as("the rows and their lineage stay")
                .isTrue();
        table.assertNoStrayFiles();
    }

    @Test
    void allTasksFollowOneCurve() {
        fillOnePartition();
        List<String> rows = table.rows();

        intoFiles(16).zOrder("id", "x").execute();

        assertThat(tasksOf(SortStep.Range.class)).isGreaterThan(12);
        for (String column : List.of("id", "x")) {
            assertThat(table.tasks(Filter.equal(column, 20_000L)).size())
                    .as(column)
                    .isBetween(1, 7);
        }
        assertThat(table.rows().equals(rows)).isTrue();
    }

    @Test
    void rowsThatAreDeletedMeanwhileStayDeleted() {
        fillOnePartition();
        List<List<String>> rows = new ArrayList<>();
        table.beforeSwaps.add(() -> {
            table.delete("id % 1000 = 5");
            rows.add(table.rows());
        });

        intoFiles(4).sort(Term.identity("x").ascending()).execute();

        assertThat(table.head().is(Snapshot.Operation.REPLACE)).isTrue();
        assertThat(table.rows().equals(rows.get(0))).isTrue();
        table.assertNoStrayFiles();
    }

    @Test
    void aFailureLeavesNoFileOfAnyStep() throws IOException {
        fillOnePartition();
        Path input = new LocalStorage()
                .localPath(table.tasks().get(INPUTS - 1).file().path());
        byte[] content = Files.readAllBytes(input);
        Files.write(input, new byte[content.length]);
        long head = table.head().id();

        assertThatThrownBy(
                        () -> intoFiles(4).sort(Term.identity("x").ascending()).execute())
                .hasMessageContaining(input.getFileName().toString());
        assertThat(intoFiles(4)
                        .sort(Term.identity("x").ascending())
                        .option("partial-progress.enabled", "true")
                        .execute()
                        .failedDataFiles())
                .isEqualTo(INPUTS);

        assertThat(table.head().id()).isEqualTo(head);
        table.assertNoStrayFiles();
    }

    @Test
    void binPackCutsAPartitionIntoGroupsThatATaskCanTake() {
        fillOnePartition();
        table.bytesEach = 5 * table.tasks().get(0).file().sizeInBytes() / 2;

        intoFiles(INPUTS).execute();

        assertThat(tasksOf(CompactionTask.class)).isEqualTo(INPUTS / 2);
    }

    private void fillOnePartition() {
        table.create(3, LiveTable.COLUMNS, List.of());
        for (int i = 0; i < INPUTS; i++) {
            table.insert("SELECT 6 * i + " + i + " AS id, CASE WHEN i % 100 > 0 THEN CAST(hash(i, " + i
                    + ") % 50000 AS BIGINT) END AS x, 'p' AS part FROM range(20000) AS r(i)");
        }
        table.bytesEach = 1;
    }

    private RewriteDataFiles intoFiles(int files) {
        long bytes = table.tasks().stream()
                .mapToLong(task -> task.file().sizeInBytes())
                .sum();
        return rewriteAll()
                .option("target-file-size-bytes", String.valueOf(bytes / files))
                .option("max-file-size-bytes", String.valueOf(files == INPUTS ? 2 * bytes / files : 10 * bytes));
    }

    private long tasksOf(Class<?> kind) {
        return table.tasksRun.stream()
                .filter(task -> kind.isInstance(((NumberedTask<?>) task).work()))
                .count();
    }
}
