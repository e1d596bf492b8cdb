package dev.serac.cli.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.serac.cli.internal.output.Cells;
import dev.serac.cli.internal.output.Terminal;
import dev.serac.core.internal.catalog.LocationCatalog;
import dev.serac.core.internal.catalog.TableName;
import dev.serac.core.internal.commit.Committer;
import dev.serac.core.internal.storage.Location;
import dev.serac.dialect.internal.syntax.Cursor;
import dev.serac.dialect.internal.syntax.Script;
import dev.serac.error.CancelledException;
import dev.serac.error.CommitUnknownException;
import dev.serac.error.SeracException;
import dev.serac.format.internal.json.Json;
import dev.serac.format.internal.metadata.SnapshotRef;
import dev.serac.internal.Warehouse;
import dev.serac.maintenance.Repair;
import dev.serac.maintenance.Verify;
import dev.serac.sql.internal.SqlSession;
import dev.serac.sql.internal.name.NameResolver;
import dev.serac.sql.internal.name.Place;
import dev.serac.tasks.internal.Job;
import dev.serac.tasks.internal.Progress;
import dev.serac.verify.internal.Repairer;
import dev.serac.verify.internal.TableRegistration;
import dev.serac.verify.internal.Verification;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

/** {@code serac verify}. */
@CommandLine.Command(
        description =
                "Check tables against the Iceberg spec, whichever engine wrote them. Nothing changes without --repair or --register.",
        sortOptions = false,
        footer = {
            "",
            "Examples:",
            "  serac verify db.trips",
            "  serac verify db --deep --format json",
            "  serac verify s3://lake/db/trips",
            "  serac verify db.trips --repair",
            "  serac verify s3://lake/db/trips --register db.trips",
            "",
            "Exit status: 0 sound, 5 findings, 1 not everything could be checked."
        })
final class VerifyCommand extends WarehouseCommand {
    static final int FINDINGS = 5;

    /** How to print the report. */
    enum ReportFormat {
        TEXT,
        JSON
    }

    @CommandLine.Spec
    CommandLine.Model.@Nullable CommandSpec spec;

    @CommandLine.Parameters(
            arity = "0..1",
            paramLabel = "TABLE | NAMESPACE | LOCATION",
            description = "A location is a table's folder or metadata file. Default: every table of the catalog.")
    @Nullable
    String target;

    @CommandLine.Option(names = "--deep", description = "Read the data too.")
    boolean deep;

    @CommandLine.Option(
            names = "--ref",
            paramLabel = "NAME",
            description = "Only the snapshot of this branch or tag. Default: every snapshot, or main with --repair.")
    @Nullable
    String ref;

    @CommandLine.Option(
            names = "--repair",
            description = "Show a plan and, when confirmed, commit it as a new snapshot.")
    boolean repair;

    @CommandLine.Option(
            names = "--drop-missing",
            description = "Let the repair drop missing data files, with their rows.")
    boolean dropMissing;

    @CommandLine.Option(
            names = "--roll-back",
            description = "Let the repair undo changes, to return to the last sound snapshot.")
    boolean rollBack;

    @CommandLine.Option(
            names = "--register",
            paramLabel = "TABLE",
            description = "Give the table at the location this name, when confirmed.")
    @Nullable
    String register;

    @CommandLine.Option(
            names = {"-y", "--yes"},
            description = "Confirm without being asked.")
    boolean yes;

    @CommandLine.Option(names = "--format", paramLabel = "FORMAT", description = "text or json. Default: text")
    ReportFormat format = ReportFormat.TEXT;

    private final Progress progress = new Progress(terminal::progress);
    private @Nullable BufferedReader answers;

    VerifyCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    int run() throws IOException {

        terminal.onInterrupt(progress::cancel);
        List<VerifyReport> reports = new ArrayList<>();
        try (Warehouse opened = open();
                SqlSession session = opened.sqlSession()) {
            List<Place> tables = isLocation()
                    ? List.of(placeAt(session, requireNonNull(target)))
                    : TableChoice.named(session, target);
            for (Place place : tables) {
                VerifyReport report = new VerifyReport(isLocation() ? requireNonNull(target) : place.toString());
                reports.add(report);
                try {
                    examine(session, place, report);
                } catch (CancelledException | CommitUnknownException e) {
                    throw e;
                } catch (SeracException e) {
                    // One table's trouble does not keep the others from their turn.
                    report.failed(String.valueOf(e.getMessage()));
                    terminal.say("error: " + (tables.size() > 1 ? place + ": " : "") + e.messageWithCode());
                }
            }
        }
        if (format == ReportFormat.JSON) {
            terminal.out()
                    .append(Json.write(
                            reports.stream().map(VerifyReport::toJson).toList()))
                    .append('\n')
                    .flush();
        }
        terminal.say(reports.isEmpty() ? "There is no table to verify." : "");
        return reports.stream().anyMatch(VerifyReport::hasFindings)
                ? FINDINGS
                : reports.stream().allMatch(VerifyReport::isComplete) ? CommandLine.ExitCode.OK : FAILED;
    }

    @Override
    public Integer call() {
        String mistake = null;
        if ((dropMissing || rollBack) && !repair) {
            mistake = "--drop-missing and --roll-back need --repair.";
        } else if (yes && !repair && register == null) {
            mistake = "--yes needs --repair or --register.";
        } else if (register != null && !isLocation()) {
            mistake = "--register needs a table's folder or metadata file, such as ./warehouse/db/trips.";
        } else if (repair && isLocation()) {
            mistake = "A repair needs a catalog to commit to. Give the table a name with --register, and repair that.";
        }
        if (mistake != null) {
            throw new CommandLine.ParameterException(requireNonNull(spec).commandLine(), mistake);
        }
        return super.call();
    }

    /** A name with a slash in it is quoted. */
    private boolean isLocation() {
        return target != null
                && !target.contains("`")
                && !target.contains("\"")
                && (target.equals(".") || LocationCatalog.isMeantBy(List.of(LocationCatalog.NAME, target)));
    }

    private static Place placeAt(SqlSession session, String location) {
        return new NameResolver(session)
                .locateUnloaded(List.of(LocationCatalog.NAME, Location.fromUser(location)), session.scope());
    }

    private void examine(SqlSession session, Place place, VerifyReport report) throws IOException {
        Function<Place, Job> jobs = table ->
                session.job(new Committer(table.catalog(), session.engine().environment()), table.name(), progress);
        if (register != null) {
            register(session, register, jobs, report);
        } else if (repair) {
            repair(session, place, jobs.apply(place), report);
        } else {
            show(report.found(verify(jobs.apply(place), ref)));
        }
    }

    private Verify.Result verify(Job job, @Nullable String only) {
        Verify verify = new Verification(job).deep(deep);
        return (only == null ? verify : verify.ref(only)).execute();
    }

    private void repair(SqlSession session, Place place, Job job, VerifyReport report) throws IOException {
        String branch = requireNonNullElse(ref, SnapshotRef.MAIN);
        Repair.Plan plan = new Repairer(job, branch)
                .deep(deep)
                .dropMissing(dropMissing)
                .rollBack(rollBack)
                .plan();
        show(report.found(plan.found()));
        show(report.planned(plan.steps(), plan.withheld(), plan.remaining().size()));
        if (!plan.steps().isEmpty() && confirmed(session, place)) {
            show(report.committed(plan.commit().orElse(null)));
            show(report.foundAfterwards(verify(job, branch)));
            terminal.say("Earlier snapshots stay as they were, until expire_snapshots removes them.");
        }
    }

    private void register(SqlSession session, String name, Function<Place, Job> jobs, VerifyReport report)
            throws IOException {
        Place place = new NameResolver(session).locateUnloaded(Script.whole(name, Cursor::dottedName), session.scope());
        TableRegistration registration = TableRegistration.plan(
                place.catalog(),
                place.name(),
                requireNonNull(target),
                session.engine().environment(),
                TableChoice.under(place.catalog(), List.of()).stream()
                        .map(Place::name)
                        .toList());
        LocationCatalog files =
                new LocationCatalog(place.catalog().storage(), session.engine().environment());
        show(report.found(verify(
                jobs.apply(new Place(files, new TableName(List.of(), registration.metadataFile()))), ref)));
        show(report.planned(registration.steps(), List.of(), 0));
        if (confirmed(session, place)) {
            registration.commit();
            show(report.committed(null));
        } else {
            report.failed("The table was not registered.");
        }
    }

    private boolean confirmed(SqlSession session, Place place) throws IOException {
        // JSON comes at the end, so a question would be about a plan that nobody has seen.
        if (!yes && (readOnly || format == ReportFormat.JSON || !terminal.isAttended())) {
            terminal.say("Nothing was changed. Add --yes to take these steps.");
            return false;
        }
        session.requireWritable();
        session.catalogs().requireWritable(place);
        if (yes) {
            return true;
        }
        if (answers == null) {
            answers = new BufferedReader(new InputStreamReader(terminal.in(), UTF_8));
        }
        terminal.err().append("Take these steps? [y/N] ").flush();
        // Nothing needs cleaning up while the question waits, so Ctrl-C may end the process at once.
        terminal.onInterrupt(null);
        String answer = answers.readLine();
        terminal.onInterrupt(progress::cancel);
        boolean agreed = answer != null && answer.strip().matches("(?i)y|yes");
        terminal.say(agreed ? "" : "Nothing was changed.");
        return agreed;
    }

    private void show(List<String> lines) throws IOException {
        for (String line : format == ReportFormat.TEXT ? lines : List.<String>of()) {
            terminal.out().append(Cells.printable(line)).append('\n').flush();
        }
    }
}
