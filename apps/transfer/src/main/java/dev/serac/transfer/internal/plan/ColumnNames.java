package dev.serac.transfer.internal.plan;

import dev.serac.format.internal.value.Names;
import dev.serac.transfer.internal.value.Cell;
import java.text.Normalizer;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/** From the names in files to the names of columns. */
public final class ColumnNames {
    private static final Pattern CAMEL_CASE = Pattern.compile("[a-z][a-zA-Z0-9]*");
    private static final Pattern IDENTIFIER = Pattern.compile("\\w+");
    private static final Pattern GAP = Pattern.compile("[^\\p{L}\\p{M}\\p{N}]+");

    private ColumnNames() {}

    /** {@code Order ID} becomes {@code order_id}. What a program would call a variable stays. */
    static String tidy(String key) {
        String name = Cell.bare(key);
        if (CAMEL_CASE.matcher(name).matches()) {
            return name;
        }
        String lower = Normalizer.normalize(name, Normalizer.Form.NFKC).toLowerCase(Locale.ROOT);
        String words = IDENTIFIER.matcher(lower).matches()
                ? lower
                : String.join(
                        "_",
                        GAP.matcher(lower.replace("%", " pct "))
                                .replaceAll(" ")
                                .trim()
                                .split(" "));
        return words.isEmpty() ? name : words;
    }

    /** What is left of a name without case, spaces and punctuation. */
    static String essence(String key) {
        String letters = tidy(key).toLowerCase(Locale.ROOT).replace("_", "");
        return letters.isEmpty() ? key : letters;
    }

    /** The name itself, or else the only one that differs by case, or else by case, spaces and punctuation. */
    public static Optional<String> match(String key, Collection<String> names) {
        return Names.match(key, names).or(() -> Names.match(tidy(key), names)).or(() -> {
            String essence = essence(key);
            List<String> alike =
                    names.stream().filter(name -> essence(name).equals(essence)).toList();
            return alike.size() == 1 ? Optional.of(alike.get(0)) : Optional.empty();
        });
    }

    /** With a number, if another has the name in any case. */
    static String unique(String wanted, Collection<String> taken) {
        String own = wanted.isEmpty() ? "column" : wanted;
        String name = own;
        for (int number = 2; taken.stream().anyMatch(name::equalsIgnoreCase); number++) {
            name = own + "_" + number;
        }
        return name;
    }
}
