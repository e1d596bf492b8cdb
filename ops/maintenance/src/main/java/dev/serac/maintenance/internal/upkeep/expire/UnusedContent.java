package dev.serac.maintenance.internal.upkeep.expire;

import dev.serac.core.internal.owner.FolderSet;
import dev.serac.core.internal.storage.Aliases;
import dev.serac.core.internal.storage.LocalStorage;
import dev.serac.engine.internal.Engine;
import dev.serac.format.internal.metadata.StatisticsFile;
import dev.serac.maintenance.internal.upkeep.DeleteFailures;
import dev.serac.maintenance.internal.upkeep.Deleter;
import dev.serac.maintenance.internal.upkeep.ListFilesTask;
import dev.serac.maintenance.internal.upkeep.TrackedFile;
import dev.serac.maintenance.internal.upkeep.TrackedManifest;
import dev.serac.tasks.internal.FileReference;
import dev.serac.tasks.internal.Progress;
import dev.serac.tasks.internal.UnusedFileJoin;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Counts the files of expired snapshots that no kept one has, and may delete them.
 *
 * @param deletesAtOnce 0 to delete nothing
 * @param foreignFolders another warehouse's, whose files stay. A cluster's tasks have no catalog to ask.
 */
record UnusedContent(int deletesAtOnce, List<String> foreignFolders)
        implements UnusedFileJoin.Judge<UnusedContent.Count> {
    record Count(Map<FileReference.Kind, Long> files, long bytes, DeleteFailures failures) {}

    /** The files of some manifests of expired snapshots, and statistics of those. */
    record Candidates(List<TrackedManifest> manifests, List<StatisticsFile> statistics)
            implements UnusedFileJoin.Source {
        @Override
        public void emit(Engine engine, Progress progress, Consumer<FileReference> sink) {
            Aliases aliases = new Aliases();
            for (TrackedFile file : new ListFilesTask(manifests, true).run(engine, progress)) {
                sink.accept(mention(
                        aliases,
                        file.path(),
                        FileReference.Kind.valueOf(file.content().name()),
                        file.sizeInBytes()));
            }
            statistics.forEach(file ->
                    sink.accept(mention(aliases, file.path(), FileReference.Kind.STATISTICS, file.sizeInBytes())));
        }

        private static FileReference mention(Aliases aliases, String location, FileReference.Kind kind, long size) {
            return FileReference.of(location, aliases.resolve(location), kind, size);
        }
    }

    /** Finds the folders of the files that no kept snapshot has: a few that hold them all, and each local one. */
    record Folders() implements UnusedFileJoin.Judge<List<String>> {
        @Override
        public List<String> judge(Engine engine, Progress progress, UnusedFileJoin.Groups groups) {
            FolderSet folders = new FolderSet();
            Set<String> local = new HashSet<>();
            Aliases aliases = new Aliases();
            groups.forEach(namesakes -> {
                progress.checkNotCancelled();
                unusedAmong(namesakes, aliases).forEach(file -> {
                    folders.addFile(file.location());
                    if (engine.storage().isLocal(file.location())) {
                        local.add(FolderSet.parentOf(file.location()));
                    }
                });
            });
            return Stream.concat(folders.toList().stream(), local.stream()).toList();
        }
    }

    @Override
    public Count judge(Engine engine, Progress progress, UnusedFileJoin.Groups groups) {
        Map<FileReference.Kind, Long> files = new EnumMap<>(FileReference.Kind.class);
        LongAdder bytes = new LongAdder();
        Deleter deleter = new Deleter(engine, progress, deletesAtOnce);
        Set<String> foreign = Set.copyOf(foreignFolders);
        Aliases aliases = new Aliases();
        groups.forEach(namesakes -> {
            progress.checkNotCancelled();
            for (FileReference file : unusedAmong(namesakes, aliases)) {
                if (!foreign.isEmpty() && foreign.contains(FolderSet.parentOf(file.location()))) {
                    continue;
                }
                files.merge(file.kind(), 1L, Long::sum);
                bytes.add(file.size());
                if (deletesAtOnce > 0) {
                    deleter.add(file.location());
                }
            }
        });
        return new Count(files, bytes.sum(), deleter.finish());
    }

    /** Where only the scheme or authority differs, it may be the same file, and stays. */
    private static List<FileReference> unusedAmong(List<FileReference> namesakes, Aliases aliases) {
        if (namesakes.size() == 1) {
            return namesakes;
        }
        List<FileReference> kept =
                namesakes.stream().filter(FileReference::isKept).toList();
        Set<String> taken = new HashSet<>();
        kept.forEach(file -> taken.add(aliases.resolve(file.location()).path()));
        List<FileReference> unused = namesakes.stream()
                .filter(file -> !file.isKept()
                        && taken.add(aliases.resolve(file.location()).path()))
                .toList();
        return unused.isEmpty() ? unused : unlessKeptByAnotherPath(unused, kept);
    }

    /** Another mount or another case may lead to the same local file. One that is not here may be any of them. */
    private static List<FileReference> unlessKeptByAnotherPath(
            List<FileReference> candidates, List<FileReference> kept) {
        LocalStorage local = new LocalStorage();
        Set<Object> identities = new HashSet<>();
        for (FileReference file : kept) {
            if (local.isLocal(file.location())) {
                if (!local.exists(file.location())) {
                    return List.of();
                }
                Aliases.localIdentity(file.location()).ifPresent(identities::add);
            }
        }
        return candidates.stream()
                .filter(file -> Aliases.localIdentity(file.location())
                        .filter(identities::contains)
                        .isEmpty())
                .toList();
    }
}
