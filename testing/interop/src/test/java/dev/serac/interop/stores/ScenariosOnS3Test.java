package dev.serac.interop.stores;

import dev.serac.interop.engines.SparkScenarioEngine;
import dev.serac.scenario.SeracScenarioEngine;
import dev.serac.services.Minio;
import dev.serac.testkit.Scenario;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The SQL scenarios on MinIO and PostgreSQL, which Spark shares through S3FileIO and its JDBC catalog. */
class ScenariosOnS3Test {
    private static SeracScenarioEngine serac;
    private static SparkScenarioEngine spark;

    @BeforeAll
    static void open(@TempDir Path temp) {
        Lake lake = new Lake(Minio.newBucket(), temp);
        serac = new SeracScenarioEngine(lake.serac().open());
        spark = new SparkScenarioEngine(lake.spark());
    }

    @AfterAll
    static void close() {
        serac.close();
    }

    static Stream<Scenario> all() {
        return Stream.of("scenarios", "scenarios/serac-only").flatMap(folder -> Scenario.inResources(folder).stream());
    }

    /** The last run of each file. Spark reads every run on local files, and what differs here is the store. */
    static Collection<Scenario> shared() {
        Map<String, Scenario> byFile = new TreeMap<>();
        Scenario.inResources("scenarios").forEach(scenario -> byFile.put(scenario.file(), scenario));
        return byFile.values();
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("all")
    void seracGivesTheRecordedAnswers(Scenario scenario) {
        scenario.play("s", List.of(serac), serac);
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("shared")
    void sparkReadsWhatSeracWrites(Scenario scenario) {
        scenario.play("export", List.of(serac), spark);
    }
}
