package dev.serac.schema;

import dev.serac.error.InvalidInputException;

/**
 * How a partition or sort value follows from a column.
 *
 * @param name the spec's name without its parameter, such as {@code day} or {@code bucket}
 * @param parameter the number of buckets or the width to truncate to, and otherwise 0
 */
public record Transform(String name, int parameter) {
    public static final Transform IDENTITY = new Transform("identity", 0);
    public static final Transform YEAR = new Transform("year", 0);
    public static final Transform MONTH = new Transform("month", 0);
    public static final Transform DAY = new Transform("day", 0);
    public static final Transform HOUR = new Transform("hour", 0);
    public static final Transform VOID = new Transform("void", 0);

    public Transform {
        if ((name.equals("bucket") || name.equals("truncate")) && parameter < 1) {
            throw new InvalidInputException("The number in " + name + " must be positive, not " + parameter + ".");
        }
    }

    public static Transform bucket(int buckets) {
        return new Transform("bucket", buckets);
    }

    public static Transform truncate(int width) {
        return new Transform("truncate", width);
    }

    @Override
    public String toString() {
        return parameter == 0 ? name : name + "[" + parameter + "]";
    }

    // Written out, since making a record's own delays a first answer.
    @Override
    public boolean equals(Object other) {
        return other instanceof Transform that && name.equals(that.name) && parameter == that.parameter;
    }

    @Override
    public int hashCode() {
        return 31 * name.hashCode() + parameter;
    }
}
