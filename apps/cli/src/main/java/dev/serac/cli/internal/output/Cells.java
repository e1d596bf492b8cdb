package dev.serac.cli.internal.output;

import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;

/** Text on its way to a terminal. */
public final class Cells {
    private Cells() {}

    /** Whether it is a control character, or turns the direction of what follows. */
    public static boolean steers(char c) {
        return Character.isISOControl(c) || (c >= 0x2028 && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
    }

    /** With control characters spelled out, so that they cannot steer a terminal. */
    public static String printable(String text) {
        StringBuilder safe = new StringBuilder(text.length());
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            switch (c) {
                case '\n' -> safe.append("\\n");
                case '\t' -> safe.append("\\t");
                case '\r' -> safe.append("\\r");
                default -> {
                    if (steers(c)) {
                        safe.append("\\u").append(HexFormat.of().toHexDigits(c));
                    } else {
                        safe.append(c);
                    }
                }
            }
        }
        return safe.toString();
    }

    /** In lines of at most a width, broken after a space where one is near. */
    public static List<String> wrapped(String text, int width) {
        List<String> lines = new ArrayList<>();
        int start = 0;
        int used = 0;
        int afterSpace = 0;
        for (int at = 0; at < text.length(); at = text.offsetByCodePoints(at, 1)) {
            int cells = cellsOf(text.codePointAt(at));
            if (used + cells > width && at > start) {
                int end = afterSpace > start + (at - start) / 2 ? afterSpace : at;
                lines.add(text.substring(start, end));
                start = end;
                used = width(text.substring(start, at));
            }
            used += cells;
            afterSpace = text.charAt(at) == ' ' ? at + 1 : afterSpace;
        }
        lines.add(text.substring(start));
        return lines;
    }

    static int width(String text) {
        return text.codePoints().map(Cells::cellsOf).sum();
    }

    /** Marks take no cell of a terminal, and East Asian characters and emoji take two. */
    private static int cellsOf(int c) {
        int type = Character.getType(c);
        if (type == Character.NON_SPACING_MARK || type == Character.FORMAT) {
            return 0;
        }
        return (c >= 0x2E80 && c <= 0xD7A3)
                        || (c >= 0xF900 && c <= 0xFAFF)
                        || (c >= 0xFF00 && c <= 0xFF60)
                        || c >= 0x1F300
                ? 2
                : 1;
    }
}
