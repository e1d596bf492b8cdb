package dev.serac.cli.internal;

import static java.util.Objects.requireNonNull;

import dev.serac.cli.internal.output.Cells;
import dev.serac.cli.internal.output.Terminal;
import dev.serac.core.internal.commit.Committer;
import dev.serac.engine.internal.Engine;
import dev.serac.error.CancelledException;
import dev.serac.error.CommitUnknownException;
import dev.serac.error.SeracException;
import dev.serac.format.internal.json.Json;
import dev.serac.internal.Warehouse;
import dev.serac.maintenance.internal.health.Maintainer;
import dev.serac.sql.internal.SqlSession;
import dev.serac.sql.internal.name.Place;
import dev.serac.tasks.internal.Progress;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

/** {@code serac maintain}. */
@CommandLine.Command(
        description = "Report the health of tables, and the steps that they need. Nothing changes without --apply.",
        sortOptions = false,
        footer = {
            "",
            "Examples:",
            "  serac maintain db.trips",
            "  serac maintain db --apply --every 10m",
            "",
            "Thresholds are the table properties serac.maintain.*"
        })
final class MaintainCommand extends WarehouseCommand {
    /** How to print the report. */
    enum ReportFormat {
        TEXT,
        TABLE,
        JSON
    }

    @CommandLine.Parameters(
            arity = "0..1",
            paramLabel = "TABLE | NAMESPACE",
            description = "Default: every table of the catalog.")
    @Nullable
    String target;

    @CommandLine.Option(names = "--apply", description = "Take the steps.")
    boolean apply;

    @CommandLine.Option(
            names = "--every",
            paramLabel = "TIME",
            converter = Interval.class,
            description = "Run again after this pause, such as 30s, 10m or 2h, until Ctrl-C.")
    @Nullable
    Duration every;

    @CommandLine.Option(
            names = "--format",
            paramLabel = "FORMAT",
            description = "text, or json for one line a run. Default: text")
    ReportFormat format = ReportFormat.TEXT;

    private final CountDownLatch stopped = new CountDownLatch(1);

    MaintainCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    int run() throws IOException {
        Progress progress = new Progress(terminal::progress);
        terminal.onInterrupt(() -> {
            stopped.countDown();
            progress.cancel();
        });
        try (Warehouse opened = open();
                SqlSession session = opened.sqlSession()) {
            if (apply) {
                session.requireWritable();
            }
            boolean succeeded = round(session, TableChoice.named(session, target), progress);
            while (every != null && !stopped.await(every.toMillis(), TimeUnit.MILLISECONDS)) {
                succeeded = round(session, tablesAgain(session), progress);
            }
            return succeeded ? CommandLine.ExitCode.OK : FAILED;
        } catch (UncheckedIOException e) {
            throw e.getCause();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancelledException();
        }
    }

    /** One table's trouble does not keep the others from their turn. */
    private boolean round(SqlSession session, List<Place> tables, Progress progress) {
        List<MaintainReport> reports = new ArrayList<>();
        boolean waiting = false;
        for (Place place : tables) {
            MaintainReport report = new MaintainReport(place.toString());
            reports.add(report);
            Engine engine = session.engine();
            Maintainer maintainer = new Maintainer(
                    session.job(new Committer(place.catalog(), engine.environment()), place.name(), progress));

            try {
                Maintainer.Diagnosis diagnosis = maintainer.diagnose();
                show(report.found(diagnosis));
                if (apply) {
                    maintainer.apply(diagnosis, step -> show(report.took(step)));
                }
                waiting |= !apply && !diagnosis.remedies().isEmpty();
            } catch (CancelledException | CommitUnknownException e) {
                throw e;
            } catch (SeracException e) {
                report.failed(String.valueOf(e.getMessage()));
                terminal.say("error: " + place + ": " + e.messageWithCode());
            }
        }
        if (format == ReportFormat.JSON) {
            print(Json.write(reports.stream().map(MaintainReport::toJson).toList()));
        }
        terminal.say(
                tables.isEmpty()
                        ? "There is no table to maintain."
                        : waiting ? "Nothing was changed. Add --apply to take the steps." : "");
        return reports.stream().allMatch(MaintainReport::succeeded);
    }

    /** Tables come and go between runs, and a catalog may be away for a while. */
    private List<Place> tablesAgain(SqlSession session) {
        try {
            return TableChoice.named(session, target);
        } catch (SeracException e) {
            terminal.say("error: " + e.messageWithCode());
            return List.of();
        }
    }

    private void show(List<String> lines) {
        if (format != ReportFormat.JSON) {
            lines.stream().map(Cells::printable).forEach(this::print);
        }
    }

    private void print(String line) {
        try {
            terminal.out().append(line).append('\n').flush();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A whole number with a unit. */
    static final class Interval implements CommandLine.ITypeConverter<Duration> {
        private static final Map<String, ChronoUnit> UNITS = Map.of(
                "ms",
                ChronoUnit.MILLIS,
                "s",
                ChronoUnit.SECONDS,
                "m",
                ChronoUnit.MINUTES,
                "h",
                ChronoUnit.HOURS,
                "d",
                ChronoUnit.DAYS);

        @Override
        public Duration convert(String text) {
            Matcher time = Pattern.compile("([1-9]\\d{0,8})(ms|s|m|h|d)").matcher(text);
            if (!time.matches()) {
                throw new CommandLine.TypeConversionException("'" + text + "' is no time such as 30s, 10m or 2h");
            }
            return Duration.of(Long.parseLong(time.group(1)), requireNonNull(UNITS.get(time.group(2))));
        }
    }
}
