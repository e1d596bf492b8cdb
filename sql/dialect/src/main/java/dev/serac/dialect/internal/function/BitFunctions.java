package dev.serac.dialect.internal.function;

import static dev.serac.dialect.internal.type.DataType.Simple.BIGINT;
import static dev.serac.dialect.internal.type.DataType.Simple.BINARY;
import static dev.serac.dialect.internal.type.DataType.Simple.BOOLEAN;
import static dev.serac.dialect.internal.type.DataType.Simple.INT;
import static dev.serac.dialect.internal.type.DataType.Simple.SMALLINT;
import static dev.serac.dialect.internal.type.DataType.Simple.STRING;
import static dev.serac.dialect.internal.type.DataType.Simple.TINYINT;
import static dev.serac.dialect.internal.type.TypeGroup.INTEGRAL;

import dev.serac.dialect.internal.type.DataType;
import dev.serac.dialect.internal.typed.Typed;
import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import java.math.BigInteger;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Functions on the bits and digits of integers. */
final class BitFunctions {
    static final String NAMES =
            "& | ^ ~ << >> >>> shiftleft shiftright shiftrightunsigned bit_count bit_get getbit bin conv"
                    + " bitmap_bit_position bitmap_bucket_number bitmap_count";

    private static final int BITS_A_BITMAP = 32_768;

    private BitFunctions() {}

    static Typed resolve(Call call) {
        String name = call.name();
        return switch (name) {
            case "&" -> binary(call, "{0} & {1}", a -> a.whole(0) & a.whole(1));
            case "|" -> binary(call, "{0} | {1}", a -> a.whole(0) | a.whole(1));
            case "^" -> binary(call, "xor({0}, {1})", a -> a.whole(0) ^ a.whole(1));
            case "~" -> NumberCalls.either(call.takes(INTEGRAL).shown("~{0}"), call.type(0), "~{0}", a -> ~a.whole(0));
            case "<<", ">>", ">>>" -> shifted(call.count(2, 2).shown("({0} " + name + " {1})"), name);
            case "shiftleft" -> shifted(call, "<<");
            case "shiftright" -> shifted(call, ">>");
            case "shiftrightunsigned" -> shifted(call, ">>>");
            // Spark counts in 64 bits, whatever the type.
            case "bit_count" ->
                call.takes(INTEGRAL.or(BOOLEAN)).sql(INT, "CAST(bit_count(CAST({0} AS BIGINT)) AS {type})");
            case "bit_get", "getbit" -> bit(call.takes(INTEGRAL, INT));
            case "bin" -> call.takes(BIGINT).sql(STRING, "bin({0})");
            case "conv" ->
                call.takes(STRING, INT, INT)
                        .java(
                                STRING,
                                NumberCalls.checked(
                                        name, BIGINT, a -> converted(a.text(0), a.integer(1), a.integer(2))));
            case "bitmap_bit_position" ->
                call.takes(BIGINT).java(BIGINT, a -> (a.whole(0) > 0 ? a.whole(0) - 1 : -a.whole(0)) % BITS_A_BITMAP);
            case "bitmap_bucket_number" ->
                call.takes(BIGINT)
                        .java(
                                BIGINT,
                                a -> a.whole(0) > 0
                                        ? 1 + (a.whole(0) - 1) / BITS_A_BITMAP
                                        : a.whole(0) / BITS_A_BITMAP);
            case "bitmap_count" ->
                call.takes(BINARY).java(BIGINT, a -> BitSet.valueOf(a.bytes(0)).cardinality());
            default -> throw call.notOfFamily();
        };
    }

    private static Typed binary(Call call, String template, JavaCalls.Body body) {
        call.count(2, 2).shown("({0} " + call.name() + " {1})").unify();
        return NumberCalls.either(call.takes(INTEGRAL, INTEGRAL), call.type(0), template, body);
    }

    /** DuckDB's left shift fails where bits are lost, so this one multiplies in a wider type and drops them. */
    private static Typed shifted(Call call, String operator) {
        DataType type = call.takes(INT.or(BIGINT), INT).type(0);
        int bits = type == INT ? Integer.SIZE : Long.SIZE;
        String wide = type == INT ? " AS BIGINT)" : " AS HUGEINT)";
        String distance = "({1} & " + (bits - 1) + ")";
        BigInteger half = BigInteger.ONE.shiftLeft(bits - 1);
        BigInteger mask = half.add(half).subtract(BigInteger.ONE);
        String moved = operator.equals("<<")
                ? "CAST({0}" + wide + " * (CAST(1" + wide + " << " + distance + ")"
                : "(CAST({0}" + wide + " & " + mask + ") >> " + distance;
        return NumberCalls.either(
                call,
                type,
                operator.equals(">>")
                        ? "{0} >> " + distance
                        : "CAST((((" + moved + ") + " + half + ") & " + mask + ") - " + half + " AS {type})",
                a -> switch (operator) {
                    case "<<" -> type == INT ? (long) (a.integer(0) << a.integer(1)) : a.whole(0) << a.integer(1);
                    case ">>" -> type == INT ? (long) (a.integer(0) >> a.integer(1)) : a.whole(0) >> a.integer(1);
                    default -> type == INT ? (long) (a.integer(0) >>> a.integer(1)) : a.whole(0) >>> a.integer(1);
                });
    }

    private static Typed bit(Call call) {
        int bits =
                Byte.SIZE << List.<DataType>of(TINYINT, SMALLINT, INT, BIGINT).indexOf(call.type(0));
        return NumberCalls.mostly(
                "bit_get",
                TINYINT,
                call.values(),
                "CASE WHEN {1} >= 0 AND {1} < " + bits + " THEN CAST(({0} >> {1}) & 1 AS {type}) END",
                a -> {
                    if (a.whole(1) < 0 || a.whole(1) >= bits) {
                        throw new InvalidInputException(
                                ErrorCode.INVALID_PARAMETER_VALUE,
                                "The position of a bit must be from 0 to " + (bits - 1) + ", and is " + a.whole(1)
                                        + ".");
                    }
                    return (a.whole(0) >> a.whole(1)) & 1;
                });
    }

    /** Reads up to the first character that is no digit. The result has no sign, unless the new base is negative. */
    private static @Nullable String converted(String written, int from, int to) {
        String text = written.replaceAll("^ +| +\\z", "");
        if (text.isEmpty()
                || from < Character.MIN_RADIX
                || from > Character.MAX_RADIX
                || Math.abs(to) < Character.MIN_RADIX
                || Math.abs(to) > Character.MAX_RADIX) {
            return null;
        }
        boolean negative = text.startsWith("-");
        int start = negative ? 1 : 0;
        int end = start;
        while (end < text.length() && text.charAt(end) < 128 && Character.digit(text.charAt(end), from) >= 0) {
            end++;
        }
        long value;
        try {
            value = Long.parseUnsignedLong("0" + text.substring(start, end), from);
        } catch (NumberFormatException e) {
            throw new ArithmeticException();
        }
        String digits = to > 0
                ? Long.toUnsignedString(!negative ? value : value < 0 ? -1 : -value, to)
                : (negative || value < 0 ? "-" : "") + Long.toUnsignedString(Math.abs(value), -to);
        return digits.toUpperCase(Locale.ROOT);
    }
}
