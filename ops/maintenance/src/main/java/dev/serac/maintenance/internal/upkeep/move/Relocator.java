package dev.serac.maintenance.internal.upkeep.move;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.serac.core.internal.storage.Cleanup;
import dev.serac.core.internal.storage.Location;
import dev.serac.core.internal.storage.Storage;
import dev.serac.core.internal.storage.TableLocations;
import dev.serac.error.InvalidInputException;
import dev.serac.format.internal.avro.Compression;
import dev.serac.format.internal.json.Json;
import dev.serac.format.internal.json.JsonObject;
import dev.serac.format.internal.manifest.ManifestPatch;
import dev.serac.format.internal.metadata.MetadataReader;
import dev.serac.format.internal.metadata.MetadataWriter;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metadata.TableProperties;
import dev.serac.tasks.internal.Job;
import dev.serac.tasks.internal.LocalTaskRunner;
import dev.serac.tasks.internal.Task;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes the files of a relocation, each after those whose sizes it records. It can take back all that it wrote. */
final class Relocator {
    static final List<String> FOLDER_PROPERTIES = List.of(
            TableProperties.DATA_PATH.name(),
            TableProperties.METADATA_PATH.name(),
            "write.object-storage.path",
            "write.folder-storage.path");

    private final Job job;
    private final Relocation relocation;
    private final SummarySizes sizes;
    private final Queue<String> written = new ConcurrentLinkedQueue<>();

    Relocator(Job job, Relocation relocation) {
        this.job = job;
        this.relocation = relocation;
        this.sizes = new SummarySizes(job.storage(), relocation);
    }

    static void requireEmpty(Storage storage, String folder, String argument) {
        try (Stream<Storage.Listed> listed = storage.list(folder)) {
            listed.findFirst().ifPresent(file -> {
                throw new InvalidInputException("The " + argument + " " + folder + " is not empty: it holds "
                        + file.location() + ". Choose a new folder, or empty it.");
            });
        }
    }

    /** @param atTarget the files that an earlier run has put in place */
    void rewrite(ReferencedFiles inventory, Predicate<String> atTarget) {
        run(
                "Rewriting delete files",
                inventory.positionDeletes.values().stream()
                        .filter(file -> !atTarget.test(file.path()))
                        .map(file ->
                                new RelocateDeletesTask(relocation, file.path(), file.format(), file.recordCount()))
                        .toList());
        run(
                "Rewriting manifests",
                inventory.manifests.stream()
                        .filter(atTarget.negate())
                        .map(path -> new RelocateManifestTask(relocation, path))
                        .toList());
        Map<String, Long> lengths = new HashMap<>();
        inventory.manifests.forEach(
                path -> lengths.put(path, RelocateManifestTask.rewrittenSize(job.storage(), relocation, path)));
        job.progress().start("Rewriting manifest lists", inventory.lists.size());
        job.environment()
                .map(List.copyOf(inventory.lists), list -> rewriteList(list, lengths))
                .forEach(staged -> job.progress().advance(1));
    }

    void run(String step, List<? extends Task<String>> tasks) {
        job.progress().start(step, tasks.size());
        // These write to fixed names, so a cluster could not run one twice.
        new LocalTaskRunner(job.engine()).run(tasks, Integer.MAX_VALUE, job.progress(), written::add);
    }

    /** One version of the table as JSON, with the new paths. The caller may change it. */
    Map<String, @Nullable Object> relocated(TableMetadata version) {
        Map<String, @Nullable Object> tree = MetadataWriter.toTree(version);
        JsonObject json = JsonObject.of(tree, version.location());
        tree.put("location", relocation.copy().apply(version.location()));
        tree.put("properties", relocatedProperties(version));
        tree.put(
                "snapshots",
                json.objects("snapshots").stream()
                        .map(snapshot -> relocated(snapshot, version))
                        .toList());
        tree.put(
                "metadata-log",
                json.objects("metadata-log").stream()
                        .filter(entry -> relocation.covers(entry.string("metadata-file")))
                        .map(entry -> entry.with("metadata-file", relocation.rewritten(entry.string("metadata-file"))))
                        .toList());
        for (String kind : List.of("statistics", "partition-statistics")) {
            tree.put(
                    kind,
                    json.objects(kind).stream()
                            .map(file -> file.with(
                                    "statistics-path", relocation.copiedIfCovered(file.string("statistics-path"))))
                            .toList());
        }
        return tree;
    }

    /**
     * Writes the relocated table's only metadata file, and gives its location.
     *
     * @param previous the file that it is numbered after
     * @param uuid null to keep the table's
     */
    String writeFirstVersion(TableMetadata table, @Nullable String previous, @Nullable UUID uuid) {
        Map<String, @Nullable Object> tree = relocated(table);
        tree.put("metadata-log", List.of());
        if (uuid != null) {
            tree.put("table-uuid", uuid.toString());
        }
        String file = new TableLocations(MetadataReader.read(Json.write(tree).getBytes(UTF_8), table.location()))
                .nextVersionFile(
                        previous, uuid != null ? uuid : job.environment().newId());
        writeVersion(tree, file);
        return file;
    }

    /** Readers tell a gzipped metadata file by its name. */
    void writeVersion(Map<String, @Nullable Object> tree, String location) {
        byte[] json = Json.write(tree).getBytes(UTF_8);
        create(
                location,
                location.endsWith(".gz.metadata.json") || location.endsWith(".gz") ? Compression.gzip(json) : json);
    }

    void discard() {
        Cleanup.discard(job.storage(), job.environment(), written);
    }

    private Map<String, @Nullable Object> relocated(JsonObject snapshot, TableMetadata version) {
        UnaryOperator<String> rewritten = path -> relocation.covers(path) ? relocation.rewritten(path) : path;
        Map<String, @Nullable Object> tree = snapshot.has("manifest-list")
                ? snapshot.with("manifest-list", rewritten.apply(snapshot.string("manifest-list")))
                : snapshot.with(
                        "manifests",
                        snapshot.strings("manifests").stream().map(rewritten).toList());
        tree.computeIfPresent(
                "summary",
                (name, old) -> sizes.summaryOf(version, version.snapshot(snapshot.longValue("snapshot-id"))));
        return tree;
    }

    /** A copy must never write to a folder of the original, so one outside the source gives way to the default. */
    private Map<String, String> relocatedProperties(TableMetadata version) {
        Map<String, String> properties = new LinkedHashMap<>(version.properties());
        for (String name : FOLDER_PROPERTIES) {
            properties.computeIfPresent(
                    name,
                    (unused, folder) -> relocation
                            .within(folder)
                            .map(rest -> relocation.copy().to() + rest)
                            .orElse(
                                    isAbsolute(folder) && relocation.outside() != Relocation.Outside.KEPT
                                            ? null
                                            : folder));
        }
        return properties;
    }

    static boolean isAbsolute(String folder) {
        return Location.parse(folder).path().startsWith("/") || folder.contains("://");
    }

    private String rewriteList(String list, Map<String, Long> lengths) {
        String origin = relocation.origin(list);
        create(relocation.staged(list), ManifestPatch.apply(job.storage().read(origin), origin, manifest -> {
            String path = (String) requireNonNull(manifest.get(ManifestPatch.MANIFEST_PATH));
            manifest.set(ManifestPatch.MANIFEST_PATH, relocation.rewritten(path));
            manifest.set(ManifestPatch.MANIFEST_LENGTH, requireNonNull(lengths.get(path)));
        }));
        return list;
    }

    private void create(String location, byte[] content) {
        job.progress().checkNotCancelled();
        job.storage().create(location, content);
        written.add(location);
    }
}
