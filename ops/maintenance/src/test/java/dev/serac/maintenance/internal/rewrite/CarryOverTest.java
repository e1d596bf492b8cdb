package dev.serac.maintenance.internal.rewrite;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.core.internal.commit.RefChanges;
import dev.serac.core.internal.evolve.LayoutChanges;
import dev.serac.data.Filter;
import dev.serac.error.CommitConflictException;
import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.maintenance.RewriteDataFiles;
import dev.serac.schema.Field;
import dev.serac.schema.Term;
import dev.serac.schema.Types;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each case lets another writer commit at a fixed moment of a compaction. */
class CarryOverTest extends WithLiveTable {
    private List<String> expected = List.of();

    @ParameterizedTest
    @CsvSource({
        "2, partition, binpack",
        "2, file, sort",
        "2, partition, zorder",
        "3, file, binpack",
        "3, file, sort",
        "3, file, zorder"
    })
    void carriesDeletesThatLandBeforeAndBetweenItsTries(int version, String granularity, String strategy) {
        table.create(version, "write.delete.granularity", granularity);
        fill(3);
        table.delete("id IN (0, 21)");
        table.deleteKeys(5, 6);
        table.afterPlanning = meanwhile(() -> table.delete("id IN (2, 23, 44)"));
        table.beforeSwaps.add(meanwhile(() -> table.delete("id IN (4, 59)")));
        table.beforeSwaps.add(meanwhile(() -> table.insert(100, 104)));
        table.beforeSwaps.add(meanwhile(() -> {
            table.deleteKeys(8, 9);
            table.delete("id IN (10, 101)");
        }));
        DataRewrite rewrite = rewriteAll().option("target-file-size-bytes", "700");

        RewriteDataFiles.Result result = (strategy.equals("sort")
                        ? rewrite.sort(Term.identity("x").descending())
                        : strategy.equals("zorder") ? rewrite.zOrder("x", "id") : rewrite)
                .execute();

        assertThat(result.rewrittenDataFiles()).isEqualTo(6);
        assertThat(table.beforeSwaps).isEmpty();
        assertThat(table.rows()).hasSize(51).isEqualTo(expected);
        if (version == 3) {
            assertThat(table.deleteFiles().stream()
                            .filter(ContentFile::isVector)
                            .map(ContentFile::target))
                    .doesNotHaveDuplicates()
                    .isSubsetOf(table.tasks().stream()
                            .map(task -> task.file().path())
                            .toList());
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void survivesInputsThatAreDeletedWhole(int version) {
        table.create(version, "write.delete.mode", "merge-on-read");
        fill(2);
        table.afterPlanning = meanwhile(() -> table.drop(table.tasks(Filter.atMost("id", 1L))));
        table.beforeSwaps.add(meanwhile(() -> table.drop(table.tasks(Filter.equal("part", "p1")))));

        rewriteAll().sort(Term.identity("x").ascending()).execute();

        assertThat(table.rows()).hasSize(10).isEqualTo(expected);
        assertThat(table.tasks())
                .as("an output with nothing to show is dropped")
                .hasSize(1);
        assertThat(table.deleteFiles()).hasSize(1);
    }

    @Test
    void commitsNothingWhenEveryInputIsDeleted() {
        table.create(3, "write.delete.mode", "merge-on-read");
        fill(2);
        table.afterPlanning = () -> table.drop(table.tasks());
        assertThat(rewriteAll().execute().addedDataFiles()).isZero();
        assertThat(table.head().operation()).isEqualTo("delete");
    }

    @Test
    void carriesDeletesIntoThePartitionsOfAnotherSpec() {
        table.create(2);
        fill(3);
        table.apply(LayoutChanges.partitioning(spec -> spec.add(Term.bucket(3, "id"), null)));
        table.afterPlanning = meanwhile(() -> table.delete("id % 7 = 0"));
        rewriteAll().execute();
        assertThat(table.rows()).hasSize(51).isEqualTo(expected);
    }

    @Test
    void tellsApartRowsThatDifferOnlyInWhatAHashMisses() {
        table.create(
                2,
                List.of(Field.optional("d", Types.DOUBLE), Field.optional("tags", Types.list(Types.STRING))),
                List.of());
        table.insert(
                "SELECT CAST(d AS DOUBLE) AS d, tags FROM (VALUES ('0.0'), ('-0.0')) AS a(d), (VALUES (['NULL']), ([NULL]), ([]), (NULL), (['a', 'b']), (['a, b'])) AS b(tags), range(3)");
        table.afterPlanning = meanwhile(() -> table.delete("_pos % 5 = 0"));
        rewriteAll().sort(Term.identity("d").ascending()).execute();
        assertThat(table.rows()).hasSize(28).isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void survivesARewriteAndAConversionOfDeletes(int version) {
        table.create(version);
        fill(2);
        table.delete("id IN (0, 20)");
        table.deleteKeys(1);
        table.afterPlanning = () -> table.deleteKeys(3, 22);
        table.beforeSwaps.add(() -> new EqualityConversion(table.job()).execute());
        rewriteAll().execute();
        assertThat(table.rows()).hasSize(35);

        table.afterPlanning = meanwhile(() -> {
            table.delete("id = 30");
            new PositionDeleteRewrite(table.job()).option("rewrite-all", "true").execute();
            new ManifestRewrite(table.job()).execute();
        });
        rewriteAll().execute();
        assertThat(table.rows()).hasSize(34).isEqualTo(expected);
    }

    @Test
    void refusesWhatItCannotCarry() {
        table.create(2);
        fill(2);
        assertConflicts(
                rewriteAll(),
                "removed or rewrote",
                () -> table.drop(table.tasks().subList(0, 1)));
        assertConflicts(rewriteAll(), "concurrent replace", () -> rewriteAll().execute());
        assertConflicts(
                rewriteAll().option("use-starting-sequence-number", "false"),
                "deleted rows of",
                () -> table.deleteKeys(2, 3));
        assertConflicts(
                rewriteAll(),
                "no longer an ancestor",
                () -> table.apply(
                        RefChanges.rollbackTo(requireNonNull(table.head().parentId()))));
        table.apply(LayoutChanges.partitioning(spec -> spec.add(Term.bucket(2, "id"), null)));
        assertConflicts(rewriteAll(), "rows of an older spec", () -> table.deleteKeys(4, 5, 6, 7));
        assertConflicts(
                rewriteAll(),
                "version 3",
                () -> table.apply(LayoutChanges.setProperties(Map.of("format-version", "3"))));
        assertConflicts(rewriteAll(), "first row ids", () -> table.insert(100, 101));
    }

    private void assertConflicts(DataRewrite rewrite, String reason, Runnable other) {
        table.afterPlanning = meanwhile(other);
        assertThatThrownBy(rewrite::execute)
                .isInstanceOf(CommitConflictException.class)
                .hasMessageContaining(reason);
        assertThat(table.rows()).isEqualTo(expected);
    }

    /** The compaction must leave the rows as the other writer last left them. */
    private Runnable meanwhile(Runnable other) {
        return () -> {
            other.run();
            expected = table.rows();
        };
    }
}
