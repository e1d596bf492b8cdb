package dev.serac.maintenance.internal.rewrite;

import static java.util.Objects.requireNonNull;

import dev.serac.core.internal.commit.NewManifests;
import dev.serac.core.internal.scan.Manifests;
import dev.serac.core.internal.storage.Cleanup;
import dev.serac.error.CommitConflictException;
import dev.serac.format.internal.manifest.ManifestEntry;
import dev.serac.format.internal.manifest.ManifestFile;
import dev.serac.format.internal.manifest.ManifestWriter;
import dev.serac.format.internal.metadata.Partition;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metadata.TableProperties;
import dev.serac.maintenance.RewriteManifests;
import dev.serac.schema.PartitionSpec;
import dev.serac.tasks.internal.Job;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The procedure {@code rewrite_manifests}. It counts the files of each partition, cuts the partitions into ranges, and gives each range a manifest. */
public final class ManifestRewrite implements RewriteManifests {
    /** How many compressed manifests a task holds in memory. */
    private static final int RANGES_PER_TASK = 8;
    /** A writer that changes one of the manifests spoils the work, which is quick to do again. */
    private static final int MOST_RUNS = 3;

    private final Job job;
    private @Nullable Integer specId;
    private List<String> sortBy = List.of();

    public ManifestRewrite(Job job) {
        this.job = job;
    }

    @Override
    public ManifestRewrite specId(int id) {
        specId = id;
        return this;
    }

    @Override
    public ManifestRewrite sortBy(String... partitionFields) {
        sortBy = List.of(partitionFields);
        return this;
    }

    @Override
    public Result execute() {
        for (int run = 1; ; run++) {
            try {
                return rewrite(job.load());
            } catch (CommitConflictException e) {
                if (run == MOST_RUNS) {
                    throw e;
                }
            }
        }
    }

    /** About the size that the live entries of manifests of one spec and content take, without the header that each repeats. */
    public static long entryBytes(TableMetadata table, List<ManifestFile> manifests) {
        ManifestFile any = manifests.get(0);
        long header = new ManifestWriter(any.path(), table, any.specId(), any.holdsDeletes())
                .finish(ManifestEntry.UNASSIGNED)
                .manifest()
                .length();
        return manifests.stream()
                .mapToLong(manifest -> {
                    ManifestFile.Counts counts = manifest.counts();
                    long bytes = Math.max(0, manifest.length() - header);
                    return counts == null
                            ? bytes
                            : bytes * counts.liveFiles() / Math.max(1, counts.liveFiles() + counts.deletedFiles());
                })
                .sum();
    }

    private Result rewrite(TableMetadata table) {
        PartitionSpec spec = table.layout(specId == null ? table.spec().id() : specId)
                .requireWritable()
                .spec();
        PartitionOrder order = PartitionOrder.of(spec, sortBy);
        List<ManifestFile> all =
                new Manifests(table, job.storage()).of(table.currentSnapshot().orElse(null));
        List<ManifestFile> replaced = new ArrayList<>();
        List<ManifestTask> tasks = new ArrayList<>();
        long files = 0;
        for (boolean deletes : List.of(false, true)) {
            List<ManifestFile> sources = all.stream()
                    .filter(manifest -> manifest.specId() == spec.id() && manifest.holdsDeletes() == deletes)
                    .toList();
            if (sources.size() > 1
                    || (sources.size() == 1
                            && sources.get(0).length() > table.get(TableProperties.MANIFEST_TARGET_SIZE))) {
                replaced.addAll(sources);
                files += plan(table, sources, order, tasks);
            }
        }
        if (replaced.isEmpty()) {
            return new Result(0, 0);
        }
        ManifestSwap swap = new ManifestSwap(table.formatVersion(), replaced, write(tasks, files));
        job.tables().apply(job.name(), table, List.of(swap));
        return new Result(replaced.size(), swap.created().size());
    }

    /** Adds the tasks for manifests of one spec and content, and gives the number of their live files. */
    private long plan(TableMetadata table, List<ManifestFile> sources, PartitionOrder order, List<ManifestTask> tasks) {
        NavigableMap<Partition, Long> files = new TreeMap<>(order);
        Map<String, List<Partition>> spans = new HashMap<>();
        job.progress().start("Reading manifests", sources.size());
        job.runner()
                .run(
                        sources.stream()
                                .map(source -> new PartitionFileCountTask(table, source))
                                .toList(),
                        Integer.MAX_VALUE,
                        job.progress(),
                        counted -> {
                            counted.files().forEach((partition, count) -> files.merge(partition, count, Long::sum));
                            if (!counted.files().isEmpty()) {
                                spans.put(
                                        counted.path(),
                                        List.of(
                                                Collections.min(counted.files().keySet(), order),
                                                Collections.max(counted.files().keySet(), order)));
                            }
                            job.progress().advance(1);
                        });
        long total = files.values().stream().mapToLong(Long::longValue).sum();
        long ranges = entryBytes(table, sources) / table.get(TableProperties.MANIFEST_TARGET_SIZE) + 1;
        List<Partition> starts = new ArrayList<>();
        long before = 0;
        long range = -1;
        for (Map.Entry<Partition, Long> partition : files.entrySet()) {
            if (before * ranges / total > range) {
                range = before * ranges / total;
                starts.add(partition.getKey());
            }
            before += partition.getValue();
        }
        for (int i = 0; i < starts.size(); i += RANGES_PER_TASK) {
            List<Partition> own = starts.subList(i, Math.min(starts.size(), i + RANGES_PER_TASK));
            Partition end = i + own.size() < starts.size() ? starts.get(i + own.size()) : null;
            tasks.add(new ManifestTask(
                    table,
                    sources.stream()
                            .filter(source -> {
                                List<Partition> span = spans.get(source.path());
                                return span != null
                                        && order.compare(span.get(1), own.get(0)) >= 0
                                        && (end == null || order.compare(span.get(0), end) < 0);
                            })
                            .toList(),
                    order.positions(),
                    own,
                    end));
        }
        return total;
    }

    private List<NewManifests.Stored> write(List<ManifestTask> tasks, long files) {
        List<NewManifests.Stored> created = new ArrayList<>();
        job.progress().start("Writing manifests", tasks.size());
        try {
            job.runner().run(tasks, Integer.MAX_VALUE, job.progress(), stored -> {
                created.addAll(stored);
                job.progress().advance(1);
            });
            job.progress().checkNotCancelled();
            long written = created.stream()
                    .mapToLong(
                            stored -> requireNonNull(stored.manifest().counts()).liveFiles())
                    .sum();
            if (written != files) {
                throw new IllegalStateException(
                        "The new manifests list " + written + " files, and the old ones " + files + ".");
            }
            return created;
        } catch (RuntimeException e) {
            Cleanup.discard(
                    job.storage(),
                    job.environment(),
                    created.stream().map(stored -> stored.manifest().path()).toList());
            throw e;
        }
    }
}
