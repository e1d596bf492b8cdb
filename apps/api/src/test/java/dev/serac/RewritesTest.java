package dev.serac;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.data.Filter;
import dev.serac.data.Row;
import dev.serac.error.SeracException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The rewriting procedures through SQL and the Java API. */
class RewritesTest {
    private Serac serac;

    @BeforeEach
    void open(@TempDir Path folder) {
        serac = Serac.open(folder);
        serac.execute(
                "CREATE TABLE db.t (id INT, name STRING) PARTITIONED BY (name); INSERT INTO db.t VALUES (1, 'foo'), (2, 'bar'); INSERT INTO db.t VALUES (3, 'foo'), (4, 'bar')");
    }

    @AfterEach
    void close() {
        serac.close();
    }

    @Test
    void takeSparksArgumentsAndGiveItsColumns() {
        Row result = call(
                "rewrite_data_files('db.t', 'sort', 'id DESC NULLS LAST,name ASC NULLS FIRST', map('min-input-files', '2'), 'id > 0 and name = \"foo\"')");
        assertThat(result.names())
                .containsExactly(
                        "rewritten_data_files_count",
                        "added_data_files_count",
                        "rewritten_bytes_count",
                        "failed_data_files_count",
                        "removed_delete_files_count");
        assertThat(result.values()).startsWith(2, 1);
        assertThat(serac.sql("SELECT id FROM db.t WHERE name = 'foo' ORDER BY _pos")
                        .toList())
                .containsExactly(Row.of(3), Row.of(1));
        assertThat(
                        call("rewrite_manifests(table => 'db.t', use_caching => true, spec_id => 0, sort_by => array('name'))")
                                .get("added_manifests_count"))
                .isEqualTo(1);
        assertThat(call("rewrite_position_delete_files(table => 'db.t', where => 'id = 1')")
                        .values())
                .containsExactly(0, 0, 0L, 0L);
        assertThat(call("convert_equality_deletes('db.t')").values()).containsExactly(0, 0, 0);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        strategy => 'tidy'                         | binpack, sort
        strategy => 'binpack', sort_order => 'id'  | takes no sort_order
        sort_order => 'zorder(id), name'           | cannot be mixed
        sort_order => 'hilbert(id, nme)'           | Unknown column 'nme'
        options => map('rewrite_all', 'true')      | 'rewrite-all'
        """)
    void refuseBadArguments(String arguments, String message) {
        assertThatThrownBy(() -> call("rewrite_data_files(table => 'db.t', " + arguments + ")"))
                .isInstanceOf(SeracException.class)
                .hasMessageContaining(message);
    }

    @ParameterizedTest
    @ValueSource(strings = {"parquet", "orc", "avro"})
    void keepRowsAndLineageOfEveryTypeAndFormat(String format) {
        serac.execute(
                "CREATE TABLE db.wide (id INT NOT NULL, f FIXED(2), u UNKNOWN, tags ARRAY<STRING>) TBLPROPERTIES ('format-version' = '3', 'write.delete.mode' = 'merge-on-read', 'write.format.default' = '"
                        + format + "');"
                        + "INSERT INTO db.wide (id, f, tags) SELECT i, X'0102', array('a' || i) FROM range(500) AS r(i); DELETE FROM db.wide WHERE id % 9 = 0");
        String all = "SELECT *, _row_id, _last_updated_sequence_number FROM db.wide ORDER BY id";
        List<Row> rows = serac.sql(all).toList();

        assertThat(serac.table("db.wide")
                        .rewriteDataFiles()
                        .zOrder("id", "f")
                        .options(Map.of("rewrite-all", "true", "target-file-size-bytes", "1000"))
                        .execute()
                        .removedDeleteFiles())
                .isEqualTo(1);

        assertThat(serac.sql(all).toList()).isEqualTo(rows);
    }

    @Test
    void aHandleOnABranchCompactsThatBranch() {
        serac.execute("ALTER TABLE db.t CREATE BRANCH audit");
        Table audit = serac.table("db.t").onBranch("audit");
        assertThat(audit.rewriteDataFiles()
                        .binPack()
                        .filter(Filter.equal("name", "bar"))
                        .option("min-input-files", "2")
                        .execute()
                        .rewrittenDataFiles())
                .isEqualTo(2);
        assertThat(serac.sql("SELECT * FROM db.t.files").toList()).hasSize(4);
        assertThatThrownBy(audit::rewriteManifests).hasMessageContaining("only on main");
    }

    private Row call(String procedure) {
        return serac.sql("CALL system." + procedure).toList().get(0);
    }
}
