package dev.serac.interop.engines;

import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.scenario.SeracScenarioEngine;
import dev.serac.testkit.Answers;
import dev.serac.testkit.ScenarioEngine;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Serac and Spark take turns with random statements on one table. On its twin each statement is run by the other engine, so that
 * a wrong change shows as well as a wrong read. For a longer run, give {@code -Druns=N} and {@code -DfirstSeed=N}.
 */
class DifferentialTest extends BesideSpark {
    private static final int STEPS = 7;

    static LongStream seeds() {
        long first = Long.getLong("firstSeed", 1);
        return LongStream.range(first, first + Integer.getInteger("runs", 3));
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void bothHaveTheSameRowsAfterEachStep(long seed) {
        RandomTable table = new RandomTable(seed);
        ScenarioEngine reference = new SparkScenarioEngine(spark);
        List<String> history = new ArrayList<>();
        for (int step = 0; step < STEPS + 2; step++) {
            String statement = step == 0 ? table.creation() : step == 1 ? table.insert() : table.next();
            String bySerac = step % 2 == 0 ? "db.one" : "db.twin";
            String bySpark = step % 2 == 0 ? "db.twin" : "db.one";
            history.add("Serac on " + bySerac + ": " + statement);
            try {
                serac.execute(statement.replace("$t", bySerac));
                spark.execute(statement.replace("$t", bySpark));
                String query = "SELECT false, * FROM $t UNION ALL SELECT true, * FROM $t WHERE " + table.condition("");
                history.add("  " + query);
                List<String> expected = Answers.lines(reference.run(List.of(query.replace("$t", bySerac))));
                assertThat(rows(query.replace("$t", bySerac)))
                        .as("what Serac wrote, read by both")
                        .isEqualTo(expected);
                assertThat(rows(query.replace("$t", bySpark)))
                        .as("what Spark wrote, beside what Serac wrote")
                        .isEqualTo(expected);
            } catch (RuntimeException | AssertionError e) {
                throw new AssertionError("Seed " + seed + ": " + e.getMessage() + "\n" + String.join("\n", history), e);
            }
        }
    }

    private List<String> rows(String query) {
        return Answers.lines(SeracScenarioEngine.rowsOf(serac.sql(query)));
    }
}
