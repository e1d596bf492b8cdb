package dev.serac.core.internal.commit;

import static dev.serac.core.internal.commit.CommitBench.appending;
import static dev.serac.core.internal.commit.CommitBench.exists;
import static dev.serac.core.internal.commit.CommitBench.head;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.core.internal.evolve.TableCreation;
import dev.serac.error.CommitConflictException;
import dev.serac.error.CommitUnknownException;
import dev.serac.error.InvalidInputException;
import dev.serac.error.StorageException;
import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.format.internal.metadata.Snapshot;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.schema.Field;
import dev.serac.schema.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

public class CommitOutcomeTest extends OnCommitBench {
    private static final CommitBench.Swap LOSES_REPLY = (call, real) -> {
        real.land();
        throw new CommitUnknownException("503.", null);
    };
    private static final CommitBench.Swap RETRIES_ITSELF = (call, real) -> {
        real.land();
        return real.land();
    };

    @Test
    void staleTriesReuseTheManifestAndLeaveNothingBehind() {
        bench.create(2);
        ContentFile ours = bench.data(1);
        TableMetadata table = bench.through((call, real) -> {
                    if (call < 3) {
                        bench.append(bench.data(2));
                    }
                    return real.land();
                })
                .apply(T, appending(ours));
        assertThat(bench.paths()).hasSize(3).containsOnlyOnce(ours.path());
        assertThat(table.snapshots()).extracting(Snapshot::sequenceNumber).containsExactly(1L, 2L, 3L);
        assertThat(bench.manifests(table).get(0).path()).endsWith("-0.avro");
        assertThat(bench.tasks().get(0).dataSequenceNumber()).isEqualTo(3);
        bench.assertTidy(table);
    }

    @Test
    void aCommitToAnotherBranchTakesTheSequenceNumberAndRowIds() {
        bench.create(3);
        TableMetadata table = bench.through((call, real) -> {
                    if (call == 1) {
                        bench.apply(FileChange.append(Destination.branch("audit"), List.of(bench.data(2))));
                    }
                    return real.land();
                })
                .apply(T, appending(bench.data(1)));
        assertThat(table.requireHead("audit").rowIds()).isEqualTo(new Snapshot.RowIds(0, 10));
        assertThat(table.requireHead("main").rowIds()).isEqualTo(new Snapshot.RowIds(10, 10));
        assertThat(table.requireHead("main").sequenceNumber()).isEqualTo(2);
        assertThat(bench.tasks()).extracting(task -> task.file().firstRowId()).containsExactly(10L);
        bench.assertTidy(table);
    }

    @Test
    void aConflictOnTheSecondTryRemovesWhatBothTriesWrote() {
        bench.create(2);
        ContentFile old = bench.data(1);
        ContentFile rewritten = bench.data(1);
        Change change = FileChange.copyOnWrite(
                Destination.MAIN, CommitBench.readAll(bench.append(old)), CommitBench.swap(old, rewritten));
        Committer committer = bench.through((call, real) -> {
            bench.remove(old);
            return real.land();
        });
        assertThatThrownBy(() -> committer.apply(T, change))
                .isInstanceOf(CommitConflictException.class)
                .hasMessageContainingAll("copy on write", "db.t", old.path());
        assertThat(exists(rewritten)).isFalse();
        assertThat(exists(old)).isTrue();
        bench.assertTidy(bench.table());
    }

    @Test
    void aRefusalRemovesOwnFilesButNotBorrowedOnes() {
        TableMetadata table = bench.create(2);
        ContentFile own = bench.data(1);
        ContentFile borrowed = bench.data(1);
        Committer committer = bench.through((call, real) -> {
            throw new InvalidInputException("Forbidden.");
        });
        assertThatThrownBy(() -> committer.apply(
                        T, table, List.of(appending(own), appending(borrowed).borrowingFiles())))
                .hasMessage("Forbidden.");
        assertThat(exists(own)).isFalse();
        assertThat(exists(borrowed)).isTrue();
        bench.assertTidy(bench.table());
    }

    @Test
    void givesUpAfterTheTablesRetries() {
        bench.create(T, "commit.retry.num-retries", "2");
        ContentFile ours = bench.data(1);
        Committer committer = bench.through((call, real) -> {
            bench.append(bench.data(2));
            return real.land();
        });
        assertThatThrownBy(() -> committer.apply(T, appending(ours)))
                .isInstanceOf(CommitConflictException.class)
                .hasMessageContainingAll("3 tries", "commit.retry.num-retries");
        assertThat(exists(ours)).isFalse();
        bench.assertTidy(bench.table());
    }

    @Test
    void aLostReplyIsASuccessWhenTheSnapshotIsFound() {
        bench.create(2);
        ContentFile first = bench.data(1);
        ContentFile second = bench.data(1);
        bench.through(LOSES_REPLY).apply(T, appending(first));
        TableMetadata table = bench.through(RETRIES_ITSELF).apply(T, appending(second));
        assertThat(bench.paths()).containsExactlyInAnyOrder(first.path(), second.path());
        assertThat(List.of(first, second)).allMatch(CommitBench::exists);
        bench.assertTidy(table);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anUnknownOutcomeDeletesNothingSoThatTheCommitCanStillLand(boolean declared) {
        bench.create(2);
        ContentFile ours = bench.data(1);
        List<Runnable> underWay = new ArrayList<>();
        Committer committer = bench.through((call, real) -> {
            underWay.add(real::land);
            throw declared ? new CommitUnknownException("Timed out.", null) : new IllegalStateException("Broken pipe.");
        });
        assertThatThrownBy(() -> committer.apply(T, appending(ours)))
                .isInstanceOf(CommitUnknownException.class)
                .hasMessageContaining("No file was deleted");
        assertThat(underWay).hasSize(1);
        underWay.get(0).run();
        assertThat(bench.paths()).containsExactly(ours.path());
        assertThat(exists(ours)).isTrue();
    }

    @Test
    void aCreationWhoseCatalogGoesDownAfterTheSwapKeepsItsFiles() {
        ContentFile ours = bench.data(1);
        Committer committer = bench.through(LOSES_REPLY, name -> {
            if (bench.catalog.findTable(name).isPresent()) {
                throw new StorageException("503.", null);
            }
            return Optional.empty();
        });
        assertThatThrownBy(() -> committer.apply(T, null, List.of(bench.creation(T, null), appending(ours))))
                .isInstanceOf(CommitUnknownException.class);
        assertThat(bench.paths()).containsExactly(ours.path());
        assertThat(exists(ours)).isTrue();
    }

    @Test
    void aCreationWithoutASnapshotIsRecognisedByItsUuid() {
        assertThat(bench.through(LOSES_REPLY)
                        .apply(T, null, List.of(bench.creation(T, null)))
                        .uuid())
                .isEqualTo(bench.table().uuid());
        assertThat(bench.through(RETRIES_ITSELF)
                        .apply(U, null, List.of(bench.creation(U, null)))
                        .uuid())
                .isEqualTo(bench.committer.load(U).uuid());
    }

    @Test
    void anEarlierTryThatShowsLateKeepsItsManifestList() {
        TableMetadata before = bench.create(2);
        ContentFile ours = bench.data(1);
        AtomicInteger loads = new AtomicInteger();
        bench.through(
                        RETRIES_ITSELF,
                        name -> loads.incrementAndGet() <= 2 ? Optional.of(before) : bench.catalog.findTable(name))
                .apply(T, before, List.of(appending(ours)));
        assertThat(bench.paths()).containsExactly(ours.path());
    }

    @Test
    void aTagMadeJustBeforeAnExpiryLandsKeepsItsSnapshot() {
        bench.create(2);
        long old = head(bench.append(bench.data(1)));
        bench.append(bench.data(1));
        Change expiry = (base, attempt) -> base.refs().containsKey("keep")
                ? List.of()
                : CommitBench.expiry(old).plan(base, attempt);
        bench.through((call, real) -> {
                    bench.apply(RefChanges.define(
                            "keep", false, old, RefChanges.Retention.UNCHANGED, RefChanges.Mode.CREATE));
                    return real.land();
                })
                .apply(T, expiry);
        assertThat(bench.table().requireHead("keep").id()).isEqualTo(old);
    }

    @Test
    void aReplacementDoesNotBringExpiredSnapshotsBack() {
        bench.create(2);
        TableMetadata seen = bench.append(bench.data(1));
        ContentFile ours = bench.data(1);
        TableCreation replacement = bench.creation(T, seen);
        long theirs = head(bench.append(bench.data(2)));
        bench.apply(CommitBench.expiry(head(seen)));
        TableMetadata table = bench.committer.apply(T, seen, List.of(replacement, appending(ours)));
        assertThat(table.snapshots()).extracting(Snapshot::id).containsExactly(theirs, head(table));
        assertThat(bench.paths()).containsExactly(ours.path());
    }

    @Test
    void aReplacementFailsWhenItsFieldIdsMayBeTaken() {
        TableCreation replacement = bench.creation(T, bench.create(2));
        bench.edit(schema -> schema.add(null, Field.optional("more", Types.INT)));
        assertThatThrownBy(() -> bench.apply(replacement)).isInstanceOf(CommitConflictException.class);
    }

    @Test
    void filesForADroppedTableDoNotLandInItsSuccessor() {
        TableMetadata seen = bench.create(2);
        bench.catalog.dropTable(T);
        assertThatThrownBy(() -> bench.committer.apply(T, seen, List.of(appending(bench.data(1)))))
                .hasMessageContaining("dropped or renamed");
        bench.create(2);
        assertThatThrownBy(() -> bench.committer.apply(T, seen, List.of(appending(bench.data(1)))))
                .hasMessageContaining("new table of that name");
        assertThat(bench.paths()).isEmpty();
    }

    @Test
    void aNumberedBatchLandsOnceEvenAfterItsSnapshotExpired() {
        bench.create(2);
        List<Boolean> isNew = new ArrayList<>();
        long first = head(bench.apply(new NumberedBatch("w", 7, appending(bench.data(1)), isNew::add)));
        bench.apply(new NumberedBatch("other", 7, appending(bench.data(1)), isNew::add));
        bench.apply(CommitBench.expiry(first));
        ContentFile repeated = bench.data(1);
        bench.apply(new NumberedBatch("w", 7, appending(repeated), isNew::add));
        bench.apply(new NumberedBatch("w", 6, appending(bench.data(1)), isNew::add));
        assertThat(isNew).containsExactly(true, true, false, false);
        assertThat(bench.paths()).hasSize(2);
        assertThat(exists(repeated)).isFalse();
        assertThat(NumberedBatch.lastCommitted(bench.table(), "w")).hasValue(7);
    }

    @Test
    void ofTwoWritersOfOneBatchOneLands() {
        bench.create(2);
        ContentFile winner = bench.data(1);
        ContentFile loser = bench.data(1);
        bench.through((call, real) -> {
                    bench.apply(new NumberedBatch("w", 1, appending(winner), isNew -> {}));
                    return real.land();
                })
                .apply(T, new NumberedBatch("w", 1, appending(loser), isNew -> {}));
        assertThat(bench.paths()).containsExactly(winner.path());
        assertThat(exists(loser)).isFalse();
        bench.assertTidy(bench.table());
    }

    @Test
    void aLateEmptyBatchDoesNotLowerTheWritersNumber() {
        bench.create(2);
        bench.through((call, real) -> {
                    bench.apply(new NumberedBatch("w", 6, appending(bench.data(1)), isNew -> {}));
                    return real.land();
                })
                .apply(T, new NumberedBatch("w", 5, (base, attempt) -> List.of(), isNew -> {}));
        assertThat(NumberedBatch.lastCommitted(bench.table(), "w")).hasValue(6);
        bench.apply(new NumberedBatch("w", 7, (base, attempt) -> List.of(), isNew -> {}));
        assertThat(NumberedBatch.lastCommitted(bench.table(), "w")).hasValue(7);
        assertThat(bench.table().snapshotLog()).hasSize(1);
        assertThat(bench.paths()).hasSize(1);
    }
}
