package dev.serac.server.internal.rest.commit;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** The writers of one table, and whose turn it is. Thread-safe. */
final class WriterQueue {
    private static final long SHORTEST_TURN = TimeUnit.MILLISECONDS.toNanos(50);
    private static final long LONGEST_TURN = TimeUnit.SECONDS.toNanos(1);
    private static final long MAX_WAIT = TimeUnit.SECONDS.toNanos(10);
    /** With no conflict and no handover for this long, loads no longer wait. */
    private static final long CALM = TimeUnit.SECONDS.toNanos(10);

    private static final int MAX_WRITERS = 1024;
    private static final int TURN_PER_USUAL = 4;

    private final LongSupplier nanos;
    private final ReentrantLock lock = new ReentrantLock();
    private final Set<String> writers = new HashSet<>();
    private final Deque<Condition> waiting = new ArrayDeque<>();
    private @Nullable String holder;
    private long turnStart;
    private long lastContention;
    /** From a load to its commit, averaged over the last few. */
    private long usualNanos = LONGEST_TURN / (2 * TURN_PER_USUAL);

    private @Nullable String overdue;
    private long overdueStart;

    WriterQueue(LongSupplier nanos) {
        this.nanos = nanos;
    }

    void awaitTurn(String connection) throws InterruptedException {
        lock.lock();
        try {
            long start = nanos.getAsLong();
            if (start - lastContention > CALM) {
                writers.clear();
            }
            if (connection.equals(holder)) {
                turnStart = waiting.isEmpty() ? start : turnStart;
            } else if (writers.contains(connection)) {
                queue(connection, start + MAX_WAIT);
            }
        } finally {
            lock.unlock();
        }
    }

    /** Whoever committed, the holder's view of the table is old now. */
    void landed(String connection, boolean wantsTurns) {
        lock.lock();
        try {
            if (wantsTurns) {
                admit(connection);
            } else {
                writers.remove(connection);
            }
            learn(connection);
            if (!waiting.isEmpty()) {
                lastContention = nanos.getAsLong();
            }
            endTurn();
        } finally {
            lock.unlock();
        }
    }

    void conflicted(String connection) {
        lock.lock();
        try {
            lastContention = nanos.getAsLong();
            admit(connection);
            learn(connection);
            if (connection.equals(holder)) {
                endTurn();
            }
        } finally {
            lock.unlock();
        }
    }

    private void queue(String connection, long deadline) throws InterruptedException {
        Condition own = lock.newCondition();
        waiting.add(own);
        try {
            for (long now = nanos.getAsLong(); deadline - now > 0; now = nanos.getAsLong()) {
                boolean first = waiting.peek() == own;
                long turnLeft = holder == null ? 0 : turnStart + turnLength() - now;
                if (first && turnLeft <= 0) {
                    takeTurn(connection, now);
                    return;
                }
                own.awaitNanos(first ? Math.min(turnLeft, deadline - now) : deadline - now);
            }
        } finally {
            waiting.remove(own);
            wakeFirst();
        }
    }

    private void takeTurn(String connection, long now) {
        if (holder != null) {
            // Its load led to no commit in time, so its next one does not wait.
            writers.remove(holder);
            overdue = holder;
            overdueStart = turnStart;
        }
        holder = connection;
        turnStart = now;
    }

    /** A commit that came after its turn counts too, or turns that are too short would stay so. */
    private void learn(String connection) {
        boolean late = connection.equals(overdue);
        if (late || connection.equals(holder)) {
            long took = nanos.getAsLong() - (connection.equals(holder) ? turnStart : overdueStart);
            usualNanos += (Math.min(took, LONGEST_TURN) - usualNanos) / 8;
            overdue = late ? null : overdue;
        }
    }

    private long turnLength() {
        return Math.min(LONGEST_TURN, Math.max(SHORTEST_TURN, TURN_PER_USUAL * usualNanos));
    }

    private void admit(String connection) {
        if (writers.size() == MAX_WRITERS) {
            writers.clear();
        }
        writers.add(connection);
    }

    private void endTurn() {
        holder = null;
        wakeFirst();
    }

    private void wakeFirst() {
        if (!waiting.isEmpty()) {
            waiting.element().signal();
        }
    }
}
