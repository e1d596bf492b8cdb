package dev.serac.transfer.internal.value;

import dev.serac.schema.Field;
import dev.serac.schema.Type;
import java.util.List;
import java.util.Map;

/**
 * How values become those of one column, or of a part of one. A whole row has the rule of a struct.
 *
 * @param children one for each child of the field's type
 * @param positions for a struct, the child that each key of the files stands for
 */
public record ColumnRule(Field field, Notation notation, List<ColumnRule> children, Map<String, Integer> positions) {
    public Type type() {
        return field.type();
    }
}
