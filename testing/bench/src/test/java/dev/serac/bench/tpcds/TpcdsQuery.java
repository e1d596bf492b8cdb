package dev.serac.bench.tpcds;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One of the 103 TPC-DS queries, as the jar of Spark's tests spells it. */
record TpcdsQuery(String name, String sql) {
    private static final Set<Integer> IN_TWO_PARTS = Set.of(14, 23, 24, 39);

    /** The queries whose ORDER BY leaves the order of some rows open at scale 1, with the positions of the columns that it names. */
    private static final Map<String, List<Integer>> WITH_TIES = Map.of(
            "6",
            List.of(1),
            "24a",
            List.of(),
            "34",
            List.of(0, 1, 2, 3),
            "56",
            List.of(1),
            "64",
            List.of(0, 1, 20),
            "75",
            List.of(8),
            "77",
            List.of(0, 1),
            "79",
            List.of(0, 1, 2, 5));

    static List<TpcdsQuery> chosen() {
        String chosen = System.getProperty("queries");
        Stream<String> names = chosen != null
                ? Stream.of(chosen.split(","))
                : IntStream.rangeClosed(1, 99)
                        .boxed()
                        .flatMap(n -> IN_TWO_PARTS.contains(n) ? Stream.of(n + "a", n + "b") : Stream.of(n.toString()));
        return names.map(TpcdsQuery::read).toList();
    }

    /** The same rows, with each run of those that tie in one fixed order. */
    List<String> withTiesSorted(List<String> rows) {
        List<Integer> keys = WITH_TIES.get(name);
        if (keys == null) {
            return rows;
        }
        List<List<String>> keysOfRows = rows.stream()
                .map(row -> keys.stream().map(key -> row.split(",", -1)[key]).toList())
                .toList();
        List<String> sorted = new ArrayList<>(rows);
        int start = 0;
        for (int end = 1; end <= rows.size(); end++) {
            if (end == rows.size() || !keysOfRows.get(end).equals(keysOfRows.get(start))) {
                Collections.sort(sorted.subList(start, end));
                start = end;
            }
        }
        return sorted;
    }

    private static TpcdsQuery read(String name) {
        try (InputStream in = requireNonNull(
                TpcdsQuery.class.getResourceAsStream("/tpcds/q" + name + ".sql"), "There is no query " + name)) {
            return new TpcdsQuery(name, new String(in.readAllBytes(), UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
