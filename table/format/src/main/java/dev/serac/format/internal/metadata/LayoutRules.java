package dev.serac.format.internal.metadata;

import dev.serac.error.InvalidInputException;
import dev.serac.format.internal.schema.FieldPath;
import dev.serac.format.internal.schema.Transforms;
import dev.serac.schema.PartitionField;
import dev.serac.schema.PartitionSpec;
import dev.serac.schema.Transform;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** What the spec demands of partition specs and sort orders that are to be committed. */
final class LayoutRules {
    private LayoutRules() {}

    /** A field with no id continues an earlier one of the same source and transform, or else takes the next id. */
    static PartitionSpec withFieldIds(PartitionSpec spec, Collection<PartitionSpec> earlier, int lastId) {
        int highest = spec.fields().stream().mapToInt(PartitionField::id).reduce(lastId, Math::max);
        List<PartitionField> fields = new ArrayList<>();
        Set<Integer> ids = new HashSet<>();
        Set<String> names = new HashSet<>();
        for (PartitionField field : spec.fields()) {
            int id = field.id();
            if (id == Update.UNASSIGNED) {
                id = earlier.stream()
                        .flatMap(old -> old.fields().stream())
                        .filter(old -> old.sourceIds().equals(field.sourceIds())
                                && old.transform().equals(field.transform()))
                        .map(PartitionField::id)
                        .findFirst()
                        .orElse(highest + 1);
                highest = Math.max(highest, id);
            }
            if (field.name().isEmpty() || !ids.add(id) || !names.add(field.name())) {
                throw new InvalidInputException(
                        "The partition field '" + field.name() + "' needs a name and an id of its own.");
            }
            fields.add(new PartitionField(field.sourceIds(), id, field.name(), field.transform()));
        }
        return new PartitionSpec(spec.id(), fields);
    }

    static void checkSources(TableMetadata metadata) {
        metadata.spec()
                .fields()
                .forEach(field -> checkSource(
                        metadata, field.sourceIds(), field.transform(), "partition field '" + field.name() + "'"));
        metadata.sortOrder()
                .fields()
                .forEach(field -> checkSource(metadata, field.sourceIds(), field.transform(), "sort order"));
    }

    private static void checkSource(TableMetadata metadata, List<Integer> sourceIds, Transform transform, String user) {
        Transforms.Kind kind = Transforms.kindOf(transform);
        for (int id : kind == Transforms.Kind.VOID ? List.<Integer>of() : sourceIds) {
            FieldPath source = FieldPath.find(metadata.schema().columns(), id)
                    .orElseThrow(() -> new InvalidInputException("The table's " + user + " needs the column '"
                            + metadata.findField(id).map(FieldPath::dotted).orElse("#" + id)
                            + "'. Change that first."));
            if (source.isRepeated()
                    || (kind != Transforms.Kind.UNKNOWN
                            && !Transforms.accepts(transform, source.leaf().type()))) {
                throw new InvalidInputException("The " + user + " cannot apply " + transform + " to the column '"
                        + source.dotted() + "' of type " + source.leaf().type()
                        + (source.isRepeated() ? ", which is in a list or map." : "."));
            }
        }
    }
}
