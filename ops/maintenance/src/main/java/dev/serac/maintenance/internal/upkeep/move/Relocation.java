package dev.serac.maintenance.internal.upkeep.move;

import static java.util.stream.Collectors.joining;

import dev.serac.core.internal.storage.Aliases;
import dev.serac.core.internal.storage.Location;
import dev.serac.error.InvalidInputException;
import java.util.Arrays;
import java.util.Optional;

/**
 * Where a table's files go.
 *
 * @param found from the folder that the metadata names to where that is now
 * @param copy from the folder that the metadata names, the source, to the target
 * @param staging where rewritten files are put; the target itself when they need no further copying
 * @param table the table's own folder below the target, from its slash on; empty when it is the target
 * @param mark goes before the name of a rewritten file, so that it can lie beside its original
 */
record Relocation(FolderMove found, FolderMove copy, String staging, Outside outside, String table, String mark) {
    private static final Aliases SPELLINGS = new Aliases();

    /** What becomes of files outside the source. */
    enum Outside {
        REFUSED,
        GATHERED,
        KEPT
    }

    /** Where to read a file that the metadata names. */
    String origin(String location) {
        return found.apply(location);
    }

    /** The new location of a folder, or of a file that is copied as it is. */
    String copied(String location) {
        return placed(copy.to(), location);
    }

    /** The new location of a file that holds paths. */
    String rewritten(String location) {
        return marked(copied(location));
    }

    /** Where to write a file that holds paths. */
    String staged(String location) {
        return marked(placed(staging, location));
    }

    /** False for a file that has no place in the target. A dead entry or a dangling delete may name one, and goes on doing so. */
    boolean covers(String location) {
        return outside != Outside.REFUSED || within(location).isPresent();
    }

    String copiedIfCovered(String location) {
        return covers(location) ? copied(location) : location;
    }

    /** The rest of a location in the source, from its slash on. */
    Optional<String> within(String location) {
        return copy.within(location);
    }

    private String marked(String location) {
        int name = location.lastIndexOf('/') + 1;
        return location.substring(0, name) + mark + location.substring(name);
    }

    private String placed(String folder, String location) {
        return within(location).map(rest -> folder + rest).orElseGet(() -> switch (outside) {
            case KEPT -> location;
            case GATHERED -> folder + table + imported(SPELLINGS.normalise(location));
            case REFUSED ->
                throw new InvalidInputException("The table has " + location + ", which is outside the source prefix "
                        + copy.from().get(0)
                        + ". Give a prefix that holds all of its files, or use copy_table, which gathers them.");
        });
    }

    /** No part of a path may lead out of the target. */
    private static String imported(Location file) {
        return Arrays.stream((file.authority() + "/" + file.path()).split("/"))
                .filter(name -> !name.isEmpty() && !name.equals("."))
                .map(name -> name.equals("..") ? "%2E%2E" : name.replace(":", "%3A"))
                .collect(joining("/", "/data/imported/" + file.scheme() + "/", ""));
    }
}
