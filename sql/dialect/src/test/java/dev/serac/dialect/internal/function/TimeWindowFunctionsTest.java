package dev.serac.dialect.internal.function;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TimeWindowFunctionsTest extends LiteralsAndColumns {
    private static final String EVENTS =
            "(SELECT k, timestamp(s) AS t FROM VALUES (1, -1), (1, 0), (1, 0), (1, 10), (1, 21), (2, 15), (2, NULL) AS e(k, s))";

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
            window.start, window.end, count(*) FROM events GROUP BY window(t, '10 seconds') => [[-10, 0, 1], [0, 10, 2], [10, 20, 2], [20, 30, 1]]
            window(t, '20 seconds', '10 seconds', '5 seconds').start, window.end, k FROM events WHERE k = 2 => [[5, 25, 2], [15, 35, 2]]
            k, window_time(window), n FROM (SELECT k, window, count(*) AS n FROM events GROUP BY k, window(t, '1 minute')) => [[1, -1, 1], [1, 59, 4], [2, 59, 1]]
            session_window.start, session_window.end, count(*) FROM events GROUP BY k, session_window(t, '10 seconds') => [[-1, 20, 4], [15, 25, 1], [21, 31, 1]]
            session_window.start, session_window.end, count(*) FROM events GROUP BY session_window(t, if(k = 1, '2 seconds', '0 seconds')) => [[-1, 2, 3], [10, 12, 1], [21, 23, 1]]
            """)
    void groupsAsSparkDoes(String query, String rows) {
        assertThat(session.value("sort_array(collect_list(array(bigint(a), bigint(b), c))) FROM (SELECT "
                        + query.replace("events", EVENTS) + ") AS r(a, b, c)"))
                .isEqualTo(rows);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
            window(t, '1 month') FROM events => with no months
            window(t, '1 second', '2 seconds') FROM events => no longer than the window
            window(t, '1 second'), window(t, '2 seconds') FROM events => one such window
            k FROM events WHERE window(t, '1 second') IS NULL => one such window
            k FROM events GROUP BY 1, session_window(t, '1 second') => writes out
            """)
    void refusesTheRest(String query, String message) {
        assertThatThrownBy(() -> session.value(query.replace("events", EVENTS))).hasMessageContaining(message);
    }
}
