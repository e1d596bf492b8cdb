package dev.serac.simulation;

import dev.serac.core.internal.Environment;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;

/** Runs actors one at a time, and hands over at their steps as a seed says. It is also the clock. */
final class Scheduler {
    /** Ends an actor's work. Whatever it tries afterwards, in a finally block say, has no effect either. */
    static final class Crash extends Error {
        private static final long serialVersionUID = 1L;
    }

    /** A process. Its work may move between threads, but is never on two at once. */
    static final class Actor {
        final String name;
        private final Semaphore turn = new Semaphore(0);
        private long wakesAtMs;
        boolean crashed;
        Operation.Run running;

        private Actor(String name) {
            this.name = name;
        }
    }

    private final Random random;
    private final double switchChance;
    private final List<Actor> alive = new ArrayList<>();
    private final Semaphore finished = new Semaphore(0);
    // Each hand-over goes through a semaphore, which publishes these.
    private Actor current;
    private long nowMs = Instant.parse("2030-01-01T00:00:00Z").toEpochMilli();
    private Throwable failure;

    Scheduler(Random random) {
        this.random = random;
        this.switchChance = new double[] {0.2, 0.5, 1}[random.nextInt(3)];
    }

    /** Null between rounds. */
    Actor current() {
        return current;
    }

    long nowMs() {
        return nowMs;
    }

    void advance(Duration time) {
        nowMs += time.toMillis();
    }

    /** The actor starts when its turn comes. */
    void add(String name, Consumer<Actor> work) {
        Actor actor = new Actor(name);
        alive.add(actor);
        Environment.ownThread(name).execute(() -> {
            actor.turn.acquireUninterruptibly();
            try {
                work.accept(actor);
            } catch (RuntimeException | Error e) {
                fail(e);
            }
            alive.remove(actor);
            handOver();
        });
    }

    /** Keeps the first failure, since the code under test may swallow what a step throws. */
    void fail(Throwable cause) {
        failure = failure == null ? cause : failure;
    }

    boolean hasFailed() {
        return failure != null;
    }

    void runToTheEnd() {
        handOver();
        finished.acquireUninterruptibly();
        if (failure != null) {
            throw new AssertionError(
                    failure instanceof AssertionError ? failure.getMessage() : failure.toString(), failure);
        }
    }

    void step() {
        nowMs++;
        if (random.nextDouble() < switchChance) {
            // A pause lets others make whole commits within this statement.
            sleep(Duration.ofMillis(random.nextInt(10) == 0 ? random.nextInt(100) : 0));
        }
    }

    void sleep(Duration time) {
        Actor self = current;
        self.wakesAtMs = nowMs + time.toMillis();
        handOver();
        self.turn.acquireUninterruptibly();
    }

    private void handOver() {
        if (alive.isEmpty()) {
            current = null;
            finished.release();
            return;
        }
        nowMs = Math.max(
                nowMs, alive.stream().mapToLong(actor -> actor.wakesAtMs).min().orElseThrow());
        List<Actor> ready =
                alive.stream().filter(actor -> actor.wakesAtMs <= nowMs).toList();
        current = ready.get(random.nextInt(ready.size()));
        current.turn.release();
    }
}
