package dev.serac.verify.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.core.internal.commit.Change;
import dev.serac.core.internal.commit.Destination;
import dev.serac.core.internal.commit.FileChange;
import dev.serac.core.internal.commit.Read;
import dev.serac.core.internal.data.WriteSpec;
import dev.serac.core.internal.scan.Scan;
import dev.serac.error.CommitConflictException;
import dev.serac.format.internal.expr.Condition;
import dev.serac.format.internal.expr.Expr;
import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.format.internal.manifest.FileContent;
import dev.serac.format.internal.manifest.ManifestEntry;
import dev.serac.format.internal.metadata.Snapshot;
import dev.serac.format.internal.metadata.SnapshotRef;
import dev.serac.format.internal.metadata.Update;
import dev.serac.format.internal.schema.ReservedFields;
import dev.serac.maintenance.Repair;
import dev.serac.maintenance.Verify;
import dev.serac.maintenance.internal.rewrite.DataRewrite;
import dev.serac.maintenance.internal.rewrite.ManifestRewrite;
import dev.serac.maintenance.internal.upkeep.expire.SnapshotExpiry;
import dev.serac.maintenance.internal.upkeep.stats.DistinctCounts;
import dev.serac.schema.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RepairTest extends DamageCase {
    private List<String> lineage() {
        List<Field> columns = new ArrayList<>(table().schema().columns());
        columns.addAll(ReservedFields.LINEAGE);
        return rows(Scan.of(table()), columns);
    }

    private void expireAll() {
        new SnapshotExpiry(job(T)).olderThan(FAR).execute();
    }

    @Test
    void aSoundTableNeedsNoCommit() {
        sound(3);
        String before = table().fileLocation();
        assertThat(repair().deep(true).plan().commit()).isEmpty();
        assertThat(table().fileLocation()).isEqualTo(before);
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void droppingDuplicatesKeepsDeletesAndLineageAndSurvivesExpiry(int version) {
        sound(version);
        deleteKey(2);
        List<String> rows = version == 3 ? lineage() : rows(T);
        add(oldestIn("a"), oldestIn("b"));
        addDeletes(files(file -> file.content() == FileContent.EQUALITY_DELETES).get(0));
        assertThat(ids()).containsExactly(1, 3, 3, 4, 4, 6, 7, 8);

        Repair.Plan plan = repair().plan();
        assertThat(plan.steps())
                .containsExactly(new Repair.Step("drop-duplicates", "Drop the duplicate entries of 3 files.", 0));
        assertThat(plan.commit()).contains(head());
        assertThat(verify(false).findings())
                .isNotEmpty()
                .allMatch(found -> found.refs().isEmpty() && found.remedy().contains("expire_snapshots"));
        expireAll();
        assertThat(verify(true).isSound()).isTrue();
        assertThat(version == 3 ? lineage() : rows(T)).isEqualTo(rows);
    }

    @Test
    void anUpsertThatWasCommittedTwiceKeepsItsRows() {
        sound(2);
        WriteSpec keys = WriteSpec.forEqualityDeletes(table(), List.of(1, 2), 0);
        List<ContentFile> files = new ArrayList<>(write(T, 2));
        files.addAll(writer.write(keys, List.of(List.<Object>of(2, "b")).iterator()));
        tables.apply(T, FileChange.upsert(Destination.MAIN, files));
        tables.apply(T, FileChange.upsert(Destination.MAIN, files));
        assertThat(repair().plan().steps()).isEmpty();
        repair().rollBack(true).plan().commit();
        assertThat(ids()).containsExactly(2, 3, 4, 6, 7, 8);
        assertThat(findingsOfMain()).isEmpty();
    }

    @Test
    void aLossIsNotHiddenByLaterCommits() {
        sound(2);
        long sound = head();
        append(9);
        editList(manifests -> manifests.remove(1));
        append(10);
        append(11);
        assertThat(verify(false).findings())
                .filteredOn(found -> found.rule().equals("changes-recorded"))
                .isNotEmpty()
                .allMatch(found -> found.remedy().contains("Before any expiry"));
        assertThat(repair().plan().steps()).isEmpty();
        repair().rollBack(true).plan().commit();
        assertThat(current().parentId()).isEqualTo(sound);
    }

    @Test
    void aReplaceThatAddedRowsIsNotUndoneWithoutLeave() {
        sound(2);
        commitEntries(
                Snapshot.Operation.REPLACE,
                ManifestEntry.UNASSIGNED,
                write(T, 9, 11).get(0));
        Repair.Plan plan = repair().plan();
        assertThat(plan.steps()).isEmpty();
        assertThat(plan.withheld()).map(Repair.Step::lostRows).containsExactly(2L);
    }

    @Test
    void aFileOfAnotherPartitionIsNotAcceptedEither() {
        sound(2);
        byte[] other = storage.read(write(T, 100_001, 2_000_000_001).get(0).path());
        ContentFile file = oldestIn("b");
        editBytes(file.path(), old -> other);
        assertThat(other.length).isNotEqualTo(file.sizeInBytes());
        assertThat(repair().plan().steps()).isEmpty();
    }

    @Test
    void recomputedMetricsLetAFilterFindItsRow() {
        sound(3);
        ContentFile written = write(T, 9, 11).get(0);
        add(withIds(written, 0, 9, 10));
        deleteKey(9);
        List<String> rows = lineage();
        Expr eleven = Condition.of(table().schema().columns().get(0), Condition.Op.IN, 11);
        assertThat(tasks(Scan.of(table()).where(eleven))).isEmpty();

        assertThat(repair().plan().steps()).isEmpty();
        repair().deep(true).plan().commit();
        assertThat(current().operation()).isEqualTo("replace");
        assertThat(tasks(Scan.of(table()).where(eleven))).hasSize(1);
        assertThat(files(file -> file.path().equals(written.path())).get(0).metrics())
                .isEqualTo(written.metrics());
        assertThat(lineage()).isEqualTo(rows);
    }

    @Test
    void mergedVectorsHideWhatEachDid() {
        sound(3);
        addDeletes(vectorFor(oldestIn("a"), 1));
        repair().plan().commit();
        assertThat(ids()).containsExactly(2, 4, 6, 7, 8);
        expireAll();
        assertThat(verify(true).isSound()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void droppingAMissingFileTakesLeaveAndCountsItsLiveRows(int version) {
        sound(version);
        storage.delete(oldestIn("a").path());
        Repair.Step drop = version == 1
                ? new Repair.Step("drop-missing", "Drop 1 missing data file, which loses 2 rows.", 2)
                : new Repair.Step("drop-missing", "Drop 1 missing data file, which loses 1 row.", 1);
        Repair.Plan careful = repair().plan();
        assertThat(careful.steps()).isEmpty();
        assertThat(careful.withheld()).containsExactly(drop);
        assertThat(careful.remaining()).hasSize(1);

        Repair.Plan plan = repair().dropMissing(true).plan();
        assertThat(plan.steps()).containsExactly(drop);
        plan.commit();
        assertThat(ids()).isEqualTo(version == 1 ? List.of(2, 4, 5, 6, 7, 8) : List.of(2, 4, 6, 7, 8));
        expireAll();
        assertThat(verify(true).isSound()).isTrue();
    }

    @Test
    void aFileThatIsBackIsNotDropped() {
        sound(2);
        String path = oldestIn("b").path();
        byte[] bytes = storage.read(path);
        storage.delete(path);
        Repair.Plan plan = repair().dropMissing(true).plan();
        storage.create(path, bytes);
        assertThatThrownBy(plan::commit)
                .isInstanceOf(CommitConflictException.class)
                .hasMessageContaining("is back");
        assertThat(verify(true).isSound()).isTrue();
    }

    @Test
    void aMissingDeleteFileIsNeverDroppedSinceItsRowsWouldReturn() {
        sound(2);
        storage.delete(files(file -> !file.isData()).get(0).path());
        Repair.Plan plan = repair().dropMissing(true).plan();
        assertThat(plan.steps()).isEmpty();
        assertThat(plan.withheld()).map(Repair.Step::action).containsExactly("roll-back");
    }

    @Test
    void anotherFileInThePlaceOfTheCommittedOneIsNotAccepted() {
        sound(2);
        byte[] other = storage.read(write(T, 10, 12, 14).get(0).path());
        editBytes(oldestIn("b").path(), old -> other);
        assertThat(repair().deep(true).plan().steps()).isEmpty();
    }

    @Test
    void aSummaryIsNotMadeToAgreeWithLostManifests() {
        sound(2);
        append(9);
        expireAll();
        editList(manifests -> manifests.remove(0));
        Repair.Plan plan = repair().plan();
        assertThat(plan.steps()).isEmpty();
        assertThat(plan.remaining()).map(Verify.Finding::rule).contains("summary-totals");
    }

    @Test
    void aLostCompactionIsUndoneWithoutLeave() {
        sound(3);
        List<String> rows = lineage();
        new DataRewrite(job(T)).option("rewrite-all", "true").execute();
        storage.delete(oldestIn("a").path());
        Repair.Plan plan = repair().dropMissing(true).plan();
        assertThat(plan.steps()).map(Repair.Step::action).containsExactly("roll-back");
        plan.commit();
        expireAll();
        assertThat(verify(true).isSound()).isTrue();
        assertThat(lineage()).isEqualTo(rows);
    }

    @Test
    void rollingBackTakesLeaveAndSaysWhatItUndoes() {
        sound(3);
        long sound = head();
        List<String> rows = lineage();
        append(9);
        String manifest = manifests().get(0).path();
        IntStream.range(10, 20).forEach(this::append);
        storage.delete(manifest);
        assertThat(repair().plan().steps()).isEmpty();

        Repair.Plan plan = repair().rollBack(true).plan();
        assertThat(plan.steps()).singleElement().satisfies(step -> {
            assertThat(step.description()).contains("snapshot " + sound, "undoes 11 commits", "11 rows");
            assertThat(step.lostRows()).isEqualTo(11);
        });
        assertThat(plan.commit()).contains(head());
        assertThat(current().parentId()).isEqualTo(sound);
        assertThat(lineage()).isEqualTo(rows);
        expireAll();
        assertThat(verify(true).isSound()).isTrue();
    }

    @Test
    void aRollBackDoesNotUndoACommitThatItsPlanDidNotShow() {
        sound(2);
        storage.delete(addAs(file -> file).path());
        Repair.Plan plan = repair().rollBack(true).plan();
        long later = append(10);
        assertThatThrownBy(plan::commit).isInstanceOf(CommitConflictException.class);
        assertThat(head()).isEqualTo(later);
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void writersThatComeFirstKeepTheirCommits(int version) {
        sound(version);
        add(oldestIn("b"));
        Repair.Plan plan = repair().plan();
        new ManifestRewrite(job(T)).execute();
        storage.before("create", "snap-", () -> {
            append(9);
            deletePosition(1, "a");
        });
        plan.commit();
        assertThat(ids()).containsExactly(2, 4, 6, 8, 9);
        assertThat(new Verification(job(T)).ref("main").execute().findings()).isEmpty();
    }

    @Test
    void aWriterThatReadTheDamagedVectorsConflicts() {
        sound(3);
        addDeletes(vectorFor(oldestIn("a"), 1));
        ContentFile data = oldestIn("a");
        Change late = FileChange.mergeOnReadDelete(
                Destination.MAIN,
                Read.of(Scan.of(table()), Read.Isolation.SNAPSHOT),
                new FileChange.Files(List.of(vectorFor(data, 0)), List.of(), List.of(data)));
        repair().plan().commit();
        assertThatThrownBy(() -> tables.apply(T, late)).isInstanceOf(CommitConflictException.class);
    }

    @Test
    void repairsABranchAndRefusesATag() {
        sound(2);
        long main = head();
        update(new Update.SetRef("tag", SnapshotRef.tag(main)));
        append(T, Destination.branch("side"), List.of(oldestIn("b")));
        new Repairer(job(T), "side").plan().commit();
        assertThat(ids(Scan.ofRef(table(), "side"))).containsExactly(2, 3, 4, 6, 7, 8);
        assertThat(head()).isEqualTo(main);
        assertThatThrownBy(() -> new Repairer(job(T), "tag").plan()).hasMessageContaining("is a tag");
    }

    @Test
    void forgetsStatisticsThatDoNotMatchTheirRecord() {
        sound(2);
        new DistinctCounts(job(T)).execute();
        assertThat(verify(true).isSound()).isTrue();
        setInMetadata(List.of(7), "statistics", 0, "blob-metadata", 0, "fields");
        append(9);
        assertThat(repair().deep(true).plan().commit()).isEmpty();
        assertThat(table().statistics()).isEmpty();
        assertThat(verify(true).isSound()).isTrue();
    }
}
