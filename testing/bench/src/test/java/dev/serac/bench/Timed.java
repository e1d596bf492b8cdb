package dev.serac.bench;

import dev.serac.services.SparkApplication;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** @param peakMegabytes of the whole process; 0 when it was not measured */
record Timed(double seconds, List<String> answer, long peakMegabytes) {
    /** As a new process, by its own {@code --timing}. A query runs twice, and the second counts. */
    static Timed bySerac(Processes processes, String statements, String... options)
            throws IOException, InterruptedException {
        boolean query = statements.startsWith("SELECT");
        List<String> arguments = new ArrayList<>(List.of("sql", "-w", "w", "--format", "csv", "--timing"));
        arguments.addAll(List.of(options));
        arguments.addAll(List.of("-e", query ? statements + ";" + statements : statements));
        Processes.Run run = processes.serac(arguments.toArray(String[]::new));
        double millis = run.messages().stream()
                .filter(line -> line.startsWith("time: "))
                .skip(query ? 1 : 0)
                .mapToDouble(line -> Double.parseDouble(line.split(" ")[1]))
                .sum();
        List<String> rows = query ? run.lines().subList(1, run.lines().size() / 2) : List.of();
        return new Timed(millis / 1000, Step.answer(rows.stream()), run.peakMegabytes());
    }

    static Timed bySpark(SparkApplication spark, String statement) {
        boolean query = statement.startsWith("SELECT");
        if (query) {
            spark.sql(statement);
        }
        long start = System.nanoTime();
        String rows = spark.sql(statement);
        return new Timed((System.nanoTime() - start) / 1e9, Step.answer(query ? rows.lines() : Stream.empty()), 0);
    }

    static String text(double seconds) {
        return Double.isNaN(seconds)
                ? ""
                : String.format(Locale.ROOT, seconds < 0.1 ? "%.3f s" : seconds < 2 ? "%.2f s" : "%.1f s", seconds);
    }

    static String ratio(double ratio) {
        return String.format(Locale.ROOT, ratio < 20 ? "%.1f" : "%.0f", ratio);
    }
}
