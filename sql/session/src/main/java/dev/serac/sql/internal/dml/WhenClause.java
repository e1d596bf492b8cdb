package dev.serac.sql.internal.dml;

import dev.serac.dialect.internal.parse.ExpressionParser;
import dev.serac.dialect.internal.syntax.Cursor;
import dev.serac.dialect.internal.tree.Expression;
import dev.serac.dialect.internal.tree.Position;
import dev.serac.engine.internal.change.RowChange.Action;
import dev.serac.engine.internal.change.RowChange.Assignment;
import dev.serac.engine.internal.change.RowChange.When;
import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import dev.serac.error.NotFoundException;
import dev.serac.format.internal.schema.FieldPath;
import dev.serac.format.internal.value.Names;
import dev.serac.schema.Field;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One WHEN clause of a MERGE, or what a DELETE or UPDATE does to its rows.
 *
 * @param targets dotted names, which may lead into structs
 * @param values null for a DELETE, and for a star
 */
record WhenClause(
        When when,
        @Nullable Expression condition,
        Action action,
        List<List<String>> targets,
        @Nullable List<Expression> values) {
    /** From after the word WHEN. */
    static WhenClause parse(Cursor in) {
        When when = in.accept("NOT", "MATCHED", "BY", "SOURCE")
                ? When.NOT_MATCHED_BY_SOURCE
                : in.accept("NOT", "MATCHED", "BY", "TARGET") || in.accept("NOT", "MATCHED")
                        ? When.NOT_MATCHED
                        : When.MATCHED;
        if (when == When.MATCHED) {
            in.expect("MATCHED");
        }
        Expression condition = in.accept("AND") ? ExpressionParser.parse(in) : null;
        in.expect("THEN");
        if (when == When.NOT_MATCHED) {
            in.expect("INSERT");
            if (in.accept("*")) {
                return new WhenClause(when, condition, Action.INSERT, List.of(), null);
            }
            List<List<String>> columns =
                    in.peek().isParentheses() ? in.listInParentheses(Cursor::dottedName) : List.of();
            in.expect("VALUES");
            return new WhenClause(
                    when, condition, Action.INSERT, columns, in.listInParentheses(ExpressionParser::parse));
        }
        if (in.accept("DELETE")) {
            return new WhenClause(when, condition, Action.DELETE, List.of(), null);
        }
        in.expect("UPDATE", "SET");
        return when == When.MATCHED && in.accept("*")
                ? new WhenClause(when, condition, Action.REPLACE, List.of(), null)
                : update(when, condition, in);
    }

    /** From after the word SET. */
    static WhenClause update(When when, @Nullable Expression condition, Cursor in) {
        List<Expression> values = new ArrayList<>();
        List<List<String>> targets = in.separated(assignment -> {
            List<String> target = assignment.dottedName();
            assignment.expect("=");
            values.add(ExpressionParser.parse(assignment));
            return target;
        });
        return new WhenClause(when, condition, Action.UPDATE, targets, values);
    }

    List<Assignment> assignments(RowChangePlanner planner) {
        List<Field> columns = planner.columns();
        if (action == Action.DELETE) {
            return List.of();
        }
        List<FieldPath> fields = values == null
                ? NewRows.paths(columns)
                : action == Action.UPDATE
                        ? updated(columns, planner.qualifier())
                        : inserted(columns, planner.qualifier(), values.size());
        return planner.assign(
                values == null ? When.NOT_MATCHED : when,
                fields,
                values == null ? star(columns, planner.sourceColumns()) : values);
    }

    /** The fields that are set. */
    private List<FieldPath> updated(List<Field> columns, List<String> qualifier) {
        List<FieldPath> paths = new ArrayList<>();
        for (List<String> target : targets) {
            FieldPath path = FieldPath.require(columns, unqualified(target, columns, qualifier));
            if (path.isRepeated()) {
                throw new InvalidInputException(
                        "'" + path.dotted() + "' lies in a list or map. Set the whole column instead.");
            }
            if (paths.stream()
                    .anyMatch(other -> other.fields().contains(path.leaf())
                            || path.fields().contains(other.leaf()))) {
                throw new InvalidInputException(
                        ErrorCode.DATATYPE_MISMATCH,
                        "'" + path.dotted() + "' is set twice, or together with a part or the whole of it.");
            }
            paths.add(path);
        }
        return paths;
    }

    /** The columns that an insert fills: all, when it names none. */
    private List<FieldPath> inserted(List<Field> columns, List<String> qualifier, int count) {
        List<String> names = targets.stream()
                .map(target -> unqualified(target, columns, qualifier))
                .toList();
        List<Field> given = names.isEmpty() ? columns : NewRows.named(columns, names);
        NewRows.requireCount(count, given);
        NewRows.requireDefaults(given, columns, ErrorCode.DATATYPE_MISMATCH);
        return NewRows.paths(given);
    }

    /** A name may start with the table's alias, or with the last parts of its name. */
    static String unqualified(List<String> target, List<Field> columns, List<String> qualifier) {
        for (int length = Math.min(qualifier.size(), target.size() - 1); length > 0; length--) {
            String rest = String.join(".", target.subList(length, target.size()));
            if (String.join(".", target.subList(0, length))
                            .equalsIgnoreCase(
                                    String.join(".", qualifier.subList(qualifier.size() - length, qualifier.size())))
                    && FieldPath.find(columns, rest).isPresent()) {
                return rest;
            }
        }
        return String.join(".", target);
    }

    /** Each column comes from the source's of its name. */
    private static List<Expression> star(List<Field> columns, List<String> source) {
        return columns.stream()
                .<Expression>map(column -> new Expression.Name(
                        Position.NONE,
                        List.of(Names.match(column.name(), source)
                                .orElseThrow(() -> new NotFoundException(
                                        ErrorCode.UNRESOLVED_COLUMN,
                                        "A star needs every column of the table in the source, which has no '"
                                                + column.name() + "'. Add it, or list the columns.")))))
                .toList();
    }
}
