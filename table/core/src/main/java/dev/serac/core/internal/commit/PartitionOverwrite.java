package dev.serac.core.internal.commit;

import dev.serac.core.internal.Environment;
import dev.serac.core.internal.scan.Scan;
import dev.serac.core.internal.scan.ScanPlanner;
import dev.serac.core.internal.scan.ScanTask;
import dev.serac.core.internal.storage.Cleanup;
import dev.serac.core.internal.storage.Storage;
import dev.serac.error.InvalidInputException;
import dev.serac.format.internal.expr.Condition;
import dev.serac.format.internal.expr.Expr;
import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.format.internal.metadata.Partition;
import dev.serac.format.internal.metadata.PartitionLayout;
import dev.serac.format.internal.schema.Transforms;
import dev.serac.format.internal.value.JavaValues;
import dev.serac.format.internal.value.Values;
import dev.serac.schema.Field;
import dev.serac.schema.PartitionField;
import dev.serac.schema.Schema;
import dev.serac.schema.Transform;
import dev.serac.schema.Type;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Finds the files that an overwrite replaces. In a dynamic one, new files replace all rows of the partitions that they are in. */
public final class PartitionOverwrite {
    private PartitionOverwrite() {}

    /** The files of a scan, which must lie wholly within its filter. */
    public static List<ContentFile> filesWithin(ScanPlanner planner) {
        return planner.tasks().map(task -> requireWithin(planner, task.file())).toList();
    }

    /** If it is refused, the added files are deleted. */
    public static FileChange plan(
            Scan scan, Destination destination, List<ContentFile> added, Storage storage, Environment environment) {
        try {
            return replacing(scan, destination, added, storage, environment);
        } catch (RuntimeException e) {
            Cleanup.discard(storage, environment, Cleanup.pathsOf(added));
            throw e;
        }
    }

    private static ContentFile requireWithin(ScanPlanner planner, ContentFile file) {
        if (!planner.filterOf(file.specId()).mustMatch(file)) {
            throw new InvalidInputException(
                    file.path()
                            + " may hold rows both inside and outside the part to overwrite, since the table's partitions do not line up with it. After a change of partitioning, run rewrite_data_files with rewrite-all first; or use DELETE and INSERT in a transaction.");
        }
        return file;
    }

    private static FileChange replacing(
            Scan scan, Destination destination, List<ContentFile> added, Storage storage, Environment environment) {
        Set<Partition> partitions =
                added.stream().map(ContentFile::partition).collect(Collectors.toCollection(LinkedHashSet::new));
        PartitionLayout layout = scan.table().layout(scan.table().spec().id());
        Scan scope = scan.where(Expr.or(partitions.stream()
                .map(partition -> rowsOf(layout, partition, scan.schema()))
                .toList()));
        ScanPlanner planner = new ScanPlanner(scope, storage, environment);
        List<ContentFile> removed = planner.tasks()
                .map(ScanTask::file)
                .filter(file -> file.specId() != layout.spec().id() || partitions.contains(file.partition()))
                .map(file -> file.specId() == layout.spec().id() ? file : requireWithin(planner, file))
                .toList();
        return FileChange.overwrite(
                destination.noting(CherryPick.REPLACES_PARTITIONS, "true"),
                new Read(scope, Read.Isolation.SERIALIZABLE, partitions),
                FileChange.Files.swapping(removed, added));
    }

    /** A filter on the real columns for the rows of a partition. */
    private static Expr rowsOf(PartitionLayout layout, Partition partition, Schema schema) {
        List<Expr> parts = new ArrayList<>();
        for (int i = 0; i < layout.fields().size(); i++) {
            PartitionField field = layout.spec().fields().get(i);
            if (!field.transform().equals(Transform.VOID)) {
                parts.add(rowsOf(schema.field(field.sourceId()).orElseThrow(), field.transform(), partition.get(i)));
            }
        }
        return Expr.and(parts);
    }

    private static Expr rowsOf(Field source, Transform transform, @Nullable Object value) {
        if (value == null) {
            return Condition.of(source, Condition.Op.IS_NULL);
        }
        ChronoUnit unit = switch (Transforms.kindOf(transform)) {
            case YEAR -> ChronoUnit.YEARS;
            case MONTH -> ChronoUnit.MONTHS;
            case DAY -> ChronoUnit.DAYS;
            case HOUR -> ChronoUnit.HOURS;
            default -> null;
        };
        if (unit == null) {
            return transform.equals(Transform.IDENTITY) ? Condition.of(source, Condition.Op.IN, value) : Expr.OPAQUE;
        }
        LocalDateTime start = LocalDate.EPOCH.atStartOfDay().plus((Integer) value, unit);
        return Expr.and(
                Condition.of(source, Condition.Op.GE, valueAt(source.type(), start)),
                Condition.of(source, Condition.Op.LT, valueAt(source.type(), start.plus(1, unit))));
    }

    private static Object valueAt(Type type, LocalDateTime time) {
        return JavaValues.toInternal(
                type,
                type.kind() == Type.Kind.DATE
                        ? time.toLocalDate()
                        : Values.isZoned(type) ? time.atOffset(ZoneOffset.UTC) : time);
    }
}
