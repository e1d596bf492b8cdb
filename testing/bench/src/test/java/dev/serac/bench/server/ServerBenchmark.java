package dev.serac.bench.server;

import dev.serac.services.Postgres;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Loads and commits a second, beside Apache Iceberg's reference server. Each is a process with the same JVM options and the same kind of
 * database, and syncs what it writes. Settings: {@code -Drounds=5 -Ddatabases=sqlite,postgres -Dservers=reference,serac -Dappends=true}.
 */
class ServerBenchmark {
    private static final int ROUNDS = Integer.getInteger("rounds", 5);
    private static final String APPENDS = "Appends to one table";

    private final Map<String, Map<String, Double>> rates = new LinkedHashMap<>();
    private final List<String> notes = new ArrayList<>();

    @Test
    void run(@TempDir Path folder) throws Exception {
        for (String database :
                System.getProperty("databases", "sqlite,postgres").split(",")) {
            for (String server :
                    System.getProperty("servers", "reference,serac").split(",")) {
                Process process =
                        start(server, database, Files.createDirectory(folder.resolve(server + "-" + database)));
                try (Workloads work =
                        new Workloads(URI.create(process.inputReader().readLine()), server.equals("serac"))) {
                    measure(work, server, database + ": ");
                } finally {
                    process.destroyForcibly().waitFor();
                }
            }
        }
        System.out.println("| Work a second | Serac | Reference | Ratio |\n| --- | ---: | ---: | ---: |");
        rates.forEach((work, byServer) -> {
            double ours = byServer.getOrDefault("serac", Double.NaN);
            double theirs = byServer.getOrDefault("reference", Double.NaN);
            System.out.printf(Locale.ROOT, "| %s | %.0f | %.0f | %.1f |%n", work, ours, theirs, ours / theirs);
        });
        notes.forEach(System.out::println);
    }

    private void measure(Workloads work, String server, String database) throws Exception {
        record(database + "Loads, 8 clients", server, work::loads);
        record(database + "Commits, 8 clients with a table each", server, () -> work.commits(Workloads.CLIENTS));
        record(database + "Commits, 8 clients on one table", server, work::commitsToOneTable);
        record(database + "Commits, 1 client", server, () -> work.commits(1));
        if (!Boolean.parseBoolean(System.getProperty("appends", "true"))) {
            return;
        }
        Map<String, Map<String, String>> variants = new TreeMap<>(Map.of(APPENDS, Map.of()));
        if (server.equals("serac")) {
            variants.put(APPENDS + ", rebased", Map.of("serac.commit.rebase-appends", "true"));
        }
        for (Map.Entry<String, Map<String, String>> variant : variants.entrySet()) {
            record(database + variant.getKey(), server, () -> work.appends(variant.getValue()));
            notes.add("%s%s, %s, last round: %s landed, %s conflicts, %s given up"
                    .formatted(database, variant.getKey(), server, work.landed, work.conflicts, work.givenUp));
        }
    }

    /** The median of the later half of the rounds; the others warm the JVM up. */
    private void record(String work, String server, Callable<Double> round) throws Exception {
        List<Double> results = new ArrayList<>();
        for (int i = 0; i < ROUNDS; i++) {
            results.add(round.call());
        }
        System.out.println(
                work + ", " + server + ": " + results.stream().map(Math::round).toList());
        List<Double> warm = results.stream().skip(ROUNDS / 2).sorted().toList();
        rates.computeIfAbsent(work, first -> new HashMap<>()).put(server, warm.get(warm.size() / 2));
    }

    private static Process start(String server, String database, Path folder) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:+UseG1GC",
                "-Xmx2g",
                "-cp",
                System.getProperty("java.class.path")));
        Map<String, String> properties = new HashMap<>(
                database.equals("postgres") ? Postgres.newDatabase().properties() : Map.of());
        properties.put("warehouse", folder.toString());
        if (server.equals("serac")) {
            command.addAll(List.of("dev.serac.cli.internal.Main", "serve", "--port", "0", "-w", folder.toString()));
            properties.forEach((name, value) -> command.addAll(List.of("--conf", name + "=" + value)));
        } else {
            // As Serac opens SQLite. On PostgreSQL, each client can have a connection.
            properties.putIfAbsent(
                    "uri",
                    "jdbc:sqlite:" + folder.resolve("catalog.db")
                            + "?synchronous=EXTRA&journal_mode=PERSIST&busy_timeout=60000");
            properties.put("clients", database.equals("postgres") ? "10" : "1");
            command.add(ReferenceServerProcess.class.getName());
            properties.forEach((name, value) -> command.add(name + "=" + value));
        }
        return new ProcessBuilder(command)
                .redirectError(folder.resolve("server.log").toFile())
                .start();
    }
}
