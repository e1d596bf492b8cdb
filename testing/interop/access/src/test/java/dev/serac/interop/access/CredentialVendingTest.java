package dev.serac.interop.access;

import static dev.serac.server.internal.Requests.commit;
import static dev.serac.server.internal.Requests.onCatalog;
import static dev.serac.server.internal.Requests.onNamespace;
import static dev.serac.server.internal.Requests.onTable;
import static dev.serac.server.internal.Requests.setProperty;
import static dev.serac.server.internal.Requests.table;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.dialect.internal.syntax.SqlText;
import dev.serac.format.internal.json.Json;
import dev.serac.internal.SeracBuilder;
import dev.serac.server.internal.Requests;
import dev.serac.server.internal.ServerSettings;
import dev.serac.server.internal.TestClock;
import dev.serac.server.internal.TestServer;
import dev.serac.server.internal.TestServer.Answer;
import dev.serac.server.internal.grant.Level;
import dev.serac.services.Bucket;
import dev.serac.services.Fault;
import dev.serac.services.FaultyProxy;
import dev.serac.services.Minio;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.Table;
import org.apache.iceberg.aws.s3.VendedCredentialsProvider;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.rest.RESTCatalog;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.http.apache5.Apache5HttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.S3Exception;

/** What MinIO lets the holder of vended credentials do. */
class CredentialVendingTest {
    private static final String TABLES = "/v1/namespaces/db/tables";
    private static final String ROLE = "arn:aws:iam::123456789012:role/tables";
    private static final String DELEGATION = "X-Iceberg-Access-Delegation";

    private final TestClock clock = new TestClock();
    private final Bucket bucket = Minio.newBucket();
    private TestServer server;
    private String[] root;

    @TempDir
    Path folder;

    @BeforeEach
    void start() {
        server = serve(null);
        server.warehouse.execute("CREATE TABLE db.t LOCATION '" + at("t") + "' AS SELECT 1 AS id;"
                + "CREATE TABLE db.t2 LOCATION '" + at("t2") + "' AS SELECT 2 AS id");
        root = server.signIn("root", onCatalog(Level.ADMIN));
    }

    @AfterEach
    void stop() {
        server.close();
    }

    @Test
    void aWritersCredentialsWorkInItsTableAndNowhereElse() {
        String others = keyOf(server.get(TABLES + "/t2", root).json().string("metadata-location"));
        String own = keyOf(server.get(TABLES + "/t", root).json().string("metadata-location"));
        Bucket another = Minio.newBucket();
        try (S3Client s3 = clientOf(load("t", root))) {
            put(s3, "wh/t/data/f");
            get(s3, own);
            assertThat(s3.listObjectsV2(list -> list.bucket(bucket.name()).prefix("wh/t/"))
                            .contents())
                    .isNotEmpty();
            s3.deleteObject(delete -> delete.bucket(bucket.name()).key("wh/t/data/f"));

            denied(() -> get(s3, others));
            denied(() -> put(s3, "wh/t2/data/f"));
            denied(() -> put(s3, "wh/f"));
            denied(() -> s3.deleteObject(delete -> delete.bucket(bucket.name()).key(others)));
            denied(() -> s3.listObjectsV2(list -> list.bucket(bucket.name()).prefix("wh/t")));
            denied(() -> s3.listObjectsV2(list -> list.bucket(bucket.name())));
            denied(() -> s3.putObject(put -> put.bucket(another.name()).key("wh/t/f"), RequestBody.empty()));
            denied(() -> s3.copyObject(copy -> copy.sourceBucket(bucket.name())
                    .sourceKey(others)
                    .destinationBucket(bucket.name())
                    .destinationKey("wh/t/copy")));
            denied(() -> put(s3, own));
        }
    }

    @Test
    void aReadersCredentialsCannotWrite() {
        String[] ann = server.signIn("ann", onTable(Level.READ, "db", "t"));
        String own = keyOf(load("t", ann).json().string("metadata-location"));
        try (S3Client s3 = clientOf(server.get(TABLES + "/t/credentials", ann))) {
            get(s3, own);
            denied(() -> put(s3, "wh/t/data/f"));
            denied(() -> s3.deleteObject(delete -> delete.bucket(bucket.name()).key(own)));
        }
        assertThat(server.get(TABLES + "/t2/credentials", ann).status()).isEqualTo(403);
    }

    @Test
    void aFoldersNameIsNoPatternInThePolicy() {
        String plain = "q\"], $é😀";
        // A client cannot choose such folders, but a table made past the server can have them.
        for (String name : List.of("t*", "t?", "${aws:username}", plain)) {
            server.warehouse.execute("CREATE TABLE db.odd (id INT) LOCATION " + SqlText.string(at(name)));
            try (S3Client s3 = clientOf(load("odd", root))) {
                denied(() -> put(s3, "wh/t2/f"));
                denied(() -> put(s3, "wh/" + Minio.ACCESS_KEY + "/f"));
                if (name.equals(plain)) {
                    put(s3, "wh/" + name + "/f");
                }
            }
            server.warehouse.execute("DROP TABLE db.odd");
        }
    }

    @Test
    void theyFollowTheTablesFoldersAndLeaveOutATableWithin() {
        server.warehouse.execute("CREATE TABLE db.inner (id INT) LOCATION '" + at("t/inner") + "'");
        assertThat(server.send("POST", TABLES + "/t", commit(setProperty("write.data.path", at("data"))), root)
                        .status())
                .isEqualTo(200);
        try (S3Client s3 = clientOf(load("t", root))) {
            put(s3, "wh/data/f");
            put(s3, "wh/t/f");
            denied(() -> put(s3, "wh/t/inner/f"));
        }
        for (String alias : List.of(
                "s3a://" + bucket.name() + "/wh/t2/x",
                "S3N://" + bucket.name() + "/wh/data",
                at("t/../t2"),
                bucket.location() + "/wh2")) {
            assertThat(server.send("POST", TABLES, table("u", alias, Map.of()), root)
                            .status())
                    .as(alias)
                    .isEqualTo(403);
        }
    }

    @Test
    void aStagedTableGetsThemForItsOwnFolder() {
        String[] etl = server.signIn("etl", onNamespace(Level.WRITE, "db"));
        Object staging = Json.object("name", "new", "schema", Requests.SCHEMA, "stage-create", true);
        Answer staged = server.send("POST", TABLES, staging, etl[0], etl[1], DELEGATION, "vended-credentials");
        try (S3Client s3 = clientOf(staged)) {
            put(s3, keyOf(staged.json().object("metadata").string("location")) + "/data/f");
            denied(() -> put(s3, "wh/db/f"));
        }
    }

    @Test
    void theyAreGivenOnRequestAndAgainUntilNearTheirEnd() {
        assertThat(server.get(TABLES + "/t", root).body()).doesNotContain("s3.");
        Map<String, String> first = configOf(load("t", root));
        assertThat(first.values()).doesNotContain(Minio.SECRET_KEY);
        clock.advance(Duration.ofMinutes(30));
        assertThat(configOf(load("t", root))).isEqualTo(first);
        clock.advance(Duration.ofMinutes(20));
        assertThat(configOf(load("t", root)).get("s3.access-key-id")).isNotEqualTo(first.get("s3.access-key-id"));
        assertThat(server.auditLines)
                .filteredOn(line -> line.contains("\"credentials\":\"write\""))
                .hasSize(2);
        assertThat(server.auditLines.toString()).doesNotContain(first.get("s3.secret-access-key"));
    }

    @Test
    void aRefusalOfStsIsNamedWithoutASecret() {
        server.close();
        try (FaultyProxy sts = FaultyProxy.before(Minio.endpoint())) {
            server = serve(sts.endpoint().toString());
            sts.inject(Fault.status(403), request -> true);
            Answer answer = load("t", root);
            assertThat(answer.status()).isEqualTo(503);
            assertThat(answer.errorMessage()).contains("STS", ROLE, "403").doesNotContain(Minio.SECRET_KEY);
            sts.clearFaults();
            assertThat(load("t", root).status()).isEqualTo(200);
        }
    }

    @Test
    void apacheIcebergsClientWritesWithThemAndRenewsThem() throws IOException {
        String credential = "etl:" + server.principals().add("etl");
        server.principals().grant("etl", onNamespace(Level.WRITE, "db"));
        try (RESTCatalog catalog = new RESTCatalog()) {
            catalog.initialize(
                    "serac",
                    Map.of(
                            "uri",
                            server.server.uri().toString(),
                            "credential",
                            credential,
                            "s3.endpoint",
                            Minio.endpoint().toString(),
                            "s3.path-style-access",
                            "true",
                            "client.region",
                            Minio.REGION,
                            "io-impl",
                            "org.apache.iceberg.aws.s3.S3FileIO",
                            "header." + DELEGATION,
                            "vended-credentials"));
            Table table = catalog.loadTable(TableIdentifier.of("db", "t"));
            table.newAppend()
                    .appendFile(DataFiles.builder(table.spec())
                            .withPath(at("t/data/more.parquet"))
                            .withFileSizeInBytes(1)
                            .withRecordCount(1)
                            .build())
                    .commit();
            assertThat(table.newScan().planFiles()).hasSize(2);
        }
        // Given no keys to start with, its provider goes to the endpoint at once.
        String endpoint = configOf(load("t", root)).get("client.refresh-credentials-endpoint");
        try (VendedCredentialsProvider renewal = VendedCredentialsProvider.create(Map.of(
                "uri",
                server.server.uri().toString(),
                "credentials.uri",
                server.server.uri() + "/" + endpoint,
                "credential",
                credential))) {
            assertThat(renewal.resolveCredentials()).isInstanceOf(AwsSessionCredentials.class);
        }
    }

    @Test
    void pyIcebergWritesWithThemAndSignsInAgainWhenItsTokenExpires() throws IOException, InterruptedException {
        String credential = "py:" + server.principals().add("py");
        server.principals().grant("py", onNamespace(Level.WRITE, "db"));
        ProcessBuilder command = new ProcessBuilder(
                        "../../../.ci/tools/pyiceberg/bin/python",
                        "-I",
                        "src/test/python/signed_in.py",
                        server.server.uri().toString(),
                        Minio.endpoint().toString())
                .redirectError(ProcessBuilder.Redirect.INHERIT);
        command.environment().put("AWS_EC2_METADATA_DISABLED", "true");
        Process python = command.start();
        try (Writer in = python.outputWriter();
                BufferedReader out = python.inputReader()) {
            in.append(credential).append('\n').flush();
            assertThat(out.readLine()).isEqualTo("written");
            long before = signInsOf("py");
            clock.advance(Duration.ofHours(2));
            in.append('\n').flush();
            assertThat(out.readLine()).isEqualTo("[1, 2, 3]");
            assertThat(signInsOf("py")).isGreaterThan(before);
            assertThat(python.waitFor()).isZero();
        } finally {
            python.destroy();
        }
    }

    private TestServer serve(String stsEndpoint) {
        SeracBuilder warehouse = new SeracBuilder(folder).property("warehouse", bucket.location() + "/wh");
        bucket.properties().forEach(warehouse::property);
        return new TestServer(warehouse, new ServerSettings().clock(clock).sts(ROLE, stsEndpoint));
    }

    private long signInsOf(String name) {
        return server.auditLines.stream()
                .filter(line -> line.contains("\"client\":\"" + name + "\""))
                .count();
    }

    private String at(String name) {
        return bucket.location() + "/wh/" + name;
    }

    private String keyOf(String location) {
        return location.substring(bucket.location().length() + 1);
    }

    private Answer load(String table, String[] caller) {
        return server.get(TABLES + "/" + table, caller[0], caller[1], DELEGATION, "vended-credentials");
    }

    private void put(S3Client s3, String key) {
        s3.putObject(put -> put.bucket(bucket.name()).key(key), RequestBody.fromString("x"));
    }

    private void get(S3Client s3, String key) {
        s3.getObjectAsBytes(get -> get.bucket(bucket.name()).key(key));
    }

    private static Map<String, String> configOf(Answer answer) {
        return answer.json().objects("storage-credentials").get(0).stringMap("config");
    }

    private static S3Client clientOf(Answer answer) {
        Map<String, String> config = configOf(answer);
        return S3Client.builder()
                .httpClientBuilder(Apache5HttpClient.builder())
                .endpointOverride(URI.create(config.get("s3.endpoint")))
                .region(Region.of(config.get("client.region")))
                .forcePathStyle(true)
                .credentialsProvider(() -> AwsSessionCredentials.create(
                        config.get("s3.access-key-id"),
                        config.get("s3.secret-access-key"),
                        config.get("s3.session-token")))
                .build();
    }

    private static void denied(ThrowingCallable request) {
        assertThatThrownBy(request)
                .isInstanceOfSatisfying(
                        S3Exception.class, e -> assertThat(e.statusCode()).isEqualTo(403));
    }
}
