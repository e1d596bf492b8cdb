package dev.serac.format.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.format.internal.manifest.FileContent;
import dev.serac.format.internal.manifest.FileFormat;
import dev.serac.format.internal.manifest.ManifestEntry;
import dev.serac.format.internal.manifest.ManifestFile;
import dev.serac.format.internal.manifest.ManifestReader;
import dev.serac.format.internal.manifest.ManifestWriter;
import dev.serac.format.internal.manifest.PackedManifest;
import dev.serac.format.internal.metadata.Partition;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metrics.Metrics;
import dev.serac.format.internal.metrics.SortedIdMap;
import dev.serac.format.internal.value.Bytes;
import dev.serac.schema.Field;
import dev.serac.schema.Transform;
import dev.serac.schema.Types;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PackedManifestTest {
    private static final int[] FIELD_IDS = {1, 2, 3, 63, 64, 300, 70_000, 2147483546};
    private static final TableMetadata TABLE =
            SampleTables.table(3, List.of(SampleTables.column(1, Types.STRING)), Transform.IDENTITY);

    private final Random random = new Random(1);

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void givesTheLiveEntriesThatWereWrittenWithTheWantedStatistics(boolean deletes) {
        List<ManifestEntry> written =
                Stream.generate(() -> entry(deletes)).limit(600).toList();
        for (IntPredicate wanted : List.<IntPredicate>of(id -> true, id -> false, id -> id == 2, id -> id % 2 == 0)) {
            for (IntPredicate kept : List.of(wanted, wanted.or(id -> id == 3))) {
                PackedManifest.Cursor cursor = pack(written, kept).open(wanted);
                for (ManifestEntry entry :
                        written.stream().filter(ManifestEntry::isLive).toList()) {
                    Metrics expected = only(entry.file().metrics(), wanted);
                    assertThat(cursor.next()).isTrue();
                    for (int id : FIELD_IDS) {
                        Field field = SampleTables.column(id, id % 2 == 0 ? Types.BINARY : Types.DOUBLE);
                        assertThat(cursor.range(field)).isEqualTo(expected.range(field));
                    }
                    assertThat(cursor.entry())
                            .isEqualTo(entry.withFile(entry.file().withMetrics(expected)));
                }
                assertThat(cursor.next()).isFalse();
            }
        }
    }

    @Test
    void knowsWhichStatisticsItLeftOut() {
        PackedManifest packed =
                pack(Stream.generate(() -> entry(false)).limit(20).toList(), id -> id == 2);
        assertThat(IntStream.of(FIELD_IDS).filter(id -> packed.covers(other -> other == id)))
                .containsExactly(2);
        assertThat(packed.covers(id -> id == 4))
                .as("the manifest has none of that field")
                .isTrue();
    }

    @Test
    void oneEntryIsReadWithAllItsStatistics() {
        List<ManifestEntry> entries =
                Stream.generate(() -> entry(false)).limit(4).toList();
        ManifestWriter.Written written = SampleTables.manifest(TABLE, entries);
        assertThat(IntStream.range(-1, 6)
                        .mapToObj(position -> ManifestReader.readOne(
                                written.bytes().array(), written.manifest(), TABLE.layout(0), position))
                        .flatMap(Optional::stream))
                .isEqualTo(entries);
    }

    @Test
    void statisticsMayComeInAnyOrder() {
        SortedIdMap.Builder<String> builder = new SortedIdMap.Builder<>();
        for (List<Integer> ids :
                List.of(List.of(1, 2), List.of(3, 1, 3), List.of(3, 1, 3), List.of(1, 2), List.of(1))) {
            Map<Integer, String> expected = new TreeMap<>();
            for (int i = 0; i < ids.size(); i++) {
                builder.put(ids.get(i), "v" + i);
                expected.put(ids.get(i), "v" + i);
            }
            assertThat(builder.drain()).isEqualTo(SortedIdMap.of(expected));
        }
    }

    private static PackedManifest pack(List<ManifestEntry> entries, IntPredicate statisticsOf) {
        ManifestWriter.Written written = SampleTables.manifest(TABLE, entries);
        ManifestFile manifest = written.manifest();
        return PackedManifest.read(written.bytes().array(), manifest, TABLE.layout(0), statisticsOf);
    }

    private ManifestEntry entry(boolean delete) {
        FileContent content =
                delete ? oneOf(FileContent.POSITION_DELETES, FileContent.EQUALITY_DELETES) : FileContent.DATA;
        boolean vector = content == FileContent.POSITION_DELETES && random.nextBoolean();
        ContentFile.DeleteScope scope = vector
                ? new ContentFile.DeleteScope(List.of(), path(), number(), number())
                : new ContentFile.DeleteScope(
                        content == FileContent.EQUALITY_DELETES ? List.of(1, 300) : List.of(),
                        delete ? oneOf(path(), null) : null,
                        null,
                        null);
        ContentFile file = new ContentFile(
                content,
                path(),
                vector ? FileFormat.PUFFIN : oneOf(FileFormat.PARQUET, FileFormat.ORC, FileFormat.AVRO),
                new Partition(0, Arrays.asList((Object) oneOf("a", "a", "ab", "", null))),
                random.nextInt(1000),
                1000 + random.nextInt(1 << 30),
                new Metrics(
                        statistics(this::number),
                        statistics(this::number),
                        statistics(this::number),
                        statistics(this::number),
                        statistics(this::bytes),
                        statistics(this::bytes)),
                new ContentFile.Layout(
                        LongStream.range(4, 4 + random.nextInt(4)).boxed().toList(),
                        oneOf(0, 900, null),
                        oneOf(bytes(), null)),
                scope,
                oneOf(number(), null));
        return new ManifestEntry(
                oneOf(ManifestEntry.Status.values()), oneOf(7L, random.nextLong()), number(), number(), file);
    }

    private String path() {
        return oneOf("", "/t/é", "/t/è", "/t/data/" + "long".repeat(40)) + oneOf("", "/" + random.nextInt(20));
    }

    private long number() {
        return random.nextLong() >>> (1 + random.nextInt(63));
    }

    private Bytes bytes() {
        byte[] bytes = new byte[oneOf(0, 4, 8, 8, 63, 64, 200)];
        random.nextBytes(bytes);
        return Bytes.wrap(bytes);
    }

    private <V> SortedIdMap<V> statistics(Supplier<V> value) {
        Map<Integer, V> map = new TreeMap<>();
        IntStream.of(FIELD_IDS).filter(id -> random.nextInt(3) == 0).forEach(id -> map.put(id, value.get()));
        return SortedIdMap.of(map);
    }

    @SafeVarargs
    private <T> T oneOf(T... choices) {
        return choices[random.nextInt(choices.length)];
    }

    private static Metrics only(Metrics all, IntPredicate ids) {
        return new Metrics(
                only(all.columnSizes(), ids),
                only(all.valueCounts(), ids),
                only(all.nullCounts(), ids),
                only(all.nanCounts(), ids),
                only(all.lowerBounds(), ids),
                only(all.upperBounds(), ids));
    }

    private static <V> SortedIdMap<V> only(SortedIdMap<V> all, IntPredicate ids) {
        Map<Integer, V> kept = all.toMap();
        kept.keySet().removeIf(id -> !ids.test(id));
        return SortedIdMap.of(kept);
    }
}
