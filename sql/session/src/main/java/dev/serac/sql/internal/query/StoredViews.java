package dev.serac.sql.internal.query;

import static java.util.Objects.requireNonNull;

import dev.serac.dialect.internal.syntax.Cursor;
import dev.serac.dialect.internal.syntax.Script;
import dev.serac.dialect.internal.syntax.SqlText;
import dev.serac.dialect.internal.syntax.Token;
import dev.serac.dialect.internal.type.IcebergTypes;
import dev.serac.error.UnsupportedFeatureException;
import dev.serac.format.internal.json.Json;
import dev.serac.format.internal.json.JsonObject;
import dev.serac.format.internal.metadata.ViewMetadata;
import dev.serac.schema.Field;
import dev.serac.sql.internal.Execution;
import dev.serac.sql.internal.SessionSettings;
import dev.serac.sql.internal.name.NameScope;
import dev.serac.sql.internal.name.Place;
import dev.serac.sql.internal.query.duckdb.QueryRewriter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What the metadata of a view in a catalog means. */
public final class StoredViews {
    public static final String DIALECT = "spark";

    /** The dialect of views that are written in DuckDB's SQL, as the table function {@code duckdb} takes it. */
    public static final String DUCKDB_DIALECT = "serac";

    /** The property with the names of the query's own columns, with commas between. */
    public static final String QUERY_COLUMNS = "spark.query-column-names";

    /** The same for {@link #DUCKDB_DIALECT}, as a JSON list. */
    private static final String DUCKDB_QUERY_COLUMNS = "serac.query-column-names";

    private StoredViews() {}

    /** Whether a property is one that engines keep for themselves. */
    public static boolean isInternal(String property) {
        return property.equals(QUERY_COLUMNS) || property.equals(DUCKDB_QUERY_COLUMNS);
    }

    /** The properties that TBLPROPERTIES would give a copy of the view. */
    public static Map<String, String> settable(ViewMetadata view) {
        Map<String, String> properties = new TreeMap<>(view.properties());
        properties.keySet().removeIf(key -> isInternal(key) || key.equals("comment") || key.equals("location"));
        return properties;
    }

    /** The view's query as a new view would spell it. That of another engine stays as it is. */
    public static String text(ViewMetadata view) {
        Map<String, String> sql = view.definition().sqlByDialect();
        String duckDbs = sql.get(DUCKDB_DIALECT);
        return duckDbs != null
                ? "SELECT * FROM duckdb(" + SqlText.string(duckDbs) + ")"
                : sql.getOrDefault(DIALECT, sql.values().stream().findFirst().orElse(""));
    }

    /** Whether a query may select a star, which may stand for other columns tomorrow. */
    public static boolean hasStar(Cursor query) {
        List<Token> tokens = Token.flatten(query.remaining()).toList();
        return query.at("FROM")
                || query.at("TABLE")
                || IntStream.range(1, tokens.size())
                        .anyMatch(i -> tokens.get(i).is("*") && QueryRewriter.allowsStarAfter(tokens.get(i - 1)));
    }

    static QuerySource.View of(Execution execution, Place place, ViewMetadata view) {
        ViewMetadata.Definition definition = view.definition();
        String dialect = dialect(execution, place, definition.sqlByDialect().keySet());
        String text = requireNonNull(definition.sqlByDialect().get(dialect));
        Cursor query = dialect.equals(DIALECT) ? Script.single(text) : Script.duckDbQuery(text);
        String named = definition.defaultCatalog();
        // Spark names a catalog only if it is not the view's, so a table of the same name in the view's would be
        // another.
        String catalog = named == null
                ? place.catalog().name()
                : execution
                        .names()
                        .catalogNamed(named)
                        .orElse(
                                dialect.equals(DIALECT)
                                        ? named
                                        : place.catalog().name());
        List<Field> columns = definition.schema().columns();
        return new QuerySource.View(
                place.parts(),
                query,
                new NameScope(catalog, definition.defaultNamespace()),
                columns,
                columns.stream().map(IcebergTypes::toSql).toList(),
                queryColumns(view, dialect, query));
    }

    /** Any other dialect is run as DuckDB's SQL, and so only when the session asks for that. */
    private static String dialect(Execution execution, Place place, Set<String> dialects) {
        String allowed = DUCKDB_DIALECT + "," + DIALECT + ","
                + execution.session().settings().get(SessionSettings.VIEW_DIALECTS);
        return Stream.of(allowed.toLowerCase(Locale.ROOT).split(","))
                .map(String::strip)
                .filter(dialects::contains)
                .findFirst()
                .orElseThrow(() -> new UnsupportedFeatureException("The view " + place + " is written in the dialect "
                        + String.join(" or ", dialects)
                        + ", whose expressions may mean something else here. To run it as DuckDB's SQL: SET "
                        + SessionSettings.VIEW_DIALECTS.name() + " = '" + String.join(",", dialects) + "'."));
    }

    /** A star may stand for other columns than it did, so they are then taken by name. */
    private static List<String> queryColumns(ViewMetadata view, String dialect, Cursor query) {
        String listed = view.properties().get(DUCKDB_QUERY_COLUMNS);
        if (dialect.equals(DUCKDB_DIALECT) && listed != null) {
            return JsonObject.of(
                            Json.object(DUCKDB_QUERY_COLUMNS, Json.parse(listed, view.fileLocation())),
                            view.fileLocation())
                    .strings(DUCKDB_QUERY_COLUMNS);
        } else if (!hasStar(query)) {
            return List.of();
        }
        List<String> own =
                view.definition().schema().columns().stream().map(Field::name).toList();
        String joined = view.properties().get(QUERY_COLUMNS);
        // A name may have a comma of its own.
        return joined == null || joined.equals(String.join(",", own)) ? own : List.of(joined.split(","));
    }
}
