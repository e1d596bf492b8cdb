package dev.serac.engine.internal.cache;

import dev.serac.core.internal.Environment;
import dev.serac.core.internal.storage.LocalStorage;
import dev.serac.core.internal.storage.Location;
import dev.serac.error.SeracException;
import dev.serac.error.StorageException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes one excerpt as a local file. Ranges that other excerpts of the file hold are copied, and the rest fetched, several at once. */
record Download(CachedRanges cachedRanges, Environment requests, Runnable checkNotCancelled) {
    private static final int LARGEST_REQUEST = 8 << 20;
    /** A request costs about as much time as this many bytes. */
    private static final int LARGEST_GAP = 1 << 20;
    /** Bytes between wanted ranges may add this share to a request. */
    private static final int GAP_SHARE = 8;

    /** A range of the original, and its place in the new file. */
    private record Piece(long offset, int length, long place) {
        long end() {
            return offset + length;
        }
    }

    CachedFile into(Path folder, List<CachedFile> siblings) {
        Path draft = folder.resolve(cachedRanges.name() + ".draft");
        try {
            try (FileChannel out = FileChannel.open(
                    draft, StandardOpenOption.CREATE, StandardOpenOption.TRUNCATE_EXISTING, StandardOpenOption.WRITE)) {
                fill(out, siblings);
            }
            return CachedFile.finish(draft, cachedRanges);
        } catch (IOException e) {
            throw failure(e);
        } finally {
            boolean unused = draft.toFile().delete();
        }
    }

    private void fill(FileChannel out, List<CachedFile> siblings) throws IOException {
        CachedRanges.Splice splice = cachedRanges.splice();
        long start =
                splice == null ? 0 : SliceHeader.length(cachedRanges.ranges().size());
        List<Piece> missing = new ArrayList<>();
        long place = start;
        Map<CachedRanges.Range, Map.Entry<Path, Long>> held = splice == null ? Map.of() : rangesIn(siblings);
        for (CachedRanges.Range range : cachedRanges.ranges()) {
            Map.Entry<Path, Long> local = held.get(range);
            for (long done = 0; done < range.length(); done += LARGEST_REQUEST) {
                Piece piece = new Piece(
                        range.offset() + done, (int) Math.min(LARGEST_REQUEST, range.length() - done), place + done);
                byte[] bytes = local == null ? null : readLocal(local.getKey(), local.getValue() + done, piece.length);
                if (bytes == null) {
                    missing.add(piece);
                } else {
                    write(out, ByteBuffer.wrap(bytes), piece.place);
                }
            }
            place += range.length();
        }
        requests.map(intoRequests(missing), request -> fetch(request, out)).forEach(done -> {});
        if (splice != null) {
            write(out, ByteBuffer.wrap(SliceHeader.of(cachedRanges.ranges())), 0);
            write(out, ByteBuffer.wrap(splice.footer().at(start, SliceHeader.BLANK)), place);
        }
    }

    private Map<CachedRanges.Range, Map.Entry<Path, Long>> rangesIn(List<CachedFile> siblings) {
        Map<CachedRanges.Range, Map.Entry<Path, Long>> held = new HashMap<>();
        for (CachedFile sibling : siblings) {
            try {
                if (sibling.isSpliced() && sibling.isSound()) {
                    SliceHeader.placesIn(sibling.path())
                            .forEach((range, place) -> held.put(range, Map.entry(sibling.path(), place)));
                }
            } catch (IOException evicted) {
                // Its ranges are fetched.
            }
        }
        return held;
    }

    /** Null when the file has been evicted meanwhile. */
    private byte @Nullable [] readLocal(Path file, long offset, int length) {
        checkNotCancelled.run();
        try {
            return new LocalStorage().read(Location.of(file), offset, length);
        } catch (SeracException evicted) {
            return null;
        }
    }

    private static List<List<Piece>> intoRequests(List<Piece> pieces) {
        List<List<Piece>> requests = new ArrayList<>();
        List<Piece> current = new ArrayList<>();
        for (Piece piece :
                pieces.stream().sorted(Comparator.comparingLong(Piece::offset)).toList()) {
            if (current.isEmpty()
                    || !joins(current.get(current.size() - 1), piece)
                    || piece.end() - current.get(0).offset > LARGEST_REQUEST) {
                current = new ArrayList<>();
                requests.add(current);
            }
            current.add(piece);
        }
        return requests;
    }

    private static boolean joins(Piece before, Piece after) {
        long gap = after.offset - before.end();
        return gap >= 0 && gap <= Math.min(LARGEST_GAP, after.length / GAP_SHARE);
    }

    private boolean fetch(List<Piece> request, FileChannel out) {
        checkNotCancelled.run();
        long first = request.get(0).offset;
        byte[] bytes = cachedRanges.storage().read(cachedRanges.location(), first, (int)
                (request.get(request.size() - 1).end() - first));
        try {
            for (Piece piece : request) {
                write(out, ByteBuffer.wrap(bytes, (int) (piece.offset - first), piece.length), piece.place);
            }
        } catch (IOException e) {
            throw failure(e);
        }
        return true;
    }

    private static void write(FileChannel out, ByteBuffer bytes, long place) throws IOException {
        for (long at = place; bytes.hasRemaining(); ) {
            at += out.write(bytes, at);
        }
    }

    private StorageException failure(IOException e) {
        return new StorageException(
                "Cannot keep a copy of " + cachedRanges.location() + " in the cache: " + e.getMessage()
                        + ". Lower --cache-size, or choose another folder with --cache-dir.",
                e);
    }
}
