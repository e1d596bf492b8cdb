package dev.serac.services;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicInteger;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/** One process of {@code .ci/services}. It ends when this JVM does, because its input then closes. */
final class Service {
    static final String USER = "serac";
    static final String SECRET = "serac-test-secret";
    private static final Duration LONGEST_START = Duration.ofMinutes(2);
    private static final AtomicInteger NAMES = new AtomicInteger();

    /** Fails for as long as the service is not ready. */
    interface Probe {
        void ask(int port) throws IOException, SQLException, InterruptedException;
    }

    private final String name;
    private final Probe probe;
    private @Nullable Process process;
    private int port;

    Service(String name, Probe probe) {
        this.name = name;
        this.probe = probe;
    }

    synchronized int port() {
        if (process == null || !process.isAlive()) {
            try {
                process = start();
            } catch (IOException | InterruptedException e) {
                throw new IllegalStateException("Cannot start " + name + ".", e);
            }
        }
        return port;
    }

    URI endpoint() {
        return endpoint(port());
    }

    static URI endpoint(int port) {
        return URI.create("http://127.0.0.1:" + port);
    }

    /** A name for a bucket, container or database that this JVM has not used. */
    static String newName() {
        return "test" + NAMES.incrementAndGet();
    }

    static void send(HttpRequest.Builder request) throws IOException, InterruptedException {
        HttpResponse<String> reply = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .build()
                .send(request.timeout(Duration.ofSeconds(60)).build(), HttpResponse.BodyHandlers.ofString());
        if (reply.statusCode() >= 300) {
            throw new IOException(reply + ": " + reply.body());
        }
    }

    static byte[] hmac(byte[] key, byte[] text) {
        try {
            Mac mac = Mac.getInstance("HmacSHA256");
            mac.init(new SecretKeySpec(key, "HmacSHA256"));
            return mac.doFinal(text);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    private Process start() throws IOException, InterruptedException {
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        Path log = Files.createDirectories(Path.of("target", "services")).resolve(name + ".log");
        Process started = new ProcessBuilder(script().toString(), "run", name, String.valueOf(port))
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        Instant deadline = Instant.now().plus(LONGEST_START);
        while (true) {
            try {
                probe.ask(port);
                return started;
            } catch (IOException | SQLException notYet) {
                if (!started.isAlive() || Instant.now().isAfter(deadline)) {
                    started.getOutputStream().close();
                    throw new IOException(Files.readString(log), notYet);
                }
                Thread.sleep(200);
            }
        }
    }

    private static Path script() throws IOException {
        for (Path folder = Path.of("").toAbsolutePath(); folder != null; folder = folder.getParent()) {
            if (Files.exists(folder.resolve(".ci/services"))) {
                return folder.resolve(".ci/services");
            }
        }
        throw new IOException(".ci/services is not above the working folder. Run this inside the project.");
    }
}
