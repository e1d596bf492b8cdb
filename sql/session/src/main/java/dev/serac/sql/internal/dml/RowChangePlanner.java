package dev.serac.sql.internal.dml;

import static java.util.Objects.requireNonNull;

import dev.serac.core.internal.commit.Read;
import dev.serac.core.internal.commit.ReadCheck;
import dev.serac.core.internal.scan.Scan;
import dev.serac.core.internal.scan.ScanPlanner;
import dev.serac.core.internal.scan.ScanTask;
import dev.serac.dialect.internal.analyse.Attribute;
import dev.serac.dialect.internal.analyse.Relation;
import dev.serac.dialect.internal.tree.Expression;
import dev.serac.dialect.internal.tree.Query;
import dev.serac.dialect.internal.type.DataType;
import dev.serac.engine.internal.change.MergeSource;
import dev.serac.engine.internal.change.RowChange;
import dev.serac.engine.internal.change.RowChange.Command;
import dev.serac.engine.internal.change.RowChange.When;
import dev.serac.engine.internal.change.RowChangeRunner;
import dev.serac.engine.internal.read.RelationUsage;
import dev.serac.engine.internal.sql.Sql;
import dev.serac.format.internal.expr.Expr;
import dev.serac.format.internal.schema.FieldPath;
import dev.serac.schema.Field;
import dev.serac.sql.internal.Execution;
import dev.serac.sql.internal.Outcome;
import dev.serac.sql.internal.query.Queries;
import dev.serac.sql.internal.query.QuerySource;
import dev.serac.sql.internal.query.RelationSource;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Makes a {@link RowChange} in a session, and commits what comes of it. Expressions are printed as parts of queries that never
 * run, from which the tables in them, the target included, learn what to read.
 */
public final class RowChangePlanner {
    /** The aliases of the target and the source in DuckDB's SQL. */
    public static final String TARGET = "serac_target";

    public static final String SOURCE = "serac_source";

    private final Execution execution;
    private final WriteTarget target;
    private final Command command;
    private final List<String> name;

    private final List<ScanTask> tasks = new ArrayList<>();
    private final List<ScanTask> wholeTasks = new ArrayList<>();
    private final Set<Field> metadataColumns = new LinkedHashSet<>();
    private final Map<When, RelationUsage> usage = new EnumMap<>(When.class);
    private Expr unmatchedRows = Expr.FALSE;
    private @Nullable MergeSource source;
    private List<Attribute> sourceColumns = List.of();
    private @Nullable Scan scan;

    /** @param alias null when the table goes by its name */
    public RowChangePlanner(Execution execution, List<String> name, @Nullable String alias, Command command) {
        this.execution = execution;
        this.target = WriteTarget.find(execution, name);
        this.command = command;
        this.name = alias == null ? target.place().parts() : List.of(alias);

        if (command.isolation(target.table()) == Read.Isolation.SNAPSHOT) {
            execution.leaveReadsUnchecked(target.place());
        }
    }

    public List<Field> columns() {
        return target.columns();
    }

    /** The table's alias, or its name. */
    List<String> qualifier() {
        return name;
    }

    List<String> sourceColumns() {
        return sourceColumns.stream().map(Attribute::name).toList();
    }

    void readSource(Query query) {
        Queries queries = execution.queries();
        Relation rows = queries.analyser().query(query);
        sourceColumns = rows.shown();
        source = MergeSource.read(execution.workspace(), queries.sql(rows.plan()), SOURCE);
    }

    /** For rows that are in DuckDB's SQL already. Expressions name the columns as the query does, after {@link #SOURCE}. */
    public void readSource(String query) {
        source = MergeSource.read(execution.workspace(), query, SOURCE);
        sourceColumns = execution
                .queries()
                .analyser()
                .scan(new RelationSource(new SourceRelation(source)))
                .qualified(List.of(SOURCE))
                .shown();
    }

    /** Makes the scan take in rows that no source row matches: those where a condition holds, or all. */
    void includeUnmatched(@Nullable Expression condition) {
        Expr filter = Expr.TRUE;
        if (condition != null) {
            ChangedRowsQuery rows = rows(When.NOT_MATCHED_BY_SOURCE, true);
            filter = rows.filterOf(rows.condition(condition));
        }
        unmatchedRows = Expr.or(unmatchedRows, filter);
    }

    /**
     * Plans the target with what the change's condition tells of it.
     *
     * @param tests the conditions of the clauses for matched rows
     * @return the SQL of the tests, and then of the condition
     */
    public List<String> match(List<Expression> tests, @Nullable Expression condition) {
        if (condition == null && command == Command.DELETE) {
            plan(Expr.TRUE);
            return List.of();
        }
        ChangedRowsQuery rows = rows(When.MATCHED, true);
        return rows.print(
                tests.stream().map(rows::condition).toList(),
                true,
                condition == null ? null : rows.condition(condition));
    }

    /** The SQL of the conditions of the clauses for another kind of row. */
    List<String> tests(When when, List<Expression> tests) {
        ChangedRowsQuery rows = rows(when, true);
        return rows.print(tests.stream().map(rows::condition).toList(), true, null);
    }

    /** @param when the kind of row whose columns the values can name */
    List<RowChange.Assignment> assign(When when, List<FieldPath> fields, List<Expression> values) {
        ChangedRowsQuery rows = rows(when, false);
        List<String> printed = rows.print(
                IntStream.range(0, fields.size())
                        .mapToObj(i -> rows.value(values.get(i), fields.get(i)))
                        .toList(),
                false,
                null);
        return IntStream.range(0, fields.size())
                .mapToObj(i -> new RowChange.Assignment(fields.get(i), printed.get(i)))
                .toList();
    }

    /** Runs the change, after {@link #match}. */
    public Outcome commit(@Nullable String condition, List<RowChange.Clause> clauses) {
        Scan read = requireNonNull(scan);
        RowChange.Target planned = new RowChange.Target(
                target.place().toString(),
                TARGET,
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

    private ChangedRowsQuery rows(When when, boolean tests) {
        ChangedRowsQuery rows = new ChangedRowsQuery(execution);
        if (when != When.NOT_MATCHED) {
            rows.add(new RelationSource(targetRelation(when, tests)), TARGET, position -> name);
        }
        if (source != null && when != When.NOT_MATCHED_BY_SOURCE) {
            rows.add(
                    new RelationSource(
                            new SourceRelation(source),
                            sourceColumns.stream()
                                    .map(column -> new DataType.Member(column.name(), column.type()))
                                    .toList()),
                    SOURCE,
                    position -> sourceColumns.get(position).qualifier());
        }
        return rows;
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
            public boolean gainsFromColumns() {
                return tests && target.rows().gainsFromColumns();
            }

            @Override
            public String select(Execution run, List<Field> wanted, RelationUsage demand) {
                if (scan == null) {
                    plan(source == null ? demand.filter() : Expr.or(demand.filter(), unmatchedRows));
                }
                if (tests) {
                    usage.put(when, demand);
                }
                hiddenColumns().stream()
                        .filter(hidden -> wanted.stream().anyMatch(column -> column.id() == hidden.id()))
                        .forEach(metadataColumns::add);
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
            return "";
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
