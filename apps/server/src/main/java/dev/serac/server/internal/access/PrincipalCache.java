package dev.serac.server.internal.access;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** A server's copy of the principals. It is never older than {@link #MAX_AGE}: without the database, nobody gets in. */
final class PrincipalCache {
    private static final Duration MAX_AGE = Duration.ofSeconds(1);

    private record Copy(long revision, long readNanos, Map<String, Principal> byName, Map<String, Principal> bySecret) {
        boolean isFresh() {
            return System.nanoTime() - readNanos < MAX_AGE.toNanos();
        }
    }

    private final ServerTables tables;
    private volatile Copy copy = new Copy(-1, 0, Map.of(), Map.of());

    PrincipalCache(ServerTables tables) {
        this.tables = tables;
        reload();
    }

    boolean isEmpty() {
        return current().byName.isEmpty();
    }

    Optional<Principal> named(String name) {
        return Optional.ofNullable(current().byName.get(name));
    }

    /** A principal that was added a moment ago is found too. */
    Optional<Principal> withSecret(String secretHash) {
        if (!current().bySecret.containsKey(secretHash)) {
            reload();
        }
        return Optional.ofNullable(copy.bySecret.get(secretHash));
    }

    void reload() {
        long now = System.nanoTime();
        long revision = tables.revision();
        Copy known = copy;
        if (revision == known.revision) {
            keep(new Copy(revision, now, known.byName, known.bySecret));
            return;
        }
        Copy read = new Copy(revision, now, new HashMap<>(), new HashMap<>());
        for (Principal principal : new Principals(tables).all()) {
            read.byName.put(principal.name(), principal);
            if (principal.secretHash() != null) {
                read.bySecret.put(principal.secretHash(), principal);
            }
        }
        keep(read);
    }

    /** No lock is held while the database is asked, so a slow reading may arrive after a later one. */
    private synchronized void keep(Copy read) {
        if (copy.revision < 0 || read.readNanos - copy.readNanos > 0) {
            copy = read;
        }
    }

    private Copy current() {
        if (!copy.isFresh()) {
            reload();
        }
        return copy;
    }
}
