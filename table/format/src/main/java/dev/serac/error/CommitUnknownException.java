package dev.serac.error;

import org.jspecify.annotations.Nullable;

/** The catalog did not say whether the commit landed. No file was deleted. Look at the table before trying again. */
public final class CommitUnknownException extends SeracException {
    private static final long serialVersionUID = 1L;

    public CommitUnknownException(String message, @Nullable Throwable cause) {
        this(ErrorCode.COMMIT_STATE_UNKNOWN, message, cause);
    }

    public CommitUnknownException(ErrorCode code, String message, @Nullable Throwable cause) {
        super(code, message, cause);
    }
}
