package dev.serac.maintenance.internal.rewrite;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.core.internal.evolve.LayoutChanges;
import dev.serac.core.internal.scan.ScanTask;
import dev.serac.data.Filter;
import dev.serac.maintenance.RewriteManifests;
import dev.serac.schema.Term;
import dev.serac.schema.Types;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ManifestRewriteTest extends WithLiveTable {
    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void mergesManifestsAndKeepsEveryEntryAsItWas(int version) {
        table.create(version);
        fill(3);
        if (version > 1) {
            table.delete("id = 1");
            table.deleteKeys(2);
        }
        List<ScanTask> before = table.tasks();
        List<String> rows = table.rows();
        long nextRowId = table.load().nextRowId();

        assertThat(rewrite().execute())
                .isEqualTo(version > 1 ? new RewriteManifests.Result(5, 2) : new RewriteManifests.Result(3, 1));

        assertThat(table.tasks())
                .extracting(task -> List.of(task.file(), task.dataSequenceNumber()))
                .containsExactlyInAnyOrderElementsOf(before.stream()
                        .map(task -> List.<Object>of(task.file(), task.dataSequenceNumber()))
                        .toList());
        assertThat(table.rows()).isEqualTo(rows);
        assertThat(table.load().nextRowId()).isEqualTo(nextRowId);
        assertThat(rewrite().execute()).isEqualTo(new RewriteManifests.Result(0, 0));
    }

    @Test
    void givesEachManifestARangeOfPartitions() {
        table.create(2, LiveTable.COLUMNS, List.of(Term.identity("part"), Term.identity("x")));
        for (int i = 0; i < 3; i++) {
            table.insert("SELECT i AS id, nullif(i // 2, 0) AS x, 'p' || i % 2 AS part FROM range(40) AS r(i)");
        }
        List<String> rows = table.rows();
        long bytes = ManifestRewrite.entryBytes(table.load(), table.manifests());
        table.apply(
                LayoutChanges.setProperties(Map.of("commit.manifest.target-size-bytes", String.valueOf(bytes / 10))));

        rewrite().sortBy("x").execute();

        assertThat(table.manifests().size()).isGreaterThan(9);
        assertThat(table.manifests().stream()
                        .map(manifest -> manifest.partitions().get(1).range(Types.LONG)))
                .allMatch(range ->
                        range.lower() == null || (Long) requireNonNull(range.upper()) - (Long) range.lower() <= 2);
        assertThat(table.rows()).isEqualTo(rows);
    }

    @Test
    void givesRowIdsAfterAnUpgrade() {
        table.create(2);
        fill(2);
        table.apply(LayoutChanges.setProperties(Map.of("format-version", "3")));
        rewrite().execute();
        assertThat(table.query(table.tasks(), "SELECT count(DISTINCT _row_id) FROM t"))
                .containsExactly("40");
        assertThat(table.load().nextRowId()).isEqualTo(40);
    }

    @Test
    void keepsWhatOthersAddAndStartsAgainWhenTheyRemove() {
        table.create(2);
        fill(3);
        table.beforeSwaps.add(() -> table.insert(100, 102));
        assertThat(rewrite().execute()).isEqualTo(new RewriteManifests.Result(3, 1));
        assertThat(table.rows()).hasSize(62);

        table.beforeSwaps.add(() -> table.drop(table.tasks(Filter.equal("id", 0L))));
        rewrite().execute();
        assertThat(table.rows()).hasSize(52);
        assertThat(table.manifests()).hasSize(1);
    }

    @Test
    void leavesOtherSpecsAloneAndRefusesUnknownOnes() {
        table.create(2);
        fill(2);
        table.apply(LayoutChanges.partitioning(spec -> spec.drop(Term.identity("part"))));
        assertThat(rewrite().execute().rewrittenManifests()).isZero();
        assertThat(rewrite().specId(0).execute().rewrittenManifests()).isEqualTo(2);
        assertThatThrownBy(rewrite().specId(5)::execute).hasMessageContaining("no partition spec 5");
        assertThatThrownBy(rewrite().specId(0).sortBy("id")::execute)
                .hasMessageContaining("Unknown partition field 'id'");
    }

    private ManifestRewrite rewrite() {
        return new ManifestRewrite(table.job());
    }
}
