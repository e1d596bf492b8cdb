package dev.serac.format.internal.json;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A cursor for long lists of like objects, whose values are strings and whole numbers. It reads straight from the bytes, and leaves
 * all that is not plain ASCII to {@link Json}. It judges nothing: where the text is not what it was asked for, it throws {@link Unusual}.
 */
public final class PlainJson {
    /** The text may be sound or not. */
    public static final class Unusual extends RuntimeException {
        private static final long serialVersionUID = 1L;
    }

    /** The field names of one kind of object. Matching the name that came next the last time is quicker than decoding one. */
    public static final class Names {
        private final Map<String, Name> known = new HashMap<>();
        private final Name start = new Name("", new byte[0]);
        private Name last = start;
    }

    private static final class Name {
        final String text;
        final byte[] quoted;

        @Nullable
        Name follower;

        Name(String text, byte[] quoted) {
            this.text = text;
            this.quoted = quoted;
        }
    }

    private static final byte[] NULL = "null".getBytes(US_ASCII);
    private static final int MOST_DIGITS = 19;

    private final byte[] json;
    private int position;

    public PlainJson(byte[] json) {
        this.json = json;
    }

    public static void expect(boolean usual) {
        if (!usual) {
            throw new Unusual();
        }
    }

    public int position() {
        return position;
    }

    /** Enters an array, and says whether it has an item. */
    public boolean firstItem() {
        expect(take('['));
        return !take(']');
    }

    public boolean nextItem() {
        return more(']');
    }

    /** Enters an object, and goes to the value of its first field. Null if it has none. */
    public @Nullable String firstName(Names names) {
        expect(take('{'));
        names.last = names.start;
        return take('}') ? null : name(names);
    }

    public @Nullable String nextName(Names names) {
        return more('}') ? name(names) : null;
    }

    /** @param likely is given again if it is the text, which saves memory */
    public String text(@Nullable String likely) {
        expect(take('"'));
        int start = position;
        int end = start;
        // Bytes beyond ASCII are negative.
        while (end < json.length && json[end] >= ' ' && json[end] != '"' && json[end] != '\\') {
            end++;
        }
        if (end < json.length && json[end] == '"') {
            position = end + 1;
            return likely != null && isAt(likely, start, end)
                    ? likely
                    : new String(json, start, end - start, ISO_8859_1);
        }
        skipRestOfText();
        if (parsedSince(start - 1) instanceof String text) {
            return text;
        }
        throw new Unusual();
    }

    /** A fraction or an exponent is left over, and fails the next step. */
    public @Nullable Long number() {
        boolean negative = take('-');
        int start = position;
        int end = start;
        long value = 0;
        for (; end < json.length && json[end] >= '0' && json[end] <= '9'; end++) {
            value = 10 * value + (json[end] - '0');
        }
        int digits = end - start;
        if (digits == 0 && !negative && skipIfNext(NULL)) {
            return null;
        }
        expect(digits > 0 && digits <= MOST_DIGITS && value >= 0 && (digits == 1 || json[start] != '0'));
        position = end;
        return negative ? -value : value;
    }

    /** Steps over any value without checking it, so the caller must have {@link Json} read it too. */
    public void skipValue() {
        for (int depth = 0; ; ) {
            expect(position < json.length);
            byte next = json[position];
            if (depth == 0 && (next == ',' || next == '}' || next == ']')) {
                return;
            }
            position++;
            if (next == '"') {
                skipRestOfText();
            } else if (next == '{' || next == '[') {
                depth++;
            } else if (next == '}' || next == ']') {
                depth--;
            }
        }
    }

    private String name(Names names) {
        skipSpace();
        Name name = names.last.follower;
        if (name == null || !skipIfNext(name.quoted)) {
            int start = position;
            name = names.known.computeIfAbsent(
                    text(null), text -> new Name(text, Arrays.copyOfRange(json, start, position)));
            names.last.follower = name;
        }
        names.last = name;
        expect(take(':'));
        return name.text;
    }

    private boolean isAt(String text, int start, int end) {
        boolean same = text.length() == end - start;
        for (int at = end - 1; same && at >= start; at--) {
            same = json[at] == text.charAt(at - start);
        }
        return same;
    }

    private boolean more(char closing) {
        if (take(',')) {
            return true;
        }
        expect(take(closing));
        return false;
    }

    private void skipRestOfText() {
        while (position < json.length && json[position] != '"') {
            position += json[position] == '\\' ? 2 : 1;
        }
        expect(position++ < json.length);
    }

    /** The spaces keep the parser from taking a NUL among the first bytes for a sign of UTF-16. */
    private @Nullable Object parsedSince(int start) {
        byte[] text = new byte[position - start + 4];
        Arrays.fill(text, 0, 4, (byte) ' ');
        System.arraycopy(json, start, text, 4, position - start);
        return Json.parse(text, "");
    }

    private boolean skipIfNext(byte[] bytes) {
        boolean next = bytes.length <= json.length - position
                && Arrays.equals(json, position, position + bytes.length, bytes, 0, bytes.length);
        position += next ? bytes.length : 0;
        return next;
    }

    private boolean take(char wanted) {
        skipSpace();
        boolean next = position < json.length && json[position] == wanted;
        position += next ? 1 : 0;
        return next;
    }

    private void skipSpace() {
        while (position < json.length && json[position] <= ' ' && isSpace(json[position])) {
            position++;
        }
    }

    private static boolean isSpace(byte next) {
        return next == ' ' || next == '\n' || next == '\r' || next == '\t';
    }
}
