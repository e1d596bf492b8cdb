package dev.serac.core.internal.scan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.core.internal.commit.CommitBench;
import dev.serac.core.internal.commit.OnCommitBench;
import dev.serac.core.internal.storage.StandInStorage;
import dev.serac.data.Filter;
import dev.serac.error.NotFoundException;
import dev.serac.error.StorageException;
import dev.serac.format.internal.expr.FilterBinding;
import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metadata.Update;
import dev.serac.format.internal.metrics.Metrics;
import dev.serac.format.internal.metrics.SortedIdMap;
import dev.serac.format.internal.value.Bytes;
import dev.serac.format.internal.value.ValueBytes;
import dev.serac.schema.Schema;
import dev.serac.schema.Types;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every plan here is compared with one that uses no cache. */
class CachedPlanningTest extends OnCommitBench {
    private final StandInStorage storage = new StandInStorage();
    private ContentFile first;

    @BeforeEach
    void fill() {
        bench.create(2);
        first = holding(1, "a");
        bench.append(first, holding(2, "b"));
    }

    @Test
    void onlyNewFilesAreRead() {
        assertThat(readsFor(Filter.all())).isEqualTo(2);
        assertThat(readsFor(Filter.all())).isZero();
        bench.apply(CommitBench.deleting(bench.table(), bench.positionDelete(2, first), first));
        assertThat(readsFor(Filter.all())).isEqualTo(2);
        assertThat(readsFor(Filter.all())).isZero();
        assertThat(plan(Filter.all()).get(0).deletes()).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void statisticsAreAddedAsFiltersNeedThemWithNoSecondRequestToAStore(boolean remote) {
        storage.remote = remote;
        assertThat(plan(Filter.equal("id", 1L))).hasSize(1);
        assertThat(readsFor(Filter.equal("name", "b"))).isEqualTo(remote ? 0 : 1);
        assertThat(readsFor(Filter.equal("id", 2L))).isZero();
        assertThat(readsFor(Filter.all())).isZero();
    }

    @Test
    void partitionsAndRowIdsFollowTheTable() {
        plan(Filter.all());
        bench.apply((base, attempt) -> List.of(
                new Update.AddSchema(new Schema(
                        1,
                        base.schema().columns().stream()
                                .map(column -> column.name().equals("part") ? column.withType(Types.LONG) : column)
                                .toList(),
                        base.schema().identifierFieldIds())),
                new Update.SetCurrentSchema(1)));
        assertThat(plan(Filter.all()).get(0).file().partition().values()).containsExactly(1L);
        bench.apply((base, attempt) -> List.of(new Update.UpgradeFormatVersion(3)));
        bench.append(bench.data(1L));
        assertThat(plan(Filter.all()))
                .extracting(task -> task.file().firstRowId())
                .containsExactly(0L, 10L, 20L);
    }

    @Test
    void theSamePathsAtAnotherOriginAreOtherFiles() {
        plan(Filter.all());
        storage.origins = location -> "elsewhere";
        assertThat(readsFor(Filter.all())).isEqualTo(2);
    }

    @Test
    void aStorageThatRefusesAManifestDoesNotGetItFromTheCache() {
        plan(Filter.all());
        String manifest = bench.manifests(bench.table()).get(0).path();
        storage.origins = location -> {
            if (location.equals(manifest)) {
                throw new StorageException("Refused.", null);
            }
            return "here";
        };
        assertThatThrownBy(() -> plan(Filter.all())).hasMessage("Refused.");
    }

    @Test
    void thePlainPlannerSeesThatACachedManifestIsLost() {
        plan(Filter.all());
        TableMetadata table = bench.table();
        bench.storage.delete(bench.manifests(table).get(0).path());
        assertThatThrownBy(() -> new ScanPlanner(Scan.of(table), storage, bench.environment)
                        .tasks()
                        .toList())
                .isInstanceOf(NotFoundException.class);
    }

    private int readsFor(Filter filter) {
        storage.reads.clear();
        plan(filter);
        return storage.reads.size();
    }

    private List<ScanTask> plan(Filter filter) {
        Scan all = Scan.of(bench.table());
        Scan scan = all.where(FilterBinding.bind(filter, all.schema()));
        List<ScanTask> tasks =
                ScanPlanner.cached(scan, storage, bench.environment).tasks().toList();
        assertThat(tasks).isEqualTo(bench.tasks(scan));
        return tasks;
    }

    private ContentFile holding(long id, String name) {
        SortedIdMap<Bytes> bounds =
                SortedIdMap.of(Map.of(1, Bytes.wrap(ValueBytes.encode(id)), 3, Bytes.wrap(ValueBytes.encode(name))));
        SortedIdMap<Long> none = SortedIdMap.empty();
        return bench.data(1).withMetrics(new Metrics(none, none, none, none, bounds, bounds));
    }
}
