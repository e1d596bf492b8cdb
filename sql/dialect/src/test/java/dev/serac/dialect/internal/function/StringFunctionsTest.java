package dev.serac.dialect.internal.function;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StringFunctionsTest extends LiteralsAndColumns {
    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
            concat({'a'}, {1}, {'é'}) => a1é
            concat({'a'}, {CAST(NULL AS STRING)}) => null
            hex(concat({X'00FF'}, {X'01'})) => 00FF01
            concat({array(1)}, {array(2.5)}) => [1.0, 2.5]
            concat_ws({'-'}, {'a'}, NULL, {array('b', NULL, 'c')}) => a-b-c
            elt({2}, 'a', 'b') => b
            elt({CAST(NULL AS INT)}, 'a') => null
            length({'é😀'}), octet_length({'é😀'}), bit_length({X'0102'}) => 2, 6, 16
            upper({'abc'}), upper({'straße'}), lower({'ΟΔΟΣ Α1Σ'}) => ABC, STRASSE, οδος α1σ
            initcap({'oNE two-three'}), initcap({'ßa ǆA'}) => One Two-three, Ssa ǅa
            reverse({'abc'}), hex(reverse({'e\\u0301a'})), reverse({array(1, 2)}) => cba, 61CC8165, [2, 1]
            substring({'héllo'}, {0}, {2}), substring({'héllo'}, {-7}, {4}), substr({'héllo'}, {-2}) => hé, hé, lo
            length(substring({'abc'}, {2}, {-1})), length(left({'abc'}, {-1})), length(right({'abc'}, {-1})) => 0, 0, 0
            right({CAST(NULL AS STRING)}, CAST({'many'} AS INT)), right({'abc'}, {CAST(NULL AS INT)}), right({'abc'}, {2}) => null, null, bc
            hex(substring({X'01FF03'}, {2}, {1})), overlay({'abcd'} PLACING {'é'} FROM {2} FOR {2}) => FF, aéd
            substring_index({'a.b.c'}, '.', -2), substring_index({'aaaa'}, {'aa'}, {2}) => b.c, a
            split_part({'a,b'}, {','}, {-1}), split_part({'abc'}, {''}, {1}) => b, abc
            hex(trim({' \\u00A0a '})), trim(LEADING {'ab'} FROM {'bacb'}), btrim({'xax'}, {'x'}) => C2A061, cb, a
            lpad({'é'}, {4}, 'xy'), rpad({'abc'}, {5}, {''}), hex(lpad({X'01'}, {3})) => xyxé, abc, 000001
            translate({'abca'}, {'aab'}, {'12'}), replace({'abc'}, {'b'}), repeat({'ab'}, {2}) => 1c1, ac, abab
            contains({X'0123'}, {X'12'}), startswith({'éa'}, {'é'}), endswith({'a'}, {''}) => false, true, true
            instr({'éab'}, {'b'}), locate({'a'}, {'aba'}, {2}), locate({'a'}, {'a'}, {0}), find_in_set({'b'}, {'a,b'}) => 3, 3, 0, 2
            ascii({'é'}), ascii({''}), chr({321}), length(chr({-1})), quote({'a\\'b'}) => 233, 0, A, 0, 'a\\'b'
            soundex({'Ashcraft'}), soundex({'éa'}), levenshtein({'é😀'}, {'e'}), levenshtein({'abc'}, {'x'}, {2}) => A261, éa, 2, -1
            luhn_check({'59'}), luhn_check({'58'}), mask({'aB1-é'}), mask({'aB1-'}, NULL, 'q', 'd', '*') => true, false, xXn-x, qBd*
            sentences({'Go on. It is 3.5, ok?'}), length(randstr(7)) => [[Go, on], [It, is, 3.5, ok]], 7
            """)
    void answersAsSparkDoes(String expressions, String answer) {
        assertAnswer(expressions, answer);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
            elt({3}, 'a', 'b') => INVALID_ARRAY_INDEX
            split_part({'a'}, {','}, {0}) => INVALID_INDEX_OF_ZERO
            """)
    void failsAsSparkDoes(String expression, String code) {
        assertFailure(expression, code);
    }
}
