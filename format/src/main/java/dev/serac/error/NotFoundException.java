package dev.serac.error;

import org.jspecify.annotations.Nullable;

/** The named table, view, namespace, column, snapshot, reference or file does not exist. */
public final class NotFoundException extends SeracException {
    private static final long serialVersionUID = 1L;

    public NotFoundException(String message) {
        this(message, null);
    }

    public NotFoundException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
