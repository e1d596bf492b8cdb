package dev.serac.dialect.internal.function;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArithmeticTest extends LiteralsAndColumns {
    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
            {-7} % {3}, pmod({-7}, {3}), pmod({-7}, {-3}), {-2147483648} % {-1}, {-7} div {2} => -1, 2, -1, 0, -3
            {-7.5D} % {2}, pmod({-7.5D}, {2}), {1} / {4}, {1.5F} * {2F}, {'3'} + {1} => -1.5, 0.5, 0.25, 3.0, 4
            {CAST(NULL AS INT)} / {0}, {CAST(NULL AS INT)} % {0}, typeof({1Y} + {1S}), typeof(NULL / {1.5}) => null, null, smallint, double
            abs({-3}), -({0D}), abs({INTERVAL -2 DAY}), {INTERVAL 1 DAY} div {INTERVAL 5 HOUR} => 3, -0.0, INTERVAL '2' DAY, 4
            try_add({2147483647}, {1}), try_divide({1}, {0}), try_mod({1.5}, {0}), try_multiply({'x'}, {2}), try_subtract({5}, {2}) => null, null, null, null, 3
            {1.0} / {3.00}, {1BD} / {128BD}, {-1BD} / {128BD}, {7.5} % {-2.25}, pmod({-7.5}, {2.25}), {7.5} div {2} => 0.333333, 0.007813, -0.007813, 0.75, 1.50, 3
            typeof({1.5} * 100), typeof({1.5} * (99 + 1)), typeof({1.5} / {2.25}) => decimal(6,1), decimal(13,1), decimal(9,6)
            {CAST(2 AS DECIMAL(38,0))} / {CAST(3 AS DECIMAL(38,0))}, {CAST(1e37BD AS DECIMAL(38,0))} / {CAST(3e30BD AS DECIMAL(38,0))} => 0.666667, 3333333.333333
            {CAST(1.2345675 AS DECIMAL(38,18))} * {CAST(1 AS DECIMAL(38,18))}, {CAST(1e9BD AS DECIMAL(38,18))} * {CAST(1.5 AS DECIMAL(38,18))} => 1.234568, 1500000000.000000
            avg({1.25}), try_avg({-0.1}), typeof(sum({1})) => 1.250000, -0.10000, bigint
            """)
    void answersAsSparkDoes(String expressions, String answer) {
        assertAnswer(expressions, answer);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
            {1} / {0} => DIVIDE_BY_ZERO
            coalesce({1.5} / {0.0}, 2) => DIVIDE_BY_ZERO
            {1} div {0} => DIVIDE_BY_ZERO
            pmod({1}, {0}) => REMAINDER_BY_ZERO
            try_add(1, {1} / {0}) => DIVIDE_BY_ZERO
            {CAST(9e37BD AS DECIMAL(38,0))} / {0.1} => NUMERIC_VALUE_OUT_OF_RANGE
            """)
    void failsWithTheCause(String expression, String cause) {
        assertFailure(expression, cause);
    }

    @Test
    void failsOnAnOverflowThatRearrangingWouldHide() {
        for (String expression : List.of("n + 1 > 5", "sum(n + 1)", "n * 2 = 3")) {
            assertThatThrownBy(() -> session.value(expression + " FROM VALUES (2147483647), (1) t(n)"), expression)
                    .hasMessageContaining("Overflow");
        }
    }

    @Test
    void keepsEverydayArithmeticInTheEngine() {
        session.value("sum(price) / sum(n), avg(price), round(sum(price), 1) FROM VALUES (1.25, 3) t(price, n)");
        assertThat(session.lastSql).doesNotContain("java_");
        session.value("n FROM VALUES (1) t(n) WHERE n < 2000 + 26");
        assertThat(session.lastSql).contains("< 2026");
    }

    @Test
    void failsJustWhereARowOverflows() {
        assertFailure("-(CASE WHEN {true} THEN -32768S END)", "verflow");
        assertAnswer(
                "if({true}, 1, -bround(32767S, -1)), timestampadd(WEEK, {2147483647}, {timestamp(NULL)}), to_json({NULL})",
                "1, null, null");
    }
}
