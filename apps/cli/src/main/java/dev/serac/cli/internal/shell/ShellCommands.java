package dev.serac.cli.internal.shell;

import dev.serac.cli.internal.output.OutputFormat;
import dev.serac.cli.internal.output.Terminal;
import dev.serac.cli.internal.script.ScriptFile;
import dev.serac.cli.internal.script.ScriptRunner;
import dev.serac.error.InvalidInputException;
import dev.serac.format.internal.value.Names;
import dev.serac.sql.internal.SqlSession;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The commands that start with a backslash, and the settings that they change. */
public final class ShellCommands {
    static final List<String> NAMES = List.of("\\?", "\\d", "\\format", "\\i", "\\q", "\\rows", "\\timing");

    private static final int USUAL_ROWS = 100;
    private static final String HELP = """
        \\d              List the tables and views
        \\d TABLE        Describe one
        \\format FORMAT  table, csv, tsv, json, jsonl or markdown
        \\rows N|all     How many rows of a query to show
        \\timing         Show each statement's time, or stop that
        \\i FILE         Run the statements in a file
        \\q              Leave, as Ctrl-D does
        Tab completes. Up and Ctrl-R find earlier statements. Ctrl-C cancels.""";

    private final Terminal terminal;
    private final boolean escapeFormulas;
    private OutputFormat format;
    private boolean timing;
    private long rows = USUAL_ROWS;

    public ShellCommands(Terminal terminal, OutputFormat format, boolean escapeFormulas, boolean timing) {
        this.terminal = terminal;
        this.format = format;
        this.escapeFormulas = escapeFormulas;
        this.timing = timing;
    }

    static boolean isCommand(String entry) {
        return entry.strip().startsWith("\\") || bare(entry).matches("(?i)help|exit|quit");
    }

    static boolean leaves(String entry) {
        return bare(entry).matches("(?i)\\\\q|exit|quit");
    }

    ScriptRunner runner(SqlSession session) {
        return new ScriptRunner(terminal, session, format.printer(escapeFormulas, terminal.columns()), timing)
                .showingAtMost(rows);
    }

    /** Gives the SQL that the command stands for, which may be none. */
    String run(String entry) {
        String[] words = bare(entry).split("\\s+", 2);
        String argument = words.length > 1 ? words[1] : "";
        switch (words[0].toLowerCase(Locale.ROOT)) {
            case "\\d" -> {
                return argument.isEmpty() ? "SHOW TABLES; SHOW VIEWS" : "DESCRIBE " + argument;
            }
            case "\\i" -> {
                if (argument.isEmpty() || argument.equals("-")) {
                    throw new InvalidInputException("\\i needs the name of a file.");
                }
                return ScriptFile.read(argument);
            }
            case "\\format" ->
                format = OutputFormat.valueOf(Names.match(argument, formats())
                        .orElseThrow(() -> Names.unknown("format", argument, formats()))
                        .toUpperCase(Locale.ROOT));
            case "\\rows" -> {
                if (!argument.matches("all|[1-9]\\d{0,17}")) {
                    throw new InvalidInputException("\\rows needs a number, or the word all.");
                }
                rows = argument.equals("all") ? Long.MAX_VALUE : Long.parseLong(argument);
            }
            case "\\timing" -> {
                timing = argument.isEmpty() ? !timing : !argument.equalsIgnoreCase("off");
                terminal.say("Timing is " + (timing ? "on." : "off."));
            }
            case "\\?", "help" -> terminal.say(HELP);
            default -> throw new InvalidInputException("The shell has no command " + words[0] + ". \\? lists them.");
        }
        return "";
    }

    static List<String> formats() {
        return Stream.of(OutputFormat.values())
                .map(each -> each.name().toLowerCase(Locale.ROOT))
                .toList();
    }

    private static String bare(String entry) {
        return entry.strip().replaceFirst("\\s*;$", "");
    }
}
