package dev.serac.server.internal.http;

import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.Executor;

/**
 * Limits how many of Jetty's threads work on requests, so that some are always free for sockets and {@code /health}. Work
 * runs on the caller's thread while there is room, and otherwise waits without one.
 */
final class RequestThreadLimit implements Executor {
    private final Executor threads;
    private final Queue<Runnable> waiting = new ArrayDeque<>();
    private int free;

    RequestThreadLimit(int most, Executor threads) {
        this.free = most;
        this.threads = threads;
    }

    @Override
    public void execute(Runnable work) {
        synchronized (this) {
            if (free == 0) {
                waiting.add(work);
                return;
            }
            free--;
        }
        runAndHandOn(work);
    }

    private void runAndHandOn(Runnable work) {
        try {
            work.run();
        } finally {
            Runnable next;
            synchronized (this) {
                next = waiting.poll();
                free += next == null ? 1 : 0;
            }
            if (next != null) {
                threads.execute(() -> runAndHandOn(next));
            }
        }
    }
}
