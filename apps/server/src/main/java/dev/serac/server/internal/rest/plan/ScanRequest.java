package dev.serac.server.internal.rest.plan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.serac.core.internal.scan.Scan;
import dev.serac.error.NotFoundException;
import dev.serac.error.SeracException;
import dev.serac.format.internal.json.Json;
import dev.serac.format.internal.json.JsonObject;
import dev.serac.format.internal.metadata.Snapshot;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.schema.Schema;
import dev.serac.server.internal.http.RequestBody;
import dev.serac.server.internal.reply.HttpError;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A request to plan a scan, with its snapshot and schema fixed. */
public final class ScanRequest {
    private static final String TOKEN_VERSION = "1.";
    /** Each plan task holds the filter, and must fit in a request. */
    private static final int MAX_FILTER_LENGTH = 1 << 20;

    /**
     * The manifests from one place up to another, in a request's list of them.
     *
     * @param skip how many of their tasks earlier pages had
     */
    record Part(ScanRequest request, int from, int to, int skip) {
        String token() {
            Map<String, @Nullable Object> json = new LinkedHashMap<>(request.pinned);
            json.putAll(Json.object("from", from, "to", to, "skip", skip));
            return TOKEN_VERSION
                    + Base64.getUrlEncoder()
                            .withoutPadding()
                            .encodeToString(Json.write(json).getBytes(UTF_8));
        }
    }

    private final Map<String, @Nullable Object> pinned;
    private final Scan scan;
    private final RestFilter filter;
    private final Set<Integer> statisticsIds;
    private final @Nullable List<Snapshot> appends;

    private ScanRequest(JsonObject pinned, TableMetadata table) {
        this.pinned = pinned.others(Set.of());
        Snapshot snapshot = pinned.has("snapshot") ? table.snapshot(pinned.longValue("snapshot")) : null;
        Schema schema = table.schemas().get(pinned.intValue("schema"));
        if (schema == null) {
            throw new NotFoundException("The table no longer has the plan's schema.");
        }
        this.filter = new FilterReader(schema, pinned.bool("case-sensitive")).read(pinned, "filter");
        this.scan = new Scan(table, snapshot, schema, filter.forPruning(false));
        this.statisticsIds = Set.copyOf(pinned.ints("statistics"));
        this.appends = snapshot != null && pinned.has("after")
                ? appendsAfter(table, pinned.longValue("after"), snapshot)
                : null;
    }

    public static ScanRequest pin(JsonObject body, TableMetadata table) {
        boolean incremental = body.has("start-snapshot-id") || body.has("end-snapshot-id");
        if (incremental && body.has("snapshot-id")) {
            throw HttpError.badRequest("Give either snapshot-id, or start-snapshot-id and end-snapshot-id.");
        }
        String field = incremental ? "end-snapshot-id" : "snapshot-id";
        Snapshot snapshot = !incremental && !body.has(field)
                ? table.currentSnapshot().orElse(null)
                : table.findSnapshot(body.longValue(field))
                        .orElseThrow(
                                () -> HttpError.badRequest("The table has no snapshot " + body.longValue(field) + "."));
        Schema schema = snapshot != null && flag(body, "use-snapshot-schema", false)
                ? table.schemaOf(snapshot)
                : table.schema();
        boolean caseSensitive = flag(body, "case-sensitive", true);
        FilterReader names = new FilterReader(schema, caseSensitive);
        texts(body, "select").stream()
                .filter(name -> !name.equals("*") && !name.startsWith("_"))
                .forEach(names::field);
        if (Json.write(body.raw("filter")).length() > MAX_FILTER_LENGTH) {
            throw HttpError.badRequest(
                    "The filter has more than " + MAX_FILTER_LENGTH + " characters. Plan with a shorter one.");
        }
        return new ScanRequest(
                JsonObject.ofRequest(Json.object(
                        "table",
                        table.uuid(),
                        "snapshot",
                        snapshot == null ? null : snapshot.id(),
                        "after",
                        incremental ? body.longValue("start-snapshot-id") : null,
                        "schema",
                        (long) schema.id(),
                        "case-sensitive",
                        caseSensitive,
                        "filter",
                        body.raw("filter"),
                        "statistics",
                        texts(body, "stats-fields").stream()
                                .map(name -> (long) names.field(name).leaf().id())
                                .distinct()
                                .toList())),
                table);
    }

    /** A token can ask for nothing that a request cannot, so it needs no signature. */
    static Optional<Part> partOf(String token, TableMetadata table) {
        if (!token.startsWith(TOKEN_VERSION)) {
            return Optional.empty();
        }
        try {
            JsonObject json = RequestBody.parse(Base64.getUrlDecoder().decode(token.substring(TOKEN_VERSION.length())));
            return Objects.equals(json.optionalString("table"), table.uuid())
                            && json.intValue("from") >= 0
                            && json.intValue("skip") >= 0
                    ? Optional.of(new Part(
                            new ScanRequest(json, table),
                            json.intValue("from"),
                            json.intValue("to"),
                            json.intValue("skip")))
                    : Optional.empty();
        } catch (IllegalArgumentException | SeracException | HttpError notOurs) {
            return Optional.empty();
        }
    }

    Part whole() {
        return new Part(this, 0, Integer.MAX_VALUE, 0);
    }

    /** The filter as the client wrote it, which is the one form that it is sure to read. */
    String filterJson() {
        return Json.write(requireNonNullElse(pinned.get("filter"), true));
    }

    public Scan scan() {
        return scan;
    }

    RestFilter filter() {
        return filter;
    }

    boolean wantsStatisticsOf(int fieldId) {
        return statisticsIds.contains(fieldId);
    }

    /** The snapshots whose new files an incremental scan reads; null for a scan of one snapshot. */
    @Nullable
    List<Snapshot> appends() {
        return appends;
    }

    private static List<Snapshot> appendsAfter(TableMetadata table, long startId, Snapshot end) {
        List<Snapshot> appends = new ArrayList<>();
        for (Snapshot snapshot : table.ancestry(end.id())) {
            if (snapshot.id() == startId) {
                return appends;
            }
            if (snapshot.is(Snapshot.Operation.APPEND)) {
                appends.add(snapshot);
            }
            // The start itself may have expired.
            if (Objects.equals(snapshot.parentId(), startId)) {
                return appends;
            }
        }
        throw HttpError.badRequest("The snapshot " + startId + " is not an ancestor of " + end.id()
                + ", or snapshots between them have expired.");
    }

    private static boolean flag(JsonObject body, String name, boolean usual) {
        return body.has(name) ? body.bool(name) : usual;
    }

    private static List<String> texts(JsonObject body, String name) {
        return body.has(name) ? body.strings(name) : List.of();
    }
}
