package dev.serac.transfer.internal.file;

import dev.serac.core.internal.storage.LocalStorage;
import dev.serac.engine.internal.Engine;
import dev.serac.error.InvalidInputException;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.tasks.internal.Batches;
import dev.serac.tasks.internal.Progress;
import dev.serac.tasks.internal.Task;
import dev.serac.tasks.internal.TaskRunner;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToLongFunction;

/** Work on some of an import's files, for another machine. It first makes sure that a local path names the same file there. */
public record ImportPart<R>(List<InputFile> files, Task<R> work) implements Task<R> {
    /** Each share writes files of its own in every partition, so they are no smaller than this part of the most that a task takes. */
    private static final int SMALLEST_PART = 16;

    /** Opening a file costs about as much as reading so many bytes. */
    private static final long BYTES_PER_FILE = 1 << 16;

    /** Neighbours stay together. There is one part when the work is better done here. */
    public static <T> List<List<T>> divide(List<T> items, Function<T, InputFile> fileOf, TaskRunner runner) {
        if (items.size() < 2
                || items.stream().anyMatch(item -> fileOf.apply(item).size() < 0)
                || !runner.capacity().isCluster()) {
            return List.of(items);
        }
        TaskRunner.Capacity capacity = runner.capacity();
        ToLongFunction<T> weight = item -> fileOf.apply(item).size() + BYTES_PER_FILE;
        long each = items.stream().mapToLong(weight).sum() / capacity.slots();
        return Batches.of(
                items, weight, Math.max(capacity.bytesEach() / SMALLEST_PART, Math.min(each, capacity.bytesEach())));
    }

    @Override
    public R run(Engine engine, Progress progress) {
        for (InputFile file : files) {
            if (InputFinder.isLocal(file.location()) && new LocalStorage().size(file.location()) != file.size()) {
                throw new InvalidInputException(
                        file.name() + " has another size on an executor than it had on the driver."
                                + " Import files that have stopped changing, from an object store or a folder that all machines share.");
            }
        }
        return work.run(engine, progress);
    }

    @Override
    public Optional<TableMetadata> writesFor() {
        return work.writesFor();
    }
}
