package dev.serac.services;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class FaultyProxyTest {
    private final AtomicInteger served = new AtomicInteger();
    private HttpServer echo;
    private FaultyProxy proxy;

    @BeforeEach
    void start() throws IOException {
        echo = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        echo.createContext("/", exchange -> {
            served.incrementAndGet();
            byte[] body = exchange.getRequestBody().readAllBytes();
            exchange.sendResponseHeaders(200, body.length);
            exchange.getResponseBody().write(body);
            exchange.close();
        });
        echo.start();
        proxy = FaultyProxy.before(Service.endpoint(echo.getAddress().getPort()));
    }

    @AfterEach
    void stop() {
        proxy.close();
        echo.stop(0);
    }

    @Test
    void countsBytesByPath() throws Exception {
        assertThat(post("/a%20b").body()).isEqualTo("four");
        post("/a%20b?x=1");
        post("/c");
        assertThat(proxy.bytesByPath(request -> true)).isEqualTo(Map.of("/a b", 8L, "/c", 4L));
    }

    @Test
    void faultsApplyInOrderAndReachTheServerOnlyWhenTheySaySo() throws Exception {
        proxy.inject(Fault.status(503), 1, request -> request.is("POST", "/a"));
        proxy.inject(Fault.reset(), 1, request -> true);
        proxy.inject(Fault.loseReply(), 1, request -> true);
        proxy.inject(Fault.cutReply(), 1, request -> true);
        assertThat(post("/a").statusCode()).isEqualTo(503);
        for (int reached = 0; reached < 3; reached++) {
            assertThatThrownBy(() -> post("/a")).isInstanceOf(IOException.class);
            assertThat(served).hasValue(reached);
        }
        assertThat(post("/a").statusCode()).isEqualTo(200);
    }

    private HttpResponse<String> post(String path) throws Exception {
        return HttpClient.newHttpClient()
                .send(
                        HttpRequest.newBuilder(proxy.endpoint().resolve(path))
                                .POST(HttpRequest.BodyPublishers.ofString("four"))
                                .build(),
                        HttpResponse.BodyHandlers.ofString());
    }
}
