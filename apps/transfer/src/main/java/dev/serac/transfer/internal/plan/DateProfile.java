package dev.serac.transfer.internal.plan;

import dev.serac.schema.Type;
import dev.serac.schema.Types;
import dev.serac.tasks.internal.json.Portable;
import dev.serac.transfer.internal.value.DateTimeText;
import dev.serac.transfer.internal.value.ValueSpelling;
import java.util.EnumSet;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The dates and timestamps of a column. */
final class DateProfile implements Portable {
    final NotationEvidence orders = new NotationEvidence();
    final Set<ValueSpelling> forms = EnumSet.noneOf(ValueSpelling.class);
    long count;
    boolean times;
    boolean bareDates;
    boolean nanos;

    @Nullable
    SampleValue first;

    @Nullable
    SampleValue zoned;

    @Nullable
    SampleValue local;

    @Nullable
    SampleValue shortYear;

    @Nullable
    SampleValue doubtful;

    void add(DateTimeText moment, Supplier<String> place, String text) {
        count++;
        first = SampleValue.first(first, place, text);
        // Dots mean that the day comes first, unless the user says otherwise.
        boolean dotted = moment.isAmbiguous() && text.lastIndexOf('.', 2) > 0;
        orders.add(
                moment.monthFirst() != null && !dotted,
                moment.dayFirst() != null,
                moment.isAmbiguous() && !dotted,
                place,
                text);
        forms.add(moment.form());
        times |= moment.time() != null;
        bareDates |= moment.time() == null;
        nanos |= moment.time() != null && moment.time().toNanoOfDay() % 1000 != 0;
        if (moment.offset() != null) {
            zoned = SampleValue.first(zoned, place, text);
        } else {
            local = SampleValue.first(local, place, text);
        }
        shortYear = moment.shortYear() ? SampleValue.first(shortYear, place, text) : shortYear;
        doubtful = moment.doubtful() ? SampleValue.first(doubtful, place, text) : doubtful;
    }

    void merge(DateProfile later) {
        orders.merge(later.orders);
        forms.addAll(later.forms);
        count += later.count;
        times |= later.times;
        bareDates |= later.bareDates;
        nanos |= later.nanos;
        first = SampleValue.either(first, later.first);
        zoned = SampleValue.either(zoned, later.zoned);
        local = SampleValue.either(local, later.local);
        shortYear = SampleValue.either(shortYear, later.shortYear);
        doubtful = SampleValue.either(doubtful, later.doubtful);
    }

    /** @param keepsNanos whether the table's format version has nanoseconds */
    Type type(boolean keepsNanos) {
        if (nanos && keepsNanos) {
            return zoned != null ? Types.TIMESTAMPTZ_NS : Types.TIMESTAMP_NS;
        }
        return zoned != null ? Types.TIMESTAMPTZ : times ? Types.TIMESTAMP : Types.DATE;
    }
}
