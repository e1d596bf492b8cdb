package dev.serac.dialect.internal.function;

import static dev.serac.dialect.internal.type.DataType.Simple.BIGINT;
import static dev.serac.dialect.internal.type.DataType.Simple.BOOLEAN;
import static dev.serac.dialect.internal.type.DataType.Simple.DATE;
import static dev.serac.dialect.internal.type.DataType.Simple.DOUBLE;
import static dev.serac.dialect.internal.type.DataType.Simple.FLOAT;
import static dev.serac.dialect.internal.type.TypeGroup.DECIMAL;

import dev.serac.dialect.internal.type.DataType;
import dev.serac.dialect.internal.type.ExtraTypes;
import dev.serac.dialect.internal.typed.SortKeys;
import dev.serac.dialect.internal.typed.Typed;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/** Comparisons. They come out as plain SQL wherever the types allow, since the engine learns its filters from that. */
final class Comparisons {
    private Comparisons() {}

    /** @param operator as Spark spells it */
    static Argument of(Call call, String operator, Argument left, Argument right) {
        boolean ordering = List.of("<", "<=", ">", ">=").contains(operator);
        if (ordering && left.type().isIntegral() && isWrittenDecimal(right)) {
            return withWhole(call, operator, left, right, true);
        } else if (ordering && right.type().isIntegral() && isWrittenDecimal(left)) {
            return withWhole(call, operator, right, left, false);
        } else if (ordering && left.type().isTimestamp() && isNanosLiteral(right)) {
            boolean up = operator.equals("<") || operator.equals(">=");
            return of(call, operator, left, right.with(NanoTimestamps.rounded(right.value(), up, call.clock())));
        } else if (ordering && right.type().isTimestamp() && isNanosLiteral(left)) {
            boolean up = operator.equals(">") || operator.equals("<=");
            return of(call, operator, left.with(NanoTimestamps.rounded(left.value(), up, call.clock())), right);
        }
        List<Typed> sides =
                comparable(call, List.of(besideDecimal(call, left, right), besideDecimal(call, right, left)));
        return new Argument(
                Typed.sql(
                        BOOLEAN,
                        "{0} " + (operator.equals("<=>") ? "IS NOT DISTINCT FROM" : operator) + " {1}",
                        ordering ? sides.stream().map(SortKeys::of).toList() : sides),
                "(" + left.text() + " " + operator + " " + right.text() + ")");
    }

    /** Casts values to one type. A literal takes the type of what it is compared with if that holds it exactly, so that no cast hides a column from pruning. */
    static List<Typed> comparable(Call call, List<Typed> given) {
        List<Typed> values = given.stream().anyMatch(value -> value.type() instanceof DataType.Extra)
                ? ExtraCasts.besideEachOther(given, call.clock())
                : given;
        DataType first = values.get(0).type();
        DataType common = values.stream().allMatch(value -> differsOnlyByNames(value.type(), first))
                ? first
                : call.commonType(values.stream().map(Typed::type).toList());
        call.requireOrderable(common);
        List<Typed> unified =
                values.stream().map(value -> call.cast(value, common)).toList();
        List<DataType> varying = values.stream()
                .filter(value -> !(value instanceof Typed.Literal))
                .map(Typed::type)
                .distinct()
                .toList();
        boolean rounds = varying.size() == 1
                && common == DOUBLE
                && (varying.get(0) == BIGINT || DECIMAL.accepts(varying.get(0)));
        if (varying.size() != 1 || !(rounds || keepsOrder(varying.get(0), common))) {
            return unified;
        }
        List<Typed> narrowed = IntStream.range(0, values.size())
                .mapToObj(i -> values.get(i) instanceof Typed.Literal
                        ? call.cast(unified.get(i), varying.get(0))
                        : values.get(i))
                .toList();
        return IntStream.range(0, values.size())
                                .allMatch(
                                        i -> call.cast(narrowed.get(i), common).equals(unified.get(i)))
                        && (!rounds || narrowed.stream().allMatch(Comparisons::isAloneAsDouble))
                ? narrowed
                : unified;
    }

    /** Whether no other value of a literal's type has the same nearest double. */
    private static boolean isAloneAsDouble(Typed value) {
        if (!(value instanceof Typed.Literal literal) || literal.value() == null) {
            return true;
        }
        BigDecimal exact = new BigDecimal(literal.value().toString());
        return exact.add(exact.ulp()).doubleValue() != exact.doubleValue()
                && exact.subtract(exact.ulp()).doubleValue() != exact.doubleValue();
    }

    private static boolean differsOnlyByNames(DataType a, DataType b) {
        return a.isShapedLike(b)
                ? IntStream.range(0, a.parts().size())
                        .allMatch(i ->
                                differsOnlyByNames(a.parts().get(i), b.parts().get(i)))
                : a.equals(b);
    }

    /** Whether the cast from one type to the other keeps different values apart. */
    private static boolean keepsOrder(DataType narrow, DataType wide) {
        if (narrow instanceof DataType.Decimal from) {
            return wide instanceof DataType.Decimal to && to.scale() >= from.scale();
        }
        return (narrow.isIntegral() && wide.isNumeric())
                || (narrow == FLOAT && wide == DOUBLE)
                || (narrow == DATE && wide.isTimestamp());
    }

    private static Typed besideDecimal(Call call, Argument side, Argument other) {
        return side.written() && side.type().isIntegral() && DECIMAL.accepts(other.type())
                ? call.cast(side.value(), DecimalArithmetic.typeOf(side))
                : side.value();
    }

    private static boolean isNanosLiteral(Argument side) {
        return side.value() instanceof Typed.Literal
                && side.type() instanceof DataType.Extra
                && ExtraTypes.isNanos(side.type());
    }

    private static boolean isWrittenDecimal(Argument side) {
        return side.written() && side.value() instanceof Typed.Literal literal && literal.value() instanceof BigDecimal;
    }

    /** Spark turns {@code n > 1.5} into {@code n > 1}, in the name too. A bound beyond all integers decides even for NULL. */
    private static Argument withWhole(Call call, String operator, Argument whole, Argument bound, boolean boundLast) {
        BigDecimal number = (BigDecimal) Objects.requireNonNull(((Typed.Literal) bound.value()).value());
        boolean above = operator.startsWith(">") == boundLast;
        if (number.compareTo(BigDecimal.valueOf(Long.MIN_VALUE)) < 0
                || number.compareTo(BigDecimal.valueOf(Long.MAX_VALUE)) > 0) {
            boolean truth = above == (number.signum() < 0);
            return new Argument(
                    NumberCalls.regardless(Typed.Literal.of(truth), whole.value()), Boolean.toString(truth));
        }
        RoundingMode mode = above == operator.endsWith("=") ? RoundingMode.CEILING : RoundingMode.FLOOR;
        Argument rounded =
                Argument.of(new Typed.Literal(BIGINT, number.setScale(0, mode).longValueExact()), call.clock());
        return boundLast ? of(call, operator, whole, rounded) : of(call, operator, rounded, whole);
    }
}
