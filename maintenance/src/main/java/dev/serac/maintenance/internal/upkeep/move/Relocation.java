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
 * @param source the folder that the metadata names
 * @param found where that folder is now
 * @param staging where rewritten files are put; the target itself when they need no further copying
 * @param gathers whether files outside the source come along, and are not refused
 * @param mark goes before the name of a rewritten file, so that it can lie beside its original
 */
record Relocation(String source, String found, String target, String staging, boolean gathers, String mark) {
    private static final Aliases SPELLINGS = new Aliases();

    /** Where to read a file that the metadata names. */
    String origin(String location) {
        return source.equals(found)
                ? location
                : within(location).map(rest -> found + rest).orElse(location);
    }

    /** The new location of a folder, or of a file that is copied as it is. */
    String copied(String location) {
        return target + relative(location);
    }

    /** The new location of a file that holds paths. */
    String rewritten(String location) {
        return target + marked(location);
    }

    /** Where to write a file that holds paths. */
    String staged(String location) {
        return staging + marked(location);
    }

    /** False for a file that has no place in the target. A dead entry or a dangling delete may name one, and goes on doing so. */
    boolean covers(String location) {
        return gathers || within(location).isPresent();
    }

    String copiedIfCovered(String location) {
        return covers(location) ? copied(location) : location;
    }

    /** The rest of a location in the source, from its slash on. */
    Optional<String> within(String location) {
        Location file = SPELLINGS.normalise(location);
        Location folder = SPELLINGS.normalise(source);
        return (file.equals(folder) || file.isUnder(folder))
                        && !file.path().substring(folder.path().length()).contains("/../")
                ? Optional.of(file.path().substring(folder.path().length()))
                : Optional.empty();
    }

    private String marked(String location) {
        String relative = relative(location);
        int name = relative.lastIndexOf('/') + 1;
        return relative.substring(0, name) + mark + relative.substring(name);
    }

    private String relative(String location) {
        return within(location).orElseGet(() -> {
            if (!gathers) {
                throw new InvalidInputException(
                        "The table has " + location + ", which is outside the source prefix " + source
                                + ". Give a prefix that holds all of its files, or use copy_table, which gathers them.");
            }
            Location outside = SPELLINGS.normalise(location);
            // No part of a path may lead out of the target.
            return Arrays.stream((outside.authority() + "/" + outside.path()).split("/"))
                    .filter(name -> !name.isEmpty())
                    .map(name -> name.equals("..") ? "%2E%2E" : name.replace(":", "%3A"))
                    .collect(joining("/", "/data/imported/" + outside.scheme() + "/", ""));
        });
    }
}
