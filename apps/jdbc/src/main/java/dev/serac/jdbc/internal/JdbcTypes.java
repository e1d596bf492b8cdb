package dev.serac.jdbc.internal;

import dev.serac.dialect.internal.syntax.TypeSyntax;
import dev.serac.format.internal.value.Values;
import dev.serac.schema.Type;
import dev.serac.schema.Types;
import dev.serac.sql.internal.Outcome;
import java.math.BigDecimal;
import java.sql.Array;
import java.sql.DatabaseMetaData;
import java.sql.Date;
import java.sql.JDBCType;
import java.sql.SQLException;
import java.sql.Struct;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.OffsetDateTime;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Iceberg's types in JDBC's terms. */
final class JdbcTypes {
    private JdbcTypes() {}

    static int code(Type type) {
        JDBCType nearest = switch (type.kind()) {
            case UNKNOWN -> JDBCType.NULL;
            case BOOLEAN -> JDBCType.BOOLEAN;
            case INT -> JDBCType.INTEGER;
            case LONG -> JDBCType.BIGINT;
            case FLOAT -> JDBCType.REAL;
            case DOUBLE -> JDBCType.DOUBLE;
            case DECIMAL -> JDBCType.DECIMAL;
            case DATE -> JDBCType.DATE;
            case TIME -> JDBCType.TIME;
            case TIMESTAMP, TIMESTAMP_NS -> JDBCType.TIMESTAMP;
            case TIMESTAMPTZ, TIMESTAMPTZ_NS -> JDBCType.TIMESTAMP_WITH_TIMEZONE;
            case STRING -> JDBCType.VARCHAR;
            case FIXED -> JDBCType.BINARY;
            case BINARY, GEOMETRY, GEOGRAPHY -> JDBCType.VARBINARY;
            case UUID, VARIANT, MAP -> JDBCType.OTHER;
            case STRUCT -> JDBCType.STRUCT;
            case LIST -> JDBCType.ARRAY;
        };
        return nearest.getVendorTypeNumber();
    }

    /** Tools add a size and a scale themselves. */
    static String name(Type type) {
        return type instanceof Type.Decimal || type instanceof Type.Fixed
                ? type.kind().name()
                : TypeSyntax.spell(type);
    }

    /** What {@code getObject} gives. */
    static Class<?> classOf(Type type) {
        return switch (type.kind()) {
            case UNKNOWN -> Object.class;
            case BOOLEAN -> Boolean.class;
            case INT -> Integer.class;
            case LONG -> Long.class;
            case FLOAT -> Float.class;
            case DOUBLE -> Double.class;
            case DECIMAL -> BigDecimal.class;
            case DATE -> Date.class;
            case TIME -> Time.class;
            case TIMESTAMP, TIMESTAMP_NS -> Timestamp.class;
            case TIMESTAMPTZ, TIMESTAMPTZ_NS -> OffsetDateTime.class;
            case STRING, VARIANT -> String.class;
            case UUID -> UUID.class;
            case FIXED, BINARY, GEOMETRY, GEOGRAPHY -> byte[].class;
            case STRUCT -> Struct.class;
            case LIST -> Array.class;
            case MAP -> Map.class;
        };
    }

    /** Digits, characters or bytes. */
    static int size(Type type) {
        return switch (type.kind()) {
            case UNKNOWN, STRUCT, LIST, MAP -> 0;
            case BOOLEAN -> 1;
            case INT, DATE -> 10;
            case LONG -> 19;
            case FLOAT -> 9;
            case DOUBLE -> 17;
            case DECIMAL -> ((Type.Decimal) type).precision();
            case TIME -> 9 + scale(type);
            case TIMESTAMP, TIMESTAMP_NS -> 20 + scale(type);
            case TIMESTAMPTZ, TIMESTAMPTZ_NS -> 26 + scale(type);
            case UUID -> 36;
            case FIXED -> ((Type.Fixed) type).length();
            case STRING, VARIANT, BINARY, GEOMETRY, GEOGRAPHY -> Integer.MAX_VALUE;
        };
    }

    static int scale(Type type) {
        if (type instanceof Type.Decimal decimal) {
            return decimal.scale();
        }
        return Values.isNanos(type) ? 9 : Values.isTimestamp(type) || type.kind() == Type.Kind.TIME ? 6 : 0;
    }

    static boolean isNumber(Type type) {
        return Number.class.isAssignableFrom(classOf(type));
    }

    /** The rows of {@code getTypeInfo}. */
    static Stream<List<@Nullable Object>> described() {
        return Stream.of(
                        Types.BOOLEAN,
                        Types.INT,
                        Types.LONG,
                        Types.FLOAT,
                        Types.DOUBLE,
                        Types.decimal(38, 38),
                        Types.DATE,
                        Types.TIME,
                        Types.TIMESTAMP,
                        Types.TIMESTAMP_NS,
                        Types.TIMESTAMPTZ,
                        Types.TIMESTAMPTZ_NS,
                        Types.STRING,
                        Types.UUID,
                        Types.fixed(Integer.MAX_VALUE),
                        Types.BINARY,
                        Types.VARIANT,
                        Types.GEOMETRY,
                        Types.GEOGRAPHY,
                        Types.struct(),
                        Types.list(Types.UNKNOWN),
                        Types.map(Types.UNKNOWN, Types.UNKNOWN))
                .sorted(Comparator.comparingInt(JdbcTypes::code))
                .map(JdbcTypes::description);
    }

    private static List<@Nullable Object> description(Type type) {
        String name = type.isNested() ? name(type).split("<")[0] : name(type);
        boolean quoted = !(isNumber(type) || type.isNested() || type.equals(Types.BOOLEAN));
        String prefix = classOf(type).equals(byte[].class) ? "X'" : "'";
        return Outcome.row(
                name,
                code(type),
                size(type),
                quoted ? prefix : null,
                quoted ? "'" : null,
                type instanceof Type.Decimal ? "precision,scale" : type instanceof Type.Fixed ? "length" : null,
                DatabaseMetaData.typeNullable,
                type.equals(Types.STRING),
                type.equals(Types.STRING) ? DatabaseMetaData.typeSearchable : DatabaseMetaData.typePredBasic,
                false,
                false,
                false,
                name,
                type instanceof Type.Decimal ? 0 : scale(type),
                scale(type),
                null,
                null,
                isNumber(type) ? 10 : null);
    }

    static void refuseTypeMap(@Nullable Map<String, Class<?>> classes) throws SQLException {
        if (classes != null && !classes.isEmpty()) {
            throw SqlStates.unsupported("mapping types to classes");
        }
    }
}
