package dev.serac.sql.internal;

import dev.serac.dialect.internal.parse.ExpressionParser;
import dev.serac.dialect.internal.syntax.Cursor;
import dev.serac.dialect.internal.syntax.Token;
import dev.serac.dialect.internal.tree.Expression;
import dev.serac.dialect.internal.tree.Position;
import dev.serac.dialect.internal.type.DataType;
import dev.serac.dialect.internal.typed.Typed;
import dev.serac.error.ErrorCode;
import dev.serac.error.UnsupportedFeatureException;
import dev.serac.sql.internal.name.NameScope;
import dev.serac.sql.internal.script.VariableStatements;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.function.Consumer;

/** USE, SET, RESET and the statements of transactions. */
final class SessionStatements {
    private SessionStatements() {}

    static Statement use(Cursor in) {
        if (in.peek(1).isName()) {
            in.acceptAny("NAMESPACE", "SCHEMA", "DATABASE", "CATALOG");
        }
        List<String> name = in.dottedName();
        return execution -> {
            NameScope scope = execution.names().existingNamespace(name);
            execution.session().use(scope.namespace().isEmpty() ? NameScope.of(scope.catalog()) : scope);
            return Outcome.done("");
        };
    }

    static Statement set(Cursor in) {
        if (in.atEnd() || in.accept("-", "v")) {
            return execution -> show(execution, execution.session().settings().names());
        }
        if (in.accept("TIME", "ZONE")) {
            return timeZone(in);
        }
        if ((in.peek(1).isName() || in.peek(1).isParentheses()) && in.acceptAny("VAR", "VARIABLE")) {
            return VariableStatements.set(in);
        }
        if (in.at("CATALOG") && in.peek(1).isName()) {
            return use(in);
        }
        String name = text(in.until("="));
        if (!in.accept("=")) {
            return execution -> show(execution, List.of(name));
        }
        Cursor written = in.over(in.remaining());
        in.rewind(in.position() + in.remaining().size());
        // As in Spark, the quotes are part of the value of a user's own key.
        String value = SessionSettings.isReserved(name)
                        || written.peek().kind() == Token.Kind.BACKTICKED
                        || written.peek().parameter() != null
                ? text(written)
                : in.script().textOf(written.remaining());
        return execution -> {
            if (execution
                    .session()
                    .variables()
                    .find(List.of(name.split("\\.", -1)))
                    .isPresent()) {
                throw new UnsupportedFeatureException(name + " is a variable of DECLARE. Change it with SET VAR.");
            }
            execution.session().settings().set(name, value);
            return Outcome.done("");
        };
    }

    private static Statement timeZone(Cursor in) {
        Expression zone = in.at("LOCAL") || in.peek().kind() == Token.Kind.QUOTED
                ? new Expression.Constant(
                        Position.of(in),
                        DataType.Simple.STRING,
                        in.accept("LOCAL") ? ZoneId.systemDefault().getId() : in.string())
                : ExpressionParser.parse(in);
        return execution -> {
            Typed.Literal value = execution.queries().analyser().constant(zone, "SET TIME ZONE");
            execution.session().settings().set(SessionSettings.TIME_ZONE.name(), zoneName(value, zone.at()));
            return Outcome.done("");
        };
    }

    private static String zoneName(Typed.Literal zone, Position at) {
        if (zone.type() == DataType.Simple.STRING && zone.value() instanceof String name) {
            return name;
        }
        if (zone.type() instanceof DataType.Interval type
                && !type.first().countsMonths()
                && zone.value() instanceof Long micros) {
            long seconds = micros / 1_000_000;
            if (micros % 1_000_000 == 0 && Math.abs(seconds) <= ZoneOffset.MAX.getTotalSeconds()) {
                return ZoneOffset.ofTotalSeconds((int) seconds).getId();
            }
        }
        throw at.error(
                ErrorCode.INVALID_TIMEZONE,
                "A time zone is a name such as 'Europe/Oslo', or an interval of whole seconds within 18 hours.");
    }

    static Statement reset(Cursor in) {
        String name = in.atEnd() ? null : text(in.until());
        return execution -> {
            SessionSettings settings = execution.session().settings();
            (name == null ? settings.names() : List.of(name)).forEach(settings::reset);
            return Outcome.done("");
        };
    }

    static Statement transaction(Cursor in, Consumer<SessionTransaction> action, String status) {
        if (in.peek(-1).is("BEGIN") && !in.atEnd() && !in.at("TRANSACTION") && !in.at("WORK")) {
            throw Position.of(in)
                    .unsupported("compound statements, BEGIN ... END. Write the statements one after another");
        }
        in.acceptAny("TRANSACTION", "WORK");
        return execution -> {
            action.accept(execution.session().transaction());
            return Outcome.done(status);
        };
    }

    private static Outcome show(Execution execution, List<String> names) {
        return Outcome.ofText(
                names.stream().map(execution.session().settings()::show).toList().stream(), "key", "value");
    }

    /** One token without its quotes, or else the text as it stands. */
    private static String text(Cursor tokens) {
        return tokens.remaining().size() == 1
                ? tokens.peek().text()
                : tokens.script().textOf(tokens.remaining());
    }
}
