package dev.serac.server.internal.grant;

import java.util.Locale;

/** How much a grant allows. Each level includes those before it. */
public enum Level {
    /** Load, list and scan. */
    READ,
    /** Commit to tables and views and, on a namespace, create them. */
    WRITE,
    /** Drop and rename, and manage namespaces. */
    ADMIN;

    public boolean includes(Level other) {
        return compareTo(other) >= 0;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
