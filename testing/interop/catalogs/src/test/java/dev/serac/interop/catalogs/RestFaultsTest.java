package dev.serac.interop.catalogs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.cli.internal.Main;
import dev.serac.cli.internal.output.Terminal;
import dev.serac.contract.Client;
import dev.serac.error.CommitUnknownException;
import dev.serac.error.InvalidInputException;
import dev.serac.error.SeracException;
import dev.serac.format.internal.json.Json;
import dev.serac.interop.catalogs.Front.Answer;
import dev.serac.services.Fault;
import dev.serac.services.FaultyProxy;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Commits over a network that fails. None is lost or doubled, and no live file is deleted. */
class RestFaultsTest extends OnReferenceServer {
    private static final String QUICK = " TBLPROPERTIES ('commit.status-check.min-wait-ms' = '1')";

    private FaultyProxy proxy;
    private Client direct;
    private Client faulty;

    @BeforeEach
    void makeTable() {
        proxy = FaultyProxy.before(server.uri());
        direct = direct();
        faulty = client("uri", proxy.endpoint().toString(), "rest.client.socket-timeout-ms", "20000");
        direct.run("CREATE TABLE db.t" + QUICK + " AS SELECT 0 AS id");
    }

    @AfterEach
    void closeProxy() {
        proxy.close();
    }

    static Stream<Fault> lostReplies() {
        return Stream.of(
                Fault.loseReply(),
                Fault.cutReply(),
                Fault.replaceReply(500),
                Fault.replaceReply(503),
                Fault.replaceReply(408),
                Fault.replaceReply(303),
                Fault.replaceReply(200),
                // As from a proxy that sent it twice.
                Fault.replaceReply(409),
                Fault.replaceReply(400));
    }

    @ParameterizedTest
    @MethodSource("lostReplies")
    void aCommitWhoseReplyIsLostIsRecognisedAndNotResent(Fault fault) {
        proxy.inject(fault, RestFaultsTest::isCommit);
        faulty.run(
                "INSERT INTO db.t VALUES (1); CREATE TABLE db.made AS SELECT 2 AS id; CREATE TABLE db.empty (id INT)");
        assertThat(proxy.exchanges(RestFaultsTest::isCommit)).hasSize(3);
        assertThat(direct.texts("FROM db.t UNION ALL FROM db.made UNION ALL FROM db.empty ORDER BY 1"))
                .containsExactly("0", "1", "2");
    }

    static Stream<Fault> lostRequests() {
        return Stream.of(Fault.reset(), Fault.status(503));
    }

    @ParameterizedTest
    @MethodSource("lostRequests")
    void aCommitThatMayBeOnItsWayIsUnknownAndKeepsItsFiles(Fault fault) throws IOException {
        proxy.inject(fault, RestFaultsTest::isCommit);
        faulty.failureOf("INSERT INTO db.t VALUES (1)").isInstanceOf(CommitUnknownException.class);
        faulty.failureOf("CREATE TABLE db.made" + QUICK + " AS SELECT 2 AS id")
                .isInstanceOf(CommitUnknownException.class);
        assertThat(proxy.exchanges(RestFaultsTest::isCommit)).hasSize(2);
        assertThat(dataFiles()).isEqualTo(3);
    }

    @Test
    void aCommitThatLandsAfterItsTimeOutHasItsFiles() throws Exception {
        front.on("POST", Front.TABLE, (call, next) -> {
            Thread.sleep(Duration.ofMinutes(1).toMillis());
            return null;
        });
        client("rest.client.socket-timeout-ms", "1500")
                .failureOf("INSERT INTO db.t VALUES (1)")
                .isInstanceOf(CommitUnknownException.class)
                .hasMessageContaining("1500 ms");
        Front.Call late = front.calls("POST", Front.TABLE).get(0);
        assertThat(front.toServer(late).status()).isEqualTo(200);
        assertThat(direct.texts("FROM db.t ORDER BY 1")).containsExactly("0", "1");
    }

    @Test
    void aRefusedCommitDeletesItsFiles() throws IOException {
        proxy.inject(Fault.status(400), RestFaultsTest::isCommit);
        faulty.failureOf("INSERT INTO db.t VALUES (1)").isInstanceOf(InvalidInputException.class);
        assertThat(dataFiles()).isEqualTo(1);
    }

    @Test
    void readsAndThrottledCommitsAreSentAgain() {
        Predicate<FaultyProxy.Request> load = request -> request.is("GET", "/tables/");
        proxy.inject(Fault.status(503), 1, request -> request.is("GET", "/config"));
        List.of(Fault.status(503), Fault.reset(), Fault.cutReply()).forEach(fault -> proxy.inject(fault, 1, load));
        proxy.inject(Fault.status(429), 2, RestFaultsTest::isCommit);
        faulty.run("INSERT INTO db.t VALUES (1)");
        assertThat(direct.texts("FROM db.t ORDER BY 1")).containsExactly("0", "1");
    }

    @Test
    void otherChangesWhoseReplyIsLostAreUnknown() {
        proxy.inject(Fault.loseReply(), request -> !request.method().equals("GET"));
        for (String change :
                List.of("ALTER TABLE db.t ADD COLUMN b INT", "CREATE NAMESPACE n", "DROP TABLE db.t PURGE")) {
            faulty.failureOf(change).isInstanceOf(CommitUnknownException.class);
        }
        assertThat(proxy.exchanges(request -> !request.method().equals("GET"))).hasSize(3);
    }

    @Test
    void anUnknownOutcomeIsExitStatusFour() {
        proxy.inject(Fault.status(503), RestFaultsTest::isCommit);
        ByteArrayOutputStream said = new ByteArrayOutputStream();
        int status = Main.run(
                new Terminal(InputStream.nullInputStream(), said, said, false),
                "sql",
                "--verbose",
                "-w",
                folder.toString(),
                "--conf",
                "uri=" + proxy.endpoint(),
                "--conf",
                "token=hunter2",
                "-e",
                "INSERT INTO db.t VALUES (1)");
        assertThat(status).isEqualTo(4);
        assertThat(said.toString(UTF_8)).contains("unknown whether", "503").doesNotContain("hunter2");
    }

    @Test
    void withAnIdempotencyKeyAChangeIsSentAgainUnderThatKey() {
        Map<String, Answer> remembered = new ConcurrentHashMap<>();
        front.configure(config -> config.put("idempotency-key-lifetime", "PT30M"));
        front.on("POST", Front.TABLE, (call, next) -> {
            Answer earlier = remembered.get(call.header("Idempotency-Key"));
            if (earlier == null) {
                remembered.put(call.header("Idempotency-Key"), next.pass(call));
            }
            return earlier != null ? earlier : new Answer(504, "");
        });
        client().run("ALTER TABLE db.t ADD COLUMN b INT; INSERT INTO db.t VALUES (1, 1)");
        assertThat(front.calls("POST", Front.TABLE)).hasSize(4);
        assertThat(remembered.keySet())
                .hasSize(2)
                .allMatch(key -> UUID.fromString(key).version() == 7
                        && UUID.fromString(key).variant() == 2);
        assertThat(direct.texts("SELECT id FROM db.t ORDER BY 1")).containsExactly("0", "1");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aConflictAfterOurOwnResendIsStaleOnlyWithProof(boolean overtaken) {
        AtomicInteger tries = new AtomicInteger();
        front.configure(config -> config.put("idempotency-key-lifetime", "PT30M"));
        front.on("POST", Front.TABLE, (call, next) -> {
            if (tries.incrementAndGet() > 1) {
                return overtaken ? next.pass(call) : Answer.error(409, "CommitFailedException", "still running");
            }
            direct.run(overtaken ? "INSERT INTO db.t VALUES (2)" : "SELECT 1");
            return new Answer(503, "");
        });
        if (overtaken) {
            client().run("INSERT INTO db.t VALUES (1)");
            assertThat(direct.texts("FROM db.t ORDER BY 1")).containsExactly("0", "1", "2");
        } else {
            client().failureOf("INSERT INTO db.t VALUES (1)").isInstanceOf(CommitUnknownException.class);
            assertThat(tries).hasValue(2);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {400, 409, 500})
    void aTransactionThatAServerAppliesInPartIsNoSuccess(int status) {
        direct.run("CREATE TABLE db.u (id INT)");
        front.on("POST", ".*/transactions/commit", (call, next) -> {
            Object first = ((List<?>) call.json().raw("table-changes")).get(0);
            next.pass(call.with(call.target(), Json.write(Map.of("table-changes", List.of(first)))));
            return Answer.error(status, "CommitFailedException", "the second table changed");
        });
        client().failureOf("BEGIN; INSERT INTO db.t VALUES (1); INSERT INTO db.u VALUES (1); COMMIT")
                .isInstanceOf(CommitUnknownException.class);
        assertThat(direct.texts("FROM db.t ORDER BY 1")).containsExactly("0", "1");
    }

    @Test
    void writersThroughRandomFaultsLoseAndDoubleNothing() throws Exception {
        Random random = new Random(6);
        for (Fault fault : List.of(
                Fault.loseReply(), Fault.replaceReply(504), Fault.cutReply(), Fault.reset(), Fault.status(503))) {
            proxy.inject(fault, request -> random.nextInt(isCommit(request) ? 10 : 40) == 0);
        }
        Set<String> acknowledged = ConcurrentHashMap.newKeySet();
        Set<String> unknown = ConcurrentHashMap.newKeySet();
        Client.race(3, writer -> {
            for (int n = 1; n <= 10; n++) {
                String id = String.valueOf(100 * writer + n);
                try {
                    faulty.run("INSERT INTO db.t VALUES (" + id + ")");
                    acknowledged.add(id);
                } catch (CommitUnknownException e) {
                    unknown.add(id);
                } catch (SeracException refused) { // It must then not be there.
                }
            }
        });
        List<String> rows = direct.texts("FROM db.t WHERE id > 0");
        assertThat(rows).doesNotHaveDuplicates().containsAll(acknowledged);
        assertThat(rows).allMatch(id -> acknowledged.contains(id) || unknown.contains(id));
        assertThat(acknowledged).hasSizeGreaterThan(10);
        assertThat(proxy.exchanges(RestFaultsTest::isCommit)).anyMatch(FaultyProxy.Exchange::faulted);
    }

    private long dataFiles() throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.filter(file -> file.toString().endsWith(".parquet")).count();
        }
    }

    private static boolean isCommit(FaultyProxy.Request request) {
        return request.is("POST", "/tables/");
    }
}
