package dev.serac.dialect.internal.function;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.dialect.internal.BareSession;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.TestInstance;

/** Runs expressions twice: with a value in the place of each {@code @}, and with a column that holds it. The answers are Spark's. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class NestedExamples {
    final BareSession session = new BareSession();

    @AfterAll
    void closeSession() throws SQLException {
        session.close();
    }

    void assertAnswer(String value, String expressions, String answer) {
        for (String query : bothWays(value, expressions)) {
            assertThat(session.value(query)).as(query).isEqualTo(answer);
        }
    }

    void assertFailure(String value, String expression, String message) {
        for (String query : bothWays(value, expression)) {
            assertThatThrownBy(() -> session.value(query), "%s", query).hasMessageContaining(message);
        }
    }

    private static List<String> bothWays(String value, String expressions) {
        return List.of(
                expressions.replace("@", "(" + value + ")"),
                expressions.replace("@", "given") + " FROM (SELECT " + value + " AS given FROM range(2))");
    }
}
