package dev.serac.cli.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.serac.cli.internal.output.OutputFormat;
import dev.serac.core.internal.storage.ScratchFolder;
import dev.serac.internal.Warehouse;
import dev.serac.sql.internal.SqlSession;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import picocli.CommandLine;

/** {@code serac demo}: the tour in {@code examples/orders.sql}, whose comments are its narration. */
@CommandLine.Command(
        description = "Take a tour of an orders table. It runs in a temporary warehouse, unless -w names one to keep.",
        sortOptions = false)
final class DemoCommand extends WarehouseCommand {
    DemoCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    int run() throws IOException {
        try (ScratchFolder scratch = ScratchFolder.in(
                        requireNonNullElse(tempFolder, Path.of(System.getProperty("java.io.tmpdir"))));
                Warehouse opened = open(requireNonNullElse(warehouse, scratch.path()));
                SqlSession session = opened.sqlSession();
                InputStream tour = requireNonNull(DemoCommand.class.getResourceAsStream("orders.sql"))) {
            ScriptRunner runner = new ScriptRunner(terminal, session, OutputFormat.TABLE.printer(false), false);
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
        return CommandLine.ExitCode.OK;
    }
}
