package dev.serac.dialect.internal.function;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.dialect.internal.BareSession;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.TestInstance;

/** Runs expressions twice: with the values in braces as literals, and as columns. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class LiteralsAndColumns {
    private static final Pattern VALUE = Pattern.compile("\\{([^}]*)}");

    final BareSession session = new BareSession();

    @AfterAll
    void closeSession() throws SQLException {
        session.close();
    }

    void assertAnswer(String expressions, String answer) {
        for (String query : bothWays(expressions)) {
            assertThat(session.value(query)).as(query).isEqualTo(answer);
        }
    }

    void assertFailure(String expression, String code) {
        for (String query : bothWays(expression)) {
            assertThatThrownBy(() -> session.value(query), query).hasMessageContaining(code);
        }
    }

    private static List<String> bothWays(String expressions) {
        List<String> values = new ArrayList<>();
        String onColumns = VALUE.matcher(expressions).replaceAll(value -> {
            values.add(value.group(1));
            return "col" + values.size();
        });
        String row = "(" + String.join(", ", values) + ")";
        return List.of(VALUE.matcher(expressions).replaceAll("$1"), onColumns + " FROM VALUES " + row + ", " + row);
    }
}
