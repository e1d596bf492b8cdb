package dev.serac.rows.internal.file;

import dev.serac.error.UnsupportedFeatureException;
import dev.serac.format.internal.schema.NameMapping;
import dev.serac.format.internal.schema.Schemas;
import dev.serac.format.internal.value.Values;
import dev.serac.schema.Field;
import dev.serac.schema.Type;
import dev.serac.schema.Types;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A file's own schema as fields. One without an id has {@link #NO_ID}. One whose type Iceberg lacks is unknown, or
 * has a wider type that holds its values, with the foreign type's name as its doc.
 */
public final class StoredFields {
    public static final int NO_ID = -1;

    private StoredFields() {}

    public static Field of(@Nullable Integer id, String name, Type type, boolean required) {
        return new Field(id == null ? NO_ID : id, name, type, required, null, null, null);
    }

    public static Field foreign(@Nullable Integer id, String name, String typeName) {
        return of(id, name, Types.UNKNOWN, false).withDoc(typeName);
    }

    /** The fields as if those of a foreign type had been stored in their wider one. */
    public static List<Field> widened(List<Field> fields) {
        return fields.stream()
                .map(field -> field.type().kind() == Type.Kind.UNKNOWN
                        ? field
                        : of(
                                field.id(),
                                field.name(),
                                field.type().withChildren(widened(field.type().children())),
                                field.required()))
                .toList();
    }

    public static boolean haveIds(List<Field> fields) {
        return Schemas.any(fields, field -> field.id() != NO_ID);
    }

    public static List<Field> mapped(List<Field> fields, NameMapping mapping) {
        return fields.stream()
                .map(field -> {
                    Optional<NameMapping.Entry> entry = mapping.find(field.name());
                    NameMapping inner = entry.map(NameMapping.Entry::children).orElse(NameMapping.NONE);
                    return field.withId(entry.map(NameMapping.Entry::fieldId).orElse(NO_ID))
                            .withType(field.type()
                                    .withChildren(mapped(field.type().children(), inner)));
                })
                .toList();
    }

    /** The place of the field with an id, or -1. */
    public static int indexOf(List<Field> fields, int id) {
        for (int i = 0; i < fields.size(); i++) {
            if (fields.get(i).id() == id) {
                return i;
            }
        }
        return -1;
    }

    public static void requireKnownType(Field stored, String location) {
        if (stored.doc() != null) {
            throw new UnsupportedFeatureException("The column '" + stored.name() + "' of " + location + " has the type "
                    + stored.doc() + ", which Iceberg lacks. Rewrite the file with another type.");
        }
    }

    /** A count of some unit of time, given by how many make a second, in the unit of a time or timestamp type. */
    public static long inUnitOf(Type type, long ticks, long perSecond) {
        long wanted = Values.isNanos(type) ? 1_000_000_000 : 1_000_000;
        return wanted >= perSecond
                ? Math.multiplyExact(ticks, wanted / perSecond)
                : Math.floorDiv(ticks, perSecond / wanted);
    }

    /** Seconds and nanoseconds since 1970 in the unit of a timestamp type. */
    public static long timestamp(Type type, long seconds, long nanos) {
        long second = inUnitOf(type, 1, 1);
        long fraction = inUnitOf(type, nanos, 1_000_000_000);
        // The earliest timestamp fits a long, but the start of its second does not.
        return seconds < 0
                ? Math.addExact(Math.multiplyExact(seconds + 1, second), fraction - second)
                : Math.addExact(Math.multiplyExact(seconds, second), fraction);
    }

    public static Type timestampType(boolean zoned, boolean nanos) {
        if (nanos) {
            return zoned ? Types.TIMESTAMPTZ_NS : Types.TIMESTAMP_NS;
        }
        return zoned ? Types.TIMESTAMPTZ : Types.TIMESTAMP;
    }
}
