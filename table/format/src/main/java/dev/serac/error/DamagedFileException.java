package dev.serac.error;

import org.jspecify.annotations.Nullable;

/** A metadata, data or delete file does not hold what the table format requires. */
public final class DamagedFileException extends SeracException {
    private static final long serialVersionUID = 1L;

    private final String location;
    private final String problem;

    public DamagedFileException(String location, String problem) {
        this(location, problem, null);
    }

    public DamagedFileException(String location, String problem, @Nullable Throwable cause) {
        super(
                ErrorCode.DAMAGED_FILE,
                location + " is damaged: " + problem
                        + ". Restore the file from a backup, or go back to a version of the table that does not use it.",
                cause);
        this.location = location;
        this.problem = problem;
    }

    public String location() {
        return location;
    }

    /** What is wrong with the file, as a clause. */
    public String problem() {
        return problem;
    }
}
