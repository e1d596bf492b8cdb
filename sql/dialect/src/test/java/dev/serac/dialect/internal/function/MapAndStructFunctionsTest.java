package dev.serac.dialect.internal.function;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MapAndStructFunctionsTest extends NestedExamples {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            map(1, 'a', 2, NULL) | @[1], @[3], element_at(@, 1L), map_contains_key(@, 2), size(@) | a, null, a, true, 2
            map(2, 'b', 1, 'a') | map_keys(@), map_values(@), map_entries(@), map_concat(@, map(3L, 'c')) | [2, 1], [b, a], [{2, b}, {1, a}], {2 -> b, 1 -> a, 3 -> c}
            CAST(NULL AS MAP<INT, INT>) | @[1], map_keys(@), map_concat(@, map(1, 1)) | null, null, null
            1 | map_from_entries(array((@, 'a'))), map_from_entries(array((@, 'a'), NULL)), map_from_arrays(array(@), array(2)) | {1 -> a}, null, {1 -> 2}
            'é' | named_struct('a', @, 'A', 2), (1, @).col1, map('k', @).k | {é, 2}, 1, é
            """)
    void givesSparksAnswers(String value, String expressions, String answer) {
        assertAnswer(value, expressions, answer);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            1 | map(@, 1, 1, 2) | unique
            CAST(NULL AS INT) | map(@, 1) | NULL
            1 | named_struct('a', @, 'b') | even number
            """)
    void failsAndSaysWhy(String value, String expressions, String message) {
        assertFailure(value, expressions, message);
    }
}
