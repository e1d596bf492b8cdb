package dev.serac.cli.internal;

import dev.serac.cli.internal.output.RowPrinter;
import dev.serac.error.CancelledException;
import dev.serac.sql.internal.Outcome;
import dev.serac.sql.internal.SqlSession;
import dev.serac.sql.internal.syntax.Cursor;
import dev.serac.sql.internal.syntax.Script;
import java.io.IOException;
import java.util.Optional;

/** Runs statements one by one, and prints what each gives. */
final class ScriptRunner {
    private final Terminal terminal;
    private final SqlSession session;
    private final RowPrinter printer;
    private final boolean timing;
    private volatile boolean stopped;

    ScriptRunner(Terminal terminal, SqlSession session, RowPrinter printer, boolean timing) {
        this.terminal = terminal;
        this.session = session;
        this.printer = printer;
        this.timing = timing;
    }

    void run(String text) throws IOException {
        terminal.onInterrupt(() -> {
            stopped = true;
            session.cancel();
        });
        Script script = new Script(text);
        while (true) {
            long start = System.nanoTime();
            Optional<Cursor> statement = script.next();
            if (statement.isEmpty()) {
                return;
            }
            if (stopped) {
                throw new CancelledException();
            }
            try (Outcome outcome = session.execute(statement.get())) {
                if (!outcome.columns().isEmpty()) {
                    printer.print(outcome.columns(), outcome.rows().iterator(), terminal.out());
                }
                terminal.say(outcome.status());
            } finally {
                terminal.out().flush();
            }
            if (timing) {
                terminal.say("time: " + (System.nanoTime() - start + 500_000) / 1_000_000 + " ms");
            }
        }
    }
}
