package dev.serac.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.dialect.internal.syntax.SqlText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Imports a CSV file shaped like TPC-H's {@code lineitem}, beside bare DuckDB copying it to Parquet with the same compression. Both
 * have a memory limit of 1 GB. Serac's time is its whole process, and DuckDB's only its statement. {@code -Dmegabytes=N} changes the
 * size, and {@code -Drounds=N} how often each runs; the best round counts. Peak memory is read from Linux's {@code /proc}.
 */
class ImportBenchmark {
    private static final double GOAL = 1.5;

    private static final String ROWS = """
            SELECT i // 4 + 1 AS orderkey, hash(i, 1) %% 200000 AS partkey, hash(i, 2) %% 10000 AS suppkey, i %% 4 + 1 AS linenumber,
              (hash(i, 3) %% 50 + 1)::DECIMAL(15,2) AS quantity, (hash(i, 4) %% 10000000 / 100)::DECIMAL(15,2) AS price,
              (hash(i, 5) %% 11 / 100)::DECIMAL(15,2) AS discount, (hash(i, 6) %% 9 / 100)::DECIMAL(15,2) AS tax,
              ['A', 'N', 'R'][(hash(i, 7) %% 3)::INT + 1] AS flag, ['F', 'O'][(hash(i, 8) %% 2)::INT + 1] AS status,
              DATE '1992-01-01' + (hash(i, 9) %% 2500)::INT AS shipped, shipped + (hash(i, 10) %% 60)::INT AS promised,
              shipped + (hash(i, 11) %% 30)::INT AS received,
              ['DELIVER IN PERSON', 'COLLECT COD', 'NONE', 'TAKE BACK RETURN'][(hash(i, 12) %% 4)::INT + 1] AS instruction,
              ['AIR', 'FOB', 'MAIL', 'RAIL', 'REG AIR', 'SHIP', 'TRUCK'][(hash(i, 13) %% 7)::INT + 1] AS carrier,
              substr(repeat('carefully final deposits sleep, and the quick foxes nag blithely among ironic requests. ', 2),
                (hash(i, 14) %% 88)::INT + 1, (hash(i, 15) %% 30)::INT + 10) || hash(i, 16) %% 1000 AS remark
            FROM range(%d) AS r(i)""";
    private static final int BYTES_PER_ROW = 126;

    /** DuckDB takes the money for doubles, which hold its seven digits. */
    private static final String ANSWER =
            "SELECT concat_ws(' ', count(*), sum(hash(orderkey, partkey, suppkey, linenumber,"
                    + " quantity::DECIMAL(18,2), price::DECIMAL(18,2), discount::DECIMAL(18,2), tax::DECIMAL(18,2), flag, status,"
                    + " shipped, promised, received, instruction, carrier, remark))) FROM ";

    @TempDir
    Path folder;

    @Test
    void importKeepsUpWithBareDuckDb() throws IOException, InterruptedException {
        Processes processes = new Processes(folder);
        processes.duckDb("COPY (" + ROWS.formatted(Integer.getInteger("megabytes", 700) * 1_000_000L / BYTES_PER_ROW)
                + ") TO 'rows.csv'");
        System.out.printf(Locale.ROOT, "%,d MB of CSV%n", Files.size(folder.resolve("rows.csv")) / 1_000_000);
        processes.awaitClassArchive();
        double bestBare = Double.MAX_VALUE;
        double bestImport = Double.MAX_VALUE;
        for (int round = 0; round < Integer.getInteger("rounds", 3); round++) {
            Processes.Run bare = processes.duckDb(
                    "COPY (FROM read_csv('rows.csv')) TO 'rows.parquet' (COMPRESSION zstd, COMPRESSION_LEVEL 1)");
            Processes.Run imported =
                    processes.serac("import", "-w", "w", "--memory-limit", "1GB", "rows.csv", "db.t" + round);
            double statement = Double.parseDouble(bare.lines().get(0));
            System.out.printf(
                    Locale.ROOT,
                    "DuckDB %.2f s (process %.2f s, peak %,d MB)    Serac %.2f s (peak %,d MB)%n",
                    statement,
                    bare.seconds(),
                    bare.peakMegabytes(),
                    imported.seconds(),
                    imported.peakMegabytes());
            bestBare = Math.min(bestBare, statement);
            bestImport = Math.min(bestImport, imported.seconds());
        }
        String expected = processes.duckDb(ANSWER + "'rows.parquet'").lines().get(0);
        assertThat(processes
                        .serac(
                                "sql",
                                "-w",
                                "w",
                                "--format",
                                "csv",
                                "-e",
                                "FROM duckdb(" + SqlText.string(ANSWER + "db.t0") + ")")
                        .lines())
                .last()
                .isEqualTo(expected);
        System.out.printf(
                Locale.ROOT,
                "Both have the same count and hash of rows: %s%nRatio %.2f%n",
                expected,
                bestImport / bestBare);
        assertThat(bestImport / bestBare).isLessThanOrEqualTo(GOAL);
    }
}
