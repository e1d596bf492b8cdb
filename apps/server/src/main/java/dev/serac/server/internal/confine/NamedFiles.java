package dev.serac.server.internal.confine;

import dev.serac.core.internal.catalog.MetadataFiles;
import dev.serac.core.internal.storage.Storage;
import dev.serac.core.internal.storage.TableFolders;
import dev.serac.error.DamagedFileException;
import dev.serac.error.InvalidInputException;
import dev.serac.format.internal.json.JsonObject;
import dev.serac.format.internal.metadata.Commit;
import dev.serac.format.internal.metadata.Update;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The files that metadata names directly. Those in manifests are left to {@link ConfinedStorage}, so that a commit reads none. */
final class NamedFiles {
    private static final long LARGEST_METADATA = 256L << 20;

    private NamedFiles() {}

    static List<String> in(Commit commit) {
        List<String> files = new ArrayList<>();
        for (Update update : commit.updates()) {
            if (update instanceof Update.AddSnapshot add) {
                Stream.ofNullable(add.snapshot().manifestList()).forEach(files::add);
                files.addAll(add.snapshot().manifests());
            } else if (update instanceof Update.SetStatistics set && set.file() != null) {
                files.add(set.file().path());
            } else if (update instanceof Update.SetPartitionStatistics set && set.file() != null) {
                files.add(set.file().path());
            }
        }
        return files;
    }

    /** The folders that a table or view needs as its own: those for its new files, and those that it has moved out of. */
    static List<String> foldersToRegister(Storage storage, String metadataFile) {
        // Vended credentials cannot write a file of such a name, and so cannot replace it.
        if (!metadataFile.endsWith(".metadata.json") && !metadataFile.endsWith(".metadata.json.gz")) {
            throw new InvalidInputException(
                    "The name of a metadata file ends in .metadata.json, unlike " + metadataFile + ".");
        }
        if (storage.size(metadataFile) > LARGEST_METADATA) {
            throw new InvalidInputException(
                    metadataFile + " is larger than the limit of " + LARGEST_METADATA + " bytes.");
        }
        try {
            JsonObject metadata = MetadataFiles.readJson(storage, metadataFile);
            List<String> folders = new ArrayList<>(TableFolders.of(metadata).folders());
            folders.add(folderOf(metadataFile));
            in(metadata).forEach(file -> {
                if (folders.stream().noneMatch(folder -> covers(folder, file))) {
                    folders.add(folderOf(file).replaceFirst("/metadata$", ""));
                }
            });
            return folders;
        } catch (DamagedFileException e) {
            throw new InvalidInputException(String.valueOf(e.getMessage()), e);
        }
    }

    private static Stream<String> in(JsonObject metadata) {
        return Stream.of(
                        fields(metadata, "metadata-log", "metadata-file"),
                        fields(metadata, "snapshots", "manifest-list"),
                        metadata.optionalObjects("snapshots").stream()
                                .filter(snapshot -> snapshot.has("manifests"))
                                .flatMap(snapshot -> snapshot.strings("manifests").stream()),
                        fields(metadata, "statistics", "statistics-path"),
                        fields(metadata, "partition-statistics", "statistics-path"))
                .flatMap(files -> files);
    }

    private static Stream<String> fields(JsonObject metadata, String list, String field) {
        return metadata.optionalObjects(list).stream().flatMap(entry -> Stream.ofNullable(entry.optionalString(field)));
    }

    private static boolean covers(String folder, String file) {
        return CanonicalPath.parse(folder)
                .flatMap(outer -> CanonicalPath.parse(file).filter(outer::covers))
                .isPresent();
    }

    private static String folderOf(String file) {
        return file.substring(0, Math.max(0, file.lastIndexOf('/')));
    }
}
