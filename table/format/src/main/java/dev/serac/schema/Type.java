package dev.serac.schema;

import static java.util.stream.Collectors.joining;

import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import dev.serac.format.internal.Limits;
import java.util.List;
import java.util.Locale;

/** An Iceberg type. {@link Types} makes them, and {@code toString} gives the spec's name. */
public sealed interface Type {
    /** The families of types. */
    enum Kind {
        UNKNOWN,
        BOOLEAN,
        INT,
        LONG,
        FLOAT,
        DOUBLE,
        DECIMAL,
        DATE,
        TIME,
        TIMESTAMP,
        TIMESTAMPTZ,
        TIMESTAMP_NS,
        TIMESTAMPTZ_NS,
        STRING,
        UUID,
        FIXED,
        BINARY,
        VARIANT,
        GEOMETRY,
        GEOGRAPHY,
        STRUCT,
        LIST,
        MAP
    }

    Kind kind();

    /** A struct's fields, a list's element, or a map's key and value. Other types have none. */
    default List<Field> children() {
        return List.of();
    }

    /** This nested type with other children. */
    default Type withChildren(List<Field> children) {
        return this;
    }

    default boolean isNested() {
        return kind() == Kind.STRUCT || kind() == Kind.LIST || kind() == Kind.MAP;
    }

    /** A type without parameters. */
    record Simple(Kind kind) implements Type {
        public Simple {
            switch (kind) {
                case DECIMAL, FIXED, GEOMETRY, GEOGRAPHY, STRUCT, LIST, MAP ->
                    throw new IllegalArgumentException(kind + " takes parameters");
                default -> {}
            }
        }

        @Override
        public String toString() {
            return kind.name().toLowerCase(Locale.ROOT);
        }
    }

    /** A fixed-point number. */
    record Decimal(int precision, int scale) implements Type {
        public Decimal {
            if (precision < 1 || precision > 38) {
                throw new InvalidInputException(
                        precision > 38 ? ErrorCode.DECIMAL_PRECISION_EXCEEDS_MAX_PRECISION : ErrorCode.INVALID_INPUT,
                        "A decimal's precision must be from 1 to 38, not " + precision + ".");
            }
        }

        @Override
        public Kind kind() {
            return Kind.DECIMAL;
        }

        @Override
        public String toString() {
            return "decimal(" + precision + ", " + scale + ")";
        }
    }

    /** Bytes of one length. */
    record Fixed(int length) implements Type {
        public Fixed {
            if (length < 1) {
                throw new InvalidInputException("The length of fixed must be positive, not " + length + ".");
            }
        }

        @Override
        public Kind kind() {
            return Kind.FIXED;
        }

        @Override
        public String toString() {
            return "fixed[" + length + "]";
        }
    }

    /** Shapes with straight edges, in the given coordinate reference system. */
    record Geometry(String crs) implements Type {
        @Override
        public Kind kind() {
            return Kind.GEOMETRY;
        }

        @Override
        public String toString() {
            return crs.equals(Types.DEFAULT_CRS) ? "geometry" : "geometry(" + crs + ")";
        }
    }

    /** Shapes on the globe, whose edges follow the given algorithm. */
    record Geography(String crs, String algorithm) implements Type {
        public Geography {
            List<String> known = List.of("spherical", "vincenty", "thomas", "andoyer", "karney");
            if (!known.contains(algorithm)) {
                throw new InvalidInputException(
                        "Unknown edge algorithm '" + algorithm + "'. Use one of " + known + ".");
            }
        }

        @Override
        public Kind kind() {
            return Kind.GEOGRAPHY;
        }

        @Override
        public String toString() {
            return crs.equals(Types.DEFAULT_CRS) && algorithm.equals("spherical")
                    ? "geography"
                    : "geography(" + crs + ", " + algorithm + ")";
        }
    }

    /** Named fields. */
    record Struct(List<Field> fields) implements Type {
        public Struct {
            fields = List.copyOf(fields);
            Limits.checkDepth(fields);
        }

        @Override
        public Kind kind() {
            return Kind.STRUCT;
        }

        @Override
        public List<Field> children() {
            return fields;
        }

        @Override
        public Type withChildren(List<Field> children) {
            return new Struct(children);
        }

        @Override
        public String toString() {
            return fields.stream()
                    .map(field -> field.name() + ": " + field.type())
                    .collect(joining(", ", "struct<", ">"));
        }
    }

    /** A list, whose child is named {@code element}. */
    record ListOf(Field element) implements Type {
        public ListOf {
            Limits.checkDepth(List.of(element));
        }

        @Override
        public Kind kind() {
            return Kind.LIST;
        }

        @Override
        public List<Field> children() {
            return List.of(element);
        }

        @Override
        public Type withChildren(List<Field> children) {
            return new ListOf(children.get(0));
        }

        @Override
        public String toString() {
            return "list<" + element.type() + ">";
        }
    }

    /** A map, whose children are named {@code key} and {@code value}. */
    record MapOf(Field key, Field value) implements Type {
        public MapOf {
            Limits.checkDepth(List.of(key, value));
        }

        @Override
        public Kind kind() {
            return Kind.MAP;
        }

        @Override
        public List<Field> children() {
            return List.of(key, value);
        }

        @Override
        public Type withChildren(List<Field> children) {
            return new MapOf(children.get(0), children.get(1));
        }

        @Override
        public String toString() {
            return "map<" + key.type() + ", " + value.type() + ">";
        }
    }
}
