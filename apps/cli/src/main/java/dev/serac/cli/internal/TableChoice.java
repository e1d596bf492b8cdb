package dev.serac.cli.internal;

import dev.serac.core.internal.catalog.Catalog;
import dev.serac.dialect.internal.syntax.Cursor;
import dev.serac.dialect.internal.syntax.Script;
import dev.serac.error.NotFoundException;
import dev.serac.sql.internal.SqlSession;
import dev.serac.sql.internal.name.NameResolver;
import dev.serac.sql.internal.name.NameScope;
import dev.serac.sql.internal.name.Place;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The tables that a command's argument means: one table, or all of a namespace or catalog. No table's metadata is read. */
final class TableChoice {
    private TableChoice() {}

    /** @param target null for every table of the catalog */
    static List<Place> named(SqlSession session, @Nullable String target) {
        NameResolver names = new NameResolver(session);
        if (target == null) {
            return under(session.catalogs().get(session.scope().catalog()), List.of());
        }
        List<String> parts = Script.whole(target, Cursor::dottedName);
        Place place = names.locateUnloaded(parts, session.scope());
        if (place.catalog().listTables(place.name().namespace()).contains(place.name())) {
            return List.of(place);
        }
        try {
            NameScope scope = names.existingNamespace(parts);
            return under(session.catalogs().get(scope.catalog()), scope.namespace());
        } catch (NotFoundException noNamespace) {
            throw parts.size() == 1 ? noNamespace : names.unknown(place);
        }
    }

    static List<Place> under(Catalog catalog, List<String> namespace) {
        return Stream.concat(Stream.of(namespace), NameResolver.namespacesUnder(catalog, namespace))
                .filter(each -> !each.isEmpty())
                .flatMap(each -> catalog.listTables(each).stream())
                .map(name -> new Place(catalog, name))
                .toList();
    }
}
