package dev.serac.maintenance.internal.upkeep.move;

import dev.serac.core.internal.storage.Aliases;
import dev.serac.core.internal.storage.Location;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Optional;

/**
 * A folder's old place and its new one. Locations are compared by their text, since the old place may not exist.
 *
 * @param from each way in which metadata spells the old place: relative, absolute, or through a link
 */
public record FolderMove(List<String> from, String to) {
    /** It moves nothing. */
    static final FolderMove NONE = new FolderMove(List.of(), "");

    private static final Aliases SPELLINGS = new Aliases();

    FolderMove(String from, String to) {
        this(List.of(from), to);
    }

    /** Where something is after the move. What lies outside the folder stays. */
    public String apply(String location) {
        return within(location).map(rest -> to + rest).orElse(location);
    }

    /** The rest of a location in the old place, from its slash on. */
    public Optional<String> within(String location) {
        Location file = parse(location);
        return from.stream()
                .flatMap(folder -> rest(file, parse(folder)).stream())
                .min(Comparator.comparingInt(String::length));
    }

    /** A relative path may have a scheme, as in file:data/t. */
    private static Location parse(String location) {
        return SPELLINGS.normalise(
                location.startsWith("file:") && !location.startsWith("file:/") ? location.substring(5) : location);
    }

    private static Optional<String> rest(Location file, Location folder) {
        String path = withoutDots(file);
        String start = withoutDots(folder);
        if (!file.scheme().equals(folder.scheme())
                || !(isLocal(file) || file.authority().equals(folder.authority()))
                || !(path + "/").startsWith(start + "/")) {
            return Optional.empty();
        }
        return Optional.of(path.substring(start.length())).filter(rest -> !(rest + "/").contains("/../"));
    }

    /** A relative path then starts with one dot. Some writers put its first folder where a host belongs, as in file://data/t. */
    private static String withoutDots(Location location) {
        if (!isLocal(location)) {
            return location.path();
        }
        String path = location.authority() + location.path();
        Deque<String> names = new ArrayDeque<>(List.of(path.startsWith("/") ? "" : "."));
        for (String name : path.split("/")) {
            if (name.equals("..") && names.size() > 1 && !names.getLast().equals("..")) {
                names.removeLast();
            } else if (!name.isEmpty() && !name.equals(".")) {
                names.add(name);
            }
        }
        return String.join("/", names);
    }

    private static boolean isLocal(Location location) {
        return location.scheme().equals("file");
    }
}
