package dev.serac.sql.internal.query.duckdb;

import dev.serac.dialect.internal.syntax.Cursor;
import dev.serac.dialect.internal.syntax.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Looks ahead for the names that a query gives to its tables and columns, and tells their scope. */
final class ColumnDeclarations {
    private ColumnDeclarations() {}

    /** The cursor is at SELECT. An item counts when it has AS, or is nothing but a column. */
    static void ofSelect(SelectScope scope, Cursor in) {
        List<Token> list = in.remaining().stream()
                .skip(1)
                .dropWhile(token -> token.is("DISTINCT") || token.is("ALL"))
                .takeWhile(token -> !token.is("FROM") && !token.isAny(QueryRewriter.AFTER_FROM))
                .toList();
        List<Token> names = new ArrayList<>();
        List<Token> givers = new ArrayList<>();
        for (List<Token> item : Token.split(list, ",")) {
            Token last = item.isEmpty() ? in.peek() : item.get(item.size() - 1);
            if (item.size() > 2 && last.isName() && item.get(item.size() - 2).is("AS")) {
                names.add(last);
                givers.add(last);
            } else if (isColumn(item)) {
                names.add(last);
            }
        }
        // Without an alias, two spellings are most likely of one column.
        if (!givers.isEmpty()) {
            scope.addSelected(names, givers);
        }
    }

    /** The cursor is after a table, where its alias and a list of columns may follow. */
    static void afterTable(SelectScope scope, Cursor in) {
        int at = in.at("AS") ? 1 : 0;
        if (TableReference.isAlias(in.peek(at))) {
            scope.addAlias(in.peek(at));
            ofList(scope, in.peek(at + 1));
        }
    }

    /** Gives the twins in a list of columns, and none for another token. */
    static Set<String> ofList(SelectScope scope, Token list) {
        List<Token> names = list.children().stream().filter(Token::isName).toList();
        return scope.addColumnList(names);
    }

    private static boolean isColumn(List<Token> item) {
        for (int i = 0; i < item.size(); i++) {
            if (i % 2 == 0 ? !item.get(i).isName() : !item.get(i).is(".")) {
                return false;
            }
        }
        return item.size() % 2 == 1;
    }
}
