package dev.serac.bench.tpcds;

import dev.serac.services.SparkApplication;
import dev.serac.services.StandaloneCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Spark's answers, kept beside the warehouse. Each query has a file: its time, and then its rows. */
record SparkAnswers(TpcdsData data) {
    /** Spark starts only when an answer is missing. */
    void askForMissing(List<TpcdsQuery> queries) throws IOException {
        List<TpcdsQuery> missing =
                queries.stream().filter(query -> !Files.exists(fileOf(query))).toList();
        if (missing.isEmpty()) {
            return;
        }
        Path unfinished = Files.createDirectories(folder()).resolve("unfinished");
        try (StandaloneCluster installed = new StandaloneCluster(data.folder().resolve("spark"), true);
                SparkApplication spark = installed.application(StandaloneCluster.withIceberg(
                        "local",
                        Map.of(
                                "uri",
                                "jdbc:sqlite:" + data.warehouse().resolve("catalog.db"),
                                "warehouse",
                                data.warehouse().toString())))) {
            spark.sql("USE " + TpcdsData.NAMESPACE);
            for (TpcdsQuery query : missing) {
                Answer answer = Answer.of(() -> spark.sql(query.sql()).lines().toList());
                Files.write(
                        unfinished,
                        Stream.concat(Stream.of(String.valueOf(answer.millis())), answer.rows().stream())
                                .toList());
                Files.move(unfinished, fileOf(query), StandardCopyOption.ATOMIC_MOVE);
            }
        }
    }

    Answer to(TpcdsQuery query) throws IOException {
        List<String> lines = Files.readAllLines(fileOf(query));
        return new Answer(Double.parseDouble(lines.get(0)), lines.subList(1, lines.size()));
    }

    private Path folder() {
        return data.folder().resolve("answers");
    }

    private Path fileOf(TpcdsQuery query) {
        return folder().resolve("q" + query.name() + ".txt");
    }
}
