package dev.serac.interop.catalogs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.Session;
import dev.serac.contract.Client;
import dev.serac.error.StorageException;
import dev.serac.format.internal.json.Json;
import dev.serac.interop.catalogs.Front.Answer;
import dev.serac.interop.catalogs.Front.Call;
import dev.serac.services.Bucket;
import dev.serac.services.Fault;
import dev.serac.services.FaultyProxy;
import dev.serac.services.Minio;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.sts.StsClient;
import software.amazon.awssdk.services.sts.model.Credentials;

/** Tables in MinIO that the client reaches only by the catalog's leave: its own keys are wrong. */
class DelegatedAccessTest extends OnReferenceServer {
    private static final String EXPIRED = "<Error><Code>ExpiredToken</Code><Message>Expired</Message></Error>";

    private final Bucket bucket = Minio.newBucket();
    private final FaultyProxy store = FaultyProxy.before(bucket.endpoint());
    private final Set<String> issued = ConcurrentHashMap.newKeySet();
    private final StsClient sts = StsClient.builder()
            .endpointOverride(Minio.endpoint())
            .region(Region.of(Minio.REGION))
            .credentialsProvider(() -> AwsBasicCredentials.create(Minio.ACCESS_KEY, Minio.SECRET_KEY))
            .build();
    private volatile long lifeMs = 3_600_000;

    @Override
    String warehouse() {
        return bucket.location();
    }

    @AfterEach
    void closeStore() {
        store.close();
        sts.close();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void eachTableIsReachedWithItsOwnCredentials(boolean inConfig) throws IOException {
        vend(inConfig);
        Client client = keyless();
        client.run(
                "CREATE TABLE db.a AS SELECT 1 AS id; CREATE TABLE db.b AS SELECT id + 1 AS id FROM db.a;"
                        + " INSERT INTO db.a FROM db.b; CALL system.rewrite_data_files('db.a', options => map('rewrite-all', 'true'))");
        assertThat(keyless().texts("FROM db.a UNION ALL FROM db.b ORDER BY 1")).containsExactly("1", "2", "2");
        assertThat(front.calls("GET", Front.TABLE))
                .allMatch(call -> call.header("X-Iceberg-Access-Delegation").equals("vended-credentials"));
        try (Stream<Path> files = Files.walk(folder.resolve("s3"))) {
            for (Path metadata :
                    files.filter(file -> file.toString().endsWith(".json")).toList()) {
                assertThat(Files.readString(metadata)).doesNotContain("hunter2").doesNotContain(issued);
            }
        }
    }

    /** A transaction does not load its tables again, and one that it creates cannot be loaded at all. */
    @ParameterizedTest
    @ValueSource(strings = {"endpoint", "load", "staged"})
    void credentialsAreRenewedBeforeTheyExpire(String how) throws InterruptedException {
        vend(false);
        if (how.equals("endpoint")) {
            front.configure(config -> config.put(
                    "endpoints",
                    Stream.concat(
                                    ((List<?>) config.get("endpoints")).stream(),
                                    Stream.of("GET /v1/{prefix}/namespaces/{namespace}/tables/{table}/credentials"))
                            .toList()));
            front.on(
                    "GET",
                    ".*/credentials",
                    (call, next) -> Answer.json("storage-credentials", credentialsFor(bucket.location() + "/db/t")));
        }
        try (Session session = keyless().serac.session()) {
            lifeMs = 1000;
            session.execute(
                    how.equals("staged") ? "BEGIN; CREATE TABLE db.t (id INT)" : "CREATE TABLE db.t (id INT); BEGIN");
            session.execute("INSERT INTO db.t VALUES (1)");
            Thread.sleep(lifeMs);
            lifeMs = 3_600_000;
            expireAll();
            session.execute("INSERT INTO db.t VALUES (2); COMMIT");
        }
        assertThat(store.exchanges()).noneMatch(FaultyProxy.Exchange::faulted);
        assertThat(front.calls("GET", ".*/credentials").isEmpty()).isEqualTo(!how.equals("endpoint"));
        assertThat(keyless().texts("FROM db.t ORDER BY 1")).containsExactly("1", "2");
    }

    @Test
    void credentialsAreRenewedWhenTheStoreTurnsThemDown() {
        vend(true);
        try (Session session = keyless().serac.session()) {
            session.execute("CREATE TABLE db.t (id INT); BEGIN; INSERT INTO db.t VALUES (1)");
            expireAll();
            session.execute("INSERT INTO db.t VALUES (2); COMMIT");
        }
        assertThat(store.exchanges()).anyMatch(FaultyProxy.Exchange::faulted);
        assertThat(keyless().texts("FROM db.t ORDER BY 1")).containsExactly("1", "2");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theCatalogSignsEachRequest(boolean olderKeys) {
        String path = olderKeys ? "/signer/v1/aws/s3/sign" : "/v1/namespaces/db/tables/t/sign";
        front.on(
                DelegatedAccessTest::givesTable,
                (call, next) -> next.pass(call)
                        .edit(load -> load.putAll(
                                olderKeys
                                        ? Map.of(
                                                "config",
                                                Map.of(
                                                        "s3.remote-signing-enabled",
                                                        "true",
                                                        "s3.signer.uri",
                                                        front.uri() + "/signer/",
                                                        "token",
                                                        "tables"))
                                        : Map.of(
                                                "remote-signing-config",
                                                Map.of(
                                                        "properties",
                                                        Map.of("id", "7"),
                                                        "headers",
                                                        Map.of("X-For", List.of("t")))))));
        front.on(
                "POST",
                path,
                (call, next) -> Answer.json(
                        "uri", call.json().string("uri"),
                        "headers",
                                SignatureV4.signForMinio(
                                        call.json().string("method"),
                                        URI.create(call.json().string("uri")))));
        Client client = keyless();
        client.run(
                "CREATE TABLE db.t PARTITIONED BY (p) AS SELECT 1 AS id, 'a b/c' AS p; INSERT INTO db.t VALUES (2, 'x');"
                        + " DELETE FROM db.t WHERE id = 2; CALL system.expire_snapshots('db.t', now() + INTERVAL 1 DAY)");
        assertThat(keyless().texts("SELECT p FROM db.t")).containsExactly("a b/c");
        assertThat(store.exchanges()).noneMatch(exchange -> exchange.status() == 403);
        assertThat(front.calls("POST", path))
                .hasSameSizeAs(store.exchanges())
                .allMatch(call -> olderKeys
                        ? call.header("Authorization").equals("Bearer tables")
                        : call.header("X-For").equals("t")
                                && call.json().stringMap("properties").equals(Map.of("id", "7")));
        front.on("POST", path, (call, next) -> Answer.error(404, "NoSuchTableException", "Gone"));
        client.failureOf("INSERT INTO db.t VALUES (3, 'y')")
                .isInstanceOf(StorageException.class)
                .hasMessageContainingAll("signed", "Gone");
    }

    @Test
    void aTableInABucketIsReadWithNoCatalog() {
        Map<String, String> properties = new HashMap<>(bucket.properties());
        properties.put("warehouse", bucket.location());
        try (Client writer = new Client(folder.resolve("writer"), properties);
                Client reader = new Client(folder.resolve("reader"), bucket.properties())) {
            writer.run("CREATE TABLE db.t AS SELECT 1 AS id; INSERT INTO db.t VALUES (2)");
            String name = "iceberg.`" + writer.serac.table("db.t").location() + "`";
            assertThat(reader.texts("FROM " + name + " ORDER BY 1")).containsExactly("1", "2");
            assertThat(reader.texts("SELECT operation FROM " + name + ".snapshots"))
                    .hasSize(2);
        }
    }

    private Client keyless() {
        Map<String, String> properties = new HashMap<>(bucket.properties(store));
        properties.putAll(
                Map.of("s3.secret-access-key", "hunter2", "header.X-Iceberg-Access-Delegation", "vended-credentials"));
        return client(properties.entrySet().stream()
                .flatMap(entry -> Stream.of(entry.getKey(), entry.getValue()))
                .toArray(String[]::new));
    }

    private static boolean givesTable(Call call) {
        return call.is("GET", Front.TABLE) || call.is("POST", Front.TABLES);
    }

    private void vend(boolean inConfig) {
        front.on(
                DelegatedAccessTest::givesTable,
                (call, next) -> next.pass(call).edit(load -> {
                    List<Map<String, Object>> credentials =
                            credentialsFor(String.valueOf(((Map<?, ?>) load.get("metadata")).get("location")));
                    load.put(
                            inConfig ? "config" : "storage-credentials",
                            inConfig ? credentials.get(0).get("config") : credentials);
                }));
    }

    /** Good for one table alone, though listed for all of S3. */
    private List<Map<String, Object>> credentialsFor(String location) {
        String policy = Json.write(Map.of(
                "Version",
                "2012-10-17",
                "Statement",
                List.of(Map.of(
                        "Effect",
                        "Allow",
                        "Action",
                        List.of("s3:*"),
                        "Resource",
                        List.of(location.replace("s3://", "arn:aws:s3:::") + "/*")))));
        Credentials keys = sts.assumeRole(role -> role.roleArn("arn:aws:iam::1:role/unused")
                        .roleSessionName("test")
                        .policy(policy)
                        .durationSeconds(3600))
                .credentials();
        issued.add(keys.sessionToken());
        return List.of(Map.of(
                "prefix",
                "s3",
                "config",
                Map.of(
                        "s3.access-key-id", keys.accessKeyId(),
                        "s3.secret-access-key", keys.secretAccessKey(),
                        "s3.session-token", keys.sessionToken(),
                        "s3.session-token-expires-at-ms", String.valueOf(System.currentTimeMillis() + lifeMs))));
    }

    /** MinIO's own shortest life is 15 minutes. */
    private void expireAll() {
        Set<String> old = Set.copyOf(issued);
        store.inject(
                Fault.status(400, EXPIRED),
                request -> old.contains(request.headers().getOrDefault("x-amz-security-token", "")));
    }
}
