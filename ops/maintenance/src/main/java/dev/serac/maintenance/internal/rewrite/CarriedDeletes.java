package dev.serac.maintenance.internal.rewrite;

import static java.util.Objects.requireNonNull;

import dev.serac.core.internal.commit.Attempt;
import dev.serac.core.internal.data.PositionDeletes;
import dev.serac.core.internal.scan.DeleteIndex;
import dev.serac.core.internal.storage.ScratchFolder;
import dev.serac.engine.internal.port.DuckDbDataEngine;
import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.format.internal.manifest.ManifestEntry;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.puffin.PositionSet;
import dev.serac.tasks.internal.Job;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** The position deletes that hide, in a compaction's new files, the rows that others have since deleted from the old ones. */
final class CarriedDeletes implements AutoCloseable {
    private final Job job;
    private final List<CompactedGroup> groups;
    private final Map<Integer, MovedRows> moves = new HashMap<>();
    /** By the path of an input. A vector repeats the positions of the one before it. */
    private final Map<String, PositionSet> handled = new HashMap<>();
    /** By the path of an output. */
    private final Map<String, PositionSet> hidden = new HashMap<>();

    private final List<ContentFile> written = new ArrayList<>();
    private @Nullable ScratchFolder scratch;

    CarriedDeletes(Job job, List<CompactedGroup> groups) {
        this.job = job;
        this.groups = groups;
    }

    /** Takes in the news, and gives all the delete files that the commit needs now. */
    List<ContentFile> update(TableMetadata base, ConcurrentChanges.News news, Attempt attempt) {
        Map<String, PositionSet> deleted = deletedInInputs(base, news);
        Map<ContentFile, PositionSet> fresh = new LinkedHashMap<>();
        for (int i = 0; i < groups.size(); i++) {
            carry(i, deleted, fresh);
        }
        fresh.forEach((output, positions) ->
                hidden.computeIfAbsent(output.path(), path -> new PositionSet()).addAll(positions));
        // A file's own deletes are written anew with all its positions. Those of a partition add up, so only the new
        // positions are written.
        boolean perFile = PositionDeletes.arePerFile(base);
        Set<String> superseded = fresh.keySet().stream()
                .filter(output -> perFile || hidesAllOf(output))
                .map(ContentFile::path)
                .collect(Collectors.toCollection(HashSet::new));
        written.removeIf(delete -> superseded.contains(delete.target()));
        fresh.keySet().removeIf(this::hidesAllOf);
        if (perFile) {
            fresh.replaceAll((output, positions) -> requireNonNull(hidden.get(output.path())));
        }
        written.addAll(new PositionDeletes(base, job.storage(), new DuckDbDataEngine(job.engine()), job.environment())
                .write(fresh));
        written.forEach(delete -> attempt.adopt(delete.path()));
        return List.copyOf(written);
    }

    boolean hidesAllOf(ContentFile output) {
        PositionSet positions = hidden.get(output.path());
        return positions != null && positions.size() == output.recordCount();
    }

    @Override
    public void close() {
        if (scratch != null) {
            scratch.close();
        }
    }

    private Map<String, PositionSet> deletedInInputs(TableMetadata base, ConcurrentChanges.News news) {
        DeleteIndex index = new DeleteIndex(base, news.positionDeletes());
        Map<ContentFile.Key, ContentFile> deletes = new LinkedHashMap<>();
        Set<String> reached = new HashSet<>();
        Map<String, PositionSet> deleted = new HashMap<>();
        groups.stream().flatMap(group -> group.task().inputs().stream()).forEach(input -> {
            String path = input.file().path();
            if (news.removedInputs().contains(path)) {
                LongStream.range(0, input.file().recordCount())
                        .forEach(deleted.computeIfAbsent(path, key -> new PositionSet())::add);
                return;
            }
            for (ManifestEntry delete : index.applyingTo(input.file(), input.dataSequenceNumber())) {
                deletes.put(delete.file().key(), delete.file());
                reached.add(path);
            }
        });
        deleted.putAll(new DuckDbDataEngine(job.engine()).readPositions(base, deletes.values(), reached::contains));
        return deleted;
    }

    private void carry(int number, Map<String, PositionSet> deleted, Map<ContentFile, PositionSet> fresh) {
        CompactedGroup group = groups.get(number);
        for (int i = 0; i < group.task().inputs().size() && !group.outputs().isEmpty(); i++) {
            String path = group.task().inputs().get(i).file().path();
            PositionSet positions = deleted.get(path);
            if (positions != null) {
                PositionSet before = handled.computeIfAbsent(path, key -> new PositionSet());
                moves.computeIfAbsent(number, this::trace)
                        .follow(i, positions.without(before))
                        .forEach((output, moved) -> fresh.computeIfAbsent(
                                        group.outputs().get(output), key -> new PositionSet())
                                .addAll(moved));
                before.addAll(positions);
            }
        }
    }

    private MovedRows trace(int number) {
        if (scratch == null) {
            scratch = ScratchFolder.in(job.engine().settings().tempFolder());
        }
        return MovedRows.trace(job, groups.get(number), scratch.path().resolve("moves-" + number));
    }
}
