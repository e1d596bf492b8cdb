package dev.serac.core.internal.commit;

import static dev.serac.core.internal.commit.CommitBench.deleting;
import static dev.serac.core.internal.commit.CommitBench.head;
import static dev.serac.core.internal.commit.CommitBench.readAll;
import static dev.serac.core.internal.commit.CommitBench.swap;
import static dev.serac.core.internal.commit.Destination.MAIN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.core.internal.evolve.LayoutChanges;
import dev.serac.core.internal.scan.Scan;
import dev.serac.core.internal.scan.ScanTask;
import dev.serac.error.CommitConflictException;
import dev.serac.error.InvalidInputException;
import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.format.internal.manifest.FileContent;
import dev.serac.format.internal.metadata.Partition;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metadata.Update;
import dev.serac.schema.PartitionField;
import dev.serac.schema.PartitionSpec;
import dev.serac.schema.Term;
import dev.serac.schema.Transform;
import dev.serac.schema.Types;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The conflicts that need more than {@link ConflictTableTest} sets up. */
class ConflictCaseTest extends OnCommitBench {
    private static final FileChange.Carry KEEP = new FileChange.Carry(true, Set.of());
    private ContentFile file;

    private TableMetadata start(int version) {
        bench.create(version);
        file = bench.data(1);
        return bench.append(file);
    }

    private void assertConflict(Change change, String... words) {
        assertThatThrownBy(() -> bench.apply(change))
                .isInstanceOf(CommitConflictException.class)
                .hasMessageContainingAll(words);
    }

    @Test
    void borrowedFilesConflictWhenTheIdOfTheirSpecWasGivenOutAgain() {
        TableMetadata seen = bench.create(2);
        ContentFile file = bench.data(1);
        bench.apply((base, attempt) -> List.of(
                new Update.AddSpec(new PartitionSpec(1, List.of())),
                new Update.SetDefaultSpec(1),
                new Update.RemoveSpecs(Set.of(0))));
        PartitionField buckets = new PartitionField(List.of(1), 1001, "id_bucket", Transform.bucket(4));
        bench.apply((base, attempt) ->
                List.of(new Update.AddSpec(new PartitionSpec(0, List.of(buckets))), new Update.SetDefaultSpec(0)));
        assertThatThrownBy(() -> bench.committer.apply(
                        T, seen, List.of(CommitBench.appending(file).borrowingFiles())))
                .isInstanceOf(CommitConflictException.class)
                .hasMessageContaining("changed the partitioning");
        assertThat(CommitBench.exists(file)).isTrue();
    }

    @Test
    void anEqualityDeleteUnderACompactionReachesItsOutput() {
        Scan scan = Scan.of(start(2));
        ContentFile delete = bench.equalityDelete(file.partition());
        bench.apply(FileChange.upsert(MAIN, List.of(delete)));
        bench.apply(FileChange.compaction(MAIN, scan, swap(file, bench.data(1)), KEEP));
        ScanTask output = bench.tasks().get(0);
        assertThat(output.dataSequenceNumber()).isEqualTo(1);
        assertThat(output.deletesOf(FileContent.EQUALITY_DELETES)).containsExactly(delete);
    }

    @Test
    void aCompactionIntoAnotherSpecSurvivesOnlyGlobalEqualityDeletes() {
        Scan scan = Scan.of(start(2));
        bench.apply(LayoutChanges.partitioning(spec -> spec.drop(Term.identity("part"))));
        Partition none = new Partition(1, List.of());
        TableMetadata global = bench.apply(FileChange.upsert(MAIN, List.of(bench.equalityDelete(none))));
        bench.apply(FileChange.upsert(MAIN, List.of(bench.equalityDelete(file.partition()))));
        assertConflict(FileChange.compaction(MAIN, scan, swap(file, bench.data(none)), KEEP), file.path());
        bench.apply(RefChanges.rollbackTo(head(global)));
        bench.apply(FileChange.compaction(MAIN, scan, swap(file, bench.data(none)), KEEP));
        assertThat(bench.tasks().get(0).deletes()).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void positionDeletesThatWereCarriedOverAreNoConflict(int version) {
        TableMetadata seen = start(version);
        ContentFile theirs = bench.positionDelete(version, file);
        bench.apply(deleting(seen, theirs, file));
        assertConflict(
                FileChange.compaction(MAIN, Scan.of(seen), swap(file, bench.data(1)), KEEP),
                "compaction",
                "delete snapshot " + head(bench.table()),
                file.path());
        ContentFile output = bench.data(1);
        ContentFile carried = bench.positionDelete(version, output);
        TableMetadata table = bench.apply(FileChange.compaction(
                MAIN, Scan.of(seen), swap(file, output, carried), new FileChange.Carry(true, Set.of(theirs.key()))));
        assertThat(bench.tasks().get(0).deletesOf(FileContent.POSITION_DELETES)).containsExactly(carried);
        assertThat(table.currentSnapshot().orElseThrow().summary()).containsEntry("total-delete-files", "1");
    }

    @Test
    void aConversionIsAnOverwriteAndNeedsItsEqualityDeletes() {
        start(2);
        ContentFile equality = bench.equalityDelete(file.partition());
        Scan scan = Scan.of(bench.apply(FileChange.upsert(MAIN, List.of(equality))));
        Supplier<Change> conversion = () -> FileChange.deleteConversion(
                MAIN,
                scan,
                new FileChange.Files(List.of(bench.positionDelete(2, file)), List.of(equality), List.of(file)));
        assertThat(bench.apply(conversion.get()).currentSnapshot().orElseThrow().operation())
                .isEqualTo("overwrite");
        assertConflict(conversion.get(), equality.path());
    }

    @Test
    void anExpiredSnapshotSinceTheReadCannotBeChecked() {
        TableMetadata seen = start(2);
        long hidden = head(bench.apply(deleting(seen, bench.positionDelete(2, file), file)));
        bench.append(bench.data(2));
        bench.apply(CommitBench.expiry(hidden));
        assertConflict(FileChange.copyOnWrite(MAIN, readAll(seen), swap(file, bench.data(1))), "no longer an ancestor");
    }

    @Test
    void aPositionDeleteFileIsRefusedOnceTheTableHasVersion3() {
        TableMetadata seen = start(2);
        ContentFile delete = bench.positionDelete(2, file);
        Committer committer = bench.through((call, real) -> {
            bench.set("format-version", "3");
            return real.land();
        });
        assertThatThrownBy(() -> committer.apply(T, deleting(seen, delete, file)))
                .isInstanceOf(CommitConflictException.class)
                .hasMessageContaining("version 3");
        assertThat(CommitBench.exists(delete)).isFalse();
        assertThat(bench.tasks().get(0).deletes()).isEmpty();
    }

    @Test
    void version1TakesNoDeleteFiles() {
        TableMetadata seen = start(1);
        assertThatThrownBy(() -> bench.apply(deleting(seen, bench.positionDelete(2, file), file)))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining("format version 2");
    }

    @Test
    void aDynamicOverwriteWatchesOnlyItsPartitions() {
        TableMetadata seen = start(2);
        ContentFile other = bench.data(2);
        ContentFile ours = bench.data(1);
        bench.append(other);
        bench.apply(overwrite(seen, ours));
        assertThat(bench.paths()).containsExactlyInAnyOrder(other.path(), ours.path());
        assertConflict(overwrite(seen, bench.data(2)), "added rows", other.path());
    }

    @Test
    void aFinerPartitionDoesNotOverwriteHalfOfAnOldFile() {
        start(2);
        TableMetadata seen = bench.apply(LayoutChanges.partitioning(spec -> spec.add(Term.identity("name"), null)));
        ContentFile ours = bench.data(new Partition(1, List.of(1, "shop")));
        assertThatThrownBy(() -> overwrite(seen, ours))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining(file.path());
        assertThat(CommitBench.exists(ours)).isFalse();
    }

    @Test
    void conflictsAreFoundAfterThePartitionColumnWasPromoted() {
        TableMetadata seen = start(2);
        bench.edit(schema -> schema.setType("part", Types.LONG));
        bench.apply(FileChange.upsert(
                MAIN, List.of(bench.equalityDelete(new Partition(0, List.of(1L))), bench.data(2L))));
        assertConflict(
                FileChange.copyOnWrite(MAIN, readAll(seen), swap(file, bench.data(1))),
                "deleted rows of " + file.path());
        assertConflict(overwrite(seen, bench.data(2)), "added rows");
    }

    @Test
    void aCompactionDoesNotMoveRowsUnderAnEqualityDeleteThatMissedThem() {
        start(2);
        Scan scan = Scan.of(bench.apply(LayoutChanges.partitioning(spec -> spec.add(Term.identity("name"), null))));
        Partition finer = new Partition(1, List.of(1, "shop"));
        bench.apply(FileChange.upsert(MAIN, List.of(bench.equalityDelete(finer))));
        assertConflict(FileChange.compaction(MAIN, scan, swap(file, bench.data(finer)), KEEP), "deleted rows");
        bench.apply(FileChange.compaction(
                MAIN, scan, swap(file, bench.data(new Partition(1, List.of(1, "other")))), KEEP));
        assertThat(bench.tasks().get(0).deletes()).isEmpty();
    }

    private Change overwrite(TableMetadata seen, ContentFile added) {
        return PartitionOverwrite.plan(Scan.of(seen), MAIN, List.of(added), bench.storage, bench.environment);
    }
}
