package dev.serac.dialect.internal.function.text;

import dev.serac.dialect.internal.type.DataType;
import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A format of {@code to_number} and {@code to_char}, such as {@code S$9,999.00}. */
public final class NumberPattern {
    private static final Pattern SHAPE = Pattern.compile("(S|MI|)(\\$?)((?:[09]+(?:,[09]+)*)?)(\\.?)([09]*)(S|MI|PR|)");
    private static final Pattern SIGN_AND_GAP = Pattern.compile("^([<+-]+)( +)");
    private static final String DIGITS = "\\p{javaDigit}\\p{javaWhitespace}";
    private static final Pattern WHITE_SPACE = Pattern.compile("\\p{javaWhitespace}");

    private final String format;
    private final String signBefore;
    private final String currency;
    /** The runs of digits before the point. One that starts with 0 must be filled. */
    private final List<String> groups;

    private final boolean point;
    private final int scale;
    private final String signAfter;
    private final Pattern input;

    public NumberPattern(String format) {
        Matcher parts =
                SHAPE.matcher(format.toUpperCase(Locale.ROOT).replace('G', ',').replace('D', '.'));
        if (!parts.matches()
                || (parts.group(3) + parts.group(5)).isEmpty()
                || (!parts.group(1).isEmpty() && parts.group(1).equals(parts.group(6)))) {
            throw new InvalidInputException(
                    ErrorCode.INVALID_FORMAT,
                    "'" + format
                            + "' is no format of a number. It has, in this order: S or MI, $, the digits 0 or 9 with commas"
                            + " between, a point, more digits, and another of S, MI or PR. Only a digit is required.");
        }
        this.format = format;
        signBefore = parts.group(1);
        currency = parts.group(2);
        groups = List.of(parts.group(3).split(",", -1));
        point = !parts.group(4).isEmpty();
        scale = parts.group(5).length();
        signAfter = parts.group(6);
        // Where the format starts with its point, the only whole number that fits is zero.
        String beforeFraction = wholeDigits() > 0 ? "\\." : "(?:\\.|(?=[^1-9]*$))";
        input = Pattern.compile((signAfter.equals("PR") ? "<?" : "")
                + signIn(signBefore)
                + Pattern.quote(currency)
                + (wholeDigits() > 0 ? "([," + DIGITS + "]*)" : "()")
                + (scale > 0 ? "(?:" + beforeFraction + "([" + DIGITS + "]*))?" : point ? "\\.?()" : "()")
                + signIn(signAfter));
    }

    public DataType.Decimal type() {
        return new DataType.Decimal(wholeDigits() + scale, scale);
    }

    public BigDecimal parse(String text) {
        Matcher parts = input.matcher(text);
        if (!parts.matches() || text.startsWith("<") != text.endsWith(">")) {
            throw mismatch(text);
        }
        String[] given = WHITE_SPACE.matcher(parts.group(1)).replaceAll("").split(",", -1);
        String fraction = parts.group(2) == null
                ? ""
                : WHITE_SPACE.matcher(parts.group(2)).replaceAll("");
        String digits = String.join("", given) + fraction;
        boolean fits = given.length <= groups.size() && fraction.length() <= scale && !digits.isEmpty();
        for (int i = 1; fits && i <= groups.size(); i++) {
            String group = groups.get(groups.size() - i);
            int length = i <= given.length ? given[given.length - i].length() : 0;
            fits = group.startsWith("0") ? length == group.length() : length <= group.length();
        }
        if (!fits) {
            throw mismatch(text);
        }
        BigDecimal number =
                new BigDecimal(digits).movePointLeft(fraction.length()).setScale(scale);
        return text.chars().filter(c -> c == '-' || c == '<').count() % 2 == 1 ? number.negate() : number;
    }

    /** A number with too many digits, on either side of the point, has # for each. */
    public String format(BigDecimal number) {
        boolean negative = number.signum() < 0;
        StringBuilder out = new StringBuilder(negative && signAfter.equals("PR") ? "<" : "")
                .append(signOut(signBefore, negative))
                .append(currency);
        appendDigits(out, number.abs().stripTrailingZeros());
        if (point && scale == 0) {
            out.setCharAt(out.length() - 1, ' ');
        }
        String sign = signAfter.equals("PR") ? (negative ? ">" : "  ") : signOut(signAfter, negative);
        return out.insert(out.toString().stripTrailing().length(), sign).toString();
    }

    private void appendDigits(StringBuilder out, BigDecimal number) {
        String whole = number.compareTo(BigDecimal.ONE) < 0
                ? ""
                : number.toBigInteger().toString();
        boolean fits = whole.length() <= wholeDigits() && number.scale() <= scale;
        String digits = fits ? " ".repeat(wholeDigits() - whole.length()) + whole : "#".repeat(wholeDigits());
        int at = 0;
        for (String group : groups) {
            if (at > 0) {
                out.append(Character.isDigit(out.charAt(out.length() - 1)) ? ',' : ' ');
            }
            out.append(digits.substring(at, at + group.length()).replace(' ', group.startsWith("0") ? '0' : ' '));
            at += group.length();
        }
        out.replace(0, out.length(), SIGN_AND_GAP.matcher(out).replaceFirst("$2$1"));
        if (point) {
            if (!out.isEmpty() && out.charAt(out.length() - 1) == ' ') {
                out.setCharAt(out.length() - 1, '0');
            }
            String plain = fits ? number.setScale(scale).toPlainString() : "#".repeat(scale);
            out.append('.').append(plain, plain.length() - scale, plain.length());
        }
    }

    private int wholeDigits() {
        return groups.stream().mapToInt(String::length).sum();
    }

    private static String signIn(String mark) {
        return switch (mark) {
            case "S" -> "[+-]?";
            case "MI" -> "-?";
            case "PR" -> ">?";
            default -> "";
        };
    }

    private static String signOut(String mark, boolean negative) {
        return mark.isEmpty() ? "" : negative ? "-" : mark.equals("S") ? "+" : " ";
    }

    private InvalidInputException mismatch(String text) {
        return new InvalidInputException(
                ErrorCode.INVALID_FORMAT,
                "'" + text + "' does not match the format '" + format + "'. try_to_number gives NULL for such text.");
    }
}
