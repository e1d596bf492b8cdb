package dev.serac.bench.tpcds;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.Result;
import dev.serac.Serac;
import dev.serac.Session;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/**
 * Runs the 103 TPC-DS queries in Serac and in Spark, on the same tables, and requires the same rows. {@code -Dtpcds.folder=DIR} says
 * where the tables and Spark's answers are kept, {@code -Dscale=N} how large the tables are, and {@code -Dqueries=1,14a} which queries run.
 */
class TpcdsBenchmark {
    @Test
    void givesSparksRows() throws IOException {
        TpcdsData data = TpcdsData.chosen();
        List<TpcdsQuery> queries = TpcdsQuery.chosen();
        SparkAnswers spark = new SparkAnswers(data);
        data.generateMissing();
        spark.askForMissing(queries);

        List<String> differences = new ArrayList<>();
        double ourTotal = 0;
        double sparkTotal = 0;
        System.out.println("TPC-DS at scale " + data.scale() + ".\n");
        System.out.println("| Query | Serac | Spark | Ratio |\n| --- | ---: | ---: | ---: |");
        try (Serac serac = Serac.open(data.warehouse());
                Session session = serac.session()) {
            session.execute("USE " + TpcdsData.NAMESPACE);
            for (TpcdsQuery query : queries) {
                Answer ours = Answer.of(() -> rowsOf(session, query.sql()));
                Answer theirs = spark.to(query);
                ours.differenceFrom(theirs, query)
                        .ifPresent(difference -> differences.add("Q" + query.name() + " has " + difference));
                printRow("Q" + query.name(), ours.millis(), theirs.millis());
                ourTotal += ours.millis();
                sparkTotal += theirs.millis();
            }
        }
        printRow("All", ourTotal, sparkTotal);
        assertThat(differences).isEmpty();
    }

    private static List<String> rowsOf(Session session, String query) {
        try (Result result = session.sql(query)) {
            int columns = result.columns().size();
            return result.stream()
                    .map(row -> IntStream.range(0, columns)
                            .<Object>mapToObj(row::get)
                            .map(String::valueOf)
                            .collect(joining(",")))
                    .toList();
        }
    }

    private static void printRow(String name, double ours, double spark) {
        System.out.printf(Locale.ROOT, "| %s | %,.0f ms | %,.0f ms | %.1f |%n", name, ours, spark, spark / ours);
    }
}
