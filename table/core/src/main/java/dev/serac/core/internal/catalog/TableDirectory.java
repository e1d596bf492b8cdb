package dev.serac.core.internal.catalog;

import dev.serac.core.internal.storage.Storage;
import dev.serac.format.internal.metadata.TableMetadata;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * All the tables that can be seen from a catalog, and what it keeps about their folders. The default methods are those of a
 * catalog that has nowhere to keep anything. Thread-safe.
 */
public interface TableDirectory {
    /**
     * @param key tells it from all others
     * @param label its name for messages
     * @param name null for a table of another catalog
     * @param metadataFile null where only reading the table tells
     * @param known the last that was remembered under the key, which may be of an earlier version or table
     */
    record Entry(
            String key,
            String label,
            @Nullable TableName name,
            @Nullable String metadataFile,
            @Nullable FolderUsage known) {}

    /** Says that files in some folders are being deleted, or else that a table is about to take them. */
    record Lease(String id, boolean deletes, String table, List<String> folders, long untilMs) {}

    /** Says that a folder was a table's from some time on. The table may have left it since. */
    record FolderUse(String uuid, String folder, long sinceMs) {
        /** For a folder that the table only took files from. */
        public static final long NEVER = Long.MAX_VALUE;
    }

    List<Entry> tables();

    /** One quick query for the tables that have this one's UUID or metadata folder, or one of these files as their current one. */
    default List<Entry> tablesLike(TableMetadata table, Collection<String> metadataFiles) {
        return tables();
    }

    /** Empty for a table that is gone, or hidden from us. */
    Optional<TableMetadata> read(Entry entry);

    /** For reading a table's manifests. */
    Storage storageOf(TableMetadata table);

    TableDirectory readingThrough(Function<TableMetadata, Storage> storages);

    /** @param usages by the keys of their entries */
    void remember(Map<String, FolderUsage> usages);

    /** Whether a folder belongs to another warehouse, whose tables are not among these. */
    default boolean isForeign(String folder) {
        return false;
    }

    /** Refuses such a folder. */
    default void requireOwn(String folder) {}

    /** Of all tables. The folders that catalogs make up are left out. */
    default List<FolderUse> folderUses() {
        return List.of();
    }

    /** Replaces the one of the same table and folder. */
    default void note(FolderUse use) {}

    default List<Lease> leases() {
        return List.of();
    }

    /** Adds a lease, unless the check of the present ones throws. No other is added in between. */
    default void addLease(Lease lease, Consumer<List<Lease>> check) {}

    /** False when it has lapsed and was removed. */
    default boolean renewLease(Lease lease) {
        return true;
    }

    default void removeLease(Lease lease) {}
}
