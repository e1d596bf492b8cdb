package dev.serac.dialect.internal.tree;

import dev.serac.dialect.internal.syntax.Cursor;
import dev.serac.dialect.internal.syntax.Script;
import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import dev.serac.error.UnsupportedFeatureException;
import org.jspecify.annotations.Nullable;

/** Where a part of a statement was written. A tree that no text gave has {@link #NONE}. */
public record Position(@Nullable Script script, int offset) {
    public static final Position NONE = new Position(null, 0);

    public static Position of(Cursor in) {
        return new Position(in.script(), in.peek().start());
    }

    public InvalidInputException error(ErrorCode code, String message) {
        return new InvalidInputException(code, message + pointer());
    }

    /** @param construct as in "TRANSFORM ... USING" */
    public UnsupportedFeatureException unsupported(String construct) {
        return new UnsupportedFeatureException("Serac does not support " + construct + "." + pointer());
    }

    /** For what Serac can do, but not in a restricted session. */
    public UnsupportedFeatureException notAllowed(String construct) {
        return new UnsupportedFeatureException("The console does not allow " + construct + "." + pointer());
    }

    /** All are equal, so that two trees are equal if they say the same. */
    @Override
    public boolean equals(Object other) {
        return other instanceof Position;
    }

    @Override
    public int hashCode() {
        return 0;
    }

    private String pointer() {
        return script == null ? "" : script.pointAt(offset);
    }
}
