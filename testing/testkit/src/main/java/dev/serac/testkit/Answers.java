package dev.serac.testkit;

import static java.util.stream.Collectors.joining;

import dev.serac.format.internal.value.Values;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One spelling for each value, so that the answers of different engines compare as text. */
public final class Answers {
    private static final Pattern MOMENT =
            Pattern.compile("([+-]?\\d{4,}-\\d\\d-\\d\\d)[T ](\\d\\d:\\d\\d)(:\\d\\d)?(\\.\\d+)?(Z|\\+00(?::?00)?)?");
    private static final Comparator<String> BY_CODE_POINT = Values::compare;

    private Answers() {}

    /** Rows as sorted lines: order is never part of an answer. */
    public static List<String> lines(List<List<Object>> rows) {
        return rows.stream()
                .map(row -> row.stream().map(Answers::canonical).collect(joining(" | ")))
                .sorted(BY_CODE_POINT)
                .toList();
    }

    /** @param value null, a boolean, number, list or map (structs too), or text: ISO 8601 for times, hex for bytes */
    public static String canonical(Object value) {
        if (value == null) {
            return "NULL";
        }
        if (value instanceof Number number) {
            return number instanceof BigDecimal || Double.isFinite(number.doubleValue())
                    ? new BigDecimal(number.toString()).stripTrailingZeros().toPlainString()
                    : number.toString();
        }
        if (value instanceof List<?> list) {
            return list.stream().map(Answers::canonical).collect(joining(", ", "[", "]"));
        }
        if (value instanceof Map<?, ?> map) {
            Map<String, String> sorted = new TreeMap<>(BY_CODE_POINT);
            map.forEach((key, entry) -> sorted.put(String.valueOf(key), canonical(entry)));
            return sorted.entrySet().stream()
                    .map(entry -> entry.getKey() + ": " + entry.getValue())
                    .collect(joining(", ", "{", "}"));
        }
        String text = value.toString();
        Matcher moment = MOMENT.matcher(text);
        if (moment.matches()) {
            return moment.group(1) + " " + moment.group(2) + Objects.toString(moment.group(3), ":00")
                    + Objects.toString(moment.group(4), "").replaceFirst("\\.?0*$", "")
                    + (moment.group(5) == null ? "" : "Z");
        }
        return text.isEmpty() ? "(empty)" : text;
    }
}
