package dev.serac;

import dev.serac.schema.SortKey;
import dev.serac.schema.Term;

/** The definition of a table to create. */
public interface NewTable {
    NewTable partitionBy(Term... terms);

    NewTable sortBy(SortKey... keys);

    /** The required columns that tell one row from another, for upserts and change feeds. */
    NewTable identifiedBy(String... columns);

    NewTable property(String key, String value);

    NewTable location(String location);

    Table create();

    /** A replaced table keeps its history and its tags. */
    Table createOrReplace();
}
