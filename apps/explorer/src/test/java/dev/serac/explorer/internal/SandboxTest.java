package dev.serac.explorer.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.core.internal.catalog.TableName;
import dev.serac.core.internal.storage.Location;
import dev.serac.data.Row;
import dev.serac.dialect.internal.syntax.Script;
import dev.serac.engine.internal.Workspace;
import dev.serac.engine.internal.restricted.ForbiddenFunctions;
import dev.serac.engine.internal.restricted.QueryValidator;
import dev.serac.error.SeracException;
import dev.serac.explorer.internal.console.ConsoleLimits;
import dev.serac.explorer.internal.console.ConsoleStatement;
import dev.serac.explorer.internal.console.Sandbox;
import dev.serac.explorer.internal.console.Tasks;
import dev.serac.server.internal.ServerSettings;
import dev.serac.server.internal.TestServer;
import dev.serac.server.internal.grant.Caller;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The limits, and each line of defence by itself. */
class SandboxTest {
    private static final ConsoleLimits TIGHT =
            new ConsoleLimits(Duration.ofMillis(300), 64L << 20, 1 << 20, 1, 10, 1, 1);

    @TempDir
    static Path folder;

    private static TestServer server;

    @BeforeAll
    static void start() {
        server = new TestServer(folder.resolve("warehouse"), new ServerSettings(), Explorer::addTo);
        server.warehouse.execute("CREATE TABLE db.mine AS SELECT 1 AS n; CREATE TABLE db.other AS SELECT 2 AS n");
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @Test
    void aStatementStopsAtItsTime() {
        assertThatThrownBy(() -> run(TIGHT, "SELECT count(*) FROM range(1000000000000000) t(n) WHERE n % 7 = 9"))
                .hasMessageContaining("stopped at the explorer's limit");
    }

    @Test
    @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void aPatternThatBacktracksStopsAtItsTime() {
        for (String text : List.of("repeat('a', 60) || id", "'" + "a".repeat(60) + "'")) {
            assertThatThrownBy(() -> run(TIGHT, "SELECT " + text + " RLIKE r'((a+)+)+\\1b' FROM range(2)"))
                    .hasMessageContaining("stopped at the explorer's limit");
        }
    }

    @Test
    void aStatementStopsAtItsMemoryAndDisk() {
        assertThatThrownBy(() -> run(ConsoleLimits.STANDARD, "SELECT count(DISTINCT n) FROM range(100000000) t(n)"))
                .hasMessageContaining("more than the explorer's 64.0 MiB of memory");
    }

    @Test
    void noTableIsReadByItsLocation() {
        String location = server.warehouse.table("db.other").location();
        assertThatThrownBy(() -> run(ConsoleLimits.STANDARD, "FROM iceberg.`" + location + "`.files"))
                .hasMessageContaining("cannot be read by its location");
    }

    @Test
    void theEngineItselfRefusesWhatLiesOutsideItsFence() throws IOException {
        Path loose = Files.writeString(folder.resolve("loose.csv"), "n\n1\n");
        withTable(workspace -> {
            workspace.execute("FROM read_parquet('" + fileOf("db.mine") + "')");
            for (String sql : List.of(
                    "FROM read_parquet('" + fileOf("db.other") + "')",
                    "FROM read_csv('" + loose + "')",
                    "COPY (SELECT 2) TO '" + loose + "'",
                    "ATTACH '" + folder.resolve("new.db") + "'")) {
                assertThatThrownBy(() -> workspace.execute(sql))
                        .as(sql)
                        .hasMessageContaining("disabled by configuration");
            }
            assertThatThrownBy(() -> workspace.execute("SET memory_limit = '1TB'"))
                    .hasMessageContaining("locked");
        });
    }

    /** Serac's parser refuses these first, so only a fault of its own would bring them this far. */
    @Test
    void theScreenItselfRefusesAnythingButOneQuery() {
        withTable(workspace -> {
            for (String sql : List.of(
                    "WITH x AS (COPY (SELECT 1) TO '" + fileOf("db.mine") + "') FROM x",
                    "WITH x AS (DELETE FROM serac_rows_1 RETURNING *) FROM x",
                    "SELECT 1; SELECT 2",
                    "SELECT 1 --",
                    "FROM (SHOW ALL TABLES)",
                    "FROM (WITH pg_settings AS (SELECT 1) SELECT 1), pg_settings",
                    "WITH early AS (FROM pg_settings), pg_settings AS (SELECT 1) FROM early",
                    "WITH tables AS (SELECT 1) FROM information_schema.tables")) {
                assertThatThrownBy(() -> QueryValidator.check(workspace, sql))
                        .as(sql)
                        .isInstanceOf(SeracException.class);
            }
        });
    }

    /** A new DuckDB may bring functions that reach further. Each must be refused, or be listed here as harmless. */
    @Test
    void everyFunctionWithStateOrAHiddenQueryHasBeenJudged() {
        Set<String> allowed = new TreeSet<>();
        withTable(workspace -> workspace.forEachRow(
                "SELECT function_name FROM duckdb_functions() WHERE function_type IN ('scalar', 'aggregate', 'macro')"
                        + " AND (has_side_effects OR stability <> 'CONSISTENT'"
                        + " OR regexp_matches(macro_definition, '(?i)duckdb_|pragma_|current_setting|read_|query'))",
                row -> allowed.add(row.getString(1))));
        allowed.removeIf(ForbiddenFunctions::isRefused);

        assertThat(String.join(" ", allowed))
                .isEqualTo("current_database current_date current_schema current_schemas error gen_random_uuid"
                        + " get_current_time get_current_timestamp in_search_path now random setseed today"
                        + " transaction_timestamp txid_current uuid uuidv4 uuidv7 vector_type");
    }

    private static Tasks.Result run(ConsoleLimits time, String sql) {
        try (Tasks tasks = new Tasks(time, caller -> caller)) {
            return tasks.runHere(control -> new Sandbox(server.services, TIGHT)
                    .run(
                            Caller.ANYONE,
                            control,
                            session -> ConsoleStatement.parse(sql).run(session, TIGHT.rows())));
        }
    }

    /** In the engine of a statement that has named db.mine. */
    private static void withTable(Consumer<Workspace> work) {
        try (Tasks tasks = new Tasks(ConsoleLimits.STANDARD, caller -> caller)) {
            tasks.runHere(control -> new Sandbox(server.services, ConsoleLimits.STANDARD)
                    .run(Caller.ANYONE, control, session -> {
                        session.catalogs().get("local").findTable(TableName.of("db", "mine"));
                        return session.execute(new Script(""), execution -> {
                            work.accept(execution.workspace());
                            return true;
                        });
                    }));
        }
    }

    private static String fileOf(String table) {
        Row row = server.warehouse
                .sql("SELECT file_path FROM " + table + ".files")
                .toList()
                .get(0);
        return Location.parse(row.get("file_path", String.class)).path();
    }
}
