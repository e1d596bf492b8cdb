package dev.serac.sql.internal;

import dev.serac.core.internal.catalog.TableName;
import dev.serac.core.internal.commit.Backoff;
import dev.serac.core.internal.commit.Tables;
import dev.serac.dialect.internal.syntax.Cursor;
import dev.serac.dialect.internal.syntax.Parameter;
import dev.serac.dialect.internal.syntax.Placeholders;
import dev.serac.dialect.internal.syntax.Script;
import dev.serac.dialect.internal.syntax.TextVariables;
import dev.serac.dialect.internal.syntax.Token;
import dev.serac.dialect.internal.tree.DeepStack;
import dev.serac.dialect.internal.tree.Expression;
import dev.serac.dialect.internal.tree.Query;
import dev.serac.engine.internal.Engine;
import dev.serac.error.CommitConflictException;
import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.schema.Field;
import dev.serac.sql.internal.name.NameScope;
import dev.serac.sql.internal.query.Queries;
import dev.serac.sql.internal.query.QuerySource;
import dev.serac.sql.internal.script.FunctionStatements;
import dev.serac.sql.internal.script.SessionVariables;
import dev.serac.tasks.internal.Job;
import dev.serac.tasks.internal.Progress;
import dev.serac.tasks.internal.TaskRunner;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The state between statements: the current namespace, settings, variables, temporary views and functions, and any open transaction. One thread uses it; any may cancel. */
public final class SqlSession implements AutoCloseable {

    private final Catalogs catalogs;
    private final Engine engine;
    private final boolean readOnly;
    private final Progress.Listener listener;
    private final TaskRunner.Factory runners;
    private final SessionSettings settings = new SessionSettings();
    private final Map<String, QuerySource> temporaryViews = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final Map<String, Parameter> parameters = new HashMap<>();
    private final SessionVariables variables = new SessionVariables();
    private final Map<String, FunctionStatements.Defined> functions = new TreeMap<>();
    private final SessionTransaction transaction;
    private NameScope scope;
    private boolean refusesWrites;
    private boolean countsWholeFiles;
    private volatile @Nullable Execution running;

    public SqlSession(
            Catalogs catalogs,
            Engine engine,
            boolean readOnly,
            Progress.Listener listener,
            TaskRunner.Factory runners) {
        this.runners = runners;
        this.catalogs = catalogs;
        this.engine = engine;
        this.readOnly = readOnly;
        this.listener = listener;
        this.transaction = new SessionTransaction(engine.environment());
        this.scope = NameScope.of(catalogs.defaultName());
    }

    /** The caller closes the outcome. Outside a transaction, a change of rows that loses a conflict runs again. */
    public Outcome execute(Cursor tokens) {
        return execute(tokens, new Progress(listener));
    }

    /** @param progress by which the caller can stop this statement alone, also before it starts */
    public Outcome execute(Cursor tokens, Progress progress) {
        Cursor statement = resolved(tokens, progress);
        return run(statement.script(), StatementParser.parse(statement), progress);
    }

    /** A statement with the session's values for its <code>${name}</code>, {@code :name} and {@code IDENTIFIER(...)}. */
    public Cursor resolved(Cursor tokens, Progress progress) {
        return resolved(tokens, parameters, progress);
    }

    /** The same with other values for {@code :name}. */
    public Cursor resolved(Cursor tokens, Map<String, Parameter> named, Progress progress) {
        Cursor statement = tokens.script().mentionsVariables() && settings.get(SessionSettings.SUBSTITUTION)
                ? TextVariables.substitute(tokens, settings::substitute)
                : tokens;
        return (named.isEmpty() ? statement : Placeholders.bind(statement, named))
                .with(text -> computedName(text, progress));
    }

    private List<String> computedName(Cursor tokens, Progress progress) {
        List<String> parts = new ArrayList<>();
        Expression text;
        try {
            text = Queries.parseExpression(tokens);
        } catch (InvalidInputException noExpression) {
            return parts;
        }
        Statement naming = execution -> {
            parts.addAll(execution.queries().analyser().identifier(text));
            return Outcome.done("");
        };
        run(tokens.script(), naming, progress).close();
        return parts;
    }

    /** Gives {@code :name} a value in all later statements. */
    public void bind(String name, Parameter value) {
        parameters.put(name, value);
    }

    /** Gives text to both <code>${name}</code> and {@code :name}. */
    public void define(String name, String value) {
        settings.give(name, value);
        bind(name, Parameter.of(value));
    }

    /** The columns of a query, which is not run. */
    public List<Field> describe(Cursor query) {
        Progress progress = new Progress(listener);
        Query parsed = Queries.parse(resolved(query, progress));
        Statement describing = execution -> Outcome.of(execution.queries().describe(parsed), Stream.empty());
        try (Outcome outcome = run(query.script(), describing, progress)) {
            return outcome.columns();
        }
    }

    /** Runs work that is given in Java, as a statement is run. */
    public Outcome run(Statement statement) {
        return run(new Script(""), statement);
    }

    /** The same for work on parts of a script, at which its errors point. */
    public Outcome run(Script script, Statement statement) {
        return run(script, statement, new Progress(listener));
    }

    public Outcome run(Script script, Statement statement, Progress progress) {
        // A statement shows how deep it is before it changes anything, so it can start again on a larger stack.
        return DeepStack.step(() -> runUntilNoConflict(script, statement, progress));
    }

    private Outcome runUntilNoConflict(Script script, Statement statement, Progress progress) {
        Backoff backoff = null;
        while (true) {
            Execution execution = new Execution(this, script, progress);
            running = execution;
            try {
                Outcome outcome = statement.run(execution);
                return new Outcome(
                        outcome.columns(),
                        outcome.rows().onClose(execution::close),
                        outcome.status(),
                        outcome.changedRows());
            } catch (CommitConflictException conflict) {
                execution.close();
                TableMetadata table = execution.repeatableOn();
                if (table == null || transaction.isOpen()) {
                    throw conflict;
                }
                backoff = backoff == null ? new Backoff(table.properties(), engine.environment()) : backoff;
                backoff.pause();
                if (backoff.isExhausted()) {
                    throw conflict;
                }
            } catch (RuntimeException failure) {
                execution.close();
                throw execution.reworded(failure);
            } catch (Error failure) {
                execution.close();
                throw failure;
            }
        }
    }

    public void cancel() {
        Execution execution = running;
        if (execution != null) {
            execution.progress().cancel();
        }
    }

    public Catalogs catalogs() {
        return catalogs;
    }

    public Engine engine() {
        return engine;
    }

    /** For maintenance on a table, which need not exist. */
    public Job job(Tables tables, TableName table, Progress progress) {
        return Job.of(tables, table, engine, runners, progress);
    }

    public SessionSettings settings() {
        return settings;
    }

    public Map<String, QuerySource> temporaryViews() {
        return temporaryViews;
    }

    public SessionVariables variables() {
        return variables;
    }

    /** By their names in lower case. */
    public Map<String, FunctionStatements.Defined> functions() {
        return functions;
    }

    /** Whether the text calls a temporary function, whose body may read tables or the clock. */
    public boolean isFunctionCalledIn(Cursor text) {
        if (functions.isEmpty()) {
            return false;
        }
        List<Token> tokens = Token.flatten(text.remaining()).toList();
        return IntStream.range(1, tokens.size())
                .anyMatch(i -> tokens.get(i).isParentheses()
                        && functions.containsKey(tokens.get(i - 1).text().toLowerCase(Locale.ROOT)));
    }

    public SessionTransaction transaction() {
        return transaction;
    }

    public NameScope scope() {
        return scope;
    }

    public void use(NameScope newScope) {
        scope = newScope;
    }

    /** Makes a DELETE count the rows of files that it drops whole, for which it may have to read their deletes. */
    public void countWholeFiles() {
        countsWholeFiles = true;
    }

    public boolean countsWholeFiles() {
        return countsWholeFiles;
    }

    /** It cannot make a read-only warehouse writable. */
    public void refuseWrites(boolean refuse) {
        refusesWrites = refuse;
    }

    public boolean isReadOnly() {
        return readOnly || refusesWrites;
    }

    public void requireWritable() {
        if (isReadOnly()) {
            throw new InvalidInputException(
                    ErrorCode.READ_ONLY, "This would change the warehouse, which is open read-only.");
        }
    }

    /** Rolls an open transaction back. */
    @Override
    public void close() {
        if (transaction.isOpen()) {
            transaction.rollback();
            engine.environment().notices().accept("The open transaction was rolled back, since no COMMIT came.");
        }
    }
}
