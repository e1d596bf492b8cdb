package dev.serac.maintenance.internal.rewrite;

import dev.serac.core.internal.commit.FileChange;
import dev.serac.engine.internal.Engine;
import dev.serac.error.CancelledException;
import dev.serac.error.SeracException;
import dev.serac.format.internal.json.Json;
import dev.serac.format.internal.json.JsonObject;
import dev.serac.maintenance.internal.Progress;
import dev.serac.maintenance.internal.Task;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One of a run's groups.
 *
 * @param mayFail whether a failure is a result, and lets the other groups go on
 */
public record GroupTask(int number, boolean mayFail, GroupWork work) implements Task<GroupTask.Done> {
    /** A group's files, or why it has none. */
    public record Done(
            int number, FileChange.Files files, @Nullable String failure) {}

    public static GroupTask fromJson(JsonObject json) {
        return new GroupTask(json.intValue("number"), json.bool("may-fail"), GroupWork.fromJson(json.object("work")));
    }

    @Override
    public Done run(Engine engine, Progress progress) {
        try {
            return new Done(number, work.run(engine, progress), null);
        } catch (SeracException e) {
            if (!mayFail || e instanceof CancelledException) {
                throw e;
            }
            return new Done(number, FileChange.Files.swapping(List.of(), List.of()), String.valueOf(e.getMessage()));
        }
    }

    @Override
    public Map<String, @Nullable Object> toJson() {
        return Json.object("number", number, "may-fail", mayFail, "work", work.toJson());
    }
}
