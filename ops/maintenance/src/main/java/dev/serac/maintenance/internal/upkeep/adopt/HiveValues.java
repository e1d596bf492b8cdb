package dev.serac.maintenance.internal.upkeep.adopt;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.serac.error.InvalidInputException;
import dev.serac.format.internal.value.JavaValues;
import dev.serac.format.internal.value.ValueBytes;
import dev.serac.format.internal.value.ValueJson;
import dev.serac.format.internal.value.Values;
import dev.serac.schema.Field;
import dev.serac.schema.Type;
import dev.serac.schema.Types;
import java.nio.charset.StandardCharsets;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Partition values as Hive, Spark and their kin spell them in folder names. */
public final class HiveValues {
    private static final String NULL = "__HIVE_DEFAULT_PARTITION__";
    private static final Pattern ESCAPES = Pattern.compile("(%\\p{XDigit}{2})++");

    private HiveValues() {}

    /** Hive escapes some ASCII characters, and other writers every byte of UTF-8. A plus is a plus. */
    public static String unescape(String text) {
        return ESCAPES.matcher(text).replaceAll(run -> {
            byte[] bytes = HexFormat.of().withPrefix("%").parseHex(run.group());
            return Matcher.quoteReplacement(
                    ValueBytes.decode(Types.STRING, bytes) instanceof String decoded
                            ? decoded
                            : new String(bytes, StandardCharsets.ISO_8859_1));
        });
    }

    /** The internal value. A timestamp without an offset is taken as UTC. */
    static @Nullable Object parse(Field column, String text, String file) {
        try {
            return text.equals(NULL) ? null : parse(column.type(), text);
        } catch (IllegalArgumentException | DateTimeException | InvalidInputException e) {
            throw new InvalidInputException(
                    "The folder of " + file + " gives '" + text + "' for the column '" + column.name()
                            + "', which is no " + column.type() + ". Rename the folder, or change the column's type.",
                    e);
        }
    }

    /** The first of int, long and date that spells every value the very same way, so that 007 stays text. */
    static Type inferType(Collection<String> texts) {
        List<String> values = texts.stream().filter(text -> !text.equals(NULL)).toList();
        return Stream.of(Types.INT, Types.LONG, Types.DATE)
                .filter(type -> !values.isEmpty() && values.stream().allMatch(text -> isExactly(type, text)))
                .findFirst()
                .orElse(Types.STRING);
    }

    private static boolean isExactly(Type type, String text) {
        try {
            return Values.text(type, parse(type, text)).equals(text);
        } catch (IllegalArgumentException | DateTimeException | InvalidInputException other) {
            return false;
        }
    }

    private static Object parse(Type type, String text) {
        if (Values.isZoned(type)) {
            TemporalAccessor time = DateTimeFormatter.ISO_DATE_TIME.parse(
                    withOffsetMinutes(text.contains(":") ? text.replace(' ', 'T') : text + "T00:00"));
            return JavaValues.toInternal(
                    type,
                    time.isSupported(ChronoField.OFFSET_SECONDS)
                            ? OffsetDateTime.from(time)
                            : LocalDateTime.from(time).atOffset(ZoneOffset.UTC));
        }
        return switch (type.kind()) {
            case BOOLEAN -> ValueJson.parse(type, text.toLowerCase(Locale.ROOT));
            case TIMESTAMP, TIMESTAMP_NS -> ValueJson.parse(type, text.replace(' ', 'T'));
            case BINARY, FIXED -> JavaValues.toInternal(type, text.getBytes(UTF_8));
            default -> ValueJson.parse(type, text);
        };
    }

    /** SQL engines write the offset +01:00 as +01. */
    private static String withOffsetMinutes(String time) {
        return time.length() > 3 && "+-".indexOf(time.charAt(time.length() - 3)) >= 0 ? time + ":00" : time;
    }
}
