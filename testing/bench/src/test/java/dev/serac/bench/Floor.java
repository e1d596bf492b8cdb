package dev.serac.bench;

import static java.util.stream.Collectors.joining;

import dev.serac.core.internal.Environment;
import dev.serac.core.internal.storage.ScratchFolder;
import dev.serac.engine.internal.sql.Sql;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.duckdb.DuckDBConnection;

/** What bare DuckDB, already loaded, takes for the part of a step that is work on rows, given the files that Serac had. */
record Floor(Path scratch, String rows, String changes) {
    private static final String FORMAT =
            "FORMAT parquet, COMPRESSION zstd, COMPRESSION_LEVEL 1, WRITE_BLOOM_FILTER false, DICTIONARY_SIZE_LIMIT 4096";

    /** NaN for a step that touches no row. */
    double seconds(Step step, Collection<List<String>> partitions) throws SQLException, IOException {
        String table = source(partitions.stream().flatMap(List::stream).toList());
        String order = Map.of(
                        Step.BINPACK,
                        "",
                        Step.SORT,
                        " ORDER BY l_partkey",
                        Step.Z_ORDER,
                        " ORDER BY l_partkey >> 10, l_suppkey")
                .get(step);
        try (Connection connection = BareDuckDb.connect();
                ScratchFolder out = ScratchFolder.in(scratch)) {
            String query = step.on(
                    step.equals(Step.VECTORS) ? "(FROM " + table + " WHERE l_partkey % 20 <> 3)" : table, "", "");
            if (step.isQuery()) {
                run(connection, query);
            }
            long start = System.nanoTime();
            if (step.isQuery()) {
                run(connection, query);
            } else if (step.equals(Step.LOAD)) {
                run(connection, byMonth(rows, out.path()));
            } else if (step.equals(Step.DELETE)) {
                run(connection, "SELECT sum(file_index + file_row_number) FROM " + table + " WHERE l_partkey % 20 = 3");
            } else if (step.equals(Step.MERGE)) {
                run(
                        connection,
                        "SELECT sum(t.file_index + t.file_row_number) FROM " + table + " t JOIN " + changes
                                + " USING (l_orderkey, l_linenumber)");
                run(connection, byMonth(changes, out.path()));
            } else if (order != null) {
                rewrite(connection, List.copyOf(partitions), order, out.path());
            } else {
                return Double.NaN;
            }
            return (System.nanoTime() - start) / 1e9;
        }
    }

    /** A partition on each core at a time, which is DuckDB's quickest way. */
    private static void rewrite(Connection connection, List<List<String>> partitions, String order, Path out) {
        run(connection, "SET threads = 1");
        int cores = Runtime.getRuntime().availableProcessors();
        AtomicInteger next = new AtomicInteger();
        IntStream.range(0, cores)
                .mapToObj(core -> CompletableFuture.runAsync(
                        () -> {
                            try (Connection own = ((DuckDBConnection) connection).duplicate()) {
                                for (int i = next.getAndIncrement();
                                        i < partitions.size();
                                        i = next.getAndIncrement()) {
                                    run(
                                            own,
                                            "COPY (SELECT COLUMNS('^l_.*') FROM " + source(partitions.get(i)) + order
                                                    + ") TO "
                                                    + Sql.string(out.resolve(i + ".parquet")
                                                            .toString()) + " (" + FORMAT + ")");
                                }
                            } catch (SQLException e) {
                                throw new IllegalStateException(e);
                            }
                        },
                        Environment.ownThread("floor")))
                .toList()
                .forEach(Environment::await);
    }

    private static String byMonth(String source, Path out) {
        return "COPY (SELECT *, year(l_shipdate) * 12 + month(l_shipdate) AS month FROM " + source + ") TO "
                + Sql.string(out.resolve("months").toString()) + " (" + FORMAT + ", PARTITION_BY (month))";
    }

    private static String source(List<String> files) {
        return files.stream()
                .map(Sql::string)
                .collect(joining(", ", "read_parquet([", "], hive_partitioning = false)"));
    }

    private static void run(Connection connection, String sql) {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }
}
