package dev.serac.cli.internal.output;

import dev.serac.schema.Field;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Narrows the columns of a table to a terminal's width. */
final class ScreenFit {
    /** Narrower text is easier to read with a line for each column. */
    private static final int NARROWEST = 16;

    private ScreenFit() {}

    /** The widest columns of text give way first. Empty when that is not enough. */
    static Optional<int[]> of(List<Field> columns, int[] natural, int screen) {
        for (int most = screen; most >= NARROWEST; most--) {
            int limit = most;
            int[] widths = IntStream.range(0, natural.length)
                    .map(i -> wraps(columns.get(i)) ? Math.min(natural[i], limit) : natural[i])
                    .toArray();
            if (IntStream.of(widths).asLongStream().sum() + 3L * widths.length - 1 <= screen) {
                return Optional.of(widths);
            }
        }
        return Optional.empty();
    }

    /** A number or a time stays on one line. */
    static boolean wraps(Field column) {
        return switch (column.type().kind()) {
            case STRING, BINARY, FIXED, VARIANT, GEOMETRY, GEOGRAPHY, STRUCT, LIST, MAP -> true;
            default -> false;
        };
    }
}
