package dev.serac.dialect.internal.analyse;

import static dev.serac.dialect.internal.type.DataType.Simple.BIGINT;
import static dev.serac.dialect.internal.type.DataType.Simple.BOOLEAN;

import dev.serac.dialect.internal.function.Failures;
import dev.serac.dialect.internal.tree.Position;
import dev.serac.dialect.internal.tree.Query;
import dev.serac.dialect.internal.type.DataType;
import dev.serac.dialect.internal.typed.Plan;
import dev.serac.dialect.internal.typed.Typed;
import dev.serac.error.ErrorCode;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** WITH, and the uses of the tables that it names. */
final class CommonTables {
    /**
     * @param counters how many more columns its plan has, which count the levels and rows of a recursion
     * @param uses counts them, which shows whether a table is recursive
     * @param recursion where it unites its two queries, while the second of them is analysed
     * @param barred whether it is out of reach there, since a level's rows alone would give the wrong answer
     */
    record Entry(
            int id,
            List<DataType.Member> columns,
            int counters,
            AtomicInteger uses,
            @Nullable Position recursion,
            boolean barred) {
        Entry withoutRecursion() {
            return new Entry(id, columns, counters, uses, recursion, true);
        }
    }

    private static final int COUNTERS = 2;

    private final Analyser analyser;

    CommonTables(Analyser analyser) {
        this.analyser = analyser;
    }

    Relation with(Query.With with, Scope outside) {
        Scope scope = outside;
        List<Plan.CommonTable> tables = new ArrayList<>();
        Set<String> names = new HashSet<>();
        for (Query.CommonTable table : with.tables()) {
            if (!names.add(table.name().toLowerCase(Locale.ROOT))) {
                throw table.at().error(ErrorCode.PARSE_SYNTAX_ERROR, "WITH defines '" + table.name() + "' twice.");
            }
            int id = analyser.newId();
            Relation rows = with.recursive()
                    ? recursive(table, id, mostRows(with.body()), scope)
                    : plain(table, table.query(), scope);
            List<Typed.Column> columns = (rows.plan() instanceof Plan.SetOperation recursion
                            ? recursion.left()
                            : (Plan.Project) rows.plan())
                    .columns().stream().map(Plan.Assignment::column).toList();
            tables.add(new Plan.CommonTable(id, rows.plan(), columns));
            scope = scope.withTable(
                    table.name(),
                    new Entry(
                            id,
                            rows.members(),
                            columns.size() - rows.members().size(),
                            new AtomicInteger(),
                            null,
                            false));
        }
        Relation body = analyser.query(with.body(), scope);
        return body.with(new Plan.With(tables, with.recursive(), body.plan()));
    }

    Relation scan(Entry table) {
        if (table.barred && table.recursion != null) {
            throw table.recursion.unsupported(
                    "a recursive table that names itself in a subquery, or on the side of a join whose rows may be missing");
        }
        table.uses.incrementAndGet();
        List<Attribute> columns = table.columns.stream()
                .map(column -> new Attribute(column.name(), analyser.newColumn(column.type())))
                .toList();
        return new Relation(
                new Plan.CommonTableScan(
                        table.id,
                        Stream.concat(
                                        columns.stream().map(column -> (Typed.Column) column.value()),
                                        Stream.generate(() -> analyser.newColumn(BIGINT))
                                                .limit(table.counters))
                                .toList()),
                columns);
    }

    private Relation plain(Query.CommonTable table, Query query, Scope scope) {
        return TableAnalyser.renamed(
                analyser.projected(analyser.query(query, scope), UnaryOperator.identity()),
                table.columns(),
                table.at());
    }

    private Relation recursive(Query.CommonTable table, int id, long mostRows, Scope scope) {
        if (!(withUnionOnTop(table.query()) instanceof Query.SetOperation union)
                || union.operator() != Query.SetOperator.UNION) {
            return plain(table, table.query(), scope);
        }
        Relation start = plain(table, union.left(), scope);
        Entry self = new Entry(id, start.members(), COUNTERS, new AtomicInteger(), union.at(), false);
        Relation step = analyser.query(union.right(), scope.withTable(table.name(), self));
        List<DataType> types = SetOperations.commonTypes(union, start, step);
        if (self.uses.get() == 0) {
            Relation first = analyser.converted(start, types);
            return analyser.projected(
                    new Plan.SetOperation(union.operator(), union.all(), (Plan.Project) first.plan(), (Plan.Project)
                            analyser.converted(step, types).plan()),
                    first.shown());
        } else if (!union.all()) {
            throw union.at().unsupported("UNION without ALL in a recursive common table");
        } else if (!types.equals(SetOperations.typesOf(start))) {
            throw union.at()
                    .error(
                            ErrorCode.INCOMPATIBLE_COLUMN_TYPE,
                            "The recursion of '" + table.name()
                                    + "' gives wider types than it starts with. Cast its first query's columns to "
                                    + types + ".");
        }
        Relation first = analyser.projected(
                start.plan(), withCounters(start, new Typed.Literal(BIGINT, 1L), new Typed.Literal(BIGINT, 0L)));
        return new Relation(
                new Plan.SetOperation(
                        Query.SetOperator.UNION,
                        true,
                        (Plan.Project) first.plan(),
                        counted(
                                analyser.converted(step, types),
                                self,
                                table.mostLevels() == null
                                        ? analyser.context.recursionLimits().levels()
                                        : table.mostLevels(),
                                mostRows)),
                first.shown().subList(0, types.size()));
    }

    /** A LIMIT asks for its rows whatever the setting says. -1 is no limit. */
    private long mostRows(Query body) {
        long most = analyser.context.recursionLimits().rows();
        if (body instanceof Query.Limit limit && most >= 0) {
            long count = analyser.rowCount(limit.count(), "LIMIT", limit.offset() == null ? -1 : 0);
            return count < 0 || most + count < 0 ? -1 : most + count;
        }
        return body instanceof Query.SetOperation set && mostRows(set.right()) < 0 ? mostRows(set.left()) : most;
    }

    private static Query withUnionOnTop(Query query) {
        return query instanceof Query.With with && with.body() instanceof Query.SetOperation set
                ? new Query.SetOperation(
                        set.at(),
                        set.operator(),
                        set.all(),
                        new Query.With(with.recursive(), with.tables(), set.left()),
                        new Query.With(with.recursive(), with.tables(), set.right()))
                : query;
    }

    /** Each row carries its level, and the number of rows of all the levels before it. A row beyond a limit fails. */
    private Plan.Project counted(Relation step, Entry self, long mostLevels, long mostRows) {
        Plan.CommonTableScan last = (Plan.CommonTableScan) scan(self).plan();
        List<Typed.Column> counters =
                last.columns().subList(self.columns.size(), last.columns().size());
        Typed.Column level = analyser.newColumn(BIGINT);
        Typed.Column rows = analyser.newColumn(BIGINT);
        Plan before = new Plan.Group(
                last,
                List.of(),
                List.of(),
                List.of(
                        new Plan.Assignment(level, Typed.sql(BIGINT, "max({0})", counters.get(0))),
                        new Plan.Assignment(rows, Typed.sql(BIGINT, "max({0}) + count(*)", counters.get(1)))));
        Typed nextLevel = Typed.sql(
                BIGINT,
                "CASE WHEN {0} >= {1} THEN "
                        + Failures.template(
                                ErrorCode.RECURSION_LEVEL_LIMIT_EXCEEDED,
                                "The recursion has more than " + mostLevels
                                        + " levels. End it sooner, or write MAX RECURSION LEVEL and a number before its AS.")
                        + " ELSE {0} + 1 END",
                level,
                new Typed.Literal(BIGINT, mostLevels < 0 ? Long.MAX_VALUE : mostLevels));

        Typed rowsSoFar = Typed.sql(
                BIGINT,
                "CASE WHEN {0} + row_number() OVER () > {1} THEN "
                        + Failures.template(
                                ErrorCode.RECURSION_ROW_LIMIT_EXCEEDED,
                                "The recursion gives more than " + mostRows
                                        + " rows. End it sooner, or raise spark.sql.cteRecursionRowLimit.")
                        + " ELSE {0} END",
                rows,
                new Typed.Literal(BIGINT, mostRows < 0 ? Long.MAX_VALUE : mostRows));
        Relation next = analyser.projected(
                new Plan.Join(Query.JoinType.INNER, step.plan(), before, Typed.Literal.of(true), false),
                withCounters(step, nextLevel, rowsSoFar));
        // Without a filter on them, DuckDB drops the counters as unused.
        Typed counting = Typed.sql(
                BOOLEAN,
                "{0} + {1} > 0",
                next.shown().stream()
                        .skip(self.columns.size())
                        .map(Attribute::value)
                        .toList());
        return (Plan.Project) analyser.projected(new Plan.Filter(next.plan(), counting), next.shown())
                .plan();
    }

    private static List<Attribute> withCounters(Relation rows, Typed level, Typed rowsBefore) {
        return Stream.concat(
                        rows.shown().stream(),
                        Stream.of(new Attribute("level", level), new Attribute("rows", rowsBefore)))
                .toList();
    }
}
