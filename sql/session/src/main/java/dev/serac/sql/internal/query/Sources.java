package dev.serac.sql.internal.query;

import static java.util.Objects.requireNonNull;

import dev.serac.core.internal.catalog.Forbidden;
import dev.serac.core.internal.commit.ReadCheck;
import dev.serac.core.internal.inspect.MetadataRows;
import dev.serac.core.internal.inspect.MetadataTable;
import dev.serac.core.internal.scan.Scan;
import dev.serac.core.internal.storage.Storage;
import dev.serac.dialect.internal.syntax.Cursor;
import dev.serac.dialect.internal.syntax.Script;
import dev.serac.engine.internal.port.DuckDbDataEngine;
import dev.serac.engine.internal.read.ChangeFeed;
import dev.serac.engine.internal.read.ChangeRelation;
import dev.serac.engine.internal.write.RowSpool;
import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import dev.serac.error.StorageException;
import dev.serac.error.UnsupportedFeatureException;
import dev.serac.format.internal.json.Json;
import dev.serac.format.internal.json.JsonObject;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metadata.ViewMetadata;
import dev.serac.format.internal.value.Names;
import dev.serac.schema.Field;
import dev.serac.sql.internal.Execution;
import dev.serac.sql.internal.SessionSettings;
import dev.serac.sql.internal.name.NameResolver;
import dev.serac.sql.internal.name.NameScope;
import dev.serac.sql.internal.name.Place;
import dev.serac.sql.internal.query.duckdb.QueryRewriter;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds what a name in a FROM clause stands for: a temporary view, a table or a part of one, or a view. */
public record Sources(Execution execution) {
    public static final String DIALECT = "spark";

    /** The dialect of views that are written in DuckDB's SQL, as the table function {@code duckdb} takes it. */
    private static final String DUCKDB_DIALECT = "serac";
    /** The view property with the names of the query's own columns, as a JSON list. */
    public static final String QUERY_COLUMNS = "serac.query-column-names";

    /** @param travel gives the scan of VERSION AS OF or TIMESTAMP AS OF; null without either */
    public QuerySource find(
            List<String> name, NameScope scope, boolean temporaryToo, @Nullable Function<TableMetadata, Scan> travel) {
        NameResolver names = execution.names();
        QuerySource source = temporaryToo && name.size() == 1
                ? execution.session().temporaryViews().get(name.get(0))
                : null;
        if (source == null) {
            source = storedView(name, scope).orElse(null);
            if (source == null) {
                return table(
                        names.findWithSuffixes(name, scope).orElseThrow(() -> names.unknown(names.locate(name, scope))),
                        travel);
            }
        }
        if (travel != null) {
            throw new InvalidInputException(
                    ErrorCode.EXPECT_TABLE_NOT_VIEW,
                    String.join(".", name) + " is a view, and only tables have versions.");
        }
        return source;
    }

    /**
     * The scan of VERSION AS OF or TIMESTAMP AS OF; null without either.
     *
     * @param version a snapshot's id, a branch or a tag
     */
    public static @Nullable Function<TableMetadata, Scan> travel(@Nullable String version, @Nullable Long micros) {
        if (version == null) {
            return micros == null ? null : table -> Scan.asOf(table, Instant.EPOCH.plus(micros, ChronoUnit.MICROS));
        }
        Optional<Long> id = number(Optional.of(version));
        return table -> id.isPresent()
                        && (table.findSnapshot(id.get()).isPresent()
                                || !table.refs().containsKey(version))
                ? Scan.ofSnapshot(table, table.snapshot(id.get()))
                : Scan.ofRef(table, refNamed(table, version));
    }

    private Optional<QuerySource> storedView(List<String> name, NameScope scope) {
        try {
            Place place = execution.names().locate(name, scope);
            return execution.names().find(place).isPresent()
                    ? Optional.empty()
                    : place.catalog().findView(place.name()).map(view -> view(place, view));
        } catch (StorageException e) {
            // It may be the metadata table of a table that is granted. If not, looking for that fails alike.
            Forbidden.rethrowOthers(e);
            return Optional.empty();
        }
    }

    public ScanRelation rows(Place place, Scan scan) {
        return new ScanRelation(
                place,
                scan,
                execution.session().transaction().tables(place.catalog()).firstTentativeRowId(place.name()));
    }

    private QuerySource table(NameResolver.Found found, @Nullable Function<TableMetadata, Scan> travel) {
        TableMetadata table = found.table();
        Deque<String> suffixes = new ArrayDeque<>(found.suffixes());
        Optional<Scan> selected = suffixes.isEmpty() ? Optional.empty() : selected(table, suffixes.getFirst());
        if (selected.isPresent() && travel != null) {
            throw new InvalidInputException(
                    ErrorCode.MULTIPLE_TIME_TRAVEL_SPEC,
                    "Choose the version with the table's name or with AS OF, not both.");
        }
        selected.ifPresent(scan -> suffixes.removeFirst());
        Scan scan = selected.orElseGet(() -> travel != null
                ? travel.apply(table)
                : Scan.ofBranch(table, execution.audit().branchOf(table)));
        if (suffixes.isEmpty()) {
            return rows(found.place(), scan);
        }
        String suffix = String.join(".", suffixes);
        if (suffix.equalsIgnoreCase("changes")) {
            execution.noteRead(found.place(), scan, ReadCheck.Kind.ROWS);
            return changes(
                    found.place(),
                    new ChangeFeed(table, null, scan.snapshotId(), ChangeRelation.Netting.NONE, List.of()));
        }
        execution.noteRead(found.place(), scan, ReadCheck.Kind.METADATA);
        Storage storage = found.place().storage();
        MetadataRows listing = MetadataTable.require(suffix)
                .of(scan, storage, new DuckDbDataEngine(execution.engine().over(storage)));
        return new QuerySource.Fixed(
                listing.columns(),
                run -> RowSpool.select(
                        run.workspace(), listing.columns(), listing.rows().get().iterator()));
    }

    public static QuerySource changes(Place table, ChangeFeed feed) {
        return new QuerySource.Fixed(feed.columns(), run -> feed.select(run.workspace(table)));
    }

    private static Optional<Scan> selected(TableMetadata table, String suffix) {
        return after(suffix, "branch_")
                .or(() -> after(suffix, "tag_"))
                .map(ref -> Scan.ofRef(table, refNamed(table, ref)))
                .or(() -> number(after(suffix, "snapshot_id_")).map(id -> Scan.ofSnapshot(table, table.snapshot(id))))
                .or(() -> number(after(suffix, "at_timestamp_"))
                        .map(millis -> Scan.asOf(table, Instant.ofEpochMilli(millis))));
    }

    public static String refNamed(TableMetadata table, String name) {
        return Names.match(name, table.refs().keySet()).orElse(name);
    }

    public static Optional<String> after(String text, String prefix) {
        return text.regionMatches(true, 0, prefix, 0, prefix.length())
                ? Optional.of(text.substring(prefix.length()))
                : Optional.empty();
    }

    static Optional<Long> number(Optional<String> text) {
        try {
            return text.map(Long::valueOf);
        } catch (NumberFormatException notANumber) {
            return Optional.empty();
        }
    }

    private QuerySource view(Place place, ViewMetadata view) {
        ViewMetadata.Definition definition = view.definition();
        String allowed = DUCKDB_DIALECT + "," + DIALECT + ","
                + execution
                        .session()
                        .settings()
                        .get(SessionSettings.VIEW_DIALECTS)
                        .toLowerCase(Locale.ROOT);
        Set<String> dialects = definition.sqlByDialect().keySet();
        String dialect = Stream.of(allowed.split(","))
                .map(String::strip)
                .filter(dialects::contains)
                .findFirst()
                .orElseThrow(() -> new UnsupportedFeatureException(
                        "The view " + place + " is written in the dialect " + String.join(" or ", dialects)
                                + ", whose expressions may mean something else here. To run it anyway: SET "
                                + SessionSettings.VIEW_DIALECTS.name() + " = '" + String.join(",", dialects) + "'."));
        String text = requireNonNull(definition.sqlByDialect().get(dialect));
        Cursor query = dialect.equals(DIALECT) ? Script.single(text) : Script.duckDbQuery(text);
        String catalog = definition.defaultCatalog() == null
                ? place.catalog().name()
                : execution
                        .names()
                        .catalogNamed(definition.defaultCatalog())
                        .orElse(place.catalog().name());
        return new QuerySource.View(
                place.toString(),
                query,
                new NameScope(catalog, definition.defaultNamespace()),
                definition.schema().columns(),
                queryColumns(view, dialect, query));
    }

    /** A star may stand for other columns than it did, so they are then taken by name. */
    private static List<String> queryColumns(ViewMetadata view, String dialect, Cursor query) {
        String ours = view.properties().get(QUERY_COLUMNS);
        if (dialect.equals(DUCKDB_DIALECT) && ours != null) {
            return JsonObject.of(Json.object(QUERY_COLUMNS, Json.parse(ours, view.fileLocation())), view.fileLocation())
                    .strings(QUERY_COLUMNS);
        }
        if (!QueryRewriter.hasStar(query)) {
            return List.of();
        }
        String sparks = view.properties().get("spark.query-column-names");
        return sparks != null
                ? List.of(sparks.split(","))
                : view.definition().schema().columns().stream().map(Field::name).toList();
    }
}
