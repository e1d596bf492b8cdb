package dev.serac.error;

/** The request or the table needs something that Serac lacks, which the message names. */
public final class UnsupportedFeatureException extends SeracException {
    private static final long serialVersionUID = 1L;

    public UnsupportedFeatureException(String message) {
        super(message, null);
    }
}
