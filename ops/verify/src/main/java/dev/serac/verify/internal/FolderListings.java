package dev.serac.verify.internal;

import dev.serac.core.internal.storage.Location;
import dev.serac.core.internal.storage.Storage;
import dev.serac.core.internal.storage.TableLocations;
import dev.serac.error.InvalidInputException;
import dev.serac.error.NotFoundException;
import dev.serac.error.StorageException;
import dev.serac.error.UnsupportedFeatureException;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.tasks.internal.Progress;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Lists the folders of an object store that hold many of a table's files, since one request then gives a thousand sizes. A
 * listing only ever confirms: a file that it lacks, or shows with another size, is asked for by name.
 */
final class FolderListings {
    private static final int FEWEST_FILES = 16;
    private static final int MOST_FOLDERS = 10_000;

    /** A listing is given up when it holds this many files for each wanted one. */
    private static final int MOST_STRANGERS = 100;

    private final Storage storage;
    private final String dataFolder;
    private final Map<String, Long> wanted = new TreeMap<>();

    FolderListings(Storage storage, TableMetadata table) {
        this.storage = storage;
        this.dataFolder = Location.child(new TableLocations(table).dataFolder(), "");
    }

    void want(String path) {
        if (!storage.isLocal(path)) {
            // Imported files lie in partition folders of their own.
            int partitions = path.indexOf('=');
            String folder = path.startsWith(dataFolder)
                    ? dataFolder
                    : path.substring(0, path.lastIndexOf('/', partitions < 0 ? path.length() : partitions) + 1);
            if (wanted.size() < MOST_FOLDERS || folder.equals(dataFolder) || wanted.containsKey(folder)) {
                wanted.merge(folder, 1L, Long::sum);
            }
        }
    }

    void list(Progress progress, Consumer<Storage.Listed> sink) {
        wanted.forEach((folder, count) -> {
            if (count >= FEWEST_FILES) {
                progress.start("Listing files", 0);
                try (Stream<Storage.Listed> files = storage.list(Location.withoutTrailingSlash(folder))) {
                    files.limit(count * MOST_STRANGERS).forEach(file -> {
                        progress.checkNotCancelled();
                        progress.advance(1);
                        sink.accept(file);
                    });
                } catch (StorageException
                        | NotFoundException
                        | UnsupportedFeatureException
                        | InvalidInputException refused) {
                    // Credentials often allow reading and not listing. Each file is then asked for.
                }
            }
        });
    }
}
