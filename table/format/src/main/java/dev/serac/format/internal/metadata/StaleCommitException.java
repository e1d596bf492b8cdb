package dev.serac.format.internal.metadata;

/** A commit was planned against metadata that is no longer current. It changed nothing, and can be planned again. */
public final class StaleCommitException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public StaleCommitException(String message) {
        super(message);
    }
}
