package dev.serac.maintenance.internal.upkeep.adopt;

import static java.util.Objects.requireNonNull;

import dev.serac.core.internal.data.FileSummary;
import dev.serac.core.internal.storage.LocalCopy;
import dev.serac.engine.internal.Engine;
import dev.serac.engine.internal.Footers;
import dev.serac.error.InvalidInputException;
import dev.serac.error.NotFoundException;
import dev.serac.format.internal.manifest.FileFormat;
import dev.serac.format.internal.metrics.ColumnStats;
import dev.serac.format.internal.parquet.ParquetFooter;
import dev.serac.format.internal.schema.FieldPath;
import dev.serac.format.internal.schema.NameMapping;
import dev.serac.format.internal.value.Values;
import dev.serac.rows.internal.RowFileConverter;
import dev.serac.rows.internal.file.SparkCalendar;
import dev.serac.schema.Field;
import dev.serac.schema.Schema;
import dev.serac.schema.Type;
import dev.serac.tasks.internal.Progress;
import dev.serac.tasks.internal.Task;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;

/**
 * Gives the row counts and statistics of some files, by location. A Parquet footer serves unless it leaves a rule of the table
 * in doubt. Other files are read whole.
 *
 * @param constantIds the columns that must have one value in a file, being those of its partition
 */
record SummariseFilesTask(
        FileFormat format,
        List<String> files,
        boolean mayBeGone,
        Schema schema,
        NameMapping mapping,
        List<Integer> constantIds)
        implements Task<Map<String, FileSummary>> {

    private static final long FIRST_GREGORIAN_DAY = LocalDate.of(1582, 10, 15).toEpochDay();
    private static final long MICROS_OF_1900 =
            TimeUnit.DAYS.toMicros(LocalDate.of(1900, 1, 1).toEpochDay());

    @Override
    public Map<String, FileSummary> run(Engine engine, Progress progress) {
        Map<String, FileSummary> summaries = new HashMap<>();
        for (String file : files) {
            progress.checkNotCancelled();
            try {
                summaries.put(file, summarise(engine, file));
            } catch (NotFoundException e) {
                if (!mayBeGone) {
                    throw e;
                }
            }
            progress.advance(1);
        }
        return summaries;
    }

    private FileSummary summarise(Engine engine, String file) {
        if (format == FileFormat.PARQUET) {
            ParquetFooter footer = Footers.read(engine.storage(), file);
            Map<Integer, ColumnStats> statistics = footer.statistics(schema.columns(), mapping);
            refuseOldCalendar(engine, file, new SparkCalendar(footer.keyValues()), statistics);
            if (isConclusive(statistics)) {
                return new FileSummary(footer.recordCount(), footer.splitOffsets(), statistics);
            }
        }
        try (LocalCopy copy = LocalCopy.of(engine.storage(), file)) {
            RowFileConverter converter = new RowFileConverter();
            // A reader closes its copy, so the first gets one that deletes nothing.
            SparkCalendar calendar = format == FileFormat.AVRO
                    ? converter.calendarOf(new LocalCopy(copy.path(), file, null), format)
                    : new SparkCalendar(Map.of());
            FileSummary summary = converter.summarize(copy, format, schema.columns(), mapping);
            refuseEarlyValues(file, inOldCalendar(calendar, summary.statistics()), summary.statistics());
            return summary;
        }
    }

    private List<FieldPath> inOldCalendar(SparkCalendar calendar, Map<Integer, ColumnStats> statistics) {
        return FieldPath.all(schema.columns()).stream()
                .filter(path -> statistics.containsKey(path.leaf().id()))
                .filter(path -> path.leaf().type().kind() == Type.Kind.DATE
                        ? calendar.isLegacy(false)
                        : Values.isTimestamp(path.leaf().type())
                                && (format == FileFormat.AVRO
                                        ? calendar.isLegacy(false)
                                        : path.leaf().type().kind() == Type.Kind.TIMESTAMPTZ
                                                && (calendar.isLegacy(false) || calendar.isLegacy(true))))
                .toList();
    }

    private void refuseOldCalendar(
            Engine engine, String file, SparkCalendar calendar, Map<Integer, ColumnStats> ofFooter) {
        List<FieldPath> paths = inOldCalendar(calendar, ofFooter);
        List<Integer> ids = paths.stream().map(path -> path.leaf().id()).toList();
        Map<Integer, ColumnStats> statistics = ofFooter;
        if (ids.stream().anyMatch(id -> requireNonNull(ofFooter.get(id)).least() == null)) {
            List<Field> roots = paths.stream().map(FieldPath::root).distinct().toList();
            try (LocalCopy copy = LocalCopy.of(engine.storage(), file)) {
                statistics = new RowFileConverter()
                        .summarize(copy, format, roots, mapping)
                        .statistics();
            }
        }
        refuseEarlyValues(file, paths, statistics);
    }

    /** Every reader of a table takes dates as they are stored, so those that the calendars count differently would shift. */
    private static void refuseEarlyValues(String file, List<FieldPath> paths, Map<Integer, ColumnStats> statistics) {
        for (FieldPath path : paths) {
            ColumnStats stats = statistics.get(path.leaf().id());
            Object least = stats == null ? null : stats.least();
            if ((least instanceof Integer day && day < FIRST_GREGORIAN_DAY)
                    || (least instanceof Long micros && micros < MICROS_OF_1900)) {
                throw new InvalidInputException(file
                        + " was written in Spark's old calendar, so the early values of its column '" + path.dotted()
                        + "' would shift in a table. Load the rows with serac import, which converts them.");
            }
        }
    }

    private boolean isConclusive(Map<Integer, ColumnStats> statistics) {
        for (int id : constantIds) {
            ColumnStats stats = statistics.get(id);
            // Bounds show neither NaN nor the sign of a zero.
            if (stats != null
                    && (!hasNoNulls(stats)
                            || stats.least() == null
                            || !stats.least().equals(stats.greatest())
                            || Values.isFloating(schema.field(id).orElseThrow().type()))) {
                return false;
            }
        }
        return showsRequiredValues(schema.columns(), statistics);
    }

    /** A null in a nested field counts in each of its leaves, so one leaf without nulls clears it. Map keys cannot be null. */
    private static boolean showsRequiredValues(List<Field> fields, Map<Integer, ColumnStats> statistics) {
        for (Field field : fields) {
            List<ColumnStats> leaves = FieldPath.all(List.of(field)).stream()
                    .map(path -> statistics.get(path.leaf().id()))
                    .filter(Objects::nonNull)
                    .toList();
            List<Field> children = field.type() instanceof Type.MapOf map
                    ? List.of(map.value())
                    : field.type().children();
            if ((field.required() && !leaves.isEmpty() && leaves.stream().noneMatch(SummariseFilesTask::hasNoNulls))
                    || !showsRequiredValues(children, statistics)) {
                return false;
            }
        }
        return true;
    }

    private static boolean hasNoNulls(ColumnStats stats) {
        return Objects.equals(stats.nulls(), 0L);
    }
}
