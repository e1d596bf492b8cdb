package dev.serac.sql.internal.dml;

import dev.serac.dialect.internal.parse.ExpressionParser;
import dev.serac.dialect.internal.parse.FromParser;
import dev.serac.dialect.internal.parse.Keywords;
import dev.serac.dialect.internal.syntax.Cursor;
import dev.serac.dialect.internal.tree.Expression;
import dev.serac.dialect.internal.tree.Query;
import dev.serac.engine.internal.change.RowChange;
import dev.serac.engine.internal.change.RowChange.Action;
import dev.serac.engine.internal.change.RowChange.Command;
import dev.serac.engine.internal.change.RowChange.When;
import dev.serac.error.ErrorCode;
import dev.serac.sql.internal.Execution;
import dev.serac.sql.internal.Outcome;
import dev.serac.sql.internal.Statement;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A DELETE, TRUNCATE, UPDATE or MERGE as it was written. All but MERGE have one clause and no source. */
public record RowStatement(
        Command command,
        List<String> name,
        @Nullable String alias,
        @Nullable Query source,
        @Nullable Expression condition,
        List<WhenClause> clauses)
        implements Statement {
    static final List<WhenClause> DELETING =
            List.of(new WhenClause(When.MATCHED, null, Action.DELETE, List.of(), null));

    /** Null when the tokens start no DELETE, UPDATE or MERGE. */
    public static @Nullable Statement parse(Cursor statement) {
        if (!Set.of("DELETE", "UPDATE", "MERGE").contains(LeadingClause.verb(statement))) {
            return null;
        }
        LeadingClause leading = new LeadingClause(statement);
        Cursor in = leading.rest(statement);
        Statement parsed = parse(in, leading);
        in.expectEnd();
        return parsed;
    }

    private static Statement parse(Cursor in, LeadingClause leading) {
        if (in.accept("DELETE")) {
            in.expect("FROM");
            return new RowStatement(Command.DELETE, in.dottedName(), aliasIn(in), null, where(in), DELETING);
        }
        return in.next().is("UPDATE") ? update(in) : merge(in, leading);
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

    private static Statement merge(Cursor in, LeadingClause leading) {
        boolean evolves = in.accept("WITH", "SCHEMA", "EVOLUTION");
        in.expect("INTO");
        List<String> name = in.dottedName();
        String alias = aliasIn(in);
        in.expect("USING");
        Query source = leading.around(FromParser.item(in), in);
        in.expect("ON");
        Expression condition = ExpressionParser.parse(in);
        List<WhenClause> clauses = new ArrayList<>();
        do {
            Cursor start = in.copy();
            in.expect("WHEN");
            WhenClause clause = WhenClause.parse(in);
            if (clauses.stream().anyMatch(earlier -> earlier.when() == clause.when() && earlier.condition() == null)) {
                throw start.error(
                        switch (clause.when()) {
                            case MATCHED -> ErrorCode.NON_LAST_MATCHED_CLAUSE_OMIT_CONDITION;
                            case NOT_MATCHED -> ErrorCode.NON_LAST_NOT_MATCHED_BY_TARGET_CLAUSE_OMIT_CONDITION;
                            case NOT_MATCHED_BY_SOURCE ->
                                ErrorCode.NON_LAST_NOT_MATCHED_BY_SOURCE_CLAUSE_OMIT_CONDITION;
                        },
                        "This clause can never apply, since an earlier one of its kind has no condition");
            }
            clauses.add(clause);
        } while (!in.atEnd());
        RowStatement merge = new RowStatement(Command.MERGE, name, alias, source, condition, clauses);
        return evolves ? new EvolvingMerge(merge, source) : merge;
    }

    @Override
    public Outcome run(Execution execution) {
        RowChangePlanner planner = new RowChangePlanner(execution, name, alias, command);
        if (source != null) {
            planner.readSource(source);
        }
        clausesFor(When.NOT_MATCHED_BY_SOURCE).forEach(clause -> planner.includeUnmatched(clause.condition()));
        List<String> matching = planner.match(testsFor(When.MATCHED), condition);
        if (execution.isExplaining()) {
            return Outcome.done("");
        }
        List<RowChange.Clause> printed = new ArrayList<>();
        for (When when : clauses.stream().map(WhenClause::when).distinct().toList()) {
            Iterator<String> tests = (when == When.MATCHED ? matching : planner.tests(when, testsFor(when))).iterator();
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

    private List<Expression> testsFor(When when) {
        return clausesFor(when)
                .flatMap(clause -> Stream.ofNullable(clause.condition()))
                .toList();
    }

    private static @Nullable Expression where(Cursor in) {
        return in.accept("WHERE") ? ExpressionParser.parse(in) : null;
    }

    private static @Nullable String aliasIn(Cursor in) {
        return in.accept("AS") || Keywords.isAlias(in) ? in.name() : null;
    }
}
