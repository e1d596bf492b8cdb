package dev.serac.interop.engines;

import dev.serac.interop.peer.SparkPeer;
import dev.serac.scenario.SeracScenarioEngine;
import dev.serac.testkit.Scenario;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The SQL scenarios, with Spark taking a part. */
class ScenariosBesideSparkTest {
    private static SeracScenarioEngine serac;
    private static SparkScenarioEngine spark;

    @BeforeAll
    static void open(@TempDir Path warehouse) {
        serac = new SeracScenarioEngine(warehouse);
        spark = new SparkScenarioEngine(SparkPeer.on(warehouse, "prod"));
    }

    @AfterAll
    static void close() {
        serac.close();
    }

    static List<Scenario> scenarios() {
        return Scenario.inResources("scenarios");
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("scenarios")
    void sparkReadsWhatSeracWrites(Scenario scenario) {
        scenario.play("export", List.of(serac), spark);
        serac.assertSound(scenario.namespace("export"));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("scenarios")
    void seracReadsWhatSparkWrites(Scenario scenario) {
        scenario.play("import", List.of(spark), serac);
        serac.assertSound(scenario.namespace("import"));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("scenarios")
    void theyWriteInTurn(Scenario scenario) {
        scenario.play("alternate", List.of(serac, spark), serac);
        serac.assertSound(scenario.namespace("alternate"));
    }
}
