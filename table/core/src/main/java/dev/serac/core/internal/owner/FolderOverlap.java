package dev.serac.core.internal.owner;

import dev.serac.core.internal.storage.Aliases;
import dev.serac.core.internal.storage.Location;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Compares many folders with some, under any spelling. Folders that differ only by case count as one. Not thread-safe. */
final class FolderOverlap {
    private final Aliases aliases = new Aliases();
    private final Set<Object> own = new HashSet<>();
    private final Set<Object> ownAndAbove = new HashSet<>();
    private final Map<Location, Boolean> within = new HashMap<>();

    FolderOverlap(Collection<String> folders) {
        for (String folder : folders) {
            Location at = aliases.resolve(folder);
            own.addAll(namesOf(at));
            while (ownAndAbove.addAll(namesOf(at)) && !isRoot(at)) {
                at = parentOf(at);
            }
        }
    }

    /** Whether any of these is one of ours, lies in one, or holds one. */
    boolean meets(Collection<String> folders) {
        Location apart = null;
        for (String folder : folders) {
            Location at = aliases.resolve(folder);
            // Usually a table's other folders lie in its location, which comes first.
            if (apart != null && at.isUnder(apart)) {
                continue;
            }
            apart = at;
            for (Object name : namesOf(at)) {
                if (ownAndAbove.contains(name)) {
                    return true;
                }
            }
            if (isWithin(parentOf(at))) {
                return true;
            }
        }
        return false;
    }

    boolean holdsAll(Collection<String> folders) {
        return folders.stream().map(aliases::resolve).allMatch(this::isWithin);
    }

    private boolean isWithin(Location folder) {
        Boolean known = within.get(folder);
        if (known == null) {
            known = namesOf(folder).stream().anyMatch(own::contains) || (!isRoot(folder) && isWithin(parentOf(folder)));
            within.put(folder, known);
        }
        return known;
    }

    /** A local folder is also known by its identity, which is the same through another mount. */
    private static List<Object> namesOf(Location folder) {
        List<Object> names = new ArrayList<>(2);
        String text = folder.scheme() + "://" + folder.authority() + (isRoot(folder) ? "/" : folder.path());
        names.add(text.toLowerCase(Locale.ROOT));
        Aliases.localIdentity(text).ifPresent(names::add);
        return names;
    }

    private static boolean isRoot(Location folder) {
        return folder.path().length() <= 1;
    }

    private static Location parentOf(Location folder) {
        return new Location(
                folder.scheme(),
                folder.authority(),
                folder.path().substring(0, Math.max(0, folder.path().lastIndexOf('/'))));
    }
}
