package dev.serac.transfer.internal.value;

import org.jspecify.annotations.Nullable;

/** A value that its column cannot hold exactly. */
public final class ConversionFailure extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final String column;
    private final @Nullable String value;

    /** @param problem the end of a sentence that starts with the value */
    ConversionFailure(String column, @Nullable String value, String problem) {
        super(problem, null, false, false);
        this.column = column;
        this.value = value;
    }

    public String column() {
        return column;
    }

    public @Nullable String value() {
        return value;
    }

    public String problem() {
        return String.valueOf(getMessage());
    }

    ConversionFailure within(String parent) {
        return new ConversionFailure(column.isEmpty() ? parent : parent + "." + column, value, problem());
    }
}
