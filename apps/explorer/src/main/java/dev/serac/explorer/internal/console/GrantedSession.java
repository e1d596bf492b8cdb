package dev.serac.explorer.internal.console;

import static java.util.Objects.requireNonNull;

import dev.serac.dialect.internal.syntax.Cursor;
import dev.serac.dialect.internal.syntax.Script;
import dev.serac.sql.internal.Execution;
import dev.serac.sql.internal.Outcome;
import dev.serac.sql.internal.SqlSession;
import dev.serac.sql.internal.Statement;
import dev.serac.tasks.internal.Progress;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;

/** A session for one piece of work in the {@link Sandbox}, which stops when its progress is cancelled. */
public record GrantedSession(SqlSession session, GrantedCatalogs catalogs, Progress progress) {
    /** Runs Java code as a statement, with errors that point into the script. */
    public <T> T execute(Script script, Function<Execution, T> work) {
        AtomicReference<T> result = new AtomicReference<>();
        Statement statement = execution -> {
            result.set(work.apply(execution));
            return Outcome.done("");
        };
        session.run(script, statement, progress).close();
        return requireNonNull(result.get());
    }

    /** The console has no variables, so a statement that names one is refused here. */
    Cursor resolved(Cursor tokens) {
        return session.resolved(tokens, progress);
    }

    /** The caller closes the outcome. */
    Outcome execute(Cursor tokens) {
        return session.execute(tokens, progress);
    }
}
