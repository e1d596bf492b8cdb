package dev.serac.interop.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.error.SeracException;
import dev.serac.format.internal.expr.Condition;
import dev.serac.format.internal.expr.Expr;
import dev.serac.format.internal.manifest.FileFormat;
import dev.serac.format.internal.value.Bytes;
import dev.serac.format.internal.value.Values;
import dev.serac.schema.Field;
import dev.serac.schema.Type;
import dev.serac.schema.Types;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Every type in every file format, written by one of Serac and Apache Iceberg and read by the other. */
class TypeMatrixTest {
    /** The cells where Apache Iceberg cannot write, or cannot read back what it wrote. */
    private static final Set<String> BEYOND_THE_REFERENCE = Set.of(
            "nested unknown in PARQUET",
            "nested unknown in ORC",
            "variant in ORC",
            "nested variant in ORC",
            "geometry in ORC",
            "nested geometry in ORC",
            "geometry(srid:3857) in ORC",
            "nested geometry(srid:3857) in ORC",
            "geography in ORC",
            "nested geography in ORC",
            "geography(srid:4269, karney) in ORC",
            "nested geography(srid:4269, karney) in ORC");

    /** The cells that an engine of ours reads, but refuses to write. */
    private static final Map<EngineUnderTest, Set<String>> REFUSED = Map.of(
            EngineUnderTest.ROWS,
            Set.of(),
            EngineUnderTest.DUCKDB,
            Set.of("nested unknown in PARQUET", "nested unknown in ORC", "nested unknown in AVRO"));

    private static final Map<Type, List<Object>> VALUES = values();

    @TempDir
    Path warehouse;

    /** @param nested whether the type lies in a struct, a list and a map, or is a column's own */
    record Cell(Type type, FileFormat format, boolean nested) {
        List<Field> columns() {
            Type column = nested
                    ? Types.struct(
                            Field.optional("inner", type),
                            Field.optional("list", Types.list(type)),
                            Field.optional("map", Types.map(Types.STRING, type)))
                    : type;
            return List.of(Field.required("id", Types.INT), Field.optional("v", column));
        }

        /** One row for each value, and then those with nulls. */
        List<List<Object>> rows() {
            List<Object> cells = new ArrayList<>();
            for (Object value : VALUES.get(type)) {
                cells.add(nested ? Arrays.asList(value, Arrays.asList(value, null), Map.of("k", value)) : value);
            }
            cells.add(null);
            if (nested) {
                cells.add(Arrays.asList(null, List.of(), Collections.singletonMap("k", null)));
            }
            return IntStream.range(0, cells.size())
                    .mapToObj(i -> Arrays.asList(i, cells.get(i)))
                    .toList();
        }

        Map<String, String> properties() {
            return Map.of("format-version", "3", "write.format.default", format.extension());
        }

        /** The values to look for, which are at their place in {@link #rows}. */
        List<Object> lookups() {
            return nested || type.kind() == Type.Kind.VARIANT || Values.isShape(type) ? List.of() : VALUES.get(type);
        }

        @Override
        public String toString() {
            return (nested ? "nested " : "") + type + " in " + format;
        }
    }

    static Stream<Cell> cells() {
        return VALUES.keySet().stream()
                .flatMap(type -> Stream.of(FileFormat.PARQUET, FileFormat.ORC, FileFormat.AVRO)
                        .flatMap(format -> Stream.of(new Cell(type, format, false), new Cell(type, format, true))));
    }

    static Stream<Arguments> shared() {
        return cellsWhere((engine, cell) -> !BEYOND_THE_REFERENCE.contains(cell));
    }

    /** Apache Iceberg cannot write a variant to ORC, but it reads one. */
    static Stream<Arguments> readableByTheReference() {
        return cellsWhere((engine, cell) -> !REFUSED.get(engine).contains(cell)
                && (!BEYOND_THE_REFERENCE.contains(cell) || cell.equals("variant in ORC")));
    }

    static Stream<Arguments> oursAlone() {
        return cellsWhere((engine, cell) -> !REFUSED.get(engine).contains(cell) && BEYOND_THE_REFERENCE.contains(cell));
    }

    static Stream<Arguments> refused() {
        return cellsWhere((engine, cell) -> REFUSED.get(engine).contains(cell));
    }

    private static Stream<Arguments> cellsWhere(BiPredicate<EngineUnderTest, String> test) {
        return Arrays.stream(EngineUnderTest.values())
                .flatMap(engine -> cells().filter(cell -> test.test(engine, cell.toString()))
                        .map(cell -> Arguments.of(engine, cell)));
    }

    @Test
    void coversEveryType() {
        assertThat(VALUES.keySet().stream().map(Type::kind).distinct()).hasSize(Type.Kind.values().length - 3);
        assertThat(cells().map(Cell::toString)).containsAll(BEYOND_THE_REFERENCE);
    }

    @ParameterizedTest
    @MethodSource("readableByTheReference")
    void theReferenceReadsWhatWeWrite(EngineUnderTest engine, Cell cell) throws Exception {
        List<List<Object>> rows = cell.rows();
        try (SeracSide serac = new SeracSide(warehouse, engine)) {
            serac.create(cell.columns(), List.of(), cell.properties());
            serac.append(rows.subList(0, 1));
            serac.append(rows.subList(1, rows.size()));
        }
        try (ReferenceSide reference = new ReferenceSide(warehouse)) {
            assertThat(reference.read(Expressions.alwaysTrue()))
                    .as("%s", cell)
                    .containsExactlyInAnyOrderElementsOf(rows);
            for (int i = 0; i < cell.lookups().size(); i++) {
                Expression filter = equalTo(cell.type(), cell.lookups().get(i));
                assertThat(reference.dataFiles(filter))
                        .as("%s, files for %s", cell, filter)
                        .hasSize(1);
                List<List<Object>> found = reference.read(filter);
                if (!(found.isEmpty() && cell.format() == FileFormat.ORC && referenceMissesItsOwn(cell, filter))) {
                    assertThat(found).as("%s, %s", cell, filter).containsExactly(rows.get(i));
                }
            }
        }
    }

    @ParameterizedTest
    @MethodSource("shared")
    void weReadWhatTheReferenceWrites(EngineUnderTest engine, Cell cell) throws Exception {
        try (ReferenceSide reference = new ReferenceSide(warehouse)) {
            reference.create(cell.columns(), null, cell.properties());
            reference.append(cell.rows());
        }
        try (SeracSide serac = new SeracSide(warehouse, engine)) {
            assertThat(serac.read(Expr.TRUE)).as("%s", cell).containsExactlyInAnyOrderElementsOf(cell.rows());
            for (int i = 0; i < cell.lookups().size(); i++) {
                Expr filter = Condition.of(
                        serac.table().schema().columns().get(1),
                        Condition.Op.IN,
                        cell.lookups().get(i));
                assertThat(serac.read(filter))
                        .as("%s, %s", cell, filter)
                        .containsExactly(cell.rows().get(i));
            }
        }
    }

    @ParameterizedTest
    @MethodSource("oursAlone")
    void onlyWeReadBackWhatWeWrite(EngineUnderTest engine, Cell cell, @TempDir Path elsewhere) throws Exception {
        try (ReferenceSide reference = new ReferenceSide(elsewhere)) {
            assertThatThrownBy(
                            () -> {
                                reference.create(cell.columns(), null, cell.properties());
                                reference.append(cell.rows());
                                assertThat(reference.read(Expressions.alwaysTrue()))
                                        .isEqualTo(cell.rows());
                            },
                            "%s",
                            cell)
                    .isInstanceOfAny(RuntimeException.class, AssertionError.class);
        }
        try (SeracSide serac = new SeracSide(warehouse, engine)) {
            serac.create(cell.columns(), List.of(), cell.properties());
            serac.append(cell.rows());
            assertThat(serac.read(Expr.TRUE)).as("%s", cell).containsExactlyInAnyOrderElementsOf(cell.rows());
        }
    }

    @ParameterizedTest
    @MethodSource("refused")
    void aRefusedWriteAddsNothing(EngineUnderTest engine, Cell cell) throws Exception {
        try (SeracSide serac = new SeracSide(warehouse, engine)) {
            serac.create(cell.columns(), List.of(), cell.properties());
            assertThatThrownBy(() -> serac.append(cell.rows())).isInstanceOf(SeracException.class);
            assertThat(serac.read(Expr.TRUE)).isEmpty();
        }
    }

    /** Inside an ORC file its filter skips rows wrongly, for days before 1582 and for text that UTF-16 orders otherwise. */
    private boolean referenceMissesItsOwn(Cell cell, Expression filter) throws IOException {
        try (ReferenceSide twin = new ReferenceSide(Files.createTempDirectory(warehouse, "twin"))) {
            twin.create(cell.columns(), null, cell.properties());
            twin.append(cell.rows().subList(0, 1));
            twin.append(cell.rows().subList(1, cell.rows().size()));
            return twin.read(filter).isEmpty();
        }
    }

    private static Expression equalTo(Type type, Object value) {
        if (Values.isNaN(value)) {
            return Expressions.isNaN("v");
        }
        if (Values.isNanos(type)) {
            return Expressions.equal("v", Values.text(type, value));
        }
        return Expressions.equal("v", value instanceof Bytes bytes ? ByteBuffer.wrap(bytes.array()) : value);
    }

    /** The first of each type's values lies outside the range of the others, so that bounds tell their files apart. */
    private static Map<Type, List<Object>> values() {
        Map<Type, List<Object>> values = new LinkedHashMap<>();
        List<Object> micros = List.of(
                -62_135_596_800_000_000L,
                -12_219_724_799_999_999L,
                -1_500_001L,
                0L,
                1_710_037_800_123_456L,
                253_402_300_799_999_999L);
        List<Object> nanos = List.of(-9_000_000_000_000_000_001L, -1_500_000_001L, 0L, 1_710_037_800_123_456_789L);
        List<Object> shapes = List.of(
                Bytes.fromHex("0101000000000000000000f03f0000000000000040"), Bytes.fromHex("010700000000000000"));
        values.put(Types.UNKNOWN, List.of());
        values.put(Types.BOOLEAN, List.of(false, true));
        values.put(Types.INT, List.of(Integer.MIN_VALUE, 0, Integer.MAX_VALUE));
        values.put(Types.LONG, List.of(Long.MIN_VALUE, 0L, Long.MAX_VALUE));
        values.put(Types.FLOAT, List.of(Float.NEGATIVE_INFINITY, -0f, 1.1f, Float.NaN));
        values.put(Types.DOUBLE, List.of(Double.NEGATIVE_INFINITY, -0d, 1.1, Double.NaN));
        for (int digits : new int[] {9, 18, 20, 38}) {
            BigDecimal most = new BigDecimal(new BigInteger("9".repeat(digits)), 2);
            values.put(
                    Types.decimal(digits, 2),
                    List.of(most.negate(), new BigDecimal("-1.28"), new BigDecimal("10.00"), most));
        }
        values.put(Types.DATE, List.of(-719_162, -141_432, -1, 2_932_896));
        values.put(Types.TIME, List.of(0L, 1L, 86_399_999_999L));
        values.put(Types.TIMESTAMP, micros);
        values.put(Types.TIMESTAMPTZ, micros);
        values.put(Types.TIMESTAMP_NS, nanos);
        values.put(Types.TIMESTAMPTZ_NS, nanos);
        values.put(Types.STRING, List.of("", "a", "\uFFFD", "😀".repeat(20)));
        values.put(Types.UUID, List.of(new UUID(5, 1), new UUID(0x10L << 56, 2), new UUID(0x70L << 56, -1)));
        values.put(Types.fixed(3), List.of(Bytes.fromHex("000000"), Bytes.fromHex("7f0000"), Bytes.fromHex("ff0080")));
        values.put(Types.BINARY, List.of(Bytes.fromHex(""), Bytes.fromHex("01"), Bytes.fromHex("ff".repeat(20))));
        values.put(Types.VARIANT, List.of("1", "\"é\"", "{\"a\":[1,5000000000,1.25,null,{}],\"b\":true}"));
        values.put(Types.GEOMETRY, shapes);
        values.put(new Type.Geometry("srid:3857"), shapes);
        values.put(Types.GEOGRAPHY, shapes);
        values.put(new Type.Geography("srid:4269", "karney"), shapes);
        return values;
    }
}
