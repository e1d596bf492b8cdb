package dev.serac.maintenance.internal.upkeep;

import dev.serac.engine.internal.Engine;
import dev.serac.error.NotFoundException;
import dev.serac.tasks.internal.Batches;
import dev.serac.tasks.internal.Progress;
import dev.serac.tasks.internal.Task;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/**
 * Lists the live files of manifests.
 *
 * @param mayBeGone whether a missing manifest counts as empty
 */
public record ListFilesTask(List<TrackedManifest> manifests, boolean mayBeGone) implements Task<List<TrackedFile>> {
    private static final int FILES_PER_TASK = 20_000;
    private static final int MANIFESTS_PER_TASK = 16;

    public static List<ListFilesTask> plan(Collection<TrackedManifest> manifests, boolean mayBeGone) {
        return Batches.of(
                        manifests,
                        manifest -> Math.max(manifest.estimatedEntries(), FILES_PER_TASK / MANIFESTS_PER_TASK),
                        FILES_PER_TASK)
                .stream()
                .map(batch -> new ListFilesTask(batch, mayBeGone))
                .toList();
    }

    @Override
    public List<TrackedFile> run(Engine engine, Progress progress) {
        List<TrackedFile> files = new ArrayList<>();
        for (TrackedManifest manifest : manifests) {
            progress.checkNotCancelled();
            try {
                files.addAll(manifest.liveFiles(engine.storage()));
            } catch (NotFoundException e) {
                if (!mayBeGone) {
                    throw e;
                }
            }
            progress.advance(1);
        }
        return files;
    }
}
