package dev.serac.maintenance.internal.rewrite;

import dev.serac.core.internal.commit.FileChange;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.tasks.internal.Task;
import java.util.Optional;

/** What to do with one group of files. Its result is the group's part of a commit; when it fails, it leaves no file. */
sealed interface GroupWork extends Task<FileChange.Files> permits CompactionTask, PositionDeleteTask, ConversionTask {
    TableMetadata table();

    /** The bytes that it reads, for progress. */
    long bytes();

    @Override
    default Optional<TableMetadata> writesFor() {
        return Optional.of(table());
    }
}
