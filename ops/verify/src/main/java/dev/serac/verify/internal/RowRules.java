package dev.serac.verify.internal;

import static java.util.Objects.requireNonNull;

import dev.serac.core.internal.data.FileSummary;
import dev.serac.core.internal.storage.Storage;
import dev.serac.error.DamagedFileException;
import dev.serac.error.InvalidInputException;
import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.format.internal.manifest.FileContent;
import dev.serac.format.internal.manifest.MetricsPolicy;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metrics.ColumnStats;
import dev.serac.format.internal.metrics.Metrics;
import dev.serac.format.internal.schema.NameMapping;
import dev.serac.format.internal.schema.ReservedFields;
import dev.serac.format.internal.schema.Schemas;
import dev.serac.format.internal.value.RawText;
import dev.serac.rows.internal.StoredRows;
import dev.serac.rows.internal.file.LeafMapping;
import dev.serac.rows.internal.file.RowInspector;
import dev.serac.schema.Field;
import dev.serac.schema.Type;
import dev.serac.tasks.internal.Progress;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads the rows of one data or delete file, and compares them with each entry for it. */
final class RowRules {
    private static final int ROWS_BETWEEN_CANCEL_CHECKS = 8192;

    private final SchemaVersions shapes;
    private final int schemaId;
    private final TableMetadata table;
    private final List<ContentFile> entries;
    private final BiConsumer<Integer, Violation> faults;
    private final ContentFile first;
    private final boolean positions;

    /** @param faults takes the index of the entry too */
    RowRules(SchemaVersions shapes, int schemaId, List<ContentFile> entries, BiConsumer<Integer, Violation> faults) {
        this.shapes = shapes;
        this.schemaId = schemaId;
        this.table = shapes.under(schemaId);
        this.entries = entries;
        this.faults = faults;
        this.first = entries.get(0);
        this.positions = first.content() == FileContent.POSITION_DELETES;
    }

    /** Gives nothing for a file whose columns do not fit the table. */
    Optional<FileMeasurements> check(Storage storage, Progress progress) {
        try (StoredRows file = StoredRows.open(storage, first.path(), first.format(), mapping())) {
            try {
                return Optional.of(check(file, progress));
            } catch (InvalidInputException failure) {
                faultOfAll(
                        Rule.COLUMN_TYPES,
                        Violation.clause(String.valueOf(failure.getMessage()).replace(first.path(), "the file")));
                return Optional.empty();
            }
        }
    }

    private NameMapping mapping() {
        try {
            return positions ? NameMapping.of(ReservedFields.POSITION_DELETE) : table.nameMapping();
        } catch (DamagedFileException | InvalidInputException reportedForTheTable) {
            return NameMapping.NONE;
        }
    }

    private FileMeasurements check(StoredRows file, Progress progress) {
        List<Field> wanted = new ArrayList<>(
                positions ? ReservedFields.POSITION_DELETE : table.schema().columns());
        if (first.isData() && table.formatVersion() >= 3) {
            wanted.addAll(ReservedFields.LINEAGE);
        }
        List<Field> columns = file.present(optional(wanted));
        Iterator<List<@Nullable Object>> rows = file.rows(columns);
        RowChecks watches = new RowChecks(table, columns);
        List<List<RowChecks.Watch>> byEntry = entries.stream()
                .map(entry -> watches.of(entry, shapes.layout(schemaId, entry.specId())))
                .toList();
        RowInspector inspector = new RowInspector(columns);
        // Writers partition a string that is not UTF-8 as they show it.
        UnaryOperator<List<@Nullable Object>> asShown =
                LeafMapping.rows(columns, type -> type.kind() == Type.Kind.STRING ? RawText::shown : null);
        while (rows.hasNext()) {
            List<@Nullable Object> row = rows.next();
            inspector.add(row);
            watches.see(asShown.apply(row));
            if (inspector.rows() % ROWS_BETWEEN_CANCEL_CHECKS == 0) {
                progress.checkNotCancelled();
            }
        }
        FileSummary summary = file.summary(inspector);
        checkLineage(summary);
        Set<Integer> brokenOrders = new TreeSet<>();
        for (int i = 0; i < entries.size(); i++) {
            int index = i;
            ContentFile entry = entries.get(i);
            BiConsumer<Rule, String> fault =
                    (rule, problem) -> faults.accept(index, Violation.of(rule, entry, problem));
            if (file.size() != entry.sizeInBytes()) {
                faults.accept(
                        index,
                        Violation.ofSize(Violation.Subject.of(entry), entry.path(), file.size(), entry.sizeInBytes()));
            }
            if (summary.recordCount() != entry.recordCount()) {
                fault.accept(
                        Rule.RECORD_COUNT,
                        "it has " + summary.recordCount() + " rows, and is recorded with " + entry.recordCount());
            }
            checkColumns(file, entry, summary.recordCount(), fault);
            MetricsRules.check(entry, columns, summary, fault);
            for (RowChecks.Watch watch : byEntry.get(i)) {
                watch.problem().ifPresent(problem -> fault.accept(watch.rule(), problem));
                if (watch.rule() == Rule.ROWS_SORTED && watch.problem().isPresent()) {
                    brokenOrders.add(requireNonNull(entry.layout().sortOrderId()));
                }
            }
        }
        Metrics metrics = new MetricsPolicy(columns, table.properties(), table.sortOrder()).apply(summary.statistics());
        ColumnStats rowIds = summary.statistics().get(ReservedFields.ROW_ID.id());
        boolean storesRowIds = rowIds != null && rowIds.least() != null;
        return new FileMeasurements(
                summary.recordCount(), file.size(), metrics, summary.splitOffsets(), brokenOrders, storesRowIds);
    }

    private void checkColumns(StoredRows file, ContentFile entry, long rows, BiConsumer<Rule, String> fault) {
        (positions ? ReservedFields.POSITION_DELETE.stream().map(Field::id) : entry.scope().equalityIds().stream())
                .filter(id -> !file.has(id))
                .forEach(id -> fault.accept(
                        positions ? Rule.COLUMN_TYPES : Rule.EQUALITY_IDS, "it lacks the field with the id " + id));
        Set<Integer> constants = shapes.layout(schemaId, entry.specId())
                .identityValues(entry.partition())
                .keySet();
        for (Field column : entry.isData() && rows > 0 ? table.schema().columns() : List.<Field>of()) {
            if (column.required()
                    && column.initialDefault() == null
                    && !file.has(column.id())
                    && !Schemas.any(List.of(column), field -> constants.contains(field.id()))) {
                fault.accept(Rule.REQUIRED_VALUES, "it lacks the required column '" + column.name() + "'");
            }
        }
    }

    private void checkLineage(FileSummary summary) {
        checkLineage(summary, ReservedFields.ROW_ID, table.nextRowId() - 1);
        checkLineage(summary, ReservedFields.LAST_UPDATED, table.lastSequenceNumber());
    }

    private void checkLineage(FileSummary summary, Field field, long highest) {
        ColumnStats stats = summary.statistics().get(field.id());
        if (stats != null
                && stats.least() instanceof Long least
                && stats.greatest() instanceof Long greatest
                && (least < 0 || greatest > highest)) {
            faultOfAll(
                    Rule.ROW_LINEAGE,
                    "a row has the " + field.name() + " " + (least < 0 ? least : greatest)
                            + ", which the table has not given out");
        }
    }

    private void faultOfAll(Rule rule, String problem) {
        IntStream.range(0, entries.size()).forEach(i -> faults.accept(i, Violation.of(rule, first, problem)));
    }

    /** So that a missing value is a finding, and does not end the reading. */
    private static List<Field> optional(List<Field> fields) {
        return fields.stream()
                .map(field -> field.withRequired(false)
                        .withType(
                                field.type().withChildren(optional(field.type().children()))))
                .toList();
    }
}
