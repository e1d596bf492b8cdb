package dev.serac.sql.internal.query;

import dev.serac.dialect.internal.syntax.Cursor;
import dev.serac.dialect.internal.syntax.Token;
import java.util.Set;

/** Keeps an expression to one value a row. The engine would let some multiply the rows, or the columns, that a statement writes. */
final class SingleValue {
    private static final Set<String> EXPANDING =
            Set.of("UNNEST", "UNLIST", "EXPLODE", "GENERATE_SUBSCRIPTS", "REGEXP_SPLIT_TO_TABLE", "COLUMNS");

    private SingleValue() {}

    static void require(Cursor expression) {
        Cursor in = expression.copy();
        if (in.peek().kind() == Token.Kind.WORD && QueryRewriter.startsQuery(in.peek())) {
            return;
        }
        while (!in.atEnd()) {
            if ((in.peek().isAny(EXPANDING) && in.peek(1).isParentheses()) || in.at(".", "*")) {
                throw in.error("This gives several rows or columns, where one value is needed");
            }
            Token token = in.next();
            if (token.kind() == Token.Kind.GROUP) {
                require(in.inside(token));
            }
        }
    }
}
