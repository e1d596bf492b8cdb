package dev.serac.transfer.internal.plan;

import dev.serac.tasks.internal.json.Portable;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What a column's values say about a choice between two readings: point or comma, month first or day first. */
final class NotationEvidence implements Portable {
    /** A value that has only the usual reading: a decimal point, or the month first. */
    @Nullable
    SampleValue onlyUsual;

    @Nullable
    SampleValue onlyOther;

    @Nullable
    SampleValue ambiguous;

    private long lead;

    void add(boolean usual, boolean other, boolean differ, Supplier<String> place, String text) {
        if (differ) {
            ambiguous = SampleValue.first(ambiguous, place, text);
        } else if (!other) {
            onlyUsual = SampleValue.first(onlyUsual, place, text);
            lead++;
        } else if (!usual) {
            onlyOther = SampleValue.first(onlyOther, place, text);
            lead--;
        }
    }

    void merge(NotationEvidence later) {
        onlyUsual = SampleValue.either(onlyUsual, later.onlyUsual);
        onlyOther = SampleValue.either(onlyOther, later.onlyOther);
        ambiguous = SampleValue.either(ambiguous, later.ambiguous);
        lead += later.lead;
    }

    boolean contradict() {
        return onlyUsual != null && onlyOther != null;
    }

    /** Whether the other reading is the one; null when the values do not show which. */
    @Nullable
    Boolean proven() {
        if (contradict()) {
            // The odd ones out are then bad rows. That is safe only while no value could be misread.
            return ambiguous != null ? null : (Boolean) (lead < 0);
        }
        return onlyOther != null ? Boolean.TRUE : onlyUsual != null ? Boolean.FALSE : null;
    }
}
