package dev.serac.dialect.internal.function;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArrayFunctionsTest extends NestedExamples {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            array(5, 6, 7) | @[0], get(@, 3), get(@, -1), element_at(@, -1), try_element_at(@, 4), size(@) | 5, null, null, 7, null, 3
            CAST(NULL AS ARRAY<INT>) | @[-1], element_at(@, 0), size(@), array_append(@, 1), array_join(@, '-') | null, null, null, null, null
            array(2, NULL, 2, 1) | array_contains(@, 1), array_contains(@, 9), array_position(@, 1), array_position(@, 9) | true, null, 4, 0
            array(2, NULL, 2, 1) | array_distinct(@), array_remove(@, 2), array_compact(@), array_prepend(@, 0L) | [2, null, 1], [null, 1], [2, 2, 1], [0, 2, null, 2, 1]
            array(2, NULL, 2, 1) | array_union(@, array(3)), array_except(@, array(2)), array_intersect(@, array(1, NULL)) | [2, null, 1, 3], [null, 1], [null, 1]
            16777217 | array_contains(array(@), float(16777216)), array_position(array(float(16777216)), @), arrays_overlap(array(@), array(float(16777216))) | true, 1, true
            16777217 | element_at(map(@, 1), float(16777216)), map_contains_key(map(@, 1), float(16777216)), size(array_except(array(@), array(float(16777216)))) | 1, true, 0
            array(1L) | typeof(array_append(@, float(1))), typeof(array_union(array(@), array(array(float(1))))) | array<float>, array<array<float>>
            array(2, NULL) | arrays_overlap(@, array(2)), arrays_overlap(@, array(3)), arrays_overlap(@, array()) | true, null, false
            array(2, NULL, 1) | sort_array(@), sort_array(@, false), array_min(@), array_max(@), sort_array(shuffle(@)) | [null, 1, 2], [2, 1, null], 1, 2, [null, 1, 2]
            array(array(1, 2), NULL, array(1, NULL)) | sort_array(@), array_min(@), array_max(@), flatten(@) | [null, [1, null], [1, 2]], [1, null], [1, 2], null
            array(1, 2) | array_insert(@, 4, 9), array_insert(@, -1, 9), array_insert(@, -5, 9), arrays_zip(@, array('é')) | [1, 2, null, 9], [1, 2, 9], [9, null, null, 1, 2], [{1, é}, {2, null}]
            array(1, 2, 3) | slice(@, 2, 9), slice(@, -2, 1), slice(@, -4, 2), slice(@, 1, 0) | [2, 3], [2], [], []
            'é' | array_join(array('a', NULL, 'b'), @), array_join(array('a', NULL), '-', @), array_repeat(@, 2) | aéb, a-é, [é, é]
            3 | sequence(@, 1), sequence(0, 7, @), sequence(@, @, 0) | [3, 2, 1], [0, 3, 6], [3]
            DATE '2024-01-31' | sequence(@, DATE '2024-03-31', INTERVAL 1 MONTH), sequence(@, DATE '2024-01-30') | [2024-01-31, 2024-02-29, 2024-03-31], [2024-01-31, 2024-01-30]
            """)
    void givesSparksAnswers(String value, String expressions, String answer) {
        assertAnswer(value, expressions, answer);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            array(1) | @[1] | INVALID_ARRAY_INDEX
            array(1) | @[-1] | INVALID_ARRAY_INDEX
            array(1) | element_at(@, -2) | INVALID_ARRAY_INDEX_IN_ELEMENT_AT
            array(1) | try_element_at(@, 0) | INVALID_INDEX_OF_ZERO
            array(1) | slice(@, 0, 1) | INVALID_PARAMETER_VALUE
            -1 | sequence(1, 3, @) | must lead from its start
            array(1) | shuffle(@, 7) | shuffle with a seed
            """)
    void failsAndSaysWhy(String value, String expressions, String message) {
        assertFailure(value, expressions, message);
    }
}
