package dev.serac.dialect.internal.function;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CsvFunctionsTest extends NestedExamples {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            '1, 2,"é,b",' | from_csv(@, 'a INT, b INT, c STRING, d STRING'), from_csv(@, 'a INT, _corrupt_record STRING') | {1, null, é,b, null}, {1, 1, 2,"é,b",}
            'N;"a""b";31.01.2024' | from_csv(@, 'a STRING, b STRING, c DATE', map('sep', ';', 'escape', '"', 'nullValue', 'N', 'dateFormat', 'dd.MM.yyyy')) | {null, a"b, 2024-01-31}
            struct(' a ', NULL, '', 'b,"c', 1.50) | to_csv(@), to_csv(@, map('quoteAll', 'true')) | a,,"","b,\\"c",1.50, "a","","","b,\\"c","1.50"
            0 | schema_of_csv('1,3000000000,1.5,true,2024-01-31,2024-01-31 01:02,x') | STRUCT<_c0: INT, _c1: BIGINT, _c2: DOUBLE, _c3: BOOLEAN, _c4: DATE, _c5: TIMESTAMP, _c6: STRING>
            """)
    void givesSparksAnswers(String value, String expressions, String answer) {
        assertAnswer(value, expressions, answer);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            '1,2' | from_csv(@, 'a INT', map('mode', 'FAILFAST')) | does not fit
            '"a" b" c' | from_csv(@, 'a STRING') | stray quote
            struct(array(1)) | to_csv(@) | to_csv with the type array<int>
            """)
    void failsAndSaysWhy(String value, String expressions, String message) {
        assertFailure(value, expressions, message);
    }
}
