package dev.serac.engine.internal.cache;

import dev.serac.core.internal.storage.Location;
import dev.serac.core.internal.storage.Storage;
import dev.serac.format.internal.value.Sha256;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one file of the cache holds of a remote file.
 *
 * @param version changes when the file at the location does
 * @param splice null when the ranges are copied as they are
 */
public record CachedRanges(
        Storage storage,
        String location,
        String version,
        List<Range> ranges,
        @Nullable Splice splice) {
    /** Some bytes of a file. */
    public record Range(long offset, long length) {
        long end() {
            return offset + length;
        }
    }

    /**
     * Makes a Parquet file of the ranges.
     *
     * @param rows names its rows, which the ranges do not where no column is taken
     * @param footerBytes about how long the footer is
     */
    public record Splice(String rows, long footerBytes, Footer footer) {}

    /** As {@link ParquetSlice#footer}. */
    public interface Footer {
        byte[] at(long start, long blank);
    }

    public static CachedRanges of(Storage storage, String location, String version, long offset, long length) {
        return new CachedRanges(storage, location, version, List.of(new Range(offset, length)), null);
    }

    /** How the names of a location's excerpts start, whatever their version or the spelling of the scheme. */
    static String locationName(String location) {
        Location parts = Location.parse(location);
        return Sha256.fingerprint(parts.authority() + parts.path());
    }

    /** The same for all excerpts of one file. */
    String sourceName() {
        return locationName(location) + "-"
                + Sha256.fingerprint(storage.origin(location) + '\0' + location + '\0' + version);
    }

    String name() {
        StringBuilder selection = new StringBuilder(splice == null ? "copy" : splice.rows);
        ranges.forEach(
                range -> selection.append(' ').append(range.offset).append('+').append(range.length));
        return sourceName() + "-" + Sha256.fingerprint(selection.toString());
    }

    long expectedBytes() {
        return ranges.stream().mapToLong(Range::length).sum()
                + (splice == null ? 0 : SliceHeader.length(ranges.size()) + splice.footerBytes);
    }
}
