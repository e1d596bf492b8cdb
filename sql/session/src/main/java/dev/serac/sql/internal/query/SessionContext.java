package dev.serac.sql.internal.query;

import dev.serac.dialect.internal.analyse.AnalysisContext;
import dev.serac.dialect.internal.tree.Expression;
import dev.serac.dialect.internal.tree.Query;
import dev.serac.dialect.internal.typed.Plan;
import dev.serac.dialect.internal.typed.Typed;
import dev.serac.dialect.internal.value.SessionClock;
import dev.serac.dialect.internal.value.SessionNames;
import dev.serac.sql.internal.Execution;
import dev.serac.sql.internal.SessionSettings;
import dev.serac.sql.internal.name.NameScope;
import dev.serac.sql.internal.query.duckdb.DuckDbQuery;
import dev.serac.sql.internal.query.files.FileRelation;
import dev.serac.sql.internal.script.FunctionStatements;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What names mean in a statement, or in a view that it reads.
 *
 * @param stored whether it is within a stored view, which cannot see what is the session's own
 */
record SessionContext(Execution execution, NameScope scope, boolean stored) implements AnalysisContext {
    @Override
    public SessionClock clock() {
        return execution.clock();
    }

    @Override
    public boolean isRestricted() {
        return execution.engine().isRestricted();
    }

    @Override
    public void checkNotCancelled() {
        execution.progress().checkNotCancelled();
    }

    @Override
    public Named table(Query.Table table, @Nullable Long timestamp) {
        if (FileReaders.namesFiles(table.name())) {
            return files(table);
        }
        QuerySource source =
                new Sources(execution).read(table.name(), scope, !stored, TableOptions.of(table, timestamp, clock()));
        if (source instanceof QuerySource.View view) {
            return view.isSpark()
                    ? analysable(view)
                    : new Table(table.name(), new DuckDbQuery(execution, scope, stored).view(view));
        }
        return new Table(
                source instanceof ScanRelation rows
                                && rows.place()
                                        .name()
                                        .name()
                                        .equalsIgnoreCase(
                                                table.name().get(table.name().size() - 1))
                        ? rows.place().parts()
                        : table.name(),
                new RelationSource((QuerySource.Relation) source));
    }

    private Table files(Query.Table table) {
        if (table.version() != null || table.timestamp() != null) {
            throw table.at().unsupported("time travel on files");
        }
        Map<String, String> options = new HashMap<>(table.options());
        options.put("path", table.name().get(1));
        return new Table(
                table.name(),
                new RelationSource(FileRelation.of(
                        new FileReaders(execution, scope),
                        table.at(),
                        table.name().get(0).toLowerCase(Locale.ROOT),
                        options,
                        List.of())));
    }

    View analysable(QuerySource.View view) {
        return new View(
                view.name(),
                Queries.parse(view.query()),
                new SessionContext(execution, view.scope(), stored || !view.isTemporary()),
                view.types(),
                view.queryColumns());
    }

    @Override
    public Typed.Literal evaluate(Typed constant) {
        return execution.queries().evaluate(constant);
    }

    @Override
    public Optional<Typed.Literal> variable(List<String> name) {
        return stored ? Optional.empty() : execution.session().variables().find(name);
    }

    @Override
    public Optional<Routine> function(String name) {
        FunctionStatements.Defined defined =
                stored ? null : execution.session().functions().get(name);
        return defined == null
                ? Optional.empty()
                : Optional.of(new Routine(defined.function(), new SessionContext(execution, defined.scope(), false)));
    }

    /** A stored view must mean the same in every session. */
    @Override
    public boolean doubleQuotesMakeNames() {
        return !stored && execution.session().settings().get(SessionSettings.DOUBLE_QUOTED_NAMES);
    }

    @Override
    public RecursionLimits recursionLimits() {
        SessionSettings settings = execution.session().settings();
        return new RecursionLimits(
                settings.get(SessionSettings.RECURSION_LEVELS), settings.get(SessionSettings.RECURSION_ROWS));
    }

    @Override
    public Optional<SessionNames> sessionNames() {
        return Optional.of(new SessionNames(
                scope.catalog(),
                String.join(".", scope.namespace()),
                isRestricted() ? "anonymous" : System.getProperty("user.name")));
    }

    @Override
    public Optional<Plan.Source> tableFunction(Expression.FunctionCall call) {
        return new TableFunctions(this).find(call);
    }
}
