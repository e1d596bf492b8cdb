package dev.serac.dialect.internal.type;

import static dev.serac.dialect.internal.type.DataType.Simple.BIGINT;
import static dev.serac.dialect.internal.type.DataType.Simple.BINARY;
import static dev.serac.dialect.internal.type.DataType.Simple.BOOLEAN;
import static dev.serac.dialect.internal.type.DataType.Simple.DATE;
import static dev.serac.dialect.internal.type.DataType.Simple.DOUBLE;
import static dev.serac.dialect.internal.type.DataType.Simple.FLOAT;
import static dev.serac.dialect.internal.type.DataType.Simple.INT;
import static dev.serac.dialect.internal.type.DataType.Simple.STRING;
import static dev.serac.dialect.internal.type.DataType.Simple.TIME;
import static dev.serac.dialect.internal.type.DataType.Simple.TIMESTAMP;
import static dev.serac.dialect.internal.type.DataType.Simple.TIMESTAMP_NTZ;
import static dev.serac.dialect.internal.type.DataType.Simple.VARIANT;
import static dev.serac.dialect.internal.type.DataType.Simple.VOID;

import dev.serac.schema.Field;
import dev.serac.schema.Type;
import dev.serac.schema.Types;
import java.util.List;
import java.util.UUID;

/** Between the types of tables and those of SQL. */
public final class IcebergTypes {
    private IcebergTypes() {}

    public static DataType toSql(Type type) {
        List<Field> children = type.children();
        return switch (type.kind()) {
            case UNKNOWN -> VOID;
            case BOOLEAN -> BOOLEAN;
            case INT -> INT;
            case LONG -> BIGINT;
            case FLOAT -> FLOAT;
            case DOUBLE -> DOUBLE;
            case DECIMAL -> new DataType.Decimal(((Type.Decimal) type).precision(), ((Type.Decimal) type).scale());
            case DATE -> DATE;
            case TIME -> TIME;
            case TIMESTAMP -> TIMESTAMP_NTZ;
            case TIMESTAMPTZ -> TIMESTAMP;
            case STRING -> STRING;
            case FIXED, BINARY -> BINARY;
            case VARIANT -> VARIANT;
            case TIMESTAMP_NS, TIMESTAMPTZ_NS, UUID, GEOMETRY, GEOGRAPHY -> new DataType.Extra(type);
            case STRUCT ->
                new DataType.Struct(children.stream().map(IcebergTypes::toSql).toList());
            case LIST -> new DataType.ArrayOf(toSql(children.get(0).type()));
            case MAP ->
                new DataType.MapOf(
                        toSql(children.get(0).type()), toSql(children.get(1).type()));
        };
    }

    public static DataType.Member toSql(Field field) {
        return new DataType.Member(field.name(), toSql(field.type()));
    }

    public static Field toIceberg(DataType.Member column) {
        return Field.optional(column.name(), toIceberg(column.type()));
    }

    /** The nearest type that holds every value. Iceberg has no intervals, so those are text. */
    public static Type toIceberg(DataType type) {
        if (type instanceof DataType.Simple simple) {
            return switch (simple) {
                case VOID -> Types.UNKNOWN;
                case BOOLEAN -> Types.BOOLEAN;
                case TINYINT, SMALLINT, INT -> Types.INT;
                case BIGINT -> Types.LONG;
                case FLOAT -> Types.FLOAT;
                case DOUBLE -> Types.DOUBLE;
                case STRING, INTERVAL -> Types.STRING;
                case BINARY -> Types.BINARY;
                case DATE -> Types.DATE;
                case TIME -> Types.TIME;
                case TIMESTAMP -> Types.TIMESTAMPTZ;
                case TIMESTAMP_NTZ -> Types.TIMESTAMP;
                case VARIANT -> Types.VARIANT;
            };
        } else if (type instanceof DataType.Decimal decimal) {
            return Types.decimal(decimal.precision(), decimal.scale());
        } else if (type instanceof DataType.ArrayOf array) {
            return Types.list(toIceberg(array.element()));
        } else if (type instanceof DataType.MapOf map) {
            return Types.map(toIceberg(map.key()), toIceberg(map.value()));
        } else if (type instanceof DataType.Struct struct) {
            return new Type.Struct(
                    struct.members().stream().map(IcebergTypes::toIceberg).toList());
        }
        return type instanceof DataType.Extra extra ? extra.iceberg() : Types.STRING;
    }
}
