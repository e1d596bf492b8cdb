package dev.serac.core.internal.storage;

import dev.serac.core.internal.Environment;
import dev.serac.format.internal.manifest.ContentFile;
import java.util.Collection;
import java.util.List;

/** Deletes files that nothing uses. A failure only warns, since such a file costs space and no more. */
public final class Cleanup {
    private Cleanup() {}

    public static void discard(Storage storage, Environment environment, Collection<String> locations) {
        Collection<String> failures;
        try {
            failures = storage.deleteAll(locations).values();
        } catch (RuntimeException e) {
            environment.notices().accept("Unused files are left for remove_orphan_files. " + e.getMessage());
            return;
        }
        if (!failures.isEmpty()) {
            String files = failures.size() == 1 ? "An unused file is" : failures.size() + " unused files are";
            environment
                    .notices()
                    .accept(files + " left for remove_orphan_files. "
                            + failures.iterator().next());
        }
    }

    public static List<String> pathsOf(Collection<ContentFile> files) {
        return files.stream().map(ContentFile::path).distinct().toList();
    }
}
