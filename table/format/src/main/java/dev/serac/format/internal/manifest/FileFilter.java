package dev.serac.format.internal.manifest;

import dev.serac.format.internal.expr.Condition;
import dev.serac.format.internal.expr.Expr;
import dev.serac.format.internal.expr.PartitionProjection;
import dev.serac.format.internal.metadata.Partition;
import dev.serac.format.internal.metadata.PartitionLayout;
import dev.serac.format.internal.metrics.Metrics;
import dev.serac.format.internal.schema.Transforms;
import dev.serac.format.internal.value.Values;
import dev.serac.schema.Field;
import dev.serac.schema.PartitionField;
import dev.serac.schema.Schema;
import dev.serac.schema.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Decides from metadata alone what a filter can match among the manifests and files of one partition spec. Thread-safe. */
public final class FileFilter {
    private final Expr filter;
    private final PartitionLayout layout;
    private final Expr onPartition;
    private final Set<Integer> topLevelIds;
    private final boolean adopted;

    /** @param schema the schema that the filter is bound to */
    public FileFilter(Expr filter, Schema schema, PartitionLayout layout) {
        this(filter, schema, layout, false);
    }

    /** @param adopted whether entries may have been made from the footers of other programs' files */
    public FileFilter(Expr filter, Schema schema, PartitionLayout layout, boolean adopted) {
        this.adopted = adopted;
        this.filter = filter;
        this.layout = layout;
        this.onPartition = filter.mapConditions(this::project);
        this.topLevelIds = schema.columns().stream().map(Field::id).collect(Collectors.toSet());
    }

    public boolean mightMatch(ManifestFile manifest) {
        List<PartitionSummary> summaries = manifest.partitions();
        if (summaries.size() != layout.fields().size()) {
            return onPartition.mightMatch(condition -> true);
        }
        return onPartition.mightMatch(condition -> summaries
                .get(condition.field().id())
                .range(condition.field().type())
                .mightMatch(condition));
    }

    public boolean mightMatch(Partition partition) {
        return passes(onPartition, partition);
    }

    public boolean mightMatch(Metrics metrics) {
        return filter.mightMatch(condition -> statisticsAllow(condition, metrics));
    }

    public boolean mightMatch(ContentFile file) {
        return file.recordCount() != 0 && mightMatch(file.partition()) && mightMatch(file.metrics());
    }

    /** The same for the entry at a cursor. */
    public boolean mightMatch(PackedManifest.Cursor file) {
        return file.recordCount() != 0
                && mightMatch(file.partition())
                && filter.mightMatch(condition -> isBeyondStatistics(condition)
                        || file.range(condition.field()).mightMatch(condition));
    }

    /** Whether every row of a data file passes. */
    public boolean mustMatch(ContentFile file) {
        return filter.mustMatch(condition -> passes(project(condition), file.partition())
                && (isInDoubt(condition) || statisticsAllow(condition, file.metrics())));
    }

    /** Decimal bounds have been copied from footers with the wrong sign or order, so no file is deleted unread for them. */
    private boolean isInDoubt(Condition condition) {
        return adopted
                && condition.field().type().kind() == Type.Kind.DECIMAL
                && !condition.values().isEmpty();
    }

    private boolean statisticsAllow(Condition condition, Metrics metrics) {
        return isBeyondStatistics(condition) || metrics.range(condition.field()).mightMatch(condition);
    }

    /** Writers disagree on whether a null struct counts as a null of its fields. */
    private boolean isBeyondStatistics(Condition condition) {
        return condition.op() == Condition.Op.IS_NULL
                && !topLevelIds.contains(condition.field().id());
    }

    private static boolean passes(Expr projected, Partition partition) {
        return projected.mightMatch(
                condition -> condition.test(partition.get(condition.field().id())));
    }

    /** The result's field ids are positions in the partition. */
    private Expr project(Condition condition) {
        List<Expr> parts = new ArrayList<>();
        for (int i = 0; i < layout.fields().size(); i++) {
            PartitionField field = layout.spec().fields().get(i);
            Field target = layout.fields().get(i);
            // An old snapshot may be filtered by a type that the column has since been promoted from.
            if (field.sourceId() == condition.field().id() && Transforms.isKnown(field)) {
                promoted(condition, layout.sourceTypes().get(i))
                        .ifPresent(wide -> parts.add(PartitionProjection.project(
                                wide,
                                field.transform(),
                                target.withId(layout.fields().indexOf(target)))));
            }
        }
        return Expr.and(parts);
    }

    private static Optional<Condition> promoted(Condition condition, Type type) {
        if (condition.op() == Condition.Op.TRANSFORMED) {
            return Optional.of(condition).filter(same -> same.field().type().equals(type));
        }
        try {
            return Optional.of(new Condition(
                    condition.field().withType(type),
                    condition.op(),
                    condition.values().stream()
                            .map(value -> Values.promote(type, value))
                            .toList()));
        } catch (ArithmeticException outOfRange) {
            return Optional.empty();
        }
    }
}
