package dev.serac.interop.files;

import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.format.internal.expr.Condition;
import dev.serac.format.internal.expr.Expr;
import dev.serac.format.internal.manifest.FileFormat;
import dev.serac.schema.Field;
import dev.serac.schema.Term;
import dev.serac.schema.Types;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetWriter;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.parquet.Parquet;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Deletes, partitions and codecs in a table that Serac and Apache Iceberg both change. */
@ParameterizedClass
@MethodSource("enginesAndFormats")
class SharedTableTest {
    private static final List<Field> COLUMNS =
            List.of(Field.required("id", Types.INT), Field.optional("the name", Types.STRING));
    private static final List<List<Object>> ROWS = List.of(row(0, "a"), row(1, "b"), row(2, null), row(3, "c"));

    private final EngineUnderTest engine;
    private final FileFormat format;
    private Path warehouse;
    private SeracSide serac;
    private ReferenceSide reference;

    SharedTableTest(EngineUnderTest engine, FileFormat format) {
        this.engine = engine;
        this.format = format;
    }

    static Stream<Arguments> enginesAndFormats() {
        return Arrays.stream(EngineUnderTest.values())
                .flatMap(engine -> Stream.of(FileFormat.PARQUET, FileFormat.ORC, FileFormat.AVRO)
                        .map(format -> Arguments.of(engine, format)));
    }

    @BeforeEach
    void open(@TempDir Path folder) {
        warehouse = folder;
        reference = new ReferenceSide(folder);
        serac = new SeracSide(folder, engine);
    }

    @AfterEach
    void close() throws Exception {
        reference.close();
        serac.close();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void bothAppendToAPartitionedTable(int version) throws IOException {
        serac.create(COLUMNS, List.of(Term.identity("the name"), Term.bucket(4, "id")), properties(version));
        serac.append(ROWS.subList(0, 3));
        reference.append(ROWS.subList(3, 4));
        serac.append(List.of(row(4, "x/y")));
        bothRead(Stream.concat(ROWS.stream(), Stream.of(row(4, "x/y"))).toList());
        assertThat(reference.read(Expressions.equal("id", 1))).containsExactly(ROWS.get(1));
        assertThat(reference.read(Expressions.isNull("the name"))).containsExactly(ROWS.get(2));
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void ourDeletesHideTheirRows(int version) throws IOException {
        reference.create(COLUMNS, null, properties(version));
        reference.append(ROWS);
        reference.append(ROWS);
        serac.deletePosition(0);
        serac.deletePosition(3);
        bothRead(List.of(ROWS.get(1), ROWS.get(2), ROWS.get(1), ROWS.get(2)));
        serac.deleteKeys(List.of(2), List.of(row((Object) null), row("z")));
        reference.append(ROWS.subList(2, 3));
        bothRead(List.of(ROWS.get(1), ROWS.get(1), ROWS.get(2)));
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void theirDeletesHideOurRows(int version) throws IOException {
        serac.create(COLUMNS, List.of(), properties(version));
        serac.append(ROWS);
        reference.deletePosition(1, version == 3);
        bothRead(List.of(ROWS.get(0), ROWS.get(2), ROWS.get(3)));
        reference.deleteKeys(2, List.of(row((Object) null), row("a")));
        serac.append(ROWS.subList(0, 1));
        bothRead(List.of(ROWS.get(3), ROWS.get(0)));
    }

    @Test
    void ourVectorAbsorbsTheirPositionDeletesAfterAnUpgrade() throws IOException {
        serac.create(COLUMNS, List.of(), properties(2));
        serac.append(ROWS);
        reference.deletePosition(1, false);
        reference.table().updateProperties().set("format-version", "3").commit();
        serac.deletePosition(2);
        bothRead(List.of(ROWS.get(0), ROWS.get(3)));
    }

    @Test
    void bothReadEachCodecOfTheOther() throws IOException {
        serac.create(COLUMNS, List.of(), properties(2));
        List<List<Object>> all = new ArrayList<>();
        for (String codec : switch (format) {
            case PARQUET -> List.of("zstd", "gzip", "snappy", "lz4_raw", "uncompressed");
            case ORC -> List.of("zlib", "zstd", "lz4", "lzo", "snappy", "none");
            default -> List.of("gzip", "zstd", "snappy", "uncompressed");
        }) {
            reference
                    .table()
                    .updateProperties()
                    .set("write." + format.extension() + ".compression-codec", codec)
                    .commit();
            List<List<Object>> rows = IntStream.range(0, 40)
                    .mapToObj(n -> row(n, codec.repeat(9) + n))
                    .toList();
            serac.append(rows.subList(0, 20));
            reference.append(rows.subList(20, 40));
            all.addAll(rows);
        }
        bothRead(all);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void bothFindUuidsThatSignedAndUnsignedOrdersDisagreeOn(boolean partitioned) throws IOException {
        serac.create(
                List.of(Field.optional("id", Types.UUID)),
                partitioned ? List.of(Term.identity("id")) : List.of(),
                properties(2));
        List<UUID> heads = List.of(new UUID(0x10L << 56, 1), new UUID(0xf0L << 56, 1));
        List<UUID> tails = List.of(new UUID(5, 1), new UUID(5, -1));
        for (List<UUID> ids : List.of(heads, tails)) {
            serac.append(ids.stream().map(id -> row(id)).toList());
            for (UUID id : ids) {
                assertThat(reference.dataFiles(Expressions.equal("id", id))).isNotEmpty();
                assertThat(serac.read(
                                Condition.of(serac.table().schema().columns().get(0), Condition.Op.IN, id)))
                        .containsExactly(row(id));
            }
            reference
                    .table()
                    .newDelete()
                    .deleteFromRowFilter(Expressions.alwaysTrue())
                    .commit();
        }
    }

    @Test
    void weReadTheirShreddedVariants() throws IOException {
        reference.create(List.of(Field.optional("v", Types.VARIANT)), null, properties(3));
        List<List<Object>> rows = List.of(
                row("{\"a\":1,\"b\":[\"x\"]}"),
                row("{\"a\":\"other\",\"b\":[2,\"y\"],\"c\":1.25}"),
                row("{}"),
                row("7"),
                row((Object) null));
        var shredding = MessageTypeParser.parseMessageType("""
                message m { optional group typed_value {
                  required group a { optional binary value; optional int64 typed_value; }
                  required group b { optional binary value; optional group typed_value (LIST) { repeated group list {
                    required group element { optional binary value; optional binary typed_value (STRING); } } } } } }
                """).getType(0);
        Table table = reference.table();
        DataWriter<Record> writer = Parquet.writeData(table.io()
                        .newOutputFile(warehouse.resolve("shredded.parquet").toString()))
                .forTable(table)
                .variantShreddingFunc((id, name) -> shredding)
                .createWriterFunc(GenericParquetWriter::create)
                .build();
        try (writer) {
            rows.forEach(
                    row -> writer.write(ReferenceValues.record(table.schema().asStruct(), row)));
        }
        table.newAppend().appendFile(writer.toDataFile()).commit();
        bothRead(rows);
    }

    private void bothRead(List<List<Object>> expected) throws IOException {
        assertThat(reference.read(Expressions.alwaysTrue()))
                .as("Apache Iceberg")
                .containsExactlyInAnyOrderElementsOf(expected);
        assertThat(serac.read(Expr.TRUE)).as("Serac").containsExactlyInAnyOrderElementsOf(expected);
    }

    private Map<String, String> properties(int version) {
        return Map.of("format-version", String.valueOf(version), "write.format.default", format.extension());
    }

    private static List<Object> row(Object... values) {
        return Arrays.asList(values);
    }
}
