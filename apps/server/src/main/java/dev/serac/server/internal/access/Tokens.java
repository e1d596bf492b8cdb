package dev.serac.server.internal.access;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.time.Clock;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;

/** The tokens that servers have issued. Their hashes are in the database, so that any server knows them. Thread-safe. */
public final class Tokens {
    static final String PREFIX = "serac_token_";

    private static final int CACHED = 100_000;
    private static final Duration SWEEP_EVERY = Duration.ofMinutes(1);

    /**
     * What a token stands for. It names a secret and not a principal, so it dies with that secret.
     *
     * @param signedInMs when the secret was last shown; a renewal keeps it
     */
    record Session(String secretHash, long expiresMs, long signedInMs) {}

    private final ServerTables tables;
    private final Clock clock;
    private final Duration lifetime;
    private final boolean readOnly;
    private final Cache<String, Session> known =
            Caffeine.newBuilder().maximumSize(CACHED).build();
    private final AtomicLong sweptMs = new AtomicLong();

    /** @param readOnly a server that cannot write alone knows its tokens */
    public Tokens(ServerTables tables, Clock clock, Duration lifetime, boolean readOnly) {
        this.tables = tables;
        this.clock = clock;
        this.lifetime = lifetime;
        this.readOnly = readOnly;
    }

    Duration lifetime() {
        return lifetime;
    }

    String issue(String secretHash, long signedInMs) {
        long now = clock.millis();
        String token = Secrets.generate(PREFIX);
        Session session = new Session(secretHash, now + lifetime.toMillis(), signedInMs);
        if (!readOnly) {
            tables.make();
            sweep(now);
            tables.database()
                    .update(
                            "INSERT INTO serac_tokens (token_hash, secret_hash, expires_ms, signed_in_ms) VALUES (?, ?, ?, ?)",
                            Secrets.hash(token),
                            secretHash,
                            session.expiresMs,
                            signedInMs);
        }
        known.put(Secrets.hash(token), session);
        return token;
    }

    /** Empty for a token that is unknown or has expired. */
    Optional<Session> find(String token) {
        String hash = Secrets.hash(token);
        Session session = known.getIfPresent(hash);
        if (session == null && token.startsWith(PREFIX)) {
            session =
                    tables
                            .query(
                                    "SELECT secret_hash, expires_ms, signed_in_ms FROM serac_tokens WHERE token_hash = ?",
                                    hash)
                            .stream()
                            .map(row -> new Session(row.get(0), Long.parseLong(row.get(1)), Long.parseLong(row.get(2))))
                            .findFirst()
                            .orElse(null);
            if (session != null) {
                known.put(hash, session);
            }
        }
        return Optional.ofNullable(session).filter(found -> clock.millis() < found.expiresMs);
    }

    private void sweep(long now) {
        long last = sweptMs.get();
        if (now - last > SWEEP_EVERY.toMillis() && sweptMs.compareAndSet(last, now)) {
            tables.database().update("DELETE FROM serac_tokens WHERE expires_ms < ?", now);
        }
    }
}
