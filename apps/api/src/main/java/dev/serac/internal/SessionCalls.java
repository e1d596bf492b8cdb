package dev.serac.internal;

import dev.serac.NewTable;
import dev.serac.Result;
import dev.serac.Table;
import dev.serac.TableCatalog;
import dev.serac.core.internal.catalog.LocationCatalog;
import dev.serac.core.internal.data.DataEngine;
import dev.serac.core.internal.storage.Location;
import dev.serac.dialect.internal.syntax.Cursor;
import dev.serac.dialect.internal.syntax.Parameter;
import dev.serac.dialect.internal.syntax.Placeholders;
import dev.serac.dialect.internal.syntax.Script;
import dev.serac.dialect.internal.syntax.SqlText;
import dev.serac.maintenance.CopyTable;
import dev.serac.maintenance.SnapshotTable;
import dev.serac.maintenance.internal.upkeep.adopt.FolderSnapshot;
import dev.serac.maintenance.internal.upkeep.move.TableCopy;
import dev.serac.schema.Schema;
import dev.serac.sql.internal.Execution;
import dev.serac.sql.internal.Outcome;
import dev.serac.sql.internal.SqlSession;
import dev.serac.sql.internal.Statement;
import dev.serac.sql.internal.StatementParser;
import dev.serac.sql.internal.name.Place;
import dev.serac.tasks.internal.Job;
import dev.serac.tasks.internal.Progress;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The API's calls on tables by name. They run as statements do, so that both follow the same rules. */
public abstract class SessionCalls implements TableCatalog {
    SessionCalls() {}

    abstract <T> T inSession(Function<SqlSession, T> work);

    abstract DataEngine dataEngine(Place table);

    @Override
    public Result sql(String text) {
        return inSession(session -> {
            Script script = new Script(text);
            Outcome last = Outcome.done("");
            for (Optional<Cursor> next = script.next(); next.isPresent(); next = following(script, last)) {
                try (Outcome earlier = last) {
                    earlier.rows().forEach(row -> {});
                }
                last = session.execute(next.get());
            }
            return new OutcomeResult(last);
        });
    }

    @Override
    public void execute(String script) {
        try (Result result = sql(script)) {
            result.forEach(row -> {});
        }
    }

    @Override
    public Result sql(String statement, @Nullable Object... parameters) {
        // Java passes a lone null as the array itself.
        Cursor bound = Placeholders.bind(
                Script.single(statement),
                parameters == null
                        ? List.of(Parameter.NULL)
                        : Stream.of(parameters).map(Parameter::of).toList());
        return inSession(session -> new OutcomeResult(session.execute(bound)));
    }

    @Override
    public void execute(String statement, @Nullable Object... parameters) {
        try (Result result = sql(statement, parameters)) {
            result.forEach(row -> {});
        }
    }

    @Override
    public Table table(String name) {
        return call(execution -> {
            Place place = place(execution, name);
            execution.names().require(place);
            return new TableHandle(this, place, null);
        });
    }

    @Override
    public Table tableAt(String location) {
        return table(SqlText.name(List.of(LocationCatalog.NAME, Location.fromUser(location))));
    }

    @Override
    public boolean tableExists(String name) {
        return call(execution -> execution.names().find(place(execution, name)).isPresent());
    }

    @Override
    public NewTable newTable(String name, Schema schema) {
        return new NewTableBuilder(this, parts(name), schema);
    }

    @Override
    public Table registerTable(String name, String metadataFile) {
        runGenerated("CALL system.register_table(" + SqlText.string(quoted(name)) + ", " + SqlText.string(metadataFile)
                + ")");
        return table(name);
    }

    @Override
    public SnapshotTable snapshotTable(String format, String source, String newName) {
        return new FolderSnapshot(job(place(newName)), format, source);
    }

    @Override
    public CopyTable copyTable(String name, String newName) {
        TableHandle source = new TableHandle(this, place(name), null);
        return TableCopy.ofTable(
                job(place(newName)), source::metadata, source.place().storage());
    }

    @Override
    public CopyTable copyTableFrom(String location, String newName) {
        return TableCopy.ofFolder(job(place(newName)), location);
    }

    @Override
    public void renameTable(String name, String newName) {
        runGenerated("ALTER TABLE " + quoted(name) + " RENAME TO " + quoted(newName));
    }

    @Override
    public void dropTable(String name, boolean purge) {
        runGenerated("DROP TABLE " + quoted(name) + (purge ? " PURGE" : ""));
    }

    @Override
    public List<String> listTables(String namespace) {
        return column("SHOW TABLES IN " + quoted(namespace), 1);
    }

    @Override
    public void createNamespace(String namespace) {
        runGenerated("CREATE NAMESPACE " + quoted(namespace));
    }

    @Override
    public void dropNamespace(String namespace) {
        runGenerated("DROP NAMESPACE " + quoted(namespace));
    }

    @Override
    public List<String> listNamespaces() {
        return column("SHOW NAMESPACES", 0);
    }

    @Override
    public void saveView(String name, String query) {
        Cursor only = inSession(session -> session.resolved(Script.single(query), Progress.silent()));
        runGenerated("CREATE OR REPLACE VIEW " + quoted(name) + " AS "
                + only.script().textOf(only.remaining()));
    }

    @Override
    public void renameView(String name, String newName) {
        runGenerated("ALTER VIEW " + quoted(name) + " RENAME TO " + quoted(newName));
    }

    @Override
    public void dropView(String name) {
        runGenerated("DROP VIEW " + quoted(name));
    }

    @Override
    public List<String> listViews(String namespace) {
        return column("SHOW VIEWS IN " + quoted(namespace), 1);
    }

    /** Runs work that gives rows. */
    Result query(Statement statement) {
        return inSession(session -> new OutcomeResult(session.run(statement)));
    }

    /** Runs work that gives a value. */
    <T> T call(Function<Execution, T> work) {
        List<T> result = new ArrayList<>();
        query(execution -> {
                    result.add(work.apply(execution));
                    return Outcome.done("");
                })
                .close();
        return result.get(0);
    }

    /** For a maintenance procedure on a table, which need not exist. */
    Job job(Place place) {
        return call(execution -> {
            execution.session().transaction().refuseWithin("Maintenance");
            return execution.session().job(execution.tablesToWrite(place), place.name(), execution.progress());
        });
    }

    /** The names in such a statement are a program's values, so <code>${name}</code> in them stays as it is. */
    private Result generated(String statement) {
        Cursor tokens = Script.single(statement);
        return inSession(session -> new OutcomeResult(session.run(tokens.script(), StatementParser.parse(tokens))));
    }

    private void runGenerated(String statement) {
        generated(statement).toList();
    }

    private List<String> column(String statement, int position) {
        return generated(statement).toList().stream()
                .map(row -> String.valueOf(row.get(position)))
                .toList();
    }

    private Place place(String name) {
        return call(execution -> place(execution, name));
    }

    private static Place place(Execution execution, String name) {
        return execution.names().locate(parts(name), execution.session().scope());
    }

    private static String quoted(String name) {
        return SqlText.name(parts(name));
    }

    private static List<String> parts(String name) {
        return Script.whole(name, Cursor::dottedName);
    }

    private static Optional<Cursor> following(Script script, Outcome open) {
        try {
            return script.next();
        } catch (RuntimeException e) {
            open.close();
            throw e;
        }
    }
}
