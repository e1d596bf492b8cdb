package dev.serac.sql.internal.ddl;

import static java.util.stream.Collectors.joining;

import dev.serac.core.internal.catalog.Catalog;
import dev.serac.dialect.internal.function.Functions;
import dev.serac.dialect.internal.syntax.Cursor;
import dev.serac.dialect.internal.syntax.LayoutSyntax;
import dev.serac.dialect.internal.syntax.SqlText;
import dev.serac.dialect.internal.syntax.Token;
import dev.serac.dialect.internal.syntax.TypeSyntax;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metadata.ViewMetadata;
import dev.serac.format.internal.value.Bytes;
import dev.serac.format.internal.value.ValueJson;
import dev.serac.format.internal.value.Values;
import dev.serac.schema.Field;
import dev.serac.schema.Types;
import dev.serac.sql.internal.Execution;
import dev.serac.sql.internal.Outcome;
import dev.serac.sql.internal.Statement;
import dev.serac.sql.internal.name.NameResolver;
import dev.serac.sql.internal.name.NameScope;
import dev.serac.sql.internal.name.Place;
import dev.serac.sql.internal.query.StoredViews;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The SHOW statements, with Spark's columns. */
public final class Show {
    private Show() {}

    public static Statement parse(Cursor in) {
        if (in.accept("CREATE")) {
            if (!in.acceptAny("TABLE", "VIEW")) {
                throw in.expected("TABLE");
            }
            List<String> name = in.dottedName();
            return execution ->
                    Outcome.ofText(Stream.of(Outcome.row(createStatement(execution, name))), "createtab_stmt");
        }
        if (in.accept("TBLPROPERTIES")) {
            return properties(
                    in.dottedName(), in.peek().isParentheses() ? in.parenthesised(LayoutSyntax::propertyKey) : null);
        }
        if (in.accept("CATALOGS")) {
            Predicate<String> wanted = like(in);
            return execution -> Outcome.ofText(
                    execution.session().catalogs().names().stream()
                            .filter(wanted)
                            .map(Outcome::row),
                    "catalog");
        }
        if (in.accept("COLUMNS")) {
            return columns(in);
        }
        if (in.at("FUNCTIONS") || in.peek(1).is("FUNCTIONS")) {
            return functions(in);
        }
        if (in.accept("CURRENT", "NAMESPACE") || in.accept("CURRENT", "SCHEMA") || in.accept("CURRENT", "DATABASE")) {
            return execution -> Outcome.ofText(
                    Stream.of(Outcome.row(
                            execution.session().scope().catalog(),
                            String.join(".", execution.session().scope().namespace()))),
                    "catalog",
                    "namespace");
        }
        if (!in.acceptAny("NAMESPACES", "SCHEMAS", "DATABASES", "TABLES", "VIEWS")) {
            throw in.expected("CATALOGS, NAMESPACES, TABLES, VIEWS, COLUMNS, FUNCTIONS, TBLPROPERTIES or CREATE TABLE");
        }
        Token kind = in.peek(-1);
        List<String> parent = in.acceptAny("IN", "FROM") ? in.dottedName() : null;
        Predicate<String> wanted = like(in);
        return kind.is("TABLES") || kind.is("VIEWS")
                ? members(parent, wanted, kind.is("VIEWS"))
                : namespaces(parent, wanted);
    }

    private static Predicate<String> like(Cursor in) {
        return in.accept("LIKE") || !in.atEnd()
                ? pattern(in.peek().kind() == Token.Kind.WORD ? in.name() : in.string())
                : name -> true;
    }

    private static Statement columns(Cursor in) {
        if (!in.acceptAny("IN", "FROM")) {
            throw in.expected("IN or FROM");
        }
        List<String> table = in.dottedName();
        List<String> name = table.size() == 1 && in.acceptAny("IN", "FROM")
                ? Stream.concat(in.dottedName().stream(), table.stream()).toList()
                : table;
        return execution -> Outcome.ofText(
                Describe.find(execution, name).columns().stream().map(column -> Outcome.row(column.name())),
                "col_name");
    }

    private static Statement functions(Cursor in) {
        boolean builtIn = !in.at("USER");
        boolean own = !in.at("SYSTEM");
        in.acceptAny("USER", "SYSTEM", "ALL");
        in.expect("FUNCTIONS");
        if (in.acceptAny("IN", "FROM")) {
            // No namespace has functions of its own.
            in.dottedName();
        }
        Predicate<String> wanted = like(in);
        return execution -> {
            Set<String> names =
                    new TreeSet<>(own ? execution.session().functions().keySet() : Set.of());
            Functions.allNames().stream()
                    .filter(name -> builtIn && Character.isLetter(name.charAt(0)))
                    .forEach(names::add);
            return Outcome.ofText(names.stream().filter(wanted).map(Outcome::row), "function");
        };
    }

    private static Statement namespaces(@Nullable List<String> parent, Predicate<String> wanted) {
        return execution -> {
            NameScope scope = parent == null
                    ? new NameScope(execution.session().scope().catalog(), List.of())
                    : execution.names().existingNamespace(parent);
            return Outcome.ofText(
                    execution.session().catalogs().get(scope.catalog()).listNamespaces(scope.namespace()).stream()
                            .map(namespace -> String.join(".", namespace))
                            .filter(wanted)
                            .map(Outcome::row),
                    "namespace");
        };
    }

    /** Before USE has chosen a namespace, or for a whole catalog, those of every namespace. */
    private static Statement members(@Nullable List<String> parent, Predicate<String> wanted, boolean views) {
        return execution -> {
            NameScope scope = parent == null
                    ? execution.session().scope()
                    : execution.names().existingNamespace(parent);
            Catalog catalog = execution.session().catalogs().get(scope.catalog());
            boolean everywhere =
                    scope.namespace().isEmpty() || (parent == null && scope.equals(NameScope.of(scope.catalog())));
            Stream<List<@Nullable Object>> stored = (everywhere
                            ? NameResolver.namespacesUnder(catalog, List.of())
                            : Stream.of(scope.namespace()))
                    .flatMap(namespace ->
                            (views ? catalog.listViews(namespace) : catalog.listTables(namespace)).stream())
                    .filter(name -> wanted.test(name.name()))
                    .map(name -> Outcome.row(String.join(".", name.namespace()), name.name(), false));
            Stream<List<@Nullable Object>> temporary =
                    List.copyOf(execution.session().temporaryViews().keySet()).stream()
                            .filter(name -> views && wanted.test(name))
                            .map(name -> Outcome.row("", name, true));
            return Outcome.of(
                    List.of(
                            Field.optional("namespace", Types.STRING),
                            Field.optional(views ? "viewName" : "tableName", Types.STRING),
                            Field.optional("isTemporary", Types.BOOLEAN)),
                    Stream.concat(stored, temporary));
        };
    }

    private static Statement properties(List<String> name, @Nullable String key) {
        return execution -> {
            Place place = execution.names().locate(name, execution.session().scope());
            Map<String, String> properties = place.catalog()
                    .findView(place.name())
                    .map(ViewMetadata::properties)
                    .orElseGet(() -> Layouts.properties(execution.names().require(place)));
            return Outcome.ofText(
                    (key == null
                                    ? properties.keySet().stream().filter(each -> !StoredViews.isInternal(each))
                                    : Stream.of(key))
                            .map(each -> Outcome.row(each, properties.get(each))),
                    "key",
                    "value");
        };
    }

    private static String createStatement(Execution execution, List<String> name) {
        Place place = execution.names().locate(name, execution.session().scope());
        String quoted = SqlText.name(place.parts());
        ViewMetadata view = place.catalog().findView(place.name()).orElse(null);
        if (view != null) {

            return "CREATE VIEW " + quoted
                    + view.definition().schema().columns().stream()
                            .map(column -> SqlText.name(column.name()) + comment(" ", column.doc()))
                            .collect(joining(", ", " (", ")"))
                    + comment("\n", view.properties().get("comment")) + properties(StoredViews.settable(view)) + "\nAS "
                    + StoredViews.text(view);
        }
        TableMetadata table = execution.names().require(place);
        List<String> partitioning = Layouts.partitioning(table);
        return "CREATE TABLE " + quoted
                + table.schema().columns().stream().map(Show::column).collect(joining(",\n  ", " (\n  ", ")"))
                + "\nUSING iceberg"
                + (partitioning.isEmpty() ? "" : "\nPARTITIONED BY (" + String.join(", ", partitioning) + ")")
                + comment("\n", table.properties().get("comment")) + "\nLOCATION " + SqlText.string(table.location())
                + properties(Layouts.settable(table));
    }

    private static String properties(Map<String, String> properties) {
        return properties.isEmpty()
                ? ""
                : properties.entrySet().stream()
                        .map(entry -> SqlText.string(entry.getKey()) + " = " + SqlText.string(entry.getValue()))
                        .collect(joining(",\n  ", "\nTBLPROPERTIES (\n  ", ")"));
    }

    private static String column(Field column) {
        String shown = defaultOf(column);
        return SqlText.name(column.name()) + " " + TypeSyntax.spellWithTraits(column)
                + (shown == null ? "" : " DEFAULT " + shown);
    }

    /** A column's default as SQL. */
    public static @Nullable String defaultOf(Field column) {
        Object value = ValueJson.writeDefault(column);
        return value == null
                ? null
                : column.type().isNested() || value instanceof Bytes
                        ? SqlText.literal(column.type(), value)
                        : SqlText.string(Values.text(column.type(), value));
    }

    private static String comment(String before, @Nullable String text) {
        return text == null ? "" : before + "COMMENT " + SqlText.string(text);
    }

    /** Spark's patterns: a star or percent sign for any text, and a bar between choices. */
    private static Predicate<String> pattern(String text) {
        String regex = text.codePoints()
                .mapToObj(c -> c == '*' || c == '%' ? ".*" : c == '|' ? "|" : Pattern.quote(Character.toString(c)))
                .collect(joining());
        return Pattern.compile(regex, Pattern.CASE_INSENSITIVE).asMatchPredicate();
    }
}
