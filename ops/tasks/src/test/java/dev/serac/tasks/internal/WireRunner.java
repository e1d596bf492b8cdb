package dev.serac.tasks.internal;

import dev.serac.tasks.internal.json.Wire;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Runs what comes back from each task's JSON, and gives what comes back from each result's, as a cluster would. */
public record WireRunner(TaskRunner local, Capacity capacity) implements TaskRunner {
    public WireRunner(TaskRunner local) {
        this(local, local.capacity());
    }

    public static <T> T revived(T value) {
        Wire wire = new Wire();
        byte[] json = wire.write(value);
        return Wire.withTables(wire.tables()).read(json);
    }

    @Override
    public <R> void run(List<? extends Task<R>> tasks, int mostAtOnce, Progress progress, Consumer<R> results) {
        local.run(
                tasks.stream().map(WireRunner::revived).toList(),
                mostAtOnce,
                progress,
                result -> results.accept(revived(result)));
    }

    @Override
    public UnusedFileJoin unusedFileJoin(
            Stream<? extends UnusedFileJoin.Source> candidates, long expected, Progress progress) {
        UnusedFileJoin unusedFileJoin = local.unusedFileJoin(candidates.map(WireRunner::revived), expected, progress);
        return new UnusedFileJoin() {
            @Override
            public void keep(List<? extends Source> kept) {
                unusedFileJoin.keep(kept.stream().map(WireRunner::revived).toList());
            }

            @Override
            public <R> void judge(Judge<R> judge, int mostAtOnce, Consumer<R> verdicts) {
                unusedFileJoin.judge(revived(judge), mostAtOnce, verdict -> verdicts.accept(revived(verdict)));
            }

            @Override
            public void close() {
                unusedFileJoin.close();
            }
        };
    }
}
