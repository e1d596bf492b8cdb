package dev.serac.transfer.internal.plan;

import dev.serac.schema.Type;
import dev.serac.schema.Types;
import dev.serac.tasks.internal.json.Portable;
import dev.serac.transfer.internal.value.Form;
import dev.serac.transfer.internal.value.Moment;
import java.util.EnumSet;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The dates and timestamps of a column. */
final class DateCensus implements Portable {
    final Readings orders = new Readings();
    final Set<Form> forms = EnumSet.noneOf(Form.class);
    long count;
    boolean times;
    boolean bareDates;
    boolean nanos;

    @Nullable
    Sighting first;

    @Nullable
    Sighting zoned;

    @Nullable
    Sighting local;

    @Nullable
    Sighting shortYear;

    @Nullable
    Sighting doubtful;

    void add(Moment moment, Supplier<String> place, String text) {
        count++;
        first = Sighting.first(first, place, text);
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
            zoned = Sighting.first(zoned, place, text);
        } else {
            local = Sighting.first(local, place, text);
        }
        shortYear = moment.shortYear() ? Sighting.first(shortYear, place, text) : shortYear;
        doubtful = moment.doubtful() ? Sighting.first(doubtful, place, text) : doubtful;
    }

    void merge(DateCensus later) {
        orders.merge(later.orders);
        forms.addAll(later.forms);
        count += later.count;
        times |= later.times;
        bareDates |= later.bareDates;
        nanos |= later.nanos;
        first = Sighting.either(first, later.first);
        zoned = Sighting.either(zoned, later.zoned);
        local = Sighting.either(local, later.local);
        shortYear = Sighting.either(shortYear, later.shortYear);
        doubtful = Sighting.either(doubtful, later.doubtful);
    }

    /** @param keepsNanos whether the table's format version has nanoseconds */
    Type type(boolean keepsNanos) {
        if (nanos && keepsNanos) {
            return zoned != null ? Types.TIMESTAMPTZ_NS : Types.TIMESTAMP_NS;
        }
        return zoned != null ? Types.TIMESTAMPTZ : times ? Types.TIMESTAMP : Types.DATE;
    }
}
