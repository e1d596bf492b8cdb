package dev.serac.sql.internal.dml;

import static java.util.Objects.requireNonNull;

import dev.serac.core.internal.commit.Read;
import dev.serac.core.internal.commit.ReadCheck;
import dev.serac.core.internal.scan.Scan;
import dev.serac.core.internal.scan.ScanPlanner;
import dev.serac.core.internal.scan.ScanTask;
import dev.serac.dialect.internal.syntax.Cursor;
import dev.serac.engine.internal.change.MergeSource;
import dev.serac.engine.internal.change.RowChange;
import dev.serac.engine.internal.change.RowChange.Command;
import dev.serac.engine.internal.change.RowChange.When;
import dev.serac.engine.internal.change.RowChangeRunner;
import dev.serac.engine.internal.read.RelationUsage;
import dev.serac.engine.internal.sql.Sql;
import dev.serac.format.internal.expr.Expr;
import dev.serac.schema.Field;
import dev.serac.sql.internal.Execution;
import dev.serac.sql.internal.Outcome;
import dev.serac.sql.internal.query.QueryBuilder;
import dev.serac.sql.internal.query.QuerySource;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Makes a {@link RowChange} in a session, and commits what comes of it. Expressions are printed as parts of queries that never
 * run, from which the tables in them, the target included, learn what to read.
 */
public final class RowChangePlanner {
    private final Execution execution;
    private final WriteTarget target;
    private final Command command;
    private final List<String> name;
    private final String alias;
    private final List<ScanTask> tasks = new ArrayList<>();
    private final List<ScanTask> wholeTasks = new ArrayList<>();
    private final Set<Field> metadataColumns = new LinkedHashSet<>();
    private final Map<When, RelationUsage> usage = new EnumMap<>(When.class);
    private Expr unmatchedRows = Expr.FALSE;
    private @Nullable MergeSource source;
    private @Nullable Scan scan;

    /** @param alias null when the table goes by its name */
    public RowChangePlanner(Execution execution, List<String> name, @Nullable String alias, Command command) {
        this.execution = execution;
        this.target = WriteTarget.find(execution, name);
        this.command = command;
        this.name = alias == null ? target.place().parts() : List.of();
        this.alias = alias == null ? target.place().name().name() : alias;
        if (command.isolation(target.table()) == Read.Isolation.SNAPSHOT) {
            execution.leaveReadsUnchecked(target.place());
        }
    }

    public List<Field> columns() {
        return target.columns();
    }

    String alias() {
        return alias;
    }

    MergeSource source() {
        return requireNonNull(source);
    }

    public void readSource(String query, String sourceAlias) {
        source = MergeSource.read(execution.workspace(), query, sourceAlias);
    }

    /** Makes the scan take in rows that no source row matches: those where a condition holds, or all. */
    void includeUnmatched(@Nullable Cursor condition) {
        Expr filter = condition == null
                ? Expr.TRUE
                : from(execution.query().text("SELECT 1"), When.NOT_MATCHED_BY_SOURCE, true)
                        .text(" WHERE (")
                        .expression(condition)
                        .text(")")
                        .learnFirst();
        unmatchedRows = Expr.or(unmatchedRows, filter);
    }

    /**
     * Plans the target with what the change's condition tells of it.
     *
     * @param tests the conditions of the clauses for matched rows
     * @return the SQL of the tests, and then of the condition
     */
    public List<String> match(List<Consumer<QueryBuilder>> tests, @Nullable Consumer<QueryBuilder> condition) {
        if (condition == null && command == Command.DELETE) {
            plan(Expr.TRUE);
            return List.of();
        }
        QueryBuilder query = from(select(tests), When.MATCHED, true);
        return (condition == null
                        ? query
                        : query.text(source == null ? " WHERE " : " ON ").part(condition))
                .buildParts();
    }

    /**
     * The SQL of further expressions over one kind of row.
     *
     * @param tests whether they are conditions, and not new values
     */
    List<String> print(When when, List<Consumer<QueryBuilder>> expressions, boolean tests) {
        QueryBuilder query = from(select(expressions), when, tests);
        return query.text(when == When.MATCHED && source != null ? " ON true" : "")
                .buildParts();
    }

    /** Runs the change, after {@link #match}. */
    public Outcome commit(@Nullable String condition, List<RowChange.Clause> clauses) {
        Scan read = requireNonNull(scan);
        RowChange.Target planned = new RowChange.Target(
                target.place().toString(),
                alias,
                read,
                target.destination(),
                tasks,
                wholeTasks,
                List.copyOf(metadataColumns),
                usage);
        RowChangeRunner runner = new RowChangeRunner(
                execution.workspace(target.place()), new RowChange(command, planned, source, condition, clauses));
        long inWholeFiles = execution.session().countsWholeFiles() ? runner.rowsOfWholeFiles() : 0;
        RowChangeRunner.Result result = runner.run();
        if (result.commit() == null) {
            execution.noteRead(target.place(), read, ReadCheck.Kind.NEW_ROWS);
        } else {
            execution.apply(target.place(), result.commit());
        }
        String rows = Outcome.count(result.changed(), "row");
        String files = Outcome.count(wholeTasks.size(), "whole file")
                + (result.changed() == 0 ? "" : " and " + Outcome.count(result.changed(), "more row"));
        String status = switch (command) {
            case DELETE -> "Deleted " + (wholeTasks.isEmpty() ? rows : files) + ".";
            case UPDATE -> "Updated " + rows + ".";
            case MERGE -> "Merged: " + rows + " updated or deleted, " + result.inserted() + " inserted.";
        };
        return Outcome.changed(result.changed() + result.inserted() + inWholeFiles, status);
    }

    private QueryBuilder select(List<Consumer<QueryBuilder>> expressions) {
        QueryBuilder query = execution.query().text("SELECT 1");
        expressions.forEach(expression -> query.text(", ").part(expression));
        return query;
    }

    private QueryBuilder from(QueryBuilder query, When when, boolean tests) {
        query.text(" FROM ");
        if (when != When.NOT_MATCHED) {
            query.relation(targetRelation(when, tests), name, alias);
        }
        return source == null || when == When.NOT_MATCHED_BY_SOURCE
                ? query
                : query.text(when == When.MATCHED ? " JOIN " : "")
                        .relation(new SourceRelation(source), List.of(), source.alias());
    }

    /** A delete needs to read no file that it provably covers. */
    private void plan(Expr filter) {
        scan = target.scan().where(filter);
        // A row that goes meanwhile matters to a MERGE, which would insert it. For the others, the change's own checks
        // suffice.
        ScanPlanner planner = command == Command.MERGE
                ? execution.planner(target.place(), scan)
                : execution.uncheckedPlanner(target.place(), scan);
        for (ScanTask task : target.rows().plan(execution, scan, planner)) {
            boolean whole = command == Command.DELETE
                    && planner.filterOf(task.file().specId()).mustMatch(task.file());
            (whole ? wholeTasks : tasks).add(task);
        }
    }

    /** Notes what a query takes of the target. The first one fixes the tasks. */
    private QuerySource.Relation targetRelation(When when, boolean tests) {
        return new QuerySource.Relation() {
            @Override
            public List<Field> columns() {
                return target.columns();
            }

            @Override
            public List<Field> hiddenColumns() {
                return target.rows().hiddenColumns();
            }

            @Override
            public boolean prunes() {
                return scan == null
                        && (command == Command.MERGE || target.rows().prunes());
            }

            @Override
            public long size() {
                return command == Command.MERGE ? Long.MAX_VALUE : target.rows().size();
            }

            /** However few files there are, the keys of a MERGE also narrow what it conflicts with. */
            @Override
            public boolean gainsFromKeys() {
                return scan == null
                        && (command == Command.MERGE || target.rows().gainsFromKeys());
            }

            /** An updated row is read whole, whatever its new values take. */
            @Override
            public boolean isRemote() {
                return tests && target.rows().isRemote();
            }

            @Override
            public String select(Execution run, List<Field> wanted, RelationUsage demand) {
                if (scan == null) {
                    plan(source == null ? demand.filter() : Expr.or(demand.filter(), unmatchedRows));
                }
                if (tests) {
                    usage.put(when, demand);
                }
                metadataColumns.addAll(wanted.subList(columns().size(), wanted.size()));
                return "";
            }
        };
    }

    private record SourceRelation(MergeSource source) implements QuerySource.Relation {
        @Override
        public List<Field> columns() {
            return source.columns();
        }

        @Override
        public boolean comparesPlainly() {
            return source.comparesPlainly();
        }

        @Override
        public String select(Execution execution, List<Field> wanted, RelationUsage demand) {
            return source.rows();
        }

        /** Its keys are at hand, so it counts as the smaller side whatever it holds. */
        @Override
        public long size() {
            return 0;
        }

        @Override
        public Optional<String> keys(Execution execution, Field column, Expr filter, long mostRows) {
            return Optional.of("SELECT " + Sql.name(column.name()) + " FROM (" + source.rows() + ")");
        }
    }
}
