package dev.serac.maintenance.internal.upkeep.expire;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.serac.core.internal.storage.Cleanup;
import dev.serac.core.internal.storage.Location;
import dev.serac.core.internal.storage.Storage;
import dev.serac.core.internal.storage.TableLocations;
import dev.serac.error.DamagedFileException;
import dev.serac.error.NotFoundException;
import dev.serac.format.internal.json.Json;
import dev.serac.format.internal.json.JsonObject;
import dev.serac.format.internal.metadata.Snapshot;
import dev.serac.format.internal.metadata.StatisticsFile;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.tasks.internal.Job;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The snapshots whose files may be left to delete. A commit forgets them, so they are noted in a file first, and a run that
 * is killed after its commit is finished by the next. A note proves nothing: what goes is judged from the table.
 */
final class ExpiryJournal {
    private final Job job;
    private final String location;
    private final String folder;
    private final Map<Long, Snapshot> snapshots = new LinkedHashMap<>();
    private final Set<StatisticsFile> statistics = new LinkedHashSet<>();
    private final List<String> notes = new ArrayList<>();

    /** Starts with what earlier runs left. */
    ExpiryJournal(Job job, TableMetadata table) {
        this.job = job;
        this.location = table.location();
        this.folder = new TableLocations(table)
                .metadataFile("expiring-" + Integer.toHexString(Objects.hashCode(table.uuid())));
        try (Stream<Storage.Listed> listed = job.storage().list(folder)) {
            listed.forEach(note -> read(note.location(), table));
        }
    }

    /** Takes in snapshots that are about to expire, in memory alone. */
    void expect(TableMetadata table, List<Snapshot> expiring) {
        expiring.forEach(snapshot -> snapshots.put(snapshot.id(), snapshot));
        statistics.addAll(statisticsOf(table, expiring));
    }

    /** Takes them in durably, and gives the note's location. */
    String write(TableMetadata table, List<Snapshot> expiring) {
        expect(table, expiring);
        String note = Location.child(folder, job.environment().newId() + ".json");
        Map<String, @Nullable Object> json = Json.object(
                "table-uuid", table.uuid(),
                "location", location,
                "snapshots",
                        expiring.stream()
                                .map(snapshot -> Json.object(
                                        "id",
                                        snapshot.id(),
                                        "manifest-list",
                                        snapshot.manifestList(),
                                        "manifests",
                                        snapshot.manifests()))
                                .toList(),
                "statistics",
                        statisticsOf(table, expiring).stream()
                                .map(file -> Json.object(
                                        "id", file.snapshotId(), "path", file.path(), "size", file.sizeInBytes()))
                                .toList());
        job.storage().create(note, Json.write(json).getBytes(UTF_8));
        notes.add(note);
        return note;
    }

    List<Snapshot> snapshotsGoneFrom(TableMetadata table) {
        return snapshots.values().stream()
                .filter(snapshot -> table.findSnapshot(snapshot.id()).isEmpty())
                .toList();
    }

    List<StatisticsFile> statisticsGoneFrom(TableMetadata table) {
        return statistics.stream()
                .filter(file -> table.findSnapshot(file.snapshotId()).isEmpty())
                .toList();
    }

    /** For when the files are all deleted. */
    void clear() {
        Cleanup.discard(job.storage(), job.environment(), notes);
    }

    private void read(String note, TableMetadata table) {
        JsonObject json;
        try {
            json = JsonObject.of(Json.parse(job.storage().read(note), note), note);
        } catch (NotFoundException | DamagedFileException unfinished) {
            // Another run has cleared it, or is writing it, or was killed while it did and so before its commit.
            return;
        }
        // A note that was copied along with its folder names the files of the original, which this table does not
        // reach.
        if (!Objects.equals(table.uuid(), json.optionalString("table-uuid"))
                || !location.equals(json.string("location"))) {
            return;
        }
        for (JsonObject snapshot : json.objects("snapshots")) {
            long id = snapshot.longValue("id");
            snapshots.put(
                    id,
                    new Snapshot(
                            id,
                            null,
                            0,
                            0,
                            snapshot.optionalString("manifest-list"),
                            snapshot.strings("manifests"),
                            Map.of(),
                            null,
                            null,
                            Map.of()));
        }
        json.objects("statistics")
                .forEach(file -> statistics.add(new StatisticsFile(
                        file.longValue("id"), file.string("path"), file.longValue("size"), Map.of())));
        notes.add(note);
    }

    private static List<StatisticsFile> statisticsOf(TableMetadata table, List<Snapshot> expiring) {
        Set<Long> ids = expiring.stream().map(Snapshot::id).collect(Collectors.toSet());
        return Stream.concat(table.statistics().stream(), table.partitionStatistics().stream())
                .filter(file -> ids.contains(file.snapshotId()))
                .toList();
    }
}
