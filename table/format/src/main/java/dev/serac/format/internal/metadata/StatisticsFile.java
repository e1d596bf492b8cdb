package dev.serac.format.internal.metadata;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A file of table or partition statistics.
 *
 * @param details the entry's other JSON fields, such as {@code blob-metadata}
 */
public record StatisticsFile(long snapshotId, String path, long sizeInBytes, Map<String, @Nullable Object> details) {}
