package dev.serac.catalog.rest.internal.http;

import dev.serac.core.internal.Environment;
import dev.serac.error.CancelledException;
import dev.serac.error.CommitUnknownException;
import dev.serac.error.StorageException;
import java.io.IOException;
import java.net.ConnectException;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Signs requests, and decides when one is sent again. A change that may have been made is sent again only under an idempotency
 * key, which the server must have offered. Thread-safe.
 *
 * @param addressKey the property that says where the requests go
 * @param keyLifetime how long the server remembers an idempotency key; null when it takes none
 */
public record RetryingClient(
        Transport transport,
        String addressKey,
        SignIn signIn,
        Map<String, String> headers,
        long timeoutMs,
        int retries,
        @Nullable Duration keyLifetime,
        Environment environment) {
    private static final long FIRST_WAIT_MS = 100;
    private static final long LONGEST_WAIT_MS = 30_000;
    /** A server that says nothing is given up on sooner than one that asks for patience. */
    private static final long SILENCE_MS = 4_000;

    public static RetryingClient of(
            Transport transport,
            SignIn signIn,
            RestSettings settings,
            int defaultTimeoutMs,
            @Nullable Duration keyLifetime,
            Environment environment) {
        return new RetryingClient(
                transport,
                "uri",
                signIn,
                settings.headers(),
                settings.number("rest.client.socket-timeout-ms", 1, defaultTimeoutMs),
                settings.number("rest.client.max-retries", 0, 5),
                keyLifetime,
                environment);
    }

    /** A caller with the same limits, for a server that another property names. */
    public RetryingClient to(String otherKey, SignIn otherSignIn, Map<String, String> otherHeaders) {
        return new RetryingClient(
                transport, otherKey, otherSignIn, otherHeaders, timeoutMs, retries, null, environment);
    }

    /** For a request that does no harm when it runs twice. */
    public RestResponse ask(Request request) {
        return new Call(request, false).run();
    }

    /** A failure other than {@link CommitUnknownException}, thrown or in the reply, means that nothing was changed. */
    public RestResponse change(Request request) {
        Call call = new Call(request, true);
        try {
            return call.run();
        } catch (RuntimeException e) {
            throw call.inDoubt
                    ? new CommitUnknownException(
                            e.getMessage() + " The catalog may have made the change all the same.", e)
                    : e;
        }
    }

    /** Leaves out the headers, which may be secret. */
    @Override
    public String toString() {
        return "Caller";
    }

    /** The tries of one request. */
    private final class Call {
        private final Request request;
        private final boolean changes;
        private final long startMs = environment.nowMs();
        private Map<String, String> key = Map.of();
        private boolean inDoubt;
        private boolean renewed;
        private int waits;

        Call(Request request, boolean changes) {
            this.request = request.over(headers);
            this.changes = changes;
        }

        RestResponse run() {
            while (true) {
                // A server may keep a refusal under its key, and would only repeat it.
                if (changes && keyLifetime != null && !inDoubt) {
                    key = Map.of("Idempotency-Key", newKey().toString());
                }
                Request signed = signIn.sign(request.with(key));
                try {
                    HttpResponse<byte[]> response = transport.send(signed, timeoutMs);
                    if (!isWorthAnotherTry(signed, response)) {
                        return new RestResponse(transport, signed, response, signIn.settings(), inDoubt);
                    }
                } catch (IOException e) {
                    inDoubt |= changes && !(e instanceof ConnectException);
                    if (!(inDoubt || environment.nowMs() - startMs < SILENCE_MS) || !waitedToResend(0)) {
                        throw new StorageException(
                                transport.explain(e, signed)
                                        + (inDoubt ? "." : ". Check the catalog's '" + addressKey + "'."),
                                e);
                    }
                } catch (InterruptedException e) {
                    inDoubt |= changes;
                    Thread.currentThread().interrupt();
                    throw new CancelledException();
                }
            }
        }

        private boolean isWorthAnotherTry(Request signed, HttpResponse<byte[]> response) {
            int status = response.statusCode();
            if ((status == 401 || status == 419) && !renewed) {
                renewed = true;
                return mayResend(0) && signIn.renewAfter(signed);
            }
            // Only the catalog's own refusal shows that it did nothing. A proxy may have timed out, or be pointing on.
            inDoubt |= changes && status / 100 != 2 && (status / 100 != 4 || status == 408);
            return (status == 408 || status == 429 || (status >= 500 && status != 501))
                    && waitedToResend(response.headers()
                            .firstValue("Retry-After")
                            .filter(seconds -> seconds.matches("\\d{1,6}"))
                            .map(seconds -> 1000 * Long.parseLong(seconds))
                            .orElse(0L));
        }

        private boolean waitedToResend(long askedMs) {
            long longest = FIRST_WAIT_MS << Math.min(waits, 8);
            long waitMs = Math.max(askedMs, longest / 2 + environment.randomLong() % (longest / 2));
            if (waits++ >= retries || waitMs > LONGEST_WAIT_MS || !mayResend(waitMs)) {
                return false;
            }
            environment.sleeper().accept(Duration.ofMillis(waitMs));
            return true;
        }

        /** The key must still be known when the request arrives. */
        private boolean mayResend(long afterMs) {
            return !inDoubt
                    || (keyLifetime != null && environment.nowMs() + afterMs - startMs < keyLifetime.toMillis() / 2);
        }

        /** A UUID of version 7, as the spec asks. */
        private UUID newKey() {
            UUID random = environment.newId();
            return new UUID(
                    (environment.nowMs() << 16) | 0x7000 | (random.getMostSignificantBits() & 0x0FFF),
                    (random.getLeastSignificantBits() & (-1L >>> 2)) | Long.MIN_VALUE);
        }
    }
}
