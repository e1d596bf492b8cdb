package dev.serac.error;

import org.jspecify.annotations.Nullable;

/**
 * A failure that the user can act on: its message says the problem, the cause and the remedy. Any other exception out of
 * Serac is a programming error.
 */
public abstract class SeracException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    protected SeracException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
