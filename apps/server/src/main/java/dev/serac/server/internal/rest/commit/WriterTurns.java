package dev.serac.server.internal.rest.commit;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.serac.server.internal.grant.Resource;
import java.time.Duration;
import java.util.concurrent.Semaphore;

/**
 * Lets the writers of a contended table take turns. An engine loads the table just before it commits, and conflicts with whatever
 * lands in between; so that load waits until the writer ahead has committed. A writer is known by its connection. This only times
 * replies: a wrong guess costs a short wait or a conflict, and readers never wait. Thread-safe.
 */
public final class WriterTurns {
    private static final int MAX_TABLES = 10_000;
    /** Each one holds a thread of the server. */
    private static final int MAX_WAITING = 96;

    private final Cache<Resource, WriterQueue> contended = Caffeine.newBuilder()
            .maximumSize(MAX_TABLES)
            .expireAfterAccess(Duration.ofMinutes(1))
            .executor(Runnable::run)
            .build();
    private final Semaphore room = new Semaphore(MAX_WAITING);

    public void beforeLoad(Resource table, String connection) {
        WriterQueue line = contended.getIfPresent(table);
        if (line != null && room.tryAcquire()) {
            try {
                line.awaitTurn(connection);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            } finally {
                room.release();
            }
        }
    }

    /** @param wantsTurns false where the writer's next commit can do without */
    public void landed(Resource table, String connection, boolean wantsTurns) {
        WriterQueue line = contended.getIfPresent(table);
        if (line != null) {
            line.landed(connection, wantsTurns);
        }
    }

    public void conflicted(Resource table, String connection) {
        contended.get(table, first -> new WriterQueue(System::nanoTime)).conflicted(connection);
    }
}
