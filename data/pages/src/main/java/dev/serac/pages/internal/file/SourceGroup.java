package dev.serac.pages.internal.file;

import static java.util.Objects.requireNonNull;

import dev.serac.error.DamagedFileException;
import dev.serac.format.internal.schema.ReservedFields;
import dev.serac.pages.internal.chunk.ChunkOptions;
import dev.serac.pages.internal.chunk.ChunkReader;
import dev.serac.pages.internal.chunk.NewChunk;
import dev.serac.pages.internal.chunk.PageCodec;
import dev.serac.pages.internal.chunk.StoredChunk;
import dev.serac.pages.internal.chunk.StoredLeaf;
import dev.serac.pages.internal.column.ColumnPage;
import dev.serac.pages.internal.column.Leaf;
import dev.serac.pages.internal.column.NumberBuffer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One row group of a {@link SourceFile}. Its leaves are numbered as those of the new files. */
public final class SourceGroup {
    private static final int ROWS_OF_A_MISSING_PAGE = 1 << 16;

    /** Takes pages in order. */
    public interface PageReader {
        /** @param firstRow its number within the row group */
        void read(ColumnPage page, int firstRow);
    }

    private final SourceFile file;
    private final long firstRow;
    private final int rows;
    private final @Nullable StoredLeaf[] leaves;
    private final @Nullable StoredChunk[] chunks;

    SourceGroup(
            SourceFile file, long firstRow, int rows, @Nullable StoredLeaf[] leaves, @Nullable StoredChunk[] chunks) {
        this.file = file;
        this.firstRow = firstRow;
        this.rows = rows;
        this.leaves = leaves;
        this.chunks = chunks;
    }

    /** The position of its first row in its file. */
    public long firstRow() {
        return firstRow;
    }

    public int rows() {
        return rows;
    }

    public long storedBytes() {
        long bytes = 0;
        for (StoredChunk chunk : chunks) {
            bytes += chunk == null ? 0 : chunk.length();
        }
        return bytes;
    }

    /** Before compression. */
    public long plainBytes() {
        long bytes = 0;
        for (int leaf = 0; leaf < chunks.length; leaf++) {
            bytes += plainBytes(leaf);
        }
        return bytes;
    }

    public long plainBytes(int leaf) {
        StoredChunk chunk = chunks[leaf];
        return chunk == null ? 0 : Math.max(chunk.length(), chunk.plainBytes());
    }

    public boolean canCopy(int leaf) {
        StoredChunk chunk = chunks[leaf];
        return chunk != null && chunk.described() != null;
    }

    public boolean canCopyAny() {
        return IntStream.range(0, chunks.length).anyMatch(this::canCopy);
    }

    public NewChunk copy(int leaf, ChunkOptions options, PageCodec codec, long mostBytes) {
        return NewChunk.copyOf(
                requireNonNull(chunks[leaf]),
                options,
                file.withoutNaN().contains(options.leaf().field().id()),
                () -> open(leaf, codec, mostBytes));
    }

    /** @param mostBytes the memory that one page may take */
    public void read(int leaf, Leaf target, PageCodec codec, long mostBytes, PageReader reader) {
        ChunkReader pages = chunks[leaf] == null ? null : open(leaf, codec, mostBytes);
        int row = 0;
        while (true) {
            ColumnPage page = pages != null
                    ? pages.next()
                    : row < rows ? ColumnPage.ofNulls(target, Math.min(rows - row, ROWS_OF_A_MISSING_PAGE)) : null;
            if (page == null) {
                break;
            }
            // An empty page would seem to end a row that goes on after it.
            if (page.entries() == 0) {
                continue;
            }
            row -= page.continuesRow() ? 1 : 0;
            if (row < 0 || page.rows() > rows - row) {
                throw otherRows();
            }
            reader.read(file.inherits(target) ? withLineage(page, target, row) : page, row);
            row += page.rows();
        }
        if (row != rows) {
            throw otherRows();
        }
    }

    private ChunkReader open(int leaf, PageCodec codec, long mostBytes) {
        return new ChunkReader(requireNonNull(chunks[leaf]), requireNonNull(leaves[leaf]), codec, mostBytes);
    }

    /** In the new file, a row would inherit other values. */
    private ColumnPage withLineage(ColumnPage page, Leaf leaf, int row) {
        int count = page.entries();
        if (page.defined() == count) {
            return page;
        }
        SourceFile.Lineage lineage = requireNonNull(file.lineage());
        boolean ids = leaf.field().id() == ReservedFields.ROW_ID.id();
        long first = ids ? lineage.firstRowId() + firstRow + row : lineage.sequenceNumber();
        NumberBuffer values = new NumberBuffer(Long.BYTES, ids || page.defined() > 0 ? count : 1);
        if (!ids && page.defined() == 0) {
            values.add(first);
            return new ColumnPage(leaf, count, null, null, count, values, new int[count]);
        }
        values.addSequence(first, ids ? 1 : 0, count);
        long[] stored = ((NumberBuffer) page.values()).items();
        for (int i = 0; i < count && page.defined() > 0; i++) {
            int value = page.valueOf(i);
            if (value >= 0) {
                values.items()[i] = stored[value];
            }
        }
        return new ColumnPage(leaf, count, null, null, count, values, null);
    }

    private DamagedFileException otherRows() {
        return new DamagedFileException(
                file.location(), "a column chunk has another number of rows than its row group");
    }
}
