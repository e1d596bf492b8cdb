package dev.serac.sql.internal.ddl;

import dev.serac.core.internal.catalog.Catalog;
import dev.serac.core.internal.storage.Location;
import dev.serac.dialect.internal.syntax.Cursor;
import dev.serac.dialect.internal.syntax.LayoutSyntax;
import dev.serac.error.AlreadyExistsException;
import dev.serac.sql.internal.Outcome;
import dev.serac.sql.internal.Statement;
import dev.serac.sql.internal.name.NameScope;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;

/** CREATE, ALTER and DROP NAMESPACE. */
public final class NamespaceStatements {
    private NamespaceStatements() {}

    /** Takes any of the words for a namespace. */
    public static boolean accept(Cursor in) {
        return in.acceptAny("NAMESPACE", "SCHEMA", "DATABASE");
    }

    public static Statement create(Cursor in) {
        boolean ifNotExists = in.accept("IF", "NOT", "EXISTS");
        List<String> name = in.dottedName();
        Map<String, String> properties = new LinkedHashMap<>();
        while (!in.atEnd()) {
            properties.putAll(in.accept("COMMENT") ? Map.of("comment", in.string()) : properties(in, "WITH"));
        }
        return changing(name, "Created", (catalog, namespace) -> {
            try {
                catalog.createNamespace(namespace, properties);
            } catch (AlreadyExistsException taken) {
                if (!ifNotExists) {
                    throw taken;
                }
            }
        });
    }

    public static Statement alter(Cursor in) {
        List<String> name = in.dottedName();
        boolean unsets = in.accept("UNSET", "PROPERTIES") || in.accept("UNSET", "DBPROPERTIES");
        Set<String> unset = unsets ? new LinkedHashSet<>(in.listInParentheses(LayoutSyntax::propertyKey)) : Set.of();
        if (!unsets) {
            in.expect("SET");
        }
        Map<String, String> set = unsets ? Map.of() : properties(in, "SET");
        return altering(name, set, unset);
    }

    static Statement altering(List<String> name, Map<String, String> set, Set<String> unset) {
        return changing(name, "Altered", (catalog, namespace) -> catalog.updateNamespace(namespace, set, unset));
    }

    public static Statement drop(Cursor in) {
        boolean ifExists = in.accept("IF", "EXISTS");
        List<String> name = in.dottedName();
        boolean cascade = !in.accept("RESTRICT") && in.accept("CASCADE");
        return changing(name, "Dropped", (catalog, namespace) -> {
            if (!ifExists || catalog.namespaceExists(namespace)) {
                drop(catalog, namespace, cascade);
            }
        });
    }

    /** The files of tables that go with it are kept. */
    private static void drop(Catalog catalog, List<String> namespace, boolean cascade) {
        if (cascade && catalog.namespaceExists(namespace)) {
            // It would otherwise vanish with its last member, if it existed only through them.
            catalog.updateNamespace(namespace, Map.of(), Set.of());
            catalog.listNamespaces(namespace).forEach(child -> drop(catalog, child, true));
            catalog.listViews(namespace).forEach(catalog::dropView);
            catalog.listTables(namespace).forEach(catalog::dropTable);
        }
        catalog.dropNamespace(namespace);
    }

    private static Map<String, String> properties(Cursor in, String lead) {
        if (in.accept("LOCATION")) {
            return Map.of("location", Location.fromUser(in.string()));
        }
        in.accept(lead);
        if (!in.acceptAny("PROPERTIES", "DBPROPERTIES")) {
            throw in.expected("PROPERTIES or LOCATION");
        }
        return LayoutSyntax.properties(in);
    }

    private static Statement changing(List<String> name, String verb, BiConsumer<Catalog, List<String>> change) {
        return execution -> {
            execution.session().requireWritable();
            execution.session().transaction().refuseWithin("A change to a namespace");
            NameScope scope = execution.names().namespace(name);
            change.accept(execution.session().catalogs().get(scope.catalog()), scope.namespace());
            return Outcome.done(verb + " the namespace " + scope + ".");
        };
    }
}
