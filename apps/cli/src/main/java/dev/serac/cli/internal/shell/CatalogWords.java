package dev.serac.cli.internal.shell;

import dev.serac.core.internal.catalog.Catalog;
import dev.serac.core.internal.inspect.MetadataTable;
import dev.serac.dialect.internal.syntax.Cursor;
import dev.serac.dialect.internal.syntax.Script;
import dev.serac.dialect.internal.syntax.SqlText;
import dev.serac.error.NotFoundException;
import dev.serac.error.SeracException;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.sql.internal.SqlSession;
import dev.serac.sql.internal.name.NameResolver;
import dev.serac.sql.internal.name.NameScope;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The names that completion offers. It asks the catalog for one level at a time, so they are never stale, and a large one is not walked. */
final class CatalogWords {
    private final SqlSession session;

    CatalogWords(SqlSession session) {
        this.session = session;
    }

    /** What may follow the last dot of a name. With tables, a namespace ends in a dot. */
    Stream<String> under(String typed, boolean tables) {
        String prefix = typed.substring(0, typed.lastIndexOf('.') + 1);
        String dot = tables ? "." : "";
        NameScope current = session.scope();
        NameResolver names = new NameResolver(session);
        if (prefix.isEmpty()) {
            List<String> catalogs = session.catalogs().names();
            return Stream.of(
                            namespaces(new NameScope(current.catalog(), List.of()), dot),
                            catalogs.stream()
                                    .filter(name -> catalogs.size() > 1)
                                    .map(name -> SqlText.name(name) + dot),
                            tables ? members(current) : Stream.<String>empty(),
                            session.temporaryViews().keySet().stream()
                                    .filter(name -> tables)
                                    .map(SqlText::name))
                    .flatMap(each -> each);
        }
        List<String> parts = Script.whole(prefix.substring(0, prefix.length() - 1), Cursor::dottedName);
        NameScope scope;
        try {
            scope = names.existingNamespace(parts);
        } catch (NotFoundException perhapsATable) {
            return names.find(names.locate(parts, current)).stream()
                    .flatMap(CatalogWords::suffixes)
                    .map(name -> prefix + name);
        }
        return Stream.concat(namespaces(scope, dot), tables ? members(scope) : Stream.empty())
                .map(name -> prefix + name);
    }

    /** None when the name is no table's, as that of a function or a common table expression is not. */
    Stream<String> columns(String table) {
        try {
            return session.describe(Script.single("FROM " + table)).stream().map(column -> SqlText.name(column.name()));
        } catch (SeracException noTable) {
            return Stream.empty();
        }
    }

    private Stream<String> namespaces(NameScope parent, String ending) {
        return session.catalogs().get(parent.catalog()).listNamespaces(parent.namespace()).stream()
                .map(levels -> SqlText.name(levels.get(levels.size() - 1)) + ending);
    }

    private Stream<String> members(NameScope scope) {
        Catalog catalog = session.catalogs().get(scope.catalog());
        return scope.namespace().isEmpty() || !catalog.namespaceExists(scope.namespace())
                ? Stream.empty()
                : Stream.concat(
                                catalog.listTables(scope.namespace()).stream(),
                                catalog.listViews(scope.namespace()).stream())
                        .map(name -> SqlText.name(name.name()));
    }

    private static Stream<String> suffixes(TableMetadata table) {
        return Stream.of(
                        Stream.of(MetadataTable.values())
                                .map(each -> each.name().toLowerCase(Locale.ROOT)),
                        Stream.of("changes"),
                        table.refs().entrySet().stream()
                                .map(ref -> SqlText.name(ref.getValue().type() + "_" + ref.getKey())))
                .flatMap(each -> each);
    }
}
