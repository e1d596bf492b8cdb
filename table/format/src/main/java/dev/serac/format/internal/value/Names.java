package dev.serac.format.internal.value;

import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import dev.serac.error.NotFoundException;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;

/** Finds what a user's name means, and what they may have meant. */
public final class Names {
    private Names() {}

    /** The exact name, or else the only one that differs by case. */
    public static Optional<String> match(String name, Collection<String> candidates) {
        if (candidates.contains(name)) {
            return Optional.of(name);
        }
        List<String> alike =
                candidates.stream().filter(name::equalsIgnoreCase).distinct().toList();
        if (alike.size() > 1) {
            throw new InvalidInputException(
                    ErrorCode.AMBIGUOUS_REFERENCE,
                    "The name '" + name + "' could mean any of " + alike + ". Spell it in the exact case.");
        }
        return alike.stream().findFirst();
    }

    public static NotFoundException unknown(String what, String name, Collection<String> candidates) {
        return unknown(ErrorCode.OBJECT_NOT_FOUND, what, name, candidates);
    }

    public static NotFoundException unknown(ErrorCode code, String what, String name, Collection<String> candidates) {
        return new NotFoundException(code, "Unknown " + what + " '" + name + "'." + suggestion(name, candidates));
    }

    /** A sentence that offers the nearest candidate, with a leading space; empty when there is none. */
    public static String suggestion(String name, Collection<String> candidates) {
        String wanted = name.toLowerCase(Locale.ROOT);
        return candidates.stream()
                .min(Comparator.comparingInt(candidate -> distance(wanted, candidate.toLowerCase(Locale.ROOT))))
                .map(nearest -> " The nearest match is '" + nearest + "'.")
                .orElse("");
    }

    private static int distance(String from, String to) {
        int[] row = IntStream.rangeClosed(0, to.length()).toArray();
        for (int i = 1; i <= from.length(); i++) {
            int diagonal = row[0];
            row[0] = i;
            for (int j = 1; j <= to.length(); j++) {
                int replaced = diagonal + (from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 1);
                diagonal = row[j];
                row[j] = Math.min(replaced, Math.min(row[j], row[j - 1]) + 1);
            }
        }
        return row[to.length()];
    }
}
