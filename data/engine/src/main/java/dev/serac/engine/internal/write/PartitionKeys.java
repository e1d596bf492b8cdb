package dev.serac.engine.internal.write;

import static java.util.stream.Collectors.joining;

import dev.serac.core.internal.data.WriteSpec;
import dev.serac.engine.internal.Workspace;
import dev.serac.engine.internal.sql.FilterSql;
import dev.serac.engine.internal.sql.Sql;
import dev.serac.engine.internal.sql.TransformSql;
import dev.serac.format.internal.metadata.Partition;
import dev.serac.format.internal.metadata.PartitionLayout;
import dev.serac.format.internal.value.RawText;
import dev.serac.schema.PartitionField;
import dev.serac.schema.Transform;
import dev.serac.schema.Type;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The further columns by which a COPY divides rows, and the partitions that their values stand for. */
record PartitionKeys(Workspace workspace, WriteSpec spec, PartitionLayout layout) {
    private static final String KEY = "serac_partition_";

    PartitionKeys(Workspace workspace, WriteSpec spec) {
        this(workspace, spec, spec.layout());
    }

    boolean isEmpty() {
        return positions().isEmpty();
    }

    /** In brackets. */
    String names() {
        return positions().stream().map(i -> KEY + i).collect(joining(", ", "(", ")"));
    }

    /** For a SELECT from the table's columns. */
    List<String> items(UnaryOperator<String> change) {
        return positions().stream()
                .map(i -> change.apply(keyOf(i)) + " AS " + KEY + i)
                .toList();
    }

    /** That of the file's first row. */
    Partition partitionIn(Path file) {
        Map<String, String> keys = new HashMap<>();
        if (!isEmpty()) {
            try (Workspace helper = workspace.serialHelper()) {
                helper.forEachRow(
                        "SELECT " + String.join(", ", items(key -> "CAST(" + key + " AS VARCHAR)")) + " FROM (FROM "
                                + Sql.readParquet(List.of(file)) + " LIMIT 1)",
                        row -> {
                            for (int i : positions()) {
                                keys.put(KEY + i, row.getString(KEY + i));
                            }
                        });
            }
        }
        return partitionOf(keys);
    }

    /** @param keys as COPY reports them */
    Partition partitionOf(@Nullable Object keys) {
        List<@Nullable Object> values = new ArrayList<>();
        for (int i = 0; i < layout.fields().size(); i++) {
            String key = keys instanceof Map<?, ?> byName ? (String) byName.get(KEY + i) : null;
            values.add(TransformSql.partitionValue(
                    layout.spec().fields().get(i).transform(),
                    layout.sourceTypes().get(i),
                    key));
        }
        return new Partition(spec.specId(), values);
    }

    /** The partition fields that can have a value. */
    private List<Integer> positions() {
        return IntStream.range(0, layout.fields().size())
                .filter(i -> !layout.spec().fields().get(i).transform().equals(Transform.VOID)
                        && layout.sourceTypes().get(i).kind() != Type.Kind.UNKNOWN)
                .boxed()
                .toList();
    }

    private String keyOf(int position) {
        PartitionField field = layout.spec().fields().get(position);
        Type source = layout.sourceTypes().get(position);
        String value = FilterSql.valueOf(spec.columns(), field.sourceId());
        // Other engines partition a string that is not UTF-8 as they show it.
        boolean escaped =
                source.kind() == Type.Kind.STRING && workspace.fallbacks().hasEscapedText();
        return TransformSql.partitionKey(
                field.transform(),
                source,
                escaped
                        ? "regexp_replace(" + value + ", " + Sql.string(RawText.ESCAPES) + ", chr(65533), 'g')"
                        : value);
    }
}
