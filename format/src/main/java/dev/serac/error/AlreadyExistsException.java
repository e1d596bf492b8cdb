package dev.serac.error;

/** The name to create is taken. */
public final class AlreadyExistsException extends SeracException {
    private static final long serialVersionUID = 1L;

    public AlreadyExistsException(String message) {
        super(message, null);
    }
}
