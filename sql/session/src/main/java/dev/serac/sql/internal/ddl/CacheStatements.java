package dev.serac.sql.internal.ddl;

import dev.serac.dialect.internal.syntax.Cursor;
import dev.serac.dialect.internal.syntax.LayoutSyntax;
import dev.serac.dialect.internal.syntax.Token;
import dev.serac.dialect.internal.tree.Position;
import dev.serac.error.ErrorCode;
import dev.serac.sql.internal.Execution;
import dev.serac.sql.internal.Outcome;
import dev.serac.sql.internal.Statement;
import dev.serac.sql.internal.query.QuerySource;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** CACHE, UNCACHE, CLEAR CACHE and REFRESH. Each statement reads a table as it then is, so these check their names and keep no rows. */
public final class CacheStatements {
    private static final Statement NOTHING = execution -> Outcome.done("");

    private CacheStatements() {}

    public static Statement cache(Cursor in) {
        Position at = Position.of(in);
        in.accept("LAZY");
        in.expect("TABLE");
        int start = in.position();
        List<String> name = in.dottedName();
        List<Token> written = in.since(start);
        if (in.accept("OPTIONS")) {
            LayoutSyntax.properties(in);
        }
        if (in.atEnd()) {
            return execution -> {
                if (Describe.find(execution, name) instanceof QuerySource.View view) {
                    refuseChance(execution, view.query(), at, new HashSet<>());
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
        Statement view = ViewStatements.create(
                in.over(Stream.of(word("VIEW", at), written, word("AS", at), query.remaining())
                        .flatMap(List::stream)
                        .toList()),
                false,
                true);
        return execution -> {
            refuseChance(execution, query, at, new HashSet<>());
            return view.run(execution);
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
    private static void refuseChance(Execution execution, Cursor query, Position at, Set<String> seen) {
        if (VaryingValues.byChance(query)) {
            throw at.unsupported(
                    "CACHE of random rows, which would differ at each use. Store them with CREATE TABLE ... AS");
        }
        Token.flatten(query.remaining()).filter(Token::isName).forEach(name -> {
            if (execution.session().temporaryViews().get(name.text()) instanceof QuerySource.View view
                    && seen.add(view.name().get(0))) {
                refuseChance(execution, view.query(), at, seen);
            }
        });
    }

    private static Statement requiring(List<String> name) {
        return execution -> {
            Describe.find(execution, name);
            return Outcome.done("");
        };
    }

    private static List<Token> word(String text, Position at) {
        return List.of(new Token(Token.Kind.WORD, text, at.offset(), at.offset(), List.of()));
    }
}
