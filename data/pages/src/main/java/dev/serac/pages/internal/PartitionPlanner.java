package dev.serac.pages.internal;

import dev.serac.format.internal.metadata.Partition;
import dev.serac.pages.internal.chunk.PageCodec;
import dev.serac.pages.internal.column.UnsuitablePagesException;
import dev.serac.pages.internal.file.FileLayout;
import dev.serac.pages.internal.file.RowGroupSizes;
import dev.serac.pages.internal.file.SourceGroup;
import dev.serac.schema.PartitionSpec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Plans row groups that divide rows among partitions. A batch takes as many stored row groups as give each partition a full one. */
final class PartitionPlanner {
    /** What the footer and the writer of a chunk take. */
    private static final int BYTES_FOR_A_CHUNK = 2 << 10;

    /** For a row's partition, its place in the order, and each thread's copy of that. */
    private static final int BYTES_FOR_A_ROW = 16;

    private static final double FULL_ENOUGH = 0.75;
    private static final double TOO_EMPTY = 0.125;

    @SuppressWarnings("ArrayRecordComponent")
    private record Divided(SourceGroup group, RowPartitions rows, int[] counts) {}

    private final PartitionSpec spec;
    private final FileLayout layout;
    private final RowGroupSizes sizes;
    private final PageWorkers workers;
    private final List<Divided> waiting = new ArrayList<>();
    private final Map<Partition, Integer> waitingRows = new LinkedHashMap<>();
    private final List<RowBatch> ready = new ArrayList<>();
    private long rows;
    private long plainBytes;
    private long storedBytes;
    private long columnBytes;

    PartitionPlanner(PartitionSpec spec, FileLayout layout, RowGroupSizes sizes, PageWorkers workers) {
        this.spec = spec;
        this.layout = layout;
        this.sizes = sizes;
        this.workers = workers;
    }

    /** Hands over batches a few at a time, and keeps the rows that fill none yet. */
    void add(List<SourceGroup> groups, Consumer<List<RowBatch>> runner) {
        long mostRows = workers.workingBytes() / BYTES_FOR_A_ROW;
        for (int from = 0, to; from < groups.size(); from = to) {
            long count = 0;
            for (to = from;
                    to < groups.size() && (to == from || count + groups.get(to).rows() <= mostRows);
                    to++) {
                count += groups.get(to).rows();
            }
            if (count > mostRows) {
                throw new UnsuitablePagesException("a row group has too many rows for the heap");
            }
            workers.map(groups.subList(from, to), 2 * workers.threads(), this::divide)
                    .forEachOrdered(divided -> add(divided, mostRows));
            runner.accept(List.copyOf(ready));
            ready.clear();
        }
    }

    List<RowBatch> rest() {
        endBatch();
        return ready;
    }

    private Divided divide(SourceGroup group, PageCodec codec) {
        RowPartitions found = RowPartitions.of(group, spec, layout, codec, workers.workingBytes());
        int[] counts = new int[found.partitions().size()];
        for (int number : found.numbers()) {
            counts[number]++;
        }
        return new Divided(group, found, counts);
    }

    private void add(Divided divided, long mostRows) {
        SourceGroup group = divided.group;
        // A thread works on one column. Each partition's writer holds up to a page, and at most its share of that.
        long column = IntStream.range(0, layout.leaves().size())
                .mapToLong(group::plainBytes)
                .reduce((long) Long.BYTES * group.rows(), Math::max);
        boolean tooLarge = rows + group.rows() > mostRows
                || storedBytes + group.storedBytes() > workers.waitingBytes()
                || Math.min(columnBytes + column, (long) waitingRows.size() << 21) > workers.workingBytes();
        if (tooLarge && !waiting.isEmpty()) {
            if (soundness() < TOO_EMPTY) {
                throw new UnsuitablePagesException("the heap holds too few rows of each partition");
            }
            endBatch();
        }
        waiting.add(divided);
        rows += group.rows();
        plainBytes += group.plainBytes();
        storedBytes += group.storedBytes();
        columnBytes += column;
        for (int i = 0; i < divided.counts.length; i++) {
            if (divided.counts[i] > 0) {
                waitingRows.merge(divided.rows.partitions().get(i), divided.counts[i], Integer::sum);
            }
        }
        if ((long) waitingRows.size() * layout.leaves().size() * BYTES_FOR_A_CHUNK > workers.workingBytes()) {
            throw new UnsuitablePagesException("there are too many partitions for the heap");
        }
        if (soundness() >= FULL_ENOUGH) {
            endBatch();
        }
    }

    private double soundness() {
        return sizes.soundness(rows / waitingRows.size(), (double) plainBytes / waitingRows.size());
    }

    /** A counting sort. */
    private void endBatch() {
        if (waiting.isEmpty()) {
            return;
        }
        int[] order = new int[(int) rows];
        List<RowBatch.Output> outputs = new ArrayList<>();
        Map<Partition, Integer> starts = new HashMap<>();
        int start = 0;
        for (Map.Entry<Partition, Integer> partition : waitingRows.entrySet()) {
            int count = partition.getValue();
            starts.put(partition.getKey(), start);
            outputs.addAll(RowBatch.cut(
                    new FileSeries(partition.getKey(), 0),
                    order,
                    start,
                    start + count,
                    sizes.piecesFor(count, (double) plainBytes * count / rows)));
            start += count;
        }
        int first = 0;
        for (Divided divided : waiting) {
            int[] places = new int[divided.counts.length];
            for (int i = 0; i < places.length; i++) {
                places[i] = divided.counts[i] == 0
                        ? 0
                        : starts.merge(divided.rows.partitions().get(i), divided.counts[i], Integer::sum)
                                - divided.counts[i];
            }
            scatter(divided.rows.numbers(), first, places, order);
            first += divided.group.rows();
        }
        ready.add(new RowBatch(waiting.stream().map(Divided::group).toList(), outputs, true, false, null));
        waiting.clear();
        waitingRows.clear();
        rows = 0;
        plainBytes = 0;
        storedBytes = 0;
        columnBytes = 0;
    }

    private static void scatter(int[] numbers, int firstRow, int[] places, int[] order) {
        for (int row = 0; row < numbers.length; row++) {
            order[places[numbers[row]]++] = firstRow + row;
        }
    }
}
