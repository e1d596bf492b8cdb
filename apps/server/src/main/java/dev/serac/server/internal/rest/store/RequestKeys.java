package dev.serac.server.internal.rest.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.serac.catalog.jdbc.internal.CatalogDatabase;
import dev.serac.core.internal.Environment;
import dev.serac.server.internal.http.HttpCall;
import dev.serac.server.internal.reply.HttpError;
import dev.serac.server.internal.reply.Reply;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Gives a request with an {@code Idempotency-Key} its effect once, whichever servers it is sent to. Thread-safe. */
public final class RequestKeys {
    /** How long clients may repeat a key. It is kept twice as long, for slow requests and for clocks that differ. */
    public static final Duration LIFETIME = Duration.ofMinutes(30);

    private static final Duration SWEEP_INTERVAL = Duration.ofMinutes(5);
    private static final Pattern UUID_FORM = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");
    private static final String TABLE = "serac_request_keys_v1";
    private static final String COLUMNS =
            "request_key TEXT NOT NULL PRIMARY KEY, request TEXT NOT NULL, status BIGINT NOT NULL, outcome TEXT NOT NULL, created_ms BIGINT NOT NULL";
    private static final int SUCCESS = 200;

    private final CatalogDatabase database;
    private final Environment environment;
    private final AtomicLong nextSweepMs = new AtomicLong();

    RequestKeys(CatalogDatabase database, Environment environment) {
        this.database = database;
        this.environment = environment;
    }

    /** For a change that is one database transaction, and whose reply has no body. */
    public Reply once(HttpCall call, Consumer<IdempotencyRecord> change) {
        return once(
                call,
                receipt -> {
                    change.accept(receipt);
                    return Reply.empty(204);
                },
                outcome -> Reply.empty(204));
    }

    /** @param repeat gives the reply to a repeat, from the outcome on the receipt */
    public Reply once(HttpCall call, Function<IdempotencyRecord, Reply> change, Function<String, Reply> repeat) {
        database.requireWritable();
        String given = call.header("Idempotency-Key").orElse(null);
        if (given == null) {
            return change.apply(IdempotencyRecord.NONE);
        }
        if (!UUID_FORM.matcher(given).matches()) {
            throw HttpError.badRequest("An Idempotency-Key must be a UUID.");
        }
        database.ensureTable(TABLE, COLUMNS);
        sweep();
        String key = given.toLowerCase(Locale.ROOT) + " " + call.caller().name();
        String request =
                Digest.of(call.body(), call.route().toString(), call.resource().toString());
        // Repeats are rare, so the key is not looked up first: a repeat fails at its receipt, if not before.
        try {
            return change.apply(outcome -> {
                if (!record(key, request, SUCCESS, outcome)) {
                    throw new IdempotencyRecord.Taken();
                }
            });
        } catch (IdempotencyRecord.Taken taken) {
            return replay(call, key, request, repeat).orElseThrow(() -> taken);
        } catch (RuntimeException failure) {
            // A refusal is final too: the client may delete its files on it, so a twin on its way must not land.
            HttpError error =
                    HttpError.of(failure).filter(known -> known.status() < 500).orElseThrow(() -> failure);
            if (error.status() != 403
                    && record(
                            key,
                            request,
                            error.status(),
                            new String(error.reply().content(), UTF_8))) {
                throw error;
            }
            return replay(call, key, request, repeat).orElseThrow(() -> failure);
        }
    }

    private boolean record(String key, String request, int status, String outcome) {
        String insert = "INSERT INTO " + TABLE
                + " (request_key, request, status, outcome, created_ms) VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING";
        return database.update(insert, key, request, status, outcome, environment.nowMs()) == 1;
    }

    private Optional<Reply> replay(HttpCall call, String key, String request, Function<String, Reply> repeat) {
        return database.query("SELECT request, status, outcome FROM " + TABLE + " WHERE request_key = ?", key).stream()
                .findFirst()
                .map(row -> {
                    if (!row.get(0).equals(request)) {
                        throw HttpError.badRequest(
                                "This Idempotency-Key came with another request before. Give each request a new key.");
                    }
                    call.audit("repeat", true);
                    int status = Integer.parseInt(row.get(1));
                    return status == SUCCESS
                            ? repeat.apply(row.get(2))
                            : Reply.bytes(Reply.JSON, row.get(2).getBytes(UTF_8))
                                    .withStatus(status);
                });
    }

    private void sweep() {
        long now = environment.nowMs();
        long due = nextSweepMs.get();
        if (now >= due && nextSweepMs.compareAndSet(due, now + SWEEP_INTERVAL.toMillis())) {
            database.update("DELETE FROM " + TABLE + " WHERE created_ms < ?", now - 2 * LIFETIME.toMillis());
        }
    }
}
