package dev.serac.format.internal.manifest;

import dev.serac.format.internal.avro.AvroInput;
import dev.serac.format.internal.avro.AvroOutput;
import dev.serac.format.internal.expr.ValueRange;
import dev.serac.format.internal.metrics.Metrics;
import dev.serac.format.internal.metrics.SortedIdMap;
import dev.serac.format.internal.value.Bytes;
import dev.serac.schema.Field;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Walks some columns of a {@link PackedManifest}. A cell holds what one entry knows of one field: a flag for each statistic, and then
 * those that are there. It is empty when none is.
 */
final class PackedStatistics {
    private static final int VALUES = 1;
    private static final int NULLS = 2;
    private static final int NANS = 4;
    private static final int LOWER = 8;
    private static final int UPPER = 16;
    private static final int SIZE = 32;

    private final int[] fieldIds;
    private final AvroInput[] columns;
    private final int[] cellStarts;
    private final int[] cellEnds;
    private final SortedIdMap.Builder<Long> values = new SortedIdMap.Builder<>();
    private final SortedIdMap.Builder<Long> nulls = new SortedIdMap.Builder<>();
    private final SortedIdMap.Builder<Long> nans = new SortedIdMap.Builder<>();
    private final SortedIdMap.Builder<Bytes> lower = new SortedIdMap.Builder<>();
    private final SortedIdMap.Builder<Bytes> upper = new SortedIdMap.Builder<>();
    private final SortedIdMap.Builder<Long> sizes = new SortedIdMap.Builder<>();

    /** @param shown in the order of their field ids */
    PackedStatistics(List<PackedManifest.Column> shown) {
        fieldIds = new int[shown.size()];
        columns = new AvroInput[shown.size()];
        cellStarts = new int[shown.size()];
        cellEnds = new int[shown.size()];
        for (int i = 0; i < shown.size(); i++) {
            fieldIds[i] = shown.get(i).fieldId();
            columns[i] = new AvroInput(shown.get(i).cells().array());
        }
    }

    static void write(AvroOutput cell, Metrics metrics, int fieldId) {
        Long values = metrics.valueCounts().get(fieldId);
        Long nulls = metrics.nullCounts().get(fieldId);
        Long nans = metrics.nanCounts().get(fieldId);
        Bytes lower = metrics.lowerBounds().get(fieldId);
        Bytes upper = metrics.upperBounds().get(fieldId);
        Long size = metrics.columnSizes().get(fieldId);
        int flags = flag(values, VALUES)
                | flag(nulls, NULLS)
                | flag(nans, NANS)
                | flag(lower, LOWER)
                | flag(upper, UPPER)
                | flag(size, SIZE);
        if (flags != 0) {
            cell.writeLong(flags);
            writeIfKnown(cell, values);
            writeIfKnown(cell, nulls);
            writeIfKnown(cell, nans);
            writeIfKnown(cell, lower);
            writeIfKnown(cell, upper);
            writeIfKnown(cell, size);
        }
    }

    void next() {
        for (int i = 0; i < columns.length; i++) {
            AvroInput in = columns[i];
            in.seek(cellEnds[i]);
            int length = in.readInt();
            cellStarts[i] = in.position();
            cellEnds[i] = cellStarts[i] + length;
        }
    }

    ValueRange range(Field field) {
        int column = Arrays.binarySearch(fieldIds, field.id());
        if (column < 0) {
            return Metrics.NONE.range(field);
        }
        AvroInput in = columns[column];
        int flags = openCell(column);
        return Metrics.range(
                field.type(),
                (flags & VALUES) == 0 ? -1 : in.readLong(),
                (flags & NULLS) == 0 ? -1 : in.readLong(),
                (flags & NANS) == 0 ? -1 : in.readLong(),
                (flags & LOWER) == 0 ? null : in.readBytes(),
                (flags & UPPER) == 0 ? null : in.readBytes());
    }

    Metrics metrics() {
        if (columns.length == 0) {
            return Metrics.NONE;
        }
        for (int column = 0; column < columns.length; column++) {
            AvroInput in = columns[column];
            int id = fieldIds[column];
            int flags = openCell(column);
            if ((flags & VALUES) != 0) {
                values.put(id, in.readLong());
            }
            if ((flags & NULLS) != 0) {
                nulls.put(id, in.readLong());
            }
            if ((flags & NANS) != 0) {
                nans.put(id, in.readLong());
            }
            if ((flags & LOWER) != 0) {
                lower.put(id, Bytes.wrap(in.readBytes()));
            }
            if ((flags & UPPER) != 0) {
                upper.put(id, Bytes.wrap(in.readBytes()));
            }
            if ((flags & SIZE) != 0) {
                sizes.put(id, in.readLong());
            }
        }
        return new Metrics(sizes.drain(), values.drain(), nulls.drain(), nans.drain(), lower.drain(), upper.drain());
    }

    /** Gives the cell's flags. */
    private int openCell(int column) {
        columns[column].seek(cellStarts[column]);
        return cellStarts[column] == cellEnds[column] ? 0 : columns[column].readInt();
    }

    private static int flag(@Nullable Object statistic, int flag) {
        return statistic == null ? 0 : flag;
    }

    private static void writeIfKnown(AvroOutput cell, @Nullable Long count) {
        if (count != null) {
            cell.writeLong(count);
        }
    }

    private static void writeIfKnown(AvroOutput cell, @Nullable Bytes bound) {
        if (bound != null) {
            cell.writeBytes(bound.array());
        }
    }
}
