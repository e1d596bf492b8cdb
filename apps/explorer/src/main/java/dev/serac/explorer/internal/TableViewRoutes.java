package dev.serac.explorer.internal;

import dev.serac.core.internal.scan.Scan;
import dev.serac.dialect.internal.syntax.Cursor;
import dev.serac.dialect.internal.syntax.Script;
import dev.serac.error.ErrorCode;
import dev.serac.error.NotFoundException;
import dev.serac.explorer.internal.console.Sandbox;
import dev.serac.explorer.internal.console.Tasks;
import dev.serac.explorer.internal.view.ChangedRows;
import dev.serac.explorer.internal.view.Comparison;
import dev.serac.explorer.internal.view.Evolution;
import dev.serac.explorer.internal.view.FileNode;
import dev.serac.explorer.internal.view.FilterHints;
import dev.serac.explorer.internal.view.HealthJson;
import dev.serac.explorer.internal.view.HiddenRows;
import dev.serac.explorer.internal.view.HistoryGraph;
import dev.serac.explorer.internal.view.OpenTable;
import dev.serac.explorer.internal.view.Pruning;
import dev.serac.explorer.internal.view.RecentEntries;
import dev.serac.explorer.internal.view.Sharing;
import dev.serac.explorer.internal.view.SnapshotTree;
import dev.serac.explorer.internal.view.SnapshotViewJson;
import dev.serac.explorer.internal.view.TableJson;
import dev.serac.format.internal.expr.Expr;
import dev.serac.format.internal.metadata.Snapshot;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.maintenance.internal.health.Maintainer;
import dev.serac.schema.Schema;
import dev.serac.server.internal.grant.Level;
import dev.serac.server.internal.http.HttpCall;
import dev.serac.server.internal.http.RequiredAccess;
import dev.serac.server.internal.http.Routes;
import dev.serac.server.internal.reply.Reply;
import dev.serac.server.internal.service.Services;
import dev.serac.sql.internal.Execution;
import dev.serac.sql.internal.query.FilterText;
import dev.serac.tasks.internal.Job;
import dev.serac.tasks.internal.Progress;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The views of one table. They name snapshots by id and files by position, and never take a path. */
final class TableViewRoutes {
    private static final int PAGE = 100;
    private static final int SHORT_PAGE = 10;
    private static final int SCHEMAS = 6;
    private static final int ROWS = 15;

    /** One view of one version of a table. */
    private interface View extends BiFunction<OpenTable, Parameters, Map<String, @Nullable Object>> {}

    private final Services services;
    private final Sandbox sandbox;
    private final Tasks tasks;
    private final ViewCache answers = new ViewCache();
    private final RecentEntries recent = new RecentEntries();

    TableViewRoutes(Services services, Sandbox sandbox, Tasks tasks) {
        this.services = services;
        this.sandbox = sandbox;
        this.tasks = tasks;
    }

    void addTo(Routes routes) {
        routes.add("GET", Explorer.TABLE, RequiredAccess.onPath(Level.READ), this::summary);
        Map<String, View> views = new LinkedHashMap<>();
        views.put("metadata", (table, asked) -> TableJson.metadata(table));
        views.put("history", TableViewRoutes::history);
        views.put("snapshot", (table, asked) -> SnapshotViewJson.of(table, asked.snapshot(table.metadata())));
        views.put(
                "manifests",
                (table, asked) -> tree(table, asked)
                        .manifestList(
                                asked.window(PAGE, asked.position("manifest").orElse(0))));
        views.put(
                "manifest",
                (table, asked) -> tree(table, asked)
                        .manifest(
                                asked.requirePosition("manifest"),
                                asked.window(PAGE, asked.position("file").orElse(0))));
        views.put("file", (table, asked) -> file(table, asked).json(asked.window("offset", SHORT_PAGE)));
        views.put("sharing", TableViewRoutes::sharing);
        views.put("stored-rows", this::storedRows);
        views.put("changes", this::changes);
        views.put("evolution", (table, asked) -> new Evolution(table).json(asked.window("offset", SCHEMAS)));
        views.put("filters", (table, asked) -> FilterHints.of(table, Scan.of(table.metadata())));
        views.put("charts", (table, asked) -> HealthJson.charts(job(table, asked), table.metadata()));
        views.forEach((name, view) -> add(routes, name, () -> 0, view));
        // These depend on the time too, since snapshots come of age.
        Supplier<Number> minute = () -> services.clock().millis() / 60_000;
        add(
                routes,
                "diagnosis",
                minute,
                (table, asked) -> HealthJson.diagnosis(new Maintainer(job(table, asked)).glance()));
        add(
                routes,
                "costs",
                minute,
                (table, asked) -> HealthJson.diagnosis(new Maintainer(job(table, asked)).diagnose()));
        routes.add(
                "GET",
                Explorer.TABLE + "/pruning",
                RequiredAccess.onPath(Level.READ),
                call -> answers.compute(() -> pruning(open(call), new Parameters(call))));
    }

    private void add(Routes routes, String name, Supplier<Number> period, View view) {
        routes.add("GET", Explorer.TABLE + "/" + name, RequiredAccess.onPath(Level.READ), call -> {
            OpenTable table = open(call);
            return answers.get(call, table.metadata(), period.get(), () -> view.apply(table, new Parameters(call)));
        });
    }

    static TableMetadata load(HttpCall call) {
        return call.catalog()
                .findTable(call.table())
                .orElseThrow(() -> new NotFoundException(
                        ErrorCode.TABLE_OR_VIEW_NOT_FOUND, "There is no table " + call.table() + "."));
    }

    private OpenTable open(HttpCall call) {
        TableMetadata table = load(call);
        return new OpenTable(
                call.table(),
                table,
                services.confinement().storageOf(call.catalog(), table),
                services.warehouse().engine().environment(),
                recent);
    }

    private Reply summary(HttpCall call) {
        Map<String, @Nullable Object> summary = TableJson.summary(load(call));
        summary.put(
                "mayWrite",
                call.caller().may(Level.WRITE, call.resource())
                        && !services.warehouse().isReadOnly());
        return Reply.json(summary);
    }

    private static Map<String, @Nullable Object> history(OpenTable table, Parameters asked) {
        HistoryGraph graph = new HistoryGraph(table.metadata());
        return graph.page(asked.window(
                PAGE, asked.number("snapshot").map(graph::positionOf).orElse(0)));
    }

    private static Map<String, @Nullable Object> sharing(OpenTable table, Parameters asked) {
        return asked.position("file").isPresent()
                ? Sharing.ofFile(tree(table, asked), asked.spot())
                : Sharing.ofManifest(tree(table, asked), asked.requirePosition("manifest"));
    }

    private Map<String, @Nullable Object> storedRows(OpenTable table, Parameters asked) {
        FileNode file = file(table, asked);
        return withEngine(
                table,
                asked,
                new Script(""),
                execution -> new HiddenRows(file, execution.workspace().over(table.storage()))
                        .json(asked.window("offset", ROWS), asked.text("hidden").isPresent()));
    }

    private Map<String, @Nullable Object> changes(OpenTable table, Parameters asked) {
        TableMetadata metadata = table.metadata();
        Snapshot target = asked.snapshot(metadata);
        // Once the parent has expired, what the snapshot changed cannot be told.
        Snapshot base = asked.snapshot("base", metadata)
                .or(() -> metadata.findSnapshot(target.parentId()))
                .orElse(target.parentId() == null ? null : target);
        Comparison comparison = new Comparison(table, base, target);
        return withEngine(
                table,
                asked,
                new Script(""),
                execution -> new ChangedRows(comparison, execution.workspace().over(table.storage())).json());
    }

    private Map<String, @Nullable Object> pruning(OpenTable table, Parameters asked) {
        Cursor condition = Script.single(asked.text("filter").orElse("true"));
        Schema schema = table.metadata().schema();
        Expr filter = withEngine(
                table,
                asked,
                condition.script(),
                execution -> FilterText.learn(execution, List.of(table.name().name()), schema.columns(), condition));
        return new Pruning(tree(table, asked), schema, filter)
                .json(
                        asked.text("read").isEmpty(),
                        asked.window("manifests", SHORT_PAGE),
                        asked.window("files", SHORT_PAGE));
    }

    private <T> T withEngine(OpenTable table, Parameters asked, Script script, Function<Execution, T> work) {
        return tasks.runHere(control -> sandbox.run(asked.call().caller(), control, session -> {
            session.catalogs().admit(asked.call().catalog(), table.metadata());
            return session.execute(script, work);
        }));
    }

    private Job job(OpenTable table, Parameters asked) {
        return TaskRoutes.job(services, asked.call().catalog(), table.name(), table.metadata(), Progress.silent());
    }

    private static SnapshotTree tree(OpenTable table, Parameters asked) {
        return new SnapshotTree(table, asked.snapshot(table.metadata()));
    }

    private static FileNode file(OpenTable table, Parameters asked) {
        return new FileNode(tree(table, asked), asked.spot());
    }
}
