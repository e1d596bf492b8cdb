package dev.serac.sql.internal.query.duckdb;

import dev.serac.dialect.internal.syntax.Cursor;
import dev.serac.dialect.internal.syntax.Token;
import dev.serac.engine.internal.sql.Sql;
import java.util.Locale;
import java.util.Set;

/** Writes a query's own reads of local Parquet files, so that NaN is above every number there as it is in tables. */
record ParquetCalls(QueryRewriter rewriter, Cursor in) {
    private static final Set<String> READERS = Set.of("READ_PARQUET", "PARQUET_SCAN");

    /** What is to follow the user's arguments of a reader function. */
    static String optionsToAdd(String function, Cursor arguments) {
        boolean stated = arguments.remaining().stream()
                .anyMatch(token -> token.isName() && token.upper().equals("CAN_HAVE_NAN"));
        return READERS.contains(function.toUpperCase(Locale.ROOT)) && !stated ? Sql.WITH_NAN : "";
    }

    /** Writes the next tokens if they call a reader of Parquet. */
    boolean writeCall() {
        Token function = in.peek();
        if (!READERS.contains(function.upper())
                || !in.peek(1).isParentheses()
                || in.peek(1).children().isEmpty()) {
            return false;
        }
        rewriter.out.text(function.text() + "(");
        in.next();
        Cursor arguments = in.inside(in.next());
        String options = optionsToAdd(function.text(), arguments);
        rewriter.expression(arguments);
        rewriter.out.text(options + ")");
        return true;
    }

    /** Writes the next token if it is the path of Parquet files that stands for a table. */
    boolean writeFile() {
        String path = in.peek().text();
        // A restricted engine refuses the path, and its message should speak of what the user wrote.
        if (!path.toLowerCase(Locale.ROOT).endsWith(".parquet")
                || rewriter.execution.engine().isRestricted()) {
            return false;
        }
        rewriter.out.text("read_parquet(" + Sql.string(path) + Sql.WITH_NAN + ")");
        in.next();
        // DuckDB names such a table after its file.
        String name = path.substring(path.lastIndexOf('/') + 1).replaceFirst("(?<=.)\\..*", "");
        rewriter.out.text(in.at("AS") || TableReference.isAlias(in.peek()) ? "" : " AS " + Sql.name(name));
        return true;
    }
}
