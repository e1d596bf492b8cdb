package dev.serac.maintenance.internal.upkeep.orphan;

import dev.serac.core.internal.catalog.MetadataFiles;
import dev.serac.core.internal.storage.Aliases;
import dev.serac.core.internal.storage.Location;
import dev.serac.core.internal.storage.Storage;
import dev.serac.engine.internal.Engine;
import dev.serac.tasks.internal.Batches;
import dev.serac.tasks.internal.FileReference;
import dev.serac.tasks.internal.Job;
import dev.serac.tasks.internal.Progress;
import dev.serac.tasks.internal.TaskRunner;
import dev.serac.tasks.internal.UnusedFileJoin;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Part of what a folder holds.
 *
 * @param whole folders with all that is in them
 * @param levels folders without their subfolders
 * @param given files that were listed elsewhere
 */
record ListedFiles(Scope scope, List<String> whole, List<String> levels, List<Storage.Listed> given)
        implements UnusedFileJoin.Source {
    private static final String VERSION_HINT = "version-hint.text";
    private static final int MOST_LEVELS = 3;

    /** A folder with more files of its own is listed by one task, since finding its subfolders would be as slow. */
    private static final int FILES_IN_A_LEVEL = 900;

    private static final int TASKS_PER_SLOT = 4;

    /** Only files from the table's arrival to the cutoff may go. */
    record Scope(String root, Instant arrival, Instant cutoff, Aliases.Rules rules) {}

    /** On a cluster, the upper folders are looked into here, so that many executors can list what is below them. */
    static List<ListedFiles> of(Job job, Scope scope) {
        TaskRunner.Capacity capacity = job.runner().capacity();
        int tasks = capacity.isCluster() ? TASKS_PER_SLOT * capacity.slots() : 1;
        List<String> open = List.of(scope.root);
        List<ListedFiles> listings = new ArrayList<>();
        for (int depth = 0; depth < MOST_LEVELS && open.size() < tasks; depth++) {
            List<String> deeper = new ArrayList<>();
            for (String folder : open) {
                job.progress().checkNotCancelled();
                List<String> below = subfolders(job.storage(), folder);
                deeper.addAll(below);
                listings.add(
                        below.isEmpty()
                                ? new ListedFiles(scope, List.of(folder), List.of(), List.of())
                                : new ListedFiles(scope, List.of(), List.of(folder), List.of()));
            }
            open = deeper;
        }
        Batches.of(open, Math.max(1, open.size() / tasks))
                .forEach(some -> listings.add(new ListedFiles(scope, some, List.of(), List.of())));
        return listings;
    }

    @Override
    public void emit(Engine engine, Progress progress, Consumer<FileReference> sink) {
        Aliases aliases = scope.rules.aliases();
        Location root = aliases.resolve(scope.root);
        Consumer<Storage.Listed> take = file -> {
            progress.checkNotCancelled();
            progress.advance(1);
            Location resolved = aliases.resolve(file.location());
            if (resolved.isUnder(root)) {
                boolean old = file.modified().isBefore(scope.cutoff)
                        && !isLeftAlone(resolved.path().substring(root.path().length() + 1));
                if (old || FolderGuard.isSign(file.location())) {
                    FileReference.Kind kind = !old
                            ? FileReference.Kind.SIGN
                            : wasThereFirst(file) ? FileReference.Kind.EARLIER : FileReference.Kind.OLD;
                    sink.accept(FileReference.of(file.location(), resolved, kind, file.size()));
                }
            }
        };
        given.forEach(take);
        for (String folder : whole) {
            try (Stream<Storage.Listed> files = engine.storage().list(folder)) {
                files.forEach(take);
            }
        }
        for (String folder : levels) {
            try (Stream<Storage.Listed> entries = engine.storage().listLevel(folder)) {
                entries.filter(entry -> !entry.isFolder()).forEach(take);
            }
        }
    }

    /** A version of another table stops the removal, so those that are left are this table's. */
    private boolean wasThereFirst(Storage.Listed file) {
        return file.modified().isBefore(scope.arrival) && !MetadataFiles.isVersionFile(file.location());
    }

    /** None for a folder that has many files of its own. */
    private static List<String> subfolders(Storage storage, String folder) {
        List<String> found = new ArrayList<>();
        int files = 0;
        try (Stream<Storage.Listed> entries = storage.listLevel(folder)) {
            for (Iterator<Storage.Listed> each = entries.iterator(); each.hasNext(); ) {
                Storage.Listed entry = each.next();
                if (entry.isFolder()) {
                    found.add(entry.location());
                } else if (++files > FILES_IN_A_LEVEL) {
                    return List.of();
                }
            }
        }
        return found;
    }

    /** Hidden files and folders are not the table's, as in other engines. A partition's folder may start like one. */
    private static boolean isLeftAlone(String relativePath) {
        String[] names = relativePath.split("/");
        for (int i = 0; i < names.length; i++) {
            boolean partition = i < names.length - 1 && names[i].contains("=");
            if ((names[i].startsWith(".") || names[i].startsWith("_")) && !partition) {
                return true;
            }
        }
        return names[names.length - 1].equals(VERSION_HINT);
    }
}
