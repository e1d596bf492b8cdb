package dev.serac.dialect.internal.function;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LambdaFunctionsTest extends NestedExamples {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            array(3, NULL, 1) | transform(@, (e, i) -> e * i), filter(@, (e, i) -> i > 0), transform(@, 0) | [0, null, 2], [null, 1], [0, 0, 0]
            array(3, NULL, 1) | exists(@, e -> e > 2), exists(@, e -> e > 3), forall(@, e -> e > 1), forall(@, e -> e > 0) | true, null, false, null
            array(1, 0) | exists(@, e -> 1 / e > 0), forall(@, e -> 1 / e < 0) | true, false
            array(1, 2) | aggregate(@, '', (s, e) -> concat(e, s)), reduce(@, 0L, (s, e) -> s + e, s -> s / 2) | 21, 1.5
            CAST(NULL AS ARRAY<INT>) | aggregate(@, 0, (s, e) -> s + e, s -> 7), array_sort(@, (a, b) -> a - b) | null, null
            array(1, 2) | zip_with(@, array(10), (a, b) -> a + b), transform(@, a -> transform(@, b -> a * b)) | [11, null], [[1, 2], [2, 4]]
            array('bb', 'c', 'aa', NULL) | array_sort(@), array_sort(array_compact(@), (a, b) -> length(a) - length(b)) | [aa, bb, c, null], [c, bb, aa]
            map(2, 20, 1, 10) | map_filter(@, (k, v) -> k > 1), transform_keys(@, (k, v) -> v), transform_values(@, (k, v) -> k) | {2 -> 20}, {20 -> 20, 10 -> 10}, {2 -> 2, 1 -> 1}
            map(2, 20, 1, 10) | map_zip_with(@, map(3L, 1, 1L, 1), (k, a, b) -> a + b) | {2 -> null, 1 -> 11, 3 -> null}
            """)
    void givesSparksAnswers(String value, String expressions, String answer) {
        assertAnswer(value, expressions, answer);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            array(1, NULL) | array_sort(@, (a, b) -> a - b) | gave NULL
            array(1.5) | aggregate(@, 0, (s, e) -> s + e) | must give int
            """)
    void failsAndSaysWhy(String value, String expressions, String message) {
        assertFailure(value, expressions, message);
    }
}
