package dev.serac.maintenance.internal.rewrite;

import dev.serac.core.internal.commit.FileChange;
import dev.serac.format.internal.json.JsonObject;
import dev.serac.maintenance.internal.Task;

/** What to do with one group of files. Its result is the group's part of a commit; when it fails, it leaves no file. */
sealed interface GroupWork extends Task<FileChange.Files> permits CompactionTask, PositionDeleteTask, ConversionTask {
    /** The bytes that it reads, for progress. */
    long bytes();

    static GroupWork fromJson(JsonObject json) {
        return switch (json.string("type")) {
            case CompactionTask.TYPE -> CompactionTask.fromJson(json);
            case PositionDeleteTask.TYPE -> PositionDeleteTask.fromJson(json);
            case ConversionTask.TYPE -> ConversionTask.fromJson(json);
            default -> throw json.damaged("type", "names no kind of rewrite");
        };
    }
}
