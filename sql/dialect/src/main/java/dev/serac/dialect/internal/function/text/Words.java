package dev.serac.dialect.internal.function.text;

import java.text.BreakIterator;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Functions that look at the letters and digits of a text. */
public final class Words {
    /** The sound of each letter from A to Z. A vowel is 0, and a hyphen is a letter that does not part equal sounds. */
    private static final String SOUNDS = "0123012-02245501262301-202";

    private Words() {}

    /** A text that starts with no English letter stays as it is. */
    public static String soundex(String text) {
        if (text.isEmpty() || !isEnglish(text.charAt(0))) {
            return text;
        }
        StringBuilder code = new StringBuilder().append(Character.toUpperCase(text.charAt(0)));
        char last = soundOf(text.charAt(0));
        for (int i = 1; i < text.length() && code.length() < 4; i++) {
            char sound = soundOf(text.charAt(i));
            if (sound != '-') {
                if (sound != '0' && sound != last) {
                    code.append(sound);
                }
                last = sound;
            }
        }
        return code + "0".repeat(4 - code.length());
    }

    /** The fewest characters to insert, delete or change. */
    public static int distance(String first, String second) {
        int[] others = second.codePoints().toArray();
        int[] costs = IntStream.rangeClosed(0, others.length).toArray();
        first.codePoints().forEach(character -> {
            int diagonal = costs[0]++;
            for (int i = 1; i < costs.length; i++) {
                int changed = diagonal + (character == others[i - 1] ? 0 : 1);
                diagonal = costs[i];
                costs[i] = Math.min(changed, Math.min(costs[i], costs[i - 1]) + 1);
            }
        });
        return costs[others.length];
    }

    public static boolean passesLuhnCheck(String digits) {
        int sum = 0;
        for (int i = 0; i < digits.length(); i++) {
            int digit = Character.digit(digits.charAt(digits.length() - 1 - i), 10);
            if (digit < 0) {
                return false;
            }
            sum = (sum + (i % 2 == 0 ? digit : digit * 2 + digit / 5)) % 10;
        }
        return !digits.isEmpty() && sum == 0;
    }

    /**
     * As in Spark, a character beyond 16 bits counts as two others.
     *
     * @param masks for capitals, small letters, digits and the others; null keeps them
     */
    public static String masked(String text, List<@Nullable String> masks) {
        StringBuilder out = new StringBuilder();
        text.chars().forEach(character -> {
            String mask = masks.get(
                    switch (Character.getType(character)) {
                        case Character.UPPERCASE_LETTER -> 0;
                        case Character.LOWERCASE_LETTER -> 1;
                        case Character.DECIMAL_DIGIT_NUMBER -> 2;
                        default -> 3;
                    });
            out.append(mask == null ? (char) character : mask.charAt(0));
        });
        return out.toString();
    }

    public static List<List<String>> sentences(String text, @Nullable String language, @Nullable String country) {
        Locale locale = language == null ? Locale.US : new Locale(language, country == null ? "" : country);
        return pieces(text, BreakIterator.getSentenceInstance(locale)).stream()
                .map(sentence -> pieces(sentence, BreakIterator.getWordInstance(locale)).stream()
                        .filter(word -> Character.isLetterOrDigit(word.charAt(0)))
                        .toList())
                .toList();
    }

    private static List<String> pieces(String text, BreakIterator breaks) {
        List<String> pieces = new ArrayList<>();
        breaks.setText(text);
        for (int start = 0; breaks.next() != BreakIterator.DONE; start = breaks.current()) {
            pieces.add(text.substring(start, breaks.current()));
        }
        return pieces;
    }

    private static boolean isEnglish(char character) {
        return character < 128 && Character.isLetter(character);
    }

    private static char soundOf(char character) {
        return isEnglish(character) ? SOUNDS.charAt(Character.toUpperCase(character) - 'A') : '0';
    }
}
