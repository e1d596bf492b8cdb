package dev.serac.maintenance.internal.rewrite;

import dev.serac.core.internal.scan.ScanTask;
import dev.serac.engine.internal.Workspace;
import dev.serac.engine.internal.read.RowMatcher;
import dev.serac.error.StorageException;
import dev.serac.format.internal.puffin.PositionSet;
import dev.serac.tasks.internal.Job;
import java.io.BufferedOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.PrimitiveIterator;
import java.util.TreeMap;

/**
 * Where each row of a compacted group went. It is worked out only when a late delete asks, and kept in a local file with one
 * number for each stored row of the inputs, so that a look-up is quick and takes no memory.
 */
final class MovedRows {
    private static final long HIDDEN = -1;
    private static final int PAGE_BYTES = 4096;

    private final Path file;
    private final long[] inputStarts;
    private final long[] outputStarts;

    private MovedRows(Path file, long[] inputStarts, long[] outputStarts) {
        this.file = file;
        this.inputStarts = inputStarts;
        this.outputStarts = outputStarts;
    }

    static MovedRows trace(Job job, CompactedGroup group, Path file) {
        List<ScanTask> inputs = group.task().inputs();
        long[] inputStarts =
                RowMatcher.startsOf(inputs.stream().map(ScanTask::file).toList());
        try (Workspace workspace = job.progress().watching(job.engine().workspace(ZoneOffset.UTC));
                DataOutputStream out =
                        new DataOutputStream(new BufferedOutputStream(Files.newOutputStream(file), 1 << 16))) {
            long[] next = {0};
            new RowMatcher(workspace, group.task().table()).match(inputs, group.outputs(), (origin, place) -> {
                try {
                    skipTo(out, next[0], origin).writeLong(place);
                    next[0] = origin + 1;
                } catch (IOException e) {
                    throw failure(file, e);
                }
            });
            skipTo(out, next[0], inputStarts[inputs.size()]);
        } catch (IOException e) {
            throw failure(file, e);
        }
        return new MovedRows(file, inputStarts, RowMatcher.startsOf(group.outputs()));
    }

    /** The new positions of an input's rows, by the output's place in the group. Rows that were hidden before have none. */
    Map<Integer, PositionSet> follow(int input, PositionSet positions) {
        Map<Integer, PositionSet> moved = new TreeMap<>();
        long rows = inputStarts[input + 1] - inputStarts[input];
        try (RandomAccessFile in = new RandomAccessFile(file.toFile(), "r")) {
            ByteBuffer page = ByteBuffer.allocate(PAGE_BYTES);
            long pageStart = -PAGE_BYTES;
            for (PrimitiveIterator.OfLong each = positions.stream()
                            .filter(position -> position < rows)
                            .iterator();
                    each.hasNext(); ) {
                long offset = (inputStarts[input] + each.nextLong()) * Long.BYTES;
                if (offset >= pageStart + PAGE_BYTES) {
                    pageStart = offset;
                    in.seek(offset);
                    in.readFully(page.array(), 0, (int) Math.min(PAGE_BYTES, in.length() - offset));
                }
                long place = page.getLong((int) (offset - pageStart));
                if (place != HIDDEN) {
                    int found = Arrays.binarySearch(outputStarts, place);
                    int output = found >= 0 ? found : -found - 2;
                    moved.computeIfAbsent(output, key -> new PositionSet()).add(place - outputStarts[output]);
                }
            }
        } catch (IOException e) {
            throw failure(file, e);
        }
        return moved;
    }

    private static DataOutputStream skipTo(DataOutputStream out, long from, long to) throws IOException {
        for (long origin = from; origin < to; origin++) {
            out.writeLong(HIDDEN);
        }
        return out;
    }

    private static StorageException failure(Path file, IOException cause) {
        return new StorageException(
                "Cannot use the temporary file " + file + ": " + cause.getMessage()
                        + ". Choose another folder with --temp-dir.",
                cause);
    }
}
