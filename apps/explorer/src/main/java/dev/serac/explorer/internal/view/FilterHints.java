package dev.serac.explorer.internal.view;

import dev.serac.core.internal.scan.Manifests;
import dev.serac.core.internal.scan.Scan;
import dev.serac.dialect.internal.syntax.SqlText;
import dev.serac.format.internal.json.Json;
import dev.serac.format.internal.metrics.Metrics;
import dev.serac.format.internal.value.Values;
import dev.serac.schema.Field;
import dev.serac.schema.PartitionField;
import dev.serac.schema.Type;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Filters to try on a table, made from the bounds of one of its files. */
public final class FilterHints {
    private static final int MOST = 4;
    private static final Set<Type.Kind> NUMBERS = Set.of(Type.Kind.INT, Type.Kind.LONG, Type.Kind.DECIMAL);
    private static final Set<Type.Kind> QUOTED =
            Set.of(Type.Kind.STRING, Type.Kind.DATE, Type.Kind.TIMESTAMP, Type.Kind.TIMESTAMPTZ);

    private FilterHints() {}

    public static Map<String, @Nullable Object> of(OpenTable table, Scan scan) {
        Manifests manifests = table.manifests();
        Set<Integer> partitioned = table.metadata().specs().values().stream()
                .flatMap(spec -> spec.fields().stream())
                .map(PartitionField::sourceId)
                .collect(Collectors.toSet());
        List<String> filters = manifests.of(scan.snapshot()).stream()
                .filter(manifest -> !manifest.holdsDeletes() && manifest.mayHaveLiveFiles())
                .limit(1)
                .flatMap(manifest -> manifests.liveEntries(manifest).stream().limit(1))
                .flatMap(entry -> scan.schema().columns().stream()
                        .sorted(Comparator.comparing(column -> !partitioned.contains(column.id())))
                        .flatMap(column -> hint(column, entry.file().metrics()).stream()))
                .limit(MOST)
                .toList();
        return Json.object("filters", filters);
    }

    private static Optional<String> hint(Field column, Metrics metrics) {
        Type type = column.type();
        return Optional.ofNullable(Texts.bound(type, metrics.lowerBounds().get(column.id())))
                .filter(value -> NUMBERS.contains(type.kind()) || QUOTED.contains(type.kind()))
                .map(value -> SqlText.name(column.name())
                        + (Values.isTimestamp(type) ? " >= " : " = ")
                        + (NUMBERS.contains(type.kind()) ? value : SqlText.string(value)));
    }
}
