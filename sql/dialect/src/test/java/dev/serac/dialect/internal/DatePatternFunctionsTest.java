package dev.serac.dialect.internal;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DatePatternFunctionsTest extends DateExamples {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            date_format({timestamp'2026-03-01 00:05:09.25'}, 'EEE d MMM yy h:mm:ss.SSS a') | Sun 1 Mar 26 12:05:09.250 AM
            date_format({date'-0044-03-15'}, 'yyyy-MM-dd') | -0044-03-15
            date_format({date'+12345-01-01'}, 'yyyy') | +12345
            date_format({date'-0044-03-15'}, 'y G') | 45 BC
            date_format({'2026-03-01'}, {"QQQ 'o''clock' 年%"}) | Q1 o'clock 年%
            from_unixtime({-1}) | 1969-12-31 23:59:59
            to_date({'01/03/2026'}, 'dd/MM/yyyy') | 2026-03-01
            to_date({'+12026-03-01'}, 'yyyy-MM-dd') | +12026-03-01
            to_date({'mar 68'}, {'MMM yy'}) | 2068-03-01
            try_to_date({'2026-3-1'}, 'yyyy-MM-dd') | null
            try_to_date({'2026-02-30'}, 'yyyy-MM-dd') | null
            try_to_date({'epoch'}, 'yyyy') | null
            to_timestamp({'2026-03-01 10:00:00.5'}, 'yyyy-MM-dd HH:mm:ss.SSS') | 2026-03-01 10:00:00.5
            to_timestamp({'060 10 PM'}, 'DDD hh a') | 1970-03-01 22:00:00
            to_timestamp({'2026 +02:00'}, 'yyyy XXX') | 2025-12-31 22:00:00
            to_timestamp_ntz({'2026 +02:00'}, 'yyyy XXX') | 2026-01-01 00:00:00
            unix_timestamp({'1969-12-31 23:59:59'}) | -1
            unix_timestamp({date'1970-01-02'}) | 86400
            to_timestamp({1.5}) | 1970-01-01 00:00:01.5
            to_time({'10 PM'}, 'hh a') | 22:00:00
            try_to_time({'25:00'}) | null
            try_to_timestamp({'x'}) | null
            to_date({cast(NULL AS string)}, 'yyyy') | null
            """)
    void givesSparksAnswerInUtc(String expression, String answer) {
        assertAnswer("UTC", expression, answer);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            to_timestamp({'2021-03-14 02:30'}, 'yyyy-MM-dd HH:mm') | 2021-03-14 03:30:00
            unix_timestamp({'2021-11-07 01:30:00'}) | 1636273800
            date_format({timestamp'2021-11-07 09:30:00Z'}, 'HH:mm z') | 01:30 PST
            from_unixtime({0}, 'yyyy-MM-dd') | 1969-12-31
            """)
    void givesSparksAnswerWhereClocksChange(String expression, String answer) {
        assertAnswer("America/Los_Angeles", expression, answer);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            to_date({'2026-3-1'}, 'yyyy-MM-dd') | does not fit the pattern
            date_format({date'2026-01-01'}, 'YYYY') | is not allowed
            try_to_date({'Mon'}, 'EEE') | is not allowed for reading
            """)
    void namesWhatIsWrong(String expression, String message) {
        assertFailure(expression, message);
    }
}
