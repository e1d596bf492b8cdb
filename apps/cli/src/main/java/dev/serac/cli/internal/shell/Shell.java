package dev.serac.cli.internal.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.serac.cli.internal.output.Cells;
import dev.serac.cli.internal.output.Terminal;
import dev.serac.cli.internal.script.ScriptRunner;
import dev.serac.sql.internal.SqlSession;
import dev.serac.sql.internal.name.NameScope;
import java.io.IOError;
import java.io.IOException;
import java.lang.ref.Reference;
import java.util.function.Consumer;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.UserInterruptException;
import org.jline.terminal.TerminalBuilder;
import org.jspecify.annotations.Nullable;

/** {@code serac sql} on a terminal. JLine reads the statements, and their results are printed as a script's are. */
public final class Shell {
    /** Work that may fail. */
    public interface Work {
        void run() throws IOException;
    }

    private final Terminal terminal;
    private final SqlSession session;
    private final ShellCommands commands;
    private final Consumer<Work> reporting;
    private volatile @Nullable ScriptRunner running;
    private volatile boolean ending;
    private boolean atPrompt;

    /** @param reporting runs work, and tells of its failure */
    public Shell(Terminal terminal, SqlSession session, ShellCommands commands, Consumer<Work> reporting) {
        this.terminal = terminal;
        this.session = session;
        this.commands = commands;
        this.reporting = reporting;
    }

    public void run(String greeting) throws IOException {
        // JLine logs its doubts about a terminal, and works all the same.
        Logger log = Logger.getLogger("org.jline");
        log.setLevel(Level.OFF);
        session.engine().warmUp();
        try (org.jline.terminal.Terminal screen = TerminalBuilder.builder()
                .system(true)
                .ffm(false)
                .dumb(true)
                .encoding(UTF_8)
                .graphemeCluster(false)
                .build()) {
            screen.handle(org.jline.terminal.Terminal.Signal.INT, signal -> cancel());
            Thread reading = Thread.currentThread();
            terminal.onInterrupt(() -> end(reading));
            LineReader reader = reader(screen);
            terminal.say(greeting + "\nEnd a statement with a semicolon. Tab completes, \\? helps, and Ctrl-D leaves.");
            boolean warned = false;
            while (!ending) {
                String entry = read(reader);
                if (entry != null && !ShellCommands.leaves(entry)) {
                    warned = false;
                    reporting.accept(() -> execute(entry));
                } else if (session.transaction().isOpen() && !warned && !ending) {
                    terminal.say("A transaction is open. COMMIT it, or leave again to roll it back.");
                    warned = true;
                } else {
                    return;
                }
            }
        } finally {
            Reference.reachabilityFence(log);
        }
    }

    private LineReader reader(org.jline.terminal.Terminal screen) {
        LineReaderBuilder builder = LineReaderBuilder.builder()
                .terminal(screen)
                .appName("serac")
                .parser(new EntryParser())
                .completer(new SqlCompleter(session))
                .highlighter(new SqlHighlighter(
                        System.getenv().getOrDefault("NO_COLOR", "").isEmpty()))
                .history(new PrivateHistory())
                // Otherwise ! and backslashes in SQL would be rewritten.
                .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
                .option(LineReader.Option.CASE_INSENSITIVE, true)
                .option(LineReader.Option.COMPLETE_MATCHER_TYPO, false)
                .option(LineReader.Option.INSERT_TAB, true)
                .completionMatcher(new PrefixMatcher())
                .variable(LineReader.SECONDARY_PROMPT_PATTERN, "%P > ")
                .variable(LineReader.HISTORY_SIZE, PrivateHistory.ENTRIES)
                .variable(LineReader.HISTORY_FILE_SIZE, PrivateHistory.ENTRIES);
        try {
            builder.variable(LineReader.HISTORY_FILE, PrivateHistory.file());
        } catch (IOException e) {
            terminal.say("History is not kept, since its file cannot be made private: " + e.getMessage());
        }
        return builder.build();
    }

    /** Null at the end of the input. Ctrl-C drops what was typed. */
    private @Nullable String read(LineReader reader) {
        NameScope scope = session.scope();
        String place = scope.equals(NameScope.of(scope.catalog())) ? scope.catalog() : scope.toString();
        try {
            setAtPrompt(true);
            String prompt = Cells.printable(place).replace("%", "%%")
                    + (session.transaction().isOpen() ? "*> " : "> ");
            String entry = ending ? null : reader.readLine(prompt);
            terminal.resize(reader.getTerminal().getColumns());
            return entry;
        } catch (UserInterruptException dropped) {
            return "";
        } catch (EndOfFileException leaving) {
            return null;
        } catch (IOError | IllegalStateException closed) {
            // The terminal has hung up, or JLine has closed it since the process is ending.
            ending = true;
            return null;
        } finally {
            setAtPrompt(false);
        }
    }

    private void execute(String entry) throws IOException {
        String script = ShellCommands.isCommand(entry) ? commands.run(entry) : entry;
        ScriptRunner runner = commands.runner(session);
        running = runner;
        runner.runEach(script);
    }

    private void cancel() {
        ScriptRunner runner = running;
        if (runner != null) {
            runner.cancel();
        }
    }

    /** For a signal that ends the process. Only a wait for keys may be interrupted: that would close the files of a commit. */
    private synchronized void end(Thread reading) {
        ending = true;
        cancel();
        if (atPrompt) {
            reading.interrupt();
        }
    }

    private synchronized void setAtPrompt(boolean waiting) {
        atPrompt = waiting;
        if (!waiting) {
            Thread.interrupted();
        }
    }
}
