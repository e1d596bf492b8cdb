package dev.serac.maintenance.internal.upkeep.orphan;

import dev.serac.core.internal.storage.Location;
import dev.serac.core.internal.storage.Storage;
import dev.serac.error.InvalidInputException;
import dev.serac.error.UnsupportedFeatureException;
import dev.serac.maintenance.RemoveOrphanFiles;
import dev.serac.maintenance.internal.upkeep.Aliases;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Old files that the table seems not to reach. Each is held against every reached file once more, under any spelling. */
final class Suspects {
    private final Storage storage;
    private final Aliases aliases;
    private final RemoveOrphanFiles.PrefixMismatchMode mode;
    private final Map<String, Storage.Listed> byPath = new TreeMap<>();
    private final Map<String, List<String>> pathsByName = new HashMap<>();
    private final Map<String, Map<Object, List<String>>> pathsByIdentity = new HashMap<>();

    Suspects(Storage storage, Aliases aliases, RemoveOrphanFiles.PrefixMismatchMode mode) {
        this.storage = storage;
        this.aliases = aliases;
        this.mode = mode;
    }

    void add(Storage.Listed file, Location resolved) {
        if (byPath.putIfAbsent(resolved.path(), file) == null) {
            pathsByName
                    .computeIfAbsent(nameOf(resolved), name -> new ArrayList<>(1))
                    .add(resolved.path());
        }
    }

    Collection<Storage.Listed> remaining() {
        return byPath.values();
    }

    /** Lets off whichever suspects a file of the table may be. */
    void clearBy(String reached) {
        Location resolved = aliases.resolve(reached);
        String name = nameOf(resolved);
        List<String> namesakes = pathsByName.get(name);
        if (namesakes == null) {
            return;
        }
        Storage.Listed samePath = byPath.get(resolved.path());
        if (samePath != null) {
            if (aliases.resolve(samePath.location()).equals(resolved)) {
                byPath.remove(resolved.path());
            } else {
                mismatch(
                        resolved.path(),
                        reached,
                        "If they are one file, say so with equal_schemes or equal_authorities.");
            }
            return;
        }
        Optional<Object> identity = Aliases.localIdentity(reached);
        if (identity.isPresent()) {
            pathsByIdentity
                    .computeIfAbsent(name, unused -> identify(namesakes))
                    .getOrDefault(identity.get(), List.of())
                    .forEach(byPath::remove);
        } else if (namesakes.stream().anyMatch(byPath::containsKey) && !exists(reached)) {
            // A moved folder, a path relative to somewhere else or an escaped one: the namesake may be the only copy.
            namesakes.forEach(path -> mismatch(path, reached, "No file is at the second, so the first may be it."));
        }
    }

    private Map<Object, List<String>> identify(List<String> paths) {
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
        Storage.Listed suspect = byPath.get(path);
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

    /** Some file systems ignore case. */
    private static String nameOf(Location location) {
        return Location.fileName(location.path()).toLowerCase(Locale.ROOT);
    }
}
