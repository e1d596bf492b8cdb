package dev.serac.maintenance.internal.rewrite;

import dev.serac.format.internal.manifest.ContentFile;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/**
 * Packs files into the groups that tasks work on.
 *
 * @param bytesWith the runner's limit on a group that has this file
 */
record FileGrouping<T>(RewriteOptions options, Function<T, ContentFile> fileOf, ToLongFunction<T> bytesWith) {
    /**
     * The groups that are worth rewriting, in the order to do them.
     *
     * @param urgent whether a file is rewritten whatever its size and company
     */
    List<List<T>> choose(Stream<T> files, Function<T, Object> partitionOf, FileSizes sizes, Predicate<T> urgent) {
        boolean all = options.get(RewriteOptions.REWRITE_ALL);
        List<List<T>> groups = new ArrayList<>(pack(
                files.filter(file -> all || !sizes.fits(fileOf.apply(file).sizeInBytes()) || urgent.test(file)),
                partitionOf));
        groups.removeIf(
                group -> !all && !isWorthIt(group, sizes) && group.stream().noneMatch(urgent));
        String order = options.get(RewriteOptions.JOB_ORDER);
        if (!order.equals("none")) {
            Comparator<List<T>> ascending =
                    Comparator.comparingLong(order.startsWith("bytes") ? this::bytesOf : List::size);
            groups.sort(order.endsWith("asc") ? ascending : ascending.reversed());
        }
        List<List<T>> allowed = new ArrayList<>();
        int left = options.get(RewriteOptions.MAX_FILES);
        for (int i = 0; i < groups.size() && left > 0; i++) {
            allowed.add(groups.get(i).subList(0, Math.min(left, groups.get(i).size())));
            left -= groups.get(i).size();
        }
        return allowed;
    }

    /** Groups within the size limits, none of which spans two partitions. */
    List<List<T>> pack(Stream<T> files, Function<T, Object> partitionOf) {
        Map<Object, List<T>> partitions = new LinkedHashMap<>();
        files.forEach(file -> partitions
                .computeIfAbsent(partitionOf.apply(file), key -> new ArrayList<>())
                .add(file));

        long mostFiles = options.get(RewriteOptions.GROUP_FILES);
        List<List<T>> groups = new ArrayList<>();
        for (List<T> partition : partitions.values()) {
            long mostBytes = Math.min(options.get(RewriteOptions.GROUP_SIZE), bytesWith.applyAsLong(partition.get(0)));
            int start = 0;
            long bytes = 0;
            for (int i = 0; i < partition.size(); i++) {
                long size = fileOf.apply(partition.get(i)).contentSize();
                if (i > start && (size > mostBytes - bytes || i - start >= mostFiles)) {
                    groups.add(partition.subList(start, i));
                    start = i;
                    bytes = 0;
                }
                bytes += size;
            }
            groups.add(partition.subList(start, partition.size()));
        }
        return groups;
    }

    private boolean isWorthIt(List<T> group, FileSizes sizes) {
        long bytes = bytesOf(group);
        return bytes > sizes.most()
                || (group.size() > 1
                        && (group.size() >= options.get(RewriteOptions.MIN_INPUT_FILES) || bytes > sizes.target()));
    }

    private long bytesOf(List<T> group) {
        return group.stream().map(fileOf).mapToLong(ContentFile::contentSize).sum();
    }
}
