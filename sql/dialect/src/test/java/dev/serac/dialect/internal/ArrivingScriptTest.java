package dev.serac.dialect.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.dialect.internal.syntax.ArrivingScript;
import dev.serac.dialect.internal.syntax.Cursor;
import dev.serac.dialect.internal.syntax.Script;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ArrivingScriptTest {
    private static final List<String> PARTS = List.of(
            ";",
            ";",
            "\n",
            "\r\n",
            " ",
            "a",
            "1",
            "- ",
            "'x;''y'",
            "'\\';'",
            " r'\\' ",
            "\";\"",
            "`;\\`",
            "-- ; '\n",
            "/* ; /* ' */ ; */",
            "(1, ';')",
            "'🧊'");

    @Test
    void givesTheStatementsOfTheWholeTextHoweverItIsCut() {
        Random random = new Random(18);
        for (int round = 0; round < 2000; round++) {
            StringBuilder built = new StringBuilder();
            random.ints(20, 0, PARTS.size())
                    .forEach(i -> built.append(PARTS.get(i)).append(random.nextInt(4) == 0 ? " " : ""));
            String text = built + ";";
            ArrivingScript arriving = new ArrivingScript();
            List<String> statements = new ArrayList<>();
            for (int from = 0, to; from < text.length(); from = to) {
                to = Math.min(text.length(), from + 1 + random.nextInt(6));
                statements.addAll(statementsOf(arriving.add(text.substring(from, to))));
            }
            assertThat(statementsOf(arriving.end(""))).as(text).isEmpty();
            assertThat(statements).as(text).isEqualTo(statementsOf(new Script(text)));
        }
    }

    /** Each with its line and column. */
    private static List<String> statementsOf(Script script) {
        List<String> statements = new ArrayList<>();
        for (Optional<Cursor> next = script.next(); next.isPresent(); next = script.next()) {
            statements.add(script.textOf(next.get().remaining())
                    + script.pointAt(next.get().peek().start()).lines().toList().get(1));
        }
        return statements;
    }
}
