package dev.serac.sql.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.dialect.internal.syntax.SqlText;
import dev.serac.engine.internal.Workspace;
import dev.serac.engine.internal.sql.Sql;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** Files outside tables. What {@code csv.`path`} and USING give is what Spark gives. */
class FileReadsTest extends SessionCase {
    @Test
    void readerFunctionsTakeListsPatternsAndOptions() throws IOException {
        String one = write("in/y=1/a.csv", "id;name\n1;x\n");
        String two = write("in/y=2/b.csv", "id;name\n2;it's\n");

        check("FROM read_csv(" + text("in/**/*.csv") + ", delim = ';')", "1 | x | 1", "2 | it's | 2");
        check(
                "SELECT typeof(id), filename = " + two + " FROM read_csv([" + one + ", " + two
                        + "], filename := true, header => true, types = {'id': 'INT'})",
                "int | false",
                "int | true");
        check("SELECT name FROM read_csv(array(" + one + " || ''))", "x");
        check("SELECT d.n[0] FROM " + write("d.json", "{\"n\": [7, 8]}"), "7");

        assertThat(refusal("FROM read_csv(" + one + ", nope = 1)")).contains("nope");
        assertThat(refusal("FROM read_csv(" + one + ", true)")).contains("options by name", "column");
        assertThat(refusal("FROM read_csv(" + one + ", header = true, HEADER = false)"))
                .contains("twice");
        assertThat(refusal("FROM read_csv(NULL)")).contains("takes a path");
        assertThat(refusal("FROM 'orders.txt'")).contains("read_csv");
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void readerFunctionsRefuseWhatCanBeReadOnlyOnce() {
        assertThat(refusal("FROM read_csv('/dev/null')")).contains("a pipe or a device", "serac import");
        for (String from : List.of("read_csv(''/dev/null'')", "read_parquet([''a'', ''/dev/null''])")) {
            assertThat(refusal("FROM duckdb('FROM " + from + "')")).contains("a pipe or a device");
        }
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void aFolderHoldsWhatItsLinksLeadTo() throws IOException {
        write("in/k=1/a.csv", "1\n");
        write("other/b.csv", "2\n");
        Files.createSymbolicLink(temp.resolve("in/k=1/b.csv"), temp.resolve("other/b.csv"));
        Files.createSymbolicLink(temp.resolve("in/k=2"), temp.resolve("other"));

        check("FROM " + path("csv", "in"), "1 | 1", "2 | 1", "2 | 2");
        for (String pattern : List.of("i?", "in/*", "in/k={1,2}", "in/**", "**/k=[12]/*.csv")) {
            check("SELECT _c0 FROM " + path("csv", pattern), "1", "2", "2");
        }

        write("other/c[1].csv", "3\n");
        check("SELECT n FROM read_csv(" + text("in/**/*.csv") + ", names = ['n'])", "1", "2", "2", "3");

        Files.createSymbolicLink(temp.resolve("in/k=3"), temp.resolve("in"));
        assertThat(refusal("FROM " + path("csv", "in"))).contains("links to a folder above it");
    }

    @Test
    void aNameThatLooksLikeAPatternIsFound() throws IOException {
        for (String name : List.of("a[1]/b.csv", "c{/d[.csv")) {
            write(name, "1\n");
            check("FROM " + path("csv", name), "1");
        }
    }

    @Test
    void csvHasNoHeaderAndOnlyTextUnlessAsked() throws IOException {
        write("in/1.csv", "\uFEFFa,A,,d,e\n1,2.5,x,2020-01-01,true\n\n  \n3000000000,1,,2020-01-01 10:00:00,\n#1\n");
        write("in/_SUCCESS", "no\n");
        write("in/other/2.csv", "9\n");

        assertThat(types(path("csv", "in"))).containsOnly("string").hasSize(5);
        check("SELECT _c0 FROM " + path("csv", "in"), "a", "1", "3000000000", "#1");
        run("CREATE TEMPORARY VIEW v USING csv OPTIONS (path " + text("in")
                + ", header true, inferSchema 'true', comment '#')");
        check(
                "DESCRIBE v",
                "a0 | bigint | NULL",
                "A1 | double | NULL",
                "_c2 | string | NULL",
                "d | timestamp | NULL",
                "e | boolean | NULL");
        check(
                "FROM v",
                "1 | 2.5 | x | 2020-01-01 00:00:00Z | true",
                "3000000000 | 1 | NULL | 2020-01-01 10:00:00Z | NULL");
        check("FROM duckdb('SELECT sum(a0) FROM v')", "3000000001");
    }

    @Test
    void declaredColumnsKeepTheirTypesAndSeeNewFiles() throws IOException {
        write("in/1.csv", "n\n1|05/01/2026\nx|\n");
        String view = "CREATE OR REPLACE TEMP VIEW v (n TINYINT, d DATE) USING CSV OPTIONS (path " + text("in/*")
                + ", sep '|', header true, dateFormat 'dd/MM/yyyy', encoding 'ISO-8859-1'";
        run(view + ")");
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(temp.resolve("in/2.csv.gz")))) {
            out.write("é\n2\n".getBytes(ISO_8859_1));
        }

        check(
                "SELECT n, d, typeof(n) FROM v",
                "1 | 2026-01-05 | tinyint",
                "NULL | NULL | tinyint",
                "2 | NULL | tinyint");
        check("SELECT count(*) FROM v", "3");
        assertThat(refusal(view + ", mode 'FAILFAST'); FROM v")).contains("'x|'");
        assertThat(refusal(view + ", lineSep ';')")).contains("'lineSep'");
        assertThat(refusal("CREATE TEMP VIEW w USING orc OPTIONS (path '/x')")).contains("orc");
        assertThat(refusal("CREATE TEMP VIEW w USING csv")).contains("OPTIONS (path");
        assertThat(refusal("CREATE TEMP VIEW w (a ARRAY<INT>) USING csv OPTIONS (path '/x')"))
                .contains("array<int>");
        assertThat(refusal("FROM " + path("csv", "none"))).startsWith("No file matches");
    }

    @Test
    void aRecordMayTakeSeveralLines() throws IOException {
        write("m.csv", "a,b\n5\" nail,\"x\n\ny\"\"\n\"\n2,z\n");
        write("m.json", "[\n{\"a\": 1},\n{\"a\": 2}\n]");

        check(
                "SELECT a, replace(b, '\\n', '/') FROM " + path("csv", "m.csv")
                        + " WITH (header = true, multiLine = true, escape = '\"')",
                "5\" nail | x//y\"/",
                "2 | z");
        check("FROM " + path("json", "m.json") + " WITH ('multiLine' = 'true')", "1", "2");
        write("one.json", "{\n\"a\": 1\n}");
        assertThat(refusal("FROM " + path("json", "one.json"))).contains("multiLine");
    }

    @Test
    void jsonHasItsFieldsInOrderAndKeepsBadRecords() throws IOException {
        write("k.json", "{\"t\":\"2020-01-01\",\"a\":1,\"s\":{\"y\":[1]}}\n\nbad\n[{\"a\":2.5},{\"a\":3}]\n[]\n");

        assertThat(types(path("json", "k.json")))
                .containsExactly("string", "double", "struct<y:array<bigint>>", "string");
        check(
                "FROM " + path("json", "k.json"),
                "NULL | 1 | {y: [1]} | 2020-01-01",
                "bad | NULL | NULL | NULL",
                "NULL | 2.5 | NULL | NULL",
                "NULL | 3 | NULL | NULL");
        run("CREATE TEMP VIEW v (s MAP<STRING, ARRAY<INT>>, t DATE) USING json OPTIONS (path " + text("k.json") + ")");
        check("FROM v WHERE t IS NOT NULL", "{y: [1]} | 2020-01-01");
    }

    @Test
    void foldersGivePartitionColumns() throws IOException {
        write("p/k=a%20b/n=1/f", "1\n");
        write("p/k=__HIVE_DEFAULT_PARTITION__/n=1.5/f", "2\n");

        assertThat(types(path("csv", "p"))).containsExactly("string", "string", "double");
        check("FROM " + path("csv", "p"), "1 | a b | 1", "2 | NULL | 1.5");
        check("SELECT n FROM " + path("csv", "p/k=a%20b"), "1");
        write("p/z=1/f", "3\n");
        assertThat(refusal("FROM " + path("csv", "p"))).contains("same partition columns");
    }

    @Test
    void parquetColumnsGoByName() throws IOException {
        parquet("p/day=2026-01-01/1.parquet", "SELECT 1::TINYINT AS a, 'x' AS b, 7 AS file_index");
        parquet("p/day=2026-01-02/2.parquet", "SELECT 2.5::DOUBLE AS extra, 2::TINYINT AS a");

        assertThat(types(path("parquet", "p"))).containsExactly("tinyint", "string", "int", "date");
        check("FROM " + path("parquet", "p"), "1 | x | 7 | 2026-01-01", "2 | NULL | NULL | 2026-01-02");
        check(
                "SELECT extra FROM " + path("parquet", "p") + " WITH (mergeSchema = true) WHERE day > '2026-01-01'",
                "2.5");
        assertThat(refusal("FROM " + path("parquet", "p") + " WITH (mergeSchema = 'yes')"))
                .contains("mergeSchema must be true or false");
        String view = "CREATE OR REPLACE TEMP VIEW v (%s) USING parquet OPTIONS (path " + text("p") + "); FROM v";
        check(view.formatted("A BIGINT, gone STRING"), "1 | NULL | 2026-01-01", "2 | NULL | 2026-01-02");
        assertThat(refusal(view.formatted("extra INT"))).contains("'extra' is int, and a file has it as double");
    }

    @Test
    void summarizeGivesARowForEachColumn() {
        run("CREATE TABLE t AS FROM VALUES (1, 'b', map(1, 2), 'NaN'::DOUBLE), (3, NULL, NULL, 1) AS t(n, s, m, d)");

        check(
                "SELECT column_name, column_type, min, max, avg, count, null_percentage FROM (SUMMARIZE t)",
                "n | int | 1 | 3 | 2.0 | 2 | 0",
                "s | string | b | b | NULL | 2 | 50",
                "m | map<int,int> | NULL | NULL | NULL | 2 | 50",
                "d | double | 1.0 | NaN | NaN | 2 | 0");
        check(
                "SUMMARIZE SELECT n FROM t WHERE n > 5",
                "n | int | NULL | NULL | 0" + " | NULL".repeat(5) + " | 0 | NULL");
    }

    private List<String> types(String table) {
        return answer("DESCRIBE QUERY FROM " + table).rows().stream()
                .map(row -> String.valueOf(row.get("data_type")))
                .toList();
    }

    private String path(String format, String name) {
        return format + "." + SqlText.backticked(temp + "/" + name);
    }

    private String text(String name) {
        return SqlText.string(temp + "/" + name);
    }

    private String write(String name, String content) throws IOException {
        Files.writeString(place(name), content);
        return text(name);
    }

    private void parquet(String name, String query) throws IOException {
        try (Workspace workspace = serac.engine().workspace(ZoneOffset.UTC)) {
            workspace.execute(
                    "COPY (" + query + ") TO " + Sql.string(place(name).toString()));
        }
    }

    private Path place(String name) throws IOException {
        Files.createDirectories(temp.resolve(name).getParent());
        return temp.resolve(name);
    }
}
