package dev.serac.explorer.internal.console;

import dev.serac.error.CancelledException;
import dev.serac.server.internal.reply.HttpError;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Lets so many pieces of work run at once. A few more wait a while, and the rest are turned away. Thread-safe. */
public final class ConcurrencyLimit {
    private static final int MOST_WAITING = 24;
    private static final int WAIT_SECONDS = 20;

    private final Semaphore free;
    private final String what;

    public ConcurrencyLimit(int count, String what) {
        this.free = new Semaphore(count, true);
        this.what = what;
    }

    public <T> T within(Supplier<T> work) {
        try {
            if (free.getQueueLength() >= MOST_WAITING || !free.tryAcquire(WAIT_SECONDS, TimeUnit.SECONDS)) {
                throw HttpError.unavailable("The server is busy with other " + what + ". Try again shortly.");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancelledException();
        }
        try {
            return work.get();
        } finally {
            free.release();
        }
    }
}
