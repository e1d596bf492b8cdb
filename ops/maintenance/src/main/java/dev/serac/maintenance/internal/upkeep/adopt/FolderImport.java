package dev.serac.maintenance.internal.upkeep.adopt;

import static java.util.Objects.requireNonNull;

import dev.serac.core.internal.commit.Change;
import dev.serac.core.internal.commit.Destination;
import dev.serac.core.internal.commit.FileChange;
import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.format.internal.manifest.FileContent;
import dev.serac.format.internal.manifest.MetricsPolicy;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metadata.TableProperties;
import dev.serac.format.internal.metadata.Update;
import dev.serac.format.internal.schema.NameMapping;
import dev.serac.schema.Field;
import dev.serac.tasks.internal.Batches;
import dev.serac.tasks.internal.Job;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BinaryOperator;

/** Examines the files of a folder, and describes them for a table. */
final class FolderImport {
    private static final int FILES_PER_TASK = 16;

    /** @param mapping the one that the table needs for the files */
    record Described(List<ContentFile> files, NameMapping mapping) {
        /** The files are the user's, and stay if the commit fails. */
        Change append() {
            return FileChange.append(Destination.MAIN, files).borrowingFiles();
        }

        List<Update> mappingUpdate(TableMetadata table) {
            return mapping.equals(table.nameMapping())
                    ? List.of()
                    : List.of(new Update.SetProperties(Map.of(TableProperties.NAME_MAPPING.name(), mapping.toJson())));
        }
    }

    private final Job job;
    private final HiveFolder folder;
    private final int parallelism;
    private final boolean mayBeGone;
    private final List<List<String>> batches;
    private final Map<List<Field>, String> schemas = new LinkedHashMap<>();

    FolderImport(Job job, HiveFolder folder, int parallelism, boolean mayBeGone) {
        this.job = job;
        this.folder = folder;
        this.parallelism = parallelism;
        this.mayBeGone = mayBeGone;
        this.batches = Batches.of(
                folder.files().stream().map(HiveFolder.Member::location).toList(), FILES_PER_TASK);
        Map<String, List<Field>> byFile = new TreeMap<>();
        job.progress().start("Reading schemas", folder.files().size());
        job.runner()
                .run(
                        batches.stream()
                                .map(batch -> new ReadSchemasTask(folder.format(), batch, mayBeGone))
                                .toList(),
                        parallelism,
                        job.progress(),
                        found -> found.forEach((schema, file) ->
                                schemas.merge(schema, file, BinaryOperator.minBy(Comparator.naturalOrder()))));
        // The order in which tasks finish must not decide the order of a new table's columns.
        schemas.forEach((schema, file) -> byFile.put(file, schema));
        schemas.clear();
        byFile.forEach((file, schema) -> schemas.put(schema, file));
    }

    /** The different schemas of the files, each with the first file that has it. */
    Map<List<Field>, String> schemas() {
        return schemas;
    }

    Described describe(TableMetadata table) {
        FolderPartitions partitions = new FolderPartitions(table, folder);
        NameMapping mapping = mappingFor(table, Set.copyOf(partitions.sourceIds()));
        MetricsPolicy policy = new MetricsPolicy(table.schema().columns(), table.properties(), table.sortOrder());
        Map<String, HiveFolder.Member> members = new HashMap<>();
        folder.files().forEach(file -> members.put(file.location(), file));
        List<ContentFile> files = new ArrayList<>();
        job.progress().start("Reading statistics", members.size());
        job.runner()
                .run(
                        batches.stream()
                                .map(batch -> new SummariseFilesTask(
                                        folder.format(),
                                        batch,
                                        mayBeGone,
                                        table.schema(),
                                        mapping,
                                        partitions.sourceIds()))
                                .toList(),
                        parallelism,
                        job.progress(),
                        summaries -> summaries.forEach((location, summary) -> {
                            HiveFolder.Member file = requireNonNull(members.get(location));
                            files.add(new ContentFile(
                                    FileContent.DATA,
                                    location,
                                    folder.format(),
                                    partitions.of(file, summary),
                                    summary.recordCount(),
                                    file.size(),
                                    policy.apply(summary.statistics()),
                                    new ContentFile.Layout(summary.splitOffsets(), null, null),
                                    ContentFile.DeleteScope.NONE,
                                    null));
                        }));
        job.progress().checkNotCancelled();
        files.sort(Comparator.comparing(ContentFile::path));
        return new Described(files, mapping);
    }

    private NameMapping mappingFor(TableMetadata table, Set<Integer> givenByFolders) {
        NameMapping mapping = table.nameMapping().following(table.schema().columns());
        Set<String> unread = new LinkedHashSet<>();
        for (Map.Entry<List<Field>, String> schema : schemas.entrySet()) {
            ColumnFit fit = new ColumnFit(table, folder.format(), givenByFolders, schema.getValue(), schema.getKey());
            mapping = fit.check(mapping);
            unread.addAll(fit.unread());
        }
        if (!unread.isEmpty()) {
            job.environment()
                    .notices()
                    .accept("The table lacks these columns of the files, and does not show them: "
                            + String.join(", ", unread) + ".");
        }
        return mapping;
    }
}
