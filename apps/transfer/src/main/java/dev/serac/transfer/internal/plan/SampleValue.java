package dev.serac.transfer.internal.plan;

import dev.serac.transfer.internal.file.SourceRow;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A value and where it stands, for a message. */
record SampleValue(String place, String text) {
    private static final int SHOWN = 60;

    /** The earlier one, if there is one. */
    static SampleValue first(@Nullable SampleValue earlier, Supplier<String> place, String text) {
        return earlier != null ? earlier : new SampleValue(place.get(), text);
    }

    static @Nullable SampleValue either(@Nullable SampleValue earlier, @Nullable SampleValue later) {
        return earlier != null ? earlier : later;
    }

    @Override
    public String toString() {
        return SourceRow.quoted(text, SHOWN) + " (" + place + ")";
    }
}
