package dev.serac.error;

import org.jspecify.annotations.Nullable;

/** A statement, argument or value is wrong, or breaks a rule of the table format. Nothing was changed. */
public final class InvalidInputException extends SeracException {
    private static final long serialVersionUID = 1L;

    public InvalidInputException(String message) {
        this(ErrorCode.INVALID_INPUT, message);
    }

    public InvalidInputException(String message, @Nullable Throwable cause) {
        this(ErrorCode.INVALID_INPUT, message, cause);
    }

    public InvalidInputException(ErrorCode code, String message) {
        this(code, message, null);
    }

    public InvalidInputException(ErrorCode code, String message, @Nullable Throwable cause) {
        super(code, message, cause);
    }
}
