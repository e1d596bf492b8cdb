package dev.serac.dialect.internal.function.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/** Java's regular expressions for one argument of one call. A pattern is compiled again only when it differs from the row before. */
public final class Regexes {
    private final Runnable checkNotCancelled;
    private volatile @Nullable Pattern last;

    public Regexes(Runnable checkNotCancelled) {
        this.checkNotCancelled = checkNotCancelled;
    }

    public Matcher matcher(String text, String regex) {
        return compiled(regex).matcher(new CancellableText(text, checkNotCancelled));
    }

    private Pattern compiled(String regex) {
        Pattern pattern = last;
        if (pattern == null || !pattern.pattern().equals(regex)) {
            try {
                pattern = Pattern.compile(regex);
            } catch (PatternSyntaxException e) {
                throw new InvalidInputException(
                        ErrorCode.INVALID_PARAMETER_VALUE,
                        "'" + regex + "' is no regular expression: " + e.getDescription() + ".",
                        e);
            }
            last = pattern;
        }
        return pattern;
    }

    /** One group of the first so many matches. */
    public List<String> extracted(String text, String regex, int group, long most) {
        return matcher(text, regex)
                .results()
                .limit(most)
                .map(match -> group(match, group))
                .toList();
    }

    /** From 1, or 0 if there is no match. */
    public int position(String text, String regex) {
        Matcher matcher = matcher(text, regex);
        return matcher.find() ? text.codePointCount(0, matcher.start()) + 1 : 0;
    }

    public String replaced(String text, String regex, String replacement, int position) {
        Matcher matcher = matcher(text, regex);
        if (position > 1 && position > TextParts.length(text)) {
            return text;
        }
        matcher.region(text.offsetByCodePoints(0, position - 1), text.length());
        StringBuilder out = new StringBuilder();
        try {
            while (matcher.find()) {
                matcher.appendReplacement(out, replacement);
            }
        } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
            throw new InvalidInputException(
                    ErrorCode.INVALID_REGEXP_REPLACE,
                    "Cannot replace '" + regex + "' with '" + replacement + "': " + e.getMessage() + ".",
                    e);
        }
        return wellFormed(matcher.appendTail(out).toString());
    }

    /** @param limit the most pieces, if it is positive */
    public List<String> split(String text, String regex, int limit) {
        if (!regex.isEmpty() || text.isEmpty()) {
            return Arrays.stream(compiled(regex)
                            .split(new CancellableText(text, checkNotCancelled), limit == 0 ? -1 : limit))
                    .map(Regexes::wellFormed)
                    .toList();
        }
        List<String> pieces = new ArrayList<>();
        for (int at = 0; at < text.length(); ) {
            int end = pieces.size() + 1 == limit ? text.length() : text.offsetByCodePoints(at, 1);
            pieces.add(text.substring(at, end));
            at = end;
        }
        return pieces;
    }

    /** An empty match can part the halves of a character. Each becomes a question mark, as in Spark. */
    public static String wellFormed(String text) {
        return new String(text.getBytes(UTF_8), UTF_8);
    }

    private static String group(MatchResult match, int group) {
        if (group < 0 || group > match.groupCount()) {
            throw new InvalidInputException(
                    ErrorCode.INVALID_PARAMETER_VALUE,
                    "The regular expression has the groups 0 to " + match.groupCount() + ", and no group " + group
                            + ".");
        }
        return wellFormed(Objects.requireNonNullElse(match.group(group), ""));
    }
}
