package dev.serac.rows.internal;

import static dev.serac.rows.internal.RowSamples.field;
import static dev.serac.rows.internal.RowSamples.numbered;
import static dev.serac.rows.internal.RowSamples.read;
import static dev.serac.rows.internal.RowSamples.row;
import static dev.serac.rows.internal.RowSamples.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.core.internal.data.FileSummary;
import dev.serac.error.DamagedFileException;
import dev.serac.error.InvalidInputException;
import dev.serac.error.NotFoundException;
import dev.serac.format.internal.manifest.FileFormat;
import dev.serac.format.internal.metrics.ColumnStats;
import dev.serac.format.internal.value.BoundingBox;
import dev.serac.format.internal.value.Bytes;
import dev.serac.format.internal.value.Values;
import dev.serac.schema.Field;
import dev.serac.schema.Type;
import dev.serac.schema.Types;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TimeZone;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.FieldSource;

@ParameterizedClass
@FieldSource("dev.serac.rows.internal.RowSamples#FORMATS")
class RowFileTest {
    private final FileFormat format;
    private Path file;

    RowFileTest(FileFormat format) {
        this.format = format;
    }

    @BeforeEach
    void nameTheFile(@TempDir Path folder) {
        file = folder.resolve("a b%20#[1]");
    }

    @Test
    void keepsEdgeValuesAtEveryNesting() {
        RowSamples.edgeValues().forEach((type, values) -> {
            List<Field> fields = numbered(
                    Field.required("required", type),
                    Field.optional("optional", type),
                    Field.optional("struct", Types.struct(Field.required("inner", type))),
                    Field.optional("lists", Types.list(Types.list(type))),
                    Field.optional("map", Types.map(type, Types.struct(Field.optional("v", type)))));
            List<List<Object>> rows = new ArrayList<>();
            for (Object value : values) {
                rows.add(row(value, value, row(value), row(row(value, null), null, row()), Map.of(value, row(value))));
                rows.add(row(value, null, null, null, null));
                rows.add(row(value, null, null, row(), Collections.singletonMap(value, null)));
            }
            write(file, format, fields, Map.of(), rows);
            assertThat(read(file, format, fields)).as("%s", type).isEqualTo(rows);
        });
        assertThat(file.getParent().toFile().list()).hasSize(1);
    }

    @Test
    void keepsTheSignOfZerosThatStandAlone() {
        List<Field> fields = numbered(Field.required("f", Types.FLOAT), Field.required("d", Types.DOUBLE));
        List<List<Object>> rows = List.of(row(0f, -0d), row(-0f, 0d), row(0f, 0d));
        write(file, format, fields, Map.of(), rows);
        assertThat(read(file, format, fields)).isEqualTo(rows);
    }

    @Test
    void keepsManyRandomNestedRows() {
        List<Field> fields = numbered(Field.optional(
                "l", Types.list(Types.struct(Field.optional("m", Types.map(Types.STRING, Types.list(Types.LONG)))))));
        Random random = new Random(7);
        List<List<Object>> rows = Stream.generate(() -> row(randomValue(fields.get(0), random)))
                .limit(5000)
                .toList();
        FileSummary summary = write(
                file,
                format,
                fields,
                Map.of("write.parquet.row-group-size-bytes", "30000", "write.orc.stripe-size-bytes", "30000"),
                rows);
        assertThat(read(file, format, fields)).isEqualTo(rows);
        assertThat(read(file, format, List.of())).hasSize(5000);
        assertThat(summary.splitOffsets().size() > 1).isEqualTo(format != FileFormat.AVRO);
    }

    private static Object randomValue(Field field, Random random) {
        List<Field> children = field.type().children();
        if (!field.required() && random.nextInt(5) == 0) {
            return null;
        }
        return switch (field.type().kind()) {
            case STRUCT -> row(randomValue(children.get(0), random));
            case LIST ->
                Stream.generate(() -> randomValue(children.get(0), random))
                        .limit(random.nextInt(6))
                        .toList();
            case MAP -> Collections.singletonMap("k" + random.nextInt(9), randomValue(children.get(1), random));
            default -> random.nextLong();
        };
    }

    @Test
    void ignoresTheTimeZone() {
        List<Field> fields = numbered(
                Field.optional("local", Types.TIMESTAMP),
                Field.optional("zoned", Types.TIMESTAMPTZ),
                Field.optional("day", Types.DATE));
        long skippedInNewYork = LocalDateTime.parse("2024-03-10T02:30").toEpochSecond(ZoneOffset.UTC) * 1_000_000;
        List<List<Object>> rows = List.of(row(skippedInNewYork, skippedInNewYork, -200_000));
        TimeZone before = TimeZone.getDefault();
        try {
            TimeZone.setDefault(TimeZone.getTimeZone("America/New_York"));
            write(file, format, fields, Map.of(), rows);
            TimeZone.setDefault(TimeZone.getTimeZone("Pacific/Apia"));
            assertThat(read(file, format, fields)).isEqualTo(rows);
        } finally {
            TimeZone.setDefault(before);
        }
    }

    @Test
    void keepsOddNamesApart() {
        List<String> names = List.of("a b", "a_x20b", "1st", "a.b", "`", "a`b", "a`c", "Ü😀", "x", "X", "a,b:<c>");
        List<Field> fields = numbered(
                names.stream().map(name -> Field.optional(name, Types.STRING)).toArray(Field[]::new));
        write(file, format, fields, Map.of(), List.of(row(names.toArray())));
        assertThat(read(file, format, fields)).containsExactly(row(names.toArray()));
    }

    @Test
    void unknownIsNullEvenAfterPromotion() {
        Function<Type, List<Field>> schema = type -> numbered(
                Field.optional("u", type),
                Field.optional("s", Types.struct(Field.optional("u", type))),
                Field.optional("l", Types.list(type)),
                Field.optional("m", Types.map(Types.INT, type)));
        List<List<Object>> rows = List.of(
                row(null, row((Object) null), row(null, null), Collections.singletonMap(1, null)),
                row(null, null, null, null));
        write(file, format, schema.apply(Types.UNKNOWN), Map.of(), rows);
        assertThat(read(file, format, schema.apply(Types.UNKNOWN))).isEqualTo(rows);
        assertThat(read(file, format, schema.apply(Types.STRING))).isEqualTo(rows);
    }

    @Test
    void projectsByIdWithPromotionsAndDefaults() {
        write(
                file,
                format,
                List.of(
                        field(1, "n", Types.INT),
                        field(2, "s", Types.struct(field(3, "f", Types.FLOAT), field(4, "c", Types.STRING))),
                        field(5, "day", Types.DATE),
                        field(6, "l", new Type.ListOf(field(7, "element", Types.struct(field(8, "gone", Types.INT))))),
                        field(9, "d", Types.decimal(5, 2))),
                Map.of(),
                List.of(
                        row(1, row(1.5f, "old"), 1, row(row(5), null), new BigDecimal("1.20")),
                        row(null, null, null, null, null)));
        List<Field> evolved = List.of(
                field(2, "renamed", Types.struct(field(10, "c", Types.STRING), field(3, "g", Types.DOUBLE))),
                field(1, "n", Types.LONG),
                field(5, "day", Types.TIMESTAMP),
                field(
                        6,
                        "l",
                        new Type.ListOf(field(
                                7,
                                "element",
                                Types.struct(field(11, "new", Types.INT).withDefault(7))))),
                field(12, "region", Types.STRING).withDefault("eu"),
                field(9, "d", Types.decimal(30, 2)));
        assertThat(read(file, format, evolved))
                .containsExactly(
                        row(row(null, 1.5), 1L, Values.MICROS_PER_DAY, row(row(7), null), "eu", new BigDecimal("1.20")),
                        row(null, null, null, null, "eu", null));
        assertThatThrownBy(() -> read(file, format, List.of(field(1, "n", Types.STRING))))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContainingAll("'n'", file.toString());
        assertThatThrownBy(() ->
                        read(file, format, List.of(field(20, "must", Types.INT).withRequired(true))))
                .hasMessageContaining("required column 'must'");
    }

    @Test
    void gathersStatistics() {
        List<Field> fields = numbered(
                Field.optional("s", Types.struct(Field.required("d", Types.DOUBLE))),
                Field.optional("v", Types.VARIANT),
                Field.optional("g", Types.GEOMETRY));
        Map<Integer, ColumnStats> stats = write(
                        file,
                        format,
                        fields,
                        Map.of(),
                        List.of(
                                row(row(Double.NaN), "1", RowSamples.wkb("LINESTRING (1 9, 3 -2)")),
                                row(row(3.0), null, null),
                                row(null, null, null),
                                row(row(-1.0), null, null)))
                .statistics();
        assertThat(stats.get(4)).isEqualTo(new ColumnStats(stats.get(4).size(), 4L, 1L, 1L, -1.0, 3.0));
        assertThat(stats.get(2)).isEqualTo(new ColumnStats(stats.get(2).size(), 4L, 3L, null, null, null));
        assertThat(stats.get(3).least()).isEqualTo(new BoundingBox(1, -2, 3, 9));
        assertThat(stats.values())
                .allMatch(column -> format == FileFormat.AVRO ? column.size() == null : column.size() > 0);
    }

    @Test
    void refusesValuesThatDoNotFitAndLeavesNoFile() {
        Map<Type, Object> failures = new HashMap<>(Map.of(
                Types.fixed(2),
                Bytes.fromHex("00"),
                Types.GEOMETRY,
                Bytes.fromHex("0102"),
                Types.GEOGRAPHY,
                Bytes.fromHex("0102000000ffffff7f"),
                Types.decimal(2, 1),
                new BigDecimal("10.0"),
                Types.VARIANT,
                "{"));
        failures.put(Types.INT, null);
        if (format == FileFormat.ORC) {
            failures.put(Types.TIMESTAMP, -1L);
        }
        failures.forEach((type, value) -> {
            List<Field> fields = numbered(Field.optional("s", Types.struct(Field.required("culprit", type))));
            assertThatThrownBy(() -> write(file, format, fields, Map.of(), List.of(row(row(value)))))
                    .isInstanceOf(InvalidInputException.class)
                    .hasMessageContaining("culprit");
            assertThat(file).doesNotExist();
        });
    }

    @Test
    void namesAFileThatIsCutShortOrMissing() throws IOException {
        List<Field> fields = numbered(Field.optional("n", Types.INT));
        assertThatThrownBy(() -> read(file, format, fields))
                .isInstanceOf(NotFoundException.class)
                .hasMessageContaining(file.toString());
        write(
                file,
                format,
                fields,
                Map.of(),
                IntStream.range(0, 5000).mapToObj(n -> row(n * 7919)).toList());
        byte[] whole = Files.readAllBytes(file);
        for (int length : new int[] {0, 3, 20, whole.length / 2, whole.length - 1}) {
            Files.write(file, Arrays.copyOf(whole, length));
            assertThatThrownBy(() -> read(file, format, fields))
                    .as("%d bytes", length)
                    .isInstanceOf(DamagedFileException.class)
                    .hasMessageContaining(file.toString());
        }
    }

    @Test
    void compressesWithEveryCodec() throws IOException {
        List<String> codecs = switch (format) {
            case PARQUET -> List.of("uncompressed", "zstd", "gzip", "snappy", "lz4", "lz4_raw");
            case ORC -> List.of("none", "zlib", "zstd", "lz4", "lzo", "snappy");
            default -> List.of("uncompressed", "gzip", "zstd", "snappy");
        };
        List<Field> fields = numbered(Field.optional("s", Types.STRING), Field.optional("empty", Types.INT));
        List<List<Object>> rows = IntStream.range(0, 500)
                .mapToObj(n -> row(n + "again ".repeat(30), null))
                .toList();
        for (String codec : codecs) {
            for (String pages : List.of("v1", "v2")) {
                write(
                        file,
                        format,
                        fields,
                        Map.of(
                                "write." + format.extension() + ".compression-codec",
                                codec,
                                "write.parquet.page-version",
                                pages),
                        rows);
                assertThat(read(file, format, fields)).as(codec).isEqualTo(rows);
                assertThat(Files.size(file) > 50_000).as(codec).isEqualTo(codec.equals(codecs.get(0)));
            }
        }
    }
}
