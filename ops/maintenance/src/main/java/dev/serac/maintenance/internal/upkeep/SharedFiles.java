package dev.serac.maintenance.internal.upkeep;

import dev.serac.core.internal.owner.FileOwnership;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.tasks.internal.Job;
import dev.serac.tasks.internal.UnusedFileJoin;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Asks {@link FileOwnership} on behalf of a procedure that looks for unused files. */
public final class SharedFiles {
    private static final int NAMES_IN_A_ROUND = 200_000;

    private final Job job;
    private final FileOwnership ownership;

    public SharedFiles(Job job, TableMetadata table) {
        this.job = job;
        this.ownership = new FileOwnership(job.tables().catalog().directory(), job.name(), table, job.environment());
    }

    public FileOwnership ownership() {
        return ownership;
    }

    /**
     * Keeps the files of the other tables that have any in these folders. Their manifests are read on this machine, since a
     * cluster's tasks have access to one table only.
     *
     * @param kept the last version of the table that the caller has seen
     * @return false when nothing may be deleted
     */
    public boolean keepIn(
            UnusedFileJoin unusedFileJoin, List<String> folders, TableMetadata kept, Consumer<String> each) {
        List<String> waiting = new ArrayList<>();
        Runnable flush = () -> {
            if (!waiting.isEmpty()) {
                new MetadataReferences.Found(List.copyOf(waiting), List.of()).keepIn(unusedFileJoin, job.progress());
                waiting.clear();
            }
        };
        boolean known = ownership.findShared(folders, kept, files -> {
            job.progress().checkNotCancelled();
            files.forEach(each);
            waiting.addAll(files);
            if (waiting.size() >= NAMES_IN_A_ROUND) {
                flush.run();
            }
        });
        flush.run();
        return known;
    }
}
