package dev.serac.spark.internal.bridge;

import org.jspecify.annotations.Nullable;

/** Spark cannot start, or one of its settings is wrong. The message is for the user. */
public final class SetUpFailure extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public SetUpFailure(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
