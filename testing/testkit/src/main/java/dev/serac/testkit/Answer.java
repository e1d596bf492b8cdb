package dev.serac.testkit;

import dev.serac.data.Row;
import dev.serac.format.internal.json.Json;
import dev.serac.format.internal.value.JavaValues;
import dev.serac.schema.Field;
import dev.serac.schema.Type;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** All that a statement gave. */
public record Answer(List<Field> columns, List<Row> rows) {
    /** The values in the forms that every engine can give. */
    public List<List<Object>> plain() {
        return rows.stream()
                .map(row -> IntStream.range(0, columns.size())
                        .mapToObj(i -> plain(columns.get(i).type(), row.get(i)))
                        .toList())
                .toList();
    }

    public List<String> lines() {
        return Answers.lines(plain());
    }

    private static @Nullable Object plain(Type type, @Nullable Object value) {
        if (value == null) {
            return null;
        }
        List<Field> children = type.children();
        Map<Object, Object> object = new LinkedHashMap<>();
        return switch (type.kind()) {
            case BOOLEAN, INT, LONG, FLOAT, DOUBLE, DECIMAL -> value;
            case VARIANT -> Json.parse((String) value, "a variant");
            case LIST ->
                ((List<?>) value)
                        .stream()
                                .map(element -> plain(children.get(0).type(), element))
                                .toList();
            case STRUCT -> {
                for (int i = 0; i < children.size(); i++) {
                    object.put(children.get(i).name(), plain(children.get(i).type(), ((Row) value).get(i)));
                }
                yield object;
            }
            case MAP -> {
                ((Map<?, ?>) value)
                        .forEach((key, entry) -> object.put(
                                plain(children.get(0).type(), key),
                                plain(children.get(1).type(), entry)));
                yield object;
            }
            default -> JavaValues.text(value);
        };
    }
}
