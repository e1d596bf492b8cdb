package dev.serac.arrow;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.Result;
import dev.serac.Serac;
import dev.serac.Session;
import dev.serac.Table;
import dev.serac.data.Row;
import dev.serac.engine.internal.arrow.ArrowOutput;
import dev.serac.error.ErrorCode;
import dev.serac.error.SeracException;
import dev.serac.schema.Field;
import dev.serac.schema.Schema;
import dev.serac.schema.Type;
import dev.serac.schema.Types;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.IntervalDayVector;
import org.apache.arrow.vector.TimeSecVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.complex.FixedSizeListVector;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SeracArrowTest {
    private static final String FAILS_LATE = "SELECT id, 1 / (id - 999999) AS share FROM range(1000000)";
    private static final byte[] POINT = HexFormat.of().parseHex("0101000000000000000000f03f0000000000000040");
    private static final LocalDateTime TIME = LocalDateTime.parse("1969-12-31T23:59:59.999999");

    /** @param shown how Arrow prints the value */
    private record Sample(Type type, Object value, String arrowType, String shown) {}

    private static final List<Sample> SAMPLES = List.of(
            new Sample(Types.BOOLEAN, true, "Bool", "true"),
            new Sample(Types.INT, -1, "Int(32, true)", "-1"),
            new Sample(Types.LONG, Long.MIN_VALUE, "Int(64, true)", "-9223372036854775808"),
            new Sample(Types.FLOAT, 0.1f, "FloatingPoint(SINGLE)", "0.1"),
            new Sample(Types.DOUBLE, -0.0, "FloatingPoint(DOUBLE)", "-0.0"),
            new Sample(Types.decimal(9, 2), new BigDecimal("-1.50"), "Decimal(9, 2, 128)", "-1.50"),
            new Sample(
                    Types.decimal(38, 1),
                    new BigDecimal("-123456789012345678901.5"),
                    "Decimal(38, 1, 128)",
                    "-123456789012345678901.5"),
            new Sample(Types.DATE, LocalDate.of(1969, 12, 30), "Date(DAY)", "-2"),
            new Sample(Types.TIME, LocalTime.of(0, 0, 1), "Time(MICROSECOND, 64)", "1000000"),
            new Sample(Types.TIMESTAMP, TIME, "Timestamp(MICROSECOND, null)", "1969-12-31T23:59:59.999999"),
            new Sample(Types.TIMESTAMPTZ, TIME.atOffset(ZoneOffset.UTC), "Timestamp(MICROSECOND, UTC)", "-1"),
            new Sample(
                    Types.TIMESTAMP_NS,
                    TIME.plusNanos(1),
                    "Timestamp(NANOSECOND, null)",
                    "1969-12-31T23:59:59.999999001"),
            new Sample(
                    Types.TIMESTAMPTZ_NS,
                    TIME.plusNanos(1).atOffset(ZoneOffset.UTC),
                    "Timestamp(NANOSECOND, UTC)",
                    "-999"),
            new Sample(Types.STRING, "a long café 🧊", "Utf8", "a long café 🧊"),
            new Sample(
                    Types.UUID,
                    new UUID(0xF0L << 56, 1),
                    "FixedSizeBinary(16) arrow.uuid",
                    "f0000000000000000000000000000001"),
            new Sample(Types.fixed(2), new byte[] {0, -1}, "FixedSizeBinary(2)", "00ff"),
            new Sample(Types.BINARY, new byte[] {-1}, "Binary", "ff"),
            new Sample(Types.VARIANT, "{\"a\":[1,null]}", "Utf8 arrow.json", "{\"a\":[1,null]}"),
            new Sample(
                    Types.GEOMETRY, POINT, "Binary geoarrow.wkb", HexFormat.of().formatHex(POINT)),
            new Sample(
                    Types.GEOGRAPHY,
                    POINT,
                    "Binary geoarrow.wkb",
                    HexFormat.of().formatHex(POINT)),
            new Sample(Types.UNKNOWN, null, "Null", "null"),
            new Sample(
                    Types.struct(Field.optional("a", Types.INT), Field.optional("v", Types.VARIANT)),
                    Row.of(1, "[2]"),
                    "Struct",
                    "{\"a\":1,\"v\":\"[2]\"}"),
            new Sample(
                    Types.list(Types.list(Types.INT)),
                    Arrays.asList(List.of(), null, List.of(1)),
                    "List",
                    "[[],null,[1]]"),
            new Sample(
                    Types.map(Types.STRING, Types.DOUBLE),
                    Map.of("k", 1.5),
                    "Map(false)",
                    "[{\"key\":\"k\",\"value\":1.5}]"));

    private final BufferAllocator allocator = new RootAllocator();
    private Serac serac;
    private Session session;

    @BeforeEach
    void open(@TempDir Path folder) {
        serac = Serac.open(folder);
        session = serac.session();
        session.execute("CREATE NAMESPACE d; USE d; SET TIME ZONE 'Asia/Tokyo'");
    }

    /** The allocator fails if anything is still held. */
    @AfterEach
    void close() {
        session.close();
        serac.close();
        allocator.close();
    }

    @Test
    void aFailureMidwayIsThrownAndStays() throws IOException {
        try (ArrowReader reader = SeracArrow.read(session.sql(FAILS_LATE), allocator)) {
            assertThat(reader.loadNextBatch()).isTrue();
            for (int i = 0; i < 2; i++) {
                assertThatThrownBy(() -> {
                            while (reader.loadNextBatch()) {}
                        })
                        .hasMessageContaining("Division by zero");
            }
        }
    }

    @Test
    void anErrorMidwayStaysToo() throws IOException {
        Stream<List<Object>> rows = Stream.of(1, 2, 3).map(n -> {
            if (n == 2) {
                throw new OutOfMemoryError();
            }
            return List.of(n);
        });
        try (ArrowReader reader = new ArrowOutput(List.of(Field.optional("n", Types.INT)), rows, allocator)) {
            assertThatThrownBy(reader::loadNextBatch).isInstanceOf(OutOfMemoryError.class);
            assertThatThrownBy(reader::loadNextBatch).hasMessageContaining("lost to an earlier error");
        }
    }

    @Test
    void anAppendThatRunsOutOfMemorySaysSo(@TempDir Path folder) throws IOException {
        try (Serac small = Serac.builder(folder).memoryLimit(32 << 20).open();
                ArrowReader reader = SeracArrow.read(session.sql("SELECT repeat('wide', 10000000) AS v"), allocator)) {
            small.execute("CREATE NAMESPACE d; CREATE TABLE d.t (v STRING)");
            assertThatThrownBy(() -> SeracArrow.append(small.table("d.t"), reader))
                    .hasMessageContaining("Out of memory");
        }
    }

    @Test
    void aFailureMidwayAppendsNothing() throws IOException {
        Table table = create("id BIGINT, share DOUBLE");
        try (ArrowReader reader = SeracArrow.read(session.sql(FAILS_LATE), allocator)) {
            assertThatThrownBy(() -> SeracArrow.append(table, reader))
                    .isInstanceOfSatisfying(
                            SeracException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.DIVIDE_BY_ZERO));
        }
        assertThat(table.snapshots()).isEmpty();
    }

    @Test
    void everyTypeGoesOutAndComesBack() throws IOException {
        Table table = withEveryType("t");
        Row full = Row.of(SAMPLES.stream().map(Sample::value).toArray());
        List<Row> rows = List.of(Row.of(new Object[SAMPLES.size()]), full, Row.of(new Object[SAMPLES.size()]), full);
        table.append(rows);

        try (ArrowReader reader = SeracArrow.read(table.scan().rows(), allocator)) {
            assertThat(reader.loadNextBatch()).isTrue();
            for (int i = 0; i < SAMPLES.size(); i++) {
                FieldVector vector = reader.getVectorSchemaRoot().getVector("c " + i);
                String extension = vector.getField().getMetadata().getOrDefault("ARROW:extension:name", "");
                assertThat((vector.getField().getType() + " " + extension).strip())
                        .isEqualTo(SAMPLES.get(i).arrowType());
                assertThat(IntStream.range(0, vector.getValueCount())
                                .mapToObj(vector::getObject)
                                .map(value -> value instanceof byte[] bytes
                                        ? HexFormat.of().formatHex(bytes)
                                        : String.valueOf(value)))
                        .containsExactly(
                                "null",
                                SAMPLES.get(i).shown(),
                                "null",
                                SAMPLES.get(i).shown());
            }
            assertThat(reader.loadNextBatch()).isFalse();
        }
        Table copy = withEveryType("copy");
        assertThat(append(copy, table.scan().rows())).isEqualTo(4);
        assertThat(copy.scan().rows().toList()).isEqualTo(rows);
    }

    @Test
    void manyBatchesKeepTheirRowsAndOrder() throws IOException {
        String query =
                "SELECT id, repeat('x', id % 400) AS s, if(id % 3 = 0, NULL, array(named_struct('a', id), NULL)) AS l FROM range(50000)";
        Table table = create("l ARRAY<STRUCT<a: BIGINT>>, s STRING, id BIGINT");

        assertThat(append(table, session.sql(query))).isEqualTo(50_000);
        assertThat(session.sql("SELECT id, s, l FROM t")
                        .toList()
                        .equals(session.sql(query).toList()))
                .isTrue();
    }

    @Test
    void resultsOfEveryKindKeepTheirNames() throws IOException {
        create("id INT");
        assertThat(text("SHOW TABLES")).startsWith("namespace\ttableName").contains("d\tt");
        assertThat(text("SELECT 1 AS a, 2 AS a, named_struct('b', 3, 'b', 4, 'B', 5) AS A"))
                .isEqualTo("a\ta\tA\n1\t2\t{\"b\":3,\"b_1\":4,\"B\":5}\n");
        try (ArrowReader reader = SeracArrow.read(session.sql("FROM t"), allocator)) {
            assertThat(reader.getVectorSchemaRoot().getSchema()).hasToString("Schema<id: Int(32, true)>");
            assertThat(reader.loadNextBatch()).isFalse();
        }
    }

    @Test
    void anAppendFillsDefaultsAndJoinsTheTransaction() throws IOException {
        session.execute(
                "CREATE TABLE t (id BIGINT NOT NULL, note STRING DEFAULT 'none') PARTITIONED BY (id) TBLPROPERTIES ('format-version' = '3')");
        session.begin();
        append(session.table("t"), serac.sql("SELECT 7 AS ID"));
        assertThat(serac.sql("FROM d.t").toList()).isEmpty();
        session.commit();

        assertThat(serac.sql("FROM d.t").toList()).containsExactly(Row.of(7L, "none"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            UNRESOLVED_COLUMN           | 1 AS id, 2 AS other
            COLUMN_ALREADY_EXISTS       | 1 AS id, 2 AS ID
            INCOMPATIBLE_DATA_FOR_TABLE | 'x' AS note
            INCOMPATIBLE_DATA_FOR_TABLE | DATE '2026-01-01' AS id
            NOT_NULL_ASSERT_VIOLATION   | CAST(NULL AS INT) AS id
            CAST_OVERFLOW_IN_TABLE_INSERT | 3000000000 AS id
            """)
    void anAppendHasTheChecksOfAnInsert(ErrorCode code, String values) {
        Table table = create("id INT NOT NULL, note STRING");

        assertThatThrownBy(() -> append(table, session.sql("SELECT " + values)))
                .isInstanceOfSatisfying(
                        SeracException.class,
                        e -> assertThat(e.code()).as(e.getMessage()).isEqualTo(code));
        assertThat(table.snapshots()).isEmpty();
    }

    @Test
    void aReaderMayFillTheSameMemoryAgain() throws IOException {
        Table table = create("id BIGINT");
        BigIntVector ids = new BigIntVector("id", allocator);
        try (ArrowReader reader = new Batches(ids, batch -> {
            int count = batch % 5 == 0 ? 0 : 10_000;
            IntStream.range(0, count).forEach(i -> ids.setSafe(i, batch * 10_000L + i));
            ids.setValueCount(count);
            return batch < 50;
        })) {
            SeracArrow.append(table, reader);
        }

        assertThat(session.sql("SELECT count(*), count(DISTINCT id), max(id) FROM t")
                        .toList())
                .containsExactly(Row.of(400_000L, 400_000L, 499_999L));
    }

    @Test
    void aListOfAFixedSizeIsAList() throws IOException {
        Table table = create("pair ARRAY<BIGINT>");
        FixedSizeListVector pairs = FixedSizeListVector.empty("pair", 2, allocator);
        IntVector elements = pairs.<IntVector>addOrGetVector(FieldType.nullable(new ArrowType.Int(32, true)))
                .getVector();
        pairs.setNotNull(1);
        elements.setSafe(2, 7);
        pairs.setValueCount(2);
        try (ArrowReader reader = new Batches(pairs, batch -> batch == 0)) {
            SeracArrow.append(table, reader);
        }

        assertThat(table.scan().rows().toList())
                .containsExactly(Row.of((Object) null), Row.of(Arrays.asList(7L, null)));
    }

    @Test
    void aDictionaryIsLookedUp() throws IOException {
        Table table = create("s STRING");
        DictionaryEncoding encoding = new DictionaryEncoding(1, false, null);
        IntVector codes = new IntVector("s", new FieldType(true, new ArrowType.Int(32, true), encoding), allocator);
        try (VarCharVector words = new VarCharVector("words", allocator);
                Batches reader = new Batches(codes, batch -> batch == 0)) {
            words.setSafe(0, "no".getBytes(UTF_8));
            words.setSafe(1, "yes".getBytes(UTF_8));
            words.setValueCount(2);
            codes.setSafe(0, 1);
            codes.setValueCount(2);
            reader.add(new Dictionary(words, encoding));
            SeracArrow.append(table, reader);
        }

        assertThat(table.scan().rows().toList()).containsExactly(Row.of("yes"), Row.of((Object) null));
    }

    @Test
    void decimalsMayUseAllTheirDigitsAndNoMore() throws IOException {
        Table table = create("n DECIMAL(38, 0)");
        List<Row> widest = new ArrayList<>();
        for (int digits : new int[] {18, 19, 38}) {
            for (String sign : List.of("", "-")) {
                BigDecimal value = new BigDecimal(sign + "9".repeat(digits));
                widest.add(Row.of(value));
                append(table, digits, value.toBigInteger());
                assertThatThrownBy(() -> append(table, digits, new BigInteger(sign + "1" + "0".repeat(digits))))
                        .hasMessageContaining("'n' is not valid");
            }
        }

        assertThat(table.scan().rows().toList()).containsExactlyInAnyOrderElementsOf(widest);
    }

    private void append(Table table, int precision, BigInteger value) throws IOException {
        DecimalVector vector = new DecimalVector("n", allocator, precision, 0);
        vector.setBigEndianSafe(0, value.toByteArray());
        vector.setValueCount(1);
        try (ArrowReader reader = new Batches(vector, batch -> batch == 0)) {
            SeracArrow.append(table, reader);
        }
    }

    @Test
    void batchesThatBreakArrowsRulesOrHaveOtherTypesAreRefused() throws IOException {
        Table table = create("s STRING, n DECIMAL(3, 0), at TIME");
        VarCharVector text = new VarCharVector("s", allocator);
        text.setSafe(0, new byte[] {-1});
        DecimalVector number = new DecimalVector("n", allocator, 3, 0);
        number.setSafe(0, 1000);
        TimeSecVector time = new TimeSecVector("at", allocator);
        time.setSafe(0, 90_000);
        VarCharVector json = new VarCharVector(
                "s",
                new FieldType(true, ArrowType.Utf8.INSTANCE, null, Map.of("ARROW:extension:name", "arrow.json")),
                allocator);
        json.setSafe(0, "{".getBytes(UTF_8));

        Map.<FieldVector, String>of(
                        time,
                        "not within a day",
                        json,
                        "not JSON",
                        text,
                        "'s' is not valid",
                        number,
                        "'n' is not valid",
                        new IntervalDayVector("s", allocator),
                        "'s' has the type Interval")
                .forEach((vector, message) -> assertThatThrownBy(() -> {
                            vector.setValueCount(1);
                            try (ArrowReader reader = new Batches(vector, batch -> batch == 0)) {
                                SeracArrow.append(table, reader);
                            }
                        })
                        .isInstanceOf(SeracException.class)
                        .hasMessageContaining(message));
        assertThat(table.snapshots()).isEmpty();
    }

    private Table create(String columns) {
        session.execute("CREATE TABLE t (" + columns + ")");
        return session.table("t");
    }

    private Table withEveryType(String name) {
        return session.newTable(
                        name,
                        Schema.of(IntStream.range(0, SAMPLES.size())
                                .mapToObj(i ->
                                        Field.optional("c " + i, SAMPLES.get(i).type()))
                                .toList()))
                .property("format-version", "3")
                .create();
    }

    private long append(Table table, Result rows) throws IOException {
        try (ArrowReader reader = SeracArrow.read(rows, allocator)) {
            return SeracArrow.append(table, reader);
        }
    }

    private String text(String statement) throws IOException {
        try (ArrowReader reader = SeracArrow.read(session.sql(statement), allocator)) {
            reader.loadNextBatch();
            return reader.getVectorSchemaRoot().contentToTSVString();
        }
    }

    /** One vector, which holds each batch in turn. */
    private static final class Batches extends ArrowReader {
        private final VectorSchemaRoot root;
        private final IntPredicate fill;
        private int batch;

        Batches(FieldVector vector, IntPredicate fill) {
            super(vector.getAllocator());
            this.root = VectorSchemaRoot.of(vector);
            this.fill = fill;
            this.dictionaries = new HashMap<>();
        }

        void add(Dictionary dictionary) {
            dictionaries.put(dictionary.getEncoding().getId(), dictionary);
        }

        @Override
        public Dictionary lookup(long id) {
            return dictionaries.get(id);
        }

        @Override
        public boolean loadNextBatch() {
            boolean more = fill.test(batch++);
            root.setRowCount(root.getVector(0).getValueCount());
            return more;
        }

        @Override
        public VectorSchemaRoot getVectorSchemaRoot() {
            return root;
        }

        @Override
        public long bytesRead() {
            return 0;
        }

        @Override
        protected void closeReadSource() {
            root.close();
        }

        @Override
        protected org.apache.arrow.vector.types.pojo.Schema readSchema() {
            return root.getSchema();
        }
    }
}
