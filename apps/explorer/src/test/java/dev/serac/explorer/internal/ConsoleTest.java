package dev.serac.explorer.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.core.internal.catalog.TableName;
import dev.serac.core.internal.storage.Location;
import dev.serac.data.Row;
import dev.serac.dialect.internal.syntax.SqlText;
import dev.serac.format.internal.json.JsonObject;
import dev.serac.server.internal.ServerSettings;
import dev.serac.server.internal.TestServer;
import dev.serac.server.internal.grant.Grant;
import dev.serac.server.internal.grant.Level;
import dev.serac.server.internal.grant.Resource;
import dev.serac.server.internal.http.UrlText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The console has the caller's grants and no more. Every file and table that it must not reach holds the secret. */
class ConsoleTest {
    private static final String SECRET = "hunter2";

    private static TestServer server;
    private static ExplorerClient reader;
    private static ExplorerClient writer;
    private static Path loose;
    private static String ownFile;
    private static String secretFile;

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        server = new TestServer(folder.resolve("warehouse"), new ServerSettings(), Explorer::addTo);
        loose = Files.writeString(folder.resolve("loose.csv"), "word\n" + SECRET + "\n");
        server.warehouse.execute("CREATE TABLE open.t AS SELECT 1 AS n, 'one' AS word;"
                + " CREATE TABLE open.u AS SELECT 2 AS n;"
                + " CREATE TABLE work.t (n INT, word STRING);"
                + " CREATE TABLE closed.vault AS SELECT '" + SECRET + "' AS word;"
                + " CREATE VIEW open.fair AS FROM open.t;"
                + " CREATE VIEW open.on_table AS FROM closed.vault;"
                + " CREATE VIEW open.on_file AS FROM read_csv('" + loose + "');"
                + " CREATE VIEW closed.lookout AS FROM open.t");
        ownFile = firstFile("open.t");
        secretFile = firstFile("closed.vault");
        Grant readOpen = new Grant(Level.READ, Resource.ofNamespace("local", List.of("open")));
        reader = new ExplorerClient(server, server.signIn("reader", readOpen));
        writer = new ExplorerClient(
                server,
                server.signIn(
                        "writer",
                        readOpen,
                        new Grant(Level.WRITE, Resource.ofTable("local", TableName.of("work", "t")))));
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @Test
    void runsQueriesOnWhatIsGranted() {
        assertThat(reader.rows("SELECT word, u.n FROM open.fair, open.u")).containsExactly(List.of("one", "2"));
        assertThat(reader.rows("SELECT operation FROM open.t.snapshots")).hasSize(1);
        assertThat(reader.rows("SELECT _change_type FROM open.t.changes")).containsExactly(List.of("INSERT"));
        assertThat(reader.rows("CALL system.ancestors_of('open.t')")).hasSize(1);
        assertThat(reader.rows("SUMMARIZE FROM open.t")).hasSize(2);
        assertThat(reader.rows("SELECT system.bucket(4, n), lpad(word, 5, '.') FROM open.t"))
                .containsExactly(List.of("0", "..one"));
        assertThat(reader.rows("WITH RECURSIVE up AS (SELECT 1 AS n UNION ALL SELECT n + 1 FROM up WHERE n < 3),"
                        + " again AS (FROM Up) SELECT sum(n) FROM again, range(2), explode(array(1))"))
                .containsExactly(List.of("12"));
    }

    @Test
    void aTableThatIsNamedAfterTheEngineHasStartedIsRead() {
        assertThat(reader.rows("SELECT t.n + u.n FROM open.t TIMESTAMP AS OF (now() + INTERVAL 1 DAY) t, open.u"))
                .containsExactly(List.of("3"));
    }

    @Test
    void valuesKeepEveryDigitAndLongOnesAreCut() {
        assertThat(reader.rows("SELECT 9007199254740993, 12345678901234567890.123456789, NULL, array(1, 2), X'00ff'"))
                .containsExactly(
                        Arrays.asList("9007199254740993", "12345678901234567890.123456789", null, "[1, 2]", "00ff"));
        assertThat(reader.rows("SELECT repeat('x', 9000)")).containsExactly(List.of("x".repeat(2000) + "…"));
    }

    @Test
    void columnsHaveTheirNamesInSpark() {
        JsonObject result =
                reader.run("SELECT n, n, n + 1, '', 'a\\\\\\'' FROM open.t").json();

        assertThat(result.objects("columns"))
                .map(column -> column.string("name"))
                .containsExactly("n", "n", "(n + 1)", "", "a\\'");
        assertThat(result.object("rows").raw("items")).isEqualTo(List.of(List.of("1", "1", "2", "", "a\\'")));
    }

    @Test
    void noVariableHasAValue() {
        for (String sql : List.of(
                "FROM open.t WHERE word = '${day}'", "SELECT '${env:PATH}'", "DESCRIBE SELECT '${system:user.home}'")) {
            assertThat(reader.refusal(sql)).as(sql).contains("has no value");
        }
        assertThat(reader.rows("SELECT '$\\{day}'")).containsExactly(List.of("${day}"));
    }

    @Test
    void largeValuesAreRefusedBeforeTheyAreBuilt() {
        for (String call : List.of(
                "repeat('x', 2000000000)",
                "REPEAT('x', '2000000000')",
                "lpad('x', 1000 * 1000000, '')",
                "rpad(word, n)",
                "space(2000000000)",
                "randstr(2000000000, 1)",
                "array_repeat(1, 2000000000)",
                "array_insert(array(1), -2000000000, 1)",
                "sequence(1, n * 1000000000)",
                "sequence(DATE '0001-01-01', DATE '9999-01-01')",
                "transform(array(1), x -> repeat('x', x))")) {
            assertThat(reader.refusal("SELECT " + call + " FROM open.t"))
                    .as(call)
                    .startsWith("The console does not allow the function");
        }
        assertThat(
                        reader.rows(
                                "SELECT size(sequence(DATE '2026-01-01', DATE '2026-12-31')), size(sequence(100000, 100002)), space(1 + 1)"))
                .containsExactly(List.of("365", "3", "  "));
    }

    @Test
    void resultsArePagedInOrderAndBounded() {
        TestServer.Answer started = reader.start("SELECT n FROM range(1000000) t(n) ORDER BY n DESC", false);
        JsonObject result = reader.finish(started).json();
        JsonObject later = server.get(ExplorerClient.taskOf(started) + "?offset=9999", reader.headers())
                .json();

        assertThat(result.bool("cut")).isTrue();
        assertThat(result.object("rows").intValue("total")).isEqualTo(10_000);
        assertThat(later.object("rows").raw("items")).isEqualTo(List.of(List.of("990000")));
        assertThat(server.get(ExplorerClient.taskOf(started), writer.headers()).status())
                .isEqualTo(404);
    }

    @Test
    void aTableOutsideTheGrantIsAsGoodAsAbsent() {
        for (String sql : List.of(
                "FROM closed.vault",
                "FROM LOCAL.Closed.VAULT",
                "FROM closed.vault.files",
                "FROM closed.vault.branch_main",
                "FROM closed.vault.changes",
                "FROM closed.lookout",
                "FROM open.on_table",
                "SELECT (SELECT word FROM closed.vault)",
                "FROM open.t TIMESTAMP AS OF (SELECT CAST(word AS TIMESTAMP) FROM closed.vault)",
                "DESCRIBE closed.vault",
                "SHOW CREATE TABLE closed.vault",
                "SHOW TBLPROPERTIES closed.vault",
                "EXPLAIN FROM closed.vault",
                "CALL system.ancestors_of('closed.vault')",
                "INSERT INTO work.t SELECT 1, word FROM closed.vault")) {
            assertThat(writer.refusal(sql)).as(sql).startsWith("Unknown table").doesNotContain(SECRET);
        }
        assertThat(reader.refusal("FROM closed.vaul")).doesNotContain("vault");
        assertThat(reader.rows("SHOW NAMESPACES")).containsExactly(List.of("open"));
        assertThat(reader.rows("SHOW TABLES").toString()).contains("open").doesNotContain("vault", "work");
        assertThat(server.get("/explorer/api/local/members", reader.headers()).body())
                .contains("fair")
                .doesNotContain("closed", "work");
    }

    @Test
    void duckDbsOwnSqlReachesNoFileOrSetting() {
        assertThat(reader.rows(inDuckDb("SELECT [n][1] FROM open.t, json_each('[1]')")))
                .containsExactly(List.of("1"));
        assertThat(reader.refusal(inDuckDb("FROM closed.vault"))).startsWith("Unknown table");
        for (String sql : List.of(
                "FROM read_csv('" + loose + "')",
                "FROM system.main.READ_TEXT('" + loose + "')",
                "FROM '" + loose + "'",
                "FROM csv.`" + loose + "`",
                "FROM parquet.`" + secretFile + "`",
                "FROM read_parquet('" + ownFile + "')",
                "FROM read_text('" + server.server.uri() + "/health')",
                "FROM glob('" + loose.getParent() + "/*')",
                "FROM open.on_file",
                "FROM query('FROM read_csv(''" + loose + "'')')",
                "FROM query_table('" + loose + "')",
                "FROM histogram('" + loose + "', word)",
                "FROM unnest((SELECT list(word) FROM read_csv('" + loose + "')))",
                "FROM open.t ORDER BY (FROM read_csv('" + loose + "'))",
                "WITH RECURSIVE \"" + loose + "\" AS (FROM \"" + loose + "\") FROM \"" + loose + "\"",
                "WITH RECURSIVE pg_settings AS (FROM pg_settings UNION ALL FROM pg_settings) FROM pg_settings",
                "SELECT json_serialize_plan('FROM read_csv(''" + loose + "'')')",
                "SELECT current_setting('temp_directory')",
                "SELECT ('temp_directory').current_setting()",
                "FROM duckdb_settings()",
                "FROM enable_logging()",
                "SELECT repeat('x', 2000000000)",
                "SELECT range(n * 1000000000) FROM open.t")) {
            assertThat(writer.refusal(inDuckDb(sql))).as(sql).startsWith("The console does not allow");
            assertThat(writer.refusal(sql)).as(sql).doesNotContain(SECRET);
        }
    }

    @Test
    void noViewOrParameterLeadsFurther() {
        server.warehouse.execute("CREATE VIEW open.on_path AS FROM csv.`" + loose + "`;"
                + " CREATE VIEW open.door_to_file AS " + inDuckDb("FROM read_csv('" + loose + "')") + ";"
                + " CREATE VIEW open.door_to_table AS " + inDuckDb("FROM closed.vault") + ";"
                + " CREATE VIEW open.door_to_own AS " + inDuckDb("SELECT word FROM open.fair"));
        assertThat(reader.rows("FROM open.door_to_own")).containsExactly(List.of("one"));

        for (String view : List.of("on_path", "on_file", "door_to_file", "on_table", "door_to_table")) {
            for (String sql : List.of("FROM open." + view, inDuckDb("FROM open." + view))) {
                assertThat(reader.refusal(sql))
                        .as(sql)
                        .startsWith(view.endsWith("table") ? "Unknown table" : "The console does not allow");
            }
        }
        for (String sql : List.of(
                "FROM duckdb('FROM ?', '" + loose + "')",
                "FROM duckdb('FROM read_csv(?)', '" + loose + "')",
                "FROM duckdb('SELECT ?', (FROM '" + loose + "'))",
                inDuckDb("FROM open.t TIMESTAMP AS OF (FROM read_csv('" + loose + "'))"),
                "CREATE TEMP VIEW peek USING csv OPTIONS (path '" + loose + "')")) {
            assertThat(writer.refusal(sql)).as(sql).startsWith("The console does not allow");
        }
    }

    @Test
    void filesAndSettingsAreOutOfReach() {
        String folder = secretFile.substring(0, secretFile.indexOf("/data/"));
        for (String sql : List.of(
                "FROM read_csv('" + loose + "')",
                "FROM READ_JSON('" + loose + "')",
                "FROM '" + loose + "'",
                "FROM csv.`" + loose + "`",
                "FROM parquet.`" + secretFile + "`",
                "FROM IDENTIFIER('csv.`' || '" + loose + "`')",
                "FROM read_parquet('" + ownFile + "')",
                "FROM glob('" + loose.getParent() + "/*')",
                "FROM open.on_file",
                "FROM explode((SELECT collect_list(word) FROM read_csv('" + loose + "')))",
                "FROM open.t ORDER BY (FROM read_csv('" + loose + "'))",
                "FROM duckdb_settings()",
                "SUMMARIZE FROM read_csv('" + loose + "')",
                "EXPLAIN FROM read_csv('" + loose + "')",
                "DESCRIBE FROM read_csv('" + loose + "')",
                "INSERT INTO work.t SELECT 1, word FROM read_csv('" + loose + "')",
                "UPDATE work.t SET word = (FROM read_csv('" + loose + "')) WHERE n IN (FROM '" + loose + "')",
                "MERGE INTO work.t USING read_csv('" + loose
                        + "') s ON false WHEN NOT MATCHED THEN INSERT VALUES (1, s.word)",
                "CALL system.ancestors_of((FROM read_csv('" + loose + "')))",
                "CALL system.add_files('work.t', '`parquet`.`" + folder + "`')",
                "CALL system.register_table('work.copy', '" + folder + "')",
                "CALL system.remove_orphan_files('work.t', location => '" + folder + "')",
                "COPY (SELECT 1) TO '" + ownFile + "'",
                "ATTACH '" + loose + "'",
                "SET memory_limit = '1TB'",
                "CREATE MACRO peek() AS TABLE FROM read_csv('" + loose + "')",
                "ALTER TABLE work.t RENAME TO open.mine",
                "DROP TABLE work.t PURGE")) {
            assertThat(writer.refusal(sql)).as(sql).startsWith("The console does not allow");
        }
        for (String sql : List.of(
                "FROM iceberg.`" + folder + "`",
                "FROM `" + folder + "`",
                "FROM information_schema.tables",
                "WITH x AS (COPY (SELECT 1) TO '" + ownFile + "') FROM x",
                inDuckDb("WITH x AS (COPY (SELECT 1) TO '" + ownFile + "') FROM x"),
                inDuckDb("SELECT 1; COPY (SELECT 1) TO '" + ownFile + "'"),
                "SELECT 1; COPY (SELECT 1) TO '" + ownFile + "'",
                "ALTER TABLE work.t SET TBLPROPERTIES ('write.data.path' = '" + folder + "')")) {
            assertThat(writer.refusal(sql)).as(sql).doesNotContain(SECRET);
        }
        assertThat(reader.rows("FROM open.t")).containsExactly(List.of("1", "one"));
    }

    @Test
    void aFailureHasItsCodeAndAHiddenTableThatOfAMissingOne() {
        Map.of(
                        "nope = 1", "UNRESOLVED_COLUMN",
                        "word = (FROM closed.vault)", "TABLE_OR_VIEW_NOT_FOUND",
                        "word = (FROM open.nope)", "TABLE_OR_VIEW_NOT_FOUND")
                .forEach((filter, code) -> assertThat(reader.get("open.t", "pruning?filter=" + UrlText.encode(filter))
                                .json()
                                .object("error")
                                .string("condition"))
                        .as(filter)
                        .isEqualTo(code));
    }

    @Test
    void aTypedFilterIsScreenedToo() {
        for (String subquery : List.of(
                "FROM read_csv('" + loose + "')", "FROM closed.vault", inDuckDb("SELECT current_setting('threads')"))) {
            TestServer.Answer answer =
                    reader.get("open.t", "pruning?filter=" + UrlText.encode("word = (" + subquery + ")"));
            assertThat(answer.errorMessage()).matches("(?s)(The console does not allow|Unknown table).*");
        }
    }

    @Test
    void aReadGrantChangesNothing() throws IOException {
        Path table = Path.of(ownFile).getParent().getParent();
        List<Path> before = filesIn(table);
        for (String sql : List.of(
                "INSERT INTO open.t VALUES (2, 'two')",
                "DELETE FROM open.t",
                "UPDATE open.t SET n = 2",
                "TRUNCATE TABLE open.t",
                "ALTER TABLE open.t CREATE TAG mine",
                "CALL system.rewrite_data_files('open.t', options => map('rewrite-all', 'true'))",
                "CALL system.expire_snapshots('open.t')")) {
            assertThat(writer.refusal(sql)).as(sql).contains("no write grant");
        }
        assertThat(filesIn(table)).isEqualTo(before);
    }

    @Test
    void aWriteGrantChangesItsTableOnceConfirmed() {
        String insert = "INSERT INTO work.t FROM open.t";
        assertThat(writer.start(insert, false).json().string("state")).isEqualTo("unconfirmed");
        assertThat(writer.rows("FROM work.t")).isEmpty();

        writer.rows(insert);
        writer.rows("MERGE INTO work.t USING open.u ON t.n + 1 = u.n WHEN MATCHED THEN UPDATE SET word = 'merged'");
        writer.rows("CALL system.rewrite_data_files('work.t', options => map('rewrite-all', 'true'))");
        writer.rows("ALTER TABLE work.t CREATE TAG kept");
        writer.rows("DELETE FROM work.t WHERE word LIKE '%erg%'");

        assertThat(writer.rows("FROM work.t VERSION AS OF 'kept'")).containsExactly(List.of("1", "merged"));
        assertThat(writer.rows("FROM work.t")).isEmpty();
        assertThat(server.auditLines).anyMatch(line -> line.contains("writer") && line.contains("console commit"));
    }

    @Test
    void statementsAreFewAtOnceAndCanBeCancelled() {
        String endless = "SELECT count(*) FROM range(1000000000000000) t(n) WHERE n % 7 = 9";
        List<TestServer.Answer> started = List.of(reader.start(endless, false), reader.start(endless, false));
        TestServer.Answer third = reader.start("SELECT 1", false);
        int strangers = server.send("DELETE", ExplorerClient.taskOf(started.get(0)), null, writer.headers())
                .status();
        started.forEach(task -> server.send("DELETE", ExplorerClient.taskOf(task), null, reader.headers()));

        assertThat(third.status()).isEqualTo(503);
        assertThat(strangers).isEqualTo(404);
        started.forEach(task -> assertThat(reader.finish(task).errorType()).isEqualTo("CancelledException"));
        assertThat(reader.rows("SELECT 1")).hasSize(1);
    }

    @Test
    void aRevokedGrantStopsItsHoldersWorkAndHidesTheResults() throws InterruptedException {
        Resource closed = Resource.ofNamespace("local", List.of("closed"));
        ExplorerClient leaver = new ExplorerClient(
                server,
                server.signIn(
                        "leaver",
                        new Grant(Level.READ, closed),
                        new Grant(Level.READ, Resource.ofNamespace("local", List.of("open")))));
        TestServer.Answer finished = leaver.start("FROM closed.vault", false);
        assertThat(leaver.finish(finished).body()).contains(SECRET);
        String endless = "SELECT count(*) FROM closed.vault, range(1000000000000000) t(n) WHERE n % 7 = length(word)";
        List<TestServer.Answer> running = List.of(leaver.start(endless, false), leaver.start(endless, false));
        try {
            server.principals().revoke("leaver", closed);
            server.services.signIn().reload();

            // Each principal runs two statements at once, so another starts only when one has stopped.
            TestServer.Answer next = leaver.start("SELECT 1", false);
            for (int tries = 0; next.status() == 503 && tries < 100; tries++) {
                Thread.sleep(100);
                next = leaver.start("SELECT 1", false);
            }
            assertThat(leaver.finish(next).status()).isEqualTo(200);
            assertThat(leaver.finish(running.get(0)).errorMessage()).contains("lost a grant");
            assertThat(leaver.finish(finished).status()).isEqualTo(403);
        } finally {
            running.forEach(task -> server.send("DELETE", ExplorerClient.taskOf(task), null, leaver.headers()));
        }
    }

    @Test
    void aNewResultIsKeptThoughOlderOnesWereReadMoreOften() {
        for (int i = 0; i < 25; i++) {
            TestServer.Answer unread = reader.start("SELECT 1", false);
            reader.rows("SELECT 2");
            reader.rows("SELECT 3");

            assertThat(reader.finish(unread).status()).isEqualTo(200);
        }
    }

    private static String inDuckDb(String query) {
        return "FROM duckdb(" + SqlText.string(query) + ")";
    }

    private static String firstFile(String table) {
        Row row = server.warehouse
                .sql("SELECT file_path FROM " + table + ".files")
                .toList()
                .get(0);
        return Location.parse(row.get("file_path", String.class)).path();
    }

    private static List<Path> filesIn(Path folder) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.sorted().toList();
        }
    }
}
