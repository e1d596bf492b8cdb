package dev.serac.rows.internal.file;

import java.util.List;
import java.util.Map;

/**
 * How a file is laid out.
 *
 * @param splitOffsets where row groups or stripes start; none for Avro, which splits anywhere
 * @param columnSizes bytes on disk by the names that lead to a field of {@link RowSource#fields}
 */
public record FileBlocks(List<Long> splitOffsets, Map<List<String>, Long> columnSizes) {
    public static final FileBlocks NONE = new FileBlocks(List.of(), Map.of());
}
