package dev.serac;

import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.data.Filter;
import dev.serac.data.Row;
import dev.serac.schema.Field;
import dev.serac.schema.Schema;
import dev.serac.schema.Type;
import dev.serac.schema.Types;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Every type as a Java value: written, read, filtered on and set. */
class TypesApiTest extends TestWarehouse {
    private static final byte[] POINT = HexFormat.of().parseHex("0101000000000000000000f03f0000000000000040");

    private record Sample(Type type, Object value) {
        boolean comparable() {
            return !type.isNested()
                    && !List.of(Types.VARIANT, Types.GEOMETRY, Types.GEOGRAPHY).contains(type);
        }
    }

    private static final List<Sample> SAMPLES = List.of(
            new Sample(Types.BOOLEAN, true),
            new Sample(Types.INT, Integer.MIN_VALUE),
            new Sample(Types.LONG, Long.MIN_VALUE),
            new Sample(Types.FLOAT, 0.1f),
            new Sample(Types.DOUBLE, Double.NaN),
            new Sample(Types.decimal(38, 10), new BigDecimal("-1234567890123456789012345678.0123456789")),
            new Sample(Types.DATE, LocalDate.of(1582, 10, 10)),
            new Sample(Types.TIME, LocalTime.of(23, 59, 59, 999_999_000)),
            new Sample(Types.TIMESTAMP, LocalDateTime.parse("2024-03-10T02:30:00.000001")),
            new Sample(Types.TIMESTAMPTZ, OffsetDateTime.parse("1969-12-31T23:59:58.999999Z")),
            new Sample(Types.TIMESTAMP_NS, LocalDateTime.parse("2024-03-10T02:30:00.000000001")),
            new Sample(Types.TIMESTAMPTZ_NS, OffsetDateTime.parse("2024-11-03T05:30:00.123456789Z")),
            new Sample(Types.STRING, "it's \\ \0 🧊; --"),
            new Sample(Types.UUID, UUID.fromString("f0000000-0000-0000-0000-000000000001")),
            new Sample(Types.fixed(2), new byte[] {0, -1}),
            new Sample(Types.BINARY, new byte[] {'\\', 0, -1}),
            new Sample(Types.VARIANT, "{\"a\":[1,\"b\"]}"),
            new Sample(Types.GEOMETRY, POINT),
            new Sample(Types.GEOGRAPHY, POINT),
            new Sample(
                    Types.struct(Field.optional("a b", Types.TIMESTAMP)),
                    Row.of(LocalDateTime.parse("2024-03-10T02:30:00"))),
            new Sample(Types.list(Types.TIMESTAMP), Arrays.asList(LocalDateTime.parse("2024-03-10T02:30:00"), null)),
            new Sample(Types.map(Types.STRING, Types.DATE), Map.of("k", LocalDate.EPOCH)));

    private static final Row FULL = Row.of(
            Stream.concat(Stream.of(1), SAMPLES.stream().map(Sample::value)).toArray());

    private Table table(String format) {
        // The session's time zone must not touch Java values, and this one has no 02:30 on 10 March 2024.
        run("SET TIME ZONE 'America/New_York'");
        List<Field> columns = new ArrayList<>(List.of(Field.required("id", Types.INT)));
        SAMPLES.forEach(sample -> columns.add(Field.optional(nameOf(sample), sample.type())));
        return session.newTable("t", Schema.of(columns))
                .property("format-version", "3")
                .property("write.format.default", format)
                .create();
    }

    private static String nameOf(Sample sample) {
        return "a " + sample.type().kind();
    }

    @ParameterizedTest
    @CsvSource({"parquet, true", "orc, true", "avro, true", "parquet, false", "orc, false", "avro, false"})
    void readsBackWhatWasWritten(String format, boolean nativeEngine) {
        reopen(folder, builder -> builder.nativeEngine(nativeEngine));
        Table table = table(format);
        table.append(List.of(FULL, Row.named(List.of("id"), List.of(2))));
        Filter all = SAMPLES.stream()
                .filter(Sample::comparable)
                .map(sample -> Filter.equal(nameOf(sample), sample.value()))
                .reduce(Filter.all(), Filter::and);
        assertThat(table.scan().where(all).rows().toList()).containsExactly(FULL);
        assertThat(session.sql("FROM t WHERE id = 1").toList()).containsExactly(FULL);
        assertThat(table.changes().netChanges().rows().toList()).hasSize(2);
        table.delete(all);
        assertThat(table.scan().rows().toList().get(0).values()).containsOnly(2, null);
    }

    @Test
    void setsEachTypeToAConstant() {
        Table table = table("parquet");
        table.append(List.of(Row.named(List.of("id"), List.of(1))));
        table.update(Filter.all(), SAMPLES.stream().collect(Collectors.toMap(TypesApiTest::nameOf, Sample::value)));
        assertThat(table.scan().rows().toList()).containsExactly(FULL);
    }

    @Test
    void takesEachPlainTypeAsADefault() {
        run(
                "SET TIME ZONE 'America/New_York'; CREATE TABLE t TBLPROPERTIES ('format-version' = '3') AS SELECT 1 AS id");
        List<Sample> plain = SAMPLES.stream().filter(Sample::comparable).toList();
        Alteration alteration = session.table("t").alter();
        plain.forEach(sample -> alteration.addColumn(
                Field.optional(nameOf(sample), sample.type()).withDefault(sample.value())));
        alteration.commit();
        run("INSERT INTO t (id) VALUES (1)");
        String definition = session.sql("SHOW CREATE TABLE t").toList().get(0).get("createtab_stmt", String.class);
        run(definition.replace("local.db.t", "copy").replaceAll("LOCATION .*", "")
                + "; INSERT INTO copy (id) VALUES (1)");
        Row expected = Row.of(
                Stream.concat(Stream.of(1), plain.stream().map(Sample::value)).toArray());
        assertThat(session.sql("FROM t UNION ALL FROM copy").toList()).containsExactly(expected, expected, expected);
    }
}
