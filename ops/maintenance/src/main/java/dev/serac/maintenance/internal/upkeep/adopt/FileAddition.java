package dev.serac.maintenance.internal.upkeep.adopt;

import dev.serac.core.internal.catalog.TableDirectory.FolderUse;
import dev.serac.core.internal.commit.Change;
import dev.serac.core.internal.owner.FolderLease;
import dev.serac.core.internal.scan.Manifests;
import dev.serac.core.internal.storage.Aliases;
import dev.serac.core.internal.storage.Location;
import dev.serac.core.internal.storage.TableFolders;
import dev.serac.error.AlreadyExistsException;
import dev.serac.error.CommitConflictException;
import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.maintenance.AddFiles;
import dev.serac.maintenance.internal.upkeep.ListFilesTask;
import dev.serac.maintenance.internal.upkeep.Preconditions;
import dev.serac.maintenance.internal.upkeep.TrackedManifest;
import dev.serac.tasks.internal.Job;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Appends a folder's files in one commit with the name mapping that they need. */
public final class FileAddition implements AddFiles {
    private final Job job;
    private final String format;
    private final String source;
    private final Map<String, String> filter = new LinkedHashMap<>();
    private boolean checkDuplicates = true;
    private int parallelism = Integer.MAX_VALUE;

    /** @param source a folder, or one file */
    public FileAddition(Job job, String format, String source) {
        this.job = job;
        this.format = format;
        this.source = source;
    }

    @Override
    public AddFiles partitionFilter(Map<String, String> values) {
        filter.putAll(values);
        return this;
    }

    @Override
    public AddFiles checkDuplicateFiles(boolean check) {
        checkDuplicates = check;
        return this;
    }

    @Override
    public AddFiles parallelism(int files) {
        parallelism = Preconditions.positive("parallelism", files);
        return this;
    }

    @Override
    public Result execute() {
        return FolderLease.whileTaking(
                job.tables().catalog().directory(),
                job.environment(),
                job.name(),
                List.of(Location.fromUser(source)),
                this::add);
    }

    private Result add(FolderLease lease) {
        TableMetadata table = job.load();
        FolderImport.Described described = new FolderImport(
                        job, HiveFolder.list(job, format, source).where(filter), parallelism, false)
                .describe(table);
        noteSource(table, described.files());
        Set<String> manifestsChecked = new HashSet<>();
        // In the plan, so that it holds against whatever another writer commits first.
        Change guard = (base, attempt) -> {
            boolean mappedAlike = base.nameMapping().equals(table.nameMapping())
                    || base.nameMapping().equals(described.mapping());
            if (!base.schema().equals(table.schema()) || !mappedAlike) {
                throw new CommitConflictException("Another writer changed the columns of " + job.name()
                        + " while the files were examined. Nothing was changed; run it again.");
            }
            if (checkDuplicates) {
                refuseDuplicates(base, described.files(), manifestsChecked);
            }
            lease.requireHeld();
            return described.mappingUpdate(base);
        };
        job.tables().apply(job.name(), table, List.of(guard, described.append()));
        return new Result(
                described.files().size(),
                described.files().stream()
                        .map(ContentFile::partition)
                        .distinct()
                        .count());
    }

    /** The name mapping shows that the table took files, but may be removed. */
    private void noteSource(TableMetadata table, List<ContentFile> files) {
        String uuid = table.uuid();
        String given = Location.fromUser(source);
        String folder = files.size() == 1 && files.get(0).path().equals(given)
                ? given.substring(0, given.lastIndexOf('/'))
                : given;
        if (uuid != null && !TableFolders.of(table).folders().contains(folder)) {
            job.tables().catalog().directory().note(new FolderUse(uuid, folder, FolderUse.NEVER));
        }
    }

    private void refuseDuplicates(TableMetadata table, List<ContentFile> files, Set<String> manifestsChecked) {
        List<TrackedManifest> manifests = new Manifests(table, job.storage())
                .of(table.currentSnapshot().orElse(null)).stream()
                        .filter(manifest -> !manifest.holdsDeletes() && manifestsChecked.add(manifest.path()))
                        .map(TrackedManifest::of)
                        .toList();
        Aliases aliases = new Aliases();
        Set<Location> added =
                files.stream().map(file -> aliases.resolve(file.path())).collect(Collectors.toSet());
        job.progress().start("Looking for duplicates", manifests.size());
        job.runner()
                .run(
                        ListFilesTask.plan(manifests, false),
                        parallelism,
                        job.progress(),
                        present -> present.forEach(file -> {
                            if (added.contains(aliases.resolve(file.path()))) {
                                throw new AlreadyExistsException(
                                        "The table " + job.name() + " has " + file.path()
                                                + " already, and its rows would show twice. Narrow the source with partition_filter, or set check_duplicate_files to false.");
                            }
                        }));
    }
}
