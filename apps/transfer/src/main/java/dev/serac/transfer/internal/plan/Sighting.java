package dev.serac.transfer.internal.plan;

import dev.serac.transfer.internal.file.SourceRow;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A value and where it stands, for a message. */
record Sighting(String place, String text) {
    private static final int SHOWN = 60;

    /** The earlier one, if there is one. */
    static Sighting first(@Nullable Sighting earlier, Supplier<String> place, String text) {
        return earlier != null ? earlier : new Sighting(place.get(), text);
    }

    static @Nullable Sighting either(@Nullable Sighting earlier, @Nullable Sighting later) {
        return earlier != null ? earlier : later;
    }

    @Override
    public String toString() {
        return SourceRow.quoted(text, SHOWN) + " (" + place + ")";
    }
}
