package dev.serac.server.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.format.internal.json.Json;
import dev.serac.server.internal.TestServer.Answer;
import dev.serac.server.internal.grant.Level;
import dev.serac.server.internal.http.Listener;
import dev.serac.server.internal.http.RequestBody;
import dev.serac.server.internal.http.RequiredAccess;
import dev.serac.server.internal.http.UrlText;
import dev.serac.server.internal.reply.Reply;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What every route gets from the frame around it. */
class RequestsTest {
    private static final List<String> NOTICES = new CopyOnWriteArrayList<>();
    private static TestServer server;

    @BeforeAll
    static void start(@TempDir Path folder) {
        server = new TestServer(folder, new ServerSettings().notices(NOTICES::add), (routes, services) -> {
            routes.add(
                    "GET",
                    "/t/{prefix}/in/{namespace}/{table}",
                    RequiredAccess.onPath(Level.READ),
                    call -> Reply.json(Json.object(
                            "catalog",
                            call.catalog().name(),
                            "namespace",
                            call.namespace(),
                            "table",
                            call.table().name())));
            routes.add("POST", "/t/echo", RequiredAccess.onPath(Level.WRITE), call -> {
                call.audit("name", call.json().string("name"));
                return Reply.empty(204);
            });
            routes.add("GET", "/t/forgetful", RequiredAccess.asked(Level.READ), call -> Reply.json(List.of("secret")));
            routes.add(
                    "GET",
                    "/t/query",
                    RequiredAccess.SIGN_IN,
                    call -> Reply.json(call.query("bytes").orElseThrow()));
        });
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"a/b", "a b+c", "100%", "%2F", "a;b=c", "a\\b", "a.b", "../../../../x", "é😀", "a?b#c", "\t"})
    void namesArriveAsTheyWereMeant(String name) {
        String text = UrlText.encode(name);
        Answer answer = server.get("/t/local/in/" + text + "%1F" + text + "/" + text);
        assertThat(answer.json().strings("namespace")).containsExactly(name, name);
        assertThat(answer.json().string("table")).isEqualTo(name);
    }

    @Test
    void dotsAreNames() {
        assertThat(server.get("/t/in/%2E/%2E%2E").body())
                .isEqualTo("{\"catalog\":\"local\",\"namespace\":[\".\"],\"table\":\"..\"}");
    }

    @Test
    void unknownCatalogsRoutesAndMethodsAreNamed() {
        assertThat(server.get("/t/other/in/a/b").errorType()).isEqualTo("NoSuchWarehouseException");
        assertThat(server.get("/v1/no/such/thing/at/all").status()).isEqualTo(404);
        assertThat(server.send("PUT", "/t/echo", "{}").status()).isEqualTo(405);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "{",
                "[]",
                "null",
                "{}",
                "{\"name\":1}",
                "{\"name\":\"a\"} x",
                "{\"name\":\"a\",\"n\":1e999999999}",
                "{\"name\":\"a\",\"n\":1e99999999999}"
            })
    void malformedBodiesAreTheClientsMistake(String body) {
        Answer answer = server.send("POST", "/t/echo", body);
        assertThat(answer.status()).isEqualTo(400);
        assertThat(answer.errorMessage()).contains("request body").doesNotContain("backup");
    }

    @Test
    void depthIsLimited() {
        assertThat(nested(RequestBody.MAX_DEPTH).status()).isEqualTo(204);
        assertThat(nested(RequestBody.MAX_DEPTH + 1).errorMessage()).contains("200 levels");
        assertThat(nested(100_000).errorMessage()).contains("200 levels");
    }

    @Test
    void sizeIsLimitedWhetherOrNotItIsAnnounced() throws IOException {
        int size = RequestBody.MAX_BYTES + 1;
        assertThat(raw("POST /t/echo HTTP/1.1", "Content-Length: " + size, "")).startsWith("HTTP/1.1 413");
        assertThat(raw(
                        "POST /t/echo HTTP/1.1",
                        "Transfer-Encoding: chunked",
                        Integer.toHexString(size) + "\r\n" + " ".repeat(size) + "\r\n0\r\n\r\n"))
                .startsWith("HTTP/1.1 413");
    }

    @Test
    void aClientThatSendsItsWholeBodyFirstStillGetsTheRefusal() throws IOException {
        String body = " ".repeat(2 * RequestBody.MAX_BYTES);
        assertThat(raw("POST /t/echo HTTP/1.1", "Content-Length: " + body.length(), body))
                .startsWith("HTTP/1.1 413");
        assertThat(raw("PUT /t/echo HTTP/1.1", "Content-Length: " + body.length(), body))
                .startsWith("HTTP/1.1 405");
        assertThat(raw(
                        "POST /t/echo HTTP/1.1",
                        "Transfer-Encoding: chunked",
                        Integer.toHexString(body.length()) + "\r\n" + body + "\r\n0\r\n\r\n"))
                .startsWith("HTTP/1.1 413");
        assertThat(raw("PUT /t/echo HTTP/1.1", "Expect: 100-continue\r\nContent-Length: 9", ""))
                .startsWith("HTTP/1.1 405");
    }

    @Test
    void anAnswerThatComesBeforeTheBodySaysThatTheConnectionEnds() throws IOException {
        try (Socket socket =
                new Socket(InetAddress.getLoopbackAddress(), server.server.uri().getPort())) {
            socket.getOutputStream()
                    .write("PUT /t/echo HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n".getBytes(UTF_8));
            assertThat(new String(socket.getInputStream().readAllBytes(), UTF_8))
                    .startsWith("HTTP/1.1 405")
                    .contains("Connection: close");
        }
    }

    @Test
    void whatJettyRefusesHasTheSpecsFormToo() throws IOException {
        for (String answer : List.of(
                raw("GET /t/in/a/%zz HTTP/1.1", "A: b", ""),
                raw("GET /t/in/a/%00 HTTP/1.1", "A: b", ""),
                raw("GET /t/in/a/%ff HTTP/1.1", "A: b", ""),
                raw("GET /../.. HTTP/1.1", "A: b", ""),
                raw("GET /health HTTP/9.9", "A: b", ""),
                raw("GET /t/query?bytes=%", "A: b", ""),
                raw("GET /t/query?bytes=% HTTP/1.1", "A: b", ""),
                raw("DELETE /health HTTP/1.1", "no colon", ""),
                raw("POST /t/echo HTTP/1.1", "Content-Length: -4", ""),
                raw("POST /t/echo HTTP/1.1", "Transfer-Encoding: chunked", "zz\r\n"),
                raw("POST /t/echo HTTP/1.1", "Content-Encoding: gzip\r\nContent-Length: 2", "{}"),
                raw("GET /health HTTP/1.1", "A: " + "b".repeat(Listener.MAX_HEADER_BYTES), ""))) {
            assertThat(answer).startsWith("HTTP/1.1 4").contains("{\"error\":{\"message\":", "BadRequestException");
        }
    }

    @Test
    void aHandlerThatForgetsToAskGivesNothingAway() {
        Answer answer = server.get("/t/forgetful");
        assertThat(answer.status()).isEqualTo(500);
        assertThat(answer.body()).doesNotContain("secret");
        assertThat(NOTICES).anyMatch(notice -> notice.contains("did not ask"));
    }

    @Test
    void aChangeGetsOneAuditLine() {
        server.send("POST", "/t/echo", Json.object("name", "two\nlines"));
        assertThat(server.auditLines)
                .filteredOn(line -> line.contains("two\\nlines"))
                .singleElement()
                .asString()
                .contains("\"action\":\"POST /t/echo\"", "\"status\":204");
    }

    @Test
    void metricsNameRoutesAndNotTables() {
        server.get("/t/in/a/payroll");
        server.get("/v1/payroll");
        assertThat(server.get("/metrics").body())
                .contains("serac_requests_total{route=\"GET /t/{prefix}/in/{namespace}/{table}\",status=\"200\"}")
                .doesNotContain("payroll");
    }

    private static Answer nested(int depth) {
        return server.send(
                "POST", "/t/echo", "{\"name\":\"a\",\"x\":" + "[".repeat(depth - 1) + "]".repeat(depth - 1) + "}");
    }

    private static String raw(String line, String header, String body) throws IOException {
        try (Socket socket =
                new Socket(InetAddress.getLoopbackAddress(), server.server.uri().getPort())) {
            socket.getOutputStream()
                    .write((line + "\r\nHost: localhost\r\nConnection: close\r\n" + header + "\r\n\r\n" + body)
                            .getBytes(UTF_8));
            return new String(socket.getInputStream().readAllBytes(), UTF_8);
        }
    }
}
