package dev.serac.verify.internal;

import java.util.List;

/**
 * A file to read once, with each different entry that describes it.
 *
 * @param schemaId that of the newest snapshot that has the file
 */
record FileToRead(int schemaId, List<Claim> claims) {
    /** @param description as {@link SchemaVersions#describe} gives it */
    record Claim(int ticket, String description) {}

    List<Integer> tickets() {
        return claims.stream().map(Claim::ticket).toList();
    }
}
