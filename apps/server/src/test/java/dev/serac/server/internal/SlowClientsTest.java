package dev.serac.server.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.server.internal.grant.Level;
import dev.serac.server.internal.http.HttpLimits;
import dev.serac.server.internal.http.RequiredAccess;
import dev.serac.server.internal.reply.Reply;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Clients that stall, crawl or send too much cost the server a bounded amount, and shut nobody else out. */
class SlowClientsTest {
    private static final int MB = 1 << 20;
    private static final int REPLY = 16 * MB;
    private static final Duration LONG = Duration.ofMinutes(1);
    private static final Duration SHORT = Duration.ofMillis(200);

    private final List<Socket> sockets = new ArrayList<>();
    private final Semaphore entered = new Semaphore(0);
    private final Semaphore mayLeave = new Semaphore(0);

    @TempDir
    Path folder;

    private TestServer server;

    @AfterEach
    void stop() throws IOException {
        mayLeave.release(100);
        for (Socket socket : sockets) {
            socket.close();
        }
        server.close();
    }

    @Test
    void stalledUploadsHoldNoThread() throws IOException {
        start(HttpLimits.forHeap(512L * MB));
        for (int i = 0; i < 250; i++) {
            open("POST " + (i % 2 == 0 ? "/v1/namespaces" : "/v1/oauth/tokens"), "Content-Length: 1000", "{");
        }
        assertThat(status(open("GET /health", "A: b", ""))).isEqualTo(200);
        assertThat(status(open("POST /v1/namespaces", "Content-Length: 19", "{\"namespace\":[\"a\"]}")))
                .isEqualTo(200);
    }

    @Test
    void aBodyThatStallsOrCrawlsGetsA408() throws Exception {
        start(new HttpLimits(SHORT, MB, MB, 100, 4));
        Socket stalled = open("POST /v1/oauth/tokens", "Content-Length: 1000", "g");
        Socket chunked = open("POST /t/parse", "Transfer-Encoding: chunked", "1\r\n{\r\n");
        Socket crawling = open("POST /v1/namespaces", "Content-Length: 1000", "{");
        for (int i = 0; i < 500 && crawling.getInputStream().available() == 0; i++) {
            crawling.getOutputStream().write(' ');
            Thread.sleep(20);
        }
        assertThat(List.of(status(stalled), status(chunked), status(crawling))).containsOnly(408);
    }

    @Test
    void headersThatNeverEndAreCutOff() throws IOException {
        start(new HttpLimits(SHORT, MB, MB, 100, 4));
        Socket crawling = connect("GET /health HTTP/1.1\r\nA: ");
        assertThatThrownBy(() -> {
                    for (int i = 0; i < 500; i++) {
                        crawling.getOutputStream().write('a');
                        Thread.sleep(20);
                    }
                })
                .isInstanceOf(SocketException.class);
    }

    @Test
    void largeBodiesShareABudgetAndSmallOnesAlwaysFit() throws Exception {
        start(new HttpLimits(LONG, 4 * MB, MB, 100, 8));
        String[] ann = server.signIn("ann", Requests.onCatalog(Level.WRITE));
        String[] bob = server.signIn("bob", Requests.onCatalog(Level.WRITE));
        String large = "{}" + " ".repeat(MB / 2);
        Socket held = open("POST /t/wait", "Authorization: " + ann[1] + "\r\nContent-Length: " + large.length(), large);
        entered.acquire();

        TestServer.Answer own = server.send("POST", "/t/parse", large, ann);
        TestServer.Answer other = server.send("POST", "/t/parse", large, bob);
        assertThat(List.of(own.status(), other.status())).containsExactly(429, 503);
        assertThat(List.of(own, other))
                .allMatch(answer -> answer.headers().firstValue("Retry-After").isPresent());
        assertThat(server.send("POST", "/t/parse", "{}", ann).status()).isEqualTo(204);

        mayLeave.release();
        assertThat(status(held)).isEqualTo(204);
        assertThat(server.send("POST", "/t/parse", large, bob).status()).isEqualTo(204);
    }

    @Test
    void anAbandonedUploadGivesItsMemoryBack() throws Exception {
        start(new HttpLimits(LONG, 4 * MB, MB, 100, 8));
        String large = "{}" + " ".repeat(MB / 2);
        Socket stalled = open("POST /t/parse", "Content-Length: " + 2 * MB, " ".repeat(3 * MB / 2));
        Requests.eventually(() ->
                server.send("POST", "/t/parse", "{}" + " ".repeat(MB / 16)).status() == 429);
        stalled.close();
        Requests.eventually(() -> server.send("POST", "/t/parse", large).status() == 204);
    }

    @Test
    void aBodyIsChargedForWhatItBecomesWhenParsed() {
        start(new HttpLimits(LONG, 4 * MB, MB, 100, 8));
        assertThat(server.send("POST", "/t/parse", "{\"a\":[" + "{},".repeat(50_000) + "{}]}")
                        .errorMessage())
                .contains("more values than");
    }

    @Test
    void healthAnswersWhileEveryWorkerIsBusy() throws Exception {
        start(new HttpLimits(LONG, MB, MB, 100, 1));
        Socket first = open("POST /t/wait", "A: b", "");
        entered.acquire();
        Socket second = open("POST /t/wait", "A: b", "");
        assertThat(status(open("GET /health", "A: b", ""))).isEqualTo(200);
        assertThat(entered.availablePermits()).isZero();
        mayLeave.release(2);
        assertThat(List.of(status(first), status(second))).containsOnly(204);
    }

    @Test
    void atTheLimitOfConnectionsTheLongestWaitingGoesAndNoneThatIsWorkedOn() throws Exception {
        start(new HttpLimits(LONG, MB, MB, 2, 4));
        Socket working = open("POST /t/wait", "A: b", "");
        entered.acquire();
        Socket idle = open("GET /health", "A: b", "");
        assertThat(status(idle)).isEqualTo(200);
        assertThat(status(open("GET /health", "A: b", ""))).isEqualTo(200);
        assertThat(bytesUntilClosed(idle)).isLessThan(1000);
        mayLeave.release();
        assertThat(status(working)).isEqualTo(204);
    }

    @Test
    void repliesThatNobodyReadsHoldNoThreadAndBoundedMemory() throws Exception {
        start(new HttpLimits(LONG, MB, REPLY, 100, 1));
        Socket unread = open("GET /t/large", "A: b", "");
        assertThat(status(unread)).isEqualTo(200);
        Thread.sleep(1100);
        assertThat(server.get("/t/large").body()).hasSize(REPLY);
        assertThat(bytesUntilClosed(unread)).isLessThan(REPLY);
    }

    private void start(HttpLimits limits) {
        server = new TestServer(folder, new ServerSettings().limits(limits), (routes, services) -> {
            routes.add("POST", "/t/parse", RequiredAccess.SIGN_IN, call -> {
                call.json();
                return Reply.empty(204);
            });
            routes.add("POST", "/t/wait", RequiredAccess.SIGN_IN, call -> {
                entered.release();
                mayLeave.acquireUninterruptibly();
                return Reply.empty(204);
            });
            routes.add("GET", "/t/large", RequiredAccess.SIGN_IN, call -> Reply.bytes("text/plain", new byte[REPLY]));
        });
    }

    private Socket open(String line, String header, String body) throws IOException {
        return connect(line + " HTTP/1.1\r\nHost: localhost\r\n" + header + "\r\n\r\n" + body);
    }

    private Socket connect(String text) throws IOException {
        Socket socket = new Socket();
        sockets.add(socket);
        socket.setReceiveBufferSize(4096);
        socket.setSoTimeout(20_000);
        socket.connect(new InetSocketAddress(
                InetAddress.getLoopbackAddress(), server.server.uri().getPort()));
        socket.getOutputStream().write(text.getBytes(UTF_8));
        return socket;
    }

    private static int status(Socket socket) throws IOException {
        return Integer.parseInt(new String(socket.getInputStream().readNBytes(12), UTF_8).substring(9));
    }

    private static int bytesUntilClosed(Socket socket) throws IOException {
        return socket.getInputStream().readAllBytes().length;
    }
}
