package dev.serac.maintenance.internal.rewrite;

import dev.serac.format.internal.manifest.ContentFile;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The size that files should have, and the range in which they are left alone. */
public record FileSizes(long least, long target, long most) {
    private static final double LEAST_SHARE = 0.75;
    private static final double MOST_SHARE = 1.8;
    /** How far files may grow to save a small last one. */
    private static final double STRETCH = 1.1;

    public static FileSizes around(long target) {
        return new FileSizes((long) (target * LEAST_SHARE), target, (long) Math.ceil(target * MOST_SHARE));
    }

    public long filesFor(long bytes) {
        long whole = bytes / target;
        return whole == 0 || bytes % target > least || bytes / whole > Math.min((long) (STRETCH * target), ceiling())
                ? whole + 1
                : whole;
    }

    boolean fits(long bytes) {
        return bytes >= least && bytes <= most;
    }

    /** Whole files, in order, in packs of the right size. Empty when that cannot be done without cutting one. */
    List<List<ContentFile>> pack(List<ContentFile> files) {
        long bytes = files.stream().mapToLong(ContentFile::sizeInBytes).sum();
        long count = filesFor(bytes);
        Map<Long, List<ContentFile>> packs = new TreeMap<>();
        long before = 0;
        for (ContentFile file : files) {
            long place = (long) ((before + file.sizeInBytes() / 2.0) * count / bytes);
            packs.computeIfAbsent(place, key -> new ArrayList<>()).add(file);
            before += file.sizeInBytes();
        }
        boolean sized = packs.values().stream()
                .mapToLong(pack ->
                        pack.stream().mapToLong(ContentFile::sizeInBytes).sum())
                .allMatch(size -> size <= most
                        && size >= Math.min(least, (long) (LEAST_SHARE * (double) bytes / (double) count)));
        return sized && packs.size() == count && count < files.size() ? List.copyOf(packs.values()) : List.of();
    }

    /** Where a file ends at the latest. A writer overshoots a little, and the file must still fit. */
    long ceiling() {
        return target + (most - target) / 2;
    }

    /** Where to end each file when rows of about this size are written one after another. */
    long rollingSize(long bytes) {
        long files = filesFor(bytes);
        return files == 1 ? ceiling() : Math.min(ceiling(), Math.max(target, bytes / files));
    }
}
