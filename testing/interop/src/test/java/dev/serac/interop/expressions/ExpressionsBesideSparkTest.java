package dev.serac.interop.expressions;

import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.Serac;
import dev.serac.interop.expressions.Verdicts.Kind;
import dev.serac.interop.expressions.Verdicts.Verdict;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Random expressions have Spark's types and values, and fail where Spark's do. For a longer run, give {@code -Dexpressions=N} and {@code -DfirstSeed=N}. */
class ExpressionsBesideSparkTest {
    /** While one sample waits for Spark, the others keep Serac busy. */
    private static final int AT_ONCE = 3;

    private final int wanted = Integer.getInteger("expressions", 2000);
    private final Map<Kind, Integer> counts = new EnumMap<>(Kind.class);
    private final List<String> differences = new ArrayList<>();

    @Test
    void bothGiveTheSameTypesValuesAndFailures(@TempDir Path warehouse)
            throws ExecutionException, InterruptedException {
        ExecutorService threads = Executors.newFixedThreadPool(AT_ONCE);
        try (Serac serac =
                Serac.builder(warehouse).threads(1).notices(notice -> {}).open()) {
            serac.createNamespace("db");
            Set<String> seen = new HashSet<>();
            Deque<Future<List<Verdict>>> running = new ArrayDeque<>();
            long seed = Long.getLong("firstSeed", 1);
            do {
                // Those that could not be compared are made up for.
                while (running.size() < AT_ONCE && seen.size() - count(Kind.NOT_COMPARED) < wanted) {
                    Sample sample = Sample.of(seed++, seen);
                    running.add(threads.submit(() -> sample.play(serac, warehouse)));
                }
                running.remove().get().forEach(this::note);
                System.out.println("Up to the seed " + (seed - 1 - running.size()) + ": " + counts);
            } while (!running.isEmpty()
                    || (seen.size() - count(Kind.NOT_COMPARED) < wanted && count(Kind.NOT_COMPARED) < wanted));
        } finally {
            threads.shutdownNow();
        }
        int all = counts.values().stream().mapToInt(Integer::intValue).sum();
        assertThat(differences).isEmpty();
        assertThat(count(Kind.REFUSED)).as("refusals").isLessThan(all / 200);
        assertThat(count(Kind.FAILS_WHERE_ALLOWED))
                .as("failures where Spark gives a value")
                .isLessThan(all / 50);
        assertThat(count(Kind.NOT_COMPARED)).as("expressions without an answer").isLessThan(all / 10);
        assertThat(count(Kind.SAME_WITH_FAILURES)).as("expressions that fail").isBetween(all / 25, all / 4);
    }

    private void note(Verdict verdict) {
        counts.merge(verdict.kind(), 1, Integer::sum);
        if (verdict.kind() == Kind.DIFFERENT) {
            differences.add(verdict.reason());
        }
        if (verdict.kind() == Kind.DIFFERENT || verdict.kind() == Kind.REFUSED) {
            System.out.println(verdict.kind() + " " + verdict.reason());
        }
    }

    private int count(Kind kind) {
        return counts.getOrDefault(kind, 0);
    }
}
