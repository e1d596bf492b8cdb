package dev.serac.peer.spark;

import java.time.Instant;
import java.time.ZoneOffset;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;
import scala.jdk.javaapi.CollectionConverters;

/** Turns Spark's values into the JDK types that Serac gives for them. A struct is an entry of its names and its values. */
final class PlainValues {
    private PlainValues() {}

    static List<@Nullable Object> cells(Row row) {
        List<@Nullable Object> cells = new ArrayList<>();
        for (int i = 0; i < row.size(); i++) {
            cells.add(plain(row.get(i)));
        }
        return cells;
    }

    static @Nullable Object plain(@Nullable Object value) {
        if (value == null || value instanceof byte[]) {
            return value;
        }
        if (value instanceof Instant instant) {
            return instant.atOffset(ZoneOffset.UTC);
        }
        if (value instanceof Row row) {
            return new AbstractMap.SimpleImmutableEntry<>(List.of(row.schema().fieldNames()), cells(row));
        }
        if (value instanceof scala.collection.Map<?, ?> map) {
            Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
            CollectionConverters.asJava(map).forEach((key, entry) -> entries.put(plain(key), plain(entry)));
            return entries;
        }
        if (value instanceof scala.collection.Seq<?> list) {
            return CollectionConverters.asJava(list).stream()
                    .map(PlainValues::plain)
                    .toList();
        }
        return value.getClass().getName().startsWith("java.") ? value : value.toString();
    }
}
