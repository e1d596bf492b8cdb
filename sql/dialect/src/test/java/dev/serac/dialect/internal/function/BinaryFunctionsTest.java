package dev.serac.dialect.internal.function;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BinaryFunctionsTest extends LiteralsAndColumns {
    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
            hex({-1}), hex({'é'}), hex(unhex({'abc'})), unhex({'g'}) => FFFFFFFFFFFFFFFF, C3A9, 0ABC, null
            base64({'é'}), length(base64(repeat({'a'}, 60))), hex(unbase64({'Y Q*'})) => w6k=, 82, 61
            hex(encode({'é'}, 'UTF-8')), hex(encode({'é'}, {'UTF-16'})), decode({X'E9'}, {'ISO-8859-1'}) => C3A9, FEFF00E9, é
            decode({2}, 1, 'a', 2, 'b'), decode({CAST(NULL AS INT)}, NULL, 'n', 'other'), decode({3}, 1, 'a') => b, n, null
            hex(to_binary({'123'})), hex(to_binary({'Y Q=='}, 'base64')), try_to_binary({'YQ*'}, 'base64') => 0123, 61, null
            is_valid_utf8({X'FF'}), is_valid_utf8({'é'}), hex(make_valid_utf8({X'41FF'})), try_validate_utf8({X'FF'}) => false, true, 41EFBFBD, null
            length(make_valid_utf8({X'EDA080'})), hex(string({X'EFBFBD'})), to_json(CAST({X'FF'} AS VARIANT)) => 3, EFBFBD, "/w=="
            hex(aes_encrypt({'a'}, 'sixteen letters!', 'ECB')) => 4FFA81A04017AE5DBFCFD6194589B199
            hex(aes_encrypt({'a'}, 'sixteen letters!', 'GCM', 'NONE', {'twelve bytes'}, {'more'})) => 7477656C7665206279746573C217970F77791BBBB2B34253CD98846DD7
            hex(aes_decrypt(aes_encrypt({'a'}, 'sixteen letters!', 'CBC'), 'sixteen letters!', 'CBC')) => 61
            try_aes_decrypt(aes_encrypt({'a'}, 'sixteen letters!'), 'another password') => null
            """)
    void answersAsSparkDoes(String expressions, String answer) {
        assertAnswer(expressions, answer);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
            encode({'é'}, 'US-ASCII') => MALFORMED_CHARACTER_CODING
            to_binary({'zz'}) => CONVERSION_INVALID_INPUT
            string({X'61FF'}) => bytes that are not UTF-8
            try_cast({X'FF'} AS STRING) => bytes that are not UTF-8
            try_cast({array(X'FF')} AS STRING) => bytes that are not UTF-8
            validate_utf8({X'FF'}) => INVALID_UTF8_STRING
            aes_encrypt({'a'}, 'short') => INVALID_PARAMETER_VALUE
            """)
    void failsAsSparkDoes(String expression, String code) {
        assertFailure(expression, code);
    }
}
