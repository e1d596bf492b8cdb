package dev.serac.explorer.internal.view;

import dev.serac.format.internal.json.Json;
import dev.serac.format.internal.metadata.Snapshot;
import dev.serac.format.internal.metadata.TableMetadata;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A table's snapshots, newest first, each in a lane of a graph. The main branch keeps to lane 0. */
public final class HistoryGraph {
    private final TableMetadata table;
    private final List<Snapshot> snapshots;

    public HistoryGraph(TableMetadata table) {
        this.table = table;
        this.snapshots = newestFirst(table);
    }

    /** Version 1 has no sequence numbers and clocks may disagree, but there the file lists parents first. */
    static List<Snapshot> newestFirst(TableMetadata table) {
        List<Snapshot> snapshots = new ArrayList<>(table.snapshots());
        snapshots.sort(Comparator.comparingLong(Snapshot::sequenceNumber));
        Collections.reverse(snapshots);
        return snapshots;
    }

    public int positionOf(long snapshotId) {
        return snapshots.stream().map(Snapshot::id).toList().indexOf(snapshotId);
    }

    /** Each line has the lanes that come {@code into} its snapshot from above, and those that pass it by. */
    public Map<String, @Nullable Object> page(ListPage window) {
        Set<Long> main = table
                .ancestry(table.currentSnapshot().map(Snapshot::id).orElse(null))
                .stream()
                .map(Snapshot::id)
                .collect(Collectors.toSet());
        // The snapshot that each lane leads down to.
        List<@Nullable Long> lanes = new ArrayList<>(Collections.nCopies(1, null));
        List<Map<String, @Nullable Object>> lines = new ArrayList<>();
        for (int position = 0; position < snapshots.size() && lines.size() < window.size(); position++) {
            Snapshot snapshot = snapshots.get(position);
            List<Integer> into = lanesWhere(lanes, awaited -> awaited == snapshot.id());
            into.forEach(lane -> lanes.set(lane, null));
            List<Integer> passing = lanesWhere(lanes, awaited -> true);
            int lane = main.contains(snapshot.id()) ? 0 : into.isEmpty() ? freeLane(lanes) : into.get(0);
            boolean continues = table.findSnapshot(snapshot.parentId()).isPresent();
            lanes.set(lane, continues ? snapshot.parentId() : null);
            if (window.holds(position)) {
                Map<String, @Nullable Object> line = SnapshotViewJson.line(table, snapshot);
                line.putAll(Json.object(
                        "lane", lane,
                        "into", into,
                        "passing", passing,
                        "parent", continues ? "kept" : snapshot.parentId() == null ? "none" : "expired"));
                lines.add(line);
            }
        }
        return window.page(snapshots.size(), lines);
    }

    private static List<Integer> lanesWhere(List<@Nullable Long> lanes, Predicate<Long> test) {
        return IntStream.range(0, lanes.size())
                .filter(lane ->
                        Optional.ofNullable(lanes.get(lane)).filter(test).isPresent())
                .boxed()
                .toList();
    }

    private static int freeLane(List<@Nullable Long> lanes) {
        if (lanes.lastIndexOf(null) < 1) {
            lanes.add(null);
        }
        return 1 + lanes.subList(1, lanes.size()).indexOf(null);
    }
}
