package dev.serac.interop.sqltests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.interop.sqltests.SuitePlayer.Result;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Plays Spark's own {@code sql-tests} against their recorded answers. {@code -DsqlTests=all} plays every file, and
 * {@code -DsqlTests='subquery/.*'} those whose names match. Otherwise a seeded part is played.
 */
class SparkSuiteTest {
    private static final String CHOSEN = System.getProperty("sqlTests", "");
    private static final int STATEMENTS_IN_A_PART = 5000;
    private static final Path REPORT = Path.of("target", "sql-tests.txt");

    @Test
    void givesSparksAnswerOrRefuses(@TempDir Path folder) throws IOException {
        OtherAnswers listed = new OtherAnswers();
        List<Result> results = new ArrayList<>();
        Files.createDirectories(REPORT.getParent());
        try (PrintStream report = new PrintStream(REPORT.toFile(), UTF_8)) {
            for (SuiteFile file : files()) {
                try (SuitePlayer player = new SuitePlayer(file, folder.resolve(file.name() + ".sql"))) {
                    for (Result played : player.play()) {
                        Result result = listed.applyTo(played);
                        results.add(result);
                        if (!result.verdict().isSame() && !result.verdict().isLeftOut()) {
                            report.printf(
                                    "#### %s %s%n%s%n---- Spark%n%s%n%s%n---- Serac%n%s%n",
                                    result.name(),
                                    result.verdict(),
                                    result.query().sql(),
                                    result.query().schema(),
                                    result.query().output(),
                                    result.answer());
                        }
                    }
                }
            }
        }
        Map<Verdict, Long> counts = results.stream().collect(groupingBy(Result::verdict, TreeMap::new, counting()));
        counts.forEach((verdict, count) -> System.out.printf("%6d  %s%n", count, verdict.meaning));
        double ofAll = percentSame("statements", results, query -> true);
        double ofAnswered = percentSame("queries to which Spark gives rows", results, SuiteFile.Recorded::givesRows);
        assertThat(results).isNotEmpty();
        assertThat(results.stream()
                        .filter(result -> result.verdict() == Verdict.DIFFERENT)
                        .map(Result::name))
                .as("different answers, which %s shows", REPORT)
                .isEmpty();
        if (CHOSEN.isEmpty() || CHOSEN.equals("all")) {
            assertThat(Math.min(ofAll, ofAnswered)).as("percent the same").isGreaterThanOrEqualTo(80);
        }
    }

    private static List<SuiteFile> files() {
        List<String> names = new ArrayList<>(SuiteFile.names());
        if (!CHOSEN.isEmpty()) {
            return names.stream()
                    .filter(name -> CHOSEN.equals("all") || name.matches(CHOSEN))
                    .map(SuiteFile::read)
                    .toList();
        }
        Collections.shuffle(names, new Random(1));
        List<SuiteFile> part = new ArrayList<>();
        for (int statements = 0; statements < STATEMENTS_IN_A_PART; ) {
            SuiteFile file = SuiteFile.read(names.get(part.size()));
            part.add(file);
            statements += file.queries().size();
        }
        return part;
    }

    private static double percentSame(String what, List<Result> results, Predicate<SuiteFile.Recorded> among) {
        List<Verdict> counted = results.stream()
                .filter(result ->
                        among.test(result.query()) && !result.verdict().isLeftOut())
                .map(Result::verdict)
                .toList();
        long same = counted.stream().filter(Verdict::isSame).count();
        double percent = 100.0 * same / counted.size();
        System.out.printf("The same: %d of %d %s (%.1f%%)%n", same, counted.size(), what, percent);
        return percent;
    }
}
