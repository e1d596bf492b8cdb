package dev.serac.dialect.internal.function.text;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One of Java's regular expressions in the syntax of RE2, which DuckDB has. Only what means the same in both is taken: characters, simple
 * classes, groups, choices, anchors, and greedy or lazy repeats of what cannot be empty.
 */
public final class Re2Pattern {
    private static final int LONGEST = 400;
    private static final String SPACES = "\\t-\\r ";
    private static final Pattern REPEAT = Pattern.compile("([*+?]|\\{(\\d{1,2})(?:,(\\d{0,2}))?})\\??");
    private static final Pattern REFERENCE = Pattern.compile("\\$(\\d)(?!\\d)");

    private final String source;
    private final StringBuilder out = new StringBuilder();
    private final boolean canBeEmpty;
    private int at;
    private int groups;
    private int counts;
    private boolean anchored;
    private boolean looksForEnd;
    private boolean taken = true;

    private Re2Pattern(String source) {
        this.source = source;
        canBeEmpty = choices();
    }

    public static Optional<Re2Pattern> of(String regex) {
        return regex.length() > LONGEST
                ? Optional.empty()
                : Optional.of(new Re2Pattern(regex)).filter(pattern -> pattern.taken && pattern.at == regex.length());
    }

    public String text() {
        return out.toString();
    }

    public boolean hasGroup(long group) {
        return group >= 0 && group <= groups;
    }

    /** The two go on differently after an empty match. */
    public boolean canBeEmpty() {
        return canBeEmpty;
    }

    public boolean isAnchored() {
        return anchored;
    }

    /** If so, it means the same only for a text that does not end in a line break, before which Java's {@code $} also matches. */
    public boolean looksForEnd() {
        return looksForEnd;
    }

    /** Java's replacement as RE2's. */
    public Optional<String> replacement(String java) {
        boolean plain = !java.contains("\\")
                && !REFERENCE.matcher(java).replaceAll("").contains("$")
                && REFERENCE.matcher(java).results().allMatch(found -> hasGroup(Long.parseLong(found.group(1))));
        return plain ? Optional.of(java.replace('$', '\\')) : Optional.empty();
    }

    /** Says whether they can match an empty text, as do the methods that it calls. */
    private boolean choices() {
        boolean empty = sequence();
        while (copy("|")) {
            empty |= sequence();
        }
        return empty;
    }

    private boolean sequence() {
        boolean empty = true;
        while (taken && at < source.length() && !sees("|") && !sees(")")) {
            empty &= repeated();
        }
        return empty;
    }

    private boolean repeated() {
        int ownGroups = groups + (sees("(") && !sees("(?") ? 1 : 0);
        int countsBefore = counts;
        boolean empty = single();
        Matcher repeat = REPEAT.matcher(source).region(at, source.length());
        if (!repeat.lookingAt()) {
            return empty;
        }
        // Java keeps what an inner group took in a round that it gave up, and RE2 limits counts within counts.
        taken &= !empty && groups == ownGroups;
        boolean optional = !repeat.group(1).equals("+");
        if (repeat.group(2) != null) {
            int least = Integer.parseInt(repeat.group(2));
            String most = repeat.group(3);
            taken &= counts++ == countsBefore
                    && !repeat.group().matches(".*[{,]0\\d.*")
                    && (most == null || most.isEmpty() || Integer.parseInt(most) >= least);
            optional = least == 0;
        }
        copy(repeat.group());
        return optional;
    }

    private boolean single() {
        looksForEnd |= sees("$");
        if (copy("^") || copy("$")) {
            anchored = true;
            return true;
        } else if (sees("(")) {
            if (!copy("(?:") && copy("(")) {
                groups++;
            }
            boolean empty = choices();
            taken &= copy(")");
            return empty;
        } else if (copy("[")) {
            characterClass();
        } else if (!(rewrite(".", "[^\\n\\r\\x{85}\\x{2028}\\x{2029}]")
                || rewrite("\\s", "[" + SPACES + "]")
                || rewrite("\\S", "[^" + SPACES + "]")
                || copy("\\d")
                || copy("\\D")
                || copy("\\w")
                || copy("\\W"))) {
            character("*+?{");
        }
        return false;
    }

    private void characterClass() {
        copy("^");
        rewrite("-", "\\-");
        taken &= !sees("]") && !sees("-");
        while (taken && !copy("]")) {
            if (rewrite("-]", "\\-]")) {
                return;
            } else if (!(rewrite("\\s", SPACES) || copy("\\d") || copy("\\w"))) {
                taken &= !sees("&&");
                int first = character("[-");
                if (!sees("-]") && copy("-")) {
                    taken &= character("[-&") >= first;
                }
            }
        }
    }

    private int character(String special) {
        boolean escaped = rewrite("\\", "");
        int character = at < source.length() ? source.charAt(at++) : 0;
        if (escaped && Character.isLetterOrDigit(character)) {
            int control = "tnrf".indexOf(character);
            character = control < 0 ? 0 : "\t\n\r\f".charAt(control);
        }
        taken &= character != 0 && character < Character.MIN_SURROGATE && (escaped || special.indexOf(character) < 0);
        out.append(
                Character.isLetterOrDigit(character)
                        ? Character.toString(character)
                        : "\\x{" + Integer.toHexString(character) + "}");
        return character;
    }

    private boolean sees(String text) {
        return source.startsWith(text, at);
    }

    private boolean copy(String text) {
        return rewrite(text, text);
    }

    private boolean rewrite(String text, String translation) {
        boolean seen = sees(text);
        if (seen) {
            at += text.length();
            out.append(translation);
        }
        return seen;
    }
}
