package dev.serac.dialect.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.dialect.internal.value.SessionClock;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.TestInstance;

/** Runs an expression twice: as it is written, and with each value in braces as a column. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class DateExamples {
    final BareSession session = new BareSession();

    @AfterAll
    void close() throws SQLException {
        session.close();
    }

    void useZone(String zone) {
        session.clock = new SessionClock(ZoneId.of(zone), session.clock.now());
    }

    void assertAnswer(String zone, String expression, String answer) {
        useZone(zone);
        for (String form : forms(expression)) {
            assertThat(session.value(form)).as(form).isEqualTo(answer);
        }
    }

    void assertFailure(String expression, String message) {
        useZone("UTC");
        for (String form : forms(expression)) {
            assertThatThrownBy(() -> session.value(form), form).hasMessageContaining(message);
        }
    }

    private static List<String> forms(String expression) {
        List<String> values = new ArrayList<>(List.of("0"));
        String ofColumns = Pattern.compile("\\{(.*?)}").matcher(expression).replaceAll(value -> {
            values.add(value.group(1));
            return "col" + values.size();
        });
        return List.of(
                expression.replaceAll("[{}]", ""), ofColumns + " FROM VALUES (" + String.join(", ", values) + ")");
    }
}
