package dev.serac.core.internal.inspect;

import dev.serac.core.internal.data.DataEngine;
import dev.serac.core.internal.scan.Scan;
import dev.serac.core.internal.storage.Storage;
import dev.serac.error.ErrorCode;
import dev.serac.format.internal.manifest.ManifestFile;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.value.Names;
import java.util.Locale;
import java.util.stream.Stream;

/** The tables that show a table's metadata, with Apache Iceberg's names and columns. */
public enum MetadataTable {
    SNAPSHOTS,
    HISTORY,
    REFS,
    METADATA_LOG_ENTRIES,
    MANIFESTS,
    ALL_MANIFESTS,
    ENTRIES,
    ALL_ENTRIES,
    FILES,
    DATA_FILES,
    DELETE_FILES,
    ALL_FILES,
    ALL_DATA_FILES,
    ALL_DELETE_FILES,
    PARTITIONS,
    POSITION_DELETES;

    public static MetadataTable require(String name) {
        return Stream.of(values())
                .filter(table -> table.name().equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(() -> Names.unknown(
                        ErrorCode.TABLE_OR_VIEW_NOT_FOUND,
                        "metadata table",
                        name,
                        Stream.of(values())
                                .map(table -> table.name().toLowerCase(Locale.ROOT))
                                .toList()));
    }

    /** @param scan the snapshot to show, for the tables that show one */
    public MetadataRows of(Scan scan, Storage storage, DataEngine engine) {
        TableMetadata table = scan.table();
        return switch (this) {
            case SNAPSHOTS -> HistoryListings.snapshots(table);
            case HISTORY -> HistoryListings.history(table);
            case REFS -> HistoryListings.refs(table);
            case METADATA_LOG_ENTRIES -> HistoryListings.metadataLog(table);
            case MANIFESTS, ALL_MANIFESTS -> new ManifestListings(scan, storage, this == ALL_MANIFESTS).manifests();
            case ENTRIES, ALL_ENTRIES -> new FileListings(scan, storage, this == ALL_ENTRIES).entries();
            case FILES, ALL_FILES -> new FileListings(scan, storage, this == ALL_FILES).files(manifest -> true);
            case DATA_FILES, ALL_DATA_FILES ->
                new FileListings(scan, storage, this == ALL_DATA_FILES).files(manifest -> !manifest.holdsDeletes());
            case DELETE_FILES, ALL_DELETE_FILES ->
                new FileListings(scan, storage, this == ALL_DELETE_FILES).files(ManifestFile::holdsDeletes);
            case PARTITIONS -> new PartitionListing(scan, storage).partitions();
            case POSITION_DELETES -> new FileListings(scan, storage, false).positionDeletes(engine);
        };
    }
}
