package dev.serac.format.internal.schema;

import dev.serac.schema.Field;
import dev.serac.schema.Type;
import dev.serac.schema.Types;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.IntSupplier;
import java.util.function.Predicate;

/** Operations on whole field trees. */
public final class Schemas {
    public static final String FILLER = "_serac_filler";

    private static final int HIGHEST_FILLER_ID = 2_000_000_000;

    private Schemas() {}

    /** Gives every field a new id, level by level as other engines do. */
    public static List<Field> assignIds(List<Field> fields, IntSupplier nextId) {
        List<Field> numbered = new ArrayList<>();
        fields.forEach(field -> numbered.add(field.withId(nextId.getAsInt())));
        numbered.replaceAll(field ->
                field.withType(field.type().withChildren(assignIds(field.type().children(), nextId))));
        return numbered;
    }

    public static int highestId(List<Field> fields) {
        return fields.stream()
                .mapToInt(field -> Math.max(field.id(), highestId(field.type().children())))
                .max()
                .orElse(0);
    }

    /** Whether a field at any depth passes the test. */
    public static boolean any(List<Field> fields, Predicate<Field> test) {
        return fields.stream()
                .anyMatch(field -> test.test(field) || any(field.type().children(), test));
    }

    public static boolean hasVariant(List<Field> fields) {
        return any(fields, field -> field.type().kind() == Type.Kind.VARIANT);
    }

    /** Only the given fields, with the structs that lead to them. */
    public static List<Field> select(List<Field> fields, Collection<Integer> ids) {
        List<Field> kept = new ArrayList<>();
        for (Field field : fields) {
            if (ids.contains(field.id())) {
                kept.add(field);
            } else if (field.type() instanceof Type.Struct struct
                    && any(struct.fields(), child -> ids.contains(child.id()))) {
                kept.add(field.withType(new Type.Struct(select(struct.fields(), ids))));
            }
        }
        return kept;
    }

    /** The fields without those of type unknown, which data files never hold. */
    public static List<Field> stored(List<Field> fields) {
        return fields.stream()
                .filter(field -> field.type().kind() != Type.Kind.UNKNOWN)
                .map(Schemas::stored)
                .toList();
    }

    public static boolean isEmptyStruct(Type type) {
        return type.kind() == Type.Kind.STRUCT && type.children().isEmpty();
    }

    /**
     * Parquet has no group without fields, so an empty struct is stored with one that is always null. No table reaches its id,
     * and readers pass over it as they do a dropped field.
     */
    public static Field fillerOf(Field emptyStruct) {
        return Field.optional(FILLER, Types.BOOLEAN).withId(HIGHEST_FILLER_ID - emptyStruct.id());
    }

    private static Field stored(Field field) {
        if (isEmptyStruct(field.type())) {
            return field.withType(new Type.Struct(List.of(fillerOf(field))));
        }
        List<Field> children = field.type().children();
        return field.withType(field.type()
                .withChildren(
                        field.type().kind() == Type.Kind.STRUCT
                                ? stored(children)
                                : children.stream().map(Schemas::stored).toList()));
    }

    /** Whether the spec lets a column of one type become the other without rewriting data. */
    public static boolean canPromote(Type from, Type to, int formatVersion) {
        return switch (from.kind()) {
            case UNKNOWN -> true;
            case INT -> to.kind() == Type.Kind.LONG;
            case FLOAT -> to.kind() == Type.Kind.DOUBLE;
            case DATE ->
                formatVersion >= 3 && (to.kind() == Type.Kind.TIMESTAMP || to.kind() == Type.Kind.TIMESTAMP_NS);
            case DECIMAL ->
                from instanceof Type.Decimal old
                        && to instanceof Type.Decimal wider
                        && wider.scale() == old.scale()
                        && wider.precision() > old.precision();
            default -> false;
        };
    }
}
