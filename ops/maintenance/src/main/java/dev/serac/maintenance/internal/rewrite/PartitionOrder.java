package dev.serac.maintenance.internal.rewrite;

import dev.serac.format.internal.metadata.Partition;
import dev.serac.format.internal.value.Names;
import dev.serac.format.internal.value.Values;
import dev.serac.schema.PartitionField;
import dev.serac.schema.PartitionSpec;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The order of one spec's partitions by the fields at these positions, nulls first. */
record PartitionOrder(List<Integer> positions) implements Comparator<Partition> {
    /** By the named fields first, and then by the others. */
    static PartitionOrder of(PartitionSpec spec, List<String> first) {
        List<String> names = spec.fields().stream().map(PartitionField::name).toList();
        return new PartitionOrder(Stream.concat(
                        first.stream()
                                .map(name -> names.indexOf(Names.match(name, names)
                                        .orElseThrow(() -> Names.unknown("partition field", name, names)))),
                        IntStream.range(0, names.size()).boxed())
                .distinct()
                .toList());
    }

    @Override
    public int compare(Partition left, Partition right) {
        for (int position : positions) {
            Object one = left.get(position);
            Object other = right.get(position);
            int order = one == null || other == null
                    ? Boolean.compare(one != null, other != null)
                    : Values.compareBounds(one, other);
            if (order != 0) {
                return order;
            }
        }
        return 0;
    }
}
