package dev.serac.sql.internal.call;

import dev.serac.dialect.internal.syntax.Cursor;
import dev.serac.dialect.internal.syntax.LayoutSyntax;
import dev.serac.dialect.internal.syntax.Script;
import dev.serac.dialect.internal.syntax.Token;
import dev.serac.error.InvalidInputException;
import dev.serac.format.internal.metadata.Property;
import dev.serac.maintenance.ConvertEqualityDeletes;
import dev.serac.maintenance.RewriteDataFiles;
import dev.serac.maintenance.RewriteManifests;
import dev.serac.maintenance.RewritePositionDeleteFiles;
import dev.serac.maintenance.internal.rewrite.DataRewrite;
import dev.serac.maintenance.internal.rewrite.EqualityConversion;
import dev.serac.maintenance.internal.rewrite.ManifestRewrite;
import dev.serac.maintenance.internal.rewrite.PositionDeleteRewrite;
import dev.serac.schema.Field;
import dev.serac.schema.SortKey;
import dev.serac.schema.Types;
import dev.serac.tasks.internal.Job;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The procedures that rewrite data files, delete files and manifests. */
final class RewriteProcedures {
    private static final Field OPTIONS = Field.optional("options", Procedure.TEXT_MAP);
    private static final Field WHERE = Field.optional("where", Types.STRING);

    private RewriteProcedures() {}

    static List<Procedure> all() {
        return List.of(
                new Procedure(
                        "rewrite_data_files",
                        List.of(
                                Procedure.TABLE,
                                Field.optional("strategy", Types.STRING),
                                Field.optional("sort_order", Types.STRING),
                                OPTIONS,
                                WHERE,
                                Field.optional("branch", Types.STRING)),
                        List.of(
                                count("rewritten_data_files_count"),
                                count("added_data_files_count"),
                                bytes("rewritten_bytes_count"),
                                count("failed_data_files_count"),
                                count("removed_delete_files_count")),
                        RewriteProcedures::rewriteData),
                new Procedure(
                        "rewrite_position_delete_files",
                        List.of(Procedure.TABLE, OPTIONS, WHERE),
                        List.of(
                                count("rewritten_delete_files_count"),
                                count("added_delete_files_count"),
                                bytes("rewritten_bytes_count"),
                                bytes("added_bytes_count")),
                        RewriteProcedures::rewritePositions),
                new Procedure(
                        "convert_equality_deletes",
                        List.of(Procedure.TABLE, OPTIONS, WHERE),
                        Procedure.columns(
                                Types.INT,
                                "converted_delete_files_count",
                                "added_delete_files_count",
                                "affected_data_files_count"),
                        RewriteProcedures::convert),
                // There is no cache here for use_caching to switch on, and the manifests are the same either way.
                new Procedure(
                        "rewrite_manifests",
                        List.of(
                                Procedure.TABLE,
                                Field.optional("use_caching", Types.BOOLEAN),
                                Field.optional("spec_id", Types.INT),
                                Field.optional("sort_by", Types.list(Types.STRING))),
                        Procedure.columns(Types.INT, "rewritten_manifests_count", "added_manifests_count"),
                        RewriteProcedures::rewriteManifests));
    }

    private static Stream<List<@Nullable Object>> rewriteData(CallArguments call) {
        DataRewrite rewrite =
                new DataRewrite(jobOf(call)).options(call.map("options")).where(call.filter("where"));
        call.find("branch", String.class).ifPresent(rewrite::branch);
        Optional<String> order = call.find("sort_order", String.class);
        boolean sorts = Property.choice("strategy", "binpack", "sort")
                .parse(call.find("strategy", String.class).orElse(order.isPresent() ? "sort" : "binpack"))
                .equals("sort");
        if (order.isPresent() && !sorts) {
            throw new InvalidInputException("The binpack strategy takes no sort_order. Use strategy => 'sort'.");
        }
        RewriteDataFiles.Result result = (order.isPresent()
                        ? Script.whole(order.get(), in -> sorted(rewrite, in))
                        : sorts ? rewrite.sort() : rewrite)
                .execute();
        return Procedure.row(
                result.rewrittenDataFiles(),
                result.addedDataFiles(),
                result.rewrittenBytes(),
                result.failedDataFiles(),
                result.removedDeleteFiles());
    }

    private static DataRewrite sorted(DataRewrite rewrite, Cursor in) {
        List<Cursor> keys =
                Token.split(in.remaining(), ",").stream().map(in::over).toList();
        if (keys.stream()
                .noneMatch(key ->
                        (key.at("ZORDER") || key.at("HILBERT")) && key.peek(1).isParentheses())) {
            return rewrite.sort(in.separated(LayoutSyntax::sortKey).toArray(SortKey[]::new));
        }
        if (keys.size() > 1) {
            throw in.error("A curve cannot be mixed with other sort keys. Name all the columns within it");
        }
        boolean hilbert = in.next().is("HILBERT");
        String[] columns = in.listInParentheses(Cursor::column).toArray(String[]::new);
        return hilbert ? rewrite.hilbert(columns) : rewrite.zOrder(columns);
    }

    private static Stream<List<@Nullable Object>> rewritePositions(CallArguments call) {
        RewritePositionDeleteFiles.Result result = new PositionDeleteRewrite(jobOf(call))
                .options(call.map("options"))
                .where(call.filter("where"))
                .execute();
        return Procedure.row(
                result.rewrittenDeleteFiles(), result.addedDeleteFiles(), result.rewrittenBytes(), result.addedBytes());
    }

    private static Stream<List<@Nullable Object>> convert(CallArguments call) {
        ConvertEqualityDeletes.Result result = new EqualityConversion(jobOf(call))
                .options(call.map("options"))
                .where(call.filter("where"))
                .execute();
        return Procedure.row(result.convertedDeleteFiles(), result.addedDeleteFiles(), result.affectedDataFiles());
    }

    private static Stream<List<@Nullable Object>> rewriteManifests(CallArguments call) {
        ManifestRewrite rewrite = new ManifestRewrite(jobOf(call))
                .sortBy(call.list("sort_by", String.class).toArray(String[]::new));
        call.find("spec_id", Integer.class).ifPresent(rewrite::specId);
        RewriteManifests.Result result = rewrite.execute();
        return Procedure.row(result.rewrittenManifests(), result.addedManifests());
    }

    private static Job jobOf(CallArguments call) {
        call.table();
        return call.job("table");
    }

    private static Field count(String name) {
        return Field.optional(name, Types.INT);
    }

    private static Field bytes(String name) {
        return Field.optional(name, Types.LONG);
    }
}
