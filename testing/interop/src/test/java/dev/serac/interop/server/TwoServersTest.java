package dev.serac.interop.server;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.catalog.rest.internal.wire.CommitJson;
import dev.serac.catalog.rest.internal.wire.LoadResult;
import dev.serac.core.internal.catalog.TableName;
import dev.serac.format.internal.json.Json;
import dev.serac.format.internal.json.JsonObject;
import dev.serac.format.internal.metadata.Commit;
import dev.serac.format.internal.metadata.SnapshotRef;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metadata.Update;
import dev.serac.services.Postgres;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.SnapshotUtil;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Two server processes on one PostgreSQL database, one of which is killed. */
class TwoServersTest {
    private static final int CLIENTS = 32;
    private static final int COMMITS = 2000;
    private static final int TABLES = 16;

    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final List<Process> processes = new ArrayList<>();
    private final List<URI> servers = new ArrayList<>();
    private final Queue<Long> acknowledged = new ConcurrentLinkedQueue<>();
    private final AtomicInteger started = new AtomicInteger();
    private final AtomicInteger resent = new AtomicInteger();

    @AfterEach
    void stop() {
        processes.forEach(process -> process.destroyForcibly().onExit().join());
    }

    @Test
    @Timeout(300)
    void everyAcknowledgedCommitIsInTheHistoryOnce(@TempDir Path folder) throws Exception {
        start(Postgres.newDatabase(), folder);
        try (RESTCatalog survivor = Served.connect(servers.get(1), Map.of())) {
            survivor.createNamespace(Namespace.of("db"));
            Schema schema = new Schema(Types.NestedField.optional(1, "id", Types.IntegerType.get()));
            List<Table> tables = IntStream.range(0, TABLES)
                    .mapToObj(i -> survivor.createTable(TableIdentifier.of("db", "t" + i), schema))
                    .toList();

            ExecutorService clients = Executors.newFixedThreadPool(CLIENTS);
            for (Future<Object> client : clients.invokeAll(IntStream.range(0, CLIENTS)
                    .mapToObj(i -> Executors.callable(() -> work(i)))
                    .toList())) {
                client.get();
            }
            clients.shutdown();

            List<Long> history = new ArrayList<>();
            for (Table table : tables) {
                table.refresh();
                List<Long> line = SnapshotUtil.currentAncestorIds(table);
                assertThat(table.snapshots())
                        .extracting(Snapshot::sequenceNumber)
                        .containsExactlyElementsOf(
                                LongStream.rangeClosed(1, line.size()).boxed().toList());
                history.addAll(line);
            }
            assertThat(history.stream().sorted().toList())
                    .hasSize(COMMITS)
                    .isEqualTo(acknowledged.stream().sorted().toList());
            assertThat(resent).as("requests that met the dead server").hasPositiveValue();
        }
    }

    private void start(Postgres.Database database, Path folder) throws IOException {
        for (int i = 0; i < 2; i++) {
            List<String> command = new ArrayList<>(List.of(
                    Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                    "-XX:TieredStopAtLevel=1",
                    "-XX:+UseSerialGC",
                    "-Xmx1g",
                    "-cp",
                    System.getProperty("java.class.path"),
                    "dev.serac.cli.internal.Main",
                    "serve",
                    "--port",
                    "0",
                    "-w",
                    folder.toString()));
            database.properties().forEach((name, value) -> command.addAll(List.of("--conf", name + "=" + value)));
            command.addAll(List.of("--conf", "warehouse=" + folder));
            processes.add(new ProcessBuilder(command)
                    .redirectError(new File("target/server-" + i + ".log"))
                    .start());
        }
        for (Process process : processes) {
            servers.add(URI.create(requireNonNull(process.inputReader().readLine(), "See target/server-*.log")));
        }
    }

    /** Each table has clients on both servers, who meet at it now and then. */
    private void work(int client) {
        Random random = new Random(client);
        for (int id = started.incrementAndGet(); id <= COMMITS; id = started.incrementAndGet()) {
            if (id == COMMITS / 2) {
                processes.get(0).destroyForcibly();
            }
            String table = "/v1/namespaces/db/tables/t" + random.nextInt(TABLES);
            int status;
            do {
                String loaded = send(client, table + "?snapshots=refs", null).body();
                status = send(
                                client,
                                table,
                                append(
                                        LoadResult.readTable(JsonObject.of(Json.parse(loaded, loaded), loaded))
                                                .metadata(),
                                        id))
                        .statusCode();
            } while (status == 409);
            assertThat(status).isEqualTo(200);
            acknowledged.add((long) id);
        }
    }

    /** The server reads no manifest list, so there is none. */
    private static String append(TableMetadata base, long id) {
        Long parent = base.currentSnapshot().map(head -> head.id()).orElse(null);
        var snapshot = new dev.serac.format.internal.metadata.Snapshot(
                id,
                parent,
                base.lastSequenceNumber() + 1,
                System.currentTimeMillis(),
                base.location() + "/metadata/" + id + ".avro",
                List.of(),
                Map.of("operation", "append"),
                0,
                null,
                Map.of());
        Map<String, Object> body = CommitJson.write(
                TableName.of("db", ""),
                Commit.of(
                        base,
                        List.of(new Update.AddSnapshot(snapshot), new Update.SetRef("main", SnapshotRef.branch(id)))));
        body.remove("identifier");
        return Json.write(body);
    }

    /** A request that gets no answer goes to the other server, with the same key. */
    private HttpResponse<String> send(int client, String path, String body) {
        HttpRequest.Builder request = HttpRequest.newBuilder();
        if (body != null) {
            request.POST(HttpRequest.BodyPublishers.ofString(body))
                    .header("Idempotency-Key", UUID.randomUUID().toString());
        }
        Function<URI, HttpResponse<String>> at = server -> http.sendAsync(
                        request.uri(server.resolve(path)).build(), HttpResponse.BodyHandlers.ofString())
                .join();
        try {
            return at.apply(servers.get(processes.get(0).isAlive() ? client % 2 : 1));
        } catch (CompletionException noAnswer) {
            resent.incrementAndGet();
            return at.apply(servers.get(1));
        }
    }
}
