package dev.serac.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One of the 22 TPC-H queries, as the generator's jar has it.
 *
 * @param setup the statements that make the views which it needs
 */
record TpchQuery(int number, List<String> setup, String sql) {
    /** The scale of the answers in the jar. */
    static final double PUBLISHED_SCALE = 0.01;

    static List<TpchQuery> all() {
        return IntStream.rangeClosed(1, 22).mapToObj(TpchQuery::read).toList();
    }

    /** Each row's cells as text. Averages are rounded there. */
    List<List<String>> publishedAnswer() {
        return lines(number, "result").map(row -> List.of(row.split("\\|"))).toList();
    }

    private static TpchQuery read(int number) {
        // Spark's SQL has no literal that starts with DECIMAL.
        List<String> statements = List.of(lines(number, "sql")
                .collect(joining("\n"))
                .replaceAll("decimal '([0-9.]+)'", "$1")
                .strip()
                .split(";"));
        int last = statements.size() - 1;
        return new TpchQuery(number, statements.subList(0, last), statements.get(last));
    }

    /** The first line is a comment for another test tool. */
    private static Stream<String> lines(int number, String extension) {
        try (InputStream in =
                requireNonNull(TpchTable.class.getResourceAsStream("queries/q" + number + "." + extension))) {
            return new String(in.readAllBytes(), UTF_8).lines().skip(1);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
