package dev.serac.explorer.internal.console;

import static java.util.Objects.requireNonNull;

import dev.serac.core.internal.Environment;
import dev.serac.engine.internal.restricted.ResultText;
import dev.serac.error.CancelledException;
import dev.serac.error.NotFoundException;
import dev.serac.server.internal.grant.Caller;
import dev.serac.server.internal.reply.HttpError;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * Work that outlasts a request. Only its owner can see or stop it, and its result is kept for a while. Both end when the owner loses
 * a grant that the work started with. Thread-safe.
 */
public final class Tasks implements AutoCloseable {
    private static final int MOST_MAINTENANCE = 2;
    private static final int MOST_KEPT = 16;
    private static final Duration KEPT_FOR = Duration.ofMinutes(15);
    private static final int POLL_MILLIS = 400;
    private static final int TICK_MILLIS = 100;
    private static final int STOP_SECONDS = 10;

    /** @param status a line on what was done; may be empty */
    public record Result(ResultText text, String status) {
        public static Result done(String status) {
            return new Result(new ResultText(List.of(), List.of(), false), status);
        }
    }

    /** Work that was started. */
    public record Task(String id, Caller owner, boolean isStatement, TaskControl control, Future<Result> result) {
        /** Waits a moment, and is empty while the work goes on. A failure of the work is thrown. */
        public Optional<Result> await() {
            try {
                return Optional.of(result.get(POLL_MILLIS, TimeUnit.MILLISECONDS));
            } catch (TimeoutException stillRunning) {
                return Optional.empty();
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new CancelledException();
            } catch (ExecutionException e) {
                throw e.getCause() instanceof RuntimeException failure ? failure : new IllegalStateException(e);
            }
        }
    }

    private record Kept(Task task, long usedNanos) {}

    private final ConsoleLimits limits;
    private final Set<TaskControl> controls = ConcurrentHashMap.newKeySet();
    private final Map<String, Task> running = new HashMap<>();
    /** The longest unused comes first. A cache that weighs how often entries are used could turn the newest away. */
    private final Map<String, Kept> finished = new LinkedHashMap<>();

    private final ExecutorService threads = Executors.newCachedThreadPool(Environment.daemons("serac-explorer"));
    /** It has two threads, so that time limits hold while the database is slow to give the grants. */
    private final ScheduledExecutorService clock =
            Executors.newScheduledThreadPool(2, Environment.daemons("serac-explorer"));

    /** @param refreshed gives a caller with the grants that it has by now */
    public Tasks(ConsoleLimits limits, UnaryOperator<Caller> refreshed) {
        this.limits = limits;
        for (Runnable duty : List.<Runnable>of(this::tick, () -> cancelRevoked(refreshed))) {
            Future<?> unused = clock.scheduleWithFixedDelay(duty, TICK_MILLIS, TICK_MILLIS, TimeUnit.MILLISECONDS);
        }
    }

    public synchronized Task startStatement(Caller caller, Function<TaskControl, Result> work) {
        List<Task> statements =
                running.values().stream().filter(Task::isStatement).toList();
        long own = statements.stream()
                .filter(task -> task.owner.name().equals(caller.name()))
                .count();
        if (statements.size() >= limits.atOnce() || (!caller.unrestricted() && own >= limits.atOnceEach())) {
            throw HttpError.unavailable("The console runs " + limits.atOnce() + " statements at once, and "
                    + limits.atOnceEach() + " for each user. Wait for one, or cancel it.");
        }
        return start(caller, true, new TaskControl(limits.time()), work);
    }

    public synchronized Task startMaintenance(Caller caller, Function<TaskControl, Result> work) {
        if (running.values().stream().filter(task -> !task.isStatement).count() >= MOST_MAINTENANCE) {
            throw HttpError.unavailable(
                    "The explorer runs " + MOST_MAINTENANCE + " maintenance steps at once. Wait for one to end.");
        }
        return start(caller, false, new TaskControl(null), work);
    }

    /** On the calling thread, within a statement's time. */
    public <T> T runHere(Function<TaskControl, T> work) {
        return run(new TaskControl(limits.time()), work);
    }

    public synchronized Task find(Caller caller, String id) {
        Kept kept = finished.get(id);
        Task task = kept != null ? kept.task : running.get(id);
        if (task == null || !task.owner.name().equals(caller.name())) {
            throw new NotFoundException("This server no longer has that result. Run it again.");
        }
        if (!caller.covers(task.owner)) {
            throw HttpError.forbidden(caller.name() + " has lost a grant since this was started. Run it again.");
        }
        if (kept != null) {
            keep(task);
        }
        return task;
    }

    @Override
    public void close() {
        controls.forEach(TaskControl::cancel);
        threads.shutdown();
        try {
            boolean unused = threads.awaitTermination(STOP_SECONDS, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            clock.shutdown();
        }
    }

    private Task start(Caller caller, boolean isStatement, TaskControl control, Function<TaskControl, Result> work) {
        String id = UUID.randomUUID().toString();
        Task task = new Task(id, caller, isStatement, control, threads.submit(() -> {
            try {
                return run(control, work);
            } finally {
                finish(id);
            }
        }));
        running.put(id, task);
        return task;
    }

    private <T> T run(TaskControl control, Function<TaskControl, T> work) {
        controls.add(control);
        try {
            return control.run(work);
        } finally {
            controls.remove(control);
        }
    }

    private synchronized void finish(String id) {
        keep(requireNonNull(running.remove(id)));
    }

    private void keep(Task task) {
        finished.remove(task.id);
        finished.put(task.id, new Kept(task, System.nanoTime()));
        if (finished.size() > MOST_KEPT) {
            finished.remove(finished.keySet().iterator().next());
        }
    }

    private void cancelRevoked(UnaryOperator<Caller> refreshed) {
        List<Task> tasks;
        synchronized (this) {
            tasks = List.copyOf(running.values());
        }
        try {
            tasks.stream()
                    .filter(task -> !refreshed.apply(task.owner).covers(task.owner))
                    .forEach(task -> task.control.cancel());
        } catch (RuntimeException databaseIsAway) {
            // The next round asks again. Until then nobody can sign in to see a result.
        }
    }

    private void tick() {
        controls.forEach(TaskControl::tick);
        synchronized (this) {
            finished.values().removeIf(kept -> System.nanoTime() - kept.usedNanos > KEPT_FOR.toNanos());
        }
    }
}
