package dev.serac.format.internal.manifest;

import dev.serac.format.internal.metadata.Partition;
import dev.serac.format.internal.metadata.PartitionLayout;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.schema.Field;
import dev.serac.schema.PartitionField;
import dev.serac.schema.Transform;
import dev.serac.schema.Type;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The partition fields of all of a table's specs as one struct, as metadata tables and {@code _partition} show them. */
public final class UnifiedPartition {
    private final TableMetadata table;
    private final List<Field> fields;

    public UnifiedPartition(TableMetadata table) {
        this.table = table;
        Map<Integer, Field> byId = new TreeMap<>();
        for (int specId : new TreeSet<>(table.specs().keySet())) {
            PartitionLayout layout = table.layout(specId);
            for (int i = 0; i < layout.fields().size(); i++) {
                Field field = layout.fields().get(i);
                PartitionField definition = layout.spec().fields().get(i);
                if (field.type().kind() != Type.Kind.UNKNOWN
                        && table.schema().field(definition.sourceId()).isPresent()) {
                    // The newest name wins, but a field that version 1 dropped by making it void keeps its type.
                    byId.merge(
                            field.id(),
                            field,
                            (older, newer) -> definition.transform().equals(Transform.VOID)
                                    ? older.withName(newer.name())
                                    : newer);
                }
            }
        }
        Set<String> names = new HashSet<>();
        this.fields = byId.values().stream()
                .map(field -> names.add(field.name().toLowerCase(Locale.ROOT))
                        ? field
                        : field.withName(field.name() + "_" + field.id()))
                .toList();
    }

    public Type.Struct type() {
        return new Type.Struct(fields);
    }

    public boolean isEmpty() {
        return fields.isEmpty();
    }

    /** The values of a partition, with null for the fields of other specs. */
    public List<@Nullable Object> valuesOf(Partition partition) {
        List<Integer> ids = table.spec(partition.specId()).fields().stream()
                .map(PartitionField::id)
                .toList();
        List<@Nullable Object> values = new ArrayList<>();
        fields.forEach(field -> values.add(ids.contains(field.id()) ? partition.get(ids.indexOf(field.id())) : null));
        return values;
    }
}
