package dev.serac.dialect.internal.function.text;

import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import java.util.Arrays;
import java.util.stream.IntStream;

/** A pattern of LIKE. */
public final class LikePattern {
    private static final int ONE = -1;
    private static final int MANY = -2;

    /** Code points and wildcards. */
    private final int[] parts;

    public LikePattern(String pattern, int escape) {
        IntStream.Builder read = IntStream.builder();
        for (var rest = pattern.codePoints().iterator(); rest.hasNext(); ) {
            int character = rest.nextInt();
            if (character == escape) {
                int escaped = rest.hasNext() ? rest.nextInt() : ONE;
                if (escaped != escape && !isWildcard(escaped)) {
                    throw new InvalidInputException(
                            ErrorCode.INVALID_FORMAT,
                            "In the pattern '" + pattern + "', " + Character.toString(escape)
                                    + " must be followed by _, % or itself.");
                }
                read.add(escaped);
            } else {
                read.add(character == '_' ? ONE : character == '%' ? MANY : character);
            }
        }
        parts = read.build().toArray();
    }

    public boolean needsEscape() {
        return Arrays.stream(parts).anyMatch(LikePattern::isWildcard);
    }

    /** With a backslash as the escape character, if it needs one. */
    public String text() {
        boolean escaping = needsEscape();
        StringBuilder out = new StringBuilder();
        for (int part : parts) {
            out.append(escaping && (isWildcard(part) || part == '\\') ? "\\" : "")
                    .appendCodePoint(part == ONE ? '_' : part == MANY ? '%' : part);
        }
        return out.toString();
    }

    public boolean matches(String text) {
        int[] characters = text.codePoints().toArray();
        int part = 0;
        int at = 0;
        // On a mismatch, the last % takes one more character.
        int retryPart = -1;
        int retryAt = 0;
        while (at < characters.length) {
            if (part < parts.length && parts[part] == MANY) {
                retryPart = ++part;
                retryAt = at;
            } else if (part < parts.length && (parts[part] == ONE || parts[part] == characters[at])) {
                part++;
                at++;
            } else if (retryPart < 0) {
                return false;
            } else {
                part = retryPart;
                at = ++retryAt;
            }
        }
        return Arrays.stream(parts, part, parts.length).allMatch(rest -> rest == MANY);
    }

    private static boolean isWildcard(int character) {
        return character == '_' || character == '%';
    }
}
