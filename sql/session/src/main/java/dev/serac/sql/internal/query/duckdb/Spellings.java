package dev.serac.sql.internal.query.duckdb;

import static java.util.stream.Collectors.joining;

import dev.serac.dialect.internal.syntax.Cursor;
import dev.serac.dialect.internal.syntax.Parameter;
import dev.serac.dialect.internal.syntax.Token;
import dev.serac.engine.internal.sql.Sql;
import dev.serac.error.ErrorCode;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Writes the next piece of an expression, turning Spark's spellings into DuckDB's. */
final class Spellings {
    private static final Map<String, String> NUMBER_SUFFIXES =
            Map.of("L", "BIGINT", "S", "SMALLINT", "Y", "TINYINT", "D", "DOUBLE", "F", "FLOAT");
    private static final Set<String> TYPED_LITERALS = Set.of("TIMESTAMP", "TIMESTAMP_NTZ", "TIMESTAMP_LTZ");

    private final QueryRewriter rewriter;
    private final DuckDbQuery out;
    private final Cursor in;

    Spellings(QueryRewriter rewriter, Cursor in) {
        this.rewriter = rewriter;
        this.out = rewriter.out;
        this.in = in;
    }

    void write() {
        Token token = in.peek();
        Parameter parameter = token.parameter();
        if (token.kind() != Token.Kind.SYMBOL) {
            out.mark(in);
        }
        if (parameter != null) {
            out.text(Sql.literal(parameter.type(), parameter.value()));
            in.next();
        } else if (token.is("?")) {
            throw in.error(ErrorCode.UNBOUND_SQL_PARAMETER, "This parameter has no value");
        } else if (in.accept("<", "=", ">")) {
            out.text(" IS NOT DISTINCT FROM ");
        } else if (in.accept(":", ":")) {
            out.text("::" + FunctionSpellings.castType(in).orElse(""));
        } else if (in.at("LEFT", "SEMI") || in.at("LEFT", "ANTI")) {
            in.next();
        } else if (token.isName()) {
            name();
        } else if (token.kind() == Token.Kind.GROUP) {
            rewriter.group(in, in.next(), false);
        } else {
            out.text(
                    token.kind() == Token.Kind.STRING
                            ? Sql.string(token.text())
                            : token.kind() == Token.Kind.NUMBER ? number(token) : token.text());
            in.next();
        }
    }

    private void name() {
        boolean member = in.peek(-1).is(".");
        boolean qualified = member || in.peek(-1).is("AS");
        int start = in.position();
        in.dottedName();
        List<Token> parts = in.since(start).stream().filter(Token::isName).toList();
        parts.forEach(out::mention);
        if (in.peek().isParentheses()) {
            out.call(parts.get(parts.size() - 1));
        }
        Token first = parts.get(0);
        if (parts.size() == 1
                && first.kind() == Token.Kind.WORD
                && !qualified
                && (clock(first)
                        || literal(first)
                        || (in.peek().isParentheses() && new FunctionSpellings(rewriter, in).function(first)))) {
            return;
        }
        if (parts.size() > 1
                && parts.get(parts.size() - 2).is("SYSTEM")
                && in.peek().isParentheses()) {
            new FunctionSpellings(rewriter, in).transform(parts.get(parts.size() - 1), in.inside(in.next()));
            return;
        }
        // A star counts as the column, so that db.t.* loses its namespace too.
        List<Token> whole = in.at(".", "*")
                ? Stream.concat(parts.stream(), Stream.of(in.peek(1))).toList()
                : parts;
        SelectScope select = rewriter.select;
        boolean ordering = select.isOrdering();
        boolean column = !in.peek().isParentheses() && in.peek().kind() != Token.Kind.STRING;
        out.later(() -> {
            int skipped = parts.size() < 2 ? 0 : out.qualifierLength(whole);
            List<Token> kept = parts.subList(skipped, parts.size());
            List<String> names = column
                    ? select.spell(whole.subList(skipped, whole.size()), member, ordering)
                    : kept.stream().map(Token::text).toList();
            return IntStream.range(0, kept.size())
                    .mapToObj(i -> kept.get(i).kind() == Token.Kind.WORD
                                    && kept.get(i).text().equals(names.get(i))
                            ? names.get(i)
                            : Sql.name(names.get(i)))
                    .collect(joining("."));
        });
        select.aliasAfter(parts.get(parts.size() - 1)).ifPresent(alias -> out.text(" AS " + Sql.name(alias)));
    }

    /** The query is planned and run apart, and both must see the same instant. */
    private boolean clock(Token word) {
        boolean called = in.peek().isParentheses() && in.peek().children().isEmpty();
        String type = switch (word.upper()) {
            case "CURRENT_TIMESTAMP" -> "TIMESTAMPTZ";
            case "CURRENT_DATE" -> "DATE";
            case "LOCALTIMESTAMP" -> "TIMESTAMP";
            case "NOW", "GET_CURRENT_TIMESTAMP", "TRANSACTION_TIMESTAMP" -> called ? "TIMESTAMPTZ" : "";
            case "TODAY" -> called ? "DATE" : "";
            case "CURRENT_LOCALTIMESTAMP" -> called ? "TIMESTAMP" : "";
            default -> "";
        };
        if (type.isEmpty()) {
            return false;
        }
        if (called) {
            in.next();
        }
        out.text("CAST(TIMESTAMPTZ '" + rewriter.execution.now() + "' AS " + type + ")");
        return true;
    }

    private boolean literal(Token word) {
        boolean typed = word.isAny(TYPED_LITERALS) && in.peek().kind() == Token.Kind.STRING;
        if (typed) {
            out.text(word.is("TIMESTAMP_NTZ") ? "TIMESTAMP " : "TIMESTAMPTZ ");
        }
        return typed;
    }

    /** DuckDB would read the suffix of {@code 10L} as an alias. */
    private static String number(Token token) {
        String text = token.upper();
        if (text.startsWith("0X")) {
            return token.text();
        }
        String type = NUMBER_SUFFIXES.get(text.substring(text.length() - 1));
        return text.endsWith("BD")
                ? text.substring(0, text.length() - 2)
                : type == null
                        ? token.text()
                        : "CAST(" + Sql.string(text.substring(0, text.length() - 1)) + " AS " + type + ")";
    }
}
