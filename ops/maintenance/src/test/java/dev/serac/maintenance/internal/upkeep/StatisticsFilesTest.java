package dev.serac.maintenance.internal.upkeep;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.core.internal.commit.Destination;
import dev.serac.core.internal.data.WriteSpec;
import dev.serac.engine.internal.Workspace;
import dev.serac.engine.internal.port.DuckDbDataEngine;
import dev.serac.engine.internal.sql.Sql;
import dev.serac.error.CancelledException;
import dev.serac.error.CommitConflictException;
import dev.serac.error.NotFoundException;
import dev.serac.format.internal.metadata.StatisticsFile;
import dev.serac.maintenance.ComputeTableStats;
import dev.serac.maintenance.internal.upkeep.expire.SnapshotExpiry;
import dev.serac.maintenance.internal.upkeep.stats.DistinctCounts;
import dev.serac.maintenance.internal.upkeep.stats.PartitionCounts;
import dev.serac.schema.Field;
import dev.serac.schema.Types;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class StatisticsFilesTest extends UpkeepCase {
    private ComputeTableStats counting() {
        return new DistinctCounts(job(T));
    }

    @Test
    void countsTheVisibleValuesOfASnapshot() {
        create("format-version", "3");
        assertThat(counting().execute().statisticsFile()).isNull();
        long first = append(1, 2, 3, 4);
        append(3, 5);
        deleteKey(2);
        deleteKey(4);
        assertThat(counting().execute().distinctValues()).isEqualTo(Map.of("id", 3L, "part", 1L));
        assertThat(counting().snapshot(first).columns("ID").execute().distinctValues())
                .isEqualTo(Map.of("id", 4L));
        assertThat(table().statistics()).extracting(StatisticsFile::snapshotId).containsExactly(head(), first);
        assertTidy(T);
    }

    @Test
    void estimatesManyValues() {
        create();
        append(IntStream.range(0, 50_000).toArray());
        assertThat(counting().execute().distinctValues().get("id")).isBetween(47_500L, 52_500L);
    }

    @Test
    void refusesColumnsThatCannotBeCounted() {
        create(
                T,
                null,
                List.of(
                        Field.optional("l", Types.list(Types.INT)),
                        Field.optional("s", Types.struct(Field.optional("a", Types.INT)))),
                List.of());
        append(
                T,
                Destination.MAIN,
                new DuckDbDataEngine(engine)
                        .write(
                                WriteSpec.forData(table()),
                                List.of(List.<Object>of(List.of(1), List.of(2))).iterator()));
        assertThatThrownBy(() -> counting().columns("l").execute()).hasMessageContaining("has the type list<int>");
        assertThatThrownBy(() -> counting().columns("l.element").execute()).hasMessageContaining("in a list or map");
        assertThatThrownBy(() -> counting().columns("nope").execute()).isInstanceOf(NotFoundException.class);
        assertThatThrownBy(() -> counting().execute()).hasMessageContaining("no column");
        assertThat(counting().columns("s.a").execute().distinctValues()).isEqualTo(Map.of("s.a", 1L));
        assertThatThrownBy(() -> new PartitionCounts(job(T)).execute()).hasMessageContaining("not partitioned");
    }

    @Test
    void leavesNoFileWhenCancelledOrWhenTheSnapshotExpires() {
        create();
        long first = append(1);
        append(2);
        storage.before(
                "create",
                ".stats",
                () -> new SnapshotExpiry(job(T)).olderThan(FAR).execute());
        assertThatThrownBy(() -> counting().snapshot(first).execute()).isInstanceOf(CommitConflictException.class);
        cancelAt("Counting distinct values");
        assertThatThrownBy(() -> counting().execute()).isInstanceOf(CancelledException.class);
        assertTidy(T);
    }

    @Test
    void writesPartitionsInOrderWithTheirDeletes() {
        create("format-version", "3");
        append(2, 4, 6);
        long second = append(1, 3);
        deletePosition(0, "b");
        long last = deleteKey(4);
        String file = new PartitionCounts(job(T)).execute().statisticsFile();
        try (Workspace workspace = engine.serialWorkspace()) {
            assertThat(workspace
                            .query("SELECT * EXCLUDE (total_data_file_size_in_bytes, last_updated_at) FROM "
                                    + Sql.readParquet(List.of(storage.localPath(file))))
                            .rows()
                            .map(Object::toString))
                    .containsExactly(
                            "[[a], 0, 2, 1, 0, 0, 0, 0, null, " + second + ", 0]",
                            "[[b], 0, 3, 1, 1, 0, 1, 1, null, " + last + ", 1]");
        }
        assertTidy(T);
    }
}
