package dev.serac.jdbc.internal;

import dev.serac.dialect.internal.syntax.Cursor;
import dev.serac.dialect.internal.syntax.Script;
import dev.serac.dialect.internal.syntax.Token;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Parses a statement, and turns JDBC's escapes in braces into plain SQL. A struct has a colon after its first word. */
final class Escapes {
    private static final Map<String, String> KEYWORDS = Map.of(
            "D",
            "DATE",
            "T",
            "TIME",
            "TS",
            "TIMESTAMP",
            "CALL",
            "CALL",
            "ESCAPE",
            "ESCAPE",
            "LIMIT",
            "LIMIT",
            "FN",
            "",
            "OJ",
            "");

    private Escapes() {}

    static Cursor parse(@Nullable String sql, boolean escapes) throws SQLException {
        try {
            Cursor statement = Script.single(sql == null ? "" : sql);
            return escapes ? statement.over(replaced(statement.remaining())) : statement;
        } catch (RuntimeException e) {
            throw SqlStates.of(e);
        }
    }

    private static List<Token> replaced(List<Token> tokens) {
        List<Token> plain = new ArrayList<>();
        for (Token token : tokens) {
            List<Token> inner = replaced(token.children());
            if (token.text().equals("{")
                    && inner.size() > 1
                    && inner.get(0).isAny(KEYWORDS.keySet())
                    && !inner.get(1).is(":")) {
                Token word = inner.get(0);
                String keyword = KEYWORDS.getOrDefault(word.upper(), "");
                if (!keyword.isEmpty()) {
                    plain.add(new Token(Token.Kind.WORD, keyword, word.start(), word.end(), List.of()));
                }
                plain.addAll(inner.subList(1, inner.size()));
            } else {
                plain.add(inner.isEmpty() ? token : token.withChildren(inner));
            }
        }
        return plain;
    }
}
