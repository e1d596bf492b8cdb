package dev.serac.interop.engines;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.Result;
import dev.serac.Serac;
import dev.serac.UpsertWriter;
import dev.serac.core.internal.inspect.MetadataTable;
import dev.serac.data.Row;
import dev.serac.interop.peer.SparkPeer;
import dev.serac.schema.Field;
import dev.serac.schema.Type;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Every metadata table of a table that both engines changed, with evolution, each kind of delete, a branch and a tag. */
class MetadataTablesTest {
    @TempDir
    static Path warehouse;

    private static Serac serac;

    @BeforeAll
    static void write() {
        serac = Serac.open(warehouse);
        serac.createNamespace("db");
        write("db.v2", 2);
        write("db.v3", 3);
    }

    private static void write(String table, int version) {
        serac.execute("""
                CREATE TABLE $t (id INT NOT NULL, day DATE, shop STRING, price DOUBLE, s STRUCT<a: INT, b: STRING>, gone INT)
                    PARTITIONED BY (months(day))
                    TBLPROPERTIES ('format-version' = '%d', 'write.delete.mode' = 'merge-on-read');
                INSERT INTO $t VALUES (1, DATE '2026-01-05', 'a', 1.5, named_struct('a', 1, 'b', 'x'), 1),
                    (2, DATE '2026-01-20', 'b', CAST('NaN' AS DOUBLE), NULL, 2), (3, NULL, 'a', NULL, NULL, 3);
                ALTER TABLE $t CREATE TAG launch RETAIN 30 DAYS;
                DELETE FROM $t WHERE id = 1;
                ALTER TABLE $t DROP COLUMN gone;
                ALTER TABLE $t RENAME COLUMN price TO amount;
                ALTER TABLE $t ALTER COLUMN id TYPE BIGINT;
                ALTER TABLE $t ADD PARTITION FIELD shop;
                ALTER TABLE $t CREATE BRANCH audit WITH SNAPSHOT RETENTION 2 SNAPSHOTS;
                INSERT INTO $t.branch_audit VALUES (9, DATE '2026-03-01', 'z', 9.0, NULL)""".formatted(version).replace("$t", table));
        SparkPeer.on(warehouse)
                .execute(
                        "INSERT INTO " + table
                                + " VALUES (4, DATE '2026-02-01', 'a', 4.0, NULL), (5, DATE '2026-02-02', 'a', 5.0, NULL)",
                        "DELETE FROM " + table + " WHERE id = 4");
        serac.execute(
                "UPDATE " + table + " SET amount = 3 WHERE id = 3; ALTER TABLE " + table + " SET IDENTIFIER FIELDS id");
        UpsertWriter writer = serac.table(table).upsertWriter("test");
        writer.upsert(Row.of(5L, LocalDate.of(2026, 2, 3), "c", 6.0, null));
        writer.commit(0);
    }

    @AfterAll
    static void close() {
        serac.close();
    }

    static Stream<String> names() {
        return Stream.of("db.v2.", "db.v3.")
                .flatMap(table -> Stream.of(MetadataTable.values())
                        .map(kind -> table + kind.name().toLowerCase(Locale.ROOT)));
    }

    @ParameterizedTest
    @MethodSource("names")
    void hasTheColumnsAndRowsOfSpark(String name) {
        SparkPeer.Reply expected = SparkPeer.on(warehouse).reply("SELECT * FROM " + name);
        try (Result actual = serac.sql("SELECT * FROM " + name)) {
            assertThat(actual.columns()).map(Field::name).isEqualTo(expected.columns());
            assertThat(actual.columns()).map(column -> sparkName(column.type())).isEqualTo(expected.types());
            assertThat(actual.toList()).isNotEmpty().containsExactlyInAnyOrderElementsOf(expected.rows());
        }
    }

    private static String sparkName(Type type) {
        Stream<Field> children = type.children().stream();
        return switch (type.kind()) {
            case LONG -> "bigint";
            case TIMESTAMPTZ -> "timestamp";
            case STRUCT ->
                children.map(field -> field.name() + ":" + sparkName(field.type()))
                        .collect(joining(",", "struct<", ">"));
            case LIST -> children.map(field -> sparkName(field.type())).collect(joining(",", "array<", ">"));
            case MAP -> children.map(field -> sparkName(field.type())).collect(joining(",", "map<", ">"));
            default -> type.toString();
        };
    }
}
