package dev.serac.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.core.internal.storage.ScratchFolder;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs Jazzer on each parser, in a small heap and with a time limit for each input. For a longer run, give {@code -Druns=N} and
 * {@code -Dseed=N}, and {@code -Dtarget=SQL} for one parser. An input that fails is kept in {@code target}.
 */
class FuzzTest {
    /** Its path is in the inputs, and a seed must give the same run in any checkout. */
    private static final Path WAREHOUSE = Path.of("/proc/self/cwd/target/fuzz-warehouse");

    @TempDir
    static Path temp;

    private static Map<Targets.Target, List<byte[]>> corpus;

    @BeforeAll
    static void makeCorpus() throws IOException {
        new ScratchFolder(WAREHOUSE).close();
        corpus = Corpus.make(WAREHOUSE);
    }

    static Stream<Targets.Target> targets() {
        return Stream.of(Targets.Target.values())
                .filter(target -> target.name().matches(System.getProperty("target", ".*")));
    }

    @ParameterizedTest
    @MethodSource("targets")
    void parserOnlyRefuses(Targets.Target target) throws IOException, InterruptedException {
        Path inputs = Files.createDirectory(temp.resolve(target.name()));
        StringJoiner sound = new StringJoiner(",");
        for (int i = 0; i < corpus.get(target).size(); i++) {
            sound.add(
                    Files.write(inputs.resolve("sound-" + i), corpus.get(target).get(i))
                            .toString());
        }
        Path log = Path.of("target", "fuzz-" + target + ".log");
        int runs = Integer.getInteger("runs", 10_000);
        Process jazzer = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx256m",
                        "-XX:-OmitStackTraceInFastThrow",
                        "-cp",
                        System.getProperty("java.class.path"),
                        "com.code_intelligence.jazzer.Jazzer",
                        "--target_class=" + Targets.class.getName(),
                        "--target_args=" + WAREHOUSE + " " + target,
                        "--instrumentation_includes=dev.serac.**",
                        "--custom_hook_includes=dev.serac.**",
                        "--keep_going=" + Integer.getInteger("findings", 1),
                        "--reproducer_path=target",
                        "-runs=" + runs,
                        "-seed=" + Integer.getInteger("seed", 1),
                        "-timeout=60",
                        "-max_len=20000",
                        "-artifact_prefix=target/",
                        "-seed_inputs=" + sound)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        int status = jazzer.waitFor();
        String output = Files.readString(log, StandardCharsets.ISO_8859_1);
        assertThat(output.lines()
                        .dropWhile(line -> !line.startsWith("== Java Exception"))
                        .limit(15))
                .as("findings in %s", log)
                .isEmpty();
        assertThat(status).as("see %s", log).isZero();
        assertThat(output).contains("Done " + runs + " runs");
    }
}
