package dev.serac.dialect.internal.function;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UrlFunctionsTest extends LiteralsAndColumns {
    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
            url_encode({'a b*~é'}), url_decode({'a+%C3%A9'}), try_url_decode({'%'}) => a+b*%7E%C3%A9, a é, null
            parse_url({'http://u@example.com:1/a%20b?x=1&y=2#f'}, {'HOST'}), parse_url({'http://example.com/a?x=1'}, 'FILE') => example.com, /a?x=1
            parse_url({'http://example.com?x=1&y=2'}, 'QUERY', {'y'}), parse_url({'http://example.com'}, 'REF'), try_parse_url({'a b'}, 'HOST') => 2, null, null
            """)
    void answersAsSparkDoes(String expressions, String answer) {
        assertAnswer(expressions, answer);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
            url_decode({'%'}) => CANNOT_DECODE_URL
            parse_url({'a b'}, 'HOST') => INVALID_URL
            """)
    void failsAsSparkDoes(String expression, String code) {
        assertFailure(expression, code);
    }
}
