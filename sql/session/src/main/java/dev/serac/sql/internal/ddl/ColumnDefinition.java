package dev.serac.sql.internal.ddl;

import dev.serac.dialect.internal.syntax.Cursor;
import dev.serac.dialect.internal.syntax.TypeSyntax;
import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import dev.serac.format.internal.value.JavaValues;
import dev.serac.schema.Field;
import dev.serac.schema.Type;
import dev.serac.sql.internal.Execution;
import dev.serac.sql.internal.query.Constants;
import dev.serac.sql.internal.query.Queries;
import org.jspecify.annotations.Nullable;

/** A column as CREATE TABLE and ADD COLUMN give it. Its default is evaluated when the statement runs. */
record ColumnDefinition(Field field, @Nullable Cursor defaultValue) {
    /** From after the column's name. */
    static ColumnDefinition parse(String name, Cursor in) {
        Field field = Field.optional(name, TypeSyntax.parse(in));
        Cursor defaultValue = null;
        while (true) {
            if (in.accept("NOT", "NULL")) {
                field = field.withRequired(true);
            } else if (in.accept("COMMENT")) {
                field = field.withDoc(in.string());
            } else if (in.accept("DEFAULT")) {
                defaultValue = Queries.expressionTokens(in);
            } else if (!in.accept("NULL")) {
                return new ColumnDefinition(field, defaultValue);
            }
        }
    }

    Field evaluate(Execution execution) {
        return defaultValue == null
                ? field
                : field.withDefault(JavaValues.toJava(field.type(), constant(execution, defaultValue, field)));
    }

    /** The spec stores a default as one value, so it cannot follow the clock. */
    static @Nullable Object constant(Execution execution, Cursor expression, Field column) {
        if (VaryingValues.isRandom(expression)
                || VaryingValues.usesClockUserOrQuery(expression)
                || execution.session().isFunctionCalledIn(expression)) {
            throw new InvalidInputException(
                    ErrorCode.INVALID_DEFAULT_VALUE,
                    "The default of '" + column.name() + "' must be a constant, since Iceberg stores its value.");
        }
        if (column.type().kind() == Type.Kind.STRUCT && !expression.at("NULL")) {
            throw new InvalidInputException(
                    ErrorCode.INVALID_DEFAULT_VALUE,
                    "The struct '" + column.name()
                            + "' cannot have a default. Give its fields defaults with ADD COLUMN.");
        }
        return Constants.evaluate(execution, expression, column);
    }
}
