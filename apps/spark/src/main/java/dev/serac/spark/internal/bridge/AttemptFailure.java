package dev.serac.spark.internal.bridge;

/** Carries one of Serac's errors through Spark, which cannot load their classes. */
public final class AttemptFailure extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final byte[] failure;

    public AttemptFailure(String message, byte[] failure) {
        super(message);
        this.failure = failure;
    }

    public byte[] failure() {
        return failure;
    }
}
