package dev.serac.maintenance.internal.upkeep;

import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.format.internal.json.Json;
import dev.serac.format.internal.json.JsonObject;
import dev.serac.maintenance.internal.Progress;
import dev.serac.maintenance.internal.Task;
import dev.serac.maintenance.internal.TaskRunner;
import java.util.List;
import java.util.function.Consumer;

/** Runs what comes back from each task's JSON, as another machine would. */
record WireRunner(TaskRunner local) implements TaskRunner {
    @Override
    public <R> void run(List<? extends Task<R>> tasks, int mostAtOnce, Progress progress, Consumer<R> results) {
        local.run(tasks.stream().map(WireRunner::revived).toList(), mostAtOnce, progress, results);
    }

    @SuppressWarnings("unchecked") // A task's class makes tasks of its own kind.
    private static <R> Task<R> revived(Task<R> task) {
        String json = Json.write(task.toJson());
        try {
            java.lang.reflect.Method reader = task.getClass().getDeclaredMethod("fromJson", JsonObject.class);
            reader.setAccessible(true);
            Task<R> copy = (Task<R>) reader.invoke(null, JsonObject.of(Json.parse(json, "task"), "task"));
            assertThat(Json.write(copy.toJson())).isEqualTo(json);
            return copy;
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(task.getClass() + " cannot be made from JSON", e);
        }
    }
}
