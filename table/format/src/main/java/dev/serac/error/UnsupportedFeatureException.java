package dev.serac.error;

import org.jspecify.annotations.Nullable;

/** The request or the table needs something that Serac lacks, which the message names. */
public final class UnsupportedFeatureException extends SeracException {
    private static final long serialVersionUID = 1L;

    public UnsupportedFeatureException(String message) {
        this(ErrorCode.UNSUPPORTED_FEATURE, message);
    }

    public UnsupportedFeatureException(ErrorCode code, String message) {
        this(code, message, null);
    }

    public UnsupportedFeatureException(ErrorCode code, String message, @Nullable Throwable cause) {
        super(code, message, cause);
    }
}
