package dev.serac.sql.internal.name;

import dev.serac.core.internal.catalog.Catalog;
import dev.serac.core.internal.catalog.CatalogService;
import dev.serac.core.internal.catalog.Forbidden;
import dev.serac.core.internal.catalog.LocationCatalog;
import dev.serac.core.internal.catalog.TableName;
import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import dev.serac.error.NotFoundException;
import dev.serac.error.StorageException;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.value.Names;
import dev.serac.schema.Field;
import dev.serac.sql.internal.SqlSession;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Resolves one statement's names. Case matters only where it must, and each table is loaded once. */
public final class NameResolver {
    /**
     * A table with what followed its name.
     *
     * @param suffixes a branch, tag or snapshot, a metadata table, or both
     */
    public record Found(Place place, TableMetadata table, List<String> suffixes) {}

    private final SqlSession session;
    private final Map<Place, Optional<TableMetadata>> loaded = new HashMap<>();

    public NameResolver(SqlSession session) {
        this.session = session;
    }

    /** The place of an existing table or view of that name, or else the place that one would have. */
    public Place locate(List<String> parts, NameScope scope) {
        Place exact = asSpelled(parts, scope);
        return find(exact).isPresent() ? exact : locateUnloaded(parts, scope);
    }

    /** As {@link #locate}, without reading any table's metadata. */
    public Place locateUnloaded(List<String> parts, NameScope scope) {
        Place exact = asSpelled(parts, scope);
        Catalog catalog = exact.catalog();
        List<String> namespace = spelling(catalog, exact.name().namespace());
        List<String> members =
                membersOf(catalog, namespace).map(TableName::name).toList();
        return new Place(
                catalog,
                new TableName(
                        namespace,
                        Names.match(exact.name().name(), members)
                                .orElse(exact.name().name())));
    }

    /**
     * As {@link #locate}, but in the warehouse's own database the first of three parts is a new catalog when it names no catalog
     * and no namespace.
     */
    public Place locateNew(List<String> parts, NameScope scope) {
        if (parts.size() == 3
                && !LocationCatalog.isMeantBy(parts)
                && catalogNamed(parts.get(0)).isEmpty()
                && !session.catalogs().isDefined(scope.catalog())) {
            Catalog current = session.catalogs().get(scope.catalog());
            if (!current.namespaceExists(spelling(current, parts.subList(0, 1)))) {
                return new Place(session.catalogs().get(parts.get(0)), TableName.of(parts.get(1), parts.get(2)));
            }
        }
        return locate(parts, scope);
    }

    public Optional<TableMetadata> find(Place place) {
        return loaded.computeIfAbsent(
                place, key -> session.transaction().tables(key.catalog()).find(key.name()));
    }

    public TableMetadata require(Place place) {
        return find(place)
                .orElseThrow(() -> place.catalog().findView(place.name()).isPresent()
                        ? new InvalidInputException(
                                ErrorCode.EXPECT_TABLE_NOT_VIEW, place + " is a view, and this needs a table.")
                        : unknown(place));
    }

    /** The column names of the tables that were loaded. */
    public List<String> columnsSeen() {
        return loaded.values().stream()
                .flatMap(Optional::stream)
                .flatMap(table -> table.schema().columns().stream())
                .map(Field::name)
                .sorted()
                .toList();
    }

    /** The last parts are suffixes when no table has the whole name. */
    public Optional<Found> findWithSuffixes(List<String> parts, NameScope scope) {
        List<StorageException> refusals = new ArrayList<>();
        for (int length = parts.size(); length >= Math.max(1, parts.size() - 2); length--) {
            try {
                Place place = locate(parts.subList(0, length), scope);
                Optional<TableMetadata> table = find(place);
                if (table.isPresent()) {
                    return Optional.of(new Found(place, table.get(), parts.subList(length, parts.size())));
                }
            } catch (StorageException e) {
                // A grant on a table does not cover the namespace that its name would be.
                Forbidden.rethrowOthers(e);
                refusals.add(e);
            }
        }
        if (!refusals.isEmpty()) {
            throw refusals.get(0);
        }
        return Optional.empty();
    }

    /** Names the nearest table or view of the catalog. */
    public NotFoundException unknown(Place place) {
        Catalog catalog = place.catalog();
        List<String> candidates = namespacesToSuggest(catalog, place.name().namespace())
                .flatMap(namespace -> membersOf(catalog, namespace))
                .map(TableName::toString)
                .toList();
        return new NotFoundException(
                ErrorCode.TABLE_OR_VIEW_NOT_FOUND,
                "Unknown table '" + place.name() + "' in the catalog " + catalog.name() + "."
                        + (candidates.isEmpty() && !(catalog instanceof CatalogService)
                                ? " It has no tables; the catalogs are "
                                        + session.catalogs().names() + "."
                                : Names.suggestion(place.name().toString(), candidates)));
    }

    /** A namespace that may not exist yet. A first part that names a catalog is that catalog, if more parts follow. */
    public NameScope namespace(List<String> parts) {
        Optional<String> named = parts.size() >= 2 ? catalogNamed(parts.get(0)) : Optional.empty();
        String catalog = named.orElse(session.scope().catalog());
        return new NameScope(
                catalog,
                spelling(session.catalogs().get(catalog), parts.subList(named.isPresent() ? 1 : 0, parts.size())));
    }

    /** A namespace that exists or, with an empty namespace, a catalog. */
    public NameScope existingNamespace(List<String> parts) {
        NameScope scope = namespace(parts);
        Catalog catalog = session.catalogs().get(scope.catalog());
        if (catalog.namespaceExists(scope.namespace()) || scope.equals(NameScope.of(scope.catalog()))) {
            return scope;
        }
        return catalogNamed(parts.get(0))
                .filter(name -> parts.size() == 1)
                .map(name -> new NameScope(name, List.of()))
                .orElseThrow(() -> Names.unknown(
                        ErrorCode.SCHEMA_NOT_FOUND,
                        "namespace",
                        String.join(".", scope.namespace()),
                        namespacesToSuggest(catalog, List.of())
                                .map(namespace -> String.join(".", namespace))
                                .toList()));
    }

    public Optional<String> catalogNamed(String name) {
        return name.equals(session.catalogs().defaultName())
                        || session.catalogs().isDefined(name)
                ? Optional.of(name)
                : Names.match(name, session.catalogs().names());
    }

    public static Stream<List<String>> namespacesUnder(Catalog catalog, List<String> parent) {
        return catalog.listNamespaces(parent).stream()
                .flatMap(child -> Stream.concat(Stream.of(child), namespacesUnder(catalog, child)));
    }

    /** A server's catalog may be vast, and each of its listings is a request. */
    private static Stream<List<String>> namespacesToSuggest(Catalog catalog, List<String> named) {
        if (!(catalog instanceof CatalogService)) {
            return namespacesUnder(catalog, List.of());
        }
        return named.isEmpty() ? Forbidden.orNothing(() -> catalog.listNamespaces(named)).stream() : Stream.of(named);
    }

    private static Stream<TableName> membersOf(Catalog catalog, List<String> namespace) {
        return Stream.concat(
                Forbidden.orNothing(() -> catalog.listTables(namespace)).stream(),
                Forbidden.orNothing(() -> catalog.listViews(namespace)).stream());
    }

    /** The catalog's own spelling of each level that exists. Tools quote a nested namespace as one name, "a.b". */
    private static List<String> spelling(Catalog catalog, List<String> given) {
        List<String> levels = new ArrayList<>();
        for (String level : given) {
            List<String> parent = levels;
            Optional<String> known = Names.match(
                    level,
                    Forbidden.orNothing(() -> catalog.listNamespaces(parent)).stream()
                            .map(child -> child.get(child.size() - 1))
                            .toList());
            if (known.isEmpty() && level.matches("[^.]+(\\.[^.]+)+")) {
                List<String> nested = spelling(
                        catalog,
                        Stream.concat(levels.stream(), Stream.of(level.split("\\.")))
                                .toList());
                if (catalog.namespaceExists(nested)) {
                    levels = new ArrayList<>(nested);
                    continue;
                }
            }
            levels.add(known.orElse(level));
        }
        return List.copyOf(levels);
    }

    private Place asSpelled(List<String> parts, NameScope scope) {
        if (LocationCatalog.isMeantBy(parts)) {
            return new Place(
                    session.catalogs().byLocation(scope.catalog()),
                    new TableName(parts.subList(1, parts.size() - 1), parts.get(parts.size() - 1)));
        }
        Optional<String> named = parts.size() >= 3 ? catalogNamed(parts.get(0)) : Optional.empty();
        List<String> namespace =
                parts.size() == 1 ? scope.namespace() : parts.subList(named.isPresent() ? 1 : 0, parts.size() - 1);
        return new Place(
                session.catalogs().get(named.orElse(scope.catalog())),
                new TableName(namespace, parts.get(parts.size() - 1)));
    }
}
