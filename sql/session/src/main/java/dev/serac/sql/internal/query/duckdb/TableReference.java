package dev.serac.sql.internal.query.duckdb;

import dev.serac.core.internal.scan.Scan;
import dev.serac.dialect.internal.syntax.Cursor;
import dev.serac.dialect.internal.syntax.Token;
import dev.serac.engine.internal.sql.Sql;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.sql.internal.Execution;
import dev.serac.sql.internal.query.FileReaders;
import dev.serac.sql.internal.query.QuerySource;
import dev.serac.sql.internal.query.Sources;
import dev.serac.sql.internal.query.TablePlanner;
import dev.serac.sql.internal.query.TextSource;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One item of a FROM clause. */
record TableReference(QueryRewriter rewriter, Cursor in) {
    /** The words that can follow a table within its clause. */
    private static final Set<String> AFTER_TABLE = Set.of(
            "JOIN",
            "INNER",
            "LEFT",
            "RIGHT",
            "FULL",
            "CROSS",
            "NATURAL",
            "SEMI",
            "ANTI",
            "ASOF",
            "POSITIONAL",
            "ON",
            "USING",
            "TABLESAMPLE",
            "PIVOT",
            "UNPIVOT",
            "LATERAL",
            "FOR",
            "AT");

    static boolean isAlias(Token token) {
        return token.isName() && !token.isAny(AFTER_TABLE) && !token.isAny(QueryRewriter.AFTER_FROM);
    }

    /** Writes the next tokens, and says whether they were the table itself or only led up to it. */
    boolean write() {
        Token first = in.peek();
        rewriter.out.mark(in);
        if (first.is("VALUES") || first.kind() == Token.Kind.STRING) {
            rewriter.select.addOther(first);
        }
        if (first.isParentheses()) {
            rewriter.group(in, in.next(), true);
        } else if (first.is("LATERAL")) {
            rewriter.out.text("LATERAL");
            in.next();
            return false;
        } else if (first.is("VALUES")) {
            int start = in.position();
            do {
                in.next();
            } while (in.peek().isParentheses() || (in.at(",") && in.peek(1).isParentheses()));
            // Only Spark leaves the parentheses out, and it counts columns from col1 where DuckDB starts at col0.
            List<Token> values = in.since(start);
            int columns = values.size() < 2
                    ? 1
                    : Token.split(values.get(1).children(), ",").size();
            rewriter.out.text("(FROM (");
            rewriter.expression(in.over(values));
            rewriter.out.text(") AS listed("
                    + String.join(", ", Sql.numbered("col", columns + 1).subList(1, columns + 1)) + "))");
        } else if (isAlias(first)) {
            named(first);
        } else if (first.kind() == Token.Kind.STRING) {
            new ReaderCalls(rewriter, in).writeFile(in.next().text());
        } else {
            throw in.expected("a table");
        }
        return true;
    }

    private void named(Token first) {
        int start = in.position();
        List<String> name = in.dottedName();
        if (in.peek().isParentheses() || rewriter.isCommonTable(name)) {
            in.rewind(start);
            rewriter.select.addOther(first);
            if (!new ReaderCalls(rewriter, in).writeCall()) {
                new Spellings(rewriter, in).write();
            }
            return;
        }
        String last = name.get(name.size() - 1);
        if (FileReaders.namesFiles(name)) {
            rewriter.select.addOther(first);
            new ReaderCalls(rewriter, in).writeFileOrFolder(name.get(0).toLowerCase(Locale.ROOT), last);
            return;
        }
        QuerySource source = new Sources(rewriter.execution).find(name, rewriter.scope, !rewriter.isStored(), travel());
        boolean aliased = in.at("AS") || isAlias(in.peek());
        String alias = aliased ? in.peek(in.at("AS") ? 1 : 0).text() : last;
        if (source instanceof QuerySource.View view) {
            rewriter.select.addTable(alias, view.columns());
            rewriter.view(view);
        } else {
            rewriter.use(new DuckDbQuery.Table((QuerySource.Relation) source, aliased ? List.of() : name, alias));
        }
        rewriter.out.text(aliased ? "" : " AS " + Sql.name(last));
    }

    private @Nullable Function<TableMetadata, Scan> travel() {
        int start = in.position();
        in.accept("FOR");
        if (in.accept("VERSION", "AS", "OF") || in.accept("SYSTEM_VERSION", "AS", "OF")) {
            boolean named = in.peek().kind() == Token.Kind.STRING || in.peek().kind() == Token.Kind.QUOTED;
            return Sources.travel(named ? in.string() : String.valueOf(in.wholeNumber()), null);
        }
        if (in.accept("TIMESTAMP", "AS", "OF") || in.accept("SYSTEM_TIME", "AS", "OF")) {
            // A number counts seconds, as in Spark.
            Instant time = in.peek().kind() == Token.Kind.NUMBER
                    ? Instant.ofEpochSecond(in.wholeNumber())
                    : instant(timeExpression());
            return table -> Scan.asOf(table, time);
        }
        in.rewind(start);
        return null;
    }

    private Instant instant(Cursor time) {
        Execution execution = rewriter.execution;
        TextSource value = new DuckDbQuery(execution, rewriter.scope, rewriter.isStored()).instant(time);
        String sql = new TablePlanner(execution, value.text()).withRows();
        if (!(execution.workspace().query(sql).rows().toList().get(0).get(0) instanceof Long micros)) {
            throw time.expected("a time that is not NULL");
        }
        return Instant.EPOCH.plus(micros, ChronoUnit.MICROS);
    }

    /** Operands with plus or minus between. An alias may follow, so the end must be found here. */
    private Cursor timeExpression() {
        int start = in.position();
        do {
            Token operand = in.next();
            if (operand.kind() == Token.Kind.WORD
                    && (in.peek().isParentheses()
                            || in.peek().kind() == Token.Kind.STRING
                            || in.peek().kind() == Token.Kind.NUMBER)) {
                in.next();
            }
            if (operand.is("INTERVAL")
                    && Stream.of("YEAR", "MONTH", "WEEK", "DAY", "HOUR", "MINUTE", "SECOND")
                            .anyMatch(in.peek().upper()::startsWith)) {
                in.next();
            }
            if (in.accept(":", ":")) {
                in.next();
            }
        } while (in.acceptAny("+", "-"));
        return in.over(in.since(start));
    }
}
