package dev.serac.pages.internal;

import dev.serac.pages.internal.chunk.ChunkWriter;
import dev.serac.pages.internal.chunk.PageCodec;
import dev.serac.pages.internal.column.ColumnBuffer;
import dev.serac.pages.internal.column.ColumnPage;
import dev.serac.pages.internal.column.Leaf;
import dev.serac.pages.internal.column.UnsuitablePagesException;
import dev.serac.pages.internal.file.SourceGroup;
import java.util.List;

/** Reads one leaf of some stored row groups, whose rows are numbered through all of them. */
record LeafReader(List<SourceGroup> sources, int index, Leaf leaf, PageCodec codec, PageWorkers workers) {
    void forEachPage(SourceGroup.PageReader reader) {
        int before = 0;
        for (SourceGroup source : sources) {
            int start = before;
            source.read(index, leaf, codec, workers.workingBytes(), (page, first) -> {
                workers.checkNotCancelled();
                reader.read(page, start + first);
            });
            before += source.rows();
        }
    }

    /** All rows as one page. */
    ColumnPage whole() {
        int count = RowBatch.rowsIn(sources);
        long bytes =
                sources.stream().mapToLong(source -> source.plainBytes(index)).sum();
        long reserved = Math.max(bytes, (long) count * leaf.width());
        requireRoom(reserved, count);
        ColumnBuffer column = new ColumnBuffer(leaf, count, reserved, true).asWholeColumn();
        forEachPage((page, first) -> {
            int step = Math.min(ColumnBuffer.STEP, page.rowsWithin(ChunkWriter.PAGE_BYTES));
            for (int row = 0; row < page.rows(); row += step) {
                column.add(page, null, row, Math.min(page.rows(), row + step), 0);
                boolean expands = column.hasOutgrownDictionary();
                long held = column.hasDictionary() && !expands ? 0 : column.plainBytes();
                // Values from a dictionary can take more than they did, and an array that grows is there three times
                // for a moment.
                requireRoom(held > reserved ? 2 * held : reserved, column.entries());
                if (expands) {
                    column.dropDictionary();
                }
            }
        });
        return column.page();
    }

    static long heapFor(long valueBytes, long entries) {
        return valueBytes + valueBytes / 2 + 16 * entries;
    }

    private void requireRoom(long valueBytes, long entries) {
        if (heapFor(valueBytes, entries) > workers.workingBytes()) {
            throw new UnsuitablePagesException("a column is too large for the heap");
        }
    }
}
