package dev.serac.error;

import org.jspecify.annotations.Nullable;

/** Another writer changed the table in a way that this change cannot follow. Nothing was changed; it is safe to retry. */
public final class CommitConflictException extends SeracException {
    private static final long serialVersionUID = 1L;

    public CommitConflictException(String message) {
        this(ErrorCode.COMMIT_CONFLICT, message, null);
    }

    public CommitConflictException(ErrorCode code, String message, @Nullable Throwable cause) {
        super(code, message, cause);
    }
}
