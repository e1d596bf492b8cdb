package dev.serac.cli.internal;

import dev.serac.cli.internal.output.Terminal;
import dev.serac.error.SeracException;
import dev.serac.internal.Warehouse;
import dev.serac.internal.WarehouseRelocation;
import dev.serac.maintenance.internal.upkeep.move.WarehouseMove;
import dev.serac.tasks.internal.Progress;
import picocli.CommandLine;

/** {@code serac relocate}. */
@CommandLine.Command(
        description =
                "Make all tables and views of a copied or moved warehouse its own. The original is never changed. If it is stopped, run it again.",
        sortOptions = false,
        footer = {"", "Examples:", "  cp -a warehouse trial && serac relocate -w trial"})
final class RelocateCommand extends WarehouseCommand implements WarehouseRelocation.Listener {
    @CommandLine.Option(
            names = "--keep-outside",
            description =
                    "The original is gone for good, so leave what lies outside the folder there. Default: copy it in.")
    boolean keepOutside;

    RelocateCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    int run() {
        Progress progress = new Progress(terminal::progress);
        terminal.onInterrupt(progress::cancel);
        try (Warehouse opened = open()) {
            boolean whole = new WarehouseRelocation(opened).run(keepOutside, progress, this);
            terminal.say(
                    whole
                            ? "All tables and views of the warehouse are its own."
                            : "Restore the files of those, or drop them, and run it again.");
            return whole ? CommandLine.ExitCode.OK : FAILED;
        }
    }

    @Override
    public void relocated(String name, WarehouseMove.Result result) {
        int copied = result.copiedFiles();
        terminal.say("Relocated " + name + " to " + result.location()
                + (copied == 0 ? "." : ", and copied " + copied + (copied == 1 ? " file" : " files") + " there."));
    }

    @Override
    public void failed(String name, SeracException failure) {
        terminal.say("error: " + name + ": " + failure.getMessage());
    }
}
