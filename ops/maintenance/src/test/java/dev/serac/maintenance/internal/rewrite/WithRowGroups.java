package dev.serac.maintenance.internal.rewrite;

import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.core.internal.storage.LocalStorage;
import dev.serac.engine.internal.Footers;
import dev.serac.maintenance.RewriteDataFiles;
import dev.serac.schema.Field;
import dev.serac.schema.Types;
import java.util.List;
import java.util.stream.IntStream;

/** Files whose row groups a compaction may copy as they are. */
public abstract class WithRowGroups extends WithLiveTable {
    protected static final int ROWS = 70_000;
    protected static final String DIGEST = "SELECT count(*) || ' ' || sum(hash(t)) FROM t";
    protected static final List<Field> COLUMNS = List.of(
            Field.optional("id", Types.LONG),
            Field.optional("x", Types.DOUBLE),
            Field.optional("tags", Types.list(Types.INT)));

    protected void fillWith(int version, int rowsEach) {
        table.create(version, COLUMNS, List.of());
        for (int file = 0; file < 3; file++) {
            table.insert(
                    "SELECT i AS id, CAST(CASE i WHEN 7 THEN 'nan' ELSE i / 4 END AS DOUBLE) AS x, [CAST(i % 5 AS INT), NULL] AS tags FROM range("
                            + file * rowsEach + ", " + (file + 1) * rowsEach + ") AS r(i)");
        }
    }

    protected RewriteDataFiles binPack() {
        return new DataRewrite(table.job()).option("min-input-files", "2");
    }

    /** The engine would cut these rows into other row groups than the inputs have. */
    protected boolean copies(RewriteDataFiles rewrite) {
        List<String> digest = table.query(table.tasks(), DIGEST);
        List<Long> before = rowGroups();
        rewrite.execute();
        assertThat(table.query(table.tasks(), DIGEST)).isEqualTo(digest);
        assertThat(table.tasks()).hasSize(1);
        return rowGroups().equals(before);
    }

    protected List<Long> rowGroups() {
        return table.tasks().stream()
                .map(task -> Footers.read(new LocalStorage(), task.file().path()))
                .flatMap(footer -> IntStream.range(0, footer.rowGroupCount())
                        .mapToObj(i -> footer.rowGroup(i).recordCount()))
                .toList();
    }
}
