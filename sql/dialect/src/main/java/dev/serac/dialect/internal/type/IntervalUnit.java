package dev.serac.dialect.internal.type;

import java.util.Optional;
import java.util.stream.Stream;

/** The units that an interval's type can show. */
public enum IntervalUnit {
    YEAR(12),
    MONTH(1),
    DAY(86_400_000_000L),
    HOUR(3_600_000_000L),
    MINUTE(60_000_000),
    SECOND(1_000_000);

    private final long size;

    IntervalUnit(long size) {
        this.size = size;
    }

    /** In months, or in microseconds. */
    public long size() {
        return size;
    }

    public boolean countsMonths() {
        return this == YEAR || this == MONTH;
    }

    /** The unit of a word in the singular or plural. */
    public static Optional<IntervalUnit> named(String word) {
        return Stream.of(values())
                .filter(unit -> word.equalsIgnoreCase(unit.name()) || word.equalsIgnoreCase(unit + "S"))
                .findFirst();
    }
}
