package dev.serac.interop.sqltests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.serac.dialect.internal.type.DataType;
import dev.serac.dialect.internal.type.IntervalUnit;
import dev.serac.dialect.internal.value.SessionClock;
import dev.serac.dialect.internal.value.ValueCasts;
import dev.serac.format.internal.value.Bytes;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.util.Arrays;
import java.util.Base64;
import java.util.EnumSet;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Values as the suite's results show them.
 *
 * @param binaryStyle the value of {@code spark.sql.binaryOutputStyle}
 */
record SuiteText(SessionClock clock, String binaryStyle) {
    /** @param value as a literal holds it, but an interval is the text that a session gives */
    String of(Object value, DataType type, boolean nested) {
        if (value == null) {
            return nested ? "null" : "NULL";
        } else if (value instanceof List<?> items) {
            return ofNested(items, type);
        } else if (value instanceof Bytes bytes) {
            return ofBinary(bytes.array());
        } else if (value instanceof BigDecimal number) {
            return number.toPlainString();
        } else if (value instanceof String text) {
            return type instanceof DataType.Interval interval
                    ? ofInterval(text, interval)
                    : nested && type == DataType.Simple.STRING ? '"' + text + '"' : text;
        }
        return ValueCasts.text(value, type, clock);
    }

    private String ofNested(List<?> items, DataType type) {
        if (type instanceof DataType.Struct struct) {
            return IntStream.range(0, items.size())
                    .mapToObj(i -> '"' + struct.names().get(i) + "\":"
                            + of(items.get(i), struct.parts().get(i), true))
                    .collect(joining(",", "{", "}"));
        } else if (type instanceof DataType.MapOf map) {
            return items.stream()
                    .map(entry -> (List<?>) entry)
                    .map(entry -> of(entry.get(0), map.key(), true) + ":" + of(entry.get(1), map.value(), true))
                    .sorted()
                    .collect(joining(",", "{", "}"));
        }
        return items.stream().map(item -> of(item, type.parts().get(0), true)).collect(joining(",", "[", "]"));
    }

    private String ofBinary(byte[] bytes) {
        return switch (binaryStyle) {
            case "HEX" -> HexFormat.of().withUpperCase().formatHex(bytes);
            case "HEX_DISCRETE" ->
                "[" + HexFormat.ofDelimiter(" ").withUpperCase().formatHex(bytes) + "]";
            case "BASE64" -> Base64.getEncoder().withoutPadding().encodeToString(bytes);
            case "BASIC" -> Arrays.toString(bytes);
            default -> new String(bytes, UTF_8);
        };
    }

    /** From {@code INTERVAL '-26:30' HOUR TO MINUTE} to {@code -1 02:30:00.000000000}. */
    private static String ofInterval(String text, DataType.Interval type) {
        String fields = text.split("'")[1];
        String sign = fields.startsWith("-") ? "-" : "";
        BigInteger total = BigInteger.ZERO;
        Iterator<IntervalUnit> units = EnumSet.range(type.first(), type.last()).iterator();
        for (String field : fields.substring(sign.length()).split("[- :]")) {
            total = total.add(new BigDecimal(field)
                    .multiply(BigDecimal.valueOf(units.next().size()))
                    .toBigIntegerExact());
        }
        BigInteger[] split = total.divideAndRemainder(
                BigInteger.valueOf(type.widest().first().size()));
        Duration time = Duration.ofNanos(split[1].longValue() * 1000);
        return sign
                + split[0]
                + (type.countsMonths()
                        ? "-" + split[1]
                        : " %02d:%02d:%02d.%09d"
                                .formatted(
                                        time.toHours(),
                                        time.toMinutesPart(),
                                        time.toSecondsPart(),
                                        time.toNanosPart()));
    }
}
