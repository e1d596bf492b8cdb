package dev.serac.explorer.internal.view;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.serac.format.internal.manifest.ManifestEntry;
import dev.serac.format.internal.manifest.ManifestFile;
import dev.serac.format.internal.metadata.TableMetadata;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The manifest entries that were last looked at. One click asks for the same entry in three requests. Thread-safe. */
public final class RecentEntries {
    private static final int MOST = 256;

    /** With the table's metadata file, so that no table can see another's entries by naming its manifest. */
    private record Key(@Nullable String metadataFile, String manifest, int position) {}

    private final Cache<Key, ManifestEntry> entries =
            Caffeine.newBuilder().maximumSize(MOST).build();

    ManifestEntry get(TableMetadata table, ManifestFile manifest, int position, Supplier<ManifestEntry> reader) {
        return entries.get(new Key(table.fileLocation(), manifest.path(), position), key -> reader.get());
    }
}
