package dev.serac.dialect.internal;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TimeArithmeticTest extends DateExamples {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {date'2024-01-31'} + {interval 1 month} | 2024-02-29
            {date'2024-03-01'} - {interval 1 day} | 2024-02-29
            {interval 1 hour} + {date'2024-03-01'} | 2024-03-01 01:00:00
            {1} + {date'2024-02-28'} | 2024-02-29
            {date'2024-03-01'} - {'2023-03-01'} | INTERVAL '366' DAY
            {date'2024-03-01'} + NULL | null
            {timestamp'2024-02-29 10:00:00'} - {interval 1 year} | 2023-02-28 10:00:00
            {'2024-01-01'} + interval 90 minutes | 2024-01-01 01:30:00
            {timestamp_ntz'2024-01-31'} + {make_interval(0, 1, 0, 1, 1)} | 2024-03-01 01:00:00
            {timestamp'2024-01-01'} - {date'2024-01-03'} | INTERVAL '-2 00:00:00' DAY TO SECOND
            {time'10:00'} + {interval 90 minutes} | 11:30:00
            {time'10:00'} - {time'11:30'} | INTERVAL '-01:30:00' HOUR TO SECOND
            {interval 1 day} - {interval 1 minute} | INTERVAL '0 23:59' DAY TO MINUTE
            {interval 1 year} * {3} | INTERVAL '3-0' YEAR TO MONTH
            {interval -3 months} / {2} | INTERVAL '-0-2' YEAR TO MONTH
            {0.5d} * {interval 3 microseconds} | INTERVAL '0 00:00:00.000002' DAY TO SECOND
            make_interval({0}, 3, 0, 3) / 2 | 1 months 1 days 12 hours
            -make_interval({1}) | -1 years
            try_make_interval({2147483647}) | null
            make_dt_interval({1}, -2, {3}) | INTERVAL '0 22:03:00' DAY TO SECOND
            make_dt_interval(0, 0, 0, {1.5}) | INTERVAL '0 00:00:01.5' DAY TO SECOND
            make_ym_interval({1}, -13) | INTERVAL '-0-1' YEAR TO MONTH
            cast({'200000000 days'} AS interval) | 200000000 days
            cast({'1.5 days'} AS interval) | null
            INTERVAL -'178956970-8' YEAR TO MONTH | INTERVAL '-178956970-8' YEAR TO MONTH
            """)
    void givesSparksAnswerInUtc(String expression, String answer) {
        assertAnswer("UTC", expression, answer);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {timestamp'2021-03-13 12:00:00'} + {interval 24 hours} | 2021-03-14 12:00:00
            {timestamp'2021-03-13 13:00:00'} + {interval 23 hours} | 2021-03-14 13:00:00
            {timestamp'2021-03-14 12:00:00'} - {timestamp'2021-03-13 12:00:00'} | INTERVAL '1 00:00:00' DAY TO SECOND
            {timestamp'2021-03-14 03:30:00'} - {timestamp_ntz'2021-03-14 02:30:00'} | INTERVAL '0 01:00:00' DAY TO SECOND
            unix_seconds({timestamp'2021-12-07 01:30:00'} - interval 1 month) | 1636277400
            """)
    void givesSparksAnswerWhereClocksChange(String expression, String answer) {
        assertAnswer("America/Los_Angeles", expression, answer);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {interval 1 day} / {0} | divided by zero
            {time'23:00'} + interval 1 hour | past midnight
            {date'2026-01-01'} + make_interval(0, 0, 0, 0, 1) | Cast the date to TIMESTAMP
            {date'2026-01-01'} * 2 | it does not take
            """)
    void namesWhatIsWrong(String expression, String message) {
        assertFailure(expression, message);
    }
}
