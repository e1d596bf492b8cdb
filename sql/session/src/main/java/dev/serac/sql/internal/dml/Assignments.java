package dev.serac.sql.internal.dml;

import dev.serac.engine.internal.sql.NestedSql;
import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import dev.serac.format.internal.schema.FieldPath;
import dev.serac.format.internal.schema.Schemas;
import dev.serac.schema.Field;
import dev.serac.sql.internal.syntax.Cursor;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * The SET list of an update.
 *
 * @param targets dotted names, which may lead into structs
 */
record Assignments(List<List<String>> targets, List<Cursor> values) {
    static Assignments parse(Cursor in) {
        List<Cursor> values = new ArrayList<>();
        List<List<String>> targets = in.separated(assignment -> {
            List<String> target = assignment.dottedName();
            assignment.expect("=");
            values.add(assignment.until(",", "WHERE", "WHEN"));
            return target;
        });
        return new Assignments(targets, values);
    }

    /** The fields that are set. A name may start with the table's alias. */
    List<FieldPath> resolve(List<Field> columns, String alias) {
        List<FieldPath> paths = new ArrayList<>();
        for (List<String> target : targets) {
            String unqualified = String.join(".", target.subList(1, target.size()));
            boolean qualified = target.size() > 1
                    && target.get(0).equalsIgnoreCase(alias)
                    && FieldPath.find(columns, unqualified).isPresent();
            FieldPath path = FieldPath.require(columns, qualified ? unqualified : String.join(".", target));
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

    /** A field's value after the update, from its old one and the new values by field id. */
    static String updated(String old, Field field, Map<Integer, String> newValues) {
        List<Field> children = field.type().children();
        if (newValues.containsKey(field.id()) || !Schemas.any(children, child -> newValues.containsKey(child.id()))) {
            return newValues.getOrDefault(field.id(), old);
        }
        return NestedSql.pack(
                children.stream().map(Field::name).toList(),
                IntStream.range(0, children.size())
                        .mapToObj(i -> updated(NestedSql.field(old, i), children.get(i), newValues))
                        .toList());
    }
}
