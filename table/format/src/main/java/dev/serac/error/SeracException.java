package dev.serac.error;

import org.jspecify.annotations.Nullable;

/**
 * A failure that the user can act on: its message says the problem, the cause and the remedy. Any other exception out of
 * Serac is a programming error.
 */
public abstract class SeracException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final ErrorCode code;

    protected SeracException(String message, @Nullable Throwable cause) {
        this(ErrorCode.UNCLASSIFIED, message, cause);
    }

    protected SeracException(ErrorCode code, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.code = code;
    }

    /** Which case this is. Programs should test this, and not the message. */
    public final ErrorCode code() {
        return code;
    }

    /** The message, with the code in brackets at the end of its first line. */
    public final String messageWithCode() {
        return code.label(String.valueOf(getMessage()));
    }
}
