package dev.serac.jdbc.internal;

import java.sql.SQLWarning;
import org.jspecify.annotations.Nullable;

/** A chain of warnings. A connection that nobody asks keeps only the first hundred. Thread-safe. */
final class Warnings {
    private static final int MOST = 100;

    private @Nullable SQLWarning first;
    private int count;

    synchronized void add(String text) {
        if (count < MOST) {
            count++;
            SQLWarning warning = new SQLWarning(text, "01000");
            // Tools print it.
            warning.setStackTrace(new StackTraceElement[0]);
            if (first == null) {
                first = warning;
            } else {
                first.setNextWarning(warning);
            }
        }
    }

    synchronized @Nullable SQLWarning first() {
        return first;
    }

    synchronized void clear() {
        first = null;
        count = 0;
    }
}
