package dev.serac.sql.internal.dml;

import dev.serac.dialect.internal.parse.QueryParser;
import dev.serac.dialect.internal.syntax.Cursor;
import dev.serac.dialect.internal.syntax.Token;
import dev.serac.dialect.internal.tree.Query;
import dev.serac.sql.internal.query.Queries;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** What may stand before the verb of a statement that changes rows: common tables, and for an INSERT also FROM. */
public final class LeadingClause {
    private static final Set<String> VERBS = Set.of("INSERT", "DELETE", "UPDATE", "MERGE");

    private final List<Token> with;
    private final List<Token> from;

    /** Reads up to the verb, which the statement must have. */
    LeadingClause(Cursor in) {
        List<Token> tokens = in.remaining().subList(0, distanceToVerb(in));
        in.rewind(in.position() + tokens.size());
        with = tokens.stream().takeWhile(token -> !token.is("FROM")).toList();
        from = tokens.subList(with.size(), tokens.size());
    }

    /** INSERT, DELETE, UPDATE or MERGE; empty for any other statement. */
    public static String verb(Cursor in) {
        int distance = distanceToVerb(in);
        return distance < 0 ? "" : in.peek(distance).upper();
    }

    private static int distanceToVerb(Cursor in) {
        if (!in.at("WITH") && !in.at("FROM")) {
            return in.peek().isAny(VERBS) ? 0 : -1;
        }
        boolean inFrom = false;
        for (int i = 0; in.peek(i).kind() != Token.Kind.END && !in.peek(i).is("SELECT"); i++) {
            Token token = in.peek(i);
            inFrom |= token.is("FROM");
            if (inFrom
                    ? token.is("INSERT") && in.peek(i + 1).isAny(Set.of("INTO", "OVERWRITE"))
                    : token.isAny(VERBS)
                            && in.peek(i - 1).isParentheses()
                            && in.peek(i + 1).isName()) {
                return i;
            }
        }
        return -1;
    }

    boolean isEmpty() {
        return with.isEmpty() && from.isEmpty();
    }

    /** The query that the tokens make with this clause. */
    Query query(Cursor tokens) {
        return around(Queries.parse(from.isEmpty() ? tokens : tokens.over(joined(from, tokens.remaining()))), tokens);
    }

    /** @param in any cursor on the statement */
    Query around(Query query, Cursor in) {
        return with.isEmpty()
                ? query
                : QueryParser.with(in.over(with), rest -> {
                    rest.expectEnd();
                    return query;
                });
    }

    /** Takes the rest of the statement, in which each subquery then starts with the common tables. */
    Cursor rest(Cursor in) {
        return with.isEmpty() ? in : in.over(inSubqueries(in.until().remaining()));
    }

    private List<Token> inSubqueries(List<Token> tokens) {
        List<Token> changed = new ArrayList<>(tokens);
        for (int i = 0; i < tokens.size(); i++) {
            Token token = tokens.get(i);
            if (QueryParser.isSubquery(token) && !(i > 0 && tokens.get(i - 1).is("TRIM"))) {
                changed.set(i, token.withChildren(joined(with, List.of(token))));
            } else if (token.kind() == Token.Kind.GROUP) {
                changed.set(i, token.withChildren(inSubqueries(token.children())));
            }
        }
        return changed;
    }

    private static List<Token> joined(List<Token> first, List<Token> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }
}
