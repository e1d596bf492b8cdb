package dev.serac.cli.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.serac.cli.internal.output.OutputFormat;
import dev.serac.cli.internal.output.Terminal;
import dev.serac.cli.internal.script.ScriptRunner;
import dev.serac.core.internal.storage.ScratchFolder;
import dev.serac.explorer.internal.DemoShop;
import dev.serac.internal.Warehouse;
import dev.serac.server.internal.ServerSettings;
import dev.serac.server.internal.http.UrlText;
import dev.serac.sql.internal.SqlSession;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import picocli.CommandLine;

/** {@code serac demo}: the tour in {@code examples/orders.sql}, whose comments are its narration. */
@CommandLine.Command(
        description = "Take a tour of an orders table. It runs in a temporary warehouse, unless -w names one to keep.",
        sortOptions = false,
        footer = {"", "Examples:", "  serac demo", "  serac demo -w warehouse", "  serac demo --serve"})
final class DemoCommand extends WarehouseCommand {
    @CommandLine.Option(
            names = "--serve",
            description = "In place of the tour, make a table with a rich history, and show it in the explorer.")
    boolean serve;

    @CommandLine.Option(
            names = "--port",
            paramLabel = "N",
            description = "With --serve. 0 takes any free one. Default: 8181")
    int port = 8181;

    DemoCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    int run() throws IOException {
        if (serve) {
            explore();
        } else {
            tour();
        }
        return CommandLine.ExitCode.OK;
    }

    private ScratchFolder scratch() {
        return ScratchFolder.in(requireNonNullElse(tempFolder, Path.of(System.getProperty("java.io.tmpdir"))));
    }

    private void explore() throws IOException {
        try (ScratchFolder scratch = scratch();
                Warehouse opened = open(requireNonNullElse(warehouse, scratch.path()))) {
            if (!opened.tableExists(DemoShop.ORDERS)) {
                terminal.say("Making the table " + DemoShop.ORDERS + " and its history...");
                DemoShop.create(opened);
            }
            ServeCommand.serve(
                    terminal,
                    opened,
                    new ServerSettings().port(port).audit(terminal::say),
                    "/#/history/" + UrlText.encode(opened.catalogs().defaultName()) + "/"
                            + DemoShop.ORDERS.replace('.', '/'));
        }
    }

    private void tour() throws IOException {
        try (ScratchFolder scratch = scratch();
                Warehouse opened = open(requireNonNullElse(warehouse, scratch.path()));
                SqlSession session = opened.sqlSession();
                InputStream tour = requireNonNull(DemoCommand.class.getResourceAsStream("orders.sql"))) {
            ScriptRunner runner =
                    new ScriptRunner(terminal, session, OutputFormat.TABLE.printer(false, terminal.columns()), false);
            for (String step :
                    new String(tour.readAllBytes(), UTF_8).replace("\r", "").split("\n\n")) {
                terminal.out().append('\n').append(step.strip()).append("\n\n").flush();
                runner.run(step);
            }
        }
        terminal.say(
                warehouse == null
                        ? "\nTo keep the table and go on: serac demo -w warehouse"
                        : "\nTo go on: serac sql -w " + warehouse + " -e 'SELECT count(*) FROM prod.analytics.orders'");
    }
}
