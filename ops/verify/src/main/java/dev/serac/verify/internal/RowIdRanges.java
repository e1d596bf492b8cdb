package dev.serac.verify.internal;

import dev.serac.tasks.internal.SpillSort;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;

/** Finds data files of one snapshot whose rows would inherit the same ids. */
final class RowIdRanges implements AutoCloseable {
    /** More ranges than this overlap only in a table that has findings already. */
    private static final int MOST_OPEN = 64;

    private record Range(long first, long end, String path, List<Integer> listings) {
        void write(DataOutput out) throws IOException {
            out.writeLong(first);
            out.writeLong(end);
            SpillSort.writeText(out, path);
            out.writeInt(listings.size());
            for (int listing : listings) {
                out.writeInt(listing);
            }
        }

        static Range read(DataInput in) throws IOException {
            Range range = new Range(in.readLong(), in.readLong(), SpillSort.readText(in), new ArrayList<>());
            for (int count = in.readInt(); count > 0; count--) {
                range.listings.add(in.readInt());
            }
            return range;
        }
    }

    private final SpillSort<Range> ranges;

    RowIdRanges(SpillSort.Room room) {
        ranges = new SpillSort<>(
                new SpillSort.Form<>(
                        Comparator.comparingLong(Range::first),
                        range -> 150L + range.path.length() + 20L * range.listings.size(),
                        Range::write,
                        Range::read),
                room);
    }

    /** The occurrences are of one file. */
    void add(List<FileOccurrence> fileOccurrences) {
        List<FileOccurrence> numbered = fileOccurrences.stream()
                .filter(seen -> seen.role() == FileOccurrence.Role.DATA
                        && seen.isLive()
                        && seen.firstRowId() >= 0
                        && seen.rows() > 0)
                .toList();
        for (List<FileOccurrence> same : FileRules.grouped(numbered, seen -> List.of(seen.firstRowId(), seen.rows()))) {
            FileOccurrence file = same.get(0);
            ranges.add(new Range(
                    file.firstRowId(),
                    file.firstRowId() + file.rows(),
                    file.path(),
                    same.stream().map(FileOccurrence::listing).toList()));
        }
    }

    void check(SnapshotManifests listings, Findings findings) {
        Deque<Range> open = new ArrayDeque<>();
        ranges.forEach(range -> {
            open.removeIf(earlier -> earlier.end <= range.first);
            for (Range earlier : open) {
                if (!earlier.path.equals(range.path)) {
                    findings.add(
                            new Violation(
                                    Rule.ROW_ID_RANGES,
                                    Violation.Subject.DATA_FILE,
                                    range.path,
                                    "its row ids from " + range.first + " are also those of " + earlier.path),
                            SnapshotSets.both(snapshotsOf(earlier, listings), snapshotsOf(range, listings)));
                }
            }
            if (open.size() == MOST_OPEN) {
                open.removeFirst();
            }
            open.add(range);
        });
    }

    @Override
    public void close() {
        ranges.close();
    }

    private static BitSet snapshotsOf(Range range, SnapshotManifests listings) {
        BitSet all = new BitSet();
        range.listings.forEach(listing -> all.or(listings.snapshotsOf(listing)));
        return all;
    }
}
