package dev.serac.sql.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.engine.internal.cache.FileCache;
import dev.serac.testkit.FarStorage;
import dev.serac.testkit.Scenario;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The SQL scenarios with every read of a data file forced to go in waves, which takes each type and each kind of delete that way. */
class ScenariosInWavesTest {
    private static SqlWarehouse serac;

    @BeforeAll
    static void open(@TempDir Path temp) {
        serac = new SqlWarehouse.Builder(temp.resolve("warehouse"), temp)
                .catalog("prod")
                .far(new FarStorage(temp.resolve("far")))
                .open();
        FileCache cache = serac.engine().cache();
        assertThat(cache.admit(cache.capacity() / 2)).isNotNull();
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
    }
}
