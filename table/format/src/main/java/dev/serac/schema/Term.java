package dev.serac.schema;

/** A transform of a column that is given by name: what a table is partitioned or sorted by. */
public record Term(Transform transform, String column) {
    public static Term identity(String column) {
        return new Term(Transform.IDENTITY, column);
    }

    public static Term year(String column) {
        return new Term(Transform.YEAR, column);
    }

    public static Term month(String column) {
        return new Term(Transform.MONTH, column);
    }

    public static Term day(String column) {
        return new Term(Transform.DAY, column);
    }

    public static Term hour(String column) {
        return new Term(Transform.HOUR, column);
    }

    public static Term bucket(int buckets, String column) {
        return new Term(Transform.bucket(buckets), column);
    }

    public static Term truncate(int width, String column) {
        return new Term(Transform.truncate(width), column);
    }

    /** Smallest first, after the nulls. */
    public SortKey ascending() {
        return new SortKey(this, true, true);
    }

    /** Largest first, before the nulls. */
    public SortKey descending() {
        return new SortKey(this, false, false);
    }

    /** The term as SQL spells it. */
    @Override
    public String toString() {
        if (transform.equals(Transform.IDENTITY)) {
            return column;
        }
        return transform.name() + "(" + (transform.parameter() == 0 ? "" : transform.parameter() + ", ") + column + ")";
    }
}
