package dev.serac.server.internal.confine;

import dev.serac.server.internal.confine.Claims.Claim;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Whose each folder is, at one moment. A table that no server made owns the folder around its metadata file. */
final class FolderOwners {
    record Holding(CanonicalPath folder, String owner) {}

    private final Roots roots;
    private final Map<CanonicalPath, Claim> claims = new HashMap<>();
    private final Map<String, List<CanonicalPath>> claimed = new HashMap<>();
    private final Set<String> existing = new HashSet<>();
    private final List<Holding> holdings = new ArrayList<>();

    /** @param pointers the folders of the current metadata files of all tables and views */
    FolderOwners(Roots roots, List<CanonicalPath> pointers, List<Claim> allClaims, long nowMs) {
        this.roots = roots;
        for (Claim claim : allClaims) {
            claims.put(claim.folder(), claim);
            claimed.computeIfAbsent(claim.owner(), owner -> new ArrayList<>()).add(claim.folder());
        }
        for (CanonicalPath pointer : pointers) {
            String owner = ownerAt(pointer);
            if (existing.add(owner) && !claimed.containsKey(owner)) {
                homeAround(pointer).ifPresent(home -> holdings.add(new Holding(home, owner)));
            }
        }
        allClaims.stream()
                .filter(claim -> existing.contains(claim.owner()) || claim.isReserved(nowMs))
                .forEach(claim -> holdings.add(new Holding(claim.folder(), claim.owner())));
    }

    /** Stands for the table whose metadata files are in this folder. */
    String ownerAt(CanonicalPath metadataFolder) {
        Claim claim = claims.getOrDefault(metadataFolder, claims.get(metadataFolder.home()));
        return claim == null ? metadataFolder.home().toString() : claim.owner();
    }

    List<CanonicalPath> claimedBy(String owner) {
        return claimed.getOrDefault(owner, List.of());
    }

    Optional<CanonicalPath> homeAround(CanonicalPath metadataFolder) {
        return Stream.of(metadataFolder.home(), metadataFolder)
                .filter(roots::isPrivate)
                .findFirst();
    }

    /** The folders of the tables that exist, and of those that are being made. */
    Stream<Holding> holdings() {
        return holdings.stream();
    }

    List<Holding> holdingsOfTables() {
        return holdings().filter(holding -> existing.contains(holding.owner())).toList();
    }

    /** The owner under which a table of this name was staged at this location, if it has not come into being. */
    Optional<String> awaiting(String claimant, CanonicalPath location) {
        return Optional.ofNullable(claims.get(location))
                .filter(claim -> claim.claimant().equals(claimant) && !existing.contains(claim.owner()))
                .map(Claim::owner);
    }

    Stream<Claim> claimsWithoutTable() {
        return claims.values().stream().filter(claim -> !existing.contains(claim.owner()));
    }
}
