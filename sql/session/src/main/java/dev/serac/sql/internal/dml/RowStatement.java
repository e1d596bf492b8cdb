package dev.serac.sql.internal.dml;

import dev.serac.dialect.internal.syntax.Cursor;
import dev.serac.dialect.internal.syntax.Token;
import dev.serac.engine.internal.change.RowChange;
import dev.serac.engine.internal.change.RowChange.Action;
import dev.serac.engine.internal.change.RowChange.Command;
import dev.serac.engine.internal.change.RowChange.When;
import dev.serac.sql.internal.Execution;
import dev.serac.sql.internal.Outcome;
import dev.serac.sql.internal.Statement;
import dev.serac.sql.internal.query.QueryBuilder;
import dev.serac.sql.internal.query.TableReference;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A DELETE, TRUNCATE, UPDATE or MERGE as it was written. All but MERGE have one clause and no source. */
public record RowStatement(
        Command command,
        List<String> name,
        @Nullable String alias,
        @Nullable Cursor source,
        @Nullable Cursor condition,
        List<WhenClause> clauses)
        implements Statement {
    private static final List<WhenClause> DELETING =
            List.of(new WhenClause(When.MATCHED, null, Action.DELETE, List.of(), null));

    /** Null when the tokens start no DELETE, UPDATE or MERGE. */
    public static @Nullable Statement parse(Cursor in) {
        if (in.accept("DELETE")) {
            in.expect("FROM");
            return new RowStatement(Command.DELETE, in.dottedName(), aliasIn(in), null, where(in), DELETING);
        }
        return in.accept("UPDATE") ? update(in) : in.accept("MERGE") ? merge(in) : null;
    }

    public static Statement truncate(Cursor in) {
        in.accept("TABLE");
        return new RowStatement(Command.DELETE, in.dottedName(), null, null, null, DELETING);
    }

    private static Statement update(Cursor in) {
        List<String> name = in.dottedName();
        String alias = aliasIn(in);
        in.expect("SET");
        WhenClause clause = WhenClause.update(When.MATCHED, null, in);
        return new RowStatement(Command.UPDATE, name, alias, null, where(in), List.of(clause));
    }

    private static Statement merge(Cursor in) {
        in.expect("INTO");
        List<String> name = in.dottedName();
        String alias = aliasIn(in);
        in.expect("USING");
        Cursor source = in.until("ON");
        in.expect("ON");
        Cursor condition = in.until("WHEN");
        List<WhenClause> clauses = new ArrayList<>();
        do {
            Cursor start = in.copy();
            in.expect("WHEN");
            WhenClause clause = WhenClause.parse(in);
            if (clauses.stream().anyMatch(earlier -> earlier.when() == clause.when() && earlier.condition() == null)) {
                throw start.error("This clause can never apply, since an earlier one of its kind has no condition");
            }
            clauses.add(clause);
        } while (!in.atEnd());
        return new RowStatement(Command.MERGE, name, alias, source, condition, clauses);
    }

    @Override
    public Outcome run(Execution execution) {
        RowChangePlanner planner = new RowChangePlanner(execution, name, alias, command);
        if (source != null) {
            planner.readSource(
                    execution.query().text("SELECT * FROM ").from(source).build(), aliasOf(source));
        }
        clausesFor(When.NOT_MATCHED_BY_SOURCE).forEach(clause -> planner.includeUnmatched(clause.condition()));
        List<String> matching = planner.match(testsFor(When.MATCHED), condition == null ? null : writer(condition));
        if (execution.isExplaining()) {
            return Outcome.done("");
        }
        List<RowChange.Clause> printed = new ArrayList<>();
        for (When when : clauses.stream().map(WhenClause::when).distinct().toList()) {
            Iterator<String> tests =
                    (when == When.MATCHED ? matching : planner.print(when, testsFor(when), true)).iterator();
            for (WhenClause clause : clausesFor(when).toList()) {
                String test = clause.condition() == null ? null : tests.next();
                printed.add(new RowChange.Clause(when, test, clause.action(), clause.assignments(planner)));
            }
        }
        return planner.commit(condition == null ? null : matching.get(matching.size() - 1), printed);
    }

    private Stream<WhenClause> clausesFor(When when) {
        return clauses.stream().filter(clause -> clause.when() == when);
    }

    private List<Consumer<QueryBuilder>> testsFor(When when) {
        return clausesFor(when)
                .flatMap(clause -> Stream.ofNullable(clause.condition()))
                .map(RowStatement::writer)
                .toList();
    }

    private static Consumer<QueryBuilder> writer(Cursor expression) {
        return query -> query.expression(expression);
    }

    private static @Nullable Cursor where(Cursor in) {
        return in.accept("WHERE") ? in.until() : null;
    }

    private static @Nullable String aliasIn(Cursor in) {
        return in.accept("AS") || TableReference.isAlias(in.peek()) ? in.name() : null;
    }

    /** The source's alias, or the last part of its name. */
    private static String aliasOf(Cursor source) {
        List<Token> tokens = source.remaining();
        Token last = tokens.get(tokens.size() - 1);
        boolean aliasWithColumns = last.isParentheses()
                && tokens.size() > 2
                && !tokens.get(tokens.size() - 3).is(".");
        Token named = aliasWithColumns ? tokens.get(tokens.size() - 2) : last;
        return named.isName() ? named.text() : "serac_source";
    }
}
