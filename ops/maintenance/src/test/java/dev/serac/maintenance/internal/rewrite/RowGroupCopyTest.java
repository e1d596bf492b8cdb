package dev.serac.maintenance.internal.rewrite;

import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.core.internal.scan.Manifests;
import dev.serac.core.internal.storage.LocalStorage;
import dev.serac.data.Filter;
import dev.serac.engine.internal.Footers;
import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.format.internal.manifest.ManifestFile;
import dev.serac.format.internal.metadata.Update;
import dev.serac.maintenance.RewriteDataFiles;
import dev.serac.schema.Field;
import dev.serac.schema.Schema;
import dev.serac.schema.Types;
import dev.serac.verify.internal.Verifier;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RowGroupCopyTest extends WithLiveTable {
    private static final int ROWS = 70_000;
    private static final String DIGEST = "SELECT count(*) || ' ' || sum(hash(t)) FROM t";
    private static final List<Field> COLUMNS = List.of(
            Field.optional("id", Types.LONG),
            Field.optional("x", Types.DOUBLE),
            Field.optional("tags", Types.list(Types.INT)));

    @Test
    void soundRowGroupsAreCopiedWithTheirStatistics() {
        fillWith(2, ROWS);
        List<String> ordered = table.query(table.tasks(), "SELECT md5(string_agg(id || '', ',' ORDER BY id)) FROM t");

        assertThat(copies(binPack())).isTrue();

        ContentFile file = new Manifests(table.load(), new LocalStorage())
                .liveEntries(table.manifests().stream()
                        .filter(ManifestFile::mayHaveLiveFiles)
                        .findFirst()
                        .orElseThrow())
                .get(0)
                .file();
        assertThat(file.metrics().nanCounts().get(2)).isEqualTo(1);
        assertThat(table.tasks(Filter.greaterThan("id", 3L * ROWS))).isEmpty();
        assertThat(table.query(table.tasks(), "SELECT md5(string_agg(id || '', ',')) FROM t"))
                .isEqualTo(ordered);
        assertThat(Verifier.plain(new LocalStorage(), table.job().environment())
                        .verify(table.load(), List.of(table.head()), true)
                        .findings())
                .isEmpty();
        table.assertNoStrayFiles();
    }

    @ParameterizedTest
    @ValueSource(strings = {"small", "deletes", "inherited ids", "codec", "column", "rewrite-all", "copy-row-groups"})
    void rowsAreDecodedWhereCopyingWouldBeWrongOrGainNothing(String reason) {
        fillWith(reason.equals("inherited ids") ? 3 : 2, reason.equals("small") ? 1000 : ROWS);
        RewriteDataFiles rewrite = binPack();
        switch (reason) {
            case "deletes" -> table.delete("id = 5");
            case "codec" -> update(new Update.SetProperties(Map.of("write.parquet.compression-codec", "snappy")));
            case "column" ->
                update(
                        new Update.AddSchema(
                                new Schema(1, table.load().schema().columns().subList(0, 2), List.of())),
                        new Update.SetCurrentSchema(1));
            case "rewrite-all" -> rewrite.option(reason, "true");
            case "copy-row-groups" -> rewrite.option(reason, "false");
            default -> {}
        }

        assertThat(copies(rewrite)).isFalse();
    }

    @Test
    void rowsThatStoreTheirLineageKeepIt() {
        fillWith(3, ROWS);
        rewriteAll().option("max-file-group-input-files", "1").execute();

        assertThat(copies(binPack())).isTrue();
    }

    @Test
    void filesArePackedWholeOrNotAtAll() {
        fillWith(2, 10);
        ContentFile any = table.tasks().get(0).file();
        Function<List<Integer>, List<Integer>> packed = sizes ->
                FileSizes.around(100)
                        .pack(sizes.stream()
                                .map(size -> any.movedTo("file", size))
                                .toList())
                        .stream()
                        .map(List::size)
                        .toList();

        assertThat(packed.apply(List.of(30, 30, 30, 30, 30, 30, 30))).containsExactly(3, 4);
        assertThat(packed.apply(List.of(10, 20))).containsExactly(2);
        assertThat(packed.apply(List.of(10, 400, 10))).isEmpty();
        assertThat(packed.apply(List.of(50))).isEmpty();
    }

    private void fillWith(int version, int rowsEach) {
        table.create(version, COLUMNS, List.of());
        for (int file = 0; file < 3; file++) {
            table.insert(
                    "SELECT i AS id, CAST(CASE i WHEN 7 THEN 'nan' ELSE i / 4 END AS DOUBLE) AS x, [CAST(i % 5 AS INT), NULL] AS tags FROM range("
                            + file * rowsEach + ", " + (file + 1) * rowsEach + ") AS r(i)");
        }
    }

    private void update(Update... updates) {
        table.apply((base, attempt) -> List.of(updates));
    }

    private RewriteDataFiles binPack() {
        return new DataRewrite(table.job()).option("min-input-files", "2");
    }

    /** The engine would cut these rows into other row groups than the inputs have. */
    private boolean copies(RewriteDataFiles rewrite) {
        List<String> digest = table.query(table.tasks(), DIGEST);
        List<Long> before = rowGroups();
        rewrite.execute();
        assertThat(table.query(table.tasks(), DIGEST)).isEqualTo(digest);
        assertThat(table.tasks()).hasSize(1);
        return rowGroups().equals(before);
    }

    private List<Long> rowGroups() {
        return table.tasks().stream()
                .map(task -> Footers.read(new LocalStorage(), task.file().path()))
                .flatMap(footer -> IntStream.range(0, footer.rowGroupCount())
                        .mapToObj(i -> footer.rowGroup(i).recordCount()))
                .toList();
    }
}
