package dev.serac.maintenance.internal.rewrite;

import dev.serac.core.internal.data.WriteSpec;
import dev.serac.core.internal.evolve.LayoutChanges;
import dev.serac.engine.internal.write.Curve;
import dev.serac.error.InvalidInputException;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.schema.FieldPath;
import dev.serac.schema.PartitionField;
import dev.serac.schema.SortField;
import dev.serac.schema.SortKey;
import dev.serac.schema.SortOrder;
import dev.serac.schema.Term;
import dev.serac.schema.Transform;
import dev.serac.schema.Type;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The order that a user asked a compaction for, with columns given by name. */
sealed interface Strategy {
    RewriteOptions check(Map<String, String> options);

    /** The order of the new files; unsorted for a curve. */
    SortOrder order(TableMetadata table);

    default @Nullable Curve curve(TableMetadata table, int specId, RewriteOptions options) {
        return null;
    }

    /** As any write, it follows the table's sort order. */
    record BinPack() implements Strategy {
        @Override
        public RewriteOptions check(Map<String, String> options) {
            return new RewriteOptions(
                    options, RewriteOptions.FOR_BIN_PACK, "rewrite_data_files with the binpack strategy");
        }

        @Override
        public SortOrder order(TableMetadata table) {
            return WriteSpec.forData(table).sortKeys().isEmpty() ? SortOrder.UNSORTED : table.sortOrder();
        }
    }

    /** No keys stand for the table's. */
    record ByKeys(List<SortKey> keys) implements Strategy {
        @Override
        public RewriteOptions check(Map<String, String> options) {
            return new RewriteOptions(options, RewriteOptions.FOR_SORT, "rewrite_data_files with the sort strategy");
        }

        @Override
        public SortOrder order(TableMetadata table) {
            List<SortField> fields =
                    keys.isEmpty() ? WriteSpec.forData(table).sortKeys() : LayoutChanges.bind(table.schema(), keys);
            if (fields.isEmpty()) {
                throw new InvalidInputException(
                        "The table has no sort order that Serac can follow. Give a sort_order, or set one with ALTER TABLE ... WRITE ORDERED BY.");
            }
            return Stream.concat(Stream.of(table.sortOrder()), table.sortOrders().values().stream())
                    .filter(known -> known.fields().equals(fields))
                    .findFirst()
                    .orElseGet(() -> new SortOrder(SortOrder.UNSORTED.id(), fields));
        }
    }

    /** Along a space-filling curve. */
    record ByCurve(Curve.Shape shape, List<String> columns) implements Strategy {
        @Override
        public RewriteOptions check(Map<String, String> options) {
            return new RewriteOptions(options, RewriteOptions.FOR_CURVE, "rewrite_data_files");
        }

        @Override
        public SortOrder order(TableMetadata table) {
            return SortOrder.UNSORTED;
        }

        @Override
        public Curve curve(TableMetadata table, int specId, RewriteOptions options) {
            Set<Integer> constant = table.spec(specId).fields().stream()
                    .filter(field -> field.transform().equals(Transform.IDENTITY))
                    .map(PartitionField::sourceId)
                    .collect(Collectors.toSet());
            List<Integer> ids = LayoutChanges.bind(
                            table.schema(),
                            columns.stream()
                                    .map(column -> Term.identity(column).ascending())
                                    .toList())
                    .stream()
                    .map(SortField::sourceId)
                    .distinct()
                    .filter(id -> !constant.contains(id)
                            && FieldPath.require(table.schema().columns(), id)
                                            .leaf()
                                            .type()
                                            .kind()
                                    != Type.Kind.UNKNOWN)
                    .toList();
            if (ids.isEmpty() || ids.size() > Curve.MOST_COLUMNS) {
                throw new InvalidInputException("A curve needs from 1 to " + Curve.MOST_COLUMNS
                        + " columns whose values differ within a partition, and " + columns + " has " + ids.size()
                        + ".");
            }
            return new Curve(
                    shape, ids, options.get(RewriteOptions.VALUE_BYTES), options.get(RewriteOptions.CURVE_BYTES));
        }
    }
}
