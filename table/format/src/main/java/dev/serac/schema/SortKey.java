package dev.serac.schema;

/** One key of a sort, with its column given by name. */
public record SortKey(Term term, boolean ascending, boolean nullsFirst) {
    @Override
    public String toString() {
        return term + (ascending ? " ASC" : " DESC") + (nullsFirst ? " NULLS FIRST" : " NULLS LAST");
    }
}
