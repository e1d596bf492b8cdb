package dev.serac.cli.internal;

import static java.util.Objects.requireNonNullElse;

import dev.serac.cli.internal.output.Terminal;
import dev.serac.internal.SeracBuilder;
import java.io.PrintWriter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import picocli.CommandLine;

/** The {@code serac} command. */
@CommandLine.Command(
        name = "serac",
        mixinStandardHelpOptions = true,
        versionProvider = Main.Version.class,
        description = "Query, change and maintain Apache Iceberg tables, with no cluster.",
        footer = {"", "Examples:", "  serac demo", "  serac sql", "  serac sql --help"})
public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        NativeLibraries.prepare(arguments.length > 0
                && List.of("sql", "demo", "import", "export").contains(arguments[0]));
        System.exit(runAsProcess(builder -> {}, arguments));
    }

    /** On the process's own streams, and stopped by its Ctrl-C. Gives the exit status. */
    public static int runAsProcess(Consumer<SeracBuilder> setUp, String... arguments) {
        // Picocli would look for Groovy, and open every jar on the way.
        System.setProperty("picocli.disable.closures", "true");
        Terminal terminal = Terminal.system();
        int status = run(terminal, setUp, arguments);
        NativeLibraries.awaitLoading();
        terminal.finish();
        S3Training.leaveMark();
        return status;
    }

    /** Gives the exit status. */
    public static int run(Terminal terminal, String... arguments) {
        return run(terminal, builder -> {}, arguments);
    }

    /** @param setUp changes the settings of each warehouse that the command opens */
    public static int run(Terminal terminal, Consumer<SeracBuilder> setUp, String... arguments) {
        Map<String, Supplier<Object>> commands = new LinkedHashMap<>();
        commands.put("sql", () -> new SqlCommand(terminal));
        commands.put("import", () -> new ImportCommand(terminal));
        commands.put("export", () -> new ExportCommand(terminal));
        commands.put("maintain", () -> new MaintainCommand(terminal));
        commands.put("verify", () -> new VerifyCommand(terminal));
        commands.put("relocate", () -> new RelocateCommand(terminal));
        commands.put("serve", () -> new ServeCommand(terminal));
        commands.put("access", () -> AccessCommand.create(terminal));
        commands.put("demo", () -> new DemoCommand(terminal));
        CommandLine line = new CommandLine(new Main());
        String first = arguments.length == 0 ? "" : arguments[0];
        boolean all = !commands.containsKey(first) && !first.equals("--version") && !first.equals("-V");
        // Reading a command's options takes time, so only the one that is asked for is set up.
        commands.forEach((name, command) -> {
            if (all || first.equals(name)) {
                Object made = command.get();
                if (made instanceof WarehouseCommand onWarehouse) {
                    onWarehouse.setUp = setUp;
                }
                line.addSubcommand(name, made);
            }
        });
        if (all) {
            line.addSubcommand("completion", new CompletionCommand(line));
        }
        line.setExpandAtFiles(false)
                .setColorScheme(CommandLine.Help.defaultColorScheme(CommandLine.Help.Ansi.OFF))
                .setUsageHelpWidth(terminal.columns() == 0 ? 120 : Math.max(55, Math.min(terminal.columns(), 120)))
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setOut(new PrintWriter(terminal.out(), true))
                .setErr(terminal.err());
        if (arguments.length == 0) {
            line.usage(terminal.err());
            return CommandLine.ExitCode.USAGE;
        }
        return line.execute(arguments);
    }

    /** The version in the jar's manifest. */
    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {
                "Serac " + requireNonNullElse(Main.class.getPackage().getImplementationVersion(), "(not packaged)")
            };
        }
    }
}
