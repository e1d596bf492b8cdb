package dev.serac.engine.internal.sql;

import static java.util.stream.Collectors.joining;

import dev.serac.format.internal.expr.Condition;
import dev.serac.format.internal.expr.Expr;
import dev.serac.format.internal.schema.FieldPath;
import dev.serac.schema.Field;
import dev.serac.schema.Type;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/** A bound filter as a SQL condition. */
public final class FilterSql {
    private FilterSql() {}

    /** @param valueOf the SQL for a field's value */
    public static String of(Expr filter, Function<Field, String> valueOf) {
        if (filter instanceof Expr.Junction junction) {
            return junction.parts().stream()
                    .map(part -> of(part, valueOf))
                    .collect(joining(junction.all() ? " AND " : " OR ", "(", ")"));
        }
        if (!(filter instanceof Condition condition)) {
            if (filter.equals(Expr.OPAQUE)) {
                throw new IllegalArgumentException("a filter with untranslated parts cannot be applied to rows");
            }
            return filter.toString();
        }
        String value = valueOf.apply(condition.field());
        String constants = condition.values().stream()
                .map(constant -> Sql.brief(condition.field().type(), constant))
                .collect(joining(", "));
        return switch (condition.op()) {
            case IS_NULL -> value + " IS NULL";
            case NOT_NULL -> value + " IS NOT NULL";
            case LT -> value + " < " + constants;
            case LE -> value + " <= " + constants;
            case GT -> value + " > " + constants;
            case GE -> value + " >= " + constants;
            case IN -> constants.isEmpty() ? "false" : value + " IN (" + constants + ")";
            case NOT_IN -> constants.isEmpty() ? value + " IS NOT NULL" : value + " NOT IN (" + constants + ")";
            case STARTS_WITH -> "starts_with(" + value + ", " + constants + ")";
            case NOT_STARTS_WITH -> "NOT starts_with(" + value + ", " + constants + ")";
            case INTERSECTS, TRANSFORMED -> throw new IllegalArgumentException(condition + " only prunes files");
        };
    }

    /** The value of a field of a relation whose columns have the table's names. */
    public static String valueOf(List<Field> columns, int fieldId) {
        FieldPath path = FieldPath.require(CaseCollisions.apart(columns), fieldId);
        String value = Sql.name(path.root().name());
        for (Field field : path.fields().subList(1, path.fields().size())) {
            value = "struct_extract(" + value + ", " + Sql.string(field.name()) + ")";
        }
        return value;
    }

    /** The function that tests a geometry or geography, as hex WKB, against west, south, east and north. */
    public static String boxFunction(Type.Kind kind) {
        return Sql.JAVA_FUNCTION + kind.name().toLowerCase(Locale.ROOT) + "_box";
    }
}
