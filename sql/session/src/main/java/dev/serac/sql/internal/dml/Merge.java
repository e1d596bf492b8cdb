package dev.serac.sql.internal.dml;

import static java.util.Objects.requireNonNull;

import dev.serac.engine.internal.Workspace;
import dev.serac.engine.internal.sql.CaseCollisions;
import dev.serac.engine.internal.sql.Sql;
import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import dev.serac.error.NotFoundException;
import dev.serac.format.internal.expr.Expr;
import dev.serac.format.internal.value.Names;
import dev.serac.schema.Field;
import dev.serac.sql.internal.Execution;
import dev.serac.sql.internal.Outcome;
import dev.serac.sql.internal.Statement;
import dev.serac.sql.internal.query.QueryBuilder;
import dev.serac.sql.internal.syntax.Cursor;
import dev.serac.sql.internal.syntax.Token;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** MERGE. The source is read once into a table, and joined with the target once. */
public final class Merge implements Statement {
    static final String CLAUSE = Sql.name("serac:clause");
    private static final String SOURCE_ROW = Sql.name("serac:source");

    private final List<String> name;
    private final @Nullable String alias;
    private final Cursor source;
    private final Cursor condition;
    private final Map<MergeClause.When, List<MergeClause>> clauses = new EnumMap<>(MergeClause.When.class);

    private Merge(Cursor in) {
        in.expect("INTO");
        name = in.dottedName();
        alias = RowStatements.alias(in);
        in.expect("USING");
        source = in.until("ON");
        in.expect("ON");
        condition = in.until("WHEN");
        do {
            Cursor start = in.copy();
            in.expect("WHEN");
            MergeClause clause = MergeClause.parse(in);
            if (of(clause.when()).stream().anyMatch(earlier -> earlier.condition() == null)) {
                throw start.error("This clause can never apply, since an earlier one of its kind has no condition");
            }
            clauses.computeIfAbsent(clause.when(), when -> new ArrayList<>()).add(clause);
        } while (!in.atEnd());
    }

    public static Statement parse(Cursor in) {
        return new Merge(in);
    }

    private List<MergeClause> of(MergeClause.When when) {
        return clauses.getOrDefault(when, List.of());
    }

    @Override
    public Outcome run(Execution execution) {
        return new Run(execution).run();
    }

    /** The source's alias, or the last part of its name. */
    private String sourceAlias() {
        List<Token> tokens = source.remaining();
        Token last = tokens.get(tokens.size() - 1);
        boolean aliasWithColumns = last.isParentheses()
                && tokens.size() > 2
                && !tokens.get(tokens.size() - 3).is(".");
        Token named = aliasWithColumns ? tokens.get(tokens.size() - 2) : last;
        return named.isName() ? named.text() : "serac_source";
    }

    private final class Run {
        private final Execution execution;
        private final Workspace workspace;
        private final RowEdit edit;
        private final String sourceAlias = sourceAlias();
        private final MergeSource sourceRows;
        private final String place;

        Run(Execution execution) {
            this.execution = execution;
            this.workspace = execution.workspace();
            this.edit = new RowEdit(execution, name, alias, RowEdit.Command.MERGE);
            this.sourceRows = MergeSource.read(
                    workspace,
                    execution
                            .query()
                            .text("SELECT *, row_number() OVER () AS " + SOURCE_ROW + " FROM ")
                            .from(source)
                            .build());
            this.place = Sql.name(edit.alias()) + "." + RowEdit.TASK + ", " + Sql.name(edit.alias()) + "."
                    + RowEdit.POSITION + ", " + Sql.name(edit.alias()) + "." + Sql.name(RowEdit.ROW_ID.name());
        }

        Outcome run() {
            Expr unmatchedRows = Expr.or(of(MergeClause.When.NOT_MATCHED_BY_SOURCE).stream()
                    .map(this::filterOf)
                    .toList());
            edit.adjustFilter(joined -> Expr.or(joined, unmatchedRows));
            QueryBuilder join = MergeClause.choose(
                            execution.query().text("SELECT " + place + ", " + SOURCE_ROW + ", "),
                            of(MergeClause.When.MATCHED))
                    .text(" FROM ");
            String pairs = withSource(edit.from(join).text(" JOIN "))
                    .text(" ON (")
                    .expression(condition)
                    .text(")")
                    .build();
            if (execution.isExplaining()) {
                return Outcome.done("");
            }
            String matched = workspace.materialiseInAnyOrder(pairs);
            refuseRepeatedMatches(matched);
            String hits = update(matched, of(MergeClause.When.MATCHED));
            if (!of(MergeClause.When.NOT_MATCHED_BY_SOURCE).isEmpty()) {
                QueryBuilder rest = MergeClause.choose(
                                execution.query().text("SELECT " + place + ", "),
                                of(MergeClause.When.NOT_MATCHED_BY_SOURCE))
                        .text(" FROM ");
                String unmatched = workspace.materialiseInAnyOrder("FROM ("
                        + edit.from(rest)
                                .text(" ANTI JOIN " + matched + " USING (" + RowEdit.TASK + ", " + RowEdit.POSITION
                                        + ")")
                                .build()
                        + ") WHERE " + CLAUSE + " IS NOT NULL");
                hits += " UNION ALL " + update(unmatched, of(MergeClause.When.NOT_MATCHED_BY_SOURCE));
            }
            long inserted = insert(matched);
            long changed = edit.commit(hits).rows();
            return Outcome.changed(
                    changed + inserted,
                    "Merged: " + Outcome.count(changed, "row") + " updated or deleted, " + inserted + " inserted.");
        }

        private Expr filterOf(MergeClause clause) {
            Cursor own = clause.condition();
            return own == null
                    ? Expr.TRUE
                    : edit.from(execution.query().text("SELECT 1 FROM "))
                            .text(" WHERE (")
                            .expression(own)
                            .text(")")
                            .learnFirst();
        }

        /** Only deleting a row twice is as good as once. */
        private void refuseRepeatedMatches(String matched) {
            List<MergeClause> actions = of(MergeClause.When.MATCHED);
            if (actions.isEmpty() || (actions.get(0).deletes() && actions.get(0).condition() == null)) {
                return;
            }
            workspace.forEachRow(
                    "SELECT count(*) FROM " + matched + " GROUP BY " + RowEdit.TASK + ", " + RowEdit.POSITION
                            + " HAVING count(*) > 1 LIMIT 1",
                    row -> {
                        throw new InvalidInputException(
                                ErrorCode.MERGE_CARDINALITY_VIOLATION,
                                row.getLong(1) + " source rows match one row of "
                                        + edit.target().place()
                                        + ", so it is not clear which should change it. Remove the duplicates from the source, or narrow the ON condition.");
                    });
        }

        /** Adds the new versions of rows, and gives the query for the places of all that a clause applies to. */
        private String update(String chosen, List<MergeClause> actions) {
            for (int i = 0; i < actions.size(); i++) {
                MergeClause clause = actions.get(i);
                String hits = "FROM " + chosen + " WHERE " + CLAUSE + " = " + i;
                Assignments values = clause.values();
                if (values != null) {
                    boolean joined = clause.when() == MergeClause.When.MATCHED;
                    edit.addUpdated(hits, values, query -> {
                        if (joined) {
                            withSource(query.text(" JOIN ")).text(" USING (" + SOURCE_ROW + ")");
                        }
                    });
                } else if (!clause.deletes()) {
                    addFromSource(hits, null, Sql.name(RowEdit.ROW_ID.name()));
                }
            }
            return "SELECT " + RowEdit.TASK + ", " + RowEdit.POSITION + " FROM " + chosen + " WHERE " + CLAUSE
                    + " IS NOT NULL";
        }

        private long insert(String matched) {
            List<MergeClause> actions = of(MergeClause.When.NOT_MATCHED);
            if (actions.isEmpty()) {
                return 0;
            }
            QueryBuilder query = MergeClause.choose(execution.query().text("SELECT " + SOURCE_ROW + ", "), actions)
                    .text(" FROM ");
            String chosen = workspace.materialise(withSource(query)
                    .text(" ANTI JOIN " + matched + " USING (" + SOURCE_ROW + ")")
                    .build());
            for (int i = 0; i < actions.size(); i++) {
                addFromSource(
                        "FROM " + chosen + " WHERE " + CLAUSE + " = " + i,
                        actions.get(i).values(),
                        "NULL");
            }
            return (Long) requireNonNull(workspace
                    .query("SELECT count(" + CLAUSE + ") FROM " + chosen)
                    .rows()
                    .toList()
                    .get(0)
                    .get(0));
        }

        /** Adds rows that need nothing of the target's but their id. Without values, each column comes from the source's of its name. */
        private void addFromSource(String hits, @Nullable Assignments values, String rowId) {
            List<Field> columns = edit.target().columns();
            List<Field> given = values == null || values.targets().isEmpty()
                    ? columns
                    : NewRows.named(
                            columns,
                            values.targets().stream()
                                    .map(parts -> String.join(
                                            ".",
                                            parts.subList(
                                                    parts.size() > 1
                                                                    && parts.get(0)
                                                                            .equalsIgnoreCase(edit.alias())
                                                            ? 1
                                                            : 0,
                                                    parts.size())))
                                    .toList());
            if (values != null) {
                NewRows.requireCount(values.values().size(), given);
            }
            QueryBuilder builder = execution.query().text("SELECT ");
            List<String> sourceNames =
                    sourceRows.columns().stream().map(Field::name).toList();
            List<String> namesApart = CaseCollisions.namesApart(sourceNames);
            for (int i = 0; i < given.size(); i++) {
                String column = given.get(i).name();
                if (values != null) {
                    NewRows.value(builder, values.values().get(i), given.get(i));
                } else {
                    builder.text(Sql.name(Names.match(column, sourceNames)
                            .map(found -> namesApart.get(sourceNames.indexOf(found)))
                            .orElseThrow(() -> new NotFoundException(
                                    ErrorCode.UNRESOLVED_COLUMN,
                                    "A star needs every column of the table in the source, which has no '" + column
                                            + "'. Add it, or list the columns."))));
                }
                builder.text(", ");
            }
            String query = withSource(builder.text(rowId + " FROM "))
                    .text(" JOIN (" + hits + ") AS serac_hits USING (" + SOURCE_ROW + ")")
                    .build();
            UnaryOperator<List<Field>> withId = fields ->
                    Stream.concat(fields.stream(), Stream.of(RowEdit.ROW_ID)).toList();
            edit.add(NewRows.select(query, workspace.describe(query), withId.apply(given), withId.apply(columns)));
        }

        private QueryBuilder withSource(QueryBuilder query) {
            return query.relation(sourceRows, List.of(), sourceAlias);
        }
    }
}
