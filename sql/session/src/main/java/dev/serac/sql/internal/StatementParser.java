package dev.serac.sql.internal;

import dev.serac.dialect.internal.parse.QueryParser;
import dev.serac.dialect.internal.syntax.Cursor;
import dev.serac.dialect.internal.syntax.Token;
import dev.serac.dialect.internal.tree.Query;
import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import dev.serac.format.internal.value.Names;
import dev.serac.sql.internal.call.Procedures;
import dev.serac.sql.internal.ddl.AlterTable;
import dev.serac.sql.internal.ddl.AnalyzeTable;
import dev.serac.sql.internal.ddl.CacheStatements;
import dev.serac.sql.internal.ddl.CommentOn;
import dev.serac.sql.internal.ddl.CreateTable;
import dev.serac.sql.internal.ddl.Describe;
import dev.serac.sql.internal.ddl.NamespaceStatements;
import dev.serac.sql.internal.ddl.Show;
import dev.serac.sql.internal.ddl.ViewStatements;
import dev.serac.sql.internal.dml.Insert;
import dev.serac.sql.internal.dml.LeadingClause;
import dev.serac.sql.internal.dml.RowStatement;
import dev.serac.sql.internal.query.PlannedQuery;
import dev.serac.sql.internal.script.ExecuteImmediate;
import dev.serac.sql.internal.script.FunctionStatements;
import dev.serac.sql.internal.script.VariableStatements;
import java.util.Optional;
import java.util.TreeSet;

/** Tells the kinds of statement apart. */
public final class StatementParser {
    private StatementParser() {}

    public static Statement parse(Cursor in) {
        Cursor whole = in.copy();
        try {
            Statement statement = in.accept("EXPLAIN")
                    ? explain(in)
                    : rows(in).map(StatementParser::withEngine).orElseGet(() -> other(in));
            in.expectEnd();
            return statement;
        } catch (InvalidInputException failure) {
            throw UnsupportedStatements.refusal(whole).orElse(failure);
        }
    }

    private static Statement withEngine(Statement statement) {
        return execution -> {
            execution.engine().warmUp();
            return statement.run(execution);
        };
    }

    /** Spark's modes choose among views of its own plan. Here each gives the same report. */
    private static Statement explain(Cursor in) {
        in.acceptAny("EXTENDED", "FORMATTED", "COST", "CODEGEN");
        Statement explained = rows(in).orElseThrow(() -> in.expected("a query, INSERT, DELETE, UPDATE or MERGE"));
        return execution -> execution.explain(explained);
    }

    private static Optional<Statement> rows(Cursor in) {
        String verb = LeadingClause.verb(in);
        if (verb.equals("INSERT")) {
            return Optional.of(Insert.parse(in));
        }
        if (verb.isEmpty() && QueryParser.startsQuery(in.peek())) {
            return Optional.of(select(QueryParser.parse(in)));
        }
        return Optional.ofNullable(RowStatement.parse(in));
    }

    private static Statement select(Query query) {
        return execution -> {
            PlannedQuery planned = execution.queries().plan(query);
            return execution.isExplaining()
                    ? Outcome.done("")
                    : Outcome.of(
                            planned.columns(),
                            execution.workspace().query(planned.sql()).rows());
        };
    }

    private static Statement other(Cursor in) {
        Token first = in.next();
        return switch (first.kind() == Token.Kind.WORD ? first.upper() : "") {
            case "CREATE" -> create(in);
            case "REPLACE" -> CreateTable.parse(in, CreateTable.Mode.REPLACE);
            case "ALTER" ->
                NamespaceStatements.accept(in)
                        ? NamespaceStatements.alter(in)
                        : in.accept("VIEW") ? ViewStatements.alter(in) : AlterTable.parse(in);
            case "DROP" -> drop(in);
            case "DECLARE" -> VariableStatements.declare(in);
            case "EXECUTE" -> ExecuteImmediate.parse(in);
            case "TRUNCATE" -> RowStatement.truncate(in);
            case "SHOW" -> Show.parse(in);
            case "DESCRIBE", "DESC" -> Describe.parse(in);
            case "COMMENT" -> CommentOn.parse(in);
            case "ANALYZE" -> AnalyzeTable.parse(in);
            case "CACHE" -> CacheStatements.cache(in);
            case "UNCACHE" -> CacheStatements.uncache(in);
            case "CLEAR" -> CacheStatements.clear(in);
            case "REFRESH" -> CacheStatements.refresh(in);
            case "CALL" -> Procedures.parse(in);
            case "USE" -> SessionStatements.use(in);
            case "SET" -> SessionStatements.set(in);
            case "RESET" -> SessionStatements.reset(in);
            case "BEGIN", "START" -> SessionStatements.transaction(in, SessionTransaction::begin, "");
            case "COMMIT" -> SessionStatements.transaction(in, SessionTransaction::commit, "Committed.");
            case "ROLLBACK" -> SessionStatements.transaction(in, SessionTransaction::rollback, "Rolled back.");
            default ->
                throw new InvalidInputException(
                        ErrorCode.PARSE_SYNTAX_ERROR,
                        "Syntax error. Serac has no statement '" + first.text() + "'."
                                + Names.suggestion(first.text(), new TreeSet<>(Vocabulary.STATEMENTS))
                                + in.script().pointAt(first.start()));
        };
    }

    private static Statement create(Cursor in) {
        if (NamespaceStatements.accept(in)) {
            return NamespaceStatements.create(in);
        }
        boolean replace = in.accept("OR", "REPLACE");
        boolean temporary = in.acceptAny("TEMPORARY", "TEMP");
        if (temporary && in.accept("FUNCTION")) {
            return FunctionStatements.create(in, replace);
        }
        if (temporary || in.at("VIEW")) {
            return ViewStatements.create(in, replace, temporary);
        }
        return CreateTable.parse(in, replace ? CreateTable.Mode.CREATE_OR_REPLACE : CreateTable.Mode.CREATE);
    }

    private static Statement drop(Cursor in) {
        if (in.acceptAny("TEMPORARY", "TEMP")) {
            if (in.acceptAny("VARIABLE", "VAR")) {
                return VariableStatements.drop(in);
            }
            in.expect("FUNCTION");
            return FunctionStatements.drop(in);
        }
        return NamespaceStatements.accept(in)
                ? NamespaceStatements.drop(in)
                : in.accept("VIEW") ? ViewStatements.drop(in) : AlterTable.drop(in);
    }
}
