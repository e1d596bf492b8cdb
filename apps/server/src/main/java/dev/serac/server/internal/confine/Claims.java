package dev.serac.server.internal.confine;

import dev.serac.server.internal.access.ServerTables;
import java.time.Duration;
import java.util.Collection;
import java.util.List;

/**
 * The folders that servers have given to tables and views. A table keeps a folder that it has moved out of, since its older
 * files stay there. No row names its table: the table is the one whose metadata file lies in one of the owner's folders.
 */
final class Claims {
    /** As long as the credentials that were given for it. */
    private static final Duration RESERVED_IN_A_STORE = Duration.ofHours(1);

    private static final Duration RESERVED_LOCALLY = Duration.ofMinutes(1);
    private static final Duration REMEMBERED = Duration.ofDays(7);

    /** @param claimant the name of the table that was yet to be made, or empty */
    record Claim(CanonicalPath folder, String owner, String claimant, long claimedMs) {
        /** Whether it holds though its table does not exist. */
        boolean isReserved(long nowMs) {
            return isYounger(folder.isLocal() ? RESERVED_LOCALLY : RESERVED_IN_A_STORE, nowMs);
        }

        /** Whether a staged table may still come for it. */
        boolean isAwaited(long nowMs) {
            return isYounger(REMEMBERED, nowMs);
        }

        private boolean isYounger(Duration age, long nowMs) {
            return !claimant.isEmpty() && nowMs - claimedMs < age.toMillis();
        }
    }

    private final ServerTables tables;

    Claims(ServerTables tables) {
        this.tables = tables;
    }

    List<Claim> all() {
        return tables.query("SELECT folder, owner, claimant, claimed_ms FROM serac_folders").stream()
                .map(row ->
                        new Claim(CanonicalPath.stored(row.get(0)), row.get(1), row.get(2), Long.parseLong(row.get(3))))
                .toList();
    }

    /** Runs work while no other claim is made, on any server. */
    void exclusively(Runnable work) {
        tables.change(work);
    }

    void put(Claim claim) {
        tables.database()
                .update(
                        "INSERT INTO serac_folders (folder, owner, claimant, claimed_ms) VALUES (?, ?, ?, ?) ON CONFLICT (folder)"
                                + " DO UPDATE SET owner = excluded.owner, claimant = excluded.claimant, claimed_ms = excluded.claimed_ms",
                        claim.folder.toString(),
                        claim.owner,
                        claim.claimant,
                        claim.claimedMs);
    }

    void remove(Collection<Claim> claims) {
        claims.forEach(claim ->
                tables.database().update("DELETE FROM serac_folders WHERE folder = ?", claim.folder.toString()));
    }
}
