package dev.serac.rows.internal.file;

import dev.serac.error.InvalidInputException;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.schema.Schemas;
import dev.serac.format.internal.value.Bytes;
import dev.serac.format.internal.value.RawText;
import dev.serac.format.internal.value.ValueBytes;
import dev.serac.format.internal.value.ValueJson;
import dev.serac.format.internal.value.Values;
import dev.serac.schema.Field;
import dev.serac.schema.Type;
import dev.serac.schema.Types;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Turns a file's rows into rows of wanted fields, by field id. A field may be wanted more than once.
 *
 * @param location the file, for errors
 * @param constants by field id, what stands in for a field that the file lacks, before its initial default does
 * @param decode whether variants become JSON text, and strings that are not UTF-8 become text too
 */
public record Projection(String location, Map<Integer, @Nullable Object> constants, boolean decode) {
    private interface Slot {
        @Nullable
        Object from(List<?> stored);
    }

    /** The stored fields that must be read. */
    public static List<Field> select(List<Field> stored, List<Field> wanted) {
        List<Field> selected = new ArrayList<>();
        for (Field field : stored) {
            List<Type> uses = wanted.stream()
                    .filter(use -> use.id() == field.id())
                    .map(Field::type)
                    .filter(type -> type.kind() != Type.Kind.UNKNOWN)
                    .toList();
            if (!uses.isEmpty()) {
                selected.add(narrowed(field, uses));
            }
        }
        return selected;
    }

    /** With no uses, the least that shows whether the field is null and how many entries it has. */
    private static Field narrowed(Field stored, List<Type> uses) {
        Type type = stored.type();
        if (Values.isTimestamp(type)) {
            // Microseconds reach further than nanoseconds, so they are the safe unit for a value that nobody wants.
            return stored.withType(
                    uses.stream().filter(Values::isTimestamp).findFirst().orElse(Types.TIMESTAMP));
        }
        List<Type> alike =
                uses.stream().filter(use -> use.kind() == type.kind()).toList();
        List<Field> children = new ArrayList<>();
        if (type.kind() == Type.Kind.STRUCT) {
            children.addAll(select(
                    type.children(),
                    alike.stream().flatMap(use -> use.children().stream()).toList()));
            if (children.isEmpty() && !type.children().isEmpty()) {
                children.add(narrowed(type.children().get(0), List.of()));
            }
        } else {
            for (Field child : type.children()) {
                int position = children.size();
                children.add(narrowed(
                        child,
                        alike.stream()
                                .map(use -> use.children().get(position).type())
                                .toList()));
            }
        }
        return stored.withType(type.withChildren(children));
    }

    /** From rows of the selected fields to new, changeable rows of the wanted ones. */
    public Function<List<?>, List<@Nullable Object>> rows(List<Field> selected, List<Field> wanted) {
        Slot[] slots = wanted.stream().map(field -> slot(selected, field)).toArray(Slot[]::new);
        return stored -> {
            @Nullable Object[] row = new Object[slots.length];
            for (int i = 0; i < slots.length; i++) {
                row[i] = slots[i].from(stored);
            }
            return Arrays.asList(row);
        };
    }

    private Slot slot(List<Field> selected, Field wanted) {
        int position = StoredFields.indexOf(selected, wanted.id());
        if (position < 0) {
            Object value = absent(wanted);
            return stored -> value;
        }
        UnaryOperator<@Nullable Object> conversion = nullSafe(selected.get(position), wanted);
        return stored -> conversion.apply(stored.get(position));
    }

    private @Nullable Object absent(Field field) {
        Object constant = constants.get(field.id());
        if (constant != null) {
            // A partition value has the column's newest type, and an old snapshot may want the narrower one.
            return switch (field.type().kind()) {
                case INT -> Integer.valueOf(((Number) constant).intValue());
                case FLOAT -> Float.valueOf(((Number) constant).floatValue());
                default -> Values.promote(field.type(), constant);
            };
        }
        if (constants.containsKey(field.id())) {
            return null;
        }
        if (field.type() instanceof Type.Struct struct
                && Schemas.any(struct.fields(), child -> constants.get(child.id()) != null)) {
            return struct.fields().stream().map(this::absent).toList();
        }
        if (field.required() && field.initialDefault() == null) {
            throw new InvalidInputException(location + " lacks the required column '" + field.name()
                    + "', which has no default. Make the column optional to read it.");
        }
        return ValueJson.initialDefault(field);
    }

    private UnaryOperator<@Nullable Object> nullSafe(Field stored, Field wanted) {
        if (wanted.type().kind() == Type.Kind.UNKNOWN) {
            return value -> null;
        }
        StoredFields.requireKnownType(stored, location);
        if (stored.type().kind() == Type.Kind.UNKNOWN) {
            return value -> null;
        }
        UnaryOperator<Object> conversion =
                stored.type().isNested() ? nested(stored.type(), wanted.type()) : leaf(stored.type(), wanted.type());
        if (conversion == null) {
            throw new InvalidInputException(
                    "The column '" + stored.name() + "' of " + location + " has the type " + stored.type()
                            + ", which cannot be read as the " + wanted.type() + " of '" + wanted.name() + "'.");
        }
        return value -> value == null ? null : conversion.apply(value);
    }

    private @Nullable UnaryOperator<Object> nested(Type from, Type to) {
        if (from.kind() != to.kind()) {
            return null;
        }
        if (from.kind() == Type.Kind.STRUCT) {
            Function<List<?>, List<@Nullable Object>> struct = rows(from.children(), to.children());
            return value -> struct.apply((List<?>) value);
        }
        UnaryOperator<@Nullable Object> first =
                nullSafe(from.children().get(0), to.children().get(0));
        if (from.kind() == Type.Kind.LIST) {
            return value -> {
                List<@Nullable Object> list = new ArrayList<>(((List<?>) value).size());
                ((List<?>) value).forEach(element -> list.add(first.apply(element)));
                return list;
            };
        }
        UnaryOperator<@Nullable Object> second =
                nullSafe(from.children().get(1), to.children().get(1));
        return value -> {
            Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
            ((Map<?, ?>) value).forEach((key, entry) -> map.put(first.apply(key), second.apply(entry)));
            return map;
        };
    }

    private @Nullable UnaryOperator<Object> leaf(Type from, Type to) {
        if (from instanceof Type.Decimal stored && to instanceof Type.Decimal wanted) {
            return stored.scale() == wanted.scale() && stored.precision() <= wanted.precision() ? value -> value : null;
        }
        if (from.kind() == Type.Kind.STRING && to.kind() == Type.Kind.STRING && decode) {
            return RawText::shown;
        }
        if (from.kind() == to.kind()) {
            return to.kind() == Type.Kind.VARIANT && decode
                    ? value -> ((EncodedVariant) value).toJson()
                    : value -> value;
        }
        if (Schemas.canPromote(from, to, TableMetadata.NEWEST_FORMAT_VERSION)) {
            return value -> Values.promote(to, value);
        }
        // Imported files often lack the annotation that says what a number or some bytes mean.
        if ((from.kind() == Type.Kind.LONG && (to.kind() == Type.Kind.TIME || Values.isTimestamp(to)))
                || (from.kind() == Type.Kind.INT && to.kind() == Type.Kind.DATE)) {
            return value -> value;
        }
        if (!isBytes(from) || !isBytes(to)) {
            return null;
        }
        return switch (to.kind()) {
            case STRING ->
                from.kind() != Type.Kind.BINARY
                        ? null
                        : decode ? RawText::shown : value -> RawText.of(((Bytes) value).array());
            case UUID ->
                from.kind() == Type.Kind.STRING
                        ? value -> UUID.fromString((String) value)
                        : value -> uuid(((Bytes) value).array());
            default -> value -> value instanceof Bytes ? value : Bytes.wrap(ValueBytes.encode(value));
        };
    }

    public static UUID uuid(byte[] bytes) {
        if (ValueBytes.decode(Types.UUID, bytes) instanceof UUID id) {
            return id;
        }
        throw new IllegalArgumentException("a UUID has " + bytes.length + " bytes");
    }

    private static boolean isBytes(Type type) {
        return switch (type.kind()) {
            case STRING, UUID, FIXED, BINARY, GEOMETRY, GEOGRAPHY -> true;
            default -> false;
        };
    }
}
