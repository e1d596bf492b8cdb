package dev.serac.interop.upkeep;

import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.core.internal.commit.Destination;
import dev.serac.core.internal.commit.FileChange;
import dev.serac.core.internal.data.WriteSpec;
import dev.serac.core.internal.evolve.TableCreation;
import dev.serac.core.internal.evolve.TableDefinition;
import dev.serac.engine.internal.port.DuckDbDataEngine;
import dev.serac.format.internal.value.Bytes;
import dev.serac.maintenance.internal.upkeep.stats.DistinctCounts;
import dev.serac.maintenance.internal.upkeep.stats.PartitionCounts;
import dev.serac.schema.Field;
import dev.serac.schema.Types;
import dev.serac.tasks.internal.Job;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.datasketches.common.Family;
import org.apache.datasketches.theta.UpdateSketch;
import org.apache.iceberg.PartitionStatistics;
import org.apache.iceberg.PartitionStatsHandler;
import org.apache.iceberg.StatisticsFile;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.puffin.BlobMetadata;
import org.apache.iceberg.puffin.Puffin;
import org.apache.iceberg.puffin.PuffinReader;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.util.ByteBuffers;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PeerStatisticsTest extends PeerCase {
    @Test
    void sketchesHoldTheHashesOfTheReferencesEncodingOfEveryType() throws IOException {
        UUID uuid = UUID.randomUUID();
        List<Field> columns = Stream.of(
                        Types.BOOLEAN,
                        Types.INT,
                        Types.LONG,
                        Types.FLOAT,
                        Types.DOUBLE,
                        Types.decimal(20, 2),
                        Types.DATE,
                        Types.TIME,
                        Types.TIMESTAMP,
                        Types.TIMESTAMPTZ,
                        Types.TIMESTAMP_NS,
                        Types.STRING,
                        Types.UUID,
                        Types.BINARY)
                .map(type -> Field.optional("c_" + type.kind(), type))
                .toList();
        List<Object> row = List.of(
                true, -1, 2L, 1.5f, 2.5, new BigDecimal("-1.28"), 3, 4L, 5L, 6L, 7L, "é", uuid, Bytes.fromHex("00ff"));
        Job job = job("t");
        tables.apply(
                job.name(),
                null,
                List.of(new TableCreation(
                        tables.catalog(),
                        job.name(),
                        new TableDefinition(
                                columns, List.of(), List.of(), List.of(), Map.of("format-version", "3"), null),
                        null,
                        job.environment())));
        tables.apply(
                job.name(),
                FileChange.append(
                        Destination.MAIN,
                        new DuckDbDataEngine(engine)
                                .write(
                                        WriteSpec.forData(job.load()),
                                        List.of(row, row, Collections.<Object>nCopies(row.size(), null))
                                                .iterator())));
        new DistinctCounts(job).execute();

        Table table = load("t").table();
        StatisticsFile file = table.statisticsFiles().get(0);
        assertThat(file.blobMetadata())
                .hasSize(row.size())
                .allMatch(blob -> blob.properties().equals(Map.of("ndv", "1")));
        try (PuffinReader reader = Puffin.read(table.io().newInputFile(file.path()))
                .withFileSize(file.fileSizeInBytes())
                .withFooterSize(file.fileFooterSizeInBytes())
                .build()) {
            assertThat(reader.readAll(reader.fileMetadata().blobs()))
                    .hasSize(row.size())
                    .allSatisfy(blob -> {
                        BlobMetadata about = blob.first();
                        int id = about.inputFields().get(0);
                        Type type = table.schema().findType(id);
                        Object value = row.get(id - 1) instanceof Bytes bytes
                                ? ByteBuffer.wrap(bytes.array())
                                : row.get(id - 1);
                        UpdateSketch expected =
                                UpdateSketch.builder().setFamily(Family.ALPHA).build();
                        expected.update(ByteBuffers.toByteArray(Conversions.toByteBuffer(type, value)));
                        org.apache.datasketches.theta.HashIterator hashes = expected.iterator();
                        assertThat(hashes.next()).isTrue();
                        ByteBuffer stored = blob.second().slice().order(ByteOrder.LITTLE_ENDIAN);
                        assertThat(stored.getLong(stored.limit() - Long.BYTES))
                                .as(type.toString())
                                .isEqualTo(hashes.get());
                        assertThat(about.type()).isEqualTo("apache-datasketches-theta-v1");
                    });
        }
    }

    @ParameterizedTest
    @CsvSource({"1, parquet", "2, parquet", "2, avro", "3, parquet"})
    void partitionStatisticsEqualTheReferencesWhichCanBuildOnThem(int version, String format) throws IOException {
        PeerTable written = filled(version, format);
        written.table()
                .updateSpec()
                .addField(org.apache.iceberg.expressions.Expressions.bucket("id", 1))
                .commit();
        written.append("a", 9);
        List<String> expected = byReference(written.table());

        new PartitionCounts(job("t")).execute();
        PeerTable reloaded = load("t");
        assertThat(reloaded.table().partitionStatisticsFiles().get(0).path())
                .isEqualTo(job("t").load().partitionStatistics().get(0).path());
        assertThat(rowsOf(reloaded.table())).isEqualTo(expected);

        reloaded.append("a", 10);
        List<String> incremental = byReference(reloaded.table());
        new PartitionCounts(job("t")).execute();
        assertThat(incremental).containsAll(rowsOf(load("t").table()));
    }

    private static List<String> byReference(Table table) throws IOException {
        table.updatePartitionStatistics()
                .setPartitionStatistics(PartitionStatsHandler.computeAndWriteStatsFile(table))
                .commit();
        return rowsOf(table);
    }

    private static List<String> rowsOf(Table table) throws IOException {
        List<String> rows = new ArrayList<>();
        try (CloseableIterable<PartitionStatistics> scan =
                table.newPartitionStatisticsScan().scan()) {
            scan.forEach(row -> rows.add(Arrays.asList(
                            row.partition().get(0, String.class),
                            row.partition().get(1, Integer.class),
                            row.specId(),
                            row.dataRecordCount(),
                            row.dataFileCount(),
                            row.totalDataFileSizeInBytes(),
                            row.positionDeleteRecordCount(),
                            row.positionDeleteFileCount(),
                            row.equalityDeleteRecordCount(),
                            row.equalityDeleteFileCount(),
                            row.dvCount(),
                            row.totalRecords(),
                            row.lastUpdatedAt(),
                            row.lastUpdatedSnapshotId())
                    .toString()));
        }
        return rows;
    }
}
