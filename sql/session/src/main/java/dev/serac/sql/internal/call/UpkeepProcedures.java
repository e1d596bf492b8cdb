package dev.serac.sql.internal.call;

import static java.util.Objects.requireNonNullElse;

import dev.serac.dialect.internal.syntax.Cursor;
import dev.serac.dialect.internal.syntax.Script;
import dev.serac.dialect.internal.syntax.SqlText;
import dev.serac.error.InvalidInputException;
import dev.serac.error.UnsupportedFeatureException;
import dev.serac.format.internal.metadata.Property;
import dev.serac.maintenance.AddFiles;
import dev.serac.maintenance.ComputePartitionStats;
import dev.serac.maintenance.ComputeTableStats;
import dev.serac.maintenance.CopyTable;
import dev.serac.maintenance.ExpireSnapshots;
import dev.serac.maintenance.RemoveOrphanFiles;
import dev.serac.maintenance.RewriteTablePath;
import dev.serac.maintenance.SnapshotTable;
import dev.serac.maintenance.internal.upkeep.adopt.FileAddition;
import dev.serac.maintenance.internal.upkeep.adopt.FolderSnapshot;
import dev.serac.maintenance.internal.upkeep.expire.SnapshotExpiry;
import dev.serac.maintenance.internal.upkeep.move.PathRewrite;
import dev.serac.maintenance.internal.upkeep.move.TableCopy;
import dev.serac.maintenance.internal.upkeep.orphan.OrphanRemoval;
import dev.serac.maintenance.internal.upkeep.stats.DistinctCounts;
import dev.serac.maintenance.internal.upkeep.stats.PartitionCounts;
import dev.serac.schema.Field;
import dev.serac.schema.Types;
import dev.serac.sql.internal.Execution;
import dev.serac.sql.internal.Outcome;
import dev.serac.sql.internal.name.Place;
import dev.serac.sql.internal.query.Queries;
import dev.serac.tasks.internal.Job;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The procedures that delete unused files, bring files in, move tables and write statistics. */
final class UpkeepProcedures {
    private static final Field SOURCE_TABLE = Field.required("source_table", Types.STRING);
    private static final Field LOCATION = Field.optional("location", Types.STRING);
    private static final Field OLDER_THAN = Field.optional("older_than", Types.TIMESTAMPTZ);
    private static final Field DRY_RUN = flag("dry_run");
    private static final Field CONCURRENT_DELETES = Field.optional("max_concurrent_deletes", Types.INT);
    private static final Field PARALLELISM = Field.optional("parallelism", Types.INT);
    private static final Field PROPERTIES = Field.optional("properties", Procedure.TEXT_MAP);
    private static final Field IGNORE_MISSING = flag("ignore_missing_files");
    private static final Field SNAPSHOT_ID = Field.optional("snapshot_id", Types.LONG);
    /** Files are always streamed, so this is taken and has nothing to change. The same goes for prefix_listing. */
    private static final Field STREAM_RESULTS = flag("stream_results");

    private UpkeepProcedures() {}

    static List<Procedure> all() {
        return List.of(
                new Procedure(
                        "expire_snapshots",
                        List.of(
                                Procedure.TABLE,
                                OLDER_THAN,
                                Field.optional("retain_last", Types.INT),
                                CONCURRENT_DELETES,
                                STREAM_RESULTS,
                                Field.optional("snapshot_ids", Types.list(Types.LONG)),
                                flag("clean_expired_metadata"),
                                DRY_RUN),
                        Procedure.columns(
                                Types.LONG,
                                "deleted_data_files_count",
                                "deleted_position_delete_files_count",
                                "deleted_equality_delete_files_count",
                                "deleted_manifest_files_count",
                                "deleted_manifest_lists_count",
                                "deleted_statistics_files_count"),
                        UpkeepProcedures::expire),
                new Procedure(
                        "remove_orphan_files",
                        List.of(
                                Procedure.TABLE,
                                OLDER_THAN,
                                LOCATION,
                                DRY_RUN,
                                CONCURRENT_DELETES,
                                STREAM_RESULTS,
                                text("file_list_view"),
                                Field.optional("equal_schemes", Procedure.TEXT_MAP),
                                Field.optional("equal_authorities", Procedure.TEXT_MAP),
                                text("prefix_mismatch_mode"),
                                flag("prefix_listing"),
                                flag("ignore_min_age")),
                        Procedure.columns(Types.STRING, "orphan_file_location"),
                        UpkeepProcedures::removeOrphans),
                new Procedure(
                        "add_files",
                        List.of(
                                Procedure.TABLE,
                                SOURCE_TABLE,
                                Field.optional("partition_filter", Procedure.TEXT_MAP),
                                flag("check_duplicate_files"),
                                PARALLELISM),
                        Procedure.columns(Types.LONG, "added_files_count", "changed_partition_count"),
                        UpkeepProcedures::addFiles),
                new Procedure(
                        "snapshot",
                        List.of(SOURCE_TABLE, Procedure.TABLE, LOCATION, PROPERTIES, PARALLELISM, IGNORE_MISSING),
                        Procedure.columns(Types.LONG, "imported_files_count"),
                        UpkeepProcedures::snapshot),
                new Procedure(
                        "migrate",
                        List.of(
                                Procedure.TABLE,
                                PROPERTIES,
                                flag("drop_backup"),
                                text("backup_table_name"),
                                PARALLELISM,
                                IGNORE_MISSING),
                        Procedure.columns(Types.LONG, "migrated_files_count"),
                        call -> {
                            throw new UnsupportedFeatureException(
                                    "migrate needs a Hive Metastore, which Serac does not use. To make a table of the files where they lie:"
                                            + " CALL system.snapshot('`parquet`.`/path/to/folder`', 'db.table').");
                        }),
                new Procedure(
                        "rewrite_table_path",
                        List.of(
                                Procedure.TABLE,
                                Field.required("source_prefix", Types.STRING),
                                Field.required("target_prefix", Types.STRING),
                                text("start_version"),
                                text("end_version"),
                                text("staging_location"),
                                flag("create_file_list")),
                        List.of(
                                text("latest_version"),
                                text("file_list_location"),
                                Field.optional("rewritten_manifest_file_paths_count", Types.INT),
                                Field.optional("rewritten_delete_file_paths_count", Types.INT)),
                        UpkeepProcedures::rewritePath),
                new Procedure(
                        "copy_table",
                        List.of(SOURCE_TABLE.withRequired(false), Procedure.TABLE, LOCATION, text("source_location")),
                        List.of(
                                text("metadata_file"),
                                Field.optional("copied_files_count", Types.LONG),
                                Field.optional("rewritten_files_count", Types.LONG)),
                        UpkeepProcedures::copy),
                new Procedure(
                        "compute_table_stats",
                        List.of(Procedure.TABLE, SNAPSHOT_ID, Field.optional("columns", Types.list(Types.STRING))),
                        Procedure.columns(Types.STRING, "statistics_file"),
                        UpkeepProcedures::tableStats),
                new Procedure(
                        "compute_partition_stats",
                        List.of(Procedure.TABLE, SNAPSHOT_ID),
                        Procedure.columns(Types.STRING, "partition_statistics_file"),
                        UpkeepProcedures::partitionStats));
    }

    private static Stream<List<@Nullable Object>> expire(CallArguments call) {
        ExpireSnapshots expiry = new SnapshotExpiry(jobOn(call))
                .dryRun(isSet(call, "dry_run"))
                .cleanExpiredMetadata(isSet(call, "clean_expired_metadata"))
                .snapshotIds(call.list("snapshot_ids", Long.class).stream()
                        .mapToLong(id -> id)
                        .toArray());
        call.time("older_than").ifPresent(expiry::olderThan);
        call.find("retain_last", Integer.class).ifPresent(expiry::retainLast);
        call.find("max_concurrent_deletes", Integer.class).ifPresent(expiry::maxConcurrentDeletes);
        ExpireSnapshots.Result result = expiry.execute();
        return Procedure.row(
                result.deletedDataFiles(),
                result.deletedPositionDeleteFiles(),
                result.deletedEqualityDeleteFiles(),
                result.deletedManifests(),
                result.deletedManifestLists(),
                result.deletedStatisticsFiles());
    }

    private static Stream<List<@Nullable Object>> removeOrphans(CallArguments call) {
        Property<String> mode = Property.choice("prefix_mismatch_mode", "error", "ignore", "delete");
        RemoveOrphanFiles removal = new OrphanRemoval(jobOn(call))
                .dryRun(isSet(call, "dry_run"))
                .ignoreMinimumAge(isSet(call, "ignore_min_age"))
                .equalSchemes(call.map("equal_schemes"))
                .equalAuthorities(call.map("equal_authorities"));
        call.time("older_than").ifPresent(removal::olderThan);
        call.find("location", String.class).ifPresent(removal::location);
        call.find("max_concurrent_deletes", Integer.class).ifPresent(removal::maxConcurrentDeletes);
        call.find(mode.name(), String.class)
                .map(mode::parse)
                .ifPresent(name -> removal.prefixMismatchMode(
                        RemoveOrphanFiles.PrefixMismatchMode.valueOf(name.toUpperCase(Locale.ROOT))));
        call.find("file_list_view", String.class)
                .map(view -> filesOf(view, call.execution()))
                .ifPresent(removal::fileList);
        return removal.execute().orphanFiles().stream().map(Outcome::row);
    }

    /** A file without a time is not known to be old. */
    private static Stream<RemoveOrphanFiles.ListedFile> filesOf(String view, Execution execution) {
        String name = SqlText.name(Script.whole(view, Cursor::dottedName));
        Cursor select =
                Script.single("SELECT CAST(file_path AS STRING), CAST(last_modified AS TIMESTAMP) FROM " + name);
        String query = execution.queries().plan(Queries.parse(select)).sql();
        return execution
                .workspace()
                .query(query)
                .rows()
                .flatMap(row -> row.get(0) instanceof String path && row.get(1) instanceof Long micros
                        ? Stream.of(
                                new RemoveOrphanFiles.ListedFile(path, Instant.EPOCH.plus(micros, ChronoUnit.MICROS)))
                        : Stream.empty());
    }

    private static Stream<List<@Nullable Object>> addFiles(CallArguments call) {
        List<String> source = folderOf(call);
        AddFiles addition = new FileAddition(jobOn(call), source.get(0), source.get(1))
                .partitionFilter(call.map("partition_filter"));
        call.find("check_duplicate_files", Boolean.class).ifPresent(addition::checkDuplicateFiles);
        call.find("parallelism", Integer.class).ifPresent(addition::parallelism);
        AddFiles.Result result = addition.execute();
        return Procedure.row(result.addedFiles(), result.changedPartitions());
    }

    private static Stream<List<@Nullable Object>> snapshot(CallArguments call) {
        List<String> source = folderOf(call);
        SnapshotTable snapshot = new FolderSnapshot(call.job("table"), source.get(0), source.get(1))
                .properties(call.map("properties"))
                .ignoreMissingFiles(isSet(call, "ignore_missing_files"));
        call.find("location", String.class).ifPresent(snapshot::location);
        call.find("parallelism", Integer.class).ifPresent(snapshot::parallelism);
        return Procedure.row(snapshot.execute().importedFiles());
    }

    /** The format and the path. */
    private static List<String> folderOf(CallArguments call) {
        String source = call.get("source_table", String.class);
        List<String> parts =
                source.endsWith("`") || !source.contains("/") ? Script.whole(source, Cursor::dottedName) : List.of();
        if (parts.size() != 2
                || !(parts.get(1).contains("/")
                        || Stream.of("parquet", "orc", "avro").anyMatch(parts.get(0)::equalsIgnoreCase))) {
            throw new UnsupportedFeatureException(
                    "'source_table' must be a format and a folder, as in '`parquet`.`/path/to/folder`', not '" + source
                            + "'. Serac has no Hive Metastore to look names up in. For an Iceberg table, use copy_table.");
        }
        return parts;
    }

    private static Stream<List<@Nullable Object>> rewritePath(CallArguments call) {
        RewriteTablePath rewrite = new PathRewrite(
                jobOn(call), call.get("source_prefix", String.class), call.get("target_prefix", String.class));
        call.find("start_version", String.class).ifPresent(rewrite::startVersion);
        call.find("end_version", String.class).ifPresent(rewrite::endVersion);
        call.find("staging_location", String.class).ifPresent(rewrite::stagingLocation);
        call.find("create_file_list", Boolean.class).ifPresent(rewrite::createFileList);
        RewriteTablePath.Result result = rewrite.execute();
        return Procedure.row(
                result.latestVersion(),
                requireNonNullElse(result.fileListLocation(), "N/A"),
                result.rewrittenManifests(),
                result.rewrittenDeleteFiles());
    }

    private static Stream<List<@Nullable Object>> copy(CallArguments call) {
        Optional<String> folder = call.find("source_location", String.class);
        if (folder.isPresent() == call.find("source_table", String.class).isPresent()) {
            throw new InvalidInputException(
                    "copy_table needs either 'source_table' or 'source_location', and not both.");
        }
        Job job = call.job("table");
        CopyTable copy = folder.isPresent()
                ? TableCopy.ofFolder(job, folder.get())
                : TableCopy.ofTable(
                        job,
                        () -> call.execution().names().require(call.place("source_table")),
                        call.place("source_table").storage());
        call.find("location", String.class).ifPresent(copy::location);
        CopyTable.Result result = copy.execute();
        return Procedure.row(result.metadataFile(), result.copiedFiles(), result.rewrittenFiles());
    }

    private static Stream<List<@Nullable Object>> tableStats(CallArguments call) {
        ComputeTableStats counts = new DistinctCounts(jobOn(call));
        call.find("snapshot_id", Long.class).ifPresent(counts::snapshot);
        if (call.find("columns", Object.class).isPresent()) {
            counts.columns(call.list("columns", String.class).toArray(String[]::new));
        }
        return Stream.ofNullable(counts.execute().statisticsFile()).map(Outcome::row);
    }

    private static Stream<List<@Nullable Object>> partitionStats(CallArguments call) {
        ComputePartitionStats counts = new PartitionCounts(jobOn(call));
        call.find("snapshot_id", Long.class).ifPresent(counts::snapshot);
        return Stream.ofNullable(counts.execute().statisticsFile()).map(Outcome::row);
    }

    /** On a table that must exist. A dry run changes nothing, so it is allowed in a read-only warehouse. */
    private static Job jobOn(CallArguments call) {
        call.table();
        if (!isSet(call, "dry_run")) {
            return call.job("table");
        }
        Execution execution = call.execution();
        Place place = call.place("table");
        return execution
                .session()
                .job(execution.session().transaction().tables(place.catalog()), place.name(), execution.progress());
    }

    private static boolean isSet(CallArguments call, String name) {
        return call.find(name, Boolean.class).orElse(false);
    }

    private static Field flag(String name) {
        return Field.optional(name, Types.BOOLEAN);
    }

    private static Field text(String name) {
        return Field.optional(name, Types.STRING);
    }
}
