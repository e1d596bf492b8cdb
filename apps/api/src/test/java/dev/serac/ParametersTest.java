package dev.serac;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.data.Row;
import dev.serac.error.InvalidInputException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Values for {@code ?} in the Java API. */
class ParametersTest {
    private static final Instant NOON = Instant.parse("2026-03-02T12:00:00Z");
    private static Serac serac;

    @BeforeAll
    static void fill(@TempDir Path temp) {
        serac = Serac.builder(temp).notices(notice -> {}).open();
        serac.execute("""
            CREATE TABLE db.t PARTITIONED BY (i) AS SELECT n::INT AS i, n AS l, n::DECIMAL(9,2) AS m, n::DOUBLE AS x, 's' || n AS s,
                DATE '2026-03-01' + n::INT AS d, TIMESTAMP '2026-03-01 12:00:00' + n * INTERVAL 1 DAY AS z,
                TIMESTAMP_NTZ '2026-03-01 12:00:00' + n * INTERVAL 1 DAY AS t,
                unhex('0' || n) AS b
            FROM range(3) AS numbers(n)""");
    }

    @AfterAll
    static void close() {
        serac.close();
    }

    private static List<Row> rows(String sql, Object... parameters) {
        return serac.sql(sql, parameters).toList();
    }

    static Stream<Object[]> middleRow() {
        return Stream.of(
                new Object[] {"i = ?", 1},
                new Object[] {"i = ?", 1L},
                new Object[] {"?=l", (short) 1},
                new Object[] {"m = ?", new BigDecimal("1.0")},
                new Object[] {"m = ?", 1},
                new Object[] {"x = ?", 1.0},
                new Object[] {"s = ?", "s1"},
                new Object[] {"s LIKE ?", "s1%"},
                new Object[] {"d = ?", LocalDate.of(2026, 3, 2)},
                new Object[] {"d = ?", "2026-03-02"},
                new Object[] {"z = ?", NOON},
                new Object[] {"z = TIMESTAMP ?", "2026-03-02 14:00:00+02"},
                new Object[] {"z > '2026-03-02' AND z < ?", NOON.plusSeconds(1).plusNanos(1)},
                new Object[] {"t = ?", LocalDateTime.of(2026, 3, 2, 12, 0)},
                new Object[] {"b = ?", new byte[] {1}},
                new Object[] {"l IN ?", List.of(1, 7L)},
                new Object[] {"s IN (?, 'none')", "s1"});
    }

    @ParameterizedTest
    @MethodSource("middleRow")
    void prunesAsALiteralDoes(String condition, Object value) {
        assertThat(rows("SELECT i FROM db.t WHERE " + condition, value)).containsExactly(Row.of(1));
        assertThat(rows("EXPLAIN SELECT i FROM db.t WHERE " + condition, value)
                        .get(0)
                        .get("files_read"))
                .isEqualTo(1L);
    }

    @Test
    void eachValueComesBackInItsType() {
        Object[] values = {
            null,
            true,
            Integer.MIN_VALUE,
            Long.MIN_VALUE,
            0.1f,
            Double.NaN,
            -0.0,
            new BigDecimal("-0.00120"),
            "\0🧊",
            LocalDate.of(1, 1, 1),
            LocalTime.of(23, 59, 59, 999_999_000),
            LocalDateTime.of(2026, 1, 1, 0, 0, 0, 1),
            NOON.plusNanos(1).atOffset(ZoneOffset.UTC),
            new UUID(-1, 1),
            new byte[0],
            Arrays.asList("a", null),
            List.of(),
            Map.of("k", List.of(1L)),
            Row.named(List.of("a b"), List.of(1))
        };
        assertThat(rows("SELECT ?" + ", ?".repeat(values.length - 1), values)).containsExactly(Row.of(values));
        assertThat(rows("SELECT 1 - ?, 1-?, 1 IN ?", -1, -1.5, List.of())).containsExactly(Row.of(2, 2.5, false));
        assertThat(rows("SELECT ? IS NULL", (Object[]) null)).containsExactly(Row.of(true));
    }

    @ParameterizedTest
    @ValueSource(strings = {"'; DROP TABLE db.t; --", "\\' OR true --", "?", "$$ /* `\""})
    void textStaysText(String text) {
        assertThat(rows("SELECT ?, '?' /* ? */ AS \"?\", count(*) FROM db.t WHERE s = ?", text, text))
                .containsExactly(Row.of(text, "?", 0L));
        assertThatThrownBy(() -> rows("SELECT e?", text)).isInstanceOf(InvalidInputException.class);
    }

    @Test
    void standsInTheOutlineOfStatements() {
        serac.execute("CREATE TABLE db.log (id INT, note STRING) TBLPROPERTIES ('team' = ?)", "it's");
        serac.execute("INSERT INTO db.log VALUES (?, ?), (?, ?)", 1, "a", 2, null);
        long first = serac.table("db.log").currentSnapshot().orElseThrow().id();
        serac.execute("UPDATE db.log SET note = ? WHERE id = ?", "b", 2);
        serac.execute("MERGE INTO db.log USING (SELECT ? AS k) s ON id = k WHEN MATCHED THEN DELETE", 1);
        assertThat(rows("FROM db.log LIMIT ?", 5)).containsExactly(Row.of(2, "b"));
        assertThat(rows("FROM db.log VERSION AS OF ?", first)).hasSize(2);
        assertThat(rows("FROM db.log TIMESTAMP AS OF ?", Instant.now())).hasSize(1);
        serac.execute("CALL system.rollback_to_snapshot(?, snapshot_id => ?)", "db.log", first);
        assertThat(rows("FROM db.log")).hasSize(2);
        assertThat(rows("SHOW TBLPROPERTIES db.log (?)", "team")).containsExactly(Row.of("team", "it's"));
    }

    @Test
    void refusesWhatCannotBeBound() {
        assertThatThrownBy(() -> rows("SELECT ?, ?", 1)).hasMessageContaining("has 2 ? and is given 1");
        assertThatThrownBy(() -> serac.execute("SELECT ?")).hasMessageContaining("has no value");
        assertThatThrownBy(() -> rows("SELECT ?", new Object())).hasMessageContaining("java.lang.Object");
        assertThatThrownBy(() -> rows("SELECT ?", List.of(1, "a"))).hasMessageContaining("mixes int and string");
        assertThatThrownBy(() -> rows("SELECT ?", new BigDecimal("1e38"))).hasMessageContaining("38 digits");
        assertThatThrownBy(() -> rows("FROM ?", "secret.csv")).hasMessageContaining("Expected a table");
        assertThatThrownBy(() -> rows("CREATE VIEW db.v AS SELECT (?) AS a", 1)).hasMessageContaining("stored");
        assertThat(serac.listViews("db")).isEmpty();
    }
}
