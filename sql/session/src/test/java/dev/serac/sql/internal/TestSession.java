package dev.serac.sql.internal;

import dev.serac.dialect.internal.syntax.Cursor;
import dev.serac.dialect.internal.syntax.Script;
import dev.serac.format.internal.value.JavaValues;
import dev.serac.testkit.Answer;
import java.util.List;
import java.util.Optional;

/** Runs scripts in one session, and reads every answer to its end. */
record TestSession(SqlSession inner) implements AutoCloseable {
    /** The last statement's answer. */
    Answer sql(String text) {
        Script script = new Script(text);
        Answer last = new Answer(List.of(), List.of());
        for (Optional<Cursor> next = script.next(); next.isPresent(); next = script.next()) {
            try (Outcome outcome = inner.execute(next.get())) {
                last = new Answer(
                        outcome.columns(),
                        outcome.rows()
                                .map(values -> JavaValues.toRow(outcome.columns(), values))
                                .toList());
            }
        }
        return last;
    }

    void execute(String script) {
        sql(script);
    }

    void commit() {
        inner.transaction().commit();
    }

    void cancel() {
        inner.cancel();
    }

    @Override
    public void close() {
        inner.close();
    }
}
