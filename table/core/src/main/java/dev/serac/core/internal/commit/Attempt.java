package dev.serac.core.internal.commit;

import dev.serac.core.internal.Environment;
import dev.serac.core.internal.catalog.TableName;
import dev.serac.core.internal.scan.Manifests;
import dev.serac.core.internal.storage.Storage;
import dev.serac.error.CommitConflictException;
import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.format.internal.manifest.ManifestEntry;
import dev.serac.format.internal.manifest.ManifestFile;
import dev.serac.format.internal.metadata.Snapshot;
import dev.serac.format.internal.metadata.TableMetadata;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;

/** What one change keeps from one try to the next: its snapshot id, and the metadata files that it wrote. */
public final class Attempt {
    /** What takes the place of a manifest when some of its files are removed; nothing when it has none of them. */
    record Thinned(List<NewManifests.Stored> manifests, List<ContentFile> removed) {}

    private final TableName tableName;
    private final Storage storage;
    private final Environment environment;
    private final long snapshotId;
    private final String fileNamePrefix;
    private final ConcurrentSnapshots history;
    private final Set<String> written = new LinkedHashSet<>();
    private final Set<String> used = new HashSet<>();
    private final Map<Object, List<NewManifests.Stored>> reusable = new HashMap<>();
    private final Map<Object, Map<ManifestFile, Thinned>> thinned = new HashMap<>();
    private final List<CompletableFuture<?>> syncs = new ArrayList<>();
    private final Set<Long> passed = new HashSet<>();
    private int fileCount;

    Attempt(TableName tableName, Storage storage, Environment environment, ConcurrentSnapshots history) {
        this.tableName = tableName;
        this.storage = storage;
        this.environment = environment;
        this.snapshotId = environment.randomLong();
        this.fileNamePrefix = environment.newId().toString();
        this.history = history;
    }

    public TableName tableName() {
        return tableName;
    }

    /** @param change what cannot be committed, as in "append change" */
    CommitConflictException conflict(String change, String reason) {
        return new CommitConflictException("The " + change + " to " + tableName + " cannot be committed: "
                + reason.replaceFirst("\\.$", "") + ". Nothing was changed; run it again.");
    }

    public Storage storage() {
        return storage;
    }

    public Environment environment() {
        return environment;
    }

    /** The same in every try, so that a commit whose reply was lost can be recognised. */
    public long snapshotId() {
        return snapshotId;
    }

    /** Takes over a file that planning wrote: it is deleted unless a try that calls this for it lands. */
    public void adopt(String location) {
        written.add(location);
        used.add(location);
    }

    /** What another writer's snapshot added and removed. It is read once, or each try would take longer than the one before. */
    public List<ManifestEntry> changesOf(Manifests manifests, Snapshot snapshot) {
        return history.changesOf(manifests, snapshot);
    }

    String newFileName(String kind) {
        return kind + "-" + fileNamePrefix + "-" + fileCount++ + ".avro";
    }

    void write(String location, byte[] content) {
        adopt(location);
        syncs.add(storage.createWithoutWaiting(location, content));
    }

    /** Returns once all that it wrote is durable. */
    void awaitFiles() {
        syncs.forEach(Environment::await);
        syncs.clear();
    }

    /** Manifests that depend on the key alone are written once. */
    public List<NewManifests.Stored> reuse(Object key, Supplier<List<NewManifests.Stored>> writer) {
        List<NewManifests.Stored> manifests = reusable.computeIfAbsent(key, unused -> writer.get());
        manifests.forEach(stored -> used.add(stored.manifest().path()));
        return manifests;
    }

    /** Each manifest is read and rewritten once for a key, which stands for all that the thinning depends on. */
    Function<ManifestFile, Thinned> reuseThinning(Object key, Function<ManifestFile, Thinned> thinning) {
        Map<ManifestFile, Thinned> known = thinned.computeIfAbsent(key, unused -> new HashMap<>());
        return manifest -> {
            Thinned result = known.computeIfAbsent(manifest, thinning);
            result.manifests().forEach(stored -> used.add(stored.manifest().path()));
            return result;
        };
    }

    /** Whether no earlier try has found another writer's snapshot harmless. */
    boolean hasYetToPass(Snapshot other) {
        return !passed.contains(other.id());
    }

    void passed(Snapshot other) {
        passed.add(other.id());
    }

    ConcurrentSnapshots history() {
        return history;
    }

    void startTry() {
        used.clear();
    }

    /** Whether the table has this change's snapshot from another try than the last. */
    boolean landedEarlierIn(TableMetadata table) {
        return table.findSnapshot(snapshotId)
                .filter(snapshot -> !used.contains(snapshot.manifestList()))
                .isPresent();
    }

    List<String> writtenFiles() {
        return List.copyOf(written);
    }

    List<String> unusedFiles() {
        return written.stream().filter(location -> !used.contains(location)).toList();
    }
}
