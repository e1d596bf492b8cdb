package dev.serac.dialect.internal.function;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HashFunctionsTest extends LiteralsAndColumns {
    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
            md5({'é'}), sha1({X'00'}) => 66ddcd97cfdeabb2f6fb8a999b4bc76f, 5ba93c9db0cff93f52b521d7420e43f6eda2784f
            sha2({'a'}, 256), sha2({'a'}, {1}) => ca978112ca1bbdcafac231b39a23dc4da786eff8147c4e72b9807785afee48bb, null
            sha2({'a'}, {224}), crc32({'é'}) => abd37534c7d9a2efb9465de931cd7055ffdb8879563ae98078d6d6d5, 235179326
            hash({1}), hash({1L}), hash({'héllo'}), hash({-0.0D}), hash({1.5F}), hash({CAST(NULL AS INT)}) => -559580957, -1712319331, 1212979866, -1670924195, -221251528, 42
            hash({1.50}, {12345678901234567890.5}, {true}), hash({array(1, NULL)}, {struct('a', DATE '2026-03-01')}) => -693967234, -662094859
            xxhash64({1}), xxhash64({1L}), xxhash64(repeat({'héllo'}, 13)) => -6698625589789238999, -7001672635703045582, -4532114388938824518
            xxhash64({X'FF'}, {TIMESTAMP_NTZ '2026-03-01 01:02:03'}, {INTERVAL 1 YEAR}, {INTERVAL 1 DAY}) => 6739617641463056343
            """)
    void answersAsSparkDoes(String expressions, String answer) {
        assertAnswer(expressions, answer);
    }
}
