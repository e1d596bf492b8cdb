package dev.serac.bench.tpcds;

import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** @param rows each with commas between its values */
record Answer(double millis, List<String> rows) {
    /** Threads add doubles in any order. */
    private static final double RELATIVE_ERROR = 1e-13;

    /** The fastest of as many runs as {@code -Drounds=N} asks for. */
    static Answer of(Supplier<List<String>> query) {
        Answer best = new Answer(Double.MAX_VALUE, List.of());
        for (int round = 0; round < Integer.getInteger("rounds", 2); round++) {
            long start = System.nanoTime();
            List<String> rows = query.get();
            best = new Answer(Math.min(best.millis, (System.nanoTime() - start) / 1e6), rows);
        }
        return best;
    }

    Optional<String> differenceFrom(Answer expected, TpcdsQuery query) {
        List<String> ours = query.withTiesSorted(rows);
        List<String> theirs = query.withTiesSorted(expected.rows);
        return ours.size() != theirs.size()
                ? Optional.of(ours.size() + " rows for " + theirs.size())
                : IntStream.range(0, ours.size())
                        .filter(i -> !isSame(
                                ours.get(i).split(",", -1), theirs.get(i).split(",", -1)))
                        .mapToObj(i -> ours.get(i) + " for " + theirs.get(i) + " in row " + (i + 1))
                        .findFirst();
    }

    private static boolean isSame(String[] row, String[] expected) {
        return row.length == expected.length
                && IntStream.range(0, row.length)
                        .allMatch(i -> row[i].equals(expected[i]) || isClose(row[i], expected[i]));
    }

    private static boolean isClose(String value, String expected) {
        return isDouble(value)
                && isDouble(expected)
                && Math.abs(Double.parseDouble(value) / Double.parseDouble(expected) - 1) < RELATIVE_ERROR;
    }

    private static boolean isDouble(String value) {
        return value.matches("-?\\d+\\.\\d+(E-?\\d+)?")
                && Double.valueOf(value).toString().equals(value);
    }
}
