package dev.serac.interop.catalogs;

import dev.serac.Serac;
import dev.serac.contract.Client;
import dev.serac.scenario.SeracScenarioEngine;
import dev.serac.server.internal.SeracServer;
import dev.serac.server.internal.ServerSettings;
import dev.serac.testkit.Scenario;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The SQL scenarios, with a REST server applying every commit. */
class RestScenariosTest {
    private static ReferenceServer reference;
    private static Client served;
    private static SeracServer own;
    private static SeracScenarioEngine throughReference;
    private static SeracScenarioEngine throughOwn;

    @BeforeAll
    static void open(@TempDir Path folder) throws Exception {
        reference = new ReferenceServer(folder);
        served = new Client(folder.resolve("own"), Map.of());
        own = SeracServer.start(served.serac, new ServerSettings());
        throughReference = new SeracScenarioEngine(
                Serac.builder(folder).property("uri", reference.uri().toString()));
        throughOwn = new SeracScenarioEngine(
                Serac.builder(folder).property("uri", own.uri().toString()));
    }

    @AfterAll
    static void close() throws Exception {
        throughReference.close();
        throughOwn.close();
        own.close();
        served.close();
        reference.close();
    }

    static Stream<Scenario> scenarios() {
        return Stream.of("scenarios", "scenarios/serac-only").flatMap(folder -> Scenario.inResources(folder).stream());
    }

    /** Its server refuses to promote a date that is partitioned by year, which version 3 allows. */
    static Stream<Scenario> scenariosThatTheReferenceTakes() {
        return scenarios().filter(scenario -> !scenario.file().equals("upgrades.slt"));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("scenariosThatTheReferenceTakes")
    void throughApacheIcebergsServer(Scenario scenario) {
        scenario.play("s", List.of(throughReference), throughReference);
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("scenarios")
    void throughSeracsServer(Scenario scenario) {
        scenario.play("s", List.of(throughOwn), throughOwn);
    }
}
