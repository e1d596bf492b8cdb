package dev.serac.dialect.internal.function.text;

import java.util.List;

/** Cuts and joins text. Positions count code points from 1. */
public final class TextParts {
    private TextParts() {}

    /** A negative position counts from the end, and 0 is the same as 1. */
    public static String substring(String text, int position, int length) {
        int size = length(text);
        long start = position < 0 ? (long) size + position : Math.max(position - 1, 0);
        int from = (int) Math.max(start, 0);
        long to = Math.min(start + length, size);
        return from >= to ? "" : text.substring(text.offsetByCodePoints(0, from), text.offsetByCodePoints(0, (int) to));
    }

    public static String overlay(String text, String piece, int position, int length) {
        return substring(text, 1, position - 1)
                + piece
                + substring(text, position + (length < 0 ? length(piece) : length), Integer.MAX_VALUE);
    }

    public static String padded(String text, int length, String pad, boolean left) {
        if (length <= length(text) || pad.isEmpty()) {
            return substring(text, 1, length);
        }
        int missing = length - length(text);
        String filling = substring(pad.repeat(missing / length(pad) + 1), 1, missing);
        return left ? filling + text : text + filling;
    }

    /** What lies before so many delimiters, or after them if the count is negative. The delimiters may overlap. */
    public static String upToDelimiter(String text, String delimiter, long count) {
        if (delimiter.isEmpty() || count == 0) {
            return "";
        }
        int at = count > 0 ? -1 : text.length();
        for (long left = Math.abs(count); left > 0; left--) {
            at = count > 0 ? text.indexOf(delimiter, at + 1) : text.lastIndexOf(delimiter, at - 1);
            if (at < 0) {
                return text;
            }
        }
        return count > 0 ? text.substring(0, at) : text.substring(at + delimiter.length());
    }

    /** A character is dropped if its partner is missing or NUL. */
    public static String translated(String text, String from, String to) {
        List<Integer> sources = from.codePoints().boxed().toList();
        int[] targets = to.codePoints().toArray();
        StringBuilder out = new StringBuilder();
        text.codePoints().forEach(character -> {
            int index = sources.indexOf(character);
            if (index < 0 || (index < targets.length && targets[index] != 0)) {
                out.appendCodePoint(index < 0 ? character : targets[index]);
            }
        });
        return out.toString();
    }

    public static int length(String text) {
        return text.codePointCount(0, text.length());
    }
}
