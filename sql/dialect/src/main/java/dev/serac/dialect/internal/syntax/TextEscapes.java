package dev.serac.dialect.internal.syntax;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The escapes in Spark's quoted text. */
final class TextEscapes {
    private static final Pattern ESCAPE =
            Pattern.compile("(?s)\\\\(u\\p{XDigit}{4}|U00(?:0\\p{XDigit}|10)\\p{XDigit}{4}|[01][0-7]{2}|.)|''|\"\"");

    private TextEscapes() {}

    /** @param written what stands between the quotes */
    static String resolved(String written, char quote) {
        if (written.indexOf('\\') < 0 && written.indexOf(quote) < 0) {
            return written;
        }
        return ESCAPE.matcher(written)
                .replaceAll(escape -> Matcher.quoteReplacement(
                        escape.group(1) != null
                                ? meaning(escape.group(1))
                                : escape.group().substring(escape.group().charAt(0) == quote ? 1 : 0)));
    }

    /** The backslash stays before {@code %} and {@code _}, for LIKE. */
    private static String meaning(String escape) {
        if (escape.length() > 2) {
            return Character.toString(
                    escape.length() == 3 ? Integer.parseInt(escape, 8) : Integer.parseInt(escape.substring(1), 16));
        }
        int known = "0bnrtZ".indexOf(escape);
        return known >= 0
                ? "\0\b\n\r\t\u001a".substring(known, known + 1)
                : "%_".contains(escape) ? "\\" + escape : escape;
    }
}
