package dev.serac.sql.internal.ddl;

import dev.serac.core.internal.catalog.CatalogService;
import dev.serac.core.internal.catalog.TableName;
import dev.serac.core.internal.evolve.SchemaChanges;
import dev.serac.dialect.internal.parse.TypeParser;
import dev.serac.dialect.internal.syntax.Cursor;
import dev.serac.dialect.internal.syntax.LayoutSyntax;
import dev.serac.dialect.internal.tree.Position;
import dev.serac.dialect.internal.type.DataType;
import dev.serac.dialect.internal.type.IcebergTypes;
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
import dev.serac.sql.internal.query.FileReaders;
import dev.serac.sql.internal.query.Queries;
import dev.serac.sql.internal.query.QuerySource;
import dev.serac.sql.internal.query.StoredViews;
import dev.serac.sql.internal.query.files.FileRelation;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;

/** CREATE, ALTER and DROP VIEW. A temporary view lasts as long as the session. */
public final class ViewStatements {
    /** Without it, a server refuses to replace a view of the dialect {@code serac} with one in Spark's, though no engine loses by that. */
    private static final String MAY_DROP_DIALECT = "replace.drop-dialect.allowed";

    private ViewStatements() {}

    public static Statement create(Cursor in, boolean replace, boolean temporary) {
        in.expect("VIEW");
        boolean ifNotExists = in.accept("IF", "NOT", "EXISTS");
        List<String> name = temporary ? List.of(in.name()) : in.dottedName();
        if (temporary && in.peek(in.peek().isParentheses() ? 1 : 0).is("USING")) {
            return ofFiles(in, name.get(0), replace);
        }
        List<Field> declared = in.peek().isParentheses()
                ? in.listInParentheses(column -> Field.optional(column.name(), Types.UNKNOWN)
                        .withDoc(column.accept("COMMENT") ? column.string() : null))
                : List.of();
        Map<String, String> properties = new LinkedHashMap<>();
        while (in.acceptAny("COMMENT", "TBLPROPERTIES")) {
            properties.putAll(in.peek(-1).is("COMMENT") ? Map.of("comment", in.string()) : LayoutSyntax.properties(in));
        }
        refuseSchemaMode(in);
        in.expect("AS");
        Cursor query = in.until();
        return execution -> {
            try {
                QuerySource.View view = define(execution, name, query, declared);
                return temporary ? keep(execution, view, replace) : save(execution, view, properties, replace);
            } catch (AlreadyExistsException taken) {
                if (!ifNotExists) {
                    throw taken;
                }
                return Outcome.done(String.join(".", name) + " exists already.");
            }
        };
    }

    static Outcome createTemporary(Execution execution, List<String> name, Cursor query) {
        return keep(execution, define(execution, name, query, List.of()), false);
    }

    public static Statement alter(Cursor in) {
        List<String> name = in.dottedName();
        if (in.acceptAny("SET", "UNSET")) {
            return alterProperties(in, name, in.peek(-1).is("SET"));
        }
        refuseSchemaMode(in);
        if (in.at("AS")) {
            throw Position.of(in).unsupported("ALTER VIEW ... AS. Use CREATE OR REPLACE VIEW");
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

    private static void refuseSchemaMode(Cursor in) {
        if (in.at("WITH", "SCHEMA")) {
            throw Position.of(in)
                    .unsupported("WITH SCHEMA on a view, which keeps the columns that it was created with");
        }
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

    private static Statement ofFiles(Cursor in, String name, boolean replace) {
        List<DataType.Member> columns = in.at("USING") ? List.of() : in.listInParentheses(TypeParser::column);
        in.expect("USING");
        Position at = Position.of(in);
        String format = in.name().toLowerCase(Locale.ROOT);
        Map<String, String> options = in.accept("OPTIONS") ? LayoutSyntax.properties(in) : Map.of();
        return execution -> {
            SchemaChanges.refuseAlikeNames(
                    columns.stream().map(IcebergTypes::toIceberg).toList());
            FileReaders readers = new FileReaders(execution, execution.session().scope());
            return keep(execution, name, FileRelation.of(readers, at, format, options, columns), replace);
        };
    }

    private static QuerySource.View define(Execution execution, List<String> name, Cursor query, List<Field> declared) {
        List<DataType.Member> actual =
                execution.queries().analyser().query(Queries.parse(query)).members();
        if (!declared.isEmpty() && declared.size() != actual.size()) {
            throw new InvalidInputException(
                    ErrorCode.CREATE_VIEW_COLUMN_ARITY_MISMATCH,
                    "The view names " + Outcome.count(declared.size(), "column") + ", but its query has "
                            + actual.size() + ".");
        }
        List<Field> columns = new ArrayList<>();
        List<DataType.Member> types = new ArrayList<>();
        for (DataType.Member given : actual) {
            Field own = IcebergTypes.toIceberg(given);
            Field column =
                    declared.isEmpty() ? own : declared.get(columns.size()).withType(own.type());
            columns.add(column);
            types.add(new DataType.Member(column.name(), given.type()));
        }
        SchemaChanges.refuseAlikeNames(columns);
        return new QuerySource.View(
                name,
                query,
                execution.session().scope(),
                Schemas.assignIds(columns, new AtomicInteger()::incrementAndGet),
                types,
                actual.stream().map(DataType.Member::name).toList());
    }

    private static Outcome keep(Execution execution, QuerySource.View view, boolean replace) {
        String name = view.name().get(0);
        QuerySource.View kept = new QuerySource.View(
                view.name(),
                view.query(),
                view.scope(),
                view.columns(),
                view.types(),
                StoredViews.hasStar(view.query()) ? view.queryColumns() : List.of());
        if (replace && execution.session().temporaryViews().containsKey(name)) {
            // Its query must not lead back to it.
            execution.queries().textOf(kept, false);
        }
        return keep(execution, name, kept, replace);
    }

    private static Outcome keep(Execution execution, String name, QuerySource rows, boolean replace) {
        Map<String, QuerySource> views = execution.session().temporaryViews();
        if (!replace && views.containsKey(name)) {
            throw new AlreadyExistsException(
                    ErrorCode.TEMP_TABLE_OR_VIEW_ALREADY_EXISTS, "The temporary view " + name + " exists already.");
        }
        views.put(name, rows);
        return Outcome.done("");
    }

    private static Outcome save(
            Execution execution, QuerySource.View view, Map<String, String> given, boolean replace) {
        execution.session().requireWritable();
        execution.session().transaction().refuseWithin("CREATE VIEW");
        Place place = execution.names().locateNew(view.name(), view.scope());
        execution.temporaryViewRead().ifPresent(name -> {
            throw new InvalidInputException("A stored view cannot read the temporary view " + name
                    + ". Make this view TEMPORARY too, or name a table with its namespace.");
        });
        // Its query must work without the session's variables and functions, and must not lead back to it.
        execution
                .queries()
                .textOf(
                        new QuerySource.View(
                                place.parts(), view.query(), view.scope(), view.columns(), view.types(), List.of()),
                        true);
        Map<String, String> properties = new LinkedHashMap<>(given);
        properties.put(StoredViews.QUERY_COLUMNS, String.join(",", view.queryColumns()));
        String catalog = view.scope().catalog().equals(place.catalog().name())
                ? null
                : view.scope().catalog();
        boolean leavesDuckDb = replace
                && place.catalog() instanceof CatalogService
                && !given.containsKey(MAY_DROP_DIALECT)
                && place.catalog()
                        .findView(place.name())
                        .filter(old ->
                                old.definition().sqlByDialect().keySet().equals(Set.of(StoredViews.DUCKDB_DIALECT))
                                        && !old.properties().containsKey(MAY_DROP_DIALECT))
                        .isPresent();
        if (leavesDuckDb) {
            properties.put(MAY_DROP_DIALECT, "true");
        }
        String text = view.query().script().textOf(view.query().remaining());
        place.catalog()
                .saveView(
                        place.name(),
                        new ViewMetadata.Definition(
                                Schema.of(view.columns()),
                                Map.of(StoredViews.DIALECT, text),
                                catalog,
                                view.scope().namespace()),
                        properties,
                        replace);
        if (leavesDuckDb) {
            place.catalog().updateViewProperties(place.name(), Map.of(), Set.of(MAY_DROP_DIALECT));
        }
        return Outcome.done("Created the view " + place + ".");
    }

    private static Place toChange(Execution execution, List<String> name) {
        execution.session().requireWritable();
        execution.session().transaction().refuseWithin("A change to a view");
        return execution.names().locate(name, execution.session().scope());
    }
}
