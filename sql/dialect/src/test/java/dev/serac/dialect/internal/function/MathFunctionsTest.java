package dev.serac.dialect.internal.function;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MathFunctionsTest extends LiteralsAndColumns {
    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
            round({2.5}), bround({2.5}), round({-2.5D}), round({1.005D}, 2), round({1.234D}, 2), round({-0.001D}, 2), round({25}, -1) => 3, 2, -3.0, 1.01, 1.23, 0.0, 30
            typeof(round({9.99}, 1)), typeof(ceil({9.99})), typeof(floor({1.5D})), typeof(ceil({1.5D}, 1)), round({1.5}, NULL) => decimal(3,1), decimal(2,0), bigint, decimal(17,1), null
            ceil({-1.5}), floor({-1.5D}), ceil({1e30}), floor({-1e30}), ceil({double('nan')}), floor({1234.56}, -2), rint({2.5D}) => -1, -2, 9223372036854775807, -9223372036854775808, 0, 1200, 2.0
            log({100}), log({10}, {1000}), ln({0}), log1p({-1}), exp({1}), sqrt({-1}), pow({3}, 2), pow({2}, {0.5}) => 4.605170185988092, 2.9999999999999996, null, null, 2.7182818284590455, NaN, 9.0, 1.4142135623730951
            sign({-0D}), sign({INTERVAL -1 DAY}), degrees({1}), atan2({-0D}, {-1}), asinh({1e300}), acosh({0}) => -0.0, -1.0, 57.29577951308232, 3.141592653589793, 691.4686750787736, NaN
            factorial({20}), factorial({21}), isnan({CAST(NULL AS DOUBLE)}), nanvl({double('nan')}, {2}), width_bucket({3}, {10}, {0}, {5}) => 2432902008176640000, null, false, 2.0, 4
            """)
    void answersAsSparkDoes(String expressions, String answer) {
        assertAnswer(expressions, answer);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
            round({127Y}, -1) => ARITHMETIC_OVERFLOW
            """)
    void failsWithTheCause(String expression, String cause) {
        assertFailure(expression, cause);
    }
}
