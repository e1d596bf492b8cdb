package dev.serac.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.core.internal.catalog.Catalog;
import dev.serac.error.SeracException;
import dev.serac.internal.SeracBuilder;
import dev.serac.internal.Warehouse;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.IntConsumer;
import org.assertj.core.api.AbstractThrowableAssert;
import org.assertj.core.api.Assertions;

/** Serac with one catalog, called {@code prod}. It shares nothing with another, as if it were a process of its own. */
public final class Client implements AutoCloseable {
    public final Warehouse serac;
    public final Catalog catalog;

    public Client(Path folder, Map<String, String> properties) {
        SeracBuilder builder = new SeracBuilder(folder).catalog("prod").notices(notice -> {});
        properties.forEach(builder::property);
        serac = builder.open();
        catalog = serac.catalogs().get("prod");
    }

    public void run(String script) {
        serac.execute(script);
    }

    /** The first column. */
    public List<String> texts(String query) {
        return serac.sql(query).toList().stream()
                .map(row -> String.valueOf(row.get(0)))
                .toList();
    }

    /** Also checks that no secret shows in the failure, its causes or their traces. Every test's secrets hold the word. */
    public AbstractThrowableAssert<?, SeracException> failureOf(String script) {
        SeracException failure = Assertions.catchThrowableOfType(SeracException.class, () -> run(script));
        assertThat(failure).as("the failure of %s", script).isNotNull();
        StringWriter trace = new StringWriter();
        failure.printStackTrace(new PrintWriter(trace));
        assertThat(trace.toString()).doesNotContain("hunter2", "serac-test-secret");
        return assertThat(failure);
    }

    /** Runs work on several threads from the same moment, and gives how each ended: "done", or the class of its failure. */
    public static List<String> race(int threads, IntConsumer work) throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(threads);
        CyclicBarrier start = new CyclicBarrier(threads);
        try {
            List<Future<String>> running = new ArrayList<>();
            for (int i = 0; i < threads; i++) {
                int number = i;
                running.add(pool.submit(() -> {
                    start.await();
                    try {
                        work.accept(number);
                        return "done";
                    } catch (SeracException e) {
                        return e.getClass().getSimpleName();
                    }
                }));
            }
            List<String> endings = new ArrayList<>();
            for (Future<String> each : running) {
                endings.add(each.get(2, TimeUnit.MINUTES));
            }
            return endings;
        } finally {
            pool.shutdownNow();
        }
    }

    @Override
    public void close() {
        serac.close();
    }
}
