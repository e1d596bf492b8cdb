package dev.serac.sql.internal;

import dev.serac.dialect.internal.syntax.Cursor;
import dev.serac.sql.internal.name.NameScope;
import java.time.ZoneId;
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
        if (in.atEnd()) {
            return execution -> show(execution, execution.session().settings().names());
        }
        boolean zone = in.accept("TIME", "ZONE");
        String name = zone ? SessionSettings.TIME_ZONE.name() : text(in.until("="));
        if (!zone && !in.accept("=")) {
            return execution -> show(execution, List.of(name));
        }
        String value = zone && in.accept("LOCAL") ? ZoneId.systemDefault().getId() : text(in.until());
        return execution -> {
            execution.session().settings().set(name, value);
            return Outcome.done("");
        };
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
