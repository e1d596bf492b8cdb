package dev.serac.dialect.internal.function;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FormatFunctionsTest extends LiteralsAndColumns {
    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
            format_string('<%3s>/%x/%.2f/%s/%s', {'é'}, {-1Y}, {1.005D}, {1.50}, {CAST(NULL AS INT)}) => <  é>/ff/1.01/1.50/null
            format_number({1234.5}, {0}), format_number({1234567}, {2}), format_number({0.5D}, {'#.00'}), format_number({1}, {-1}) => 1,234, 1,234,567.00, .50, null
            to_number({'-$1,234.5'}, 'S$9,999.99'), to_number({'<7>'}, '9PR'), try_to_number({'12'}, '000') => -1234.50, -7, null
            '[' || to_char({-7}, 'S999') || to_char({0.5}, '99.99') || to_char({-7}, '99PR') || ']' => [  -7 0.50 <7>]
            to_char({1234}, '9G999'), to_char({12.345}, '99.9'), to_char({7}, '000') => 1,234, ##.#, 007
            to_char({X'41'}, 'hex'), to_char({X'41'}, 'utf-8'), to_varchar({DATE '2026-03-01'}, 'y/M') => 41, A, 2026/3
            """)
    void answersAsSparkDoes(String expressions, String answer) {
        assertAnswer(expressions, answer);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
            to_number({'x'}, '9') => INVALID_FORMAT
            """)
    void failsAsSparkDoes(String expression, String code) {
        assertFailure(expression, code);
    }
}
