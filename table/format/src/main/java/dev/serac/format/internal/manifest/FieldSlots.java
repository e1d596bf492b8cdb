package dev.serac.format.internal.manifest;

import dev.serac.error.DamagedFileException;
import dev.serac.format.internal.avro.AvroType;
import dev.serac.format.internal.schema.FieldPath;
import dev.serac.schema.Field;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The values of one Avro record of a manifest or manifest list, by field id. It is reused from record to record. */
final class FieldSlots {
    private static final int HIGHEST_ID = 520;

    private final @Nullable Object[] values = new Object[HIGHEST_ID + 1];
    private final List<Field> expected;
    private final String location;

    FieldSlots(List<Field> expected, String location) {
        this.expected = expected;
        this.location = location;
    }

    /** The ids of a record's members. Names serve where a writer left the ids out. */
    int[] idsOf(AvroType record) {
        return record.members().stream()
                .mapToInt(member -> member.fieldId() >= 0
                        ? member.fieldId()
                        : FieldPath.all(expected).stream()
                                .map(FieldPath::leaf)
                                .filter(field -> field.name().equals(member.name()))
                                .mapToInt(Field::id)
                                .findFirst()
                                .orElse(-1))
                .toArray();
    }

    void set(int id, @Nullable Object value) {
        if (id >= 0 && id <= HIGHEST_ID) {
            values[id] = value;
        }
    }

    @Nullable
    Object optional(int id) {
        return values[id];
    }

    Object required(int id) {
        Object value = values[id];
        if (value == null) {
            throw damaged(id, "is missing");
        }
        return value;
    }

    long number(int id) {
        return ((Number) required(id)).longValue();
    }

    long number(int id, long otherwise) {
        return values[id] == null ? otherwise : number(id);
    }

    @Nullable
    Long optionalNumber(int id) {
        return values[id] == null ? null : number(id);
    }

    List<?> list(int id) {
        List<?> elements = values[id] instanceof List<?> list ? list : List.of();
        for (Object element : elements) {
            if (element == null) {
                throw damaged(id, "has a null element");
            }
        }
        return elements;
    }

    <T> T choice(int id, T[] choices) {
        long index = number(id);
        if (index < 0 || index >= choices.length) {
            throw damaged(id, "has the unknown value " + index);
        }
        return choices[(int) index];
    }

    DamagedFileException damaged(int id, String problem) {
        return new DamagedFileException(
                location, "the field '" + FieldPath.require(expected, id).leaf().name() + "' " + problem);
    }
}
