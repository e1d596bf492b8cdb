package dev.serac.error;

import org.jspecify.annotations.Nullable;

/** The name to create is taken. */
public final class AlreadyExistsException extends SeracException {
    private static final long serialVersionUID = 1L;

    public AlreadyExistsException(String message) {
        this(ErrorCode.OBJECT_ALREADY_EXISTS, message);
    }

    public AlreadyExistsException(ErrorCode code, String message) {
        this(code, message, null);
    }

    public AlreadyExistsException(ErrorCode code, String message, @Nullable Throwable cause) {
        super(code, message, cause);
    }
}
