package dev.serac.dialect.internal;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DateRangesTest extends DateExamples {
    private static final String ROWS =
            " FROM VALUES ('2025-12-31 23:59:59.999999'), ('2026-01-01'), ('2026-01-31 12:00'),"
                    + " ('2026-02-01'), ('2027-01-01'), (NULL) AS v(s)";

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            year(t) = 2026 | 3
            2026 < year(d) | 1
            year(t) NOT IN (2025, 2027) | 3
            year(d) BETWEEN 2025 AND 2026 | 4
            date_trunc('month', t) = '2026-01-01' | 2
            date_trunc('month', d) = timestamp'2026-01-01 00:00:01' | 0
            date_trunc('day', t) <= '2026-01-31' | 3
            trunc(d, 'year') >= '2025-06-01' | 4
            to_date(t) = date'2026-01-31' | 1
            d < trunc(current_date() - interval 1 month, 'month') | 3
            t >= date_trunc('year', now()) + interval 1 day | 3
            """)
    void aFilterComparesTheColumnItself(String filter, String count) {
        assertThat(session.value(
                        "count(*) FROM (SELECT CAST(s AS timestamp) t, CAST(s AS date) d" + ROWS + ") WHERE " + filter))
                .isEqualTo(count);
        assertThat(session.lastSql.substring(session.lastSql.lastIndexOf(" WHERE ")))
                .doesNotContain("year(", "date_trunc(", "epoch_us(", "CAST(c", "java_");
    }

    @Test
    void aGroupsKeyCanStillBeCompared() {
        assertThat(session.value(
                        "count(*) FROM (SELECT CAST(s AS date) d" + ROWS + ") GROUP BY year(d) HAVING year(d) = 2026"))
                .isEqualTo("3");
    }

    @Test
    void aYearBeyondTheCalendarIsComparedAsANumber() {
        assertAnswer("UTC", "year({date'2026-01-01'}) < 2000000000", "true");
    }
}
