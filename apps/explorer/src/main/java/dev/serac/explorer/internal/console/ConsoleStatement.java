package dev.serac.explorer.internal.console;

import dev.serac.dialect.internal.parse.QueryParser;
import dev.serac.dialect.internal.syntax.Cursor;
import dev.serac.dialect.internal.syntax.Script;
import dev.serac.dialect.internal.syntax.Token;
import dev.serac.engine.internal.restricted.ResultText;
import dev.serac.error.InvalidInputException;
import dev.serac.error.UnsupportedFeatureException;
import dev.serac.format.internal.value.Values;
import dev.serac.maintenance.internal.health.Amounts;
import dev.serac.sql.internal.Outcome;
import dev.serac.sql.internal.StatementKind;
import dev.serac.sql.internal.query.PlannedQuery;
import dev.serac.sql.internal.query.Queries;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** One statement of a kind that the console runs. Those that name a location, or need a lasting session, are not among them. */
public final class ConsoleStatement {
    private static final int LONGEST = 100_000;
    private static final Set<String> LOOKUPS = Set.of("SHOW", "DESCRIBE", "DESC", "EXPLAIN");

    private static final List<String> PROCEDURES = List.of(
            "ancestors_of",
            "cherrypick_snapshot",
            "compute_partition_stats",
            "compute_table_stats",
            "convert_equality_deletes",
            "expire_snapshots",
            "fast_forward",
            "publish_changes",
            "rewrite_data_files",
            "rewrite_manifests",
            "rewrite_position_delete_files",
            "rollback_to_snapshot",
            "rollback_to_timestamp",
            "set_current_snapshot");

    private enum Kind {
        QUERY,
        LOOKUP,
        CHANGE
    }

    private final Cursor tokens;
    private final Kind kind;

    private ConsoleStatement(Cursor tokens) {
        this.tokens = tokens;
        this.kind = kindOf(tokens.copy());
    }

    public static ConsoleStatement parse(String sql) {
        if (sql.length() > LONGEST) {
            throw new InvalidInputException(
                    "The console takes at most " + Amounts.count(LONGEST, "character") + ". Use serac sql -f.");
        }
        return new ConsoleStatement(Script.single(sql));
    }

    public boolean changes() {
        return kind == Kind.CHANGE;
    }

    public Tasks.Result run(GrantedSession session, int mostRows) {
        if (kind == Kind.QUERY) {
            Cursor resolved = session.resolved(tokens);
            return new Tasks.Result(
                    session.execute(resolved.script(), execution -> {
                        PlannedQuery query = execution.queries().plan(Queries.parse(resolved));
                        ResultText text = ResultText.of(execution.workspace(), query.sql(), mostRows);
                        return new ResultText(query.columns(), text.rows(), text.cut());
                    }),
                    "");
        }
        try (Outcome outcome = session.execute(tokens)) {
            return new Tasks.Result(ResultText.of(outcome.columns(), outcome.rows(), mostRows), outcome.status());
        }
    }

    private static Kind kindOf(Cursor in) {
        Token first = in.peek();
        if (StatementKind.of(in) == StatementKind.ROW_CHANGE || in.at("ALTER", "TABLE")) {
            return Kind.CHANGE;
        }
        if (QueryParser.startsQuery(first)) {
            return Kind.QUERY;
        }
        if (first.isAny(LOOKUPS)) {
            return Kind.LOOKUP;
        }
        if (!in.accept("CALL")) {
            throw new UnsupportedFeatureException("The console does not allow " + Values.prefix(first.upper(), 40)
                    + ". It runs queries, SHOW, DESCRIBE, EXPLAIN, INSERT, UPDATE, DELETE, MERGE, TRUNCATE,"
                    + " ALTER TABLE and CALL.");
        }
        List<String> name = in.dottedName();
        String procedure = name.get(name.size() - 1).toLowerCase(Locale.ROOT);
        if (!PROCEDURES.contains(procedure)) {
            throw new UnsupportedFeatureException("The console does not allow the procedure " + procedure + ". It has "
                    + String.join(", ", PROCEDURES) + ".");
        }
        return procedure.equals("ancestors_of") ? Kind.LOOKUP : Kind.CHANGE;
    }
}
