package dev.serac.bench.metadata;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Planning, appends and loads beside Apache Iceberg's library and PyIceberg. Each is a process of its own on one SQLite catalog, and all
 * must give the same answers. Settings: {@code -Dfiles=500000 -Dappends=1000 -Dsnapshots=10000 -Drounds=3 -Dworks=plan,append,load
 * -Dcontenders=serac,iceberg,pyiceberg -Dheap=256m}, and {@code -Dfolder=DIR} to keep the tables for another run.
 */
class MetadataBenchmark {
    private record Result(double millis, String answer) {}

    private final Map<String, Map<Work, Result>> results = new LinkedHashMap<>();

    @Test
    void run(@TempDir Path temporary) throws Exception {
        Path folder = Files.createDirectories(Path.of(System.getProperty("folder", temporary.toString())));
        Fixtures.ensure(folder);
        for (String contender :
                System.getProperty("contenders", "serac,iceberg,pyiceberg").split(",")) {
            results.put(contender, measure(contender, folder));
        }
        System.out.println(
                "| Work | Serac | Apache Iceberg | Ratio | PyIceberg |\n| --- | ---: | ---: | ---: | ---: |");
        for (Work work : Work.values()) {
            double ours = millis("serac", work);
            double theirs = millis("iceberg", work);
            System.out.printf(
                    "| %s | %s | %s | %s | %s |%n",
                    work.title,
                    time(ours),
                    time(theirs),
                    Double.isNaN(theirs / ours) ? "" : String.format(Locale.ROOT, "%.1f", theirs / ours),
                    time(millis("pyiceberg", work)));
        }
        for (Work work : Work.values()) {
            assertThat(results.values().stream()
                            .filter(byWork -> byWork.containsKey(work))
                            .map(byWork -> byWork.get(work).answer())
                            .distinct())
                    .as(work.title)
                    .hasSizeLessThan(2);
        }
    }

    private static Map<Work, Result> measure(String contender, Path folder) throws IOException, InterruptedException {
        Process process = new ProcessBuilder(command(contender, folder))
                .redirectErrorStream(true)
                .start();
        Map<Work, Result> measured = new EnumMap<>(Work.class);
        process.inputReader().lines().forEach(line -> {
            System.out.println(contender + ": " + line);
            String[] parts = line.split("\t");
            if (parts[0].equals("result")) {
                measured.put(Work.valueOf(parts[1]), new Result(Double.parseDouble(parts[2]), parts[3]));
            }
        });
        assertThat(process.waitFor()).as(contender).isZero();
        return measured;
    }

    private static List<String> command(String contender, Path folder) {
        if (contender.equals("pyiceberg")) {
            return List.of(
                    "../../.ci/tools/pyiceberg/bin/python",
                    "-I",
                    "src/test/python/metadata.py",
                    folder.toString(),
                    String.join(",", Sizes.WORKS),
                    Fixtures.WIDE,
                    Fixtures.LONG,
                    String.valueOf(WideFiles.FIRST_WANTED_ID),
                    String.valueOf(WideFiles.LAST_WANTED_ID),
                    String.valueOf(WideFiles.LEAST_WANTED_AMOUNT));
        }
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:+UseG1GC",
                "-Xmx" + (contender.equals("serac") ? System.getProperty("heap", "256m") : "2g")));
        command.addAll(Sizes.asOptions());
        command.addAll(List.of(
                "-cp", System.getProperty("java.class.path"), Course.class.getName(), contender, folder.toString()));
        return command;
    }

    private double millis(String contender, Work work) {
        Result result = results.getOrDefault(contender, Map.of()).get(work);
        return result == null ? Double.NaN : result.millis();
    }

    private static String time(double millis) {
        if (Double.isNaN(millis)) {
            return "";
        }
        return millis < 1000
                ? String.format(Locale.ROOT, "%.0f ms", millis)
                : String.format(Locale.ROOT, "%.1f s", millis / 1000);
    }
}
