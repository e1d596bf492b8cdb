package dev.serac.transfer.internal.plan;

import dev.serac.error.InvalidInputException;
import dev.serac.format.internal.value.Values;
import dev.serac.schema.Type;
import dev.serac.schema.Types;
import dev.serac.transfer.internal.value.Conversion;
import java.util.Collection;
import java.util.Locale;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Reconciles the types that several files give one column. */
final class StoredTypes {
    private static final int MOST_DIGITS = 38;

    private StoredTypes() {}

    /** Null when they have none in common. Each value is still checked on its way in. */
    static @Nullable Type common(Collection<Type> types, int formatVersion) {
        Type common = null;
        for (Type each : types) {
            Type type = formatVersion >= 3 || !Values.isNanos(each)
                    ? each
                    : Values.isZoned(each) ? Types.TIMESTAMPTZ : Types.TIMESTAMP;
            common = common == null ? type : common(common, type);
            if (common == null) {
                return null;
            }
        }
        return common;
    }

    /** A file that names no coordinate system of its own may be in any. */
    static void requireSameCoordinates(String column, Collection<Type> stored, Type target) {
        for (Type type : stored) {
            if (Values.isShape(target)
                    && !crsOf(type).equals(Types.DEFAULT_CRS)
                    && !isSame(crsOf(type), crsOf(target))) {
                throw new InvalidInputException(
                        "The column '" + column + "' has the type " + target + ", and a file's shapes are " + type
                                + ". An import converts no coordinates: load them into a column of their own type.");
            }
        }
    }

    private static String crsOf(Type type) {
        return type instanceof Type.Geometry shape
                ? shape.crs()
                : type instanceof Type.Geography shape ? shape.crs() : Types.DEFAULT_CRS;
    }

    /** Files hold longitude first whatever the system says, so EPSG:4326 is the default one. */
    private static boolean isSame(String one, String other) {
        UnaryOperator<String> plain =
                crs -> crs.toUpperCase(Locale.ROOT).replace("SRID:", "EPSG:").replace("EPSG:4326", Types.DEFAULT_CRS);
        return plain.apply(one).equals(plain.apply(other));
    }

    private static @Nullable Type common(Type one, Type other) {
        if (Conversion.holds(one, other) || Conversion.holds(other, one)) {
            return Conversion.holds(one, other) ? one : other;
        }
        Type.Decimal left = exact(one);
        Type.Decimal right = exact(other);
        if (left != null && right != null) {
            int scale = Math.max(left.scale(), right.scale());
            int whole = Math.max(left.precision() - left.scale(), right.precision() - right.scale());
            return Types.decimal(Math.min(MOST_DIGITS, whole + scale), scale);
        }
        if ((left != null || Values.isFloating(one)) && (right != null || Values.isFloating(other))) {
            return Types.DOUBLE;
        }
        return Values.isTimestamp(one) && Values.isTimestamp(other) && Values.isZoned(one) == Values.isZoned(other)
                ? (Values.isNanos(one) ? one : other)
                : null;
    }

    private static Type.@Nullable Decimal exact(Type type) {
        return switch (type.kind()) {
            case INT -> new Type.Decimal(10, 0);
            case LONG -> new Type.Decimal(19, 0);
            default -> type instanceof Type.Decimal decimal ? decimal : null;
        };
    }
}
