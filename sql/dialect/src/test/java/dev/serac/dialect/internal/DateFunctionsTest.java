package dev.serac.dialect.internal;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DateFunctionsTest extends DateExamples {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            year({date'-0044-03-15'}) | -44
            quarter({timestamp'2026-11-30 23:00:00'}) | 4
            weekofyear({'2021-01-03'}) | 53
            dayofweek({date'1582-10-10'}) | 1
            weekday({date'1582-10-10'}) | 6
            dayname({date'2026-03-01'}) | Sun
            extract(second FROM {timestamp'1969-12-31 23:59:58.25'}) | 58.250000
            extract(yearofweek FROM {date'2021-01-03'}) | 2020
            extract(hour FROM {interval '-1 05:06' day to minute}) | -5
            date_part('day', {make_interval(0, 0, 1, 1, 50)}) | 10
            hour({time'01:02:03 PM'}) | 13
            time_trunc({'minute'}, {time'10:20:30'}) | 10:20:00
            time_diff('hour', {time'10:00'}, time'07:01') | -2
            date_add({'2024-02-28'}, {2}) | 2024-03-01
            date_sub({date'2024-03-01'}, 1) | 2024-02-29
            datediff({'2024-03-01'}, {'2023-03-01'}) | 366
            add_months({date'2024-01-31'}, {1}) | 2024-02-29
            last_day({date'1500-02-01'}) | 1500-02-28
            next_day({date'2026-03-01'}, {'su'}) | 2026-03-08
            months_between({'2026-03-15 12:00:00'}, {'2025-12-31'}) | 2.5
            months_between({'2026-02-28'}, '2026-01-31') | 1.0
            trunc({date'2026-03-01'}, 'week') | 2026-02-23
            trunc({date'2026-03-01'}, {'day'}) | null
            date_trunc('quarter', {date'2026-05-05'}) | 2026-04-01 00:00:00
            date_trunc('millisecond', {timestamp'1969-12-31 23:59:59.9995'}) | 1969-12-31 23:59:59.999
            date_trunc({'yy'}, {'2026-05-05'}) | 2026-01-01 00:00:00
            timestampadd(QUARTER, {1}, {timestamp'2026-01-31 10:00:00'}) | 2026-04-30 10:00:00
            timestampdiff(DAY, {'2026-01-03'}, '2026-01-01 01:00') | -1
            unix_seconds({timestamp'1969-12-31 23:59:59.5'}) | -1
            timestamp_millis({-1}) | 1969-12-31 23:59:59.999
            timestamp_seconds({1.25}) | 1970-01-01 00:00:01.25
            make_date({-1}, 2, 3) | -0001-02-03
            make_timestamp(2026, 12, 31, 23, 59, {60}) | 2027-01-01 00:00:00
            try_make_timestamp(2026, {13}, 1, 0, 0, 0) | null
            from_utc_timestamp({'2026-07-01'}, {'Asia/Kolkata'}) | 2026-07-01 05:30:00
            convert_timezone('CET', '-8', {'2026-03-29 02:30:00'}) | 2026-03-28 17:30:00
            year({cast(NULL AS date)}) | null
            date_trunc('day', {cast(NULL AS timestamp)}) | null
            next_day({NULL}, 'never') | null
            """)
    void givesSparksAnswerInUtc(String expression, String answer) {
        assertAnswer("UTC", expression, answer);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            unix_seconds(date_trunc('hour', {timestamp'2021-11-07 01:30:00-08:00'})) | 1636275600
            day({timestamp'2021-01-01 03:00:00Z'}) | 31
            make_timestamp(2021, 3, 14, {2}, 30, 0) | 2021-03-14 03:30:00
            hour({timestamp_ntz'2021-03-14 02:30:00'}) | 2
            timestampadd(HOUR, 24, {timestamp'2021-03-13 12:00:00'}) | 2021-03-14 13:00:00
            timestampadd(DAY, 1, {timestamp'2021-03-13 12:00:00'}) | 2021-03-14 12:00:00
            unix_seconds(date_trunc('day', {timestamp'1500-03-01 12:00:00'})) | -14826643622
            """)
    void givesSparksAnswerWhereClocksChange(String expression, String answer) {
        assertAnswer("America/Los_Angeles", expression, answer);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            make_timestamp(2026, {13}, 1, 0, 0, 0) | MonthOfYear
            next_day('2026-01-01', {'never'}) | is no day of the week
            to_utc_timestamp('2026-01-01', {'Nowhere'}) | is no time zone
            extract(day FROM {interval 50 hours}) | has no field
            """)
    void namesWhatIsWrong(String expression, String message) {
        assertFailure(expression, message);
    }
}
