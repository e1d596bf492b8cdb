package dev.serac.maintenance.internal.upkeep;

import dev.serac.core.internal.storage.Location;
import dev.serac.core.internal.storage.Storage;
import dev.serac.engine.internal.Engine;
import dev.serac.tasks.internal.Batches;
import dev.serac.tasks.internal.Progress;
import dev.serac.tasks.internal.Task;
import dev.serac.tasks.internal.TaskRunner;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Deletes files. */
public record DeleteFilesTask(List<String> locations) implements Task<DeleteFailures> {
    private static final int MOST_FILES = 200;

    /** Few files are divided too, since the file system takes its time to free a large one. */
    private static final int FEWEST_FILES = 32;

    /** One file that cannot be deleted does not hold up the others. */
    public static DeleteFailures deleteAll(
            TaskRunner runner, Collection<String> locations, int mostAtOnce, Progress progress) {
        List<DeleteFailures> failures = new ArrayList<>();
        int share = locations.size() / (4 * runner.capacity().slots());
        runner.run(
                Batches.of(locations, Math.max(FEWEST_FILES, Math.min(MOST_FILES, share))).stream()
                        .map(DeleteFilesTask::new)
                        .toList(),
                mostAtOnce,
                progress,
                failures::add);
        return failures.stream().reduce(DeleteFailures.NONE, DeleteFailures::plus);
    }

    @Override
    public DeleteFailures run(Engine engine, Progress progress) {
        progress.checkNotCancelled();
        Storage storage = engine.storage();
        List<String> all = new ArrayList<>();
        for (String location : locations) {
            if (storage.isLocal(location)) {
                all.add(checksumOf(location));
            }
            all.add(location);
        }
        Map<String, String> failures = storage.deleteAll(all);
        progress.advance(locations.size());
        return locations.stream()
                .flatMap(location ->
                        Stream.ofNullable(failures.getOrDefault(location, failures.get(checksumOf(location)))))
                .map(reason -> new DeleteFailures(1, reason))
                .reduce(DeleteFailures.NONE, DeleteFailures::plus);
    }

    /** Hadoop leaves one beside each local file that it writes. */
    private static String checksumOf(String location) {
        String name = Location.fileName(location);
        return location.substring(0, location.length() - name.length()) + "." + name + ".crc";
    }
}
