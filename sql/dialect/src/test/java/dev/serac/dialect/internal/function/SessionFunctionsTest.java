package dev.serac.dialect.internal.function;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SessionFunctionsTest extends LiteralsAndColumns {
    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
            typeof({array(1.5)}), assert_true({1} < 2), if({1} > 0, 5, raise_error('no')) => array<decimal(2,1)>, null, 5
            if({1} > 0, 5, if(int('x') > 1, 6, 7)), CASE WHEN {1} > 0 THEN 5 WHEN array(1)[3] > 1 THEN 6 END, if({1} > 0, 'a', substr('b', 1 % 0)) => 5, 5, a
            current_timezone(), date_format(timestamp({0}), 'z') => UTC, UTC
            coalesce({1}, abs({-2147483648}) + 1), try_mod(int({'x'}), {'2'}) => 1, null
            rand() < {1}, length(uuid()), length(randstr(7)), uniform(3, 3), typeof(uniform(1, 2.5)) => true, 36, 7, 3, decimal(2,1)
            """)
    void answersAsSparkDoes(String expressions, String answer) {
        assertAnswer(expressions, answer);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
            if({1} > 1, 5, raise_error({'no'})) => USER_RAISED_EXCEPTION:no
            assert_true({1} > 2) IS NULL => is not true!
            rand({1}) => rand with a seed
            hll_sketch_agg({1}) => does not support hll_sketch_agg, which is a sketch
            xpath_int({'<a/>'}, 'a') => does not support xpath_int, which works on XML
            spark_partition_id() + {1} => Spark's partitions
            """)
    void failsWithTheCause(String expression, String cause) {
        assertFailure(expression, cause);
    }
}
