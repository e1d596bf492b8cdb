package dev.serac.spark.internal.isolated;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.serac.error.CancelledException;
import dev.serac.format.internal.value.Bytes;
import dev.serac.tasks.internal.Progress;
import dev.serac.tasks.internal.json.Wire;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.IntSupplier;
import java.util.function.ObjIntConsumer;

/**
 * Keeps a window of work on the cluster, and takes the replies on the calling thread. The window bounds what the driver holds, and
 * it is filled again when half is done, so no slot waits for a straggler.
 */
final class Jobs implements AutoCloseable {
    private static final int LEAST_WINDOW = 16;
    private static final int WINDOW_PER_SLOT = 4;
    private static final int POLL_MILLIS = 50;

    /** Starts the work from one number to before another. */
    interface Starter {
        CompletableFuture<?> start(int from, int to, ObjIntConsumer<byte[]> replies);
    }

    private record Arrival(int number, Bytes reply) {}

    private final IntSupplier slots;
    private final Progress progress;
    private final Consumer<String> notices;
    private final List<CompletableFuture<?>> running = new ArrayList<>();
    private final BlockingQueue<Optional<Arrival>> arrivals = new LinkedBlockingQueue<>();

    Jobs(IntSupplier slots, Progress progress, Consumer<String> notices) {
        this.slots = slots;
        this.progress = progress;
        this.notices = notices;
    }

    /** Hands over one successful reply for each number, or throws the first failure. */
    void run(int count, int mostAtOnce, Starter starter, Consumer<AttemptResult> replies) {
        BitSet done = new BitSet();
        int started = 0;
        int refillAt = 0;
        for (int finished = 0; finished < count; ) {
            progress.checkNotCancelled();
            if (started < count && started - finished <= refillAt) {
                // Executors may have come since the last time.
                int window = Math.min(mostAtOnce, Math.max(LEAST_WINDOW, WINDOW_PER_SLOT * slots.getAsInt()));
                refillAt = window == mostAtOnce ? window - 1 : window / 2;
                int from = started;
                started = Math.min(count, Math.max(from + 1, finished + window));
                watch(starter.start(
                        from,
                        started,
                        (reply, index) -> arrivals.add(Optional.of(new Arrival(from + index, Bytes.wrap(reply))))));
            }
            Arrival arrival = next().orElse(null);
            if (arrival != null && !done.get(arrival.number)) {
                done.set(arrival.number);
                finished++;
                AttemptResult reply = new Wire().read(arrival.reply.array());
                reply.notices().forEach(notices);
                if (reply.failure() != null) {
                    throw reply.failure().revive();
                }
                progress.advance(reply.progress());
                replies.accept(reply);
            }
        }
        // The last reply comes a moment before its job ends.
        running.clear();
    }

    void await(CompletableFuture<?> job) {
        watch(job);
        while (!running.isEmpty()) {
            progress.checkNotCancelled();
            next();
        }
    }

    @Override
    public void close() {
        running.forEach(job -> job.cancel(true));
    }

    private void watch(CompletableFuture<?> job) {
        running.add(job);
        CompletableFuture<?> unused = job.whenComplete((result, failure) -> arrivals.add(Optional.empty()));
    }

    /** Empty after a short wait, or when a job has ended. */
    private Optional<Arrival> next() {
        try {
            Optional<Arrival> arrival = arrivals.poll(POLL_MILLIS, TimeUnit.MILLISECONDS);
            for (Iterator<CompletableFuture<?>> jobs = running.iterator(); jobs.hasNext(); ) {
                CompletableFuture<?> job = jobs.next();
                if (job.isDone()) {
                    job.get();
                    jobs.remove();
                }
            }
            return requireNonNullElse(arrival, Optional.empty());
        } catch (ExecutionException e) {
            throw Failure.ofJob(requireNonNull(e.getCause()));
        } catch (InterruptedException e) {
            progress.cancel();
            throw new CancelledException();
        }
    }
}
