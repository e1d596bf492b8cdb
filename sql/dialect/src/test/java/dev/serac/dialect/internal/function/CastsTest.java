package dev.serac.dialect.internal.function;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.dialect.internal.BareSession;
import dev.serac.dialect.internal.type.DataType;
import dev.serac.dialect.internal.type.IcebergTypes;
import dev.serac.dialect.internal.typed.Typed;
import dev.serac.dialect.internal.value.ValueCasts;
import dev.serac.schema.Field;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CastsTest extends LiteralsAndColumns {
    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
            int({3.5}), int({-3.9D}), int({' 12 '}), bigint({'-7'}), double({'1e3'}), double({'1d'}), boolean({'yes'}), decimal({2.5}) => 3, -3, 12, -7, 1000.0, 1.0, true, 3
            try_cast({'1.0'} AS INT), try_cast({'128'} AS TINYINT), try_cast({'é'} AS DOUBLE), try_cast({''} AS DATE), try_cast({300} AS TINYINT) => null, null, null, null, null
            CAST({'1.255'} AS DECIMAL(5,2)), CAST({1.005D} AS DECIMAL(5,2)), CAST({1.234D} AS DECIMAL(5,2)), CAST({double('nan')} AS DECIMAL(5,2)), float({1e300}) => 1.26, 1.01, 1.23, null, Infinity
            string({1e7}), string({123.25D}), string({0.0001D}), string({-0.5}), string({1.1F}), double({0.1234567890123456789}) => 1.0E7, 123.25, 1.0E-4, -0.5, 1.1, 0.12345678901234568
            string({TIMESTAMP'epoch EST'}), string({DATE'tomorrow +10:00'}) => 1970-01-01 00:00:00, 2026-03-02
            date({'2024-02-29'}), date({'2024-3-1 x'}), CAST({'2024-02-29T01:02:03.5'} AS TIMESTAMP_NTZ), string({TIMESTAMP_NTZ'2024-02-29 01:02:03.100'}) => 2024-02-29, 2024-03-01, 2024-02-29 01:02:03.5, 2024-02-29 01:02:03.1
            bigint({timestamp(-1.5)}), bigint(timestamp({86400})), int({TIME'01:00:01.5'}), CAST({1.5} AS INTERVAL DAY), try_cast({array('1', 'x')} AS ARRAY<INT>) => -2, 86400, 3601, INTERVAL '1' DAY, [1, null]
            """)
    void answersAsSparkDoes(String expressions, String answer) {
        assertAnswer(expressions, answer);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
            int({'1.5'}) => CAST_INVALID_INPUT
            date({'2023-02-29'}) => CAST_INVALID_INPUT
            int({1e10}) => CAST_OVERFLOW
            CAST({'1000'} AS DECIMAL(3,0)) => NUMERIC_VALUE_OUT_OF_RANGE
            """)
    void failsWithTheCause(String expression, String cause) {
        assertFailure(expression, cause);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
            3.9 => INT => 3
            1.255 => DECIMAL(5,2) => 1.26
            12 => STRING => 12
            CAST(NULL AS BIGINT) => INT => null
            array(1L) => ARRAY<INT> => [1]
            '1.250' => DECIMAL(5,2) => 1.25
            '0.1' => FLOAT => 0.1
            '2024-02-29' => DATE => 2024-02-29
            '2024-02-29 01:02:03.123456000' => TIMESTAMP_NTZ => 2024-02-29 01:02:03.123456
            '2024-02-29T10:00:00.5-00:30:00' => TIMESTAMP => 2024-02-29 10:30:00.5
            '2024-02-29T10:00:00+05:45:00' => TIMESTAMP => 2024-02-29 04:15:00
            '2024-02-29T10:00:00-11:00:00' => TIMESTAMP_NTZ => 2024-02-29 10:00:00
            '2024-02-29T10:00:00.1234567+00:00:01' => TIMESTAMP => 2024-02-29 09:59:59.123456
            """)
    void storesWhatAColumnTakes(String value, String type, String answer) {
        for (boolean literal : List.of(true, false)) {
            assertThat(stored(value, type, literal)).isEqualTo(answer);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
            3000000000 => INT => CAST_OVERFLOW_IN_TABLE_INSERT
            array(1000.5) => ARRAY<DECIMAL(3,0)> => CAST_OVERFLOW_IN_TABLE_INSERT
            true => INT => 'c' has the type INT, and cannot take a value of type BOOLEAN
            1 => TIMESTAMP => 'c' has the type TIMESTAMP, and cannot take a value of type INT
            '1.5' => INT => 'c' has the type INT, and cannot take '1.5'
            'maybe' => BOOLEAN => 'c' has the type BOOLEAN, and cannot take 'maybe'
            100D => DECIMAL(4,2) => CAST_OVERFLOW_IN_TABLE_INSERT:'c' has the type DECIMAL(4,2), and cannot take '100.0'
            99.995 => DECIMAL(4,2) => '99.995', which is out of its range
            '0.1234567890123456789' => DOUBLE => would lose
            'nope' => UUID => 'c' has the type UUID, and cannot take 'nope'
            '3000-01-01' => TIMESTAMP_NS => 'c' has the type TIMESTAMP_NS, and cannot take '3000-01-01', which is out
            '1.255' => DECIMAL(5,2) => would lose
            '16777217' => FLOAT => would lose
            '1e400' => DOUBLE => would lose
            '2024-02-29 10:00:00' => DATE => would lose
            '2024-02-29 10:00:00+01:00' => TIMESTAMP_NTZ => would lose
            '2024-02-29 10:00:00.1234567' => TIMESTAMP => would lose
            """)
    void refusesToStoreTheRest(String value, String type, String message) {
        for (boolean literal : List.of(true, false)) {
            assertThatThrownBy(() -> stored(value, type, literal)).hasMessageContaining(message);
        }
    }

    private String stored(String expression, String typeName, boolean literal) {
        BareSession.Answer given = session.run("SELECT " + expression + ", CAST(NULL AS " + typeName + ")");
        Typed value = new Typed.Literal(
                given.columns().get(0).type(), given.rows().get(0).get(0));
        DataType type = given.columns().get(1).type();
        Typed stored = new ColumnAssignment(true, false, session.clock)
                .convert(
                        literal ? value : Typed.sql(value.type(), "{0}", value),
                        Field.optional("c", IcebergTypes.toIceberg(type)));
        return ValueCasts.text(session.evaluate(stored).value(), type, session.clock);
    }
}
