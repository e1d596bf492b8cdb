package dev.serac.maintenance;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Estimates the number of distinct values of columns, and records it for query planners as Theta sketches in a Puffin file. */
public interface ComputeTableStats {
    /**
     * What was written, and the estimates in it.
     *
     * @param statisticsFile null when the table has no snapshot
     * @param distinctValues by column name
     */
    record Result(@Nullable String statisticsFile, Map<String, Long> distinctValues) {
        public Result {
            distinctValues = Collections.unmodifiableMap(new LinkedHashMap<>(distinctValues));
        }
    }

    /** The current snapshot by default. */
    ComputeTableStats snapshot(long id);

    /** Every top-level primitive column by default. Dots lead into structs. */
    ComputeTableStats columns(String... names);

    Result execute();
}
