package dev.serac.sql.internal;

import dev.serac.core.internal.Environment;
import dev.serac.core.internal.commit.Change;
import dev.serac.core.internal.commit.ReadCheck;
import dev.serac.core.internal.commit.Tables;
import dev.serac.core.internal.scan.Scan;
import dev.serac.core.internal.scan.ScanPlanner;
import dev.serac.core.internal.scan.ScanReport;
import dev.serac.core.internal.scan.ScanTask;
import dev.serac.dialect.internal.print.PlanPrinter;
import dev.serac.dialect.internal.syntax.Script;
import dev.serac.dialect.internal.tree.DeepStack;
import dev.serac.dialect.internal.value.SessionClock;
import dev.serac.engine.internal.Engine;
import dev.serac.engine.internal.EngineFailure;
import dev.serac.engine.internal.Workspace;
import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import dev.serac.format.internal.expr.Expr;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.schema.Field;
import dev.serac.schema.Types;
import dev.serac.sql.internal.name.NameResolver;
import dev.serac.sql.internal.name.Place;
import dev.serac.sql.internal.query.Queries;
import dev.serac.tasks.internal.Progress;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One run of one statement. It sees one version of each table, and one instant as now. */
public final class Execution implements AutoCloseable {
    /** A change that is committed with the next one to its table, and the table as it leaves it. */
    private record Waiting(Place place, Change change, TableMetadata table) {}

    private final SqlSession session;
    private final Script script;
    private final Progress progress;
    private final Instant now;
    private final Workspace workspace;
    private final NameResolver names;

    private final List<List<@Nullable Object>> scans = new ArrayList<>();
    private final Map<Place, List<ReadCheck>> reads = new HashMap<>();
    private final Set<Place> uncheckedTables = new HashSet<>();
    private @Nullable Queries queries;
    private @Nullable Waiting waiting;
    private @Nullable String temporaryViewRead;
    private boolean explaining;
    private boolean unstable;
    private @Nullable TableMetadata repeatableOn;

    Execution(SqlSession session, Script script, Progress progress) {
        this.session = session;
        this.script = script;
        this.progress = progress;
        this.now = session.engine().environment().clock().instant().truncatedTo(ChronoUnit.MICROS);
        this.workspace =
                progress.watching(session.engine().workspace(session.settings().get(SessionSettings.TIME_ZONE)));
        this.names = new NameResolver(session);
        suitToStack(workspace);
    }

    public SqlSession session() {
        return session;
    }

    public Script script() {
        return script;
    }

    /** It reaches no table's files. */
    public Workspace workspace() {
        return workspace;
    }

    /** The workspace, for reading and writing the files of a table. */
    public Workspace workspace(Place table) {
        return workspace.over(table.storage());
    }

    public Engine engine() {
        return session.engine();
    }

    public Environment environment() {
        return engine().environment();
    }

    public Audit audit() {
        return Audit.of(session.settings());
    }

    public Progress progress() {
        return progress;
    }

    public Instant now() {
        return now;
    }

    public NameResolver names() {
        return names;
    }

    public SessionClock clock() {
        return new SessionClock(workspace.zone(), now);
    }

    public Queries queries() {
        if (queries == null) {
            queries = new Queries(this);
        }
        return queries;
    }

    /** For learning filters. The caller closes it. */
    public Workspace planningWorkspace() {
        return suitToStack(engine().planningWorkspace(workspace.zone()));
    }

    private static Workspace suitToStack(Workspace workspace) {
        if (DeepStack.isLarge()) {
            workspace.allowDepth(PlanPrinter.DEEPEST_SQL);
        }
        return workspace;
    }

    /** Notes a function that could have another value when a query is planned than when it runs. Nothing is learned from plans then. */
    public void markUnstable() {
        unstable = true;
    }

    public boolean isUnstable() {
        return unstable;
    }

    public void noteTemporaryView(String name) {
        temporaryViewRead = name;
    }

    /** One of the temporary views that the statement has named in a query so far. */
    public Optional<String> temporaryViewRead() {
        return Optional.ofNullable(temporaryViewRead);
    }

    /** The place of a table that must exist and is about to change. */
    public Place toChange(List<String> name) {
        session.requireWritable();
        refuseTemporaryView(name);
        Place place = names.locate(name, session.scope());
        place.catalog().requireWritable();
        names.require(place);
        return place;
    }

    /** A temporary view hides a table of its name, which must then not be changed in its place. */
    public void refuseTemporaryView(List<String> name) {
        if (name.size() == 1 && session.temporaryViews().containsKey(name.get(0))) {
            throw new InvalidInputException(
                    ErrorCode.EXPECT_TABLE_NOT_VIEW, name.get(0) + " is a view, and this needs a table.");
        }
    }

    /** Commits changes to a table as this statement saw it, or adds them to the open transaction. */
    public TableMetadata apply(Place place, Change... changes) {
        List<Change> all = new ArrayList<>(new LinkedHashSet<>(reads.getOrDefault(place, List.of())));
        reads.remove(place);
        if (waiting != null && waiting.place.equals(place)) {
            all.add(0, waiting.change);
            waiting = null;
        }
        all.addAll(List.of(changes));
        return tablesToWrite(place).apply(place.name(), names.find(place).orElse(null), all);
    }

    /**
     * Runs a write to a table as a change leaves it, and commits the two together. Queries still read the table as it was.
     *
     * @param changed the table with that change
     */
    public Outcome after(Place place, Change change, TableMetadata changed, Statement write) {
        waiting = new Waiting(place, change, changed);
        Outcome outcome = write.run(this);
        if (waiting != null && !explaining) {
            apply(place);
        }
        return outcome;
    }

    /** The version of a table that rows are written for. */
    public TableMetadata toWrite(Place place, TableMetadata seen) {
        return waiting != null && waiting.place.equals(place) ? waiting.table : seen;
    }

    /** Makes this statement's changes to the table, or the open transaction's, depend on what was read of it. */
    public void noteRead(Place table, Scan scan, ReadCheck.Kind kind) {
        if (explaining || uncheckedTables.contains(table)) {
            return;
        }
        ReadCheck read = new ReadCheck(scan, kind);
        if (session.transaction().isOpen()) {
            session.transaction().transactionIn(table.catalog()).noteRead(table.name(), read);
        } else {
            // Not a set: hashing a scan would slow the first answer of every query.
            reads.computeIfAbsent(table, key -> new ArrayList<>()).add(read);
        }
    }

    /** For a statement that the table has asked to run under snapshot isolation. */
    public void leaveReadsUnchecked(Place table) {
        uncheckedTables.add(table);
    }

    public Tables tablesToWrite(Place place) {
        session.requireWritable();
        session.catalogs().requireWritable(place);
        Tables tables = session.transaction().tablesToWrite(place.catalog());
        return audit().isOn() ? new AuditedTables(tables, audit(), environment().notices()) : tables;
    }

    /** Marks the statement as safe to run again after a conflict on this table; null takes the mark away. */
    public void repeatAfterConflictOn(@Nullable TableMetadata table) {
        repeatableOn = table;
    }

    /** Plans a scan, and notes what was read and skipped. */
    public List<ScanTask> plan(String table, Scan scan, ScanPlanner planner) {
        List<ScanTask> tasks = planner.tasks().toList();
        ScanReport report = planner.report();
        if (explaining) {
            scans.add(Outcome.row(
                    table,
                    scan.snapshotId(),
                    scan.filter().conditions().findAny().isEmpty()
                                    && !scan.filter().equals(Expr.FALSE)
                            ? null
                            : scan.filter().toString(),
                    report.manifestsRead(),
                    report.manifestsSkipped(),
                    report.filesRead(),
                    report.filesSkipped(),
                    report.bytesRead(),
                    report.bytesSkipped(),
                    report.deleteFiles()));
        }
        return tasks;
    }

    /** A planner for a scan that counts as read. */
    public ScanPlanner planner(Place table, Scan scan) {
        noteRead(table, scan, ReadCheck.Kind.ROWS);
        return uncheckedPlanner(table, scan);
    }

    /** A planner for a scan that the change itself checks. */
    public ScanPlanner uncheckedPlanner(Place table, Scan scan) {
        boolean local = table.storage().isLocal(scan.table().location());
        return ScanPlanner.cached(
                scan, table.storage(), local ? environment() : engine().cache().waiting());
    }

    /** Whether the statement is to stop once its scans are planned. */
    public boolean isExplaining() {
        return explaining;
    }

    Outcome explain(Statement explained) {
        explaining = true;
        explained.run(this).close();
        List<Field> columns = new ArrayList<>(List.of(
                Field.optional("table", Types.STRING),
                Field.optional("snapshot_id", Types.LONG),
                Field.optional("filter", Types.STRING)));
        Stream.of(
                        "manifests_read",
                        "manifests_skipped",
                        "files_read",
                        "files_skipped",
                        "bytes_read",
                        "bytes_skipped",
                        "deletes_applied")
                .forEach(name -> columns.add(Field.optional(name, Types.LONG)));
        return Outcome.of(columns, scans.stream());
    }

    @Nullable
    TableMetadata repeatableOn() {
        return repeatableOn;
    }

    /** Words an error of the engine in terms of the user's own text. */
    public RuntimeException reworded(RuntimeException failure) {
        return failure instanceof InvalidInputException invalid && failure.getCause() instanceof EngineFailure
                ? EngineMessages.reworded(invalid, names.columnsSeen())
                : failure;
    }

    @Override
    public void close() {
        workspace.close();
    }
}
