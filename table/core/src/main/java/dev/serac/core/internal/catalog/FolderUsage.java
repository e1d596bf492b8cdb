package dev.serac.core.internal.catalog;

import dev.serac.core.internal.storage.TableFolders;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The folders in which one version of a table may have files.
 *
 * @param declared where its new files go
 * @param others the rest: where it was before, and where it took files from
 * @param takesFiles whether it shows signs of {@code add_files} or the like, so that only its manifests tell all its folders
 * @param examinedSnapshot the last snapshot whose manifests {@code others} takes into account
 * @param complete whether that is the table's last
 */
public record FolderUsage(
        String metadataFile,
        @Nullable String uuid,
        TableFolders declared,
        List<String> others,
        boolean takesFiles,
        @Nullable Long examinedSnapshot,
        boolean complete) {
    public List<String> folders() {
        return Stream.of(List.of(declared.location()), declared.written(), others())
                .flatMap(List::stream)
                .toList();
    }
}
