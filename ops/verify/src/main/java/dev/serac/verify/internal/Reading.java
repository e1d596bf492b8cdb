package dev.serac.verify.internal;

import java.util.List;

/**
 * A file to read once, with each different entry that describes it.
 *
 * @param schemaId that of the newest snapshot that has the file
 */
record Reading(int schemaId, List<Claim> claims) {
    /** @param description as {@link Shapes#describe} gives it */
    record Claim(int ticket, String description) {}

    List<Integer> tickets() {
        return claims.stream().map(Claim::ticket).toList();
    }
}
