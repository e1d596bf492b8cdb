package dev.serac.engine.internal.cache;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The start of a spliced file: Parquet's magic, some zeros, and the ranges of the original that follow. Readers of Parquet skip it. */
final class SliceHeader {
    static final int BLANK = 4;
    private static final int FIXED = 16;

    private SliceHeader() {}

    static int length(int ranges) {
        return FIXED + 16 * ranges;
    }

    static byte[] of(List<CachedRanges.Range> ranges) {
        ByteBuffer head = ByteBuffer.allocate(length(ranges.size()))
                .put("PAR1".getBytes(UTF_8))
                .putLong(0)
                .putInt(ranges.size());
        ranges.forEach(range -> head.putLong(range.offset()).putLong(range.length()));
        return head.array();
    }

    /** Where each range of the original lies in a spliced file. */
    static Map<CachedRanges.Range, Long> placesIn(Path file) throws IOException {
        try (DataInputStream in = new DataInputStream(new java.io.BufferedInputStream(Files.newInputStream(file)))) {
            in.skipNBytes(FIXED - 4);
            int count = in.readInt();
            Map<CachedRanges.Range, Long> places = new HashMap<>();
            long place = length(count);
            for (int i = 0; i < count; i++) {
                CachedRanges.Range range = new CachedRanges.Range(in.readLong(), in.readLong());
                places.put(range, place);
                place += range.length();
            }
            return places;
        }
    }
}
