package dev.serac.maintenance.internal.upkeep.orphan;

import dev.serac.core.internal.catalog.MetadataFiles;
import dev.serac.core.internal.catalog.TableDirectory;
import dev.serac.core.internal.storage.Aliases;
import dev.serac.core.internal.storage.Storage;
import dev.serac.core.internal.storage.TableFolders;
import dev.serac.core.internal.storage.TableLocations;
import dev.serac.error.CancelledException;
import dev.serac.error.SeracException;
import dev.serac.format.internal.metadata.MetadataReader;
import dev.serac.format.internal.metadata.Snapshot;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.tasks.internal.Job;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds the earliest time from which a folder is known to have been a table's. An older file there may be anybody's. */
record FolderStartTime(Job job, TableMetadata table, String folder, Aliases aliases) {
    Instant time() {
        if (TableLocations.isMadeFor(table.uuid(), table.location()) && aliases.isWithin(folder, table.location())) {
            return Instant.MIN;
        }
        List<String> log = new ArrayList<>(table.metadataLog().stream()
                .map(TableMetadata.MetadataLogEntry::location)
                .toList());
        Collections.reverse(log);
        long since = table.lastUpdatedMs();
        Iterator<Optional<TableMetadata>> earlier =
                job.environment().map(log, this::read).iterator();
        while (earlier.hasNext()) {
            TableMetadata version = earlier.next().orElse(null);
            if (version != null && !hasFolder(version)) {
                return noted(since);
            }
            since = version == null ? since : Math.min(since, version.lastUpdatedMs());
        }
        return noted(Math.min(since, recorded().orElseGet(this::beforeTheLog)));
    }

    /** The latest record is the better witness: it knows of a folder that the table left and came back to. */
    private Optional<Long> recorded() {
        return directory().folderUses().stream()
                .filter(use -> use.uuid().equals(table.uuid()) && aliases.isWithin(folder, use.folder()))
                .map(TableDirectory.FolderUse::sinceMs)
                .filter(since -> since != TableDirectory.FolderUse.NEVER)
                .max(Comparator.naturalOrder());
    }

    /** Snapshots and metadata files may be older than the log. */
    private long beforeTheLog() {
        long since = Long.MAX_VALUE;
        List<Snapshot> snapshots = new ArrayList<>(table.snapshots());
        snapshots.sort(Comparator.comparingLong(Snapshot::timestampMs).reversed());
        for (Snapshot snapshot : snapshots) {
            if (snapshot.manifestList() == null
                    || !aliases.isWithin(folder, table.location())
                    || !aliases.isWithin(snapshot.manifestList(), table.location() + "/metadata")) {
                break;
            }
            since = snapshot.timestampMs();
        }
        try (Stream<Storage.Listed> files = job.storage().list(new TableLocations(table).metadataFolder())) {
            return Math.min(
                    since,
                    files.filter(file -> MetadataFiles.isVersionFile(file.location()))
                            .min(Comparator.comparing(Storage.Listed::modified).thenComparing(Storage.Listed::location))
                            .flatMap(file -> read(file.location()))
                            // In a folder that was moved, it names the old place.
                            .filter(first -> hasFolder(first)
                                    || (Objects.equals(first.uuid(), table.uuid())
                                            && aliases.isWithin(String.valueOf(first.fileLocation()), folder)))
                            .map(TableMetadata::lastUpdatedMs)
                            .orElse(since));
        }
    }

    /** The evidence goes as the table's history does. */
    private Instant noted(long since) {
        String uuid = table.uuid();
        if (uuid != null && !recorded().equals(Optional.of(since))) {
            TableFolders.of(table).folders().stream()
                    .filter(own -> aliases.areSame(own, folder))
                    .forEach(own -> directory().note(new TableDirectory.FolderUse(uuid, own, since)));
        }
        return Instant.ofEpochMilli(since);
    }

    private boolean hasFolder(TableMetadata version) {
        return Objects.equals(version.uuid(), table.uuid())
                && TableFolders.of(version).folders().stream().anyMatch(own -> aliases.isWithin(folder, own));
    }

    private Optional<TableMetadata> read(String file) {
        job.progress().checkNotCancelled();
        try {
            return Optional.of(MetadataReader.read(job.storage().read(file), file));
        } catch (CancelledException e) {
            throw e;
        } catch (SeracException goneOrClosedToUs) {
            return Optional.empty();
        }
    }

    private TableDirectory directory() {
        return job.tables().catalog().directory();
    }
}
