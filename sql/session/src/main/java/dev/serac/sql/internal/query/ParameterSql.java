package dev.serac.sql.internal.query;

import static java.util.stream.Collectors.joining;

import dev.serac.dialect.internal.syntax.Cursor;
import dev.serac.dialect.internal.syntax.Parameter;
import dev.serac.dialect.internal.syntax.Token;
import dev.serac.engine.internal.sql.Sql;
import dev.serac.format.internal.value.Values;
import dev.serac.schema.Type;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A parameter as a constant of the generated query, where it prunes as a literal does. */
final class ParameterSql {
    private ParameterSql() {}

    /** The spaces around it keep a neighbouring token from becoming its prefix, or a part of its text. */
    static String at(Cursor in, Parameter parameter) {
        Type type = parameter.type();
        if (in.peek(-1).is("IN") && type instanceof Type.ListOf list && parameter.value() instanceof List<?> items) {
            return items.isEmpty()
                    ? " (SELECT NULL WHERE false) "
                    : items.stream()
                            .map(item -> constant(list.element().type(), item, true))
                            .collect(joining(", ", " (", ") "));
        }
        return " " + constant(type, parameter.value(), isCompared(in)) + " ";
    }

    private static String constant(Type type, @Nullable Object value, boolean compared) {
        if (value == null) {
            return "NULL";
        }
        // Bare text takes the type of what it meets. A type with nanoseconds would be forced on the column instead.
        if (type.kind() == Type.Kind.STRING || (compared && Values.isNanos(type))) {
            return Sql.string(Values.text(type, value));
        }
        return "(" + Sql.literal(type, value) + ")";
    }

    private static boolean isCompared(Cursor in) {
        Token next = in.peek(1);
        boolean alone = next.kind() != Token.Kind.SYMBOL || next.is(",");
        return Stream.of("=", "<", ">", "!").anyMatch(next::is)
                || (alone && Stream.of("=", "<", ">", "BETWEEN", "AND").anyMatch(in.peek(-1)::is));
    }
}
