package dev.serac.maintenance.internal.upkeep.move;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.serac.core.internal.storage.Storage;
import dev.serac.engine.internal.Engine;
import dev.serac.format.internal.manifest.FileContent;
import dev.serac.format.internal.manifest.ManifestEntry;
import dev.serac.format.internal.manifest.ManifestPatch;
import dev.serac.format.internal.schema.ReservedFields;
import dev.serac.format.internal.value.Bytes;
import dev.serac.tasks.internal.Progress;
import dev.serac.tasks.internal.Task;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** Writes one manifest again with new paths, once its delete files have been. Gives its location. */
record RelocateManifestTask(Relocation relocation, String path) implements Task<String> {

    /** A file that is not staged is at the target, from an earlier run. */
    static long rewrittenSize(Storage storage, Relocation relocation, String location) {
        String staged = relocation.staged(location);
        return storage.size(storage.exists(staged) ? staged : relocation.rewritten(location));
    }

    @Override
    public String run(Engine engine, Progress progress) {
        Storage storage = engine.storage();
        String origin = relocation.origin(path);
        Map<String, Long> sizes = new HashMap<>();
        storage.create(
                relocation.staged(path),
                ManifestPatch.apply(
                        storage.read(origin),
                        origin,
                        entry -> relocate(
                                entry,
                                file -> sizes.computeIfAbsent(
                                        file, unused -> rewrittenSize(storage, relocation, file)))));
        progress.advance(1);
        return relocation.staged(path);
    }

    private void relocate(ManifestPatch entry, ToLongFunction<String> sizeOf) {
        String file = (String) requireNonNull(entry.get(ManifestPatch.FILE_PATH));
        if (!Objects.equals(entry.get(ManifestPatch.CONTENT), FileContent.POSITION_DELETES.id())) {
            entry.set(ManifestPatch.FILE_PATH, relocation.copiedIfCovered(file));
            return;
        }
        entry.set(ManifestPatch.FILE_PATH, relocation.covers(file) ? relocation.rewritten(file) : file);
        if (!Objects.equals(entry.get(ManifestPatch.STATUS), ManifestEntry.Status.DELETED.id())) {
            entry.set(ManifestPatch.FILE_SIZE, sizeOf.applyAsLong(file));
        }
        entry.set(ManifestPatch.SPLIT_OFFSETS, null);
        entry.set(ManifestPatch.COLUMN_SIZES, null);
        if (entry.get(ManifestPatch.REFERENCED_DATA_FILE) instanceof String dataFile) {
            entry.set(ManifestPatch.REFERENCED_DATA_FILE, relocation.copiedIfCovered(dataFile));
        }
        // Equal bounds name the one data file. A range of old paths says nothing of the new ones.
        Optional<Bytes> lower = pathBound(entry, ManifestPatch.LOWER_BOUNDS);
        Optional<Bytes> only = lower.equals(pathBound(entry, ManifestPatch.UPPER_BOUNDS))
                ? lower.map(bound -> Bytes.wrap(relocation
                        .copiedIfCovered(new String(bound.array(), UTF_8))
                        .getBytes(UTF_8)))
                : Optional.empty();
        for (int bounds : List.of(ManifestPatch.LOWER_BOUNDS, ManifestPatch.UPPER_BOUNDS)) {
            List<List<?>> kept = new ArrayList<>();
            only.ifPresent(bound -> kept.add(List.of(ReservedFields.DELETE_PATH.id(), bound)));
            pairs(entry, bounds)
                    .filter(pair -> pair.get(0).equals(ReservedFields.DELETE_POSITION.id()))
                    .forEach(kept::add);
            entry.set(bounds, kept.isEmpty() ? null : kept);
        }
    }

    private static Optional<Bytes> pathBound(ManifestPatch entry, int bounds) {
        return pairs(entry, bounds)
                .filter(pair -> pair.get(0).equals(ReservedFields.DELETE_PATH.id()))
                .findFirst()
                .map(pair -> (Bytes) pair.get(1));
    }

    private static Stream<List<?>> pairs(ManifestPatch entry, int bounds) {
        return entry.get(bounds) instanceof List<?> pairs ? pairs.stream().map(pair -> (List<?>) pair) : Stream.empty();
    }
}
