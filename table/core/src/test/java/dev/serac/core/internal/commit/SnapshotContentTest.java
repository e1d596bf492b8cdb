package dev.serac.core.internal.commit;

import static dev.serac.core.internal.commit.CommitBench.head;
import static dev.serac.core.internal.commit.Destination.MAIN;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.core.internal.scan.Scan;
import dev.serac.core.internal.storage.Location;
import dev.serac.data.Filter;
import dev.serac.error.DamagedFileException;
import dev.serac.error.UnsupportedFeatureException;
import dev.serac.format.internal.expr.FilterBinding;
import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.format.internal.manifest.ManifestLists;
import dev.serac.format.internal.metadata.MetadataWriter;
import dev.serac.format.internal.metadata.Snapshot;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metadata.Update;
import java.io.IOException;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SnapshotContentTest extends OnCommitBench {
    private Map<String, Long> rowIds() {
        return bench.tasks().stream()
                .collect(Collectors.toMap(
                        task -> task.file().path(), task -> task.file().firstRowId()));
    }

    private Map<String, String> summary() {
        return bench.table().currentSnapshot().orElseThrow().summary();
    }

    @Test
    void mergingKeepsRowIdsAndSequenceNumbers() {
        bench.create(T, "format-version", "3", "commit.manifest.min-count-to-merge", "3");
        Map<String, Long> expected = new HashMap<>();
        for (long i = 0; i < 7; i++) {
            ContentFile file = bench.data(1);
            expected.put(file.path(), 10 * i);
            assertThat(bench.append(file).currentSnapshot().orElseThrow().rowIds())
                    .isEqualTo(new Snapshot.RowIds(10 * i, 10));
        }
        assertThat(bench.manifests(bench.table())).hasSizeLessThan(4);
        assertThat(rowIds()).isEqualTo(expected);
        assertThat(bench.tasks())
                .allMatch(task -> task.dataSequenceNumber() == task.file().firstRowId() / 10 + 1);
    }

    @ParameterizedTest
    @CsvSource({"1,2", "2,2", "2,100"})
    void anUpgradeGivesEachLiveRowOneIdForGood(int version, String mergeAt) {
        bench.create(version);
        ContentFile gone = bench.data(1);
        ContentFile later = bench.data(1);
        bench.append(gone, later, bench.data(1));
        bench.append(bench.data(2));
        bench.append(bench.data(3));
        bench.set("format-version", "3", "commit.manifest.min-count-to-merge", mergeAt);
        assertThat(bench.tasks()).allMatch(task -> task.file().firstRowId() == null);

        assertThat(bench.remove(gone).nextRowId())
                .as("the deleted entry takes none")
                .isEqualTo(40);
        Map<String, Long> assigned = rowIds();
        assertThat(assigned.values()).containsExactlyInAnyOrder(0L, 10L, 20L, 30L);

        bench.remove(later);
        assigned.remove(later.path());
        assertThat(bench.append(bench.data(1)).nextRowId()).isEqualTo(50);
        assertThat(rowIds()).containsAllEntriesOf(assigned).containsValue(40L).hasSize(4);
    }

    @Test
    void version1FilesAreOlderThanEveryDelete() {
        bench.create(1);
        ContentFile file = bench.data(1);
        bench.append(file);
        bench.set("format-version", "2");
        bench.apply(FileChange.upsert(MAIN, List.of(bench.equalityDelete(file.partition()), bench.data(1))));
        assertThat(bench.tasks())
                .extracting(
                        task -> task.dataSequenceNumber() + ":" + task.deletes().size())
                .containsExactlyInAnyOrder("0:1", "1:0");
    }

    @Test
    void summariesCountWhatChangedAndAVectorGoesWithItsFile() {
        bench.create(3);
        ContentFile file = bench.data(1);
        TableMetadata seen = bench.append(file, bench.data(2));
        assertThat(summary())
                .containsAllEntriesOf(CommitBench.pairs(
                        "operation",
                        "append",
                        "added-data-files",
                        "2",
                        "added-records",
                        "20",
                        "changed-partition-count",
                        "2",
                        "total-files-size",
                        "200"));
        bench.apply(CommitBench.deleting(seen, bench.positionDelete(3, file), file));
        assertThat(summary())
                .containsAllEntriesOf(CommitBench.pairs(
                        "operation",
                        "delete",
                        "added-dvs",
                        "1",
                        "total-position-deletes",
                        "1",
                        "total-files-size",
                        "240"));
        bench.remove(file);
        assertThat(summary())
                .containsAllEntriesOf(CommitBench.pairs(
                        "deleted-data-files",
                        "1",
                        "deleted-records",
                        "10",
                        "removed-dvs",
                        "1",
                        "total-records",
                        "10",
                        "total-delete-files",
                        "0",
                        "total-files-size",
                        "100"));
    }

    @Test
    void theLogFollowsRollbacksAndHasNoGapAfterAnExpiry() {
        bench.create(2);
        long first = head(bench.append(bench.data(1)));
        long second = head(bench.append(bench.data(1)));
        long third = head(bench.append(bench.data(1)));
        TableMetadata table = bench.apply(RefChanges.rollbackTo(first));
        assertThat(table.snapshotLog())
                .extracting(TableMetadata.SnapshotLogEntry::snapshotId)
                .containsExactly(first, second, third, first);
        assertThat(table.snapshotLog())
                .extracting(TableMetadata.SnapshotLogEntry::timestampMs)
                .isSorted();
        assertThat(table.snapshotIdAt(table.snapshot(second).timestampMs())).hasValue(second);
        assertThat(table.metadataLog()).hasSize(4);
        assertThatThrownBy(() -> bench.apply(RefChanges.rollbackTo(third))).hasMessageContaining("not an ancestor");
        assertThat(bench.apply(CommitBench.expiry(second)).snapshotLog())
                .extracting(TableMetadata.SnapshotLogEntry::snapshotId)
                .containsExactly(third, first);
    }

    @Test
    void aManifestListCutAfterItsHeaderIsNoEmptyTable() throws IOException {
        bench.create(2);
        Snapshot snapshot = bench.append(bench.data(1)).currentSnapshot().orElseThrow();
        Files.write(
                bench.storage.localPath(snapshot.manifestList()),
                ManifestLists.write(snapshot.manifestList(), 2, snapshot, List.of()));
        assertThatThrownBy(bench::tasks)
                .isInstanceOf(DamagedFileException.class)
                .hasMessageContaining(snapshot.manifestList());
    }

    @Test
    void anEncryptedTableIsRefusedByName() {
        bench.create(3);
        bench.apply((base, attempt) -> List.of(new Update.SetProperties(Map.of("encryption.key-id", "k"))));
        assertThatThrownBy(bench::tasks)
                .isInstanceOf(UnsupportedFeatureException.class)
                .hasMessageContaining("encrypted");
        assertThatThrownBy(() -> bench.append(bench.data(1))).isInstanceOf(UnsupportedFeatureException.class);
        assertThatThrownBy(() -> bench.create(U, "encryption.key-id", "k"))
                .isInstanceOf(UnsupportedFeatureException.class);
    }

    @Test
    void anUnknownTransformIsReadWithoutPruningAndNotWritten() {
        bench.create(2);
        ContentFile file = bench.data(1);
        String json = MetadataWriter.toJson(bench.append(file)).replace("\"identity\"", "\"zorder[3]\"");
        String location = Location.of(bench.folder.resolve("foreign.metadata.json"));
        bench.storage.create(location, json.getBytes(UTF_8));
        TableMetadata table = bench.catalog.registerTable(U, location);
        assertThat(bench.paths(Scan.of(table).where(FilterBinding.bind(Filter.equal("part", 99), table.schema()))))
                .containsExactly(file.path());
        assertThatThrownBy(() -> bench.committer.apply(U, CommitBench.appending(bench.data(1))))
                .isInstanceOf(UnsupportedFeatureException.class)
                .hasMessageContaining("zorder[3]");
    }
}
