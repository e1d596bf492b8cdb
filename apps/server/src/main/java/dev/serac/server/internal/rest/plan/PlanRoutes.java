package dev.serac.server.internal.rest.plan;

import dev.serac.catalog.rest.internal.wire.ErrorBody;
import dev.serac.catalog.rest.internal.wire.StorageCredential;
import dev.serac.format.internal.json.Json;
import dev.serac.format.internal.json.JsonObject;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.server.internal.http.HttpCall;
import dev.serac.server.internal.reply.HttpError;
import dev.serac.server.internal.reply.Reply;
import dev.serac.server.internal.rest.store.Store;
import dev.serac.server.internal.service.Services;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The routes of scan planning. A plan is complete when it is answered. Snapshots never change, so a plan's id and its tasks are the
 * request itself, pinned to a snapshot: any server can answer them, and none holds anything that a cancellation could free.
 */
public final class PlanRoutes {
    /** A plan's id is sent in paths. */
    private static final int MAX_ID_LENGTH = 2000;

    private static final String UNREPEATABLE = "answered";

    private final Services services;

    public PlanRoutes(Services services) {
        this.services = services;
    }

    public Reply plan(HttpCall call, Store store) {
        TableMetadata table = store.table(call.table()).metadata();
        ScanRequest request =
                ScanRequest.pin(call.body().length == 0 ? JsonObject.ofRequest(Map.of()) : call.json(), table);
        Map<String, @Nullable Object> reply = completed(call, store, table, request);
        String id = request.whole().token();
        reply.put("plan-id", id.length() > MAX_ID_LENGTH ? UNREPEATABLE : id);
        return Reply.json(reply);
    }

    public Reply fetch(HttpCall call, Store store) {
        TableMetadata table = store.table(call.table()).metadata();
        return Reply.json(completed(call, store, table, planIn(call, table).request()));
    }

    public Reply cancel(HttpCall call, Store store) {
        TableMetadata table = store.table(call.table()).metadata();
        if (!call.parameter("plan-id").equals(UNREPEATABLE)) {
            planIn(call, table);
        }
        return Reply.empty(204);
    }

    public Reply tasks(HttpCall call, Store store) {
        TableMetadata table = store.table(call.table()).metadata();
        ScanRequest.Part part = ScanRequest.partOf(call.json().string("plan-task"), table)
                .orElseThrow(() -> unknown(ErrorBody.NO_SUCH_PLAN_TASK, "plan task"));
        return Reply.json(pages(store, table, part.request()).page(part));
    }

    private Map<String, @Nullable Object> completed(
            HttpCall call, Store store, TableMetadata table, ScanRequest request) {
        List<StorageCredential> credentials = services.credentials().of(call, store.catalog(), call.table(), table);
        Map<String, @Nullable Object> reply = Json.object(
                "status",
                "completed",
                "storage-credentials",
                credentials.isEmpty() ? null : StorageCredential.writeAll(credentials));
        reply.putAll(pages(store, table, request).page(request.whole()));
        return reply;
    }

    private TaskPages pages(Store store, TableMetadata table, ScanRequest request) {
        return new TaskPages(request, services.confinement().storageOf(store.catalog(), table), store.environment());
    }

    private static ScanRequest.Part planIn(HttpCall call, TableMetadata table) {
        return ScanRequest.partOf(call.parameter("plan-id"), table)
                .orElseThrow(() -> unknown(ErrorBody.NO_SUCH_PLAN, "plan"));
    }

    private static HttpError unknown(String type, String what) {
        return new HttpError(
                404,
                type,
                "The " + what + " is not one of this table's, or its snapshot has expired. Plan the scan again.");
    }
}
