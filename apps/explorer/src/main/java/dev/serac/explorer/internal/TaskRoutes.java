package dev.serac.explorer.internal;

import dev.serac.core.internal.catalog.Catalog;
import dev.serac.core.internal.catalog.TableName;
import dev.serac.core.internal.commit.Change;
import dev.serac.core.internal.commit.Committer;
import dev.serac.core.internal.commit.RefChanges;
import dev.serac.engine.internal.Engine;
import dev.serac.engine.internal.restricted.ResultText;
import dev.serac.error.CommitConflictException;
import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import dev.serac.explorer.internal.console.ConsoleStatement;
import dev.serac.explorer.internal.console.Sandbox;
import dev.serac.explorer.internal.console.Tasks;
import dev.serac.explorer.internal.view.ListPage;
import dev.serac.explorer.internal.view.TableJson;
import dev.serac.format.internal.json.Json;
import dev.serac.format.internal.json.JsonObject;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.maintenance.internal.health.Maintainer;
import dev.serac.maintenance.internal.health.MaintenanceStep;
import dev.serac.server.internal.grant.Caller;
import dev.serac.server.internal.grant.Level;
import dev.serac.server.internal.grant.Resource;
import dev.serac.server.internal.http.HttpCall;
import dev.serac.server.internal.http.RequiredAccess;
import dev.serac.server.internal.http.Routes;
import dev.serac.server.internal.reply.HttpError;
import dev.serac.server.internal.reply.Reply;
import dev.serac.server.internal.service.Services;
import dev.serac.sql.internal.name.NameScope;
import dev.serac.tasks.internal.Job;
import dev.serac.tasks.internal.Progress;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What may take long or change a table: statements, maintenance and rollback. */
record TaskRoutes(Services services, Sandbox sandbox, Tasks tasks) {
    private static final int ROWS = 100;

    void addTo(Routes routes) {
        routes.add("POST", Explorer.API + "/{catalog}/statements", RequiredAccess.SIGHT, this::statement);
        routes.add("POST", Explorer.TABLE + "/maintenance", RequiredAccess.onPath(Level.WRITE), this::maintain);
        routes.add("POST", Explorer.TABLE + "/rollback", RequiredAccess.onPath(Level.WRITE), this::rollBack);
        routes.add("GET", Explorer.API + "/tasks/{task}", RequiredAccess.SIGN_IN, call -> state(call, find(call)));
        routes.add("DELETE", Explorer.API + "/tasks/{task}", RequiredAccess.SIGN_IN, call -> {
            find(call).control().cancel();
            return Reply.empty(204);
        });
    }

    static Job job(Services services, Catalog catalog, TableName name, TableMetadata table, Progress progress) {
        Engine engine = services.warehouse().engine();
        return Job.local(
                new Committer(services.confinement().catalogOf(catalog, table), engine.environment()),
                name,
                engine,
                progress);
    }

    private Reply statement(HttpCall call) {
        JsonObject request = call.json();
        ConsoleStatement statement = ConsoleStatement.parse(request.string("sql"));
        if (statement.changes() && !(request.has("confirmed") && request.bool("confirmed"))) {
            return Reply.json(Json.object("state", "unconfirmed"));
        }
        NameScope scope = NameScope.of(call.catalog().name());
        Caller caller = call.caller();
        return started(tasks.startStatement(
                caller,
                control -> sandbox.run(caller, control, granted -> {
                    granted.session().use(scope);
                    return statement.run(granted, sandbox.limits().rows());
                })));
    }

    /** The request says how many files the user agreed to lose, since more snapshots may have come of age since. */
    private Reply maintain(HttpCall call) {
        requireWritable();
        String procedure = call.json().string("procedure");
        long agreed = call.json().longValue("mayDelete");
        Catalog catalog = call.catalog();
        TableName name = call.table();
        TableMetadata table = TableViewRoutes.load(call);
        Caller caller = call.caller();
        Resource resource = call.resource();
        call.audit("procedure", procedure);
        return started(tasks.startMaintenance(caller, control -> {
            Maintainer maintainer = new Maintainer(job(services, catalog, name, table, control.progress()));
            boolean deletes = procedure.equals("expire_snapshots");
            MaintenanceStep remedy = (deletes ? maintainer.diagnose() : maintainer.glance())
                    .remedies().stream()
                            .filter(proposed -> proposed.procedure().equals(procedure))
                            .findFirst()
                            .orElse(null);
            if (remedy == null) {
                return Tasks.Result.done("The table no longer needs this step.");
            }
            if (deletes && remedy.files() > agreed) {
                throw new InvalidInputException(
                        "Nothing was deleted. Expiry now " + remedy.cost() + ", which is more than you agreed to.");
            }
            String result = remedy.action().get();
            services.audit()
                    .record(caller.name(), procedure, Json.object("table", resource.toString(), "result", result));
            return Tasks.Result.done(Character.toUpperCase(result.charAt(0)) + result.substring(1) + ".");
        }));
    }

    /** A commit that came after the user looked is not undone unseen. */
    private Reply rollBack(HttpCall call) {
        requireWritable();
        long target = snapshotId(call, "snapshot");
        long seen = snapshotId(call, "current");
        TableMetadata table = TableViewRoutes.load(call);
        Change rollback = (base, attempt) -> {
            if (base.currentSnapshot().filter(head -> head.id() == seen).isEmpty()) {
                throw new CommitConflictException(
                        "Nothing was changed, since main has moved. Look at the new history, and decide again.");
            }
            return RefChanges.rollbackTo(target).plan(base, attempt);
        };
        call.audit("snapshot", String.valueOf(target));
        job(services, call.catalog(), call.table(), table, Progress.silent())
                .tables()
                .apply(call.table(), table, List.of(rollback));
        return Reply.empty(204);
    }

    private static long snapshotId(HttpCall call, String name) {
        try {
            return Long.parseLong(call.json().string(name));
        } catch (NumberFormatException e) {
            throw HttpError.badRequest("'" + name + "' must be the id of a snapshot.");
        }
    }

    private void requireWritable() {
        if (services.warehouse().isReadOnly()) {
            throw new HttpError(403, "ForbiddenException", "This server is read-only.", ErrorCode.READ_ONLY);
        }
    }

    private Tasks.Task find(HttpCall call) {
        return tasks.find(call.caller(), call.parameter("task"));
    }

    private static Reply started(Tasks.Task task) {
        return Reply.json(Json.object("id", task.id(), "state", "running"));
    }

    private static Reply state(HttpCall call, Tasks.Task task) {
        ListPage window = new Parameters(call).window("offset", ROWS);
        Tasks.Result result = task.await().orElse(null);
        Map<String, @Nullable Object> state =
                Json.object("id", task.id(), "millis", task.control().elapsedMillis());
        if (result == null) {
            state.put("state", "running");
            state.put("progress", task.control().report());
        } else {
            ResultText text = result.text();
            state.putAll(Json.object(
                    "state", "done",
                    "status", result.status(),
                    "columns", TableJson.columns(text.columns()),
                    "rows", window.of(text.rows().size(), text.rows()::get),
                    "cut", text.cut()));
        }
        return Reply.json(state);
    }
}
