package dev.serac.server.internal.rest;

import static dev.serac.server.internal.rest.Bodies.TABLES;
import static dev.serac.server.internal.rest.Bodies.append;
import static dev.serac.server.internal.rest.Bodies.json;
import static dev.serac.server.internal.rest.Bodies.metadata;
import static dev.serac.server.internal.rest.Bodies.set;
import static dev.serac.server.internal.rest.Bodies.table;
import static dev.serac.server.internal.rest.Bodies.withNamespace;
import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.catalog.rest.internal.wire.Endpoint;
import dev.serac.catalog.rest.internal.wire.ErrorBody;
import dev.serac.format.internal.json.Json;
import dev.serac.format.internal.json.JsonObject;
import dev.serac.format.internal.metadata.Snapshot;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.internal.SeracBuilder;
import dev.serac.internal.Warehouse;
import dev.serac.server.internal.SeracServer;
import dev.serac.server.internal.ServerSettings;
import dev.serac.server.internal.TestServer;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What Apache Iceberg's compatibility kit does not ask. Two servers share one warehouse. */
class RestCatalogTest {
    private static final String T = TABLES + "/t";

    @TempDir
    Path folder;

    private TestServer one;
    private TestServer two;
    private TableMetadata created;

    @BeforeEach
    void start() {
        one = withNamespace(new TestServer(folder));
        two = new TestServer(folder);
        created = metadata(one.send("POST", TABLES, table("t")));
    }

    @AfterEach
    void stop() {
        one.close();
        two.close();
    }

    @Test
    void anyWarehouseMeansTheOnlyCatalogAndElseNamesOne() {
        JsonObject config = one.get("/v1/config?warehouse=whatever").json();
        assertThat(config.strings("endpoints"))
                .contains(Endpoint.PLAN_SCAN.advertised(), Endpoint.COMMIT_VIEW.advertised());
        assertThat(config.stringMap("overrides")).isEmpty();

        one.warehouse.catalogs().get("other").createNamespace(List.of("far"), Map.of());

        assertThat(two.get("/v1/config?warehouse=whatever").errorType()).isEqualTo(ErrorBody.NO_SUCH_WAREHOUSE);
        assertThat(two.get("/v1/config?warehouse=other").json().stringMap("overrides"))
                .containsEntry("prefix", "other");
        assertThat(two.get("/v1/other/namespaces").body()).contains("far").doesNotContain("db");
    }

    @Test
    void aPageTokenHoldsOnAnotherServerWhileNamesGo() {
        List.of("a", "b", "c é").forEach(name -> one.send("POST", TABLES, table(name)));
        JsonObject first = one.get(TABLES + "?pageToken=&pageSize=2").json();
        one.send("DELETE", TABLES + "/b", null);
        JsonObject second = two.get(TABLES + "?pageSize=2&pageToken=" + first.string("next-page-token"))
                .json();

        assertThat(names(first)).containsExactly("a", "b");
        assertThat(names(second)).containsExactly("c é", "t");
        assertThat(second.has("next-page-token")).isFalse();
        assertThat(names(one.get(TABLES + "?pageSize=1").json())).hasSize(3);
    }

    @Test
    void anETagHoldsUntilAnyServerCommits() {
        String etag = one.get(T).headers().firstValue("ETag").orElseThrow();
        assertThat(two.get(T, "If-None-Match", etag).status()).isEqualTo(304);
        assertThat(two.get(T + "?snapshots=refs", "If-None-Match", etag).status())
                .isEqualTo(200);

        String next = two.send("POST", T, set("a")).headers().firstValue("ETag").orElseThrow();

        assertThat(metadata(one.get(T, "If-None-Match", etag)).properties()).containsKey("a");
        assertThat(one.get(T, "If-None-Match", next).status()).isEqualTo(304);
    }

    @Test
    void aLoadCanLeaveOutSnapshotsThatNoReferenceHas() {
        one.send("POST", T, append(created.location(), null, 1));
        one.send("POST", T, append(created.location(), 1L, 2));

        assertThat(metadata(two.get(T + "?snapshots=refs")).snapshots())
                .extracting(Snapshot::id)
                .containsExactly(2L);
        assertThat(metadata(two.get(T)).snapshots()).hasSize(2);
    }

    @Test
    void aRepeatedKeyHasNoFurtherEffectOnAnyServer() {
        String[] commit = key();
        String[] drop = key();
        String append = append(created.location(), null, 1);
        String first = metadata(one.send("POST", T, append, commit)).fileLocation();

        assertThat(metadata(two.send("POST", T, append, commit)).fileLocation()).isEqualTo(first);
        assertThat(two.send("POST", T, append).errorType()).isEqualTo(ErrorBody.COMMIT_FAILED);
        assertThat(two.send("POST", T, set("a"), commit).errorMessage()).contains("another request");

        one.send("DELETE", T, null, drop);
        one.send("POST", TABLES, table("t"));
        assertThat(two.send("DELETE", T, null, drop).status()).isEqualTo(204);
        assertThat(one.get(T).status()).isEqualTo(200);
    }

    @Test
    void aServerJudgesACommitByWhatAnotherHasJustDone() {
        one.send("POST", T, append(created.location(), null, 1));
        two.send("POST", T, append(created.location(), 1L, 2));
        assertThat(one.send("POST", T, append(created.location(), 2L, 3)).status())
                .isEqualTo(200);
        assertThat(two.send("POST", T, append(created.location(), 2L, 4)).status())
                .isEqualTo(409);

        two.send("DELETE", T, null);
        assertThat(one.send("POST", T, set("a")).status()).isEqualTo(404);
    }

    @Test
    void aRefusalIsFinalForItsKey() {
        String[] key = key();
        assertThat(one.send("POST", TABLES, table("t"), key).status()).isEqualTo(409);
        one.send("DELETE", T, null);

        assertThat(two.send("POST", TABLES, table("t"), key).errorType()).isEqualTo(ErrorBody.ALREADY_EXISTS);
        assertThat(one.get(T).status()).isEqualTo(404);
    }

    @ParameterizedTest
    @CsvSource({"31, 200", "61, 409"})
    void aKeyOutlivesItsStatedLifetimeAndIsThenForgotten(int minutes, int status) {
        String[] key = key();
        one.send("POST", TABLES, table("u"), key);

        try (TestServer later = new TestServer(
                folder, new ServerSettings().clock(Clock.offset(Clock.systemUTC(), Duration.ofMinutes(minutes))))) {
            assertThat(later.send("POST", TABLES, table("u"), key).status()).isEqualTo(status);
        }
    }

    @Test
    void commitsToManyTablesAtOnceEachGetTheirOwnOutcome() throws Exception {
        IntStream.range(0, 8).forEach(i -> one.send("POST", TABLES, table("u" + i)));

        assertThat(atOnce(
                        32,
                        i -> (i < 8 ? two : one)
                                .send("POST", TABLES + "/u" + i % 8, set("p" + i), key())
                                .status()))
                .containsOnly(200);
        IntStream.range(0, 8)
                .forEach(i -> assertThat(metadata(two.get(TABLES + "/u" + i)).properties())
                        .containsKeys("p" + i, "p" + (i + 8), "p" + (i + 16), "p" + (i + 24)));
    }

    @Test
    void twinsOfOneRequestLandOnceAndAllSucceed() throws Exception {
        String[] key = key();
        String append = append(created.location(), null, 1);

        assertThat(atOnce(
                        12,
                        i -> (i % 2 == 0 ? one : two)
                                .send("POST", T, append, key)
                                .status()))
                .containsOnly(200);
        assertThat(metadataFiles()).hasSize(2);
    }

    @Test
    void commitsThatDoNotContradictEachOtherAllLand() throws Exception {
        List<Integer> statuses = atOnce(
                40,
                i -> (i % 4 == 0 ? two : one)
                        .send("POST", T, i == 7 ? append(created.location(), 99L, 1) : set("p" + i))
                        .status());
        TableMetadata table = metadata(one.get(T));

        assertThat(statuses.remove(7)).isEqualTo(409);
        assertThat(statuses).containsOnly(200);
        assertThat(table.properties().keySet())
                .filteredOn(name -> name.matches("p\\d+"))
                .hasSize(39);
        assertThat(metadataFiles()).hasSize(table.metadataLog().size() + 1);
    }

    @Test
    void ofManyWhoCreateOneNameOneWins() throws Exception {
        assertThat(atOnce(
                        10,
                        i -> (i % 2 == 0 ? one : two)
                                .send("POST", TABLES, table("u"))
                                .status()))
                .containsOnlyOnce(200)
                .containsOnly(200, 409);
    }

    @Test
    void aTransactionLandsWholeOrNotAtAll() throws Exception {
        one.send("POST", TABLES, table("u"));
        String stale = transaction(change("u", set("a")), change("t", append(created.location(), 99L, 1)));

        assertThat(one.send("POST", "/v1/transactions/commit", stale).status()).isEqualTo(409);
        assertThat(metadata(one.get(TABLES + "/u")).properties()).doesNotContainKey("a");

        assertThat(atOnce(
                        12,
                        i -> (i % 3 == 0 ? two : one)
                                .send(
                                        "POST",
                                        "/v1/transactions/commit",
                                        transaction(
                                                change(i % 2 == 0 ? "t" : "u", set("p" + i)),
                                                change(i % 2 == 0 ? "u" : "t", set("p" + i))))
                                .status()))
                .containsOnly(204);
        assertThat(metadata(one.get(T)).properties())
                .hasSize(13)
                .isEqualTo(metadata(two.get(TABLES + "/u")).properties());
    }

    @Test
    void anUnregisteredTableComesBackAndCanBeSetToAnEarlierFile() {
        one.send("POST", T, set("a"));
        String last = metadata(two.send("POST", T + "/unregister", null)).fileLocation();
        assertThat(one.send("POST", T, set("b")).errorType()).isEqualTo(ErrorBody.NO_SUCH_TABLE);

        assertThat(metadata(register(last, false)).properties()).containsKey("a");
        assertThat(register(created.fileLocation(), false).status()).isEqualTo(409);
        assertThat(register(created.fileLocation(), true).status()).isEqualTo(200);
        assertThat(metadata(two.get(T)).properties()).doesNotContainKey("a");
    }

    @Test
    void oldMetadataAndAPurgedTablesFilesAreDeleted() throws IOException {
        one.send(
                "POST",
                T,
                json(
                        "{'updates':[{'action':'set-properties','updates':{'write.metadata.compression-codec':'gzip',"
                                + "'write.metadata.delete-after-commit.enabled':'true','write.metadata.previous-versions-max':'1'}}]}"));
        List.of("a", "b").forEach(name -> one.send("POST", T, set(name)));
        assertThat(metadataFiles()).hasSize(2).allMatch(file -> file.toString().endsWith(".gz.metadata.json"));
        assertThat(metadata(two.get(T)).properties()).containsKeys("a", "b");

        assertThat(two.send("DELETE", T + "?purgeRequested=True", null).status())
                .isEqualTo(204);
        assertThat(metadataFiles()).isEmpty();
    }

    @Test
    void aReadOnlyServerWritesNoFile() throws IOException {
        try (Warehouse warehouse = new SeracBuilder(folder).readOnly(true).open();
                SeracServer server = SeracServer.start(warehouse, new ServerSettings())) {
            HttpRequest commit = HttpRequest.newBuilder(server.uri().resolve(T))
                    .POST(HttpRequest.BodyPublishers.ofString(set("a")))
                    .build();

            assertThat(HttpClient.newHttpClient()
                            .sendAsync(commit, HttpResponse.BodyHandlers.ofString())
                            .join()
                            .body())
                    .contains("read-only");
        }
        assertThat(metadataFiles()).hasSize(1);
    }

    @Test
    void reportsAreCounted() {
        String report =
                json("{'report-type':'scan-report','metrics':{'result-data-files':{'unit':'count','value':3}}}");

        assertThat(one.send("POST", T + "/metrics", report).status()).isEqualTo(204);
        assertThat(one.send("POST", TABLES + "/none/metrics", report).status()).isEqualTo(404);
        assertThat(one.get("/metrics").body()).contains("serac_reported_files_total{kind=\"scan\"} 3");
    }

    private TestServer.Answer register(String file, boolean overwrite) {
        return one.send(
                "POST",
                "/v1/namespaces/db/register",
                Json.object("name", "t", "metadata-location", file, "overwrite", overwrite));
    }

    private List<Path> metadataFiles() throws IOException {
        try (Stream<Path> files = Files.walk(Path.of(URI.create(created.location())))) {
            return files.filter(Files::isRegularFile).toList();
        }
    }

    private static String change(String table, String commit) {
        return json("{'identifier':{'namespace':['db'],'name':'" + table + "'},") + commit.substring(1);
    }

    private static String transaction(String... changes) {
        return "{\"table-changes\":[" + String.join(",", changes) + "]}";
    }

    private static String[] key() {
        return new String[] {"Idempotency-Key", UUID.randomUUID().toString()};
    }

    private static List<String> names(JsonObject page) {
        return page.objects("identifiers").stream()
                .map(name -> name.string("name"))
                .toList();
    }

    private static List<Integer> atOnce(int count, IntFunction<Integer> request) throws Exception {
        ExecutorService threads = Executors.newFixedThreadPool(count);
        try {
            List<Integer> statuses = new ArrayList<>();
            for (Future<Integer> status : threads.invokeAll(IntStream.range(0, count)
                    .<Callable<Integer>>mapToObj(i -> () -> request.apply(i))
                    .toList())) {
                statuses.add(status.get());
            }
            return statuses;
        } finally {
            threads.shutdown();
        }
    }
}
