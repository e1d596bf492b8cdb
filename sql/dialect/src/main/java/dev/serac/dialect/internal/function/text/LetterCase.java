package dev.serac.dialect.internal.function.text;

import java.util.Locale;

/** The full case mappings of Unicode 16, which Spark has, whichever version the JDK knows. */
public final class LetterCase {
    private static final int SIGMA = 0x3A3;
    /** The punctuation that may stand inside a word. */
    private static final String WITHIN_WORDS =
            "'.:\u00B7\u0387\u055F\u05F4\u2018\u2019\u2024\u2027\uFE13\uFE52\uFE55\uFF07\uFF0E\uFF1A";
    /** The letters that JDK 17 lacks: the first capital of a run, its small letter, and the length of the run. */
    private static final int[][] NEWER = {
        {0x1C89, 0x1C8A, 1},
        {0x2C2F, 0x2C5F, 1},
        {0xA7C0, 0xA7C1, 1},
        {0xA7CB, 0x264, 1},
        {0xA7CC, 0xA7CD, 1},
        {0xA7D0, 0xA7D1, 1},
        {0xA7D6, 0xA7D7, 1},
        {0xA7D8, 0xA7D9, 1},
        {0xA7DA, 0xA7DB, 1},
        {0xA7DC, 0x19B, 1},
        {0x10570, 0x10597, 11},
        {0x1057C, 0x105A3, 15},
        {0x1058C, 0x105B3, 7},
        {0x10594, 0x105BB, 2},
        {0x10D50, 0x10D70, 22}
    };

    private LetterCase() {}

    public static String upper(String text) {
        StringBuilder out = new StringBuilder();
        text.toUpperCase(Locale.ROOT).codePoints().forEach(letter -> out.appendCodePoint(newer(letter, 1, 0)));
        return out.toString();
    }

    public static String lower(String text) {
        return lower(text, false);
    }

    /** Only a space starts a new word. */
    public static String capitalised(String text) {
        return lower(text, true);
    }

    private static String lower(String text, boolean capitalise) {
        int[] letters = text.codePoints().toArray();
        StringBuilder out = new StringBuilder();
        for (int i = 0; i < letters.length; i++) {
            int letter = letters[i];
            if (capitalise && (i == 0 || letters[i - 1] == ' ')) {
                out.append(title(letter));
            } else if (letter == SIGMA && nextIsCased(letters, i, -1) && !nextIsCased(letters, i, 1)) {
                out.append('ς');
            } else if (letter == 'İ') {
                out.append("i\u0307");
            } else {
                out.appendCodePoint(newer(Character.toLowerCase(letter), 0, 1));
            }
        }
        return out.toString();
    }

    private static String title(int letter) {
        String upper = upper(Character.toString(letter));
        int title = newer(Character.toTitleCase(letter), 1, 0);
        if (Character.isTitleCase(title) || upper.codePointCount(0, upper.length()) == 1) {
            return Character.toString(title);
        } else if (upper.endsWith("\u0399")) {
            // The iota stays below its letter.
            return upper.substring(0, upper.length() - 1) + "\u0345";
        }
        return letter == 'ŉ' ? upper : upper.charAt(0) + upper.substring(1).toLowerCase(Locale.ROOT);
    }

    private static boolean nextIsCased(int[] letters, int from, int step) {
        for (int i = from + step; i >= 0 && i < letters.length; i += step) {
            int letter = letters[i];
            if (!isPassedOver(letter)) {
                return Character.isLowerCase(letter) || Character.isUpperCase(letter) || Character.isTitleCase(letter);
            }
        }
        return false;
    }

    private static boolean isPassedOver(int letter) {
        return switch (Character.getType(letter)) {
            case Character.NON_SPACING_MARK,
                    Character.ENCLOSING_MARK,
                    Character.FORMAT,
                    Character.MODIFIER_LETTER,
                    Character.MODIFIER_SYMBOL -> true;
            default -> WITHIN_WORDS.indexOf(letter) >= 0;
        };
    }

    private static int newer(int letter, int from, int to) {
        for (int[] run : NEWER) {
            if (letter >= run[from] && letter < run[from] + run[2]) {
                return letter - run[from] + run[to];
            }
        }
        return letter;
    }
}
