package dev.serac.error;

/** The work was stopped on request. What it had not yet committed is undone. */
public final class CancelledException extends SeracException {
    private static final long serialVersionUID = 1L;

    public CancelledException() {
        super(ErrorCode.OPERATION_CANCELED, "Cancelled.", null);
    }
}
