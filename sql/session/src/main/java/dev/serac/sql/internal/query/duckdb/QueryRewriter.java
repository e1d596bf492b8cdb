package dev.serac.sql.internal.query.duckdb;

import static java.util.stream.Collectors.joining;

import dev.serac.dialect.internal.syntax.Cursor;
import dev.serac.dialect.internal.syntax.Token;
import dev.serac.engine.internal.sql.CaseCollisions;
import dev.serac.engine.internal.sql.Sql;
import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import dev.serac.schema.Field;
import dev.serac.sql.internal.Execution;
import dev.serac.sql.internal.name.NameScope;
import dev.serac.sql.internal.query.QuerySource;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Walks the tokens of a query, finds its tables, and passes the rest to {@link Spellings}. DuckDB parses the result. */
public final class QueryRewriter {
    private static final Set<String> QUERY_STARTS =
            Set.of("SELECT", "WITH", "FROM", "VALUES", "TABLE", "PIVOT", "UNPIVOT", "SUMMARIZE");
    private static final Set<String> TABLE_FOLLOWS = Set.of("TABLE", "PIVOT", "UNPIVOT", "SUMMARIZE");
    private static final Set<String> SET_OPERATIONS = Set.of("UNION", "INTERSECT", "EXCEPT");
    /** The words that end a FROM clause. */
    static final Set<String> AFTER_FROM = Set.of(
            "WHERE",
            "GROUP",
            "HAVING",
            "ORDER",
            "LIMIT",
            "OFFSET",
            "QUALIFY",
            "WINDOW",
            "FETCH",
            "SELECT",
            "UNION",
            "INTERSECT",
            "EXCEPT");

    private static final Set<String> TOTALS = Set.of("COUNT", "MIN", "MAX");
    private static final int DEEPEST_VIEW = 32;

    /** What the tokens are at the start of a run. */
    private enum Start {
        QUERY,
        EXPRESSION,
        FROM
    }

    final DuckDbQuery out;
    final Execution execution;
    final NameScope scope;
    private final Set<String> commonTables;
    private final List<List<String>> enclosingViews;
    /** The relations of the SELECT being walked, whose hidden columns its stars leave out. */
    private List<DuckDbQuery.Table> block = new ArrayList<>();

    /** That of the SELECT being walked. */
    SelectScope select;

    QueryRewriter(DuckDbQuery out, Execution execution, SelectScope select, NameScope scope) {
        this(out, execution, select, scope, Set.of(), List.of());
    }

    private QueryRewriter(
            DuckDbQuery out,
            Execution execution,
            SelectScope select,
            NameScope scope,
            Set<String> commonTables,
            List<List<String>> enclosingViews) {
        this.out = out;
        this.execution = execution;
        this.select = select;
        this.scope = scope;
        this.commonTables = new HashSet<>(commonTables);
        this.enclosingViews = enclosingViews;
    }

    static boolean startsQuery(Token token) {
        return token.isAny(QUERY_STARTS)
                || (token.isParentheses()
                        && !token.children().isEmpty()
                        && startsQuery(token.children().get(0)));
    }

    /** Whether this is the query of a stored view, which cannot see the session's temporary ones. No temporary view is in DuckDB's SQL. */
    boolean isStored() {
        return out.isStored() || !enclosingViews.isEmpty();
    }

    public static boolean allowsStarAfter(Token token) {
        return token.is("SELECT") || token.is("DISTINCT") || token.is("ALL") || token.is(",") || token.is(".");
    }

    void query(Cursor in) {
        List<Token> tokens = in.remaining();
        if (mightBeTotals(tokens) && Token.flatten(tokens).noneMatch(token -> isCommonTable(List.of(token.text())))) {
            out.possibleTotals(() -> walk(in, Start.QUERY));
        } else {
            walk(in, Start.QUERY);
        }
    }

    /** Whether a query looks enough like one of totals to be worth planning for itself. Only its plan decides. */
    private static boolean mightBeTotals(List<Token> query) {
        List<Token> selected = query.stream()
                .dropWhile(token -> !token.is("SELECT"))
                .skip(1)
                .takeWhile(token -> !token.is("FROM") && !token.is("WHERE"))
                .toList();
        return !selected.isEmpty()
                && Token.split(selected, ",").stream()
                        .allMatch(item -> !item.isEmpty() && item.get(0).isAny(TOTALS))
                && query.stream().noneMatch(token -> token.is("GROUP"));
    }

    void expression(Cursor in) {
        walk(in, Start.EXPRESSION);
    }

    boolean isCommonTable(List<String> name) {
        return name.size() == 1 && commonTables.contains(name.get(0).toUpperCase(Locale.ROOT));
    }

    void use(DuckDbQuery.Table use) {
        block.add(use);
        select.addTable(use.alias(), use.relation().columns());
        out.use(use);
    }

    /** Writes a view's query in its own scope, with the columns and types that the view declares. */
    void view(QuerySource.View view) {
        if (enclosingViews.contains(view.name()) || enclosingViews.size() > DEEPEST_VIEW) {
            throw new InvalidInputException(
                    ErrorCode.RECURSIVE_VIEW,
                    "The view " + String.join(".", view.name()) + " refers to itself, through "
                            + enclosingViews.stream()
                                    .map(name -> String.join(".", name))
                                    .toList() + ".");
        }
        if (view.isSpark()) {
            out.subquery(execution.queries().textOf(view, isStored()));
            return;
        }
        List<String> positions = Sql.numbered("c", view.columns().size());
        boolean byName = view.queryColumns().size() == positions.size();
        List<Field> columns = CaseCollisions.apart(view.columns());
        SelectScope stored = select.detached();
        out.later(() -> IntStream.range(0, positions.size())
                .mapToObj(i -> Sql.cast(
                                "stored."
                                        + (byName
                                                ? Sql.name(stored.output(
                                                        view.queryColumns().get(i)))
                                                : positions.get(i)),
                                columns.get(i).type())
                        + " AS " + Sql.name(columns.get(i).name()))
                .collect(joining(", ", "(SELECT ", " FROM (")));
        new QueryRewriter(
                        out,
                        execution,
                        stored,
                        view.scope(),
                        Set.of(),
                        Stream.concat(enclosingViews.stream(), Stream.of(view.name()))
                                .toList())
                .query(view.query().copy());
        out.text(") AS stored" + (byName ? "" : "(" + String.join(", ", positions) + ")") + ")");
    }

    /** Writes a bracket and what is in it, and gives the scope that its names are in. */
    SelectScope group(Cursor in, Token group, boolean inFrom) {
        SelectScope within = select;
        Cursor inner = in.inside(group);

        out.text(group.text());
        if (inner.peek().isAny(QUERY_STARTS) && !(in.peek(-2).is("TRIM") && inner.at("FROM"))) {
            within = new SelectScope(select);
            if (inFrom) {
                select.addSubquery(within);
            }
            new QueryRewriter(out, execution, within, scope, commonTables, enclosingViews).query(inner);
        } else {
            walk(inner, inFrom ? Start.FROM : startsQuery(inner.peek()) ? Start.QUERY : Start.EXPRESSION);
            select = within;
        }
        out.text(group.isParentheses() ? ")" : group.text().equals("[") ? "]" : "}");
        return within;
    }

    private void walk(Cursor in, Start start) {
        boolean inQuery = start == Start.QUERY;
        boolean inFrom = start == Start.FROM;
        boolean tableNext = inFrom;
        if (inQuery && in.at("WITH")) {
            commonTables(in);
        }
        int first = in.position();
        while (!in.atEnd()) {
            Token token = in.peek();
            Token previous = in.peek(-1);
            out.text(previous.kind() != Token.Kind.END && previous.end() < token.start() ? " " : "");
            if (tableNext) {
                tableNext = !new TableReference(this, in).write();
                if (!tableNext) {
                    ColumnDeclarations.afterTable(select, in);
                }
                continue;
            }
            if (token.is("*") && inQuery && !inFrom && allowsStarAfter(previous)) {
                star(in);
                continue;
            }
            boolean keyword = !previous.is(".") && !(previous.is("AS") && !inFrom);
            boolean comparing = previous.is("DISTINCT")
                    && (in.peek(-2).is("IS") || in.peek(-2).is("NOT"));
            boolean leading = in.position() == first
                    || previous.isAny(SET_OPERATIONS)
                    || (previous.is("ALL") && in.peek(-2).isAny(SET_OPERATIONS));
            if (keyword && token.isAny(SET_OPERATIONS)) {
                block = new ArrayList<>();
                select = select.sibling();
                inQuery = true;
            }
            if (keyword && inQuery && token.is("SELECT")) {
                ColumnDeclarations.ofSelect(select, in);
            } else if (keyword && inQuery && token.is("ORDER")) {
                select.startOrdering();
            }
            boolean opensFrom = keyword && inQuery && token.is("FROM") && !comparing;
            inFrom = opensFrom || (inFrom && !(keyword && token.isAny(AFTER_FROM)));
            tableNext = opensFrom
                    || (inFrom && (token.is(",") || (keyword && token.is("JOIN"))))
                    || (inQuery && leading && token.isAny(TABLE_FOLLOWS) && !startsQuery(in.peek(1)));
            if (token.is("TABLE") && tableNext) {
                out.text("FROM");
                in.next();
            } else if (token.is("SUMMARIZE") && tableNext) {
                out.text("SUMMARIZE FROM");
                in.next();
            } else {
                new Spellings(this, in).write();
            }
        }
    }

    /** A name is known in the expressions after it and, when they are recursive, in its own. */
    private void commonTables(Cursor in) {
        out.text("WITH ");
        in.next();
        boolean recursive = in.accept("RECURSIVE");
        out.text(recursive ? "RECURSIVE " : "");
        do {
            String name = in.peek().upper();
            out.text(Sql.name(in.name()));
            if (recursive) {
                commonTables.add(name);
            }
            Set<String> twins = ColumnDeclarations.ofList(select, in.peek());
            while (!(in.peek().isParentheses()
                    && (in.peek(-1).is("AS") || in.peek(-1).is("MATERIALIZED")))) {
                if (in.atEnd()) {
                    throw in.expected("AS and a query in parentheses");
                }
                out.text(" ");
                new Spellings(this, in).write();
            }
            if (!startsQuery(in.peek())) {
                throw in.inside(in.peek()).expected("a query");
            }
            SelectScope common = group(in, in.next(), false);
            if (common != select) {
                common.rename(twins);
                select.addCommonTable(name, common);
            }
            commonTables.add(name);
            out.text(in.at(",") ? ", " : " ");
        } while (in.accept(","));
        if (!startsQuery(in.peek())) {
            throw in.expected("a query");
        }
    }

    private void star(Cursor in) {
        String qualifier = in.peek(-1).is(".") ? in.peek(-2).text() : null;
        List<DuckDbQuery.Table> relations = block;
        out.text("*");
        in.next();
        Supplier<String> hidden = () -> relations.stream()
                .filter(use -> qualifier == null || use.alias().equalsIgnoreCase(qualifier))
                .flatMap(use -> out.shownHidden(use).stream()
                        .map(column ->
                                (qualifier == null ? Sql.name(use.alias()) + "." : "") + Sql.name(column.name())))
                .collect(joining(", "));
        // Spark says EXCEPT.
        if (in.at("EXCLUDE") || (in.at("EXCEPT") && in.peek(1).isParentheses() && !startsQuery(in.peek(1)))) {
            in.next();
            out.later(() -> " EXCLUDE (" + hidden.get() + (hidden.get().isEmpty() ? "" : ", "));
            expression(in.peek().isParentheses() ? in.inside(in.next()) : in.over(List.of(in.next())));
            out.text(")");
        } else {
            out.later(() -> hidden.get().isEmpty() ? "" : " EXCLUDE (" + hidden.get() + ")");
        }
    }
}
