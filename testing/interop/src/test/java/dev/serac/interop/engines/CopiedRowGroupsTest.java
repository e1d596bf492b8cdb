package dev.serac.interop.engines;

import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.data.Row;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CopiedRowGroupsTest extends BesideSpark {
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void sparkReadsTheRowGroupsThatSeracCopied(boolean writtenBySpark) {
        // Splits this small make Spark find each row group by its offset.
        serac.execute(
                "CREATE TABLE db.t (id BIGINT, word STRING, x DOUBLE, tags ARRAY<INT>) TBLPROPERTIES ('read.split.target-size' = '1000', 'read.split.open-file-cost' = '1')");
        for (int file = 0; file < 3; file++) {
            String insert =
                    "INSERT INTO db.t SELECT id, 'w' || (id % 9), id / 2, array(CAST(id % 5 AS INT)) FROM range("
                            + file * 70_000 + ", " + (file + 1) * 70_000 + ", 1, 1)";
            if (writtenBySpark) {
                spark.execute(insert);
            } else {
                serac.execute(insert);
            }
        }

        serac.execute("CALL system.rewrite_data_files('db.t', options => map('min-input-files', '2'))");

        assertThat(serac.sql("SELECT size(split_offsets) FROM db.t.files").toList())
                .containsExactly(Row.of(3));
        assertThat(serac.table("db.t").verify().deep(true).execute().findings()).isEmpty();
        assertBothGive(
                "SELECT count(tags), sum(id), count(DISTINCT word), sum(x) FROM db.t",
                Row.of(210_000L, 22_049_895_000L, 9L, 11_024_947_500.0));
        assertBothGive("SELECT word, tags FROM db.t WHERE id = 140001", Row.of("w6", List.of(1)));
    }
}
