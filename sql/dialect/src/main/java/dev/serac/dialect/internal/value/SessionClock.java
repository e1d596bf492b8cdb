package dev.serac.dialect.internal.value;

import static dev.serac.dialect.internal.type.DataType.Simple.TIMESTAMP;

import dev.serac.dialect.internal.type.DataType;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;

/** The session's time zone, and the one instant that a statement takes as now. */
public record SessionClock(ZoneId zone, Instant now) {
    /** The zone in which a value of this type shows its date and time. */
    public ZoneId zoneOf(DataType type) {
        return type == TIMESTAMP ? zone : ZoneOffset.UTC;
    }

    /** Whether values of this type show their date and time as in UTC, so that no calendar of zones is needed. */
    public boolean isUtcFor(DataType type) {
        return zoneOf(type).normalized().equals(ZoneOffset.UTC);
    }
}
