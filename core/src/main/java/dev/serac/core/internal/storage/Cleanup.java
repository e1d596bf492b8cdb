package dev.serac.core.internal.storage;

import dev.serac.core.internal.Environment;
import dev.serac.format.internal.manifest.ContentFile;
import java.util.Collection;
import java.util.List;

/** Deletes files that nothing uses. A failure only warns, since such a file costs space and no more. */
public final class Cleanup {
    private Cleanup() {}

    public static void discard(Storage storage, Environment environment, Collection<String> locations) {
        for (String location : locations) {
            try {
                storage.delete(location);
            } catch (RuntimeException e) {
                environment.notices().accept("An unused file is left for remove_orphan_files. " + e.getMessage());
            }
        }
    }

    public static List<String> pathsOf(Collection<ContentFile> files) {
        return files.stream().map(ContentFile::path).distinct().toList();
    }
}
