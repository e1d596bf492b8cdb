package dev.serac.dialect.internal.function;

import static dev.serac.dialect.internal.type.DataType.Simple.BINARY;
import static dev.serac.dialect.internal.type.DataType.Simple.DATE;
import static dev.serac.dialect.internal.type.DataType.Simple.INTERVAL;
import static dev.serac.dialect.internal.type.DataType.Simple.STRING;
import static dev.serac.dialect.internal.type.DataType.Simple.VARIANT;

import dev.serac.dialect.internal.type.DataType;
import dev.serac.dialect.internal.type.ExtraTypes;
import dev.serac.dialect.internal.typed.Typed;
import dev.serac.error.ErrorCode;
import dev.serac.format.internal.value.Names;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds a function's family. The lists of names are constants, so a family's class is loaded only when one of its functions is called. */
public final class Functions {
    public enum Kind {
        SCALAR,
        AGGREGATE,
        WINDOW,
        GENERATOR
    }

    private enum Family {
        LOGIC(Kind.SCALAR, LogicFunctions.NAMES),
        ARITHMETIC(Kind.SCALAR, Arithmetic.NAMES),
        AGGREGATE(Kind.AGGREGATE, AggregateFunctions.NAMES),
        STATISTICAL(Kind.AGGREGATE, StatisticalFunctions.NAMES),
        WINDOW(Kind.WINDOW, WindowFunctions.NAMES),
        GENERATOR(Kind.GENERATOR, Generators.NAMES),
        MATH(Kind.SCALAR, MathFunctions.NAMES),
        BIT(Kind.SCALAR, BitFunctions.NAMES),
        CAST(Kind.SCALAR, Casts.NAMES),
        STRING(Kind.SCALAR, StringFunctions.NAMES),
        PATTERN(Kind.SCALAR, PatternFunctions.NAMES),
        BINARY(Kind.SCALAR, BinaryFunctions.NAMES),
        FORMAT(Kind.SCALAR, FormatFunctions.NAMES),
        HASH(Kind.SCALAR, HashFunctions.NAMES),
        URL(Kind.SCALAR, UrlFunctions.NAMES),
        DATE(Kind.SCALAR, DateFunctions.NAMES),
        DATE_FIELD(Kind.SCALAR, DateFields.NAMES),
        DATE_UNIT(Kind.SCALAR, DateUnits.NAMES),
        DATE_CONSTRUCTOR(Kind.SCALAR, DateConstructors.NAMES),
        DATE_PATTERN(Kind.SCALAR, DatePatternFunctions.NAMES),
        INTERVAL(Kind.SCALAR, IntervalFunctions.NAMES),
        TIME_WINDOW(Kind.SCALAR, TimeWindowFunctions.NAMES),
        ARRAY(Kind.SCALAR, ArrayFunctions.NAMES),
        MAP(Kind.SCALAR, MapAndStructFunctions.NAMES),
        LAMBDA(Kind.SCALAR, LambdaFunctions.NAMES),
        JSON(Kind.SCALAR, JsonFunctions.NAMES),
        CSV(Kind.SCALAR, CsvFunctions.NAMES),
        VARIANT(Kind.SCALAR, VariantFunctions.NAMES),
        VARIANT_AGGREGATE(Kind.AGGREGATE, VariantFunctions.AGGREGATES),
        TRANSFORM(Kind.SCALAR, TransformFunctions.NAMES),
        SHAPE(Kind.SCALAR, ShapeFunctions.NAMES),
        SESSION(Kind.SCALAR, SessionFunctions.NAMES);

        private final Kind kind;
        private final String names;

        Family(Kind kind, String names) {
            this.kind = kind;
            this.names = " " + names + " ";
        }

        boolean writesText() {
            return this == JSON || this == CSV || this == VARIANT || this == FORMAT;
        }

        boolean takesMicroseconds() {
            return this == ARITHMETIC || this == TIME_WINDOW || name().startsWith("DATE");
        }
    }

    private Functions() {}

    /** @param name in lower case */
    public static Optional<Kind> kindOf(String name) {
        Family family = familyOf(name);
        return family == null ? Optional.empty() : Optional.of(family.kind);
    }

    /** The names of functions and operators, by family. */
    public static Map<String, List<String>> names() {
        Map<String, List<String>> names = new LinkedHashMap<>();
        for (Family family : Family.values()) {
            names.put(family.name(), List.of(family.names.strip().split(" +")));
        }
        return names;
    }

    public static List<String> allNames() {
        return names().values().stream().flatMap(List::stream).toList();
    }

    public static Typed resolve(Call call) {
        Family family = familyOf(call.name());
        if (family == null) {
            Optional<String> reason = RefusedFunctions.reasonFor(call.name());
            throw reason.isPresent()
                    ? call.unsupported(call.name() + ", which " + reason.get())
                    : call.error(
                            ErrorCode.UNRESOLVED_ROUTINE,
                            "Unknown function '" + call.name() + "'." + Names.suggestion(call.name(), allNames()));
        }
        if (family.takesMicroseconds()
                && call.values().stream()
                        .anyMatch(
                                value -> value.type() instanceof DataType.Extra && ExtraTypes.isNanos(value.type()))) {
            return NanoTimestamps.resolve(call);
        }
        if (family.writesText()
                && call.values().stream()
                        .anyMatch(value -> value.type().contains(part -> part instanceof DataType.Extra))) {
            ExtraCasts.uuidsAsText(call);
        }
        return Failures.deferred(resolve(family, call));
    }

    private static Typed resolve(Family family, Call call) {
        return switch (family) {
            case LOGIC -> LogicFunctions.resolve(call);
            case ARITHMETIC -> Arithmetic.resolve(call);
            case AGGREGATE -> AggregateFunctions.resolve(call);
            case STATISTICAL -> StatisticalFunctions.resolve(call);
            case WINDOW -> WindowFunctions.resolve(call);
            case GENERATOR -> Generators.resolve(call);
            case MATH -> MathFunctions.resolve(call);
            case BIT -> BitFunctions.resolve(call);
            case CAST -> Casts.resolve(call);
            case STRING -> StringFunctions.resolve(call);
            case PATTERN -> PatternFunctions.resolve(call);
            case BINARY -> BinaryFunctions.resolve(call);
            case FORMAT -> FormatFunctions.resolve(call);
            case HASH -> HashFunctions.resolve(call);
            case URL -> UrlFunctions.resolve(call);
            case DATE -> DateFunctions.resolve(call);
            case DATE_FIELD -> DateFields.resolve(call);
            case DATE_UNIT -> DateUnits.resolve(call);
            case DATE_CONSTRUCTOR -> DateConstructors.resolve(call);
            case DATE_PATTERN -> DatePatternFunctions.resolve(call);
            case INTERVAL -> IntervalFunctions.resolve(call);
            case TIME_WINDOW -> TimeWindowFunctions.resolve(call);
            case ARRAY -> ArrayFunctions.resolve(call);
            case MAP -> MapAndStructFunctions.resolve(call);
            case LAMBDA -> LambdaFunctions.resolve(call);
            case JSON -> JsonFunctions.resolve(call);
            case CSV -> CsvFunctions.resolve(call);
            case VARIANT, VARIANT_AGGREGATE -> VariantFunctions.resolve(call);
            case TRANSFORM -> TransformFunctions.resolve(call);
            case SHAPE -> ShapeFunctions.resolve(call);
            case SESSION -> SessionFunctions.resolve(call);
        };
    }

    private static @Nullable Family familyOf(String name) {
        for (Family family : Family.values()) {
            if (!name.isEmpty() && !name.contains(" ") && family.names.contains(" " + name + " ")) {
                return family;
            }
        }
        return null;
    }
}
