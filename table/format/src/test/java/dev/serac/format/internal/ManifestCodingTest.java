package dev.serac.format.internal;

import static dev.serac.format.internal.SampleTables.data;
import static dev.serac.format.internal.SampleTables.entries;
import static dev.serac.format.internal.SampleTables.listed;
import static dev.serac.format.internal.SampleTables.manifest;
import static dev.serac.format.internal.manifest.ManifestEntry.UNASSIGNED;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.error.DamagedFileException;
import dev.serac.format.internal.avro.AvroFile;
import dev.serac.format.internal.avro.AvroFileWriter;
import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.format.internal.manifest.FileContent;
import dev.serac.format.internal.manifest.FileFormat;
import dev.serac.format.internal.manifest.ManifestEntry;
import dev.serac.format.internal.manifest.ManifestFile;
import dev.serac.format.internal.manifest.ManifestLists;
import dev.serac.format.internal.manifest.ManifestWriter;
import dev.serac.format.internal.metadata.Partition;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metrics.ColumnStats;
import dev.serac.format.internal.metrics.Metrics;
import dev.serac.format.internal.value.Bytes;
import dev.serac.schema.Field;
import dev.serac.schema.Transform;
import dev.serac.schema.Types;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ManifestCodingTest {
    private static final Field COLUMN = SampleTables.column(1, Types.INT);

    private static TableMetadata table(int version) {
        return SampleTables.table(version, List.of(COLUMN), Transform.IDENTITY);
    }

    private static ManifestEntry added(String path) {
        return ManifestEntry.added(7, UNASSIGNED, data(path, 10, Metrics.NONE, 1));
    }

    private static List<ManifestEntry> roundTrip(int version, Long firstRowId, ManifestEntry... entries) {
        ManifestWriter.Written written = manifest(table(version), List.of(entries));
        return entries(
                table(version),
                written.bytes().array(),
                listed(version, written.manifest().committedAt(9).withFirstRowId(firstRowId)));
    }

    private static ContentFile file(
            FileContent content, FileFormat format, List<Long> offsets, ContentFile.DeleteScope scope) {
        return new ContentFile(
                content,
                "s3://b/p=a%2Fb/f#1",
                format,
                new Partition(0, List.of(1)),
                3,
                100,
                SampleTables.metrics(COLUMN, "full", new ColumnStats(5L, 3L, 0L, 0L, 1, 1)),
                new ContentFile.Layout(offsets, 0, Bytes.fromHex("01")),
                scope,
                null);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void aFileAndItsManifestComeBackAsTheyWent(int version) {
        ContentFile file = file(FileContent.DATA, FileFormat.ORC, List.of(4L, 50L), ContentFile.DeleteScope.NONE);
        ManifestWriter.Written written = manifest(table(version), List.of(ManifestEntry.added(7, UNASSIGNED, file)));
        long sequence = version == 1 ? 0 : 9;
        ManifestFile manifest = written.manifest().committedAt(sequence);
        assertThat(listed(version, manifest)).isEqualTo(manifest);
        assertThat(entries(table(3), written.bytes().array(), listed(3, manifest)))
                .as("in a later version's list")
                .containsExactly(new ManifestEntry(ManifestEntry.Status.ADDED, 7, sequence, sequence, file));
        assertThat(new AvroFile(written.bytes().array(), "m").metadata())
                .containsEntry("format-version", String.valueOf(version))
                .containsEntry("partition-spec-id", "0")
                .containsEntry(
                        "schema",
                        "{\"type\":\"struct\",\"schema-id\":0,\"fields\":[{\"id\":1,\"name\":\"c1\",\"required\":false,\"type\":\"int\"}]}");
    }

    @Test
    void deleteFilesKeepTheirScope() {
        ContentFile equality = file(
                FileContent.EQUALITY_DELETES,
                FileFormat.AVRO,
                List.of(),
                new ContentFile.DeleteScope(List.of(1, 2), null, null, null));
        ContentFile vector = file(
                FileContent.POSITION_DELETES,
                FileFormat.PUFFIN,
                List.of(),
                new ContentFile.DeleteScope(List.of(), "data", 4L, 40L));
        assertThat(roundTrip(2, null, ManifestEntry.added(7, 1, equality))
                        .get(0)
                        .file())
                .isEqualTo(equality);
        assertThat(roundTrip(3, null, ManifestEntry.added(7, 1, vector)).get(0).file())
                .isEqualTo(vector);
    }

    @Test
    void onlyAddedEntriesInheritSequenceNumbers() {
        ManifestEntry existing = new ManifestEntry(
                ManifestEntry.Status.EXISTING, 5, 2, 3, added("old").file());
        assertThat(roundTrip(
                        2,
                        null,
                        added("new"),
                        ManifestEntry.added(7, 4, added("compacted").file()),
                        existing))
                .extracting(entry -> entry.dataSequenceNumber() + "/" + entry.fileSequenceNumber())
                .containsExactly("9/9", "4/9", "2/3");
        assertThatThrownBy(() -> roundTrip(2, null, added("bare").asExisting()))
                .isInstanceOf(DamagedFileException.class)
                .hasMessageContainingAll("/t/manifest", "'sequence_number'");
    }

    @Test
    void rowIdsGoToLiveFilesThatHaveNone() {
        ManifestEntry numbered = added("b").withFile(added("b").file().withFirstRowId(5L));
        assertThat(roundTrip(3, 100L, added("a"), numbered, added("c").deletedBy(7), added("d")))
                .extracting(entry -> entry.file().firstRowId())
                .containsExactly(100L, 5L, null, 110L);
    }

    @Test
    void impossibleSplitOffsetsAreIgnored() {
        for (List<Long> offsets : List.of(List.of(4L, 100L), List.of(50L, 4L), List.of(-1L))) {
            ContentFile file = file(FileContent.DATA, FileFormat.PARQUET, offsets, ContentFile.DeleteScope.NONE);
            assertThat(roundTrip(2, null, ManifestEntry.added(7, 1, file))
                            .get(0)
                            .file()
                            .layout()
                            .splitOffsets())
                    .isEmpty();
        }
    }

    @Test
    void aManifestCutAnywhereIsRefused() {
        ManifestWriter.Written written = manifest(
                table(2),
                IntStream.range(0, 3)
                        .mapToObj(i -> added("x".repeat(40_000) + i))
                        .toList());
        byte[] bytes = written.bytes().array();
        ManifestFile manifest = written.manifest().committedAt(1);
        TableMetadata table = table(2);
        for (int length = 0; length < bytes.length; length++) {
            byte[] cut = Arrays.copyOf(bytes, length);
            assertThatThrownBy(() -> entries(table, cut, manifest))
                    .isInstanceOf(DamagedFileException.class)
                    .hasMessageContaining("/t/manifest");
        }
    }

    @Test
    void aSpecIdThatIsNoNumberIsRefused() {
        byte[] manifest = new AvroFileWriter("m", "long", Map.of("partition-spec-id", "")).finish();
        assertThatThrownBy(() -> ManifestLists.describe(manifest, "m", 1))
                .isInstanceOf(DamagedFileException.class)
                .hasMessageContaining("partition-spec-id");
    }

    @Test
    void aListThatIsCutOrNoListIsRefused() {
        ManifestWriter.Written written = manifest(table(2), List.of(added("a")));
        byte[] list = ManifestLists.write(
                "/t/list",
                2,
                SampleTables.snapshot(2, 7),
                List.of(written.manifest().committedAt(1)));
        for (byte[] bad : List.of(
                Arrays.copyOf(list, list.length - 1),
                Arrays.copyOf(list, 50),
                "{}".getBytes(UTF_8),
                written.bytes().array())) {
            assertThatThrownBy(() -> ManifestLists.read(bad, "/t/list", 7))
                    .isInstanceOf(DamagedFileException.class)
                    .hasMessageContaining("/t/list");
        }
    }

    @Test
    void noCutOfALongListGivesPartOfIt() {
        ManifestFile manifest = manifest(table(2), List.of(added("a")))
                .manifest()
                .committedAt(1)
                .movedTo("x".repeat(40_000), 1);
        byte[] list =
                ManifestLists.write("/t/list", 2, SampleTables.snapshot(2, 7), List.of(manifest, manifest, manifest));
        List<Integer> readable = new ArrayList<>();
        for (int length = 0; length <= list.length; length++) {
            try {
                readable.add(ManifestLists.read(Arrays.copyOf(list, length), "/t/list", 7)
                        .size());
            } catch (DamagedFileException refused) {
                assertThat(refused).hasMessageContaining("/t/list");
            }
        }
        assertThat(readable).as("an empty list is checked against the summary").containsExactly(0, 3);
    }
}
