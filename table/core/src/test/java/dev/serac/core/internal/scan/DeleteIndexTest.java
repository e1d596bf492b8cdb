package dev.serac.core.internal.scan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.format.internal.manifest.FileContent;
import dev.serac.format.internal.manifest.FileFormat;
import dev.serac.format.internal.manifest.ManifestEntry;
import dev.serac.format.internal.manifest.MetricsPolicy;
import dev.serac.format.internal.metadata.Commit;
import dev.serac.format.internal.metadata.Partition;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metadata.Update;
import dev.serac.format.internal.metrics.ColumnStats;
import dev.serac.format.internal.metrics.Metrics;
import dev.serac.format.internal.schema.ReservedFields;
import dev.serac.schema.Field;
import dev.serac.schema.PartitionField;
import dev.serac.schema.PartitionSpec;
import dev.serac.schema.Schema;
import dev.serac.schema.SortOrder;
import dev.serac.schema.Transform;
import dev.serac.schema.Types;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DeleteIndexTest {
    private static final Field KEY = Field.optional("key", Types.INT).withId(1);
    private static final Partition ONE = new Partition(0, List.of(1));
    private static final Partition TWO = new Partition(0, List.of(2));
    private static final Partition ONE_OF_ANOTHER_SPEC = new Partition(1, List.of(1));
    private static final Partition NONE = new Partition(2, List.of());
    private static final TableMetadata TABLE = Commit.of(
                    null,
                    List.of(
                            new Update.UpgradeFormatVersion(3),
                            new Update.SetLocation("/t"),
                            new Update.AddSchema(Schema.of(KEY)),
                            new Update.SetCurrentSchema(0),
                            bucketed(0, 4),
                            bucketed(1, 8),
                            new Update.AddSpec(new PartitionSpec(2, List.of())),
                            new Update.SetDefaultSpec(0)))
            .applyTo(null, 0);
    private static final ContentFile DATA =
            file(FileContent.DATA, FileFormat.PARQUET, ONE, ContentFile.DeleteScope.NONE);

    private static Update bucketed(int id, int buckets) {
        return new Update.AddSpec(new PartitionSpec(
                id, List.of(new PartitionField(List.of(1), 1000 + id, "b", Transform.bucket(buckets)))));
    }

    private static ContentFile file(
            FileContent content, FileFormat format, Partition partition, ContentFile.DeleteScope scope) {
        return new ContentFile(
                content, "m", format, partition, 2, 100, Metrics.NONE, ContentFile.Layout.UNKNOWN, scope, null);
    }

    private static ContentFile equality(Partition partition) {
        return file(
                FileContent.EQUALITY_DELETES,
                FileFormat.PARQUET,
                partition,
                new ContentFile.DeleteScope(List.of(1), null, null, null));
    }

    private static ContentFile positions(FileFormat format, Partition partition, String target) {
        return file(
                FileContent.POSITION_DELETES,
                format,
                partition,
                new ContentFile.DeleteScope(List.of(), target, null, null));
    }

    private static Metrics range(Field field, long nulls, Object least, Object greatest) {
        return new MetricsPolicy(List.of(field), Map.of(), SortOrder.UNSORTED)
                .apply(Map.of(field.id(), new ColumnStats(null, 2L, nulls, null, least, greatest)));
    }

    /** Of deletes with the sequence number 5. */
    private static List<ContentFile> applying(ContentFile data, long sequenceNumber, ContentFile... deletes) {
        return new DeleteIndex(
                        TABLE,
                        Arrays.stream(deletes)
                                .map(delete -> ManifestEntry.added(1, 5, delete))
                                .toList())
                .applyingTo(data, sequenceNumber).stream()
                        .map(ManifestEntry::file)
                        .toList();
    }

    @Test
    void positionsReachTheirOwnCommitAndEqualityOnlyOlderOnes() {
        ContentFile positions = positions(FileFormat.PARQUET, ONE, null);
        assertThat(applying(DATA, 4, positions, equality(ONE))).hasSize(2);
        assertThat(applying(DATA, 5, positions, equality(ONE))).containsExactly(positions);
        assertThat(applying(DATA, 6, positions, equality(ONE))).isEmpty();
    }

    @Test
    void onlyUnpartitionedEqualityDeletesLeaveTheirPartition() {
        assertThat(applying(
                        DATA,
                        1,
                        equality(TWO),
                        equality(ONE_OF_ANOTHER_SPEC),
                        equality(NONE),
                        positions(FileFormat.PARQUET, TWO, null),
                        positions(FileFormat.PARQUET, NONE, null)))
                .containsExactly(equality(NONE));
    }

    @Test
    void aVectorStandsForAllPositionDeletesOfItsFile() {
        ContentFile shared = positions(FileFormat.PARQUET, ONE, null);
        ContentFile vector = positions(FileFormat.PUFFIN, ONE, "m");
        assertThat(applying(DATA, 1, shared, vector, equality(ONE))).containsExactlyInAnyOrder(vector, equality(ONE));
        assertThat(applying(DATA, 1, shared, positions(FileFormat.PUFFIN, ONE, "other")))
                .containsExactly(shared);
    }

    @ParameterizedTest
    @CsvSource({"m,m,1", "a,a,0", "a,z,1", "n,z,0"})
    void theBoundsOfPathsNarrowPositionDeletes(String least, String greatest, int count) {
        assertThat(applying(
                        DATA,
                        1,
                        positions(FileFormat.PARQUET, ONE, null)
                                .withMetrics(range(ReservedFields.DELETE_PATH, 0, least, greatest))))
                .hasSize(count);
    }

    @Test
    void theBoundsOfKeysNarrowEqualityDeletesAndNullIsAKey() {
        ContentFile data = DATA.withMetrics(range(KEY, 1, 3, 3));
        assertThat(applying(data, 1, equality(ONE).withMetrics(range(KEY, 0, 1, 3))))
                .hasSize(1);
        assertThat(applying(data, 1, equality(ONE).withMetrics(range(KEY, 0, 4, 9))))
                .isEmpty();
        assertThat(applying(data, 1, equality(ONE).withMetrics(range(KEY, 2, null, null))))
                .hasSize(1);
        assertThat(applying(DATA, 1, equality(ONE).withMetrics(range(KEY, 0, 4, 9))))
                .hasSize(1);
    }
}
