package dev.serac.core.internal.commit;

import dev.serac.core.internal.scan.Manifests;
import dev.serac.format.internal.expr.Condition;
import dev.serac.format.internal.expr.ValueRange;
import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.format.internal.manifest.ManifestFile;
import dev.serac.format.internal.metadata.Partition;
import dev.serac.format.internal.value.Values;
import dev.serac.schema.Field;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The partitions of some files, to skip the manifests that cannot hold any of them. */
final class PartitionSet {
    private final Manifests manifests;
    private final Map<Integer, Set<Partition>> bySpec = new HashMap<>();

    PartitionSet(Manifests manifests, Collection<ContentFile> files) {
        this.manifests = manifests;
        files.forEach(file ->
                bySpec.computeIfAbsent(file.specId(), id -> new HashSet<>()).add(file.partition()));
    }

    boolean mayBeIn(ManifestFile manifest) {
        List<Field> fields = manifests.layout(manifest.specId()).fields();
        int known = manifest.partitions().size() == fields.size() ? fields.size() : 0;
        List<ValueRange> ranges = IntStream.range(0, known)
                .mapToObj(i -> manifest.partitions().get(i).range(fields.get(i).type()))
                .toList();
        return bySpec.getOrDefault(manifest.specId(), Set.of()).stream()
                .anyMatch(partition -> IntStream.range(0, known)
                        .allMatch(i -> covers(ranges.get(i), fields.get(i), partition.get(i))));
    }

    private static boolean covers(ValueRange range, Field field, @Nullable Object value) {
        return range.mightMatch(
                value == null
                        ? Condition.of(field, Condition.Op.IS_NULL)
                        : Condition.of(field, Condition.Op.IN, Values.promote(field.type(), value)));
    }
}
