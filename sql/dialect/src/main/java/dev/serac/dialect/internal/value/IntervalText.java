package dev.serac.dialect.internal.value;

import static java.util.stream.Collectors.joining;

import dev.serac.dialect.internal.type.DataType;
import dev.serac.dialect.internal.type.IntervalUnit;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Intervals as text. Bad text gets an {@link IllegalArgumentException}, and too large an amount an {@link ArithmeticException}. */
public final class IntervalText {
    private static final Pattern WHOLE_LITERAL =
            Pattern.compile("(?i)INTERVAL\\s+([+-])?'([^']*)'\\s+(\\w+(?:\\s+TO\\s+\\w+)?)");
    private static final Pattern TERM =
            Pattern.compile("\\G\\s*([+-])?\\s*(\\d+\\.?\\d*|\\.\\d+)\\s+([a-zA-Z]+)(?=\\s|$)");
    private static final Pattern UNIT =
            Pattern.compile("(?i)(year|month|week|day|hour|minute|second|millisecond|microsecond)s?");

    /** So many of a unit's months, days or microseconds. */
    public record Term(IntervalUnit unit, long amount) {}

    public record Amount(DataType.Interval type, long value) {}

    private IntervalText() {}

    public static boolean isUnit(String word) {
        return UNIT.matcher(word).matches();
    }

    /** As in {@code 1 day -2 hours}. */
    public static List<Term> terms(String text) {
        String rest = text.strip().replaceFirst("(?i)^interval\\s+", "");
        List<Term> terms = new ArrayList<>();
        int end = 0;
        for (Matcher term = TERM.matcher(rest); term.find(); end = term.end()) {
            terms.add(term("-".equals(term.group(1)), term.group(2), term.group(3)));
        }
        if (terms.isEmpty() || end < rest.length()) {
            throw new IllegalArgumentException("'" + text + "' is not numbers and units in turn");
        }
        return terms;
    }

    public static Term term(boolean negative, String number, String unit) {
        Matcher known = UNIT.matcher(unit);
        String name = known.matches() ? known.group(1).toUpperCase(Locale.ROOT) : "";
        if (name.isEmpty()
                || !number.strip()
                        .matches(name.equals("SECOND") ? "[+-]?\\s*(\\d+\\.?\\d{0,9}|\\.\\d{1,9})" : "[+-]?\\s*\\d+")) {
            throw new IllegalArgumentException("'" + number + "' is no number of " + unit);
        }
        IntervalUnit shown = name.equals("WEEK")
                ? IntervalUnit.DAY
                : name.endsWith("SECOND") ? IntervalUnit.SECOND : IntervalUnit.valueOf(name);
        long size = switch (name) {
            case "WEEK" -> 7;
            case "DAY" -> 1;
            case "MILLISECOND" -> 1000;
            case "MICROSECOND" -> 1;
            default -> shown.size();
        };
        BigDecimal amount =
                new BigDecimal(number.replaceAll("\\s", "")).multiply(BigDecimal.valueOf(negative ? -size : size));
        return new Term(shown, amount.toBigInteger().longValueExact());
    }

    public static Amount sum(List<Term> terms) {
        List<IntervalUnit> units = terms.stream().map(Term::unit).sorted().toList();
        DataType.Interval type = new DataType.Interval(units.get(0), units.get(units.size() - 1));
        if (type.first().countsMonths() != type.last().countsMonths()) {
            throw new IllegalArgumentException("years and months do not mix with days and times");
        }
        return new Amount(
                type,
                fitted(
                        type,
                        terms.stream()
                                .mapToLong(term -> Math.multiplyExact(
                                        term.amount, term.unit == IntervalUnit.DAY ? IntervalUnit.DAY.size() : 1))
                                .reduce(0, Math::addExact)));
    }

    /** The months, days and microseconds of an interval of the type {@code INTERVAL}. Bad text gives null, as Spark's cast does. */
    public static @Nullable List<Long> parseMixed(String text) {
        long[] sums = new long[3];
        try {
            for (Term term : terms(text)) {
                int part = term.unit.countsMonths() ? 0 : term.unit == IntervalUnit.DAY ? 1 : 2;
                sums[part] = Math.addExact(sums[part], term.amount);
            }
            return List.of((long) Math.toIntExact(sums[0]), (long) Math.toIntExact(sums[1]), sums[2]);
        } catch (IllegalArgumentException | ArithmeticException e) {
            return null;
        }
    }

    /** As in {@code 1-6} or {@code 3 12:30:00}, or as {@link #literal} writes it. */
    public static long parse(String text, DataType.Interval type) {
        Matcher whole = WHOLE_LITERAL.matcher(text.strip());
        if (whole.matches() && whole.group(3).replaceAll("\\s+", " ").equalsIgnoreCase(type.units())) {
            return signed(whole.group(2), type, "-".equals(whole.group(1)));
        }
        return signed(text, type, false);
    }

    public static String literal(DataType.Interval type, long value) {
        StringBuilder text = new StringBuilder(value < 0 ? "INTERVAL '-" : "INTERVAL '");
        long rest = Math.abs(value);
        for (IntervalUnit unit : unitsOf(type)) {
            // The lowest value has no positive twin.
            long count = Long.divideUnsigned(rest, unit.size());
            rest = Long.remainderUnsigned(rest, unit.size());
            text.append(unit == type.first() ? "" : separatorBefore(unit))
                    .append(count < 10 && unit.compareTo(IntervalUnit.DAY) > 0 ? "0" : "")
                    .append(count)
                    .append(unit == IntervalUnit.SECOND ? TimeText.fraction(rest) : "");
        }
        return text + "' " + type.units();
    }

    /** An interval of the type {@code INTERVAL}. */
    public static String words(long months, long days, long micros) {
        List<String> words = new ArrayList<>();
        long[] counts = {months / 12, months % 12, days, micros / 3_600_000_000L, micros / 60_000_000 % 60};
        for (int i = 0; i < counts.length; i++) {
            if (counts[i] != 0) {
                words.add(counts[i] + " "
                        + List.of("years", "months", "days", "hours", "minutes").get(i));
            }
        }
        if (micros % 60_000_000 != 0 || words.isEmpty()) {
            words.add(BigDecimal.valueOf(micros % 60_000_000, 6)
                            .stripTrailingZeros()
                            .toPlainString() + " seconds");
        }
        return String.join(" ", words);
    }

    /** Months have 32 bits. */
    public static long fitted(DataType.Interval type, long value) {
        return type.countsMonths() ? Math.toIntExact(value) : value;
    }

    /** As in {@code 1-6} or {@code 3 12:30:00}. */
    public static long signed(String text, DataType.Interval type, boolean negated) {
        List<IntervalUnit> units = unitsOf(type);
        String form = units.stream()
                .map(unit -> (unit == type.first() ? "" : separatorBefore(unit)) + "(\\d{1," + mostDigits(unit, type)
                        + "}" + (unit == IntervalUnit.SECOND ? "(?:\\.\\d{1,9})?)" : ")"))
                .collect(joining());
        Matcher parts = Pattern.compile("([+-])?" + form).matcher(text.strip());
        if (!parts.matches()) {
            throw new IllegalArgumentException("'" + text + "' is not in the form of " + type.units());
        }
        BigInteger total = BigInteger.ZERO;
        for (int i = 0; i < units.size(); i++) {
            BigInteger amount = new BigDecimal(parts.group(i + 2))
                    .multiply(BigDecimal.valueOf(units.get(i).size()))
                    .toBigInteger();
            if (i > 0 && amount.longValue() >= units.get(i - 1).size()) {
                throw new IllegalArgumentException(parts.group(i + 2) + " is too large for the " + units.get(i));
            }
            total = total.add(amount);
        }
        return fitted(type, (negated == "-".equals(parts.group(1)) ? total : total.negate()).longValueExact());
    }

    /** Empty for any number. Zeros in front count. */
    private static String mostDigits(IntervalUnit unit, DataType.Interval type) {
        return unit.countsMonths()
                ? ""
                : String.valueOf(
                        unit == type.first()
                                ? Long.toString(Long.MAX_VALUE / unit.size()).length()
                                : 2);
    }

    private static List<IntervalUnit> unitsOf(DataType.Interval type) {
        return Stream.of(IntervalUnit.values())
                .filter(unit -> unit.compareTo(type.first()) >= 0 && unit.compareTo(type.last()) <= 0)
                .toList();
    }

    private static String separatorBefore(IntervalUnit unit) {
        return unit == IntervalUnit.MONTH ? "-" : unit == IntervalUnit.HOUR ? " " : ":";
    }
}
