package dev.serac.sql.internal.call;

import dev.serac.core.internal.catalog.LocationCatalog;
import dev.serac.core.internal.commit.ReadCheck;
import dev.serac.core.internal.scan.Scan;
import dev.serac.core.internal.storage.Location;
import dev.serac.engine.internal.read.ChangeFeed;
import dev.serac.engine.internal.read.ChangeRelation;
import dev.serac.format.internal.metadata.Snapshot;
import dev.serac.format.internal.value.Names;
import dev.serac.schema.Field;
import dev.serac.schema.Types;
import dev.serac.sql.internal.name.Place;
import dev.serac.sql.internal.query.Sources;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The procedures that register a table, and that show its changes. */
final class TableProcedures {

    private TableProcedures() {}

    static List<Procedure> all() {
        return List.of(
                new Procedure(
                        "register_table",
                        List.of(Procedure.TABLE, Field.required("metadata_file", Types.STRING)),
                        Procedure.columns(
                                Types.LONG, "current_snapshot_id", "total_records_count", "total_data_files_count"),
                        TableProcedures::register),
                new Procedure(
                        "create_changelog_view",
                        List.of(
                                Procedure.TABLE,
                                Field.optional("changelog_view", Types.STRING),
                                Field.optional("options", Procedure.TEXT_MAP),
                                Field.optional("compute_updates", Types.BOOLEAN),
                                Field.optional("identifier_columns", Types.list(Types.STRING)),
                                Field.optional("net_changes", Types.BOOLEAN)),
                        Procedure.columns(Types.STRING, "changelog_view"),
                        TableProcedures::changelog));
    }

    private static Stream<List<@Nullable Object>> register(CallArguments call) {
        call.execution().session().requireWritable();
        call.execution().session().transaction().refuseWithin("register_table");
        Place place = call.place("table");
        String location = Location.fromUser(call.get("metadata_file", String.class));
        String file = Location.fileName(location).contains(".json")
                ? location
                : new LocationCatalog(
                                place.catalog().storage(), call.execution().environment())
                        .metadataFileToRegister(location, List.of());
        Snapshot current = place.catalog()
                .registerTable(place.name(), file)
                .currentSnapshot()
                .orElse(null);
        return current == null
                ? Procedure.row(null, null, null)
                : Procedure.row(current.id(), current.count("total-records"), current.count("total-data-files"));
    }

    private static Stream<List<@Nullable Object>> changelog(CallArguments call) {
        Map<String, String> options = call.map("options");
        options.keySet().stream()
                .filter(option -> !Sources.RANGE_OPTIONS.contains(option))
                .forEach(option -> {
                    throw Names.unknown("option", option, Sources.RANGE_OPTIONS);
                });
        List<String> identifiers = call.list("identifier_columns", String.class);
        ChangeRelation.Netting netting = call.find("net_changes", Boolean.class).orElse(false)
                ? ChangeRelation.Netting.WHOLE_RANGE
                : ChangeRelation.Netting.EACH_SNAPSHOT;
        ChangeFeed feed = ChangeFeed.of(
                Scan.of(call.table()),
                call.place("table").storage(),
                Sources.end(options, "start"),
                Sources.end(options, "end"),
                netting,
                call.find("compute_updates", Boolean.class).orElse(!identifiers.isEmpty()) ? identifiers : null);
        if (Sources.end(options, "end").snapshotId() == null) {
            call.execution().noteRead(call.place("table"), Scan.of(call.table()), ReadCheck.Kind.ROWS);
        }
        String view = call.find("changelog_view", String.class)
                .orElse(call.place("table").name().name() + "_changes");
        call.execution()
                .session()
                .temporaryViews()
                .put(view.replace("`", ""), Sources.changes(call.place("table"), feed));
        return Procedure.row(view);
    }
}
