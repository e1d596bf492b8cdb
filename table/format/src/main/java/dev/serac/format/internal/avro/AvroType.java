package dev.serac.format.internal.avro;

import static java.util.Objects.requireNonNull;

import dev.serac.format.internal.value.Bytes;
import dev.serac.format.internal.value.ValueBytes;
import dev.serac.schema.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A node of the schema in a file's header.
 *
 * @param members a record's fields, a union's branches, or the items of an array or map
 * @param size the length of a fixed
 */
public record AvroType(Kind kind, List<Member> members, int size) {
    /** Avro's types. */
    public enum Kind {
        NULL,
        BOOLEAN,
        INT,
        LONG,
        FLOAT,
        DOUBLE,
        BYTES,
        STRING,
        FIXED,
        ENUM,
        RECORD,
        ARRAY,
        MAP,
        UNION
    }

    /** @param fieldId -1 when there is none */
    public record Member(String name, int fieldId, AvroType type) {}

    static AvroType parse(@Nullable Object json, Map<String, AvroType> named) {
        if (json instanceof List<?> branches) {
            return new AvroType(
                    Kind.UNION,
                    branches.stream()
                            .map(branch -> new Member("", -1, parse(branch, named)))
                            .toList(),
                    0);
        }
        if (!(json instanceof Map<?, ?> object)) {
            String name = String.valueOf(json);
            AvroType earlier = named.get(name.substring(name.lastIndexOf('.') + 1));
            return earlier != null ? earlier : new AvroType(Kind.valueOf(name.toUpperCase(Locale.ROOT)), List.of(), 0);
        }
        AvroType type = switch (String.valueOf(object.get("type"))) {
            case "record" ->
                new AvroType(
                        Kind.RECORD,
                        ((List<?>) requireNonNull(object.get("fields")))
                                .stream()
                                        .map(field -> member((Map<?, ?>) field, named))
                                        .toList(),
                        0);
            case "array" -> new AvroType(Kind.ARRAY, List.of(new Member("", -1, parse(object.get("items"), named))), 0);
            case "map" -> new AvroType(Kind.MAP, List.of(new Member("", -1, parse(object.get("values"), named))), 0);
            case "fixed" -> new AvroType(Kind.FIXED, List.of(), ((Long) requireNonNull(object.get("size"))).intValue());
            default -> parse(object.get("type"), named);
        };
        if (object.get("name") instanceof String name) {
            named.put(name.substring(name.lastIndexOf('.') + 1), type);
        }
        return type;
    }

    private static Member member(Map<?, ?> field, Map<String, AvroType> named) {
        return new Member(
                String.valueOf(field.get("name")),
                field.get("field-id") instanceof Long id ? id.intValue() : -1,
                parse(field.get("type"), named));
    }

    public AvroType items() {
        return members.get(0).type();
    }

    /** The type of the next value: for a union, the branch that the data chooses. */
    public AvroType resolve(AvroInput in) {
        return kind == Kind.UNION ? members.get(in.readInt()).type() : this;
    }

    /** The next value: a number, boolean or text, {@link Bytes}, or a list for a record or an array. */
    public @Nullable Object read(AvroInput in) {
        // The common kinds stand apart, in a method that is small enough to be inlined.
        return kind == Kind.NULL ? null : kind == Kind.LONG ? (Object) in.readLong() : readAny(in);
    }

    private @Nullable Object readAny(AvroInput in) {
        return switch (kind) {
            case NULL -> null;
            case BOOLEAN -> in.readFixed(1)[0] != 0;
            case INT, ENUM -> in.readInt();
            case LONG -> in.readLong();
            case FLOAT -> ValueBytes.decode(Types.FLOAT, in.readFixed(4));
            case DOUBLE -> ValueBytes.decode(Types.DOUBLE, in.readFixed(8));
            case BYTES -> Bytes.wrap(in.readBytes());
            case STRING -> in.readString();
            case FIXED -> Bytes.wrap(in.readFixed(size));
            case UNION -> resolve(in).read(in);
            case RECORD -> {
                List<@Nullable Object> values = new ArrayList<>(members.size());
                members.forEach(member -> values.add(member.type().read(in)));
                yield values;
            }
            case ARRAY, MAP -> {
                List<@Nullable Object> values = new ArrayList<>();
                for (int count = in.readBlockCount(); count > 0; count = in.readBlockCount()) {
                    for (int i = 0; i < count; i++) {
                        if (kind == Kind.MAP) {
                            in.skip(in.readInt());
                        }
                        values.add(items().read(in));
                    }
                }
                yield values;
            }
        };
    }
}
