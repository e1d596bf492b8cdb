package dev.serac.core.internal.data;

import dev.serac.format.internal.metrics.ColumnStats;
import java.util.List;
import java.util.Map;

/** What is known of a file's rows. Statistics are by field id. */
public record FileSummary(long recordCount, List<Long> splitOffsets, Map<Integer, ColumnStats> statistics) {}
