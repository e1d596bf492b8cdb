package dev.serac.jdbc.internal;

import dev.serac.dialect.internal.syntax.Cursor;
import dev.serac.dialect.internal.syntax.Script;
import dev.serac.dialect.internal.syntax.Token;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Parses a statement, and turns JDBC's escapes in braces into plain SQL. */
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

    /** JDBC's names of functions, where Spark has others. */
    private static final Map<String, String> FUNCTIONS =
            Map.of("WEEK", "weekofyear", "CURTIME", "current_time", "DATABASE", "current_catalog");

    private static final String UNIT_PREFIX = "SQL_TSI_";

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
            if (token.text().equals("{") && inner.size() > 1 && inner.get(0).isAny(KEYWORDS.keySet())) {
                Token word = inner.get(0);
                String keyword = KEYWORDS.getOrDefault(word.upper(), "");
                if (!keyword.isEmpty()) {
                    plain.add(spelled(word, keyword));
                }
                List<Token> rest = inner.subList(1, inner.size());
                plain.addAll(word.is("FN") ? call(rest) : rest);
            } else {
                plain.add(inner.isEmpty() ? token : token.withChildren(inner));
            }
        }
        return plain;
    }

    private static List<Token> call(List<Token> written) {
        if (written.size() != 2 || !written.get(1).isParentheses()) {
            return written;
        }
        Token name = written.get(0);
        List<Token> arguments = new ArrayList<>(written.get(1).children());
        if (name.upper().startsWith("TIMESTAMP")
                && !arguments.isEmpty()
                && arguments.get(0).upper().startsWith(UNIT_PREFIX)) {
            arguments.set(0, spelled(arguments.get(0), arguments.get(0).text().substring(UNIT_PREFIX.length())));
        }
        return List.of(
                FUNCTIONS.containsKey(name.upper()) ? spelled(name, FUNCTIONS.get(name.upper())) : name,
                written.get(1).withChildren(arguments));
    }

    private static Token spelled(Token token, String word) {
        return new Token(Token.Kind.WORD, word, token.start(), token.end(), List.of());
    }
}
