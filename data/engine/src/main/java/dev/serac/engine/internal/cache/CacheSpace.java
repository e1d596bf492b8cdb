package dev.serac.engine.internal.cache;

import dev.serac.error.CancelledException;
import dev.serac.error.StorageException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Who takes up the cache's room. What is in use is pinned, and the least recently used of the rest makes way. Thread-safe. */
final class CacheSpace {
    /** Small files take up whole blocks of the disk. */
    private static final int BLOCK = 4096;
    /** How long to wait for room while nobody gives any up. */
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    /** The room for one excerpt. Whoever fills it holds its monitor. */
    static final class Slot {
        final String name;
        volatile @Nullable CachedFile file;
        private long bytes;
        private int pins;

        private Slot(String name) {
            this.name = name;
        }
    }

    private final long capacity;
    private final NavigableMap<String, Slot> byName = new TreeMap<>();
    /** Least recently used first. */
    private final Set<Slot> unpinned = new LinkedHashSet<>();

    private long used;
    private long pinned;
    private long releases;

    CacheSpace(long capacity, List<CachedFile> files) {
        this.capacity = capacity;
        for (CachedFile file : files) {
            Slot slot = new Slot(file.excerptName());
            slot.file = file;
            slot.bytes = onDisk(file.path().toFile().length());
            if (byName.putIfAbsent(slot.name, slot) == null) {
                unpinned.add(slot);
                used += slot.bytes;
            } else {
                file.delete();
            }
        }
        evict();
    }

    long capacity() {
        return capacity;
    }

    /** Pins all or, with null, none. Taking them together keeps two callers from each holding half of what the other needs. */
    synchronized @Nullable List<Slot> tryPin(List<String> names, List<Long> sizes) {
        if (pinned + needed(names, sizes, false) > capacity) {
            return null;
        }
        List<Slot> slots = new ArrayList<>();
        for (int i = 0; i < names.size(); i++) {
            Slot slot = byName.computeIfAbsent(names.get(i), Slot::new);
            if (slot.bytes == 0) {
                slot.bytes = onDisk(sizes.get(i));
                used += slot.bytes;
            }
            if (slot.pins++ == 0) {
                unpinned.remove(slot);
                pinned += slot.bytes;
            }
            slots.add(slot);
        }
        evict();
        return slots;
    }

    /** Waits for others to give up room. */
    synchronized List<Slot> pin(List<String> names, List<Long> sizes, Runnable checkNotCancelled) {
        long seen = -1;
        long deadline = 0;
        while (true) {
            List<Slot> slots = tryPin(names, sizes);
            if (slots != null) {
                return slots;
            }
            if (releases != seen) {
                seen = releases;
                deadline = System.nanoTime() + PATIENCE.toNanos();
            }
            long alone = needed(names, sizes, true);
            if (alone > capacity || System.nanoTime() - deadline > 0) {
                throw tooSmall(alone > capacity ? alone : pinned + alone);
            }
            checkNotCancelled.run();
            try {
                wait(100);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new CancelledException();
            }
        }
    }

    /** Takes the file's true size in the place of the estimate. */
    synchronized void filled(Slot slot, CachedFile file) {
        long growth = onDisk(file.path().toFile().length()) - slot.bytes;
        slot.file = file;
        slot.bytes += growth;
        used += growth;
        pinned += growth;
        evict();
    }

    synchronized void unpin(List<Slot> slots, boolean keep) {
        for (Slot slot : slots) {
            if (--slot.pins == 0) {
                pinned -= slot.bytes;
                if (slot.file == null || !keep) {
                    remove(slot);
                } else {
                    unpinned.add(slot);
                }
            }
        }
        evict();
        releases++;
        notifyAll();
    }

    /** The files whose names start alike. They are not pinned, and may go at any time. */
    synchronized List<CachedFile> startingWith(String prefix) {
        return byName.subMap(prefix, prefix + Character.MAX_VALUE).values().stream()
                .flatMap(slot -> Stream.ofNullable(slot.file))
                .toList();
    }

    private long needed(List<String> names, List<Long> sizes, boolean evenIfPinned) {
        Map<String, Long> distinct = new HashMap<>();
        for (int i = 0; i < names.size(); i++) {
            Slot slot = byName.get(names.get(i));
            distinct.put(
                    names.get(i),
                    slot == null ? onDisk(sizes.get(i)) : evenIfPinned || slot.pins == 0 ? slot.bytes : 0);
        }
        return distinct.values().stream().mapToLong(Long::longValue).sum();
    }

    private void evict() {
        for (Iterator<Slot> oldest = unpinned.iterator(); used > capacity && oldest.hasNext(); ) {
            Slot slot = oldest.next();
            oldest.remove();
            remove(slot);
        }
    }

    private void remove(Slot slot) {
        Optional.ofNullable(slot.file).ifPresent(CachedFile::delete);
        byName.remove(slot.name);
        used -= slot.bytes;
    }

    private StorageException tooSmall(long bytes) {
        long megabytes = (bytes >> 20) + 1;
        return new StorageException(
                String.format(
                        Locale.ROOT,
                        "This needs %d MB of remote files on local disk at once, and the cache holds %.1f MB. Raise --cache-size to at least %dMB.",
                        megabytes,
                        capacity / 1048576.0,
                        megabytes),
                null);
    }

    private static long onDisk(long bytes) {
        return Math.max(1, (bytes + BLOCK - 1) / BLOCK) * BLOCK;
    }
}
