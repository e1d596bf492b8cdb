package dev.serac.maintenance;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Deletes old files in a table's folder that its metadata does not reach. It refuses a folder that something else uses. */
public interface RemoveOrphanFiles {
    /** What to do with a file that the metadata seems to name under another spelling, which is no known alias. */
    enum PrefixMismatchMode {
        ERROR,
        IGNORE,
        DELETE
    }

    /** A file of a listing that was made elsewhere. */
    record ListedFile(String location, Instant modified) {}

    /**
     * The files that were deleted or, in a dry run, would be.
     *
     * @param freedBytes their size, which is 0 for a given listing
     */
    record Result(List<String> orphanFiles, long freedBytes) {
        public Result {
            orphanFiles = List.copyOf(orphanFiles);
        }
    }

    /** Three days ago by default. A time in the last 24 hours needs {@link #ignoreMinimumAge}. */
    RemoveOrphanFiles olderThan(Instant time);

    /** Lifts the minimum age of 24 hours. A writer that has not yet committed then loses its files, and corrupts the table. */
    RemoveOrphanFiles ignoreMinimumAge(boolean ignore);

    /** The folder to clean: the table's location by default, or else a folder in it, its data path or its metadata path. */
    RemoveOrphanFiles location(String folder);

    /** Looks at these files, and does not list the folder. The stream is read and closed by {@link #execute}. */
    RemoveOrphanFiles fileList(Stream<ListedFile> files);

    /** Each key is a comma-separated list of schemes that mean the same as its value. */
    RemoveOrphanFiles equalSchemes(Map<String, String> schemes);

    /** Each key is a comma-separated list of authorities that mean the same as its value. */
    RemoveOrphanFiles equalAuthorities(Map<String, String> authorities);

    RemoveOrphanFiles prefixMismatchMode(PrefixMismatchMode mode);

    RemoveOrphanFiles maxConcurrentDeletes(int deletes);

    /** Whether only to list, and delete nothing. */
    RemoveOrphanFiles dryRun(boolean dryRun);

    Result execute();
}
