package dev.serac.rows.internal;

import static java.util.Objects.requireNonNull;

import dev.serac.error.DamagedFileException;
import dev.serac.error.InvalidInputException;
import dev.serac.error.UnsupportedFeatureException;
import dev.serac.format.internal.expr.Condition;
import dev.serac.format.internal.expr.Expr;
import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.schema.FieldPath;
import dev.serac.format.internal.value.BoundingBox;
import dev.serac.format.internal.value.Bytes;
import dev.serac.rows.internal.file.ShapeExtent;
import dev.serac.schema.Field;
import dev.serac.schema.Type;
import dev.serac.schema.Types;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The columns to read from a file: those that were asked for, then one for each field that a filter or a delete tests. */
final class ScanColumns {
    private final TableMetadata table;
    private final List<Field> fields;

    ScanColumns(TableMetadata table, List<Field> requested) {
        this.table = table;
        this.fields = new ArrayList<>(requested);
    }

    List<Field> fields() {
        return fields;
    }

    /** A test of whether a row passes. Parts that could not be translated pass every row. */
    Predicate<List<?>> filter(Expr filter) {
        IdentityHashMap<Condition, Function<List<?>, @Nullable Object>> operands = new IdentityHashMap<>();
        filter.conditions().forEach(condition -> {
            Field field = condition.field();
            List<Field> parents = table.findField(field.id())
                    .or(() -> FieldPath.find(fields, field.id()))
                    .map(FieldPath::parents)
                    .orElse(List.of());
            operands.put(condition, operand(parents, field));
        });
        return row -> filter.mightMatch(condition ->
                passes(condition, requireNonNull(operands.get(condition)).apply(row)));
    }

    /** What gives a row's key for an equality delete file. Its fields may have been dropped since. */
    Function<List<?>, List<@Nullable Object>> key(ContentFile delete) {
        if (delete.scope().equalityIds().isEmpty()) {
            throw new DamagedFileException(delete.path(), "its manifest entry names no key fields");
        }
        List<Function<List<?>, @Nullable Object>> parts = new ArrayList<>();
        for (int id : delete.scope().equalityIds()) {
            FieldPath path = table.findField(id)
                    .orElseThrow(() -> new DamagedFileException(
                            delete.path(), "no schema of the table has its key field with the id " + id));
            parts.add(operand(path.parents(), path.leaf()));
        }
        return row -> {
            List<@Nullable Object> key = new ArrayList<>(parts.size());
            parts.forEach(part -> key.add(part.apply(row)));
            return key;
        };
    }

    private Function<List<?>, @Nullable Object> operand(List<Field> parents, Field leaf) {
        Field column = leaf.withRequired(false);
        for (int i = parents.size() - 1; i >= 0; i--) {
            if (parents.get(i).type().kind() != Type.Kind.STRUCT) {
                throw new UnsupportedFeatureException(
                        "'" + leaf.name() + "' lies in a list or map, so it cannot be a filter's or a delete's field.");
            }
            column = parents.get(i).withRequired(false).withType(Types.struct(column));
        }
        if (!fields.contains(column)) {
            fields.add(column);
        }
        int position = fields.indexOf(column);
        return row -> {
            Object value = row.get(position);
            for (int depth = 0; depth < parents.size() && value != null; depth++) {
                value = ((List<?>) value).get(0);
            }
            return value;
        };
    }

    private static boolean passes(Condition condition, @Nullable Object value) {
        if (condition.op() != Condition.Op.INTERSECTS || value == null) {
            return condition.test(value);
        }
        try {
            return new ShapeExtent(condition.field().type()).add((Bytes) value).mightIntersect((BoundingBox)
                    condition.value());
        } catch (IllegalArgumentException e) {
            throw new InvalidInputException(
                    "A value of '" + condition.field().name() + "' is not valid WKB: " + e.getMessage() + ".", e);
        }
    }
}
