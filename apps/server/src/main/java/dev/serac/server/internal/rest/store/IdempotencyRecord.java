package dev.serac.server.internal.rest.store;

/** Records that a request took effect. It is written in the database transaction that has the effect, so both land or neither. */
public interface IdempotencyRecord {
    /** For a request with no idempotency key. */
    IdempotencyRecord NONE = outcome -> {};

    /** The same request has been answered in the meantime. */
    final class Taken extends RuntimeException {
        private static final long serialVersionUID = 1L;
    }

    /**
     * @param outcome what a repeat of the request needs for its reply
     * @throws Taken to undo the transaction
     */
    void write(String outcome);
}
