package dev.serac.dialect.internal.function;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PatternFunctionsTest extends LiteralsAndColumns {
    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
            {'a\\n'} LIKE {'a_'}, {'😀'} LIKE {'_'}, {'a_b'} LIKE {'%\\\\_b'}, {'axb'} LIKE {'%\\\\_b'} => true, true, true, false
            {'a\\\\'} LIKE {'a\\\\\\\\'}, {'a%'} LIKE {'a#%'} ESCAPE '#', {'Éa'} ILIKE {'é%'} => true, true, true
            {'a'} LIKE ANY ('b', 'a'), {'a'} NOT LIKE ALL ('b', 'a'), {'A'} ILIKE ALL ('a', '%') => true, false, true
            {'a\\n'} RLIKE 'a$', {'a\\r'} RLIKE 'a.', {'\\u000B'} RLIKE '\\\\s', {'aa'} RLIKE '(a)\\\\1', {'ab'} RLIKE {'^b'} => true, false, true, true, false
            regexp_extract({'é12-34'}, '(\\\\d+)-(\\\\d+)', 2), regexp_extract({'ab'}, '(?<=a)(.)') => 34, b
            regexp_extract_all({'xa a'}, '(x)?a'), regexp_count({'abc'}, ''), regexp_count({'aXa'}, 'a') => [x, ], 4, 2
            regexp_substr({'abc'}, 'x*'), regexp_instr({'😀ab'}, {'b'}) => null, 3
            regexp_replace({'ab ab'}, '(a)(b)', '$2$1'), regexp_replace({'abc'}, 'x*', '-'), regexp_replace({'aaa'}, 'a', '\\\\$', 2) => ba ba, -a-b-c-, a$$
            split({'a.b..'}, '\\\\.'), split({'a1b22c'}, '[0-9]+'), split({'abc'}, {''}, {2}), split({'abc'}, '(?=b)') => [a, b, , ], [a, b, c], [a, bc], [a, bc]
            str_to_map({'a:1:2,b'}) => {a -> 1:2, b -> null}
            """)
    void answersAsSparkDoes(String expressions, String answer) {
        assertAnswer(expressions, answer);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
            {'a'} LIKE {'\\\\a'} => INVALID_FORMAT
            {'a'} RLIKE {'('} => INVALID_PARAMETER_VALUE
            regexp_extract({'a'}, 'a') => INVALID_PARAMETER_VALUE
            regexp_replace({'a'}, 'a', '$1') => INVALID_REGEXP_REPLACE
            str_to_map({'a:1,a:2'}) => DUPLICATED_MAP_KEY
            """)
    void failsAsSparkDoes(String expression, String code) {
        assertFailure(expression, code);
    }

    @Test
    void leavesPlainPatternsToTheEngine() {
        session.run("SELECT s LIKE 'ab%', s RLIKE '^a[0-9]+', split(s, ',') FROM VALUES ('a'), ('b') t(s)");
        assertThat(session.lastSql).contains(" LIKE 'ab%')").doesNotContain("java_");
    }
}
