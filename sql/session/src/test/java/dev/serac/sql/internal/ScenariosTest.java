package dev.serac.sql.internal;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.testkit.Scenario;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The SQL scenarios, with Serac as the writer and the reader. */
class ScenariosTest {
    private static SqlWarehouse serac;

    @BeforeAll
    static void open(@TempDir Path temp) {
        serac = new SqlWarehouse.Builder(temp.resolve("warehouse"), temp)
                .catalog("prod")
                .open();
    }

    @AfterAll
    static void close() {
        serac.close();
    }

    static Stream<Scenario> scenarios() {
        return Stream.of("scenarios", "scenarios/serac-only").flatMap(folder -> Scenario.inResources(folder).stream());
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("scenarios")
    void givesTheRecordedAnswers(Scenario scenario) {
        scenario.play("s", List.of(serac), serac);
        serac.assertSound(scenario.namespace("s"));
    }

    @Test
    void reportsAWrongAnswerAndAMissingRefusal() {
        assertThatThrownBy(() -> play("wrong", "# a comment\nquery\nSELECT 1\n----\n2"))
                .hasMessageContaining("line 2: SELECT 1");
        assertThatThrownBy(() -> play("accepted", "statement error\nSELECT 1"))
                .hasMessageContaining("line 1: SELECT 1");
    }

    private static void play(String name, String text) {
        Scenario.parse(name, text).get(0).play("s", List.of(serac), serac);
    }
}
