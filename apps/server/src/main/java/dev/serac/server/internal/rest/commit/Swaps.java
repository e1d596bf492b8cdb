package dev.serac.server.internal.rest.commit;

import dev.serac.catalog.jdbc.internal.CatalogDatabase;
import dev.serac.error.CommitUnknownException;
import dev.serac.error.StorageException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Runs the database transactions that move pointers. In SQLite, those of different tables that wait together share one. Thread-safe. */
final class Swaps {
    private static final class Swap {
        final Runnable work;

        @Nullable
        RuntimeException failure =
                new CommitUnknownException("The commit's transaction ended without an outcome.", null);

        Swap(Runnable work) {
            this.work = work;
        }
    }

    private final Map<CatalogDatabase, CommitQueue<Swap>> queues = new ConcurrentHashMap<>();

    /** The work may run on another thread, and again after a rollback. */
    void run(CatalogDatabase database, Runnable work) {
        if (!database.hasOneWriter()) {
            database.concurrentTransaction(work);
            return;
        }
        Swap swap = new Swap(work);
        queues.computeIfAbsent(database, first -> new CommitQueue<>()).together(swap, batch -> land(database, batch));
        if (swap.failure != null) {
            throw swap.failure;
        }
    }

    private static void land(CatalogDatabase database, List<Swap> batch) {
        try {
            database.concurrentTransaction(() -> batch.forEach(swap -> swap.work.run()));
            batch.forEach(swap -> swap.failure = null);
        } catch (RuntimeException failure) {
            if (batch.size() == 1 || failure instanceof CommitUnknownException || failure instanceof StorageException) {
                batch.forEach(swap -> swap.failure = failure);
            } else {
                batch.forEach(swap -> land(database, List.of(swap)));
            }
        }
    }
}
