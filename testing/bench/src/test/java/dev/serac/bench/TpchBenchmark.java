package dev.serac.bench;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.sun.management.OperatingSystemMXBean;
import dev.serac.Result;
import dev.serac.Serac;
import dev.serac.Session;
import dev.serac.engine.internal.sql.Sql;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs the 22 TPC-H queries in Serac, and in bare DuckDB on views of the very same data files. They take turns in one process, and
 * each query's best round counts. {@code -Drounds=N} sets how many there are, and {@code -Dpartitioned} divides {@code lineitem} and
 * {@code orders} by month. {@link TpchData} has the options for the data.
 */
class TpchBenchmark {
    private static final double GOAL = 1.15;
    private static final Map<String, String> DATES = Map.of("lineitem", "l_shipdate", "orders", "o_orderdate");

    /** Threads add floating-point numbers in any order. */
    private static final double RELATIVE_ERROR = 1e-9;

    private interface Query {
        List<List<Object>> rows() throws SQLException;
    }

    /** The least of each over the rounds. */
    private record Time(double millis, double processorMillis) {
        static final Time NONE = new Time(Double.MAX_VALUE, Double.MAX_VALUE);

        Time least(Time other) {
            return new Time(Math.min(millis, other.millis), Math.min(processorMillis, other.processorMillis));
        }

        Time plus(Time other) {
            return new Time(millis + other.millis, processorMillis + other.processorMillis);
        }
    }

    private record Run(List<List<Object>> rows, Time time) {}

    @TempDir
    Path folder;

    @Test
    void givesThePublishedAnswers() throws IOException, SQLException {
        try (Serac serac = Serac.open(folder);
                Session session = serac.session()) {
            load(session, new TpchData(TpchQuery.PUBLISHED_SCALE));
            for (TpchQuery query : TpchQuery.all()) {
                query.setup().forEach(session::execute);
                requireSame(
                        query, rowsOf(session, query.sql()), query.publishedAnswer(), TpchBenchmark::requirePublished);
            }
        }
        System.out.println("All 22 answers at scale " + TpchQuery.PUBLISHED_SCALE + " are the published ones.");
    }

    @Test
    void keepsUpWithBareDuckDb() throws IOException, SQLException {
        TpchData data = TpchData.ofChosenScale();
        List<TpchQuery> queries = TpchQuery.all();
        List<Time> ours = new ArrayList<>(Collections.nCopies(queries.size(), Time.NONE));
        List<Time> bare = new ArrayList<>(ours);
        try (Serac serac = Serac.open(folder);
                Session session = serac.session();
                Connection duckDb = BareDuckDb.connect()) {
            load(session, data);
            for (String table : TpchData.TABLES) {
                rowsOf(duckDb, "CREATE VIEW " + table + " AS FROM " + filesOf(session, table));
            }
            for (String statement :
                    queries.stream().flatMap(query -> query.setup().stream()).toList()) {
                session.execute(statement);
                rowsOf(duckDb, statement);
            }
            for (int round = 0; round < Integer.getInteger("rounds", 5); round++) {
                for (int i = 0; i < queries.size(); i++) {
                    TpchQuery query = queries.get(i);
                    Run inSerac = timed(() -> rowsOf(session, query.sql()));
                    Run inDuckDb = timed(() -> rowsOf(duckDb, query.sql()));
                    assertThat(inDuckDb.rows).as("Q%d", query.number()).isNotEmpty();
                    requireSame(query, inSerac.rows, inDuckDb.rows, TpchBenchmark::requireEqual);
                    ours.set(i, ours.get(i).least(inSerac.time));
                    bare.set(i, bare.get(i).least(inDuckDb.time));
                }
            }
        }
        Time ourTotal = ours.stream().reduce(Time::plus).orElseThrow();
        Time bareTotal = bare.stream().reduce(Time::plus).orElseThrow();
        System.out.println("TPC-H at scale " + data.scale() + ". Both gave the same answers.\n");
        System.out.println("| Query | Serac | DuckDB | Ratio |\n| --- | ---: | ---: | ---: |");
        for (int i = 0; i < queries.size(); i++) {
            printRow("Q" + queries.get(i).number(), ours.get(i).millis, bare.get(i).millis);
        }
        printRow("All", ourTotal.millis, bareTotal.millis);
        printRow("All, in processor time", ourTotal.processorMillis, bareTotal.processorMillis);
        assertThat(ourTotal.millis / bareTotal.millis).isLessThanOrEqualTo(GOAL);
    }

    private static void load(Session session, TpchData data) throws IOException, SQLException {
        session.execute("CREATE NAMESPACE tpch; USE tpch");
        for (String table : TpchData.TABLES) {
            boolean partitioned = Boolean.getBoolean("partitioned") && DATES.containsKey(table);
            session.execute("CREATE TABLE " + table + " (" + TpchData.columns(table) + ")"
                    + (partitioned ? " PARTITIONED BY (months(" + DATES.get(table) + "))" : ""));
            session.execute("INSERT INTO " + table + " FROM " + data.source(table));
        }
    }

    private static String filesOf(Session session, String table) {
        return session.sql("SELECT file_path FROM tpch." + table + ".files").toList().stream()
                .map(row -> Sql.string(row.get("file_path", String.class)))
                .collect(joining(", ", "read_parquet([", "], hive_partitioning = false)"));
    }

    private static Run timed(Query query) throws SQLException {
        OperatingSystemMXBean system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
        long processor = system.getProcessCpuTime();
        long start = System.nanoTime();
        List<List<Object>> rows = query.rows();
        return new Run(
                rows, new Time((System.nanoTime() - start) / 1e6, (system.getProcessCpuTime() - processor) / 1e6));
    }

    private static List<List<Object>> rowsOf(Session session, String query) {
        try (Result result = session.sql(query)) {
            int columns = result.columns().size();
            return result.stream()
                    .map(row -> IntStream.range(0, columns)
                            .<Object>mapToObj(row::get)
                            .toList())
                    .toList();
        }
    }

    private static List<List<Object>> rowsOf(Connection duckDb, String sql) throws SQLException {
        List<List<Object>> rows = new ArrayList<>();
        try (Statement statement = duckDb.createStatement()) {
            if (statement.execute(sql)) {
                ResultSet result = statement.getResultSet();
                int columns = result.getMetaData().getColumnCount();
                while (result.next()) {
                    List<Object> row = new ArrayList<>(columns);
                    for (int i = 1; i <= columns; i++) {
                        row.add(result.getObject(i));
                    }
                    rows.add(row);
                }
            }
        }
        return rows;
    }

    /** Row by row, in order. */
    private static <T> void requireSame(
            TpchQuery query, List<List<Object>> rows, List<List<T>> expected, BiConsumer<Object, T> requireCell) {
        assertThat(rows).as("Q%d", query.number()).hasSameSizeAs(expected);
        for (int row = 0; row < rows.size(); row++) {
            assertThat(rows.get(row)).as("Q%d", query.number()).hasSameSizeAs(expected.get(row));
            for (int column = 0; column < rows.get(row).size(); column++) {
                try {
                    requireCell.accept(
                            rows.get(row).get(column), expected.get(row).get(column));
                } catch (AssertionError differs) {
                    throw new AssertionError(
                            "Q" + query.number() + " has " + rows.get(row) + " for " + expected.get(row), differs);
                }
            }
        }
    }

    private static void requireEqual(Object value, Object expected) {
        if (value instanceof BigDecimal exact) {
            requireRounded(exact, new BigDecimal(expected.toString()));
        } else if (expected instanceof Double number) {
            assertThat((Double) value).isCloseTo(number, within(Math.abs(number) * RELATIVE_ERROR));
        } else {
            assertThat(String.valueOf(value)).isEqualTo(String.valueOf(expected));
        }
    }

    /** Quotients of decimals have other numbers of digits in Spark's SQL, so they must agree as far as both go. */
    private static void requireRounded(BigDecimal value, BigDecimal expected) {
        BigDecimal rounding = value.scale() == expected.scale()
                ? BigDecimal.ZERO
                : value.ulp().max(expected.ulp()).multiply(new BigDecimal("0.51"));
        assertThat(value).isCloseTo(expected, within(rounding));
    }

    /** Exact numbers must be equal. A quotient must agree to the last published digit. */
    private static void requirePublished(Object value, String published) {
        if (value instanceof BigDecimal exact) {
            requireRounded(exact, new BigDecimal(published));
        } else if (value instanceof Double number) {
            BigDecimal rounded = new BigDecimal(published);
            assertThat(number)
                    .isCloseTo(
                            rounded.doubleValue(),
                            within(Math.max(rounded.ulp().doubleValue() / 2, Math.abs(number) * RELATIVE_ERROR)));
        } else if (value instanceof Number number) {
            assertThat(new BigDecimal(number.toString())).isEqualByComparingTo(published);
        } else {
            assertThat(String.valueOf(value)).isEqualTo(published);
        }
    }

    private static void printRow(String name, double ours, double bare) {
        System.out.printf(Locale.ROOT, "| %s | %,.0f ms | %,.0f ms | %.2f |%n", name, ours, bare, ours / bare);
    }
}
