package dev.serac;

import dev.serac.data.Filter;
import java.time.Instant;
import java.util.stream.Stream;

/** A read of a table. It is immutable: each method gives a new scan. */
public interface TableScan {
    /** Top-level columns, and metadata columns such as {@code _file} and {@code _row_id}. */
    TableScan select(String... columns);

    /** Adds to any earlier filter. */
    TableScan where(Filter filter);

    TableScan atSnapshot(long snapshotId);

    TableScan atTime(Instant time);

    /** At a branch or tag. */
    TableScan atRef(String name);

    /** The caller closes it. */
    Result rows();

    /** The locations of the data files that may hold matching rows. */
    Stream<String> files();
}
