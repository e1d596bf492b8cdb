package dev.serac.error;

import org.jspecify.annotations.Nullable;

/** Storage or a catalog could not be reached, read or written. */
public final class StorageException extends SeracException {
    private static final long serialVersionUID = 1L;

    public StorageException(String message, @Nullable Throwable cause) {
        this(ErrorCode.STORAGE_FAILURE, message, cause);
    }

    public StorageException(ErrorCode code, String message, @Nullable Throwable cause) {
        super(code, message, cause);
    }
}
