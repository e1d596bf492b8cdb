package dev.serac.dialect.internal.function;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BitFunctionsTest extends LiteralsAndColumns {
    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
            {6} & {3L}, {6} | {3}, {6} ^ {3}, ~{0Y}, bit_count({-1Y}), getbit({5}, {2}) => 2, 7, 5, -1, 64, 1
            {1} << {31}, {1} << {33}, {-1L} << {63}, {-8} >> {1}, {-1} >>> {28}, {-1L} >>> {0} => -2147483648, 2, -9223372036854775808, -4, 15, -1
            bin({13}), conv({'ff'}, {16}, {2}), conv({'-1'}, {10}, {16}), conv({'-10'}, {16}, {-10}), conv({'12x3'}, {10}, {10}), conv({''}, {10}, {2}) => 1101, 11111111, FFFFFFFFFFFFFFFF, -16, 12, null
            bitmap_bit_position({32769}), bitmap_bucket_number({32769}), bitmap_count({X'FF01'}) => 0, 2, 9
            """)
    void answersAsSparkDoes(String expressions, String answer) {
        assertAnswer(expressions, answer);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
            bit_get({1Y}, {8}) => INVALID_PARAMETER_VALUE
            conv({'10000000000000000'}, {16}, {10}) => ARITHMETIC_OVERFLOW
            """)
    void failsWithTheCause(String expression, String cause) {
        assertFailure(expression, cause);
    }
}
