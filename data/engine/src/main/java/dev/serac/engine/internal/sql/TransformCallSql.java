package dev.serac.engine.internal.sql;

import static java.util.stream.Collectors.joining;

import dev.serac.format.internal.schema.Transforms;
import dev.serac.schema.Transform;
import dev.serac.schema.Type;
import dev.serac.schema.Types;
import java.util.List;

/** Partition transforms as functions in users' queries, where only the engine knows the argument's type. */
public final class TransformCallSql {
    /** The name by which the SQL refers to the argument. */
    public static final String ARGUMENT = "serac_argument";

    private static final String TYPE = "typeof(" + ARGUMENT + ")";
    private static final List<Type> SOURCES = List.of(
            Types.LONG,
            Types.decimal(38, 0),
            Types.DATE,
            Types.TIME,
            Types.TIMESTAMP,
            Types.TIMESTAMPTZ,
            Types.TIMESTAMP_NS,
            Types.TIMESTAMPTZ_NS,
            Types.STRING,
            Types.UUID,
            Types.BINARY);

    private TransformCallSql() {}

    /** Every branch binds for any type, and the planner drops all but one. */
    public static String of(Transform transform) {
        String result = SOURCES.stream()
                .filter(source -> Transforms.accepts(transform, source))
                .map(source -> " WHEN " + isOf(source) + " THEN " + apply(transform, source))
                .collect(joining(
                        "",
                        "CASE WHEN " + ARGUMENT + " IS NULL THEN NULL",
                        " ELSE error(" + Sql.string("The transform " + transform + " cannot take the type ")
                                + " || lower(" + TYPE + ") || '.') END"));
        return switch (Transforms.kindOf(transform)) {
            case TRUNCATE -> "cast_to_type(" + result + ", " + ARGUMENT + ")";
            case DAY -> Sql.fromPlain(Types.DATE, result);
            default -> Sql.cast(result, Types.INT);
        };
    }

    private static String isOf(Type source) {
        return switch (source.kind()) {
            case LONG -> TYPE + " IN ('TINYINT', 'SMALLINT', 'INTEGER', 'BIGINT')";
            case DECIMAL -> TYPE + " LIKE 'DECIMAL(%)'";
            default -> TYPE + " = typeof(" + Sql.literal(source, null) + ")";
        };
    }

    /** A truncated value comes as text, the one type that all branches can share. */
    private static String apply(Transform transform, Type source) {
        String text = Sql.cast(ARGUMENT, Types.STRING);
        String key = TransformSql.sortKey(
                transform, source, source.kind() == Type.Kind.DECIMAL ? ARGUMENT : Sql.cast(ARGUMENT, source));
        if (Transforms.kindOf(transform) != Transforms.Kind.TRUNCATE) {
            return key;
        }
        return switch (source.kind()) {
            case LONG -> Sql.cast(key + " * " + transform.parameter(), Types.STRING);
            case DECIMAL -> {
                String digits = "lpad(" + Sql.cast("abs(" + key + " * " + transform.parameter() + ")", Types.STRING)
                        + ", 40, '0')";
                String scale = "length(split_part(" + text + ", '.', 2))";
                yield "if(" + key + " < 0, '-', '') || left(" + digits + ", 40 - " + scale + ") || '.' || right("
                        + digits + ", " + scale + ")";
            }
            default -> Sql.cast(key, Types.STRING);
        };
    }
}
