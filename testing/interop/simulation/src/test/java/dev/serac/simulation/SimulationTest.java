package dev.serac.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** For a longer run, give {@code -Dseeds=N} and {@code -DfirstSeed=N}. */
class SimulationTest {
    private static final int FIRST = Integer.getInteger("firstSeed", 1);
    private static final int SEEDS = Integer.getInteger("seeds", 60);

    @TempDir
    Path temp;

    @Test
    void noSeedBreaksAGuarantee() {
        Map<String, Integer> counts = new TreeMap<>();
        try (Simulator simulator = new Simulator(temp)) {
            for (int seed = FIRST; seed < FIRST + SEEDS; seed++) {
                simulator.run(seed, -1).counts().forEach((event, count) -> counts.merge(event, count, Integer::sum));
            }
        }
        System.out.println(SEEDS + " seeds: " + counts);
        if (SEEDS >= 60) {
            assertThat(counts)
                    .as("what the runs met")
                    .containsKeys(
                            "commit",
                            "stale",
                            "conflict",
                            "storage fault",
                            "lost reply",
                            "late commit",
                            "unknown outcome",
                            "crash");
            assertThat(counts.get("acknowledged")).isGreaterThan(2 * counts.get("refused"));
        }
    }

    @Test
    void aCrashAtEachStepBreaksNone() {
        try (Simulator simulator = new Simulator(temp)) {
            int steps = simulator.run(FIRST, -1).steps();
            int stride = Integer.getInteger("crashStride", 1 + steps / 20);
            for (int step = 0; step < steps; step += stride) {
                assertThat(simulator.run(FIRST, step).lines())
                        .anyMatch(line -> line.endsWith("is gone") || line.endsWith("is dropped"));
            }
        }
    }

    @Test
    void aSeedRunsTheSameWayEachTime() {
        try (Simulator one = new Simulator(temp.resolve("one"));
                Simulator other = new Simulator(temp.resolve("another"))) {
            one.accept(100);
            for (int seed = 1; seed <= 5; seed++) {
                assertThat(one.run(seed, -1)).isEqualTo(other.run(seed, -1));
            }
        }
    }
}
