package dev.serac.sql.internal.dml;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.serac.core.internal.commit.FileChange;
import dev.serac.core.internal.commit.Read;
import dev.serac.core.internal.commit.ReadCheck;
import dev.serac.core.internal.scan.Scan;
import dev.serac.core.internal.scan.ScanPlanner;
import dev.serac.core.internal.scan.ScanTask;
import dev.serac.engine.internal.read.PositionSql;
import dev.serac.engine.internal.read.RelationUsage;
import dev.serac.engine.internal.read.TableRelation;
import dev.serac.engine.internal.sql.AssignmentSql;
import dev.serac.engine.internal.sql.CaseCollisions;
import dev.serac.engine.internal.sql.EngineType;
import dev.serac.engine.internal.sql.Sql;
import dev.serac.error.InvalidInputException;
import dev.serac.format.internal.expr.Expr;
import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.format.internal.metadata.Property;
import dev.serac.format.internal.metadata.TableProperties;
import dev.serac.format.internal.puffin.PositionSet;
import dev.serac.format.internal.schema.FieldPath;
import dev.serac.format.internal.schema.ReservedFields;
import dev.serac.schema.Field;
import dev.serac.schema.Types;
import dev.serac.sql.internal.EngineMessages;
import dev.serac.sql.internal.Execution;
import dev.serac.sql.internal.query.QueryBuilder;
import dev.serac.sql.internal.query.QuerySource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What DELETE, UPDATE and MERGE share. First a query finds the places of the rows that go, once, so that a condition is
 * never evaluated twice. Then those are hidden by position deletes or left out of copies of their files, and the new rows
 * are added.
 */
final class RowEdit implements QuerySource.Relation {
    static final String TASK = Sql.name(TableRelation.TASK.name());
    static final String POSITION = Sql.name(TableRelation.POSITION.name());
    static final Field ROW_ID = ReservedFields.ROW_ID.withName("serac:row_id");

    /** The statement, which chooses the table's write mode and isolation level. */
    enum Command {
        DELETE,
        UPDATE,
        MERGE
    }

    private final Execution execution;
    private final WriteTarget target;
    private final Command command;
    private final Read.Isolation isolation;
    private final List<String> name;
    private final String alias;
    private final List<ScanTask> wholeTasks = new ArrayList<>();
    private final List<String> newRows = new ArrayList<>();
    private UnaryOperator<Expr> adjustFilter = UnaryOperator.identity();
    private @Nullable Scan scan;
    private List<ScanTask> tasks = List.of();

    /** @param alias null when the table goes by its name */
    RowEdit(Execution execution, List<String> name, @Nullable String alias, Command command) {
        this.execution = execution;
        this.target = WriteTarget.find(execution, name);
        this.command = command;
        this.name = alias == null ? target.place().parts() : List.of();
        this.alias = alias == null ? target.place().name().name() : alias;
        this.isolation = Read.Isolation.of(property(
                TableProperties.DELETE_ISOLATION, TableProperties.UPDATE_ISOLATION, TableProperties.MERGE_ISOLATION));
        if (isolation == Read.Isolation.SNAPSHOT) {
            execution.leaveReadsUnchecked(target.place());
        }
    }

    WriteTarget target() {
        return target;
    }

    String alias() {
        return alias;
    }

    /** Changes the filter that the first query gives, before the table is planned with it. */
    void adjustFilter(UnaryOperator<Expr> adjustment) {
        adjustFilter = adjustment;
    }

    QueryBuilder from(QueryBuilder query) {
        return query.relation(this, name, alias);
    }

    @Override
    public List<Field> columns() {
        return Stream.concat(target.columns().stream(), Stream.of(TableRelation.TASK, TableRelation.POSITION, ROW_ID))
                .toList();
    }

    @Override
    public List<Field> hiddenColumns() {
        return target.rows().hiddenColumns();
    }

    @Override
    public boolean prunes() {
        return command == Command.MERGE || target.rows().prunes();
    }

    @Override
    public long size() {
        return command == Command.MERGE ? Long.MAX_VALUE : target.rows().size();
    }

    /** However few files there are, the keys of a MERGE also narrow what it conflicts with. */
    @Override
    public boolean gainsFromKeys() {
        return command == Command.MERGE || target.rows().gainsFromKeys();
    }

    @Override
    public boolean isRemote() {
        return target.rows().isRemote();
    }

    /** The first query fixes the tasks, so that places mean the same in all. */
    @Override
    public String select(Execution run, List<Field> wanted, RelationUsage demand) {
        if (scan == null) {
            plan(adjustFilter.apply(demand.filter()));
        }
        return target.rows().select(execution, tasks, wanted, demand);
    }

    /** A delete needs to read no file that it provably covers. */
    void plan(Expr filter) {
        scan = target.scan().where(filter);
        // A row that goes meanwhile matters to a MERGE, which would insert it. For the others, the change's own checks
        // suffice.
        ScanPlanner planner = command == Command.MERGE
                ? execution.planner(target.place(), scan)
                : execution.uncheckedPlanner(target.place(), scan);
        tasks = new ArrayList<>();
        for (ScanTask task : target.rows().plan(execution, scan, planner)) {
            if (command == Command.DELETE
                    && planner.filterOf(task.file().specId()).mustMatch(task.file())) {
                wholeTasks.add(task);
            } else {
                tasks.add(task);
            }
        }
    }

    /** Adds the rows of a query that has the table's columns and then {@link #ROW_ID}. */
    void add(String rows) {
        newRows.add(rows);
    }

    /**
     * Adds the new versions of updated rows.
     *
     * @param hits a query for their places
     * @param joins writes what else the values may refer to
     */
    void addUpdated(String hits, Assignments assignments, Consumer<QueryBuilder> joins) {
        List<Field> columns = target.columns();
        List<FieldPath> paths = assignments.resolve(columns, alias);
        String table = Sql.name(alias) + ".";
        QueryBuilder builder = execution
                .query()
                .text(CaseCollisions.apart(columns).stream()
                        .map(column -> table + Sql.name(column.name()) + ", ")
                        .collect(joining("", "SELECT ", table + Sql.name(ROW_ID.name()))));
        IntStream.range(0, paths.size())
                .forEach(i -> NewRows.value(
                        builder.text(", "),
                        assignments.values().get(i),
                        paths.get(i).leaf()));
        builder.text(" FROM ")
                .relation(filesOf(hits), name, alias)
                .text(" JOIN (" + hits + ") AS serac_hits USING (" + TASK + ", " + POSITION + ")");
        joins.accept(builder);
        String query = builder.build();
        List<EngineType.Member> values = execution.workspace().describe(query);
        List<String> names = new ArrayList<>(Sql.numbered("c", columns.size() + 1));
        names.addAll(
                EngineMessages.slotsFor(paths.stream().map(FieldPath::dotted).toList()));
        Map<Integer, String> newValues = new HashMap<>();
        for (int i = 0, at = columns.size() + 1; i < paths.size(); i++, at++) {
            newValues.put(
                    paths.get(i).leaf().id(),
                    AssignmentSql.assign(
                            names.get(at), values.get(at).type(), paths.get(i).leaf()));
        }
        add(IntStream.range(0, columns.size())
                        .mapToObj(i -> Assignments.updated("c" + i, columns.get(i), newValues) + ", ")
                        .collect(joining("", "SELECT ", "c" + columns.size()))
                + " FROM " + Sql.renamed(query, names));
    }

    /**
     * Makes the change.
     *
     * @param hits a query for the places of the rows that go; null for none
     *
     */
    Counts commit(@Nullable String hits) {
        Map<Integer, PositionSet> positions = hits == null
                ? Map.of()
                : PositionSql.collect(
                        execution.workspace(), "SELECT " + TASK + ", " + POSITION + " FROM (" + hits + ")");
        boolean mergeOnRead = property(
                        TableProperties.DELETE_MODE, TableProperties.UPDATE_MODE, TableProperties.MERGE_MODE)
                .equals("merge-on-read");
        if (mergeOnRead && !positions.isEmpty() && target.table().formatVersion() == 1) {
            throw new InvalidInputException(
                    "Merge-on-read needs format version 2. Set the table property 'format-version' to '2', or the write mode to 'copy-on-write'.");
        }
        Read read = Read.of(requireNonNull(scan), isolation);
        List<ContentFile> wholeFiles = wholeTasks.stream().map(ScanTask::file).toList();
        RowEditFiles writer = new RowEditFiles(execution, target, tasks, positions, newRows);
        FileChange.Files files = mergeOnRead ? writer.hideRows(wholeFiles) : writer.copyFiles(wholeFiles, hits);
        if (!files.added().isEmpty() || !files.removed().isEmpty()) {
            execution.apply(
                    target.place(),
                    !mergeOnRead
                            ? FileChange.copyOnWrite(target.destination(), read, files)
                            : command == Command.DELETE
                                    ? FileChange.mergeOnReadDelete(target.destination(), read, files)
                                    : FileChange.mergeOnReadUpdate(target.destination(), read, files));
        } else {
            execution.noteRead(target.place(), read.scan(), ReadCheck.Kind.NEW_ROWS);
        }
        return new Counts(
                positions.values().stream().mapToLong(PositionSet::size).sum(), wholeFiles.size());
    }

    /** The rows that are still visible in the files that go whole. */
    long rowsOfWholeFiles() {
        long[] rows = {
            wholeTasks.stream()
                    .filter(task -> task.deletes().isEmpty())
                    .mapToLong(task -> task.file().recordCount())
                    .sum()
        };
        List<ScanTask> thinned =
                wholeTasks.stream().filter(task -> !task.deletes().isEmpty()).toList();
        if (!thinned.isEmpty()) {
            execution
                    .workspace()
                    .forEachRow(
                            "SELECT count(*) FROM ("
                                    + target.rows()
                                            .select(
                                                    execution,
                                                    thinned,
                                                    List.of(TableRelation.POSITION),
                                                    RelationUsage.ALL)
                                    + ")",
                            row -> rows[0] += row.getLong(1));
        }
        return rows[0];
    }

    /** The rows that went one by one, and the files that went whole. */
    record Counts(long rows, int wholeFiles) {}

    /** The rows of only the files that have hits, under their task numbers. What deletes hide has no hit, so they are not applied again. */
    private QuerySource.Relation filesOf(String hits) {
        List<Integer> numbers = new ArrayList<>();
        execution
                .workspace()
                .forEachRow(
                        "SELECT DISTINCT " + TASK + " FROM (" + hits + ") ORDER BY 1",
                        row -> numbers.add(row.getInt(1)));
        List<ScanTask> hit = numbers.stream()
                .map(tasks::get)
                .map(task -> new ScanTask(task.file(), task.dataSequenceNumber(), List.of()))
                .toList();
        return new QuerySource.Relation() {
            @Override
            public List<Field> columns() {
                return RowEdit.this.columns();
            }

            @Override
            public List<Field> hiddenColumns() {
                return RowEdit.this.hiddenColumns();
            }

            @Override
            public String select(Execution run, List<Field> wanted, RelationUsage demand) {
                return renumbered(target.rows().select(run, hit, wanted, RelationUsage.ALL), numbers);
            }
        };
    }

    /** Rows of some of the tasks, with the numbers that those have among all. */
    static String renumbered(String rows, List<Integer> numbers) {
        return "SELECT * REPLACE (" + Sql.pick(Types.INT, numbers, TASK) + " AS " + TASK + ") FROM (" + rows + ")";
    }

    private String property(Property<String> delete, Property<String> update, Property<String> merge) {
        return target.table().get(command == Command.DELETE ? delete : command == Command.UPDATE ? update : merge);
    }
}
