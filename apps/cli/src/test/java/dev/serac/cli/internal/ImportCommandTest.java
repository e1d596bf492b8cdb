package dev.serac.cli.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What an import does to its table. */
class ImportCommandTest extends TransferCase {
    @Test
    void createsThenAppendsByNameInOneCommitEach() {
        String first = file("a.csv", "Order Date,id,name\n2026-01-05,2,b\n2026-01-06,1,a\n");
        String[] layout = {
            "db.t", "--partition-by", "months(`Order Date`)", "--sort-by", "id", "--property", "format-version=3"
        };
        assertThat(done("import", with(first, layout)))
                .contains("Created local.db.t:", "  order_date  DATE", "Imported 2 rows");
        file("more/b.tsv", "NAME\tID\tORDER_DATE\nc\t3\t2026-02-01\n");
        file("more/c.jsonl.gz", gzip("{\"id\":4}".getBytes(UTF_8)));
        file("more/_SUCCESS", "");
        file("more/README.md", "words");
        assertThat(done("import", with(path("more"), layout)))
                .contains("left out 1 file of no known format (README.md)");

        assertThat(sql("FROM db.t ORDER BY id"))
                .containsExactly("2026-01-06,1,a", "2026-01-05,2,b", "2026-02-01,3,c", ",4,");
        assertThat(sql("SELECT (SELECT count(*) FROM db.t.snapshots), count(*) FROM db.t.partitions"))
                .containsExactly("2,3");
        assertThat(refused("import", first, "db.t", "--partition-by", "id")).contains("not as --partition-by says");
    }

    @Test
    void takesPathsLiterallyGlobsAndStandardInput() {
        file("in/f1.csv", "n\n1\n");
        file("in/deep/f2.csv", "n\n2\n");
        done("import", file("in/f[1].csv", "n\n3\n"), "db.literal");
        done("import", path("in") + "/**/f?.csv", "db.glob");
        run(new ByteArrayInputStream(gzip("n\n4\n".getBytes(UTF_8))), "import", "-", "db.piped");

        assertThat(sql("FROM db.literal")).containsExactly("3");
        assertThat(sql("FROM db.glob")).containsExactlyInAnyOrder("1", "2");
        assertThat(sql("FROM db.piped")).containsExactly("4");
        assertThat(refused("import", path("in") + "/*.tsv", "db.t")).contains("No file matches");
        assertThat(refused("import", path("w"), "db.t")).contains("holds a table");
    }

    @Test
    void hiveFoldersAddColumnsAndOverwriteNone() {
        file("in/id=9/region=a%2Fb/x.csv", "ID\n1\n");
        file("in/id=9/region=eu/x[1].parquet", "");
        file("in/id=9/region=__HIVE_DEFAULT_PARTITION__/x.jsonl", "{\"id\":3}");
        done("export", "SELECT 2 AS id", path("in/id=9/region=eu/x[1].parquet"), "--overwrite");
        done("import", path("in"), "db.t");
        assertThat(sql("SELECT id, region FROM db.t ORDER BY id")).containsExactly("1,a/b", "2,eu", "3,");
    }

    @ParameterizedTest
    @ValueSource(strings = {"parquet", "avro", "orc"})
    void readsFilesThatHaveTypes(String format) throws IOException {
        sql("CREATE TABLE db.source USING " + format
                + " AS SELECT 5000000000 AS BigOne, 1.25::DECIMAL(9,2) AS d, named_struct('l', array(1, 2)) AS s");
        String file = Files.copy(Path.of(dataFiles().get(0)), folder.resolve("no extension"))
                .toString();
        done("import", file, "db.t");
        assertThat(columns("db.t")).isEqualTo(columns("db.source"));
        assertThat(sql("FROM db.t")).isEqualTo(sql("FROM db.source"));

        sql("CREATE TABLE db.narrow (big_one BIGINT, d DECIMAL(9,1), s STRUCT<l: ARRAY<INT>>)");
        assertThat(refused("import", file, "db.narrow"))
                .contains("no extension, row 1, column 'd': '1.25' has more decimal places");
        done("import", file, "db.narrow", "--round");
        assertThat(sql("SELECT big_one, d, s.l[1] FROM db.narrow")).containsExactly("5000000000,1.3,2");
    }

    @Test
    void nanosecondsAreKeptOrRefused() {
        done("export", "SELECT TIMESTAMP_NS '2026-01-01 00:00:00.000001' AS t", path("whole.parquet"));
        done("export", "SELECT TIMESTAMP_NS '2026-01-01 00:00:00.000000001' AS t", path("fine.parquet"));
        done("import", path("whole.parquet"), "db.t");
        assertThat(refused("import", path("fine.parquet"), "db.t")).contains("row 1, column 't'", "has nanoseconds");
        done("import", path("fine.parquet"), "db.v3", "--property", "format-version=3");
        assertThat(sql("FROM db.v3")).containsExactly("2026-01-01T00:00:00.000000001");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            INT | 1.5 | more decimal places
            INT | 007 | looks like a code
            INT | 2147483648 | outside the range of int
            INT | n/a | --null 'n/a'
            DECIMAL(5,2) | 1.255 | more decimal places
            DOUBLE | 9007199254740993 | more digits
            FLOAT | 0.123456789 | more digits
            DATE | 2026-03-04 10:00 | time of day
            DATE | 46085 | spreadsheet
            TIMESTAMP_NTZ | 2026-03-04T10:00:00+02:00 | has a time zone
            """)
    void aBadRowStopsIt(String type, String value, String problem) throws IOException {
        sql("CREATE TABLE db.t (id INT, note STRING, v " + type + ")");
        assertThat(refused("import", file("a.csv", "id,note,v\n1,\"two\nlines\",\n2,x," + value + "\n"), "db.t"))
                .contains("a.csv, line 4, column 'v': '" + value + "'", problem);
        assertThat(dataFiles()).isEmpty();
    }

    @Test
    void rejectsAreSetAsideAndCounted() throws IOException {
        sql("CREATE TABLE db.t (id INT NOT NULL, v INT)");
        String file = file("a.csv", "id,v\n1,1\n2,x\n,3\n4\n5,5\n");
        assertThat(done("import", file, "db.t", "--rejects", path("bad.jsonl")))
                .contains("Imported 2 rows", "Rejected 3 rows: see bad.jsonl");
        assertThat(sql("FROM db.t")).containsExactly("1,1", "5,5");
        done("import", path("bad.jsonl"), "db.bad");
        assertThat(sql("SELECT b.line, b.column, b.value, b.row FROM db.bad b"))
                .containsExactly("3,v,x,\"2,x\"", "4,id,,\",3\"", "5,,,4");
        assertThat(refused("import", file, "db.t", "--rejects", path("bad.jsonl")))
                .contains("exists already");

        assertThat(refused(
                        "import",
                        file("b.csv", "id,v\n1,x\n"),
                        "db.t",
                        "--mode",
                        "overwrite",
                        "--rejects",
                        path("all.jsonl")))
                .contains("Every row is bad");
        assertThat(folder.resolve("all.jsonl")).doesNotExist();
        assertThat(sql("FROM db.t")).hasSize(2);
    }

    @Test
    void evolvesOnlyWhenToldTo() {
        done("import", file("a.jsonl", "{\"id\":1,\"at\":{\"x\":1}}"), "db.t");
        String wider = file("b.jsonl", "{\"New One\":\"n\",\"id\":2,\"at\":{\"y\":2.5,\"x\":2}}");
        assertThat(refused("import", wider, "db.t")).contains("lacks 'New One'", "--evolve");
        assertThat(done("import", wider, "db.t", "--evolve", "--dry-run", "--read-only"))
                .contains("Would add", "Would import 1 row");
        assertThat(columns("db.t")).hasSize(2);
        assertThat(done("import", wider, "db.t", "--evolve")).contains("at.y", "new_one");
        assertThat(sql("SELECT id, t.at.x, t.at.y, new_one FROM db.t t ORDER BY id"))
                .containsExactly("1,1,,", "2,2,2.5,n");
        assertThat(sql("SELECT count(*) FROM db.t.metadata_log_entries")).containsExactly("2");
    }

    @Test
    void aDryRunCreatesNothing() {
        assertThat(done("import", file("a.csv", "id\n1\n"), "db.t", "--dry-run", "--type", "id=INT"))
                .contains("Would create local.db.t", "id  INT");
        assertThat(folder.resolve("w/db")).doesNotExist();
        assertThat(refused("import", path("a.csv"), "db.t", "--type", "idd=INT"))
                .contains("idd", "'id'");
    }

    @Test
    void overwritesAndUpserts() {
        assertThat(done(
                        "import",
                        file("a.csv", "id,v,w\n1,a,A\n2,old,B\n2,b,B\n"),
                        "db.t",
                        "--mode",
                        "upsert",
                        "--key",
                        "ID"))
                .contains("1 row gave way to a later one");
        done(
                "import",
                file("b.csv", "id,v,x\n2,first,1\n3,c,2\n"),
                file("c.csv", "id,v,x\n2,last,3\n"),
                "db.t",
                "--mode",
                "upsert",
                "--evolve");
        assertThat(sql("FROM db.t ORDER BY id")).containsExactly("1,a,A,", "2,last,B,3", "3,c,,2");
        assertThat(sql("SELECT count(*) FROM db.t.metadata_log_entries")).containsExactly("2");
        assertThat(refused("import", file("d.csv", "id,v\n,x\n"), "db.t", "--key", "id"))
                .contains("line 2, column 'id'");

        done("import", file("e.csv", "id\n9\n"), "db.t", "--mode", "overwrite");
        assertThat(sql("FROM db.t")).containsExactly("9,,,");
        sql("ALTER TABLE db.t CREATE BRANCH audit");
        done("import", file("f.csv", "id\n10\n"), "db.t.branch_audit");
        assertThat(sql("SELECT (SELECT count(*) FROM db.t), count(*) FROM db.t.branch_audit"))
                .containsExactly("1,2");
    }

    @Test
    void followsAStreamInBatchesAndLeavesNoEqualityDeletes() {
        String lines = IntStream.range(0, 10)
                .mapToObj(i -> "{\"id\":" + i % 3 + ",\"v\":" + i + (i == 9 ? ",\"late\":0.5" : "") + "}\n")
                .collect(joining());
        Run run = run(
                new ByteArrayInputStream(lines.getBytes(UTF_8)),
                "import",
                "-",
                "db.t",
                "--follow",
                "--key",
                "id",
                "--evolve",
                "--batch-rows",
                "2",
                "--convert-every",
                "3");

        assertThat(run.status()).as(run.err()).isZero();
        assertThat(sql("FROM db.t ORDER BY id")).containsExactly("0,9,0.500000000", "1,7,", "2,8,");
        assertThat(sql("SELECT count(*) FROM db.t.delete_files WHERE content = 2"))
                .containsExactly("0");
        assertThat(
                        sql(
                                "SELECT count(summary['added-equality-deletes']), count(summary['removed-equality-deletes']) FROM db.t.snapshots"))
                .containsExactly("4,2");
    }

    @Test
    void aQuietStreamIsCommittedInTimeAndABadLineNamesItsPlace() throws Exception {
        sql("CREATE TABLE db.t (id INT)");
        PipedOutputStream source = new PipedOutputStream();
        InputStream input = new PipedInputStream(source);
        CompletableFuture<Run> run = CompletableFuture.supplyAsync(
                () -> run(input, "import", "-", "db.t", "--follow", "--batch-seconds", "0.05"),
                work -> new Thread(work).start());
        source.write("{\"id\":1}\n{\"id\":".getBytes(UTF_8));
        source.flush();
        for (int tries = 0; tries < 600 && sql("FROM db.t").isEmpty(); tries++) {
            Thread.sleep(50);
        }
        assertThat(sql("FROM db.t")).containsExactly("1");
        source.write("1.5}\n".getBytes(UTF_8));
        source.close();
        assertThat(run.get(60, TimeUnit.SECONDS).err())
                .contains("standard input, line 2, column 'id': '1.5'", "up to line 1");
    }

    private static String[] with(String first, String... rest) {
        return Stream.concat(Stream.of(first), Stream.of(rest)).toArray(String[]::new);
    }

    @Test
    void anOverwriteWithNoRowsMustBeAskedFor() {
        sql("CREATE TABLE db.t AS SELECT 1L AS id");
        done("export", "FROM db.t WHERE false", path("none.parquet"));
        List<String> empty = List.of(
                file("header.csv", "id\n"),
                file("blank.csv", "id\n\n\n"),
                file("nothing.csv", ""),
                file("array.json", "[]"),
                path("none.parquet"),
                "-");
        for (String input : empty) {
            assertThat(refused("import", input, "db.t", "--mode", "overwrite"))
                    .as(input)
                    .contains("--allow-empty");
        }
        assertThat(refused("import", empty.get(2), "db.t", "--mode", "overwrite", "--dry-run"))
                .contains("--allow-empty");
        refused("import", path("*.orc"), "db.t", "--mode", "overwrite");
        refused("import", file("bad.csv", "id\n1.5\n"), "db.t", "--mode", "overwrite", "--rejects", path("bad.jsonl"));
        assertThat(sql("FROM db.t")).containsExactly("1");

        for (String input : empty) {
            sql("INSERT INTO db.t VALUES (2)");
            done("import", input, "db.t", "--mode", "overwrite", "--allow-empty");
            assertThat(sql("FROM db.t")).as(input).isEmpty();
        }
    }

    @Test
    void aStreamsTableDeletesItsOldMetadataFiles() throws IOException {
        String lines = file("s.jsonl", "{\"id\": 1}\n".repeat(6));
        String shortLog = "write.metadata.previous-versions-max=2";
        done("import", lines, "db.t", "--follow", "--batch-rows", "1", "--property", shortLog);
        try (Stream<Path> files = Files.walk(folder.resolve("w"))) {
            assertThat(files.filter(file -> file.toString().endsWith(".metadata.json")))
                    .hasSize(3);
        }
        String keeps = "write.metadata.delete-after-commit.enabled";
        done("import", lines, "db.kept", "--follow", "--property", keeps + "=false");
        assertThat(sql("SHOW TBLPROPERTIES db.kept")).contains(keeps + ",false");
    }
}
