package dev.serac.dialect.internal.parse;

import static dev.serac.dialect.internal.type.DataType.Simple.BIGINT;
import static dev.serac.dialect.internal.type.DataType.Simple.BINARY;
import static dev.serac.dialect.internal.type.DataType.Simple.DOUBLE;
import static dev.serac.dialect.internal.type.DataType.Simple.FLOAT;
import static dev.serac.dialect.internal.type.DataType.Simple.INT;
import static dev.serac.dialect.internal.type.DataType.Simple.SMALLINT;
import static dev.serac.dialect.internal.type.DataType.Simple.STRING;
import static dev.serac.dialect.internal.type.DataType.Simple.TINYINT;

import dev.serac.dialect.internal.syntax.Cursor;
import dev.serac.dialect.internal.syntax.Token;
import dev.serac.dialect.internal.tree.Expression;
import dev.serac.dialect.internal.tree.Position;
import dev.serac.dialect.internal.type.DataType;
import dev.serac.dialect.internal.value.IntervalText;
import dev.serac.error.ErrorCode;
import dev.serac.format.internal.value.Bytes;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Numbers, text, and literals that start with a type's name. */
final class LiteralParser {
    private static final Pattern NUMBER = Pattern.compile("(\\d+\\.?\\d*|\\.\\d+)(E[+-]?\\d+)?(BD|[LSYDF])?");

    private LiteralParser() {}

    static boolean isNumber(Token token) {
        return token.kind() == Token.Kind.NUMBER
                && NUMBER.matcher(token.upper()).matches();
    }

    static Expression number(Cursor in, boolean negative) {
        Position at = Position.of(in);
        Matcher parts = NUMBER.matcher(in.peek().upper());
        if (!parts.matches()) {
            throw in.expected("a number");
        }
        String written = (negative ? "-" : "") + in.next().text();
        boolean whole = parts.group(2) == null && !parts.group(1).contains(".");
        String suffix = parts.group(3) != null ? parts.group(3) : parts.group(2) != null ? "D" : "";
        try {
            BigDecimal number =
                    new BigDecimal((negative ? "-" : "") + parts.group(1) + Objects.toString(parts.group(2), ""));
            if (!whole && suffix.matches("[LSY]")) {
                throw new NumberFormatException();
            }
            return switch (suffix) {
                case "Y" -> new Expression.Constant(at, TINYINT, (long) number.byteValueExact());
                case "S" -> new Expression.Constant(at, SMALLINT, (long) number.shortValueExact());
                case "L" -> new Expression.Constant(at, BIGINT, number.longValueExact());
                case "F" -> floating(at, FLOAT, number.floatValue(), negative);
                case "D" -> floating(at, DOUBLE, number.doubleValue(), negative);
                default -> {
                    int bits = whole && suffix.isEmpty() ? number.toBigInteger().bitLength() : Long.SIZE;
                    yield bits < Long.SIZE
                            ? new Expression.Constant(at, bits < Integer.SIZE ? INT : BIGINT, number.longValue())
                            : decimal(at, number);
                }
            };
        } catch (ArithmeticException | NumberFormatException e) {
            throw at.error(
                    ErrorCode.INVALID_NUMERIC_LITERAL_RANGE, "The number " + written + " does not fit its type.");
        }
    }

    /** Texts that follow each other are one. */
    static Expression text(Cursor in) {
        Position at = Position.of(in);
        Token first = in.next();
        if (first.kind() == Token.Kind.QUOTED && !isText(in.peek())) {
            return new Expression.DoubleQuoted(at, first.text());
        }
        StringBuilder text = new StringBuilder(first.text());
        while (isText(in.peek())) {
            text.append(in.next().text());
        }
        return new Expression.Constant(at, STRING, text.toString());
    }

    static boolean isText(Token token) {
        return token.kind() == Token.Kind.STRING || token.kind() == Token.Kind.QUOTED;
    }

    /** As in {@code DATE '2026-03-01'}. */
    static Expression typed(Cursor in) {
        Position at = Position.of(in);
        if (!in.accept("X")) {
            return new Expression.TypedText(at, TypeParser.parse(in), in.string());
        }
        String hex = in.string();
        if (!hex.chars().allMatch(HexFormat::isHexDigit)) {
            throw at.error(ErrorCode.INVALID_TYPED_LITERAL, "X'" + hex + "' has other characters than hex digits.");
        }
        return new Expression.Constant(at, BINARY, Bytes.fromHex(hex.length() % 2 == 0 ? hex : "0" + hex));
    }

    static boolean startsInterval(Cursor in) {
        int place = in.peek(1).is("-") || in.peek(1).is("+") ? 2 : 1;
        Token value = in.peek(place);
        return in.at("INTERVAL")
                && (isText(in.peek(1)) || ((isText(value) || isNumber(value)) && isUnit(in.peek(place + 1))));
    }

    static Expression interval(Cursor in) {
        Position at = Position.of(in);
        in.expect("INTERVAL");
        try {
            if (isText(in.peek()) && !isUnit(in.peek(1))) {
                return constant(at, IntervalText.sum(IntervalText.terms(in.string())));
            }
            List<IntervalText.Term> terms = new ArrayList<>();
            do {
                boolean negative = in.accept("-");
                in.accept("+");
                String value = in.next().text();
                if (terms.isEmpty() && in.peek(1).is("TO")) {
                    DataType.Interval type = TypeParser.intervalUnits(in);
                    return new Expression.Constant(at, type, IntervalText.signed(value, type, negative));
                }
                terms.add(IntervalText.term(negative, value, in.next().text()));
            } while (startsTerm(in));
            return constant(at, IntervalText.sum(terms));
        } catch (IllegalArgumentException | ArithmeticException e) {
            throw at.error(ErrorCode.INVALID_INTERVAL_FORMAT, "This is no valid interval: " + e.getMessage() + ".");
        }
    }

    private static boolean startsTerm(Cursor in) {
        int sign = in.at("-") || in.at("+") ? 1 : 0;
        return (isText(in.peek(sign)) || isNumber(in.peek(sign))) && isUnit(in.peek(sign + 1));
    }

    private static boolean isUnit(Token token) {
        return token.kind() == Token.Kind.WORD && IntervalText.isUnit(token.text());
    }

    private static Expression constant(Position at, IntervalText.Amount amount) {
        return new Expression.Constant(at, amount.type(), amount.value());
    }

    private static Expression floating(Position at, DataType type, double value, boolean negative) {
        if (Double.isInfinite(value)) {
            throw new ArithmeticException();
        }
        return new Expression.Constant(at, type, negative && value == 0 ? -0.0 : value);
    }

    private static Expression decimal(Position at, BigDecimal written) {
        int scale = Math.max(written.scale(), 0);
        long precision = Math.max((long) written.precision() - written.scale() + scale, scale);
        if (precision > DataType.Decimal.MOST_DIGITS) {
            throw at.error(
                    ErrorCode.DECIMAL_PRECISION_EXCEEDS_MAX_PRECISION,
                    "A decimal has at most 38 digits, and this has " + precision + ".");
        }
        return new Expression.Constant(
                at, new DataType.Decimal((int) precision, scale), written.setScale(scale, RoundingMode.UNNECESSARY));
    }
}
