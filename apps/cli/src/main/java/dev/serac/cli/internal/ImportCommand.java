package dev.serac.cli.internal;

import static java.util.Objects.requireNonNullElse;

import dev.serac.cli.internal.output.Terminal;
import dev.serac.dialect.internal.syntax.Cursor;
import dev.serac.dialect.internal.syntax.LayoutSyntax;
import dev.serac.dialect.internal.syntax.Script;
import dev.serac.dialect.internal.syntax.TypeSyntax;
import dev.serac.internal.Warehouse;
import dev.serac.schema.Field;
import dev.serac.schema.Type;
import dev.serac.sql.internal.Outcome;
import dev.serac.sql.internal.SqlSession;
import dev.serac.transfer.internal.Follower;
import dev.serac.transfer.internal.ImportOptions;
import dev.serac.transfer.internal.ImportReport;
import dev.serac.transfer.internal.Importer;
import dev.serac.transfer.internal.NewTableLayout;
import dev.serac.transfer.internal.file.InputBytes;
import dev.serac.transfer.internal.file.InputFinder;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

/** {@code serac import}. */
@CommandLine.Command(
        description = "Load files into a table as one commit, and create the table if need be.",
        customSynopsis = "serac import [OPTIONS] FILE... TABLE",
        sortOptions = false,
        footer = {
            "",
            "Examples:",
            "  serac import orders.csv shop.orders --partition-by 'months(ordered)'",
            "  serac import 'exports/*.csv.gz' shop.orders --evolve --rejects bad.jsonl",
            "  serac import prices.parquet shop.prices --mode upsert --key sku",
            "  serac import umsatz.csv shop.sales --date-order dmy --dry-run",
            "  tail -F events.jsonl | serac import - web.events --follow --key id"
        })
final class ImportCommand extends WarehouseCommand {
    private static final int NOTES_SHOWN = 50;
    private static final int NOTES_REMEMBERED = 1000;

    @CommandLine.Parameters(
            arity = "2..*",
            paramLabel = "FILE... TABLE",
            hideParamSyntax = true,
            description =
                    "CSV, TSV, JSON, JSON Lines, Parquet, Avro or ORC files, folders or globs, or - for standard input; and then the table.")
    List<String> arguments = new ArrayList<>();

    @CommandLine.Option(
            names = "--mode",
            paramLabel = "MODE",
            description = "append, overwrite (all rows) or upsert. Default: append, or upsert with --key.")
    ImportOptions.@Nullable Mode mode;

    @CommandLine.Option(
            names = "--key",
            paramLabel = "COLUMN",
            split = ",",
            description = "What identifies a row in an upsert. Default: the table's identifier fields.")
    List<String> key = new ArrayList<>();

    @CommandLine.Option(names = "--allow-empty", description = "Let an overwrite with no rows empty the table.")
    boolean allowEmpty;

    @CommandLine.Option(names = "--evolve", description = "Add the columns that the table lacks.")
    boolean evolve;

    @CommandLine.Option(names = "--dry-run", description = "Read and check every row, and change no table.")
    boolean dryRun;

    @CommandLine.Option(
            names = "--rejects",
            paramLabel = "FILE",
            description = "Set bad rows aside in this new file, as JSON Lines, and go on.")
    @Nullable
    Path rejects;

    @CommandLine.Option(
            names = "--type",
            paramLabel = "COLUMN=TYPE",
            description = "A column's type as SQL spells it, in place of the inferred one. May be repeated.")
    Map<String, String> types = new LinkedHashMap<>();

    @CommandLine.Option(
            names = "--partition-by",
            paramLabel = "TERMS",
            description = "For a new table, such as 'days(at), region'.")
    List<String> partitioning = new ArrayList<>();

    @CommandLine.Option(
            names = "--sort-by",
            paramLabel = "KEYS",
            description = "For a new table, such as 'customer, at DESC'.")
    List<String> order = new ArrayList<>();

    @CommandLine.Option(
            names = "--property",
            paramLabel = "KEY=VALUE",
            description = "A property of a new table. May be repeated.")
    Map<String, String> tableProperties = new LinkedHashMap<>();

    @CommandLine.Option(names = "--follow", description = "Commit a stream of JSON Lines in batches, until it ends.")
    boolean follow;

    @CommandLine.Option(
            names = "--batch-rows",
            paramLabel = "N",
            description = "With --follow, the most lines in a batch. Default: 100000")
    int batchRows = 100_000;

    @CommandLine.Option(
            names = "--batch-seconds",
            paramLabel = "N",
            description = "With --follow, the longest that a line waits. Default: 5")
    double batchSeconds = 5;

    @CommandLine.Option(
            names = "--convert-every",
            paramLabel = "N",
            description = "With --follow and a key, convert equality deletes after so many batches. Default: 10")
    int convertEvery = 10;

    @CommandLine.Mixin
    ReadingOptions reading = new ReadingOptions();

    private final Set<String> said = new HashSet<>();

    ImportCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    int run() throws IOException {
        List<String> files = arguments.subList(0, arguments.size() - 1);
        String table = arguments.get(arguments.size() - 1);
        String problem = problem(files, table);
        if (problem != null) {
            terminal.say(problem);
            return CommandLine.ExitCode.USAGE;
        }
        ImportOptions options = options();
        try (Warehouse opened = open()) {
            opened.engine().warmUp();
            if (follow) {
                follow(opened, files.get(0), table, options);
            } else {
                try (SqlSession session = opened.sqlSession();
                        Importer importer = new Importer(session, table, options)) {
                    terminal.onInterrupt(session::cancel);
                    report(importer.run(files, terminal.in()), options);
                }
            }
        }
        return CommandLine.ExitCode.OK;
    }

    private @Nullable String problem(List<String> files, String table) {
        if (!key.isEmpty() && mode != null && mode != ImportOptions.Mode.UPSERT) {
            return "--key goes with --mode upsert.";
        }
        if (allowEmpty && mode != ImportOptions.Mode.OVERWRITE) {
            return "--allow-empty goes with --mode overwrite.";
        }
        if (table.matches("(?i).*\\.(csv|tsv|jsonl?|ndjson|parquet|avro|orc|gz)") && new File(table).isFile()) {
            return "The last argument is the table, and " + table + " is a file. Name the table after the files.";
        }
        if (Collections.frequency(files, "-") > 1) {
            return "Standard input can be read only once.";
        }
        if (rejects != null && rejects.toString().matches("\\w\\w+:/.*")) {
            return "--rejects takes a local file.";
        }
        if (follow
                && (files.size() > 1
                        || dryRun
                        || mode == ImportOptions.Mode.OVERWRITE
                        || (reading.format != null && !reading.format.isJson()))) {
            return "--follow takes one stream of JSON Lines, and goes with neither --dry-run nor --mode overwrite.";
        }
        if (batchRows < 1
                || convertEvery < 1
                || !(batchSeconds > 0 && batchSeconds <= Duration.ofDays(1).toSeconds())) {
            return "--batch-rows and --convert-every must be at least 1, and --batch-seconds above 0 and at most a day.";
        }
        return reading.problem();
    }

    private ImportOptions options() {
        Map<String, Type> declared = new LinkedHashMap<>();
        types.forEach((column, type) -> declared.put(column, Script.whole(type, TypeSyntax::parse)));
        return new ImportOptions(
                requireNonNullElse(mode, key.isEmpty() ? ImportOptions.Mode.APPEND : ImportOptions.Mode.UPSERT),
                key,
                evolve,
                dryRun,
                allowEmpty,
                new NewTableLayout(
                        lists(partitioning, LayoutSyntax::term), lists(order, LayoutSyntax::sortKey), tableProperties),
                declared,
                reading.text(),
                reading.values(),
                rejects,
                ImportOptions.USUAL_SAMPLE);
    }

    private static <T> List<T> lists(List<String> texts, Function<Cursor, T> item) {
        return texts.stream()
                .flatMap(text -> Script.whole(text, in -> in.separated(item)).stream())
                .toList();
    }

    private void follow(Warehouse opened, String file, String table, ImportOptions options) {
        Follower follower = new Follower(
                opened,
                table,
                options,
                new Follower.Pace(batchRows, Duration.ofMillis((long) (batchSeconds * 1000)), convertEvery));
        terminal.onInterrupt(follower::stop);
        if (file.equals("-")) {
            follower.run(InputFinder.STANDARD_INPUT, terminal.in(), batch -> report(batch, options));
            return;
        }
        // Unlike a channel's stream, this one can read a named pipe.
        try (InputStream stream = new FileInputStream(file)) {
            follower.run(file, stream, batch -> report(batch, options));
        } catch (IOException e) {
            throw InputBytes.unreadable(file, e);
        }
    }

    private void report(ImportReport report, ImportOptions options) {
        if (!report.columns().isEmpty()) {
            terminal.say(
                    report.created()
                            ? (dryRun ? "Would create " : "Created ") + report.table() + ":"
                            : (dryRun ? "Would add to " : "Added to ") + report.table() + ":");
            int width = report.columns().stream()
                    .mapToInt(column -> column.name().length())
                    .max()
                    .orElse(0);
            for (Field column : report.columns()) {
                terminal.say("  " + column.name()
                        + " ".repeat(width - column.name().length() + 2) + TypeSyntax.spellWithTraits(column));
            }
        }
        // Each batch of a stream may have the same to say.
        List<String> notes =
                report.notes().stream().filter(note -> !said.contains(note)).toList();
        notes.stream().limit(Math.max(0, NOTES_REMEMBERED - said.size())).forEach(said::add);
        notes.stream().limit(verbose ? Long.MAX_VALUE : NOTES_SHOWN).forEach(note -> terminal.say("note: " + note));
        if (notes.size() > NOTES_SHOWN && !verbose) {
            terminal.say("note: --verbose shows " + (notes.size() - NOTES_SHOWN) + " more.");
        }
        String rows = Outcome.count(report.rows(), "row");
        String done = switch (report.created() ? ImportOptions.Mode.APPEND : options.mode()) {
            case APPEND -> (dryRun ? "Would import " : "Imported ") + rows + " into " + report.table();
            case OVERWRITE -> (dryRun ? "Would overwrite " : "Overwrote ") + report.table() + " with " + rows;
            case UPSERT -> (dryRun ? "Would upsert " : "Upserted ") + rows + " into " + report.table();
        };
        terminal.say(done + "."
                + (report.superseded() > 0
                        ? " " + Outcome.count(report.superseded(), "row")
                                + " gave way to a later one with the same key."
                        : "")
                + (report.rejected() > 0
                        ? " Rejected " + Outcome.count(report.rejected(), "row") + ": see " + rejects + "."
                        : ""));
    }
}
