package dev.serac.sql.internal.script;

import dev.serac.dialect.internal.analyse.SqlFunction;
import dev.serac.dialect.internal.function.Functions;
import dev.serac.dialect.internal.parse.ExpressionParser;
import dev.serac.dialect.internal.parse.QueryParser;
import dev.serac.dialect.internal.parse.TypeParser;
import dev.serac.dialect.internal.syntax.Cursor;
import dev.serac.dialect.internal.tree.Expression;
import dev.serac.dialect.internal.tree.Position;
import dev.serac.dialect.internal.type.DataType;
import dev.serac.error.ErrorCode;
import dev.serac.format.internal.value.Names;
import dev.serac.sql.internal.Outcome;
import dev.serac.sql.internal.Statement;
import dev.serac.sql.internal.name.NameScope;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** CREATE and DROP TEMPORARY FUNCTION. */
public final class FunctionStatements {
    /** @param scope in which the names of its body are looked up */
    public record Defined(SqlFunction function, NameScope scope) {}

    private FunctionStatements() {}

    /** From after the word FUNCTION. */
    public static Statement create(Cursor in, boolean replace) {
        boolean ifNotExists = in.accept("IF", "NOT", "EXISTS");
        SqlFunction function = definition(in);
        String name = function.name();
        return execution -> {
            Map<String, Defined> functions = execution.session().functions();
            if (Functions.kindOf(name).isPresent()) {
                throw function.at()
                        .error(
                                ErrorCode.ROUTINE_ALREADY_EXISTS,
                                name + " is a built-in function. Choose another name.");
            }
            if (replace || !functions.containsKey(name)) {
                functions.put(
                        name,
                        new Defined(
                                execution.queries().analyser().checked(function),
                                execution.session().scope()));
            } else if (!ifNotExists) {
                throw function.at()
                        .error(
                                ErrorCode.ROUTINE_ALREADY_EXISTS,
                                "The function " + name + " exists already. Use CREATE OR REPLACE to replace it.");
            }
            return Outcome.done("");
        };
    }

    /** From after the word FUNCTION. */
    public static Statement drop(Cursor in) {
        boolean ifExists = in.accept("IF", "EXISTS");
        String name = in.name().toLowerCase(Locale.ROOT);
        return execution -> {
            Map<String, Defined> functions = execution.session().functions();
            if (functions.remove(name) == null && !ifExists) {
                throw Names.unknown(ErrorCode.ROUTINE_NOT_FOUND, "temporary function", name, functions.keySet());
            }
            return Outcome.done("");
        };
    }

    private static SqlFunction definition(Cursor in) {
        Position at = Position.of(in);
        String name = in.name().toLowerCase(Locale.ROOT);
        if (in.at("AS")) {
            throw Position.of(in).unsupported("functions that are Java classes. Write it in SQL, with RETURN");
        }
        List<SqlFunction.Input> inputs = in.parenthesised(inner -> inner.atEnd() ? List.of() : inputs(inner));
        boolean table = in.accept("RETURNS", "TABLE");
        DataType returned = table ? columns(in) : in.accept("RETURNS") ? TypeParser.parse(in) : null;
        while (!in.accept("RETURN")) {
            skipTrait(in);
        }
        if (table) {
            return new SqlFunction(at, name, inputs, returned, null, QueryParser.parse(in));
        }
        Expression value = !in.peek().isParentheses() && QueryParser.startsQuery(in.peek())
                ? new Expression.ScalarSubquery(Position.of(in), QueryParser.parse(in))
                : ExpressionParser.parse(in);
        return new SqlFunction(at, name, inputs, returned, value, null);
    }

    private static @Nullable DataType columns(Cursor in) {
        return in.peek().isParentheses()
                ? new DataType.Struct(in.parenthesised(FunctionStatements::inputs).stream()
                        .map(column -> new DataType.Member(column.name(), column.type()))
                        .toList())
                : null;
    }

    private static List<SqlFunction.Input> inputs(Cursor in) {
        List<SqlFunction.Input> inputs = new ArrayList<>();
        do {
            Position at = Position.of(in);
            SqlFunction.Input input = input(in);
            if (inputs.stream().anyMatch(other -> other.name().equalsIgnoreCase(input.name()))) {
                throw at.error(
                        ErrorCode.DUPLICATE_ROUTINE_PARAMETER_NAMES, "The name '" + input.name() + "' is given twice.");
            }
            if (input.byDefault() == null && inputs.stream().anyMatch(other -> other.byDefault() != null)) {
                throw at.error(
                        ErrorCode.USER_DEFINED_FUNCTIONS,
                        "'" + input.name() + "' follows a parameter that has a default, so it needs one too.");
            }
            inputs.add(input);
        } while (in.accept(","));
        return inputs;
    }

    private static SqlFunction.Input input(Cursor in) {
        String name = in.name();
        DataType type = TypeParser.parse(in);
        skipComment(in);
        Expression byDefault = in.accept("DEFAULT") ? ExpressionParser.parse(in) : null;
        skipComment(in);
        return new SqlFunction.Input(name, type, byDefault);
    }

    /** These only tell of the body, which speaks for itself. */
    private static void skipTrait(Cursor in) {
        if (in.at("LANGUAGE") && !in.peek(1).is("SQL")) {
            throw Position.of(in).unsupported("functions in other languages than SQL");
        }
        if (!(skipComment(in)
                || in.accept("LANGUAGE", "SQL")
                || in.accept("DETERMINISTIC")
                || in.accept("NOT", "DETERMINISTIC")
                || in.accept("CONTAINS", "SQL")
                || in.accept("READS", "SQL", "DATA"))) {
            throw in.expected("RETURN");
        }
    }

    private static boolean skipComment(Cursor in) {
        boolean found = in.accept("COMMENT");
        if (found) {
            in.string();
        }
        return found;
    }
}
