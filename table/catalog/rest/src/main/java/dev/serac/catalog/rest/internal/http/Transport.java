package dev.serac.catalog.rest.internal.http;

import static java.util.Objects.requireNonNullElse;

import dev.serac.catalog.rest.internal.wire.WireNames;
import dev.serac.error.InvalidInputException;
import java.io.IOException;
import java.net.ConnectException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;

/** Sends a request once, and words what goes wrong without any secret. Thread-safe. */
public final class Transport {
    private static final int LONGEST_QUOTE = 500;
    /** Anything shorter would blot out ordinary words. */
    private static final int SHORTEST_SECRET = 4;

    private static final Map<String, String> HEADERS =
            Map.of("Accept", "application/json", "Accept-Encoding", "gzip", "User-Agent", "Serac");

    private final RestSettings settings;
    private final HttpClient client;

    public Transport(RestSettings settings) {
        this.settings = settings;
        // Asking to upgrade a plain connection to HTTP/2 upsets some servers and proxies.
        this.client = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .connectTimeout(Duration.ofMillis(settings.number("rest.client.connection-timeout-ms", 1, 5_000)))
                .build();
    }

    /** The time-out is for the whole reply. The JDK's own ends at the headers. */
    HttpResponse<byte[]> send(Request request, long timeoutMs) throws IOException, InterruptedException {
        Future<HttpResponse<byte[]>> reply = client.sendAsync(build(request), HttpResponse.BodyHandlers.ofByteArray());
        try {
            return reply.get(timeoutMs, TimeUnit.MILLISECONDS);
        } catch (TimeoutException e) {
            throw new HttpTimeoutException("no answer within " + timeoutMs + " ms");
        } catch (ExecutionException e) {
            throw e.getCause() instanceof IOException failure ? failure : new IOException(e.getCause());
        } finally {
            reply.cancel(true);
        }
    }

    /** As the subject of a sentence. */
    String serverOf(Request request) {
        return "The catalog " + settings.catalog() + " at " + request.uri().getScheme() + "://"
                + request.uri().getRawAuthority();
    }

    /** A sentence without its full stop. */
    String explain(IOException failure, Request request) {
        String reason = failure instanceof ConnectException
                ? "cannot be reached"
                : "did not answer " + request + ": "
                        + quotable(requireNonNullElse(failure.getMessage(), "the connection broke"), request);
        return serverOf(request) + " " + reason
                + (failure instanceof SSLException
                        ? ". A certificate must be one that Java trusts (-Djavax.net.ssl.trustStore)"
                        : "");
    }

    /** A server may echo what it was sent. */
    String quotable(String words, Request request) {
        List<String> secrets = Stream.concat(
                        settings.secrets(),
                        request.headers().entrySet().stream()
                                .filter(header -> header.getKey().matches("(?i).*(authorization|security-token)"))
                                .map(Map.Entry::getValue))
                .flatMap(secret ->
                        Stream.of(secret, secret.substring(secret.indexOf(' ') + 1), WireNames.encode(secret)))
                .filter(secret -> secret.length() >= SHORTEST_SECRET)
                .sorted(Comparator.comparingInt(String::length).reversed())
                .toList();
        String text = words;
        for (String secret : secrets) {
            text = text.replace(secret, "***");
        }
        text = text.strip().replaceAll("\\s+", " ").replaceFirst("\\.$", "");
        return text.length() > LONGEST_QUOTE ? text.substring(0, LONGEST_QUOTE) + "…" : text;
    }

    private HttpRequest build(Request request) {
        HttpRequest.Builder builder = HttpRequest.newBuilder(request.uri())
                .method(
                        request.method(),
                        request.body().isEmpty()
                                ? HttpRequest.BodyPublishers.noBody()
                                : HttpRequest.BodyPublishers.ofByteArray(request.bytes()));
        request.over(HEADERS).headers().forEach((name, value) -> {
            try {
                builder.header(name, value);
            } catch (IllegalArgumentException quotesTheValue) {
                throw new InvalidInputException(
                        "The header '" + name + "' cannot be sent to the catalog "
                                + settings.catalog()
                                + ": HTTP keeps that name for itself, or the value has a line break or a letter beyond Latin-1. Check 'token' and 'header.*'.");
            }
        });
        return builder.build();
    }
}
