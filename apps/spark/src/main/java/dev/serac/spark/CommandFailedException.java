package dev.serac.spark;

/** A command ended with an exit status other than 0. The message is what it printed on standard error. */
public final class CommandFailedException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final int status;
    private final String output;

    CommandFailedException(int status, String message, String output) {
        super(message);
        this.status = status;
        this.output = output;
    }

    /** As that of {@code serac}. After 4, a commit may have landed, so the command must not be repeated blindly. */
    public int status() {
        return status;
    }

    /** What it printed on standard output, such as the findings of {@code verify}. */
    public String output() {
        return output;
    }
}
