package dev.serac.server.internal.confine;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.serac.error.InvalidInputException;
import dev.serac.server.internal.reply.LocationRefusedException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The folders that the operator gave to one catalog: its warehouse, and those of {@code --allow-location}. A root may itself
 * be reached by symbolic links, but no link below one is followed, since it could be pointed elsewhere later.
 */
final class Roots {
    /** The catalog stores 1000 characters of a metadata file's location. */
    private static final int LONGEST_FOLDER = 900;

    private static final int LONGEST_NAME_BYTES = 255;
    /** Engines and policies read these as patterns, queries or escapes, and would reach other folders than we checked. */
    private static final Pattern MISREAD = Pattern.compile("[*?#\\[\\]{}\\\\\\p{Cntrl}]|//");

    private record Spelling(CanonicalPath given, CanonicalPath real) {}

    private final @Nullable CanonicalPath warehouse;
    private final List<CanonicalPath> allowed;
    private final List<CanonicalPath> reserved;
    private final List<Spelling> spellings = new ArrayList<>();

    /**
     * @param warehouse null for a catalog that places its tables itself
     * @param reserved the server's own files
     */
    Roots(@Nullable String warehouse, List<String> allowed, List<String> reserved) {
        this.warehouse = warehouse == null ? null : add(warehouse);
        this.allowed = allowed.stream().map(this::add).toList();
        this.reserved = reserved.stream()
                .flatMap(file -> CanonicalPath.parse(file).flatMap(CanonicalPath::real).stream())
                .toList();
        spellings.sort(
                Comparator.comparingInt(spelling -> -spelling.given.path().length()));
    }

    /** Where a location truly is. Empty when that cannot be relied on. */
    Optional<CanonicalPath> locate(String location) {
        return CanonicalPath.parse(location)
                .flatMap(given -> given.real()
                        .filter(real -> expected(given).map(real::equals).orElse(true)));
    }

    CanonicalPath require(String location) {
        return locate(location)
                .orElseThrow(() -> new LocationRefusedException(
                        location,
                        "it is relative, has . or .. for a folder, or leads through a symbolic link. Give the full and"
                                + " real location, or name the link in --allow-location"));
    }

    /** A location from a client that must lie in a root, or be one. */
    CanonicalPath requireInside(String location) {
        CanonicalPath site = require(location);
        if (CanonicalPath.parse(location).flatMap(this::expected).isEmpty()) {
            throw new LocationRefusedException(
                    location, "it is outside the warehouse. An operator can add a folder with --allow-location");
        }
        return site;
    }

    /** A location that a table is to have as a folder of its own. */
    CanonicalPath requireFolder(String location) {
        CanonicalPath site = requireInside(location);
        if (!isPrivate(site)) {
            throw new LocationRefusedException(
                    location,
                    "it is the warehouse, or has the warehouse or a file of the server's in it. Choose a folder of its own");
        }
        spellings.stream()
                .filter(root -> root.real.covers(site))
                .findFirst()
                .ifPresent(root -> checkName(location, site, root.real));
        return site;
    }

    /** Checks the part of a folder's path that a client chose. */
    static void checkName(String location, CanonicalPath site, CanonicalPath given) {
        String chosen = site.below(given);
        if (MISREAD.matcher(chosen).find()
                || location.length() > LONGEST_FOLDER
                || Arrays.stream(chosen.split("/"))
                        .anyMatch(name -> name.getBytes(UTF_8).length > LONGEST_NAME_BYTES)) {
            throw new InvalidInputException("A table's folder has at most " + LONGEST_FOLDER + " characters, and "
                    + LONGEST_NAME_BYTES + " bytes between slashes, with none of * ? # [ ] { } \\ // or a control"
                    + " character. " + location + " does not fit.");
        }
        if (site.isBlocked()) {
            throw new InvalidInputException("A file is in the way of the folder " + location + ". Choose another.");
        }
    }

    /** Whether a folder can be one table's: it takes in neither the warehouse nor a file of the server's. */
    boolean isPrivate(CanonicalPath folder) {
        return (warehouse == null || !folder.covers(warehouse))
                && reserved.stream().noneMatch(folder::overlaps);
    }

    /** Whether a file that belongs to no table may be read for one, as those that {@code add_files} took in are. */
    boolean isShared(CanonicalPath file) {
        return allowed.stream().anyMatch(root -> root.covers(file))
                && (warehouse == null
                        || !warehouse.covers(file)
                        || allowed.stream().anyMatch(root -> root.covers(file) && warehouse.covers(root)))
                && isPrivate(file);
    }

    boolean covers(CanonicalPath site) {
        return spellings.stream().anyMatch(root -> root.real.covers(site));
    }

    /** The namespace whose tables would go into this folder. */
    List<String> namespaceAt(CanonicalPath folder) {
        return warehouse != null && warehouse.covers(folder) && !folder.equals(warehouse)
                ? List.of(folder.below(warehouse).substring(1).split("/", -1))
                : List.of();
    }

    /** Where a site is, if it is spelled as in a root and there is no link on the way. */
    private Optional<CanonicalPath> expected(CanonicalPath given) {
        for (Spelling root : spellings) {
            if (root.given.covers(given)) {
                return Optional.of(new CanonicalPath(root.real.store(), root.real.path() + given.below(root.given)));
            }
        }
        return Optional.empty();
    }

    private CanonicalPath add(String location) {
        CanonicalPath given = CanonicalPath.parse(location).orElseThrow(() -> unusable(location));
        CanonicalPath real = given.real().orElseThrow(() -> unusable(location));
        spellings.add(new Spelling(given, real));
        spellings.add(new Spelling(real, real));
        return real;
    }

    private static InvalidInputException unusable(String location) {
        return new InvalidInputException(
                "Tables cannot lie under " + location + ": it has . or .. for a folder, or a link that leads nowhere.");
    }
}
