package dev.serac.core.internal.owner;

import dev.serac.core.internal.storage.Aliases;
import dev.serac.core.internal.storage.Location;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** A few folders that between them hold any number of files. Too many give way to their parents. Not thread-safe. */
public final class FolderSet {
    private static final int MOST = 256;

    private final Aliases aliases = new Aliases();
    private Set<String> folders = new HashSet<>();

    /** Adds the file's folder, and the one that its links lead to. */
    public void addFile(String location) {
        add(parentOf(location));
        Location real = aliases.resolve(location);
        if (real.scheme().equals("file") && !location.endsWith(real.path())) {
            add(parentOf("file://" + real.path()));
        }
    }

    public void addAll(Collection<String> more) {
        more.forEach(this::add);
    }

    public List<String> toList() {
        return folders.stream().sorted().toList();
    }

    private void add(String folder) {
        for (String above = folder; !folders.contains(above); above = parentOf(above)) {
            if (above.equals(parentOf(above))) {
                folders.add(folder);
                shrink();
                return;
            }
        }
    }

    private void shrink() {
        for (int depth = folders.size() > MOST ? deepest() : 0; depth > 0 && folders.size() > MOST / 2; depth--) {
            int level = depth;
            folders = folders.stream()
                    .map(folder -> depthOf(folder) == level ? parentOf(folder) : folder)
                    .collect(Collectors.toCollection(HashSet::new));
        }
    }

    private int deepest() {
        return folders.stream().mapToInt(FolderSet::depthOf).max().orElse(0);
    }

    private static int depthOf(String folder) {
        return (int) Location.parse(folder).path().chars().filter(c -> c == '/').count();
    }

    /** A root is its own parent, and so is the working folder. */
    public static String parentOf(String location) {
        String path = Location.parse(location).path();
        int slash = path.lastIndexOf('/');
        if (slash < 0) {
            return path.isEmpty() ? location : ".";
        }
        return location.substring(0, location.length() - path.length() + Math.max(1, slash));
    }
}
