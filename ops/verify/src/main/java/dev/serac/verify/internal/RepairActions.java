package dev.serac.verify.internal;

import static java.util.Objects.requireNonNullElse;

import dev.serac.format.internal.manifest.ContentFile;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * What is to be put right in a branch's snapshot. It names files and not entries, so it stays true while others write.
 *
 * @param manifests to be written anew
 * @param duplicates files that keep one entry
 * @param missing data files that go, with the deletes that are for them alone
 * @param overloaded data files whose vectors become one
 * @param absent data files that are not in the table, whose vectors go
 */
record RepairActions(
        Set<String> manifests,
        Set<String> duplicates,
        Set<String> missing,
        Set<String> overloaded,
        Set<String> absent,
        Map<String, FileMeasurements> measured) {
    static RepairActions nothing() {
        return new RepairActions(
                new TreeSet<>(), new TreeSet<>(), new TreeSet<>(), new TreeSet<>(), new TreeSet<>(), new TreeMap<>());
    }

    boolean concerns(ContentFile file) {
        String path = requireNonNullElse(file.target(), file.path());
        return duplicates.contains(file.path())
                || measured.containsKey(file.path())
                || missing.contains(path)
                || overloaded.contains(path)
                || absent.contains(path);
    }
}
