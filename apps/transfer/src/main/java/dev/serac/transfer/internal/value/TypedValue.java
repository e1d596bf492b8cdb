package dev.serac.transfer.internal.value;

import dev.serac.engine.internal.sql.CaseCollisions;
import dev.serac.format.internal.value.RawText;
import dev.serac.format.internal.value.Values;
import dev.serac.schema.Field;
import dev.serac.schema.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** An internal value that is not nested, from a file that has types of its own. */
public record TypedValue(Type type, Object value) {
    /** An internal value of any type, as a value of a row. */
    public static @Nullable Object of(Type type, @Nullable Object value) {
        if (value == null) {
            return null;
        }
        List<Field> children = type.children();
        return switch (type.kind()) {
            case STRING -> value;
            case STRUCT -> members(children, (List<?>) value);
            case LIST ->
                ((List<?>) value)
                        .stream()
                                .map(element -> of(children.get(0).type(), element))
                                .toList();
            case MAP -> {
                NamedValues entries = new NamedValues(new ArrayList<>(), new ArrayList<>());
                ((Map<?, ?>) value).forEach((key, entry) -> {
                    entries.keys().add(JsonValues.text(of(children.get(0).type(), key)));
                    entries.values().add(of(children.get(1).type(), entry));
                });
                yield entries;
            }
            default -> new TypedValue(type, value);
        };
    }

    public static NamedValues members(List<Field> fields, List<?> values) {
        return new NamedValues(
                fields.stream().map(field -> CaseCollisions.plain(field.name())).toList(),
                IntStream.range(0, fields.size())
                        .mapToObj(i -> of(fields.get(i).type(), values.get(i)))
                        .toList());
    }

    String text() {
        if (type.kind() != Type.Kind.VARIANT) {
            return Values.text(type, value);
        }
        return RawText.withVariantNulls((String) value);
    }
}
