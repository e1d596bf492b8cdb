package dev.serac.interop.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.core.internal.storage.Access;
import dev.serac.core.internal.storage.RemoteSigner;
import dev.serac.error.InvalidInputException;
import dev.serac.services.Bucket;
import dev.serac.services.Fault;
import dev.serac.services.FaultyProxy;
import dev.serac.services.Minio;
import java.io.IOException;
import java.net.URI;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.auth.aws.signer.AwsV4HttpSigner;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.ServerSideEncryption;
import software.amazon.awssdk.services.s3.model.Tag;
import software.amazon.awssdk.services.sts.StsClient;
import software.amazon.awssdk.services.sts.model.Credentials;

class S3StorageTest extends RemoteStorageContract {
    private static final AwsBasicCredentials ROOT = AwsBasicCredentials.create(Minio.ACCESS_KEY, Minio.SECRET_KEY);
    private static final Map<String, String> NO_KEYS = Map.of("s3.access-key-id", "", "s3.secret-access-key", "");
    private static final S3Client S3 = S3Client.builder()
            .endpointOverride(Minio.endpoint())
            .region(Region.of(Minio.REGION))
            .credentialsProvider(() -> ROOT)
            .build();

    private Bucket bucket;

    @Override
    URI newBucket() {
        bucket = Minio.newBucket();
        root = bucket.location();
        return bucket.endpoint();
    }

    @Override
    Map<String, String> propertiesThrough(FaultyProxy proxy) {
        return bucket.properties(proxy);
    }

    @Override
    Map<String, String> wrongCredentials() {
        return Map.of("s3.secret-access-key", "a-wrong-secret");
    }

    @Override
    String missingBucket() {
        return "s3://missing";
    }

    @Override
    String endpointProperty() {
        return "s3.endpoint";
    }

    @Override
    boolean finishesUpload(FaultyProxy.Request request) {
        return request.method().equals("POST") && request.query().contains("uploadId");
    }

    @Test
    void allSchemesReachTheSameFileAndFolderMarkersAreNoFiles() {
        create("t/file", "text");
        S3.putObject(request -> request.bucket(bucket.name()).key("t/empty/"), RequestBody.empty());
        for (String scheme : List.of("s3a", "s3n", "S3")) {
            String folder = scheme + "://" + bucket.name() + "/t";
            assertThat(listed(folder)).containsExactly(folder + "/file");
        }
    }

    @Test
    void aFailedUploadIsAborted() {
        proxy.inject(Fault.status(400), request -> request.query().contains("partNumber=2"));
        assertThatThrownBy(() -> storage.put(staged(LARGE), root + "/large")).hasMessageContaining("400");
        assertThat(proxy.exchanges(request -> request.query().contains("partNumber=1")))
                .extracting(FaultyProxy.Exchange::status)
                .containsExactly(200);
        assertThat(S3.listMultipartUploads(
                                request -> request.bucket(bucket.name()).prefix("large"))
                        .uploads())
                .isEmpty();
    }

    @Test
    void aBulkDeleteIsOneRequestAndReportsEachKey() {
        List<String> files = List.of(create("t/a", ""), create("locked/b", ""), create("t/c", ""));
        reopen(sessionFor("t/*"));
        proxy.clearCounts();
        assertThat(storage.deleteAll(files)).containsOnlyKeys(files.get(1));
        assertThat(proxy.exchanges()).hasSize(1);
        assertThat(S3.listObjectsV2(request -> request.bucket(bucket.name())).contents())
                .hasSize(1);
    }

    @Test
    void onlyTheThrottledKeysOfABulkDeleteAreSentAgain() {
        List<String> files = List.of(create("a", ""), create("b", ""));
        String reply =
                "<DeleteResult><Error><Key>b</Key><Code>SlowDown</Code><Message>Slow</Message></Error></DeleteResult>";
        proxy.inject(Fault.status(200, reply), 1, request -> true);
        assertThat(storage.deleteAll(files)).isEmpty();
        assertThat(listed(root)).containsExactly(files.get(0));
    }

    @Test
    void anErrorInsideASuccessfulReplyIsAnError() throws IOException {
        proxy.inject(
                Fault.status(200, "<Error><Code>InternalError</Code><Message>Oops</Message></Error>"),
                1,
                this::finishesUpload);
        storage.put(staged(LARGE), root + "/large");
        assertThat(storage.size(root + "/large")).isEqualTo(LARGE.length);
    }

    @Test
    void aStoreWithoutConditionsOrBulkDeletesStillWorks() {
        proxy.inject(
                Fault.status(501),
                request -> request.headers().containsKey("if-none-match")
                        || request.query().startsWith("delete"));
        List<String> files = List.of(create("a", "first"), create("b", ""));
        assertThatThrownBy(() -> create("a", "second")).hasMessageContaining("exists already");
        assertThat(storage.deleteAll(files)).isEmpty();
        assertThat(listed(root)).isEmpty();
    }

    @Test
    void aSecretThatTheServerQuotesIsHidden() {
        reopen(Map.of("s3.session-token", "a-session-token"));
        proxy.inject(
                Fault.status(400, "<Error><Code>InvalidToken</Code><Message>Bad a-session-token</Message></Error>"),
                request -> true);
        assertEveryCallFails(root, "InvalidToken: Bad ***");
    }

    @Test
    void httpsToAPlainEndpointFailsAtOnce() {
        reopen(Map.of("s3.endpoint", "https://" + Minio.endpoint().getAuthority()));
        assertEveryCallFails(root, "s3.endpoint");
        assertThat(waits).isEmpty();
    }

    @Test
    void anEndpointFromTheSdksOwnSettingsIsPartOfTheOrigin() {
        reopen(Map.of("s3.endpoint", ""));
        System.setProperty("aws.endpointUrl", proxy.endpoint().toString());
        try {
            theOriginHasTheEndpoint();
        } finally {
            System.clearProperty("aws.endpointUrl");
        }
    }

    @Test
    void withoutKeysTheSdksChainApplies() {
        reopen(NO_KEYS);
        System.setProperty("aws.accessKeyId", Minio.ACCESS_KEY);
        System.setProperty("aws.secretAccessKey", Minio.SECRET_KEY);
        try {
            assertThat(storage.size(create("file", "text"))).isEqualTo(4);
        } finally {
            System.clearProperty("aws.accessKeyId");
            System.clearProperty("aws.secretAccessKey");
        }
    }

    @Test
    void aRoleIsAssumedOnce() {
        reopen(Map.of("client.assume-role.arn", "arn:aws:iam::123456789012:role/reader"));
        storage.read(create("file", "text"));
        assertThat(proxy.exchanges(request -> request.path().equals("/"))).hasSize(1);
        assertThat(proxy.exchanges(request -> request.headers().containsKey("x-amz-security-token")))
                .hasSize(2);
        reopen(wrongCredentials());
        assertEveryCallFails(root, "client.assume-role.arn");
    }

    @Test
    void newObjectsAreEncryptedAndTagged() throws IOException {
        reopen(Map.of("s3.sse.type", "kms", "s3.sse.key", Minio.KMS_KEY, "s3.write.tags.team", "a b"));
        create("small", "text");
        storage.put(staged(LARGE), root + "/large");
        for (String key : List.of("small", "large")) {
            assertThat(S3.headObject(request -> request.bucket(bucket.name()).key(key))
                            .serverSideEncryption())
                    .isEqualTo(ServerSideEncryption.AWS_KMS);
            assertThat(S3.getObjectTagging(
                                    request -> request.bucket(bucket.name()).key(key))
                            .tagSet())
                    .containsExactly(Tag.builder().key("team").value("a b").build());
        }
        reopen(Map.of("s3.sse.type", "s3", "s3.sse.key", ""));
        assertThat(storage.read(create("other", "text"))).hasSize(4);
        assertThat(S3.headObject(request -> request.bucket(bucket.name()).key("other"))
                        .serverSideEncryption())
                .isEqualTo(ServerSideEncryption.AES256);
    }

    /** MinIO takes such a key only over TLS, so this checks what is sent. */
    @Test
    void aCustomersKeyGoesWithReadsAndWrites() {
        String key = Base64.getEncoder().encodeToString(new byte[32]);
        reopen(Map.of("s3.sse.type", "custom", "s3.sse.key", key));
        assertThatThrownBy(() -> create("file", "text")).hasMessageContaining("secure connection");
        assertThatThrownBy(() -> storage.size(root + "/file")).hasMessageContaining("secure connection");
        assertThat(proxy.exchanges())
                .hasSize(3)
                .allSatisfy(exchange -> assertThat(exchange.request().headers())
                        .containsEntry("x-amz-server-side-encryption-customer-key", key)
                        .containsEntry("x-amz-server-side-encryption-customer-key-md5", "cLyPS3KoaSFGi/joRB3OUQ=="));
    }

    @Test
    void aBadValueIsNamedBeforeAnyRequest() {
        Map.of(
                        "s3.sse.type", "aes",
                        "s3.sse.key", "a-key-with-no-type",
                        "s3.acl", "everyone",
                        "s3.path-style-access", "yes",
                        "s3.multipart.part-size-bytes", "1000",
                        "s3.endpoint", "http://user:password@127.0.0.1")
                .forEach((name, value) -> {
                    storage.attach(root, new Access(Map.of(name, value), null, null));
                    assertThatThrownBy(() -> create("file", ""))
                            .isInstanceOf(InvalidInputException.class)
                            .hasMessageContaining(name)
                            .hasMessageNotContaining(value);
                });
        assertThat(proxy.exchanges()).isEmpty();
    }

    @Test
    void aCatalogSignsEveryKindOfRequest() throws IOException {
        List<RemoteSigner.Request> asked = new CopyOnWriteArrayList<>();
        reopen(wrongCredentials());
        storage.attach(root, new Access(Map.of("s3.remote-signing-enabled", "true"), null, request -> {
            asked.add(request);
            return sign(request);
        }));
        storage.put(staged(LARGE), root + "/large");
        assertThat(storage.size(root + "/large")).isEqualTo(LARGE.length);
        storage.delete(root + "/large");
        namesAreOpaque();
        assertThat(asked).hasSameSizeAs(proxy.exchanges());
        assertThat(asked.stream().map(RemoteSigner.Request::body).filter(body -> body != null))
                .singleElement()
                .asString()
                .contains("<Key>o d+d%41/a+b</Key>");
    }

    @Test
    void aCatalogsRefusalToSignReachesTheUser() {
        InvalidInputException refusal = new InvalidInputException("Not yours.");
        storage.attach(root, new Access(Map.of(), null, request -> {
            throw refusal;
        }));
        assertThatThrownBy(() -> storage.read(root + "/file")).isSameAs(refusal);
    }

    private static RemoteSigner.Signed sign(RemoteSigner.Request request) {
        SdkHttpRequest signed = AwsV4HttpSigner.create()
                .sign(signing -> signing.identity(ROOT)
                        .request(SdkHttpRequest.builder()
                                .method(SdkHttpMethod.fromValue(request.method()))
                                .uri(request.uri())
                                .headers(request.headers())
                                .build())
                        .putProperty(AwsV4HttpSigner.SERVICE_SIGNING_NAME, "s3")
                        .putProperty(AwsV4HttpSigner.REGION_NAME, request.region())
                        .putProperty(AwsV4HttpSigner.PAYLOAD_SIGNING_ENABLED, false)
                        .putProperty(AwsV4HttpSigner.DOUBLE_URL_ENCODE, false)
                        .putProperty(AwsV4HttpSigner.NORMALIZE_PATH, false))
                .request();
        return new RemoteSigner.Signed(signed.getUri(), signed.headers());
    }

    private Map<String, String> sessionFor(String keys) {
        String policy = """
                {"Version": "2012-10-17",
                 "Statement": [{"Effect": "Allow", "Action": "s3:*", "Resource": "arn:aws:s3:::%s/%s"}]}""".formatted(bucket.name(), keys);
        try (StsClient sts = StsClient.builder()
                .endpointOverride(Minio.endpoint())
                .region(Region.of(Minio.REGION))
                .credentialsProvider(() -> ROOT)
                .build()) {
            Credentials session = sts.assumeRole(request -> request.roleArn("arn:aws:iam::123456789012:role/any")
                            .roleSessionName("test")
                            .policy(policy))
                    .credentials();
            return Map.of(
                    "s3.access-key-id", session.accessKeyId(),
                    "s3.secret-access-key", session.secretAccessKey(),
                    "s3.session-token", session.sessionToken());
        }
    }
}
