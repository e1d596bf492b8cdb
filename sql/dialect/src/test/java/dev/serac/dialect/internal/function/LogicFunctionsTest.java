package dev.serac.dialect.internal.function;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LogicFunctionsTest extends LiteralsAndColumns {
    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
            {1} < 1.5, {2} <= 1.5, {1} = 1.5, {'10'} > {9}, {2} BETWEEN 1.5 AND 2.5, {1} IN (2, NULL), {double('nan')} > {1e300} => true, false, false, true, true, null, true
            {array(1, NULL)} < {array(1, 2)}, least({array(1, NULL)}, {array(1, 2)}), {named_struct('a', 1)} = {named_struct('b', 1)} => true, [1, null], true
            nullif({1}, {1.0}), nvl2({1}, {'a'}, {'b'}), zeroifnull({CAST(NULL AS INT)}), greatest({-0F}, {-1F}), if({0} = 0, 1, 1 / 0) => null, a, 0, -0.0, 1.0
            {0} <> 0 AND 1 / {0} > 0, {0} = 0 OR 1 / {0} > 0, {CAST(NULL AS BOOLEAN)} AND 1 / {1} > 0, {CAST(NULL AS BOOLEAN)} OR 1 / {1} > 0 => false, true, null, true
            """)
    void answersAsSparkDoes(String expressions, String answer) {
        assertAnswer(expressions, answer);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
            zeroifnull({'abc'}) => CAST_INVALID_INPUT
            {true} AND 1 / {0} > 0 => DIVIDE_BY_ZERO
            """)
    void failsWithTheCause(String expression, String cause) {
        assertFailure(expression, cause);
    }

    @Test
    void ordersNullFirstWithinNestedValues() {
        String rows = " FROM VALUES (array(1, 2)), (array(1, NULL)) t(a)";
        assertThat(session.value("min(a), max(a)" + rows)).isEqualTo("[1, null], [1, 2]");
        assertThat(session.value("a" + rows + " ORDER BY a")).isEqualTo("[1, null]");
    }

    @Test
    void leavesTheConditionsOfFiltersAndJoinsPlain() {
        session.value(
                "a FROM VALUES (1) t(a) JOIN VALUES (2) u(b) ON a > 0 AND a + 1 = b WHERE a = 1 AND (b = 2 OR b % a = 0)");
        assertThat(session.lastSql).doesNotContain("invoke");
    }

    @Test
    void coalesceSkipsAPartThatTheQueryHasTwice() {
        assertThat(
                        session.value(
                                "coalesce(a, abs(b) + abs(b)), nvl(a + 1, abs(b)) FROM VALUES (1, -2147483648), (1, 1) AS t(a, b)"))
                .isEqualTo("1, 2");
    }
}
