package dev.serac.core.internal.owner;

import dev.serac.core.internal.Environment;
import dev.serac.core.internal.scan.Manifests;
import dev.serac.core.internal.storage.Storage;
import dev.serac.format.internal.manifest.ManifestEntry;
import dev.serac.format.internal.manifest.ManifestFile;
import dev.serac.format.internal.metadata.Snapshot;
import dev.serac.format.internal.metadata.StatisticsFile;
import dev.serac.format.internal.metadata.TableMetadata;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Lists the files that a table reaches, a few manifests at a time. */
public final class ReachedFiles {
    private final Manifests reader;
    private final Environment environment;

    public ReachedFiles(TableMetadata table, Storage storage, Environment environment) {
        this.reader = new Manifests(table, storage);
        this.environment = environment;
    }

    /** Those that the metadata file names: manifest lists, statistics and metadata files, with itself as the last. */
    public static Stream<String> namedBy(TableMetadata table) {
        return Stream.of(
                        table.snapshots().stream().flatMap(snapshot -> Stream.ofNullable(snapshot.manifestList())),
                        table.statistics().stream().map(StatisticsFile::path),
                        table.partitionStatistics().stream().map(StatisticsFile::path),
                        table.metadataLog().stream().map(TableMetadata.MetadataLogEntry::location),
                        Stream.ofNullable(table.fileLocation()))
                .flatMap(names -> names);
    }

    /** By their paths. */
    public Map<String, ManifestFile> manifestsOf(Collection<Snapshot> snapshots) {
        Map<String, ManifestFile> all = new LinkedHashMap<>();
        environment
                .map(List.copyOf(snapshots), reader::of)
                .forEach(listed -> listed.forEach(manifest -> all.putIfAbsent(manifest.path(), manifest)));
        return all;
    }

    /** One list for each manifest. */
    public Stream<List<String>> filesIn(Collection<ManifestFile> manifests, Predicate<ManifestEntry> wanted) {
        return environment.map(
                List.copyOf(manifests),
                manifest -> reader.entries(manifest, Manifests.NO_STATISTICS, wanted).stream()
                        .map(entry -> entry.file().path())
                        .toList());
    }
}
