package dev.serac.sql.internal.query;

import dev.serac.dialect.internal.syntax.Cursor;
import dev.serac.dialect.internal.syntax.Token;
import dev.serac.engine.internal.sql.AssignmentSql;
import dev.serac.engine.internal.sql.EngineType;
import dev.serac.engine.internal.sql.Sql;
import dev.serac.error.InvalidInputException;
import dev.serac.format.internal.value.JavaValues;
import dev.serac.schema.Field;
import dev.serac.schema.Type;
import dev.serac.schema.Types;
import dev.serac.sql.internal.Execution;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Evaluates expressions that need no table. Plain literals are read here, so that the engine need not start for them. */
public final class Constants {
    private Constants() {}

    /** An internal value of the type. */
    public static @Nullable Object evaluate(Execution execution, Cursor expression, Field target) {
        if (expression.remaining().size() == 1 && expression.at("NULL")) {
            return null;
        }
        Object literal = literal(execution, expression.copy(), target.type());
        if (literal != null) {
            return literal;
        }
        String query = execution.query().text("SELECT ").expression(expression).build();
        List<EngineType.Member> columns = execution.workspace().describe(query);
        if (columns.size() != 1) {
            throw expression.expected("one value");
        }
        String slot = AssignmentSql.slotFor(target.name());
        List<List<@Nullable Object>> rows = execution
                .workspace()
                .query("SELECT " + AssignmentSql.assign(slot, columns.get(0).type(), target) + " FROM "
                        + Sql.renamed(query, List.of(slot)))
                .rows()
                .toList();
        if (rows.size() != 1) {
            throw expression.expected("one value");
        }
        return rows.get(0).get(0);
    }

    public static Instant instant(Execution execution, Cursor expression) {
        Object micros = evaluate(execution, expression, Field.optional("time", Types.TIMESTAMPTZ));
        if (micros == null) {
            throw expression.expected("a time that is not NULL");
        }
        return Instant.EPOCH.plus((Long) micros, ChronoUnit.MICROS);
    }

    /** Null when the tokens are anything but a plain literal of the type. */
    private static @Nullable Object literal(Execution execution, Cursor in, Type type) {
        try {
            Object value = switch (type.kind()) {
                case STRING -> in.string();
                case LONG -> in.wholeNumber();
                case INT -> in.smallNumber();
                case BOOLEAN ->
                    (in.at("TRUE") || in.at("FALSE"))
                            ? Boolean.valueOf(in.next().is("TRUE"))
                            : null;
                case TIMESTAMPTZ -> {
                    in.accept("TIMESTAMP");
                    yield JavaValues.toInternal(
                            type,
                            LocalDateTime.parse(in.string().replace(' ', 'T'))
                                    .atZone(execution.workspace().zone())
                                    .withLaterOffsetAtOverlap());
                }
                case LIST -> in.accept("ARRAY") ? items(execution, in, type.children()) : null;
                case MAP -> in.accept("MAP") ? pairs(items(execution, in, type.children())) : null;
                default -> null;
            };
            return in.atEnd() ? value : null;
        } catch (InvalidInputException | DateTimeException notPlain) {
            return null;
        }
    }

    /** The fields take turns, as a map's keys and values do. */
    private static List<@Nullable Object> items(Execution execution, Cursor in, List<Field> fields) {
        List<@Nullable Object> items = new ArrayList<>();
        Token.split(in.next().children(), ",")
                .forEach(item ->
                        items.add(evaluate(execution, in.over(item), fields.get(items.size() % fields.size()))));
        return items;
    }

    private static @Nullable Map<?, ?> pairs(List<@Nullable Object> items) {
        Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
        for (int i = 0; i + 1 < items.size(); i += 2) {
            map.put(items.get(i), items.get(i + 1));
        }
        return map.size() * 2 == items.size() && !map.containsKey(null) ? map : null;
    }
}
