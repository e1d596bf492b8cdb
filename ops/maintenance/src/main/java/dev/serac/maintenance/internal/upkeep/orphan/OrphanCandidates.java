package dev.serac.maintenance.internal.upkeep.orphan;

import dev.serac.core.internal.storage.Aliases;
import dev.serac.core.internal.storage.Location;
import dev.serac.core.internal.storage.Storage;
import dev.serac.error.InvalidInputException;
import dev.serac.error.UnsupportedFeatureException;
import dev.serac.maintenance.RemoveOrphanFiles;
import dev.serac.tasks.internal.FileReference;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Old files of one name that the table seems not to reach. Each is held against the reached files of that name, under any spelling. */
final class OrphanCandidates {
    private final Storage storage;
    private final Aliases aliases;
    private final RemoveOrphanFiles.PrefixMismatchMode mode;
    private final Map<String, FileReference> byPath = new TreeMap<>();
    private @Nullable Map<Object, List<String>> pathsByIdentity;

    OrphanCandidates(Storage storage, Aliases aliases, RemoveOrphanFiles.PrefixMismatchMode mode) {
        this.storage = storage;
        this.aliases = aliases;
        this.mode = mode;
    }

    void add(FileReference file, Location resolved) {
        byPath.putIfAbsent(resolved.path(), file);
    }

    Collection<FileReference> remaining() {
        return byPath.values();
    }

    /** Lets off whichever suspects a file of the table may be. */
    void clearBy(String reached) {
        if (byPath.isEmpty()) {
            return;
        }
        String samePath = aliases.resolve(reached).path();
        if (byPath.containsKey(samePath)) {
            mismatch(samePath, reached, "If they are one file, say so with equal_schemes or equal_authorities.");
            return;
        }
        Optional<Object> identity = Aliases.localIdentity(reached);
        if (identity.isPresent()) {
            pathsByIdentity = pathsByIdentity != null ? pathsByIdentity : identify(byPath.keySet());
            pathsByIdentity.getOrDefault(identity.get(), List.of()).forEach(byPath::remove);
        } else if (!exists(reached)) {
            // A moved folder, a path relative to somewhere else or an escaped one: the namesake may be the only copy.
            List.copyOf(byPath.keySet())
                    .forEach(path -> mismatch(path, reached, "No file is at the second, so the first may be it."));
        }
    }

    private Map<Object, List<String>> identify(Set<String> paths) {
        Map<Object, List<String>> identified = new HashMap<>();
        paths.forEach(path -> Aliases.localIdentity(path)
                .ifPresent(identity -> identified
                        .computeIfAbsent(identity, unused -> new ArrayList<>(1))
                        .add(path)));
        return identified;
    }

    private boolean exists(String location) {
        try {
            return storage.exists(location);
        } catch (UnsupportedFeatureException unknownStore) {
            return false;
        }
    }

    private void mismatch(String path, String reached, String advice) {
        FileReference suspect = byPath.get(path);
        if (suspect != null && mode == RemoveOrphanFiles.PrefixMismatchMode.ERROR) {
            throw new InvalidInputException(
                    "The listing has " + suspect.location() + ", where the table's metadata has " + reached + ". "
                            + advice
                            + " Set prefix_mismatch_mode to IGNORE to keep such files, or to DELETE if they are orphans. No file was deleted.");
        }
        if (mode == RemoveOrphanFiles.PrefixMismatchMode.IGNORE) {
            byPath.remove(path);
        }
    }
}
