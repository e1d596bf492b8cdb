package dev.serac.error;

import org.jspecify.annotations.Nullable;

/** The named table, view, namespace, column, snapshot, reference or file does not exist. */
public final class NotFoundException extends SeracException {
    private static final long serialVersionUID = 1L;

    public NotFoundException(String message) {
        this(ErrorCode.OBJECT_NOT_FOUND, message);
    }

    public NotFoundException(String message, @Nullable Throwable cause) {
        this(ErrorCode.OBJECT_NOT_FOUND, message, cause);
    }

    public NotFoundException(ErrorCode code, String message) {
        this(code, message, null);
    }

    public NotFoundException(ErrorCode code, String message, @Nullable Throwable cause) {
        super(code, message, cause);
    }
}
