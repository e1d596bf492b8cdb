package dev.serac.cli.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.cli.internal.output.Terminal;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands as a shell sees them: two streams and an exit status. */
class CommandLineTest {
    private static final String VALUES = "SELECT 1 AS n, 'a,\"b\"' AS s, NULL AS n, '' AS e";

    private record Run(int status, String out, String err) {}

    @TempDir
    Path temp;

    private static Run run(byte[] input, String... arguments) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        int status = Main.run(new Terminal(new ByteArrayInputStream(input), out, err, false), arguments);
        return new Run(status, out.toString(UTF_8), err.toString(UTF_8));
    }

    private Run sql(String script, String... options) {
        return run(
                script.getBytes(UTF_8),
                Stream.concat(Stream.of("sql", "-w", temp.resolve("w").toString()), Stream.of(options))
                        .toArray(String[]::new));
    }

    @Test
    void printsEachFormat() {
        assertThat(sql(VALUES).out())
                .isEqualTo(" n | s     | n    | e\n---+-------+------+---\n 1 | a,\"b\" | NULL | \n");
        assertThat(sql(VALUES, "--format", "csv").out()).isEqualTo("n,s,n,e\n1,\"a,\"\"b\"\"\",,\"\"\n");
        String object = "{\"n\":1,\"s\":\"a,\\\"b\\\"\",\"n_1\":null,\"e\":\"\"}\n";
        assertThat(sql(VALUES, "--format", "jsonl").out()).isEqualTo(object);
        assertThat(sql(VALUES, "--format", "JSON").out()).isEqualTo("[\n" + object + "]\n");
        assertThat(sql("SELECT 1 AS n, 'a|b' AS s", "--format", "markdown").out())
                .isEqualTo("|   n | s    |\n|----:|------|\n|   1 | a\\|b |\n");
        assertThat(sql("SELECT '=1' AS s, -1 AS n", "--format", "csv", "--escape-formulas")
                        .out())
                .isEqualTo("s,n\n\"'=1\",-1\n");
        assertThat(sql("SELECT chr(27) || '[2J' AS s").out()).contains("\\u001b[2J");
    }

    @Test
    void jsonKeepsEveryDigit() {
        assertThat(sql("""
            SELECT 12345678901234567890.1234567890 AS m, 'NaN'::DOUBLE AS x, '-inf'::FLOAT AS f, DATE '2024-03-01' AS d, TIMESTAMP '2024-03-01 20:00:00+09' AS z,
              X'00FF' AS b, named_struct('l', array('🧊')) AS s, map(1, true) AS p""", "--format", "jsonl").out()).isEqualTo("""
            {"m":12345678901234567890.1234567890,"x":"NaN","f":"-Infinity","d":"2024-03-01","z":"2024-03-01T11:00:00+00:00","b":"00ff","s":{"l":["🧊"]},"p":{"1":true}}
            """);
    }

    @Test
    void keepsStatusAndTimesOffStandardOutput() {
        Run run = sql(
                "CREATE TABLE prod.db.t (id INT); INSERT INTO prod.db.t VALUES (1); FROM prod.db.t",
                "--timing",
                "--format",
                "csv",
                "-f",
                "-");
        assertThat(run.status()).isZero();
        assertThat(run.out()).isEqualTo("id\n1\n");
        assertThat(run.err()).contains("catalog prod", "Inserted 1 row");
        assertThat(run.err().lines().filter(line -> line.matches("time: \\d+ ms")))
                .hasSize(3);
        assertThat(sql(
                                "",
                                "--catalog",
                                "prod",
                                "--format",
                                "csv",
                                "--memory-limit",
                                "256MB",
                                "--threads",
                                "1",
                                "--temp-dir",
                                temp.toString(),
                                "-e",
                                "FROM db.t")
                        .out())
                .isEqualTo("id\n1\n");
    }

    @Test
    void stopsAtTheFirstFailureWithStatus1() {
        Run run = sql("CREATE TABLE db.t (id INT);\nSELECT nope FROM db.t;\nDROP TABLE db.t");
        assertThat(run.status()).isEqualTo(1);
        assertThat(run.err())
                .containsPattern("(?m)^error: Unknown column 'nope'.* \\[UNRESOLVED_COLUMN]$")
                .contains("line 2, column 8")
                .doesNotContain("\tat ");
        assertThat(sql("SELECT nope", "--verbose").err()).contains("\tat ");
        assertThat(sql("BEGIN; INSERT INTO db.t VALUES (1)"))
                .matches(open -> open.status() == 1 && open.err().contains("COMMIT"));
        assertThat(sql("INSERT INTO db.t VALUES (1)", "--read-only"))
                .matches(refused -> refused.status() == 1 && refused.err().contains("read-only"));
        assertThat(sql("FROM db.t", "--format", "csv", "--read-only")).isEqualTo(new Run(0, "id\n", ""));
    }

    @Test
    void wrongUsageHasStatus2() {
        assertThat(List.of(
                        run(new byte[0]),
                        run(new byte[0], "sqll"),
                        sql("", "--format", "xml"),
                        sql("", "--memory-limit", "lots"),
                        sql("", "-e", "SELECT 1", "-f", "-")))
                .allMatch(run ->
                        run.status() == 2 && run.out().isEmpty() && !run.err().isEmpty());
        assertThat(run(new byte[0], "--help").out()).contains("sql", "demo");
    }

    @Test
    void aQueryCreatesNoWarehouse() {
        assertThat(sql("SELECT 1; SHOW TABLES").status()).isZero();
        assertThat(temp.resolve("w")).doesNotExist();
    }

    @Test
    void readsScriptsAsEditorsSaveThem() throws IOException {
        Path script = temp.resolve("script.sql");
        for (java.nio.charset.Charset charset : List.of(UTF_8, StandardCharsets.UTF_16LE)) {
            Files.writeString(script, "\uFEFF-- a; comment\r\nSELECT 'é;' AS s;;\r\n", charset);
            assertThat(sql("", "--format", "csv", "-f", script.toString())).isEqualTo(new Run(0, "s\n\"é;\"\n", ""));
        }
        Files.writeString(script, "SELECT 'é'", StandardCharsets.ISO_8859_1);
        assertThat(sql("", "-f", script.toString()).err()).contains("not UTF-8");
        assertThat(sql("", "-f", temp + "/missing.sql"))
                .matches(run -> run.status() == 1 && run.err().contains("missing.sql"));
    }

    @Test
    void variablesComeFromTheCommandLine() {
        String[] options = {"--format", "csv", "--var", "day=2026-03-01", "--var", "who=O'Neil; --=${x}"};
        assertThat(sql("SELECT DATE '${day}' + 1 AS d, :who AS w; RESET; SELECT '${hivevar:day}' AS d", options))
                .isEqualTo(new Run(0, "d,w\n2026-03-02,\"O'Neil; --=${x}\"\nd\n2026-03-01\n", ""));
        assertThat(sql("SELECT '${system:java.version}' AS v", options).out())
                .contains(System.getProperty("java.version"));
        assertThat(sql("SELECT 1;\nSELECT '${dya}'", options))
                .matches(run -> run.status() == 1
                        && run.err().contains("${dya} has no value")
                        && run.err().contains("line 2, column 9"));
        assertThat(sql("", "--var", "day").status()).isEqualTo(2);
    }

    @Test
    void statementsOnAPipeRunAsTheyArrive() {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        List<String> printedBefore = new ArrayList<>();
        Iterator<String> parts = List.of("SELECT 1 AS a; SELECT 'x;", "y' AS b;\n-- no; end", "\n", "SELECT nope")
                .iterator();
        // Like a pipe, it has nothing at hand until it is read.
        InputStream pipe = new InputStream() {
            private InputStream part = InputStream.nullInputStream();

            @Override
            public int read() throws IOException {
                byte[] one = new byte[1];
                return read(one, 0, 1) < 0 ? -1 : one[0];
            }

            @Override
            public int read(byte[] bytes, int offset, int length) throws IOException {
                if (part.available() == 0 && parts.hasNext()) {
                    printedBefore.add(out.toString(UTF_8));
                    part = new ByteArrayInputStream(parts.next().getBytes(UTF_8));
                }
                return part.read(bytes, offset, length);
            }
        };
        String[] arguments = {"sql", "-w", temp.toString(), "--format", "csv", "-f", "-"};
        assertThat(Main.run(new Terminal(pipe, out, err, false), arguments)).isEqualTo(1);
        String both = "a\n1\nb\n\"x;y\"\n";
        assertThat(printedBefore).containsExactly("", "a\n1\n", both, both);
        assertThat(err.toString(UTF_8)).contains("line 3, column 8");
    }

    @Test
    void theDemoRunsAndLeavesItsTable() {
        Run demo = run(new byte[0], "demo", "-w", temp.resolve("w").toString());
        assertThat(demo.status()).as(demo.err()).isZero();
        assertThat(demo.out()).contains("CREATE TABLE prod.analytics.orders");
        assertThat(sql("SELECT count(*) > 0 AS filled FROM prod.analytics.orders", "--format", "csv")
                        .out())
                .isEqualTo("filled\ntrue\n");
    }
}
