package dev.serac.server.internal.rest.commit;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The clock stands still unless a test moves it, so a wait that should not happen runs into the time-out. */
@Timeout(20)
class WriterQueueTest {
    private final AtomicLong nanos = new AtomicLong();
    private final WriterQueue line = new WriterQueue(nanos::get);

    @BeforeEach
    void giveTheTurnToFirst() throws InterruptedException {
        line.conflicted("first");
        line.conflicted("second");
        line.awaitTurn("first");
    }

    @Test
    void aWritersLoadWaitsForTheCommitAheadAndAReadersDoesNot() throws InterruptedException {
        Thread second = waitingLoadOf("second");
        line.awaitTurn("reader");
        line.awaitTurn("first");
        assertThat(second.isAlive()).isTrue();

        line.landed("first", true);
        second.join();
        Thread first = waitingLoadOf("first");
        line.conflicted("second");
        first.join();
    }

    @Test
    void aWriterWhoDoesNotCommitLosesItsTurnAndWaitsNoMore() throws InterruptedException {
        Thread second = waitingLoadOf("second");
        nanos.addAndGet(TimeUnit.SECONDS.toNanos(1));

        second.join();
        line.awaitTurn("first");
    }

    private Thread waitingLoadOf(String connection) {
        Thread load = new Thread(() -> {
            try {
                line.awaitTurn(connection);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        });
        load.start();
        while (load.getState() != Thread.State.TIMED_WAITING) {
            assertThat(load.isAlive()).as("the load of %s waits", connection).isTrue();
            Thread.onSpinWait();
        }
        return load;
    }
}
