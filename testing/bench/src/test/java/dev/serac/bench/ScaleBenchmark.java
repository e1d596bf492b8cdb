package dev.serac.bench;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.core.internal.storage.ScratchFolder;
import dev.serac.engine.internal.sql.Sql;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * One table's life at some size and at ten times that, within 2 GB for the whole process. {@code -Daxes=rows,partitions,files} says
 * what grows, and {@code -Dscale=N} scales the smaller size. The answers are compared with bare DuckDB's on the inputs.
 */
class ScaleBenchmark {
    private static final int MOST_GROWTH = 12;
    private static final long MOST_MEGABYTES = 2048;

    /** @param loads how many inserts share the rows */
    private record Shape(String rows, String partitioning, int loads) {}

    @TempDir
    Path folder;

    @Test
    void tenTimesTheSizeTakesAboutTenTimesAsLong() throws IOException, InterruptedException, SQLException {
        Processes processes = new Processes(folder, "-Xmx600m");
        processes.awaitClassArchive();
        for (String axis : System.getProperty("axes", "rows,partitions,files").split(",")) {
            Map<Step, Timed> small = live(processes, shape(axis, 1));
            Map<Step, Timed> large = live(processes, shape(axis, 10));
            System.out.println(
                    "| Ten times the " + axis + " | Before | After | Growth | Peak |\n| --- |" + " ---: |".repeat(4));
            large.forEach((step, after) -> {
                double growth = after.seconds() / small.get(step).seconds();
                System.out.printf(
                        "| %s | %s | %s | %s | %d MB |%s%n",
                        step.name(),
                        Timed.text(small.get(step).seconds()),
                        Timed.text(after.seconds()),
                        Timed.ratio(growth),
                        after.peakMegabytes(),
                        growth > MOST_GROWTH || after.peakMegabytes() > MOST_MEGABYTES ? " missed" : "");
            });
        }
    }

    /** Partitions and files grow with the rows that are in them: 600 and 60 each. */
    private static Shape shape(String axis, int times) throws IOException, SQLException {
        TpchData data = TpchData.ofChosenScale();
        if (axis.equals("rows")) {
            return new Shape(new TpchData(data.scale() * times).source("lineitem"), "months(l_shipdate)", 1);
        }
        // Both engines must choose the same rows, and their hash functions differ.
        String rows = "(FROM " + data.source("lineitem") + " WHERE l_orderkey % 1009 % 10 < " + times + ")";
        int buckets = (int) (1000 * data.scale());
        return switch (axis) {
            case "partitions" -> new Shape(rows, "bucket(" + buckets * times + ", l_orderkey)", 1);
            case "files" -> new Shape(rows, "bucket(" + buckets + ", l_partkey)", 10 * times);
            default -> throw new IllegalArgumentException("There is no axis " + axis + ".");
        };
    }

    private Map<Step, Timed> live(Processes processes, Shape shape)
            throws IOException, InterruptedException, SQLException {
        Map<Step, Timed> times = new LinkedHashMap<>();
        String changes = "read_parquet("
                + Sql.string(Step.changes(shape.rows, folder.resolve("changes.parquet"))
                        .toString()) + ")";
        try (ScratchFolder warehouse = new ScratchFolder(folder.resolve("w"))) {
            Timed.bySerac(processes, Step.creation("b.t", shape.partitioning));
            String rows = shape.rows;
            for (Step step : Step.ALL) {
                String statements = step.equals(Step.LOAD) && shape.loads > 1
                        ? IntStream.range(0, shape.loads)
                                .mapToObj(i -> step.on(
                                        "b.t",
                                        shape.rows + " WHERE l_orderkey * " + shape.loads + " div "
                                                + (Math.round(6_000_000
                                                                * TpchData.ofChosenScale()
                                                                        .scale())
                                                        + 1) + " = " + i,
                                        ""))
                                .collect(joining(";"))
                        : step.on("b.t", shape.rows, changes);
                times.put(step, Timed.bySerac(processes, statements, "--memory-limit", "1GB"));
                System.err.println(shape.partitioning + " in " + warehouse.path() + ", " + step.name() + ": "
                        + Timed.text(times.get(step).seconds()) + ", "
                        + times.get(step).peakMegabytes() + " MB");
                if (step.equals(Step.DELETE)) {
                    rows = "(FROM " + rows + " WHERE l_partkey % 20 <> 3)";
                } else if (step.equals(Step.MERGE)) {
                    rows = "(FROM " + rows + " WHERE l_orderkey % 100 <> 7 UNION ALL FROM " + changes + ")";
                } else if (step.isQuery()) {
                    assertThat(times.get(step).answer()).as(step.name()).isEqualTo(answerOf(step.on(rows, "", "")));
                }
            }
        }
        return times;
    }

    private static List<String> answerOf(String query) throws SQLException {
        List<String> lines = new ArrayList<>();
        try (Connection connection = BareDuckDb.connect();
                Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery("SELECT concat_ws(',', *COLUMNS(*)) FROM (" + query + ")")) {
            while (rows.next()) {
                lines.add(rows.getString(1));
            }
        }
        return Step.answer(lines.stream());
    }
}
