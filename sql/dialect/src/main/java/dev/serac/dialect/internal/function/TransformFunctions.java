package dev.serac.dialect.internal.function;

import static dev.serac.dialect.internal.type.DataType.Simple.DATE;
import static dev.serac.dialect.internal.type.DataType.Simple.INT;
import static dev.serac.dialect.internal.type.DataType.Simple.SMALLINT;
import static dev.serac.dialect.internal.type.DataType.Simple.STRING;
import static dev.serac.dialect.internal.type.DataType.Simple.TINYINT;
import static dev.serac.dialect.internal.type.DataType.Simple.VOID;

import dev.serac.dialect.internal.type.DataType;
import dev.serac.dialect.internal.type.IcebergTypes;
import dev.serac.dialect.internal.typed.Structs;
import dev.serac.dialect.internal.typed.Typed;
import dev.serac.engine.internal.sql.Sql;
import dev.serac.engine.internal.sql.TransformSql;
import dev.serac.error.ErrorCode;
import dev.serac.format.internal.schema.Transforms;
import dev.serac.schema.Transform;
import dev.serac.schema.Type;
import dev.serac.schema.Types;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** Iceberg's functions in the namespace {@code system}, which give the values of partition transforms. */
final class TransformFunctions {
    static final String NAMES =
            "system.bucket system.truncate system.years system.months system.days system.hours system.iceberg_version";

    /** The release of Apache Iceberg whose SQL Serac follows. */
    private static final String ICEBERG_RELEASE = "1.12.0";

    private TransformFunctions() {}

    static Typed resolve(Call call) {
        return switch (call.name()) {
            case "system.bucket" -> sized(call, "bucket");
            case "system.truncate" -> sized(call, "truncate");
            case "system.years" -> of(call.count(1, 1), Transform.YEAR);
            case "system.months" -> of(call.count(1, 1), Transform.MONTH);
            case "system.days" -> of(call.count(1, 1), Transform.DAY);
            case "system.hours" -> of(call.count(1, 1), Transform.HOUR);
            case "system.iceberg_version" -> {
                call.takes();
                yield Typed.Literal.of(ICEBERG_RELEASE);
            }
            default -> throw call.notOfFamily();
        };
    }

    private static Typed sized(Call call, String name) {
        if (!call.count(2, 2).type(0).isIntegral() && call.type(0) != VOID) {
            throw call.mismatch("its argument 1 must be a whole number");
        }
        if (call.expect(0, INT).isConstant(0) && call.constant(0) instanceof Long size) {
            if (size < 1) {
                throw call.error(
                        ErrorCode.INVALID_PARAMETER_VALUE,
                        "The number in " + call.name() + " must be positive, not " + size + ".");
            }
            return of(call, new Transform(name, size.intValue()));
        }
        Type source = source(call, new Transform(name, 1));
        DataType type = name.equals("bucket") ? INT : call.type(1);
        if (!TableValues.isPlain(call.type(1))) {
            throw call.mismatch("for the type " + call.type(1) + ", its argument 1 must be a constant");
        }
        return call.java(type, values -> apply(new Transform(name, values.integer(0)), source, type, values.value(1)));
    }

    /** A filter on the transform of a column, or of a member of one, chooses files. */
    private static Typed of(Call call, Transform transform) {
        Typed result = computed(call, transform);
        Typed value = call.get(call.size() - 1);
        return Structs.isColumnOrMember(value) && value.type() != VOID
                ? Typed.sql(result.type(), TransformSql.marked(transform, "{0}", "{type}", "{1}"), result, value)
                : result;
    }

    private static Typed computed(Call call, Transform transform) {
        Typed value = call.get(call.size() - 1);
        boolean truncates = Transforms.kindOf(transform) == Transforms.Kind.TRUNCATE;
        DataType type = truncates ? value.type() : transform.equals(Transform.DAY) ? DATE : INT;
        if (value.type() == VOID) {
            return call.cast(value, type);
        }
        Type source = source(call, transform);
        if (TableValues.isPlain(value.type()) && (value instanceof Typed.Literal || (truncates && type != STRING))) {
            return call.java(type, values -> apply(transform, source, type, values.value(values.size() - 1)));
        }
        String key = TransformSql.sortKey(transform, source, "{0}");
        return Typed.sql(
                type,
                type == DATE ? Sql.fromPlain(Types.DATE, key) : truncates ? key : Sql.cast(key, Types.INT),
                value);
    }

    /** The type of the last argument, which the transform must take. */
    private static Type source(Call call, Transform transform) {
        DataType type = call.type(call.size() - 1);
        Type source = IcebergTypes.toIceberg(type);
        if (!Transforms.accepts(transform, source) || (source.equals(Types.STRING) && type != STRING)) {
            throw call.mismatch("the transform " + transform.name() + " cannot take the type " + type);
        }
        return source;
    }

    /** As in Spark, an integer that is truncated below its type's range wraps round, and such a decimal is NULL. */
    private static @Nullable Object apply(Transform transform, Type source, DataType type, Object value) {
        Object result = Transforms.apply(transform, source, TableValues.internal(source, value));
        if (result instanceof Integer number && (type == TINYINT || type == SMALLINT)) {
            return type == TINYINT ? number.byteValue() : number.shortValue();
        }
        return result instanceof BigDecimal number && number.precision() > ((DataType.Decimal) type).precision()
                ? null
                : result;
    }
}
