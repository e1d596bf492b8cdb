package dev.serac.verify.internal;

import static java.util.Objects.requireNonNullElseGet;

import dev.serac.core.internal.Environment;
import dev.serac.core.internal.scan.Manifests;
import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.format.internal.manifest.ManifestEntry;
import dev.serac.format.internal.manifest.ManifestFile;
import dev.serac.format.internal.metadata.Snapshot;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

/** Reads the manifests of snapshots, each once, and keeps their totals and the entries that pass a test. */
final class ManifestScan {
    /** One live entry, by its place among those of its manifest. */
    record Spot(ManifestFile manifest, int position, ManifestEntry entry) {}

    record Holding(FileCounts live, List<Spot> spots) {}

    private final Predicate<ContentFile> wanted;
    private final Map<ManifestFile, Holding> known = new ConcurrentHashMap<>();

    ManifestScan(Predicate<ContentFile> wanted) {
        this.wanted = wanted;
    }

    /** In the order of the list. A manifest that is listed twice counts once, as it was first added. */
    Map<ManifestFile, Holding> of(Manifests reader, Snapshot snapshot, Environment environment) {
        Map<String, ManifestFile> listed = new LinkedHashMap<>();
        reader.of(snapshot)
                .forEach(manifest -> listed.merge(
                        manifest.path(),
                        manifest,
                        (one, other) -> other.sequenceNumber() < one.sequenceNumber() ? other : one));
        Map<ManifestFile, Holding> holdings = new LinkedHashMap<>();
        environment
                .map(
                        List.copyOf(listed.values()),
                        manifest -> Map.entry(
                                manifest, requireNonNullElseGet(known.get(manifest), () -> read(reader, manifest))))
                .forEach(read -> holdings.put(read.getKey(), read.getValue()));
        known.putAll(holdings);
        return holdings;
    }

    private Holding read(Manifests reader, ManifestFile manifest) {
        FileCounts live = FileCounts.NONE;
        List<Spot> spots = new ArrayList<>();
        List<ManifestEntry> entries = reader.liveEntries(manifest);
        for (int i = 0; i < entries.size(); i++) {
            live = live.plus(FileCounts.of(entries.get(i).file()));
            if (wanted.test(entries.get(i).file())) {
                spots.add(new Spot(manifest, i, entries.get(i)));
            }
        }
        return new Holding(live, spots);
    }
}
