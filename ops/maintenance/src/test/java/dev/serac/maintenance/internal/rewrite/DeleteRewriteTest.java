package dev.serac.maintenance.internal.rewrite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.core.internal.evolve.LayoutChanges;
import dev.serac.data.Filter;
import dev.serac.error.CommitConflictException;
import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.format.internal.manifest.FileContent;
import dev.serac.maintenance.ConvertEqualityDeletes;
import dev.serac.maintenance.RewritePositionDeleteFiles;
import dev.serac.schema.Term;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DeleteRewriteTest extends WithLiveTable {
    @Test
    void mergesSmallPositionDeleteFilesAndDropsDanglingPositions() {
        table.create(2, "write.delete.granularity", "partition");
        fill(2);
        for (int i = 0; i < 5; i++) {
            table.delete("id IN (" + 2 * i + ", " + (20 + 2 * i) + ")");
        }
        table.delete("id = 1");
        table.drop(table.tasks(Filter.equal("id", 20L)));
        List<String> rows = table.rows();

        RewritePositionDeleteFiles.Result result = new PositionDeleteRewrite(table.job()).execute();

        assertThat(List.of(result.rewrittenDeleteFiles(), result.addedDeleteFiles()))
                .containsExactly(5, 1);
        assertThat(table.deleteFiles()).extracting(ContentFile::recordCount).containsExactlyInAnyOrder(5L, 1L);
        assertThat(table.rows()).isEqualTo(rows);
        assertThat(table.head().operation()).isEqualTo("replace");
    }

    @Test
    void aFilterChoosesPartitionsAndLosesNoPosition() {
        table.create(2, "write.delete.granularity", "partition");
        fill(2);
        table.delete("id IN (0, 1, 20, 21)");
        List<String> rows = table.rows();
        assertThat(new PositionDeleteRewrite(table.job())
                        .option("rewrite-all", "true")
                        .filter(Filter.equal("part", "p0").and(Filter.equal("id", 0L)))
                        .execute()
                        .rewrittenDeleteFiles())
                .isEqualTo(1);
        assertThat(table.rows()).isEqualTo(rows);
    }

    @Test
    void turnsPositionDeletesIntoWholeVectorsAfterAnUpgrade() {
        table.create(2, "write.delete.granularity", "partition");
        fill(3);
        table.delete("id IN (0, 20, 40)");
        table.delete("id IN (2, 22)");
        table.apply(LayoutChanges.setProperties(Map.of("format-version", "3")));
        table.delete("id = 42");
        List<String> rows = table.rows();
        PositionDeleteRewrite rewrite = new PositionDeleteRewrite(table.job())
                .option("rewrite-all", "true")
                .option("max-files-to-rewrite", "1");

        assertThat(rewrite.execute().rewrittenDeleteFiles()).isEqualTo(2);

        assertThat(table.deleteFiles()).hasSize(3).allMatch(delete -> delete.isVector() && delete.recordCount() == 2);
        assertThat(table.rows()).isEqualTo(rows);
        assertThat(rewrite.execute()).isEqualTo(new RewritePositionDeleteFiles.Result(0, 0, 0, 0));
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void convertsEqualityDeletesInAnOverwrite(int version) {
        table.create(version);
        fill(2);
        table.delete("id = 0");
        table.deleteKeys(0, 2, 3, 777);
        table.insert(2, 3);
        table.deleteKeys(24);
        List<String> rows = table.rows();
        table.afterPlanning = () -> table.insert(3, 3);

        assertThat(new EqualityConversion(table.job()).execute()).isEqualTo(new ConvertEqualityDeletes.Result(3, 3, 3));

        assertThat(table.rows()).hasSize(37).isEqualTo(rows);
        assertThat(table.deleteFiles()).allMatch(delete -> delete.content() == FileContent.POSITION_DELETES);
        assertThat(table.head().operation()).isEqualTo("overwrite");
        assertThat(new EqualityConversion(table.job()).execute()).isEqualTo(new ConvertEqualityDeletes.Result(0, 0, 0));
    }

    @Test
    void convertsGlobalDeletesForEveryFileWhateverTheFilter() {
        table.create(2);
        fill(2);
        table.apply(LayoutChanges.partitioning(spec -> spec.drop(Term.identity("part"))));
        table.deleteKeys(2, 23);
        List<String> rows = table.rows();
        new EqualityConversion(table.job()).filter(Filter.equal("part", "p0")).execute();
        assertThat(table.rows()).hasSize(38).isEqualTo(rows);
        assertThat(table.deleteFiles()).hasSize(2);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aConversionYieldsToACompactionOrANewVector(boolean compaction) {
        table.create(3);
        fill(1);
        table.deleteKeys(2);
        table.afterPlanning = compaction ? () -> rewriteAll().execute() : () -> table.delete("id = 4");
        assertThatThrownBy(new EqualityConversion(table.job())::execute).isInstanceOf(CommitConflictException.class);
        assertThat(table.rows()).hasSize(compaction ? 19 : 18);
    }

    @Test
    void refusesOptionsOfOtherProcedures() {
        table.create(2);
        assertThatThrownBy(new PositionDeleteRewrite(table.job()).option("delete-file-threshold", "1")::execute)
                .hasMessageContaining("no option 'delete-file-threshold'");
        assertThatThrownBy(new EqualityConversion(table.job()).option("rewrite-all", "true")::execute)
                .hasMessageContaining("no option 'rewrite-all'");
    }

    @Test
    void splitsSharedDeleteFilesAndThenLeavesThemAlone() {
        table.create(2, "write.delete.granularity", "partition");
        fill(2);
        fill(2);
        table.delete("id = 0");
        table.apply(LayoutChanges.setProperties(Map.of("write.delete.granularity", "file")));
        List<String> rows = table.rows();
        new PositionDeleteRewrite(table.job()).option("rewrite-all", "true").execute();
        assertThat(table.deleteFiles()).hasSize(2).allMatch(delete -> delete.target() != null);

        assertThat(new PositionDeleteRewrite(table.job())
                        .option("min-input-files", "2")
                        .execute())
                .isEqualTo(new RewritePositionDeleteFiles.Result(0, 0, 0, 0));
        assertThat(table.rows()).isEqualTo(rows);
    }
}
