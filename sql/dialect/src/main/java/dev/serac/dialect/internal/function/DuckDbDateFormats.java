package dev.serac.dialect.internal.function;

import dev.serac.dialect.internal.value.DatePattern;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The everyday patterns as formats of DuckDB's {@code strftime} and {@code strptime}. Other patterns get null. */
final class DuckDbDateFormats {
    /** @param shape a regular expression for the texts that DuckDB reads as Spark does, since it takes more than Spark */
    record Reading(String format, String shape) {}

    private static final Map<String, String> OF_FIXED_WIDTH = Map.of(
            "yyyy", "%Y", "MM", "%m", "dd", "%d", "HH", "%H", "mm", "%M", "ss", "%S", "SSS", "%g", "SSSSSS", "%f");

    private DuckDbDateFormats() {}

    static @Nullable String forFormatting(String pattern) {
        StringBuilder format = new StringBuilder();
        for (String piece : DatePattern.pieces(pattern)) {
            String part = switch (piece) {
                case "yy" -> "%y";
                case "M" -> "%-m";
                case "MMM" -> "%b";
                case "MMMM" -> "%B";
                case "d" -> "%-d";
                case "DDD" -> "%j";
                case "E", "EE", "EEE" -> "%a";
                case "EEEE" -> "%A";
                case "H" -> "%-H";
                case "h" -> "%-I";
                case "hh" -> "%I";
                case "a" -> "%p";
                default -> OF_FIXED_WIDTH.containsKey(piece) ? OF_FIXED_WIDTH.get(piece) : separator(piece);
            };
            if (part == null) {
                return null;
            }
            format.append(part);
        }
        return format.isEmpty() ? null : format.toString();
    }

    static @Nullable Reading forParsing(String pattern) {
        StringBuilder format = new StringBuilder();
        StringBuilder shape = new StringBuilder();
        Set<Character> letters = new HashSet<>();
        boolean afterNumber = false;
        for (String piece : DatePattern.pieces(pattern)) {
            String number = OF_FIXED_WIDTH.get(piece);
            String part = number == null ? separator(piece) : number;
            // A fraction may have fewer digits, so Java cannot tell it from a number beside it.
            boolean ambiguous = afterNumber && (piece.startsWith("S") || letters.contains('S') || piece.equals("yyyy"));
            if (part == null || (number != null && (ambiguous || !letters.add(piece.charAt(0))))) {
                return null;
            }
            format.append(part);
            shape.append(number == null ? "\\Q" + part + "\\E" : "[0-9]".repeat(piece.length()));
            afterNumber = number != null;
        }
        // DuckDB's year is 1900 where there is none.
        return letters.contains('y') ? new Reading(format.toString(), shape.toString()) : null;
    }

    private static @Nullable String separator(String piece) {
        return piece.matches("[-/:.,_ ]|'[a-zA-Z]+'") ? piece.replace("'", "") : null;
    }
}
