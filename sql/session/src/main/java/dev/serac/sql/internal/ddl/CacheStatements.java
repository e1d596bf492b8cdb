package dev.serac.sql.internal.ddl;

import dev.serac.dialect.internal.print.PlanPrinter;
import dev.serac.dialect.internal.syntax.Cursor;
import dev.serac.dialect.internal.syntax.LayoutSyntax;
import dev.serac.dialect.internal.syntax.Script;
import dev.serac.dialect.internal.syntax.SqlText;
import dev.serac.dialect.internal.tree.Position;
import dev.serac.error.ErrorCode;
import dev.serac.sql.internal.Execution;
import dev.serac.sql.internal.Outcome;
import dev.serac.sql.internal.Statement;
import dev.serac.sql.internal.query.Queries;
import dev.serac.sql.internal.query.QuerySource;
import java.util.List;

/** CACHE, UNCACHE, CLEAR CACHE and REFRESH. Each statement reads a table as it then is, so these check their names and keep no rows. */
public final class CacheStatements {
    private static final Statement NOTHING = execution -> Outcome.done("");

    private CacheStatements() {}

    public static Statement cache(Cursor in) {
        Position at = Position.of(in);
        in.accept("LAZY");
        in.expect("TABLE");
        List<String> name = in.dottedName();
        if (in.accept("OPTIONS")) {
            LayoutSyntax.properties(in);
        }
        if (in.atEnd()) {
            return execution -> {
                if (Describe.find(execution, name) instanceof QuerySource.View view) {
                    refuseRandom(
                            at,
                            view.isSpark()
                                    ? isRandom(execution, Script.single("FROM " + SqlText.name(name)))
                                    : VaryingValues.isRandom(view.query()));
                }
                return Outcome.done("");
            };
        }
        if (name.size() > 1) {
            throw at.error(
                    ErrorCode.PARSE_SYNTAX_ERROR, "A cached query is a temporary view, so its name has one part.");
        }
        in.accept("AS");
        Cursor query = in.until();
        return execution -> {
            refuseRandom(at, isRandom(execution, query));
            return ViewStatements.createTemporary(execution, name, query);
        };
    }

    public static Statement uncache(Cursor in) {
        in.expect("TABLE");
        boolean ifExists = in.accept("IF", "EXISTS");
        List<String> name = in.dottedName();
        return ifExists ? NOTHING : requiring(name);
    }

    public static Statement clear(Cursor in) {
        in.expect("CACHE");
        return NOTHING;
    }

    public static Statement refresh(Cursor in) {
        if (in.accept("TABLE")) {
            return requiring(in.dottedName());
        }
        // A path or a function.
        in.until();
        return NOTHING;
    }

    /** Scripts cache random rows to see the same ones again, which a view does not give. */
    private static void refuseRandom(Position at, boolean random) {
        if (random) {
            throw at.unsupported(
                    "CACHE of random rows, which would differ at each use. Store them with CREATE TABLE ... AS");
        }
    }

    /** The plan shows what is in the query's views and functions too. */
    private static boolean isRandom(Execution execution, Cursor query) {
        return !PlanPrinter.isRepeatable(
                execution.queries().analyser().query(Queries.parse(query)).plan());
    }

    private static Statement requiring(List<String> name) {
        return execution -> {
            Describe.find(execution, name);
            return Outcome.done("");
        };
    }
}
