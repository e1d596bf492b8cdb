package dev.serac.bench.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.catalog.rest.internal.wire.CommitJson;
import dev.serac.core.internal.catalog.TableName;
import dev.serac.format.internal.json.Json;
import dev.serac.format.internal.metadata.Commit;
import dev.serac.format.internal.metadata.Requirement;
import dev.serac.format.internal.metadata.Snapshot;
import dev.serac.format.internal.metadata.SnapshotRef;
import dev.serac.format.internal.metadata.Update;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.types.Types;

/** The work that each server gets. Each method runs one round on new tables, and gives its rate for a second. */
final class Workloads implements AutoCloseable {
    static final int CLIENTS = 8;

    private static final int SNAPSHOTS = 100;
    private static final int APPENDS = 20;
    private static final Duration ROUND_TIME = Duration.ofSeconds(3);
    private static final Schema SCHEMA = new Schema(IntStream.rangeClosed(1, 16)
            .mapToObj(id -> Types.NestedField.optional(id, "column_" + id, Types.LongType.get()))
            .toList());

    private interface Work {
        /** Gives the number of requests that succeeded. */
        int run(int client) throws IOException;
    }

    final AtomicInteger landed = new AtomicInteger();
    final AtomicInteger conflicts = new AtomicInteger();
    final AtomicInteger givenUp = new AtomicInteger();

    private final URI server;
    private final boolean withKeys;
    private final ExecutorService threads = Executors.newFixedThreadPool(CLIENTS);
    private final List<RESTCatalog> clients = new ArrayList<>();
    private int tables;

    /** @param withKeys whether commits have idempotency keys, which engines send to a server that offers them */
    Workloads(URI server, boolean withKeys) {
        this.server = server;
        this.withKeys = withKeys;
        for (int i = 0; i < CLIENTS; i++) {
            clients.add(new RESTCatalog());
            clients.get(i)
                    .initialize("bench", Map.of("uri", server.toString(), "io-impl", SyncedFiles.class.getName()));
        }
        clients.get(0).createNamespace(Namespace.of("db"));
    }

    /** Of a table with 100 snapshots, with no ETag. */
    double loads() throws Exception {
        TableIdentifier table = newTable(Map.of());
        commitTo(table, clients.get(0).loadTable(table).location());
        long end = System.nanoTime() + ROUND_TIME.toNanos();
        return rate(CLIENTS, client -> {
            try (PlainClient connection = new PlainClient(server)) {
                int done = 0;
                for (; System.nanoTime() < end; done++) {
                    assertThat(connection.send(pathOf(table), "", false)).isEqualTo(200);
                }
                return done;
            }
        });
    }

    /** Each client takes a table of its own from 0 to 100 snapshots. */
    double commits(int count) throws Exception {
        List<TableIdentifier> names =
                IntStream.range(0, count).mapToObj(i -> newTable(Map.of())).toList();
        List<String> locations = names.stream()
                .map(name -> clients.get(0).loadTable(name).location())
                .toList();
        double rate = rate(count, client -> commitTo(names.get(client), locations.get(client)));
        names.forEach(
                name -> assertThat(clients.get(0).loadTable(name).snapshots()).hasSize(SNAPSHOTS));
        return rate;
    }

    /** All clients set properties of one table with 100 snapshots. A commit that is refused does not count. */
    double commitsToOneTable() throws Exception {
        TableIdentifier table = newTable(Map.of());
        commitTo(table, clients.get(0).loadTable(table).location());
        long end = System.nanoTime() + ROUND_TIME.toNanos();
        return rate(CLIENTS, client -> {
            try (PlainClient connection = new PlainClient(server)) {
                int done = 0;
                while (System.nanoTime() < end) {
                    Object update = Json.object(
                            "action", "set-properties", "updates", Map.of("client-" + client, String.valueOf(done)));
                    String body = Json.write(Json.object("requirements", List.of(), "updates", List.of(update)));
                    done += connection.send(pathOf(table), body, withKeys) == 200 ? 1 : 0;
                }
                return done;
            }
        });
    }

    /** Apache Iceberg's clients append to one table, with their default retries. */
    double appends(Map<String, String> properties) throws Exception {
        TableIdentifier name = newTable(properties);
        List.of(landed, conflicts, givenUp).forEach(counter -> counter.set(0));
        double rate = rate(CLIENTS, client -> {
            Table table = counting(clients.get(client).loadTable(name));
            int done = 0;
            for (int i = 0; i < APPENDS; i++) {
                try {
                    table.newAppend()
                            .appendFile(DataFiles.builder(table.spec())
                                    .withPath(table.location() + "/data/" + client + "-" + i + ".parquet")
                                    .withRecordCount(1)
                                    .withFileSizeInBytes(100)
                                    .build())
                            .commit();
                    done++;
                } catch (CommitFailedException outOfRetries) {
                    givenUp.incrementAndGet();
                }
            }
            landed.addAndGet(done);
            return done;
        });
        assertThat(clients.get(0).loadTable(name).currentSnapshot().summary())
                .containsEntry("total-records", landed.toString());
        return rate;
    }

    @Override
    public void close() throws IOException {
        threads.shutdown();
        for (RESTCatalog client : clients) {
            client.close();
        }
    }

    private Table counting(Table table) {
        TableOperations real = ((HasTableOperations) table).operations();
        Object counted = Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {TableOperations.class}, (proxy, method, arguments) -> {
                    if (!method.getName().equals("commit")) {
                        return method.invoke(real, arguments);
                    }
                    try {
                        real.commit((TableMetadata) arguments[0], (TableMetadata) arguments[1]);
                        return null;
                    } catch (CommitFailedException conflict) {
                        conflicts.incrementAndGet();
                        throw conflict;
                    }
                });
        return new BaseTable((TableOperations) counted, table.name());
    }

    private int commitTo(TableIdentifier table, String location) throws IOException {
        try (PlainClient connection = new PlainClient(server)) {
            for (long id = 1; id <= SNAPSHOTS; id++) {
                assertThat(connection.send(pathOf(table), append(location, id), withKeys))
                        .isEqualTo(200);
            }
        }
        return SNAPSHOTS;
    }

    /** Neither server opens the manifest list. */
    private static String append(String location, long id) {
        Long parent = id == 1 ? null : id - 1;
        Map<String, String> summary = new LinkedHashMap<>(Map.of("operation", "append"));
        for (String count : List.of(
                "data-files", "records", "files-size", "delete-files", "position-deletes", "equality-deletes")) {
            summary.put("added-" + count, "1000");
            summary.put("total-" + count, String.valueOf(id * 1000));
        }
        Snapshot snapshot = new Snapshot(
                id,
                parent,
                id,
                System.currentTimeMillis(),
                location + "/metadata/snap-" + UUID.randomUUID() + ".avro",
                List.of(),
                summary,
                0,
                null,
                Map.of());
        Map<String, Object> body = CommitJson.write(
                TableName.of("db", ""),
                new Commit(
                        List.of(new Requirement.RefSnapshot("main", parent)),
                        List.of(new Update.AddSnapshot(snapshot), new Update.SetRef("main", SnapshotRef.branch(id)))));
        body.remove("identifier");
        return Json.write(body);
    }

    private double rate(int count, Work work) throws Exception {
        long start = System.nanoTime();
        int done = 0;
        for (Future<Integer> client : threads.invokeAll(IntStream.range(0, count)
                .<Callable<Integer>>mapToObj(i -> () -> work.run(i))
                .toList())) {
            done += client.get();
        }
        return done * 1e9 / (System.nanoTime() - start);
    }

    private TableIdentifier newTable(Map<String, String> properties) {
        TableIdentifier name = TableIdentifier.of("db", "t" + tables++);
        clients.get(0).buildTable(name, SCHEMA).withProperties(properties).create();
        return name;
    }

    private static String pathOf(TableIdentifier table) {
        return "/v1/namespaces/db/tables/" + table.name();
    }
}
