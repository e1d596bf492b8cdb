package dev.serac.dialect.internal.type;

import static java.util.stream.Collectors.joining;

import dev.serac.schema.Type;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A type of Spark's SQL. Its text is Spark's own, as in {@code array<decimal(9,2)>}. Every value may be NULL. */
public sealed interface DataType extends Expected {
    /** A type without parameters. {@code INTERVAL} has months, days and microseconds apart. */
    enum Simple implements DataType {
        VOID,
        BOOLEAN,
        TINYINT,
        SMALLINT,
        INT,
        BIGINT,
        FLOAT,
        DOUBLE,
        STRING,
        BINARY,
        DATE,
        TIME,
        TIMESTAMP,
        TIMESTAMP_NTZ,
        INTERVAL,
        VARIANT;

        @Override
        public String toString() {
            return this == TIME ? "time(6)" : name().toLowerCase(Locale.ROOT);
        }
    }

    record Decimal(int precision, int scale) implements DataType {
        public static final int MOST_DIGITS = 38;

        /** The type with these digits, as far as 38 allow. */
        public static Decimal bounded(int precision, int scale) {
            return new Decimal(Math.min(precision, MOST_DIGITS), Math.min(scale, MOST_DIGITS));
        }

        /** The type of a result that needs these digits. Beyond 38, the fraction gives way, down to six digits. */
        public static Decimal adjusted(int precision, int scale) {
            return precision <= MOST_DIGITS
                    ? new Decimal(precision, scale)
                    : new Decimal(MOST_DIGITS, Math.max(MOST_DIGITS - (precision - scale), Math.min(scale, 6)));
        }

        public int wholeDigits() {
            return precision - scale;
        }

        @Override
        public String toString() {
            return "decimal(" + precision + "," + scale + ")";
        }

        // Written out, since making a record's own delays a first answer.
        @Override
        public boolean equals(Object other) {
            return other instanceof Decimal that && precision == that.precision && scale == that.scale;
        }

        @Override
        public int hashCode() {
            return 31 * precision + scale;
        }
    }

    /** An interval of months, or of microseconds, that shows the units from {@code first} to {@code last}. */
    record Interval(IntervalUnit first, IntervalUnit last) implements DataType {
        public static final Interval YEAR_TO_MONTH = new Interval(IntervalUnit.YEAR, IntervalUnit.MONTH);
        public static final Interval DAY_TO_SECOND = new Interval(IntervalUnit.DAY, IntervalUnit.SECOND);

        public boolean countsMonths() {
            return first.countsMonths();
        }

        /** The type of the same kind with all of its units. */
        public Interval widest() {
            return countsMonths() ? YEAR_TO_MONTH : DAY_TO_SECOND;
        }

        public String units() {
            return first == last ? first.name() : first + " TO " + last;
        }

        @Override
        public String toString() {
            return "interval " + units().toLowerCase(Locale.ROOT);
        }
    }

    record ArrayOf(DataType element) implements DataType {
        @Override
        public String toString() {
            return "array<" + element + ">";
        }
    }

    record MapOf(DataType key, DataType value) implements DataType {
        /** The type of {@code map_entries}. */
        public ArrayOf entries() {
            return new ArrayOf(new Struct(List.of(new Member("key", key), new Member("value", value))));
        }

        @Override
        public String toString() {
            return "map<" + key + "," + value + ">";
        }
    }

    record Struct(List<Member> members) implements DataType {
        public List<String> names() {
            return members.stream().map(Member::name).toList();
        }

        @Override
        public String toString() {
            return members.stream()
                    .map(member -> member.name() + ":" + member.type())
                    .collect(joining(",", "struct<", ">"));
        }
    }

    /** A field of a struct, or a column of a result. */
    record Member(String name, DataType type) {}

    /** A type of Iceberg that Spark lacks: UUIDs, nanosecond timestamps and shapes. */
    record Extra(Type iceberg) implements DataType {
        @Override
        public String toString() {
            return iceberg.toString();
        }
    }

    default boolean isIntegral() {
        return this == Simple.TINYINT || this == Simple.SMALLINT || this == Simple.INT || this == Simple.BIGINT;
    }

    default boolean isFloating() {
        return this == Simple.FLOAT || this == Simple.DOUBLE;
    }

    default boolean isNumeric() {
        return isIntegral() || isFloating() || this instanceof Decimal;
    }

    default boolean isTimestamp() {
        return this == Simple.TIMESTAMP || this == Simple.TIMESTAMP_NTZ;
    }

    default boolean isDateOrTimestamp() {
        return this == Simple.DATE || isTimestamp();
    }

    default boolean isNested() {
        return this instanceof ArrayOf || this instanceof MapOf || this instanceof Struct;
    }

    /** An array's element, a map's key and value, or a struct's members. */
    default List<DataType> parts() {
        if (this instanceof Struct struct) {
            return struct.members.stream().map(Member::type).toList();
        }
        return this instanceof ArrayOf array
                ? List.of(array.element)
                : this instanceof MapOf map ? List.of(map.key, map.value) : List.of();
    }

    default DataType withParts(List<DataType> parts) {
        if (this instanceof Struct struct) {
            return new Struct(IntStream.range(0, parts.size())
                    .mapToObj(i -> new Member(struct.members.get(i).name, parts.get(i)))
                    .toList());
        }
        return this instanceof ArrayOf
                ? new ArrayOf(parts.get(0))
                : this instanceof MapOf ? new MapOf(parts.get(0), parts.get(1)) : this;
    }

    /** Whether the other type is nested in the same way, with as many parts. */
    default boolean isShapedLike(DataType other) {
        return isNested()
                && getClass() == other.getClass()
                && parts().size() == other.parts().size();
    }

    /** Whether this type, or a part at any depth, passes the test. */
    default boolean contains(Predicate<DataType> test) {
        return test.test(this) || parts().stream().anyMatch(part -> part.contains(test));
    }

    default boolean isOrderable() {
        return !contains(type -> type instanceof MapOf || type == Simple.VARIANT || type == Simple.INTERVAL);
    }

    /** As SQL and the names of columns spell it, in capitals. */
    default String sql() {
        if (this instanceof Struct struct) {
            return struct.members.stream()
                    .map(member -> member.name + ": " + member.type.sql())
                    .collect(joining(", ", "STRUCT<", ">"));
        }
        return isNested()
                ? parts().stream()
                        .map(DataType::sql)
                        .collect(joining(", ", this instanceof MapOf ? "MAP<" : "ARRAY<", ">"))
                : toString().toUpperCase(Locale.ROOT);
    }

    @Override
    default boolean accepts(DataType given) {
        return equals(given);
    }

    @Override
    default @Nullable DataType castTarget(DataType given) {
        if (given == Simple.STRING) {
            return isNested() || this == Simple.INTERVAL ? null : this;
        }
        // Spark reads a UUID as text.
        return given.isAssignableTo(this) || (this == Simple.BINARY && ExtraTypes.isUuid(given)) ? this : null;
    }

    /** Whether a value of this type may be stored in a column of the other. It may still fail to fit. */
    default boolean isAssignableTo(DataType column) {
        if (isShapedLike(column)) {
            return IntStream.range(0, parts().size())
                    .allMatch(i -> parts().get(i).isAssignableTo(column.parts().get(i)));
        }
        return equals(column)
                || this == Simple.VOID
                || (isNumeric() && column.isNumeric())
                || (!isNested() && column == Simple.STRING)
                || (isDateOrTimestamp() && column.isDateOrTimestamp())
                || (this instanceof Interval from
                        && column instanceof Interval to
                        && from.countsMonths() == to.countsMonths());
    }
}
