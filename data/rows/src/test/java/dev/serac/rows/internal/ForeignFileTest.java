package dev.serac.rows.internal;

import static dev.serac.rows.internal.RowSamples.numbered;
import static dev.serac.rows.internal.RowSamples.read;
import static dev.serac.rows.internal.RowSamples.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.core.internal.storage.LocalCopy;
import dev.serac.error.UnsupportedFeatureException;
import dev.serac.format.internal.manifest.FileFormat;
import dev.serac.format.internal.schema.NameMapping;
import dev.serac.rows.internal.file.EncodedVariant;
import dev.serac.schema.Field;
import dev.serac.schema.Types;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecordBuilder;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.orc.OrcFile;
import org.apache.orc.TypeDescription;
import org.apache.orc.Writer;
import org.apache.orc.storage.ql.exec.vector.DateColumnVector;
import org.apache.orc.storage.ql.exec.vector.LongColumnVector;
import org.apache.orc.storage.ql.exec.vector.VectorizedRowBatch;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.NanoTime;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Files from writers that know nothing of Iceberg. */
class ForeignFileTest {
    private final RowFileConverter converter = new RowFileConverter();
    private Path file;

    @BeforeEach
    void nameTheFile(@TempDir Path folder) {
        file = folder.resolve("foreign");
    }

    @Test
    void readsOldParquetTimesAndUnsignedNumbers() throws IOException {
        writeParquet(
                "optional int96 old; optional int64 millis (TIMESTAMP_MILLIS); optional int32 clock (TIME_MILLIS); optional int32 u32 (UINT_32); optional int64 u64 (UINT_64);",
                row -> row.append("old", new NanoTime(1_721_426, 1000))
                        .append("millis", -1L)
                        .append("clock", 2)
                        .append("u32", -1)
                        .append("u64", -1L));
        assertThat(readInferred(FileFormat.PARQUET))
                .containsExactly(row(
                        -62_135_596_799_999_999L,
                        -1000L,
                        2000L,
                        4_294_967_295L,
                        new BigDecimal("18446744073709551615")));
        List<Field> nanos = numbered(Field.optional("old", Types.TIMESTAMPTZ_NS));
        assertThatThrownBy(() -> read(file, FileFormat.PARQUET, nanos, NameMapping.of(nanos)))
                .hasMessageContainingAll(file.toString(), "outside the range");
        assertThatThrownBy(() -> read(file, FileFormat.PARQUET, nanos)).hasMessageContaining("no field ids");
    }

    @Test
    void readsLegacyParquetListsAndMaps() throws IOException {
        writeParquet("""
                repeated int32 bare; repeated int32 none;
                optional group two (LIST) { repeated int32 x; }
                optional group structs (LIST) { repeated group array { required int32 a; } }
                optional group hive (LIST) { repeated group bag { optional int32 array_element; } }
                optional group m (MAP) { repeated group map (MAP_KEY_VALUE) { required binary k (UTF8); optional int32 v; } }
                """, row -> {
            row.append("bare", 1).append("bare", 2);
            row.addGroup("two").append("x", 3);
            row.addGroup("structs").addGroup("array").append("a", 4);
            row.addGroup("hive").addGroup("bag");
            row.addGroup("m").addGroup("map").append("k", "k").append("v", 5);
        });
        assertThat(readInferred(FileFormat.PARQUET))
                .containsExactly(row(row(1, 2), row(), row(3), row(row(4)), row((Object) null), Map.of("k", 5)));
    }

    @Test
    void readsAShreddedVariantWhoseMetadataComesLast() throws IOException {
        EncodedVariant whole = EncodedVariant.of("{\"a\":1}");
        writeParquet(
                "optional group v = 1 { optional group typed_value { required group a { optional binary value; optional int64 typed_value; } } optional binary value; required binary metadata; } optional int32 n = 2;",
                row -> {
                    Group variant = row.addGroup("v");
                    variant.addGroup("typed_value").addGroup("a").append("typed_value", 7L);
                    variant.append(
                            "metadata",
                            Binary.fromConstantByteArray(whole.metadata().array()));
                });
        assertThat(readInferred(FileFormat.PARQUET)).containsExactly(row("{\"a\":7}", null));
        assertThat(converter
                        .summarize(
                                LocalCopy.of(file),
                                FileFormat.PARQUET,
                                converter.inferFields(LocalCopy.of(file), FileFormat.PARQUET),
                                NameMapping.NONE)
                        .statistics()
                        .values())
                .hasSize(2)
                .allMatch(column -> column.size() > 0);
    }

    @Test
    void readsPlainAvroAndRefusesOnlyTheColumnsThatIcebergLacks() throws IOException {
        Schema schema = new Schema.Parser().parse("""
                {"type": "record", "name": "r", "fields": [
                  {"name": "either", "type": ["int", "string"]},
                  {"name": "at", "type": [{"type": "long", "logicalType": "timestamp-millis"}, "null"]},
                  {"name": "suit", "type": {"type": "enum", "name": "e", "symbols": ["A", "B"]}},
                  {"name": "m", "type": {"type": "map", "values": "int"}}]}""");
        try (DataFileWriter<Object> writer = new DataFileWriter<>(new GenericDatumWriter<>(schema))) {
            writer.create(schema, file.toFile())
                    .append(new GenericRecordBuilder(schema)
                            .set("either", "x")
                            .set("at", 5L)
                            .set(
                                    "suit",
                                    new GenericData.EnumSymbol(
                                            schema.getField("suit").schema(), "B"))
                            .set("m", Map.of("k", 1))
                            .build());
        }
        List<Field> fields = numbered(
                Field.optional("at", Types.TIMESTAMPTZ),
                Field.optional("suit", Types.STRING),
                Field.optional("m", Types.map(Types.STRING, Types.LONG)));
        NameMapping mapping = NameMapping.of(fields);
        assertThat(read(
                        file,
                        FileFormat.AVRO,
                        List.of(fields.get(0).withName("renamed"), fields.get(1), fields.get(2)),
                        mapping))
                .containsExactly(row(5000L, "B", Map.of("k", 1L)));
        assertThat(converter
                        .summarize(LocalCopy.of(file), FileFormat.AVRO, fields, mapping)
                        .statistics()
                        .get(1)
                        .least())
                .isEqualTo(5000L);
        assertThatThrownBy(() -> converter.inferFields(LocalCopy.of(file), FileFormat.AVRO))
                .isInstanceOf(UnsupportedFeatureException.class)
                .hasMessageContainingAll("'either'", "union");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void onlyAnImportConvertsTheOldCalendarOfOrc(boolean proleptic) throws IOException {
        TypeDescription schema = TypeDescription.fromString("struct<day:date,small:tinyint>");
        int day = (int) LocalDate.of(1200, 1, 1).toEpochDay();
        VectorizedRowBatch batch = schema.createRowBatch();
        ((DateColumnVector) batch.cols[0]).setUsingProlepticCalendar(true).vector[0] = day;
        ((LongColumnVector) batch.cols[1]).vector[0] = -3;
        batch.size = 1;
        try (RawLocalFileSystem system = new RawLocalFileSystem()) {
            system.initialize(file.toUri(), new Configuration(false));
            try (Writer writer = OrcFile.createWriter(
                    new org.apache.hadoop.fs.Path(file.toUri()),
                    OrcFile.writerOptions(system.getConf())
                            .fileSystem(system)
                            .setSchema(schema)
                            .setProlepticGregorian(proleptic))) {
                writer.addRowBatch(batch);
            }
        }
        // Seven days lay between the calendars then. A table's file is read as it is stored, as in other engines.
        assertThat(readInferred(FileFormat.ORC)).containsExactly(row(proleptic ? day : day + 7, -3));

        Path original = Files.move(file, file.resolveSibling("original"));
        converter.toParquetForImport(
                LocalCopy.of(original),
                FileFormat.ORC,
                converter.inferFieldsForImport(LocalCopy.of(original), FileFormat.ORC),
                file);
        assertThat(readInferred(FileFormat.PARQUET)).containsExactly(row(day, -3));
    }

    private List<List<Object>> readInferred(FileFormat format) {
        List<Field> fields =
                numbered(converter.inferFields(LocalCopy.of(file), format).toArray(Field[]::new));
        return read(file, format, fields, NameMapping.of(fields));
    }

    private void writeParquet(String columns, Consumer<Group> fill) throws IOException {
        MessageType schema = MessageTypeParser.parseMessageType("message m { " + columns + " }");
        try (ParquetWriter<Group> writer = ExampleParquetWriter.builder(new LocalOutputFile(file))
                .withType(schema)
                .build()) {
            Group row = new SimpleGroup(schema);
            fill.accept(row);
            writer.write(row);
        }
    }
}
