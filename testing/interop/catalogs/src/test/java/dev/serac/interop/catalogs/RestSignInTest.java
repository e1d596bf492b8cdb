package dev.serac.interop.catalogs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.contract.Client;
import dev.serac.error.StorageException;
import dev.serac.format.internal.json.Json;
import dev.serac.interop.catalogs.Front.Answer;
import dev.serac.interop.catalogs.Front.Call;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPairGenerator;
import java.util.Base64;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each way to sign in, and how a wrong setting is reported. */
class RestSignInTest extends OnReferenceServer {
    private static final String WORK =
            "CREATE TABLE db.`a b:c` AS SELECT 1 AS id; SHOW TABLES IN db; DROP TABLE db.`a b:c`";
    private static final String TOKENS = "/v1/oauth/tokens";

    private final AtomicInteger issued = new AtomicInteger();

    @Test
    void aBearerTokenAndExtraHeadersGoWithEveryRequest() {
        admit(call -> call.header("Authorization").equals("Bearer right")
                && call.header("X-Realm").equals("ours"));
        client("token", "right\n", "header.X-Realm", "ours").run(WORK);
        client("token", "hunter2").failureOf(WORK).hasMessageContainingAll("401", "'token'", "prod");
        client().failureOf(WORK).hasMessageContaining("'credential'");
        client("token", "hunter2\nmore").failureOf(WORK).hasMessageContaining("line break");
    }

    @Test
    void aUserAndPassword() {
        admit(call -> call.header("Authorization").equals("Basic YW5uOnJpZ2h0"));
        client("rest.auth.type", "basic", "rest.auth.basic.username", "ann", "rest.auth.basic.password", "right")
                .run(WORK);
        client("rest.auth.type", "basic", "rest.auth.basic.username", "ann", "rest.auth.basic.password", "hunter2")
                .failureOf(WORK)
                .hasMessageContaining("'rest.auth.basic.password'");
    }

    @Test
    void clientCredentialsGetOneTokenAndAnotherWhenItIsTurnedDown() {
        admit(call -> call.header("Authorization").equals("Bearer hunter2-" + issued));
        issueTokens(front, TOKENS, 3600);
        Client client = client("credential", "ann:r&ght:too", "scope", "PRINCIPAL_ROLE:ALL", "header.X-Realm", "ours");
        client.run("CREATE TABLE db.t (id INT)");
        assertThat(front.calls("POST", TOKENS)).singleElement().satisfies(call -> {
            assertThat(call.body()).endsWith("&scope=PRINCIPAL_ROLE%3AALL");
            assertThat(call.header("X-Realm")).isEqualTo("ours");
        });
        AtomicInteger commits = new AtomicInteger();
        front.on("POST", Front.TABLE, (call, next) -> {
            issued.addAndGet(commits.incrementAndGet() == 1 ? 1 : 0);
            return next.pass(call);
        });
        client.run("INSERT INTO db.t VALUES (1)");
        assertThat(commits).hasValue(2);
        assertThat(client.texts("FROM db.t")).containsExactly("1");
        client("credential", "ann:hunter2").failureOf(WORK).hasMessageContainingAll("Cannot sign in", "'credential'");
    }

    @Test
    void aTokenOfAnotherServerIsRenewedBeforeItExpires() throws Exception {
        admit(call -> call.header("Authorization").equals("Bearer hunter2-" + issued));
        try (Front provider = new Front(server.uri())) {
            issueTokens(provider, "/token", 1);
            Client client = client(
                    "credential", "ann:r&ght:too", "oauth2-server-uri", provider.uri() + "/token", "header.X-Key", "k");
            client.run("SHOW NAMESPACES");
            int before = issued.get();
            Thread.sleep(800);
            front.calls.clear();
            client.run("SHOW NAMESPACES");
            assertThat(issued).hasValueGreaterThan(before);
            assertThat(front.calls)
                    .noneMatch(call -> call.header("Authorization").endsWith("-" + before));
            assertThat(provider.calls).noneMatch(call -> call.headers().containsKey("X-Key"));
        }
    }

    @Test
    void sigV4SignsWhatIsSent() {
        front.on(
                call -> true,
                (call, next) -> SignatureV4.isRight(call, "right", "eu-west-1", "glue")
                                && call.header("Original-Authorization").equals("Bearer beside")
                                && call.header("X-Amz-Security-Token").equals("hunter2-session")
                        ? next.pass(call)
                        : new Answer(
                                403,
                                Json.write(Json.object(
                                        "message", "Wrong signature of " + call.header("X-Amz-Security-Token")))));
        for (String secret : new String[] {"right", "hunter2"}) {
            Client client = client(
                    "rest.auth.type",
                    "sigv4",
                    "rest.signing-name",
                    "glue",
                    "rest.signing-region",
                    "eu-west-1",
                    "rest.access-key-id",
                    "AKID",
                    "rest.secret-access-key",
                    secret,
                    "rest.session-token",
                    "hunter2-session",
                    "token",
                    "beside",
                    "warehouse",
                    "arn:aws:s3tables:eu-west-1:1:bucket/a b");
            if (secret.equals("right")) {
                client.run(WORK);
            } else {
                client.failureOf(WORK).hasMessageContainingAll("Wrong signature", "'rest.secret-access-key'");
            }
        }
    }

    @Test
    void aGoogleServiceAccount() throws Exception {
        admit(call -> call.header("Authorization").equals("Bearer from-google"));
        front.on("POST", "/token", (call, next) -> Answer.json("access_token", "from-google", "expires_in", 3600));
        byte[] key = KeyPairGenerator.getInstance("RSA")
                .generateKeyPair()
                .getPrivate()
                .getEncoded();
        Path file = Files.writeString(
                folder.resolve("key.json"),
                Json.write(Json.object(
                        "type",
                        "service_account",
                        "client_id",
                        "1",
                        "client_email",
                        "a@example.com",
                        "private_key_id",
                        "1",
                        "private_key",
                        "-----BEGIN PRIVATE KEY-----\n" + Base64.getEncoder().encodeToString(key)
                                + "\n-----END PRIVATE KEY-----\n",
                        "token_uri",
                        front.uri() + "/token")),
                UTF_8);
        client(
                        "rest.auth.type",
                        "org.apache.iceberg.gcp.auth.GoogleAuthManager",
                        "gcp.auth.credentials-path",
                        file.toString())
                .run(WORK);
        assertThat(front.calls("POST", "/token")).hasSize(1);
        client("rest.auth.type", "google", "gcp.auth.credentials-json", "{hunter2")
                .failureOf(WORK)
                .hasMessageContaining("'gcp.auth.credentials-json'");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            uri            | http://ann:hunter2@ADDRESS     | cannot hold a user or password
            uri            | http://ADDRESS?key=hunter2     | cannot have a query
            uri            | ADDRESS/hunter2                | https://HOST:PORT/PATH
            rest.auth.type | kerberos                       | 'kerberos'
            rest-page-size | many                           | 'rest-page-size'
            header.Host    | hunter2                        | 'Host'
            """)
    void aWrongSettingIsNamed(String key, String value, String expected) {
        client(key, value.replace("ADDRESS", front.uri().getAuthority()))
                .failureOf("SHOW NAMESPACES")
                .hasMessageContaining(expected);
    }

    @Test
    void aWrongAddressIsNamedAndTheCatalogRecovers() throws Exception {
        Front gone = new Front(server.uri());
        gone.close();
        client("uri", gone.uri().toString(), "token", "hunter2")
                .failureOf("SHOW NAMESPACES")
                .isInstanceOf(StorageException.class)
                .hasMessageContainingAll("cannot be reached", "'uri'");
        Answer[] answers = {
            new Answer(200, "<html>hunter2"),
            new Answer(302, ""),
            Answer.error(404, "NoSuchWarehouseException", "No such warehouse")
        };
        front.on(call -> issued.get() < answers.length, (call, next) -> answers[issued.getAndIncrement()]);
        Client client = client();
        client.failureOf("SHOW NAMESPACES").hasMessageContainingAll("other than JSON", "'uri'");
        client.failureOf("SHOW NAMESPACES").hasMessageContainingAll("redirect", "'uri'");
        client.failureOf("SHOW NAMESPACES").hasMessageContainingAll("No such warehouse", "'warehouse'");
        assertThat(client.texts("SHOW NAMESPACES")).containsExactly("db");
    }

    /** Turns others down with a message that quotes their credentials. */
    private void admit(Predicate<Call> known) {
        front.on(
                known.negate(),
                (call, next) -> Answer.error(401, "NotAuthorizedException", "Not " + call.header("Authorization")));
    }

    private void issueTokens(Front issuer, String path, int seconds) {
        issuer.on(
                "POST",
                path,
                (call, next) -> call.body()
                                .startsWith("grant_type=client_credentials&client_id=ann&client_secret=r%26ght%3Atoo&")
                        ? Answer.json(
                                "access_token",
                                "hunter2-" + issued.incrementAndGet(),
                                "token_type",
                                "bearer",
                                "expires_in",
                                seconds)
                        : new Answer(
                                401,
                                Json.write(Json.object(
                                        "error", "invalid_client", "error_description", "Not " + call.body()))));
    }
}
