package dev.serac.core.internal.commit;

import static dev.serac.core.internal.commit.CommitBench.swap;
import static dev.serac.core.internal.commit.Destination.MAIN;
import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.core.internal.catalog.TableName;
import dev.serac.core.internal.scan.Manifests;
import dev.serac.core.internal.scan.Scan;
import dev.serac.data.Filter;
import dev.serac.error.CommitConflictException;
import dev.serac.format.internal.expr.FilterBinding;
import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.format.internal.metadata.TableMetadata;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Every kind of change against everything that another writer may do between its read of partition 1 and its commit. */
class ConflictTableTest extends OnCommitBench {
    /** A conflict at both levels is X, when serializable S, and with vectors 3. Columns are in the order of {@link Theirs}. */
    enum Ours {
        APPEND(". .  . . .  . . .  . .  . . ."),
        OVERWRITE("S .  X X .  X X .  X .  X . X"),
        COPY_ON_WRITE("S .  X . .  X . .  X .  X . X"),
        MERGE_ON_READ_DELETE("S .  X . .  3 . .  . .  X . X"),
        MERGE_ON_READ_UPDATE("S .  X . .  X X .  X .  X . X"),
        COMPACTION(". .  X . .  X . .  . .  X . X"),
        COMPACTION_WITH_NEW_SEQUENCE_NUMBER(". .  X . .  X . .  X .  X . X"),
        REWRITE_OF_THE_NEIGHBOURS_DELETES(". .  . X .  . 3 .  . .  . X X"),
        CONVERSION(". .  X . .  3 . .  . .  X . X");

        final String rules;

        Ours(String rules) {
            this.rules = rules.replace(" ", "");
        }
    }

    /** The neighbour shares our target's partition. */
    enum Theirs {
        APPEND_INSIDE,
        APPEND_OUTSIDE,
        REMOVE_TARGET,
        REMOVE_NEIGHBOUR,
        REMOVE_OUTSIDE,
        POSITIONS_IN_TARGET,
        POSITIONS_IN_NEIGHBOUR,
        POSITIONS_OUTSIDE,
        EQUALITY_INSIDE,
        EQUALITY_OUTSIDE,
        COMPACT_TARGET,
        REWRITE_NEIGHBOURS_DELETES,
        ROLL_BACK
    }

    private int version;
    private ContentFile target;
    private ContentFile neighbour;
    private ContentFile outside;
    private ContentFile oldEquality;
    private ContentFile oldPositions;
    private long firstSnapshot;
    private TableMetadata seen;

    @ParameterizedTest
    @EnumSource(Theirs.class)
    void withDeleteFiles(Theirs theirs) {
        interleave(2, theirs);
    }

    @ParameterizedTest
    @EnumSource(Theirs.class)
    void withVectors(Theirs theirs) {
        interleave(3, theirs);
    }

    private void interleave(int formatVersion, Theirs theirs) {
        version = formatVersion;
        bench.create(version);
        target = bench.data(1);
        neighbour = bench.data(1);
        outside = bench.data(2);
        oldEquality = bench.equalityDelete(target.partition());
        oldPositions = bench.positionDelete(version, neighbour);
        firstSnapshot = CommitBench.head(bench.append(target, neighbour, outside));
        seen = bench.apply(FileChange.upsert(MAIN, List.of(oldEquality, oldPositions)));
        TableMetadata after = bench.apply(change(theirs));

        for (Ours ours : Ours.values()) {
            for (Read.Isolation isolation :
                    ours.rules.contains("S") ? List.of(Read.Isolation.values()) : List.of(Read.Isolation.SNAPSHOT)) {
                char rule = ours.rules.charAt(List.of(Theirs.values()).indexOf(theirs));
                boolean conflicts = rule == 'X'
                        || (rule == '3' && version == 3)
                        || (rule == 'S' && isolation == Read.Isolation.SERIALIZABLE);
                TableName copy = TableName.of("db", ours + "_" + isolation);
                bench.catalog.registerTable(copy, after.fileLocation());
                FileChange change = change(ours, isolation);
                Throwable failure = org.assertj.core.api.Assertions.catchThrowable(
                        () -> bench.committer.apply(copy, seen, List.of(change)));
                TableMetadata result = bench.committer.load(copy);
                if (conflicts) {
                    assertThat(failure).as("%s", copy).isInstanceOf(CommitConflictException.class);
                    assertThat(result.fileLocation()).isEqualTo(after.fileLocation());
                    assertThat(change.ownFiles()).noneMatch(bench.storage::exists);
                } else {
                    assertThat(failure).as("%s", copy).isNull();
                    assertThat(result.currentSnapshot().orElseThrow().parentId())
                            .isEqualTo(CommitBench.head(after));
                    assertThat(change.ownFiles()).allMatch(bench.storage::exists);
                    assertThat(liveFiles(result))
                            .as("%s", copy)
                            .containsAll(change.ownFiles())
                            .doesNotHaveDuplicates();
                }
            }
        }
    }

    private List<String> liveFiles(TableMetadata table) {
        Manifests manifests = new Manifests(table, bench.storage);
        return bench.manifests(table).stream()
                .flatMap(manifest -> manifests.liveEntries(manifest).stream())
                .map(entry -> entry.file().path())
                .toList();
    }

    private FileChange change(Ours ours, Read.Isolation isolation) {
        Scan scan = Scan.of(seen).where(FilterBinding.bind(Filter.equal("part", 1), seen.schema()));
        Read read = Read.of(scan, isolation);
        return switch (ours) {
            case APPEND -> CommitBench.appending(bench.data(1));
            case OVERWRITE ->
                FileChange.overwrite(
                        MAIN, read, FileChange.Files.swapping(List.of(target, neighbour), List.of(bench.data(1))));
            case COPY_ON_WRITE -> FileChange.copyOnWrite(MAIN, read, swap(target, bench.data(1)));
            case MERGE_ON_READ_DELETE -> FileChange.mergeOnReadDelete(MAIN, read, positions(target));
            case MERGE_ON_READ_UPDATE ->
                FileChange.mergeOnReadUpdate(
                        MAIN,
                        read,
                        new FileChange.Files(
                                List.of(bench.data(1), bench.positionDelete(version, target)),
                                List.of(),
                                List.of(target)));
            case COMPACTION, COMPACTION_WITH_NEW_SEQUENCE_NUMBER ->
                FileChange.compaction(
                        MAIN,
                        scan,
                        swap(target, bench.data(1)),
                        new FileChange.Carry(ours == Ours.COMPACTION, Set.of()));
            case REWRITE_OF_THE_NEIGHBOURS_DELETES ->
                FileChange.deleteRewrite(MAIN, scan, positions(neighbour, oldPositions));
            case CONVERSION -> FileChange.deleteConversion(MAIN, scan, positions(target, oldEquality));
        };
    }

    private Change change(Theirs theirs) {
        Read read = CommitBench.readAll(seen);
        return switch (theirs) {
            case APPEND_INSIDE -> CommitBench.appending(bench.data(1));
            case APPEND_OUTSIDE -> CommitBench.appending(bench.data(2));
            case REMOVE_TARGET -> FileChange.copyOnWrite(MAIN, read, swap(target));
            case REMOVE_NEIGHBOUR -> FileChange.copyOnWrite(MAIN, read, swap(neighbour));
            case REMOVE_OUTSIDE -> FileChange.copyOnWrite(MAIN, read, swap(outside));
            case POSITIONS_IN_TARGET -> FileChange.mergeOnReadDelete(MAIN, read, positions(target));
            case POSITIONS_IN_NEIGHBOUR ->
                FileChange.mergeOnReadDelete(
                        MAIN, read, version == 3 ? positions(neighbour, oldPositions) : positions(neighbour));
            case POSITIONS_OUTSIDE -> FileChange.mergeOnReadDelete(MAIN, read, positions(outside));
            case EQUALITY_INSIDE -> FileChange.upsert(MAIN, List.of(bench.equalityDelete(target.partition())));
            case EQUALITY_OUTSIDE -> FileChange.upsert(MAIN, List.of(bench.equalityDelete(outside.partition())));
            case COMPACT_TARGET -> change(Ours.COMPACTION, Read.Isolation.SNAPSHOT);
            case REWRITE_NEIGHBOURS_DELETES -> change(Ours.REWRITE_OF_THE_NEIGHBOURS_DELETES, Read.Isolation.SNAPSHOT);
            case ROLL_BACK -> RefChanges.rollbackTo(firstSnapshot);
        };
    }

    private FileChange.Files positions(ContentFile data, ContentFile... replaced) {
        return new FileChange.Files(List.of(bench.positionDelete(version, data)), List.of(replaced), List.of(data));
    }
}
