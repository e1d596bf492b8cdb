package dev.serac.pages.internal.file;

import dev.serac.format.internal.metadata.TableProperties;
import java.util.Map;
import java.util.Optional;

/**
 * How large the row groups of new files are. Parquet files are read and rewritten a row group at a time.
 *
 * @param rows of a full one
 * @param plainBytes of a full one, before compression
 * @param mostStoredBytes the size of one that is left as it is
 */
public record RowGroupSizes(int rows, long plainBytes, long mostStoredBytes) {
    /** DuckDB's. It reads a row group on one thread. */
    private static final int USUAL_ROWS = 122_880;

    private static final int MOST_ROWS = 10_000_000;

    /** A file ends only between row groups, so they must be small beside it. */
    private static final int IN_A_FILE = 8;

    /** One with so many bytes is read at full speed, however few rows it has. */
    private static final long SOUND_BYTES = 16 << 20;

    /** Narrow rows make longer row groups, up to so many bytes, since each has dictionaries of its own. */
    private static final long NARROW_BYTES = 6 << 20;

    private static final int MOST_WIDENING = 4;

    public static RowGroupSizes of(Map<String, String> properties, long targetFileSize) {
        Optional<Long> stated = TableProperties.PARQUET_ROW_GROUP_SIZE.find(properties);
        long bytes = stated.orElse(TableProperties.PARQUET_ROW_GROUP_SIZE.defaultValue());
        return new RowGroupSizes(
                stated.isPresent() ? MOST_ROWS : USUAL_ROWS,
                Math.max(1, Math.min(bytes, targetFileSize / IN_A_FILE)),
                (long) Math.min(1.5 * bytes, targetFileSize / 3.0));
    }

    /** How many full row groups some rows make. */
    public double fill(long count, double bytes) {
        return Math.max((double) count / rows, bytes / plainBytes);
    }

    /** From 0 to 1. A row group is large enough at a half. */
    public double soundness(long count, double bytes) {
        return Math.min(1, Math.max(fill(count, bytes), rows == USUAL_ROWS ? bytes / (2 * SOUND_BYTES) : 0));
    }

    /** Into how many equal row groups some rows are cut. */
    public int piecesFor(long count, double bytes) {
        double byRows = (double) count / rows;
        double wanted = Math.max(byRows / MOST_WIDENING, Math.min(byRows, bytes / NARROW_BYTES));
        return (int) Math.max(1, Math.min(count, Math.max(Math.round(wanted), (long) Math.ceil(bytes / plainBytes))));
    }
}
