package dev.serac.sql.internal.ddl;

import dev.serac.core.internal.catalog.TableName;
import dev.serac.core.internal.evolve.SchemaChanges;
import dev.serac.dialect.internal.syntax.Cursor;
import dev.serac.dialect.internal.syntax.LayoutSyntax;
import dev.serac.error.AlreadyExistsException;
import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import dev.serac.format.internal.metadata.ViewMetadata;
import dev.serac.format.internal.schema.Schemas;
import dev.serac.schema.Field;
import dev.serac.schema.Schema;
import dev.serac.schema.Types;
import dev.serac.sql.internal.Execution;
import dev.serac.sql.internal.Outcome;
import dev.serac.sql.internal.Statement;
import dev.serac.sql.internal.name.Place;
import dev.serac.sql.internal.query.Queries;
import dev.serac.sql.internal.query.QuerySource;
import dev.serac.sql.internal.query.Sources;
import dev.serac.sql.internal.query.duckdb.QueryRewriter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/** CREATE, ALTER and DROP VIEW. A temporary view lasts as long as the session. */
public final class ViewStatements {
    private ViewStatements() {}

    public static Statement create(Cursor in, boolean replace, boolean temporary) {
        in.expect("VIEW");
        boolean ifNotExists = in.accept("IF", "NOT", "EXISTS");
        List<String> name = temporary ? List.of(in.name()) : in.dottedName();
        List<Field> declared = in.peek().isParentheses()
                ? in.listInParentheses(column -> Field.optional(column.name(), Types.UNKNOWN)
                        .withDoc(column.accept("COMMENT") ? column.string() : null))
                : List.of();
        Map<String, String> properties = new LinkedHashMap<>();
        while (in.acceptAny("COMMENT", "TBLPROPERTIES")) {
            properties.putAll(in.peek(-1).is("COMMENT") ? Map.of("comment", in.string()) : LayoutSyntax.properties(in));
        }
        in.expect("AS");
        Cursor query = in.until();
        return execution -> {
            try {
                QuerySource.View view = define(execution, String.join(".", name), query, declared);
                return temporary ? keep(execution, view, replace) : save(execution, name, view, properties, replace);
            } catch (AlreadyExistsException taken) {
                if (!ifNotExists) {
                    throw taken;
                }
                return Outcome.done(String.join(".", name) + " exists already.");
            }
        };
    }

    public static Statement alter(Cursor in) {
        List<String> name = in.dottedName();
        if (in.acceptAny("SET", "UNSET")) {
            return alterProperties(in, name, in.peek(-1).is("SET"));
        }
        in.expect("RENAME", "TO");
        List<String> newName = in.dottedName();
        return execution -> {
            Place place = toChange(execution, name);
            TableName target = AlterTable.renamed(execution, place, newName);
            place.catalog().renameView(place.name(), target);
            return Outcome.done("Renamed " + place + " to " + target + ".");
        };
    }

    public static Statement drop(Cursor in) {
        boolean ifExists = in.accept("IF", "EXISTS");
        List<String> name = in.dottedName();
        return execution -> {
            if (name.size() == 1 && execution.session().temporaryViews().remove(name.get(0)) != null) {
                return Outcome.done("Dropped " + name.get(0) + ".");
            }
            Place place = toChange(execution, name);
            if (ifExists && !place.catalog().listViews(place.name().namespace()).contains(place.name())) {
                return Outcome.done("");
            }
            place.catalog().dropView(place.name());
            return Outcome.done("Dropped " + place + ".");
        };
    }

    private static Statement alterProperties(Cursor in, List<String> name, boolean sets) {
        in.expect("TBLPROPERTIES");
        in.accept("IF", "EXISTS");
        Map<String, String> set = sets ? LayoutSyntax.properties(in) : Map.of();
        Set<String> unset = sets ? Set.of() : Set.copyOf(in.listInParentheses(LayoutSyntax::propertyKey));
        return execution -> {
            Place place = toChange(execution, name);
            place.catalog().updateViewProperties(place.name(), set, unset);
            return Outcome.done("Altered " + place + ".");
        };
    }

    private static QuerySource.View define(Execution execution, String name, Cursor query, List<Field> declared) {
        List<Field> actual = execution.queries().describe(Queries.parse(query));
        if (!declared.isEmpty() && declared.size() != actual.size()) {
            throw new InvalidInputException(
                    ErrorCode.CREATE_VIEW_COLUMN_ARITY_MISMATCH,
                    "The view names " + Outcome.count(declared.size(), "column") + ", but its query has "
                            + actual.size() + ".");
        }
        SchemaChanges.refuseAlikeNames(actual);
        List<Field> columns = IntStream.range(0, actual.size())
                .mapToObj(i -> declared.isEmpty()
                        ? actual.get(i)
                        : declared.get(i).withType(actual.get(i).type()))
                .toList();
        SchemaChanges.refuseAlikeNames(columns);
        List<String> queryColumns =
                QueryRewriter.hasStar(query) ? actual.stream().map(Field::name).toList() : List.of();
        return new QuerySource.View(
                name,
                query,
                execution.session().scope(),
                Schemas.assignIds(columns, new AtomicInteger()::incrementAndGet),
                queryColumns);
    }

    private static Outcome keep(Execution execution, QuerySource.View view, boolean replace) {
        Map<String, QuerySource> views = execution.session().temporaryViews();
        if (!replace && views.containsKey(view.name())) {
            throw new AlreadyExistsException(
                    ErrorCode.TEMP_TABLE_OR_VIEW_ALREADY_EXISTS,
                    "The temporary view " + view.name() + " exists already.");
        }
        views.put(view.name(), view);
        return Outcome.done("");
    }

    private static Outcome save(
            Execution execution, List<String> name, QuerySource.View view, Map<String, String> given, boolean replace) {
        execution.session().requireWritable();
        execution.session().transaction().refuseWithin("CREATE VIEW");
        Place place = execution.names().locateNew(name, execution.session().scope());
        // Its query must work without the session's temporary views, and must not lead back to it.
        execution
                .queries()
                .textOf(
                        new QuerySource.View(
                                place.toString(), view.query(), view.scope(), view.columns(), view.queryColumns()),
                        true);
        Map<String, String> properties = new LinkedHashMap<>(given);
        if (!view.queryColumns().isEmpty()) {
            properties.put("spark.query-column-names", String.join(",", view.queryColumns()));
        }
        String catalog = view.scope().catalog().equals(place.catalog().name())
                ? null
                : view.scope().catalog();
        place.catalog()
                .saveView(
                        place.name(),
                        new ViewMetadata.Definition(
                                Schema.of(view.columns()),
                                Map.of(
                                        Sources.DIALECT,
                                        view.query()
                                                .script()
                                                .textOf(view.query().remaining())),
                                catalog,
                                view.scope().namespace()),
                        properties,
                        replace);
        return Outcome.done("Created the view " + place + ".");
    }

    private static Place toChange(Execution execution, List<String> name) {
        execution.session().requireWritable();
        execution.session().transaction().refuseWithin("A change to a view");
        return execution.names().locate(name, execution.session().scope());
    }
}
