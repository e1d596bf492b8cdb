package dev.serac.core.internal.commit;

import static java.util.Objects.requireNonNull;

import dev.serac.core.internal.scan.Manifests;
import dev.serac.core.internal.scan.SameRows;
import dev.serac.core.internal.scan.Scan;
import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import dev.serac.format.internal.expr.Expr;
import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.format.internal.manifest.ManifestEntry;
import dev.serac.format.internal.metadata.Snapshot;
import dev.serac.format.internal.metadata.SnapshotRef;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metadata.Update;
import dev.serac.format.internal.value.Names;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Repeats an append or a dynamic overwrite on the main branch. A snapshot that follows main directly just becomes current. So
 * does any but an append where main has had only maintenance since, which may have rewritten the files that it deletes from.
 */
public record CherryPick(long snapshotId) implements Change {
    /** The summary entry that marks a dynamic overwrite. */
    public static final String REPLACES_PARTITIONS = "replace-partitions";

    /** The pick of the snapshot that was staged under a write-audit-publish id. */
    public static CherryPick ofWapId(TableMetadata table, String wapId) {
        List<Snapshot> staged = table.snapshots().stream()
                .filter(snapshot -> wapId.equals(snapshot.summary().get("wap.id")))
                .toList();
        if (staged.isEmpty()) {
            throw Names.unknown(
                    ErrorCode.SNAPSHOT_NOT_FOUND,
                    "WAP id",
                    wapId,
                    table.snapshots().stream()
                            .flatMap(snapshot ->
                                    Stream.ofNullable(snapshot.summary().get("wap.id")))
                            .toList());
        }
        if (staged.size() > 1) {
            throw new InvalidInputException(
                    "Several snapshots have the WAP id '" + wapId + "': "
                            + staged.stream().map(Snapshot::id).toList()
                            + ". Only one can be published: choose it with cherrypick_snapshot. To audit several writes together, use spark.wap.branch.");
        }
        return new CherryPick(staged.get(0).id());
    }

    /** The same, where the table is not known yet. */
    public static Change ofWapId(String wapId) {
        return new Deferred(table -> ofWapId(table, wapId));
    }

    private record Deferred(Function<TableMetadata, Change> pick) implements Change {
        @Override
        public List<Update> plan(TableMetadata base, Attempt attempt) {
            return pick.apply(base).plan(base, attempt);
        }

        @Override
        public Change pinnedTo(TableMetadata seen) {
            return pick.apply(seen).pinnedTo(seen);
        }

        @Override
        public boolean publishes() {
            return true;
        }
    }

    @Override
    public Change pinnedTo(TableMetadata seen) {
        return new Deferred(any -> (base, attempt) -> RefMove.planAgain(this, base, attempt));
    }

    @Override
    public boolean publishes() {
        return true;
    }

    @Override
    public List<Update> plan(TableMetadata base, Attempt attempt) {
        Snapshot source = base.snapshot(snapshotId);
        String wapId = source.summary().get("wap.id");
        refuseRepeat(base, originOf(source), wapId);
        Optional<Snapshot> head = base.currentSnapshot();
        if (Objects.equals(source.parentId(), head.map(Snapshot::id).orElse(null))
                || (!source.is(Snapshot.Operation.APPEND)
                        && head.filter(main -> SameRows.idsOf(base, main).contains(source.parentId()))
                                .isPresent())) {
            return List.of(RefChanges.move(base, SnapshotRef.MAIN, snapshotId));
        }
        Destination destination = Destination.MAIN.noting("source-snapshot-id", originOf(source));
        destination = wapId == null ? destination : destination.noting("published-wap-id", wapId);
        Map<Boolean, List<ContentFile>> files = new Manifests(base, attempt.storage())
                .changesOf(source)
                .filter(entry -> entry.file().isData())
                .collect(Collectors.partitioningBy(
                        ManifestEntry::isLive, Collectors.mapping(ManifestEntry::file, Collectors.toList())));
        List<ContentFile> added = requireNonNull(files.get(true));
        if (source.is(Snapshot.Operation.APPEND)) {
            return FileChange.append(destination, added).plan(base, attempt);
        }
        if (!"true".equals(source.summary().get(REPLACES_PARTITIONS))) {
            throw new InvalidInputException(
                    "The snapshot " + snapshotId
                            + " is no append and no dynamic overwrite, and main has moved since it was made. Run its statement again on main.");
        }
        Scan before = new Scan(
                base, source.parentId() == null ? null : base.snapshot(source.parentId()), base.schema(), Expr.TRUE);
        Read read = new Read(
                before,
                Read.Isolation.SERIALIZABLE,
                added.stream().map(ContentFile::partition).collect(Collectors.toSet()));
        return FileChange.overwrite(
                        destination.noting(REPLACES_PARTITIONS, "true"),
                        read,
                        FileChange.Files.swapping(requireNonNull(files.get(false)), added))
                .plan(base, attempt);
    }

    /** The snapshot that first made a change, however often it was picked since. */
    private static String originOf(Snapshot snapshot) {
        return snapshot.summary().getOrDefault("source-snapshot-id", String.valueOf(snapshot.id()));
    }

    private void refuseRepeat(TableMetadata base, String origin, @Nullable String wapId) {
        for (Snapshot ancestor : RefChanges.ancestry(base, SnapshotRef.MAIN)) {
            Map<String, String> summary = ancestor.summary();
            if (originOf(ancestor).equals(origin)
                    || String.valueOf(snapshotId).equals(summary.get("source-snapshot-id"))
                    || (wapId != null
                            && (wapId.equals(summary.get("wap.id"))
                                    || wapId.equals(summary.get("published-wap-id"))))) {
                throw new InvalidInputException("The changes of the snapshot " + snapshotId
                        + " are in main already, since the snapshot " + ancestor.id() + ".");
            }
        }
    }
}
