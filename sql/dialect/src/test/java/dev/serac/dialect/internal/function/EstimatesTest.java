package dev.serac.dialect.internal.function;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EstimatesTest extends LiteralsAndColumns {
    @ParameterizedTest
    @CsvSource(delimiterString = " => ", textBlock = """
            approx_count_distinct(id), approx_count_distinct(string(id)), approx_count_distinct(nullif(id % 3, 0)) FROM range(1000) => 1026, 1034, 2
            approx_count_distinct(id), approx_count_distinct(id / 7, 0.01), approx_count_distinct(array(id), 0.3) FROM range(20000) => 19522, 20029, 24816
            approx_count_distinct(id) FROM range(0) => 0
            """)
    void countsAsSparkDoes(String query, String answer) {
        assertThat(session.value(query)).isEqualTo(answer);
    }
}
