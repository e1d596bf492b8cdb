package dev.serac.engine.internal.write;

import static java.util.stream.Collectors.joining;

import dev.serac.core.internal.data.WriteSpec;
import dev.serac.engine.internal.Engine;
import dev.serac.engine.internal.Footers;
import dev.serac.engine.internal.Workspace;
import dev.serac.engine.internal.sql.CaseCollisions;
import dev.serac.engine.internal.sql.FilterSql;
import dev.serac.engine.internal.sql.Sql;
import dev.serac.error.StorageException;
import dev.serac.error.UnsupportedFeatureException;
import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.format.internal.metadata.Partition;
import dev.serac.format.internal.schema.FieldPath;
import dev.serac.format.internal.schema.Schemas;
import dev.serac.format.internal.value.Values;
import dev.serac.pages.internal.column.UnsuitablePagesException;
import dev.serac.schema.Field;
import dev.serac.schema.Type;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Writes the rows of a query as files of a table. The query's columns have the names and types of the spec's. Files are
 * made in a staging folder and then moved into place, and a failure leaves none.
 */
public final class TableWriter {
    private static final double SIZE_TOLERANCE = 0.1;

    /** Checked rows of one partition, by a query that is made for the workspace that runs it. */
    record Part(Partition partition, Function<Workspace, String> query) {}

    private final Workspace workspace;
    private final Engine engine;
    private final WriteSpec spec;
    private final PartitionKeys keys;
    /** The spec's, as the engine knows them. */
    private final List<Field> columns;

    private final List<Field> stored;
    private final CopyOptions options;

    public TableWriter(Workspace workspace, WriteSpec spec) {
        if (spec.table().isEncrypted()) {
            throw new UnsupportedFeatureException("The table at " + spec.table().location()
                    + " is encrypted, and Serac does not support table encryption.");
        }
        this.workspace = workspace;
        this.engine = workspace.engine();
        this.spec = spec;
        this.keys = new PartitionKeys(workspace, spec);
        this.columns = CaseCollisions.apart(spec.columns());
        this.stored = Schemas.stored(columns);
        this.options = new CopyOptions(spec, workspace);
    }

    /** Divides the rows among partitions, and sorts each by the spec's keys. */
    public List<ContentFile> write(String query) {
        if (spec.sortKeys().isEmpty()) {
            return publish((folder, placement) -> cutForConversion(
                    // DuckDB gathers many rows before it divides them.
                    workspace.fallbacks().isShortOfMemory() && !keys.isEmpty()
                            ? copyParts(partsOf(query, ""), folder, placement)
                            : copyForTable(
                                    workspace, checked(query, true), folder, options.forTable(), null, placement),
                    folder));
        }
        // Only a single thread keeps rows in order across files. So rows are first parted, and then each part is sorted
        // on a thread of its own.
        List<Part> parts = partsOf(query, new KeyOrder(spec.sortKeys(), stored).orderBy());
        return publish((folder, placement) -> cutForConversion(copyParts(parts, folder, placement), folder));
    }

    private List<Part> partsOf(String query, String orderBy) {
        return divide(query).entrySet().stream()
                .map(part -> new Part(
                        part.getKey(),
                        helper -> ScratchRuns.sorted(helper, "*", "FROM " + Sql.readParquet(part.getValue()), orderBy)))
                .toList();
    }

    /** Writes rows that all belong to one partition. In a serial workspace, they stay in the query's order. */
    public List<ContentFile> writePartition(Partition partition, String query) {
        return publish((folder, placement) -> cutForConversion(
                copyForTable(workspace, checked(query, false), folder, options.forTable(), partition, placement),
                folder));
    }

    /** Checks the rows, and keeps each partition's in scratch files. */
    Map<Partition, List<Path>> divide(String query) {
        return divide(query, options::forScratch);
    }

    /** The same, with files that a {@link PageWriter} can take chunks from. */
    Map<Partition, List<Path>> stage(String query) {
        return forPages(divide(query, options::forTable));
    }

    /** Some of the columns, checked, in one scratch file for a {@link PageWriter} and in the query's order. */
    Path stageInOrder(String query, List<Field> some) {
        Path file = workspace.newScratchPath("values");
        workspace.fallbacks().retrying(() -> {
            workspace.forEachRowOnce(
                    "COPY (" + checkedPart(query, some) + ") TO " + Sql.string(file.toString()) + " ("
                            + options.forSomeValues(some) + ", RETURN_FILES)",
                    row -> {});
            return file;
        });
        return forPages(file);
    }

    private <T> T forPages(T staged) {
        if (options.needsRows()) {
            throw new UnsuitablePagesException("DuckDB holds stand-ins for some values");
        }
        return staged;
    }

    private Map<Partition, List<Path>> divide(String query, Supplier<String> format) {
        return byPartition(workspace
                .fallbacks()
                .retrying(() -> fromTheStart(() -> {
                    List<StagedFile> files = new ArrayList<>();
                    Consumer<String> copy = rows -> files.addAll(
                            copy(workspace, rows, workspace.newScratchPath("divided"), format.get(), null));
                    if (keys.isEmpty()) {
                        copy.accept(checked(query, true));
                    } else {
                        ScratchRuns.forEachRun(workspace, checked(query, true), copy);
                    }
                    return files;
                })));
    }

    /** Writes each part in its query's order, on a thread of its own. */
    List<ContentFile> writeParts(List<Part> parts) {
        return publish((folder, placement) -> copyParts(parts, folder, placement));
    }

    private List<StagedFile> copyParts(List<Part> parts, Path folder, OutputLocations placement) {
        AtomicInteger number = new AtomicInteger();
        return engine.environment()
                .map(parts, part -> {
                    try (Workspace helper = workspace.serialHelper()) {
                        return copyForTable(
                                helper,
                                part.query.apply(helper),
                                folder.resolveSibling("sorted-" + number.incrementAndGet()),
                                options.forTable(),
                                part.partition,
                                placement);
                    }
                })
                .flatMap(List::stream)
                .toList();
    }

    /** Writes checked rows in their query's order. Several threads keep it only within one file, so that is all that they write. */
    List<ContentFile> writeInOrder(Partition partition, String query) {
        return publish((folder, placement) -> copyForTable(
                workspace,
                query,
                folder,
                workspace.isSerial() ? options.forTable() : options.forOneFile(),
                partition,
                placement));
    }

    String scratchFormat() {
        return options.forScratch();
    }

    /** Some of the columns, as {@link #checked} gives them. */
    String checkedPart(String query, List<Field> columns) {
        StoredSql storedSql = new StoredSql(options.needsRows());
        return columns.stream()
                .map(column -> storedSql.of(column) + " AS " + Sql.name(column.name()))
                .collect(joining(", ", "SELECT ", " FROM (" + query + ")"));
    }

    String checked(String query, boolean withKeys) {
        StoredSql storedSql = new StoredSql(options.needsRows());
        StringJoiner values = new StringJoiner(", ");
        columns.stream()
                .filter(column -> column.type().kind() != Type.Kind.UNKNOWN)
                .forEach(column -> values.add(storedSql.of(column) + " AS " + Sql.name(column.name())));
        if (withKeys) {
            keys.items(UnaryOperator.identity()).forEach(values::add);
        }
        // A column of the type unknown is not stored, so only a condition makes the engine evaluate the check on its
        // values.
        return "SELECT " + values + " FROM " + named(query)
                + FieldPath.all(spec.columns()).stream()
                        .filter(path -> path.leaf().type().kind() == Type.Kind.UNKNOWN && !path.isRepeated())
                        .map(path -> " AND "
                                + FilterSql.valueOf(spec.columns(), path.leaf().id()) + " IS NULL")
                        .collect(joining("", " WHERE true", ""));
    }

    /** A query cannot have twins under their own names, so those go by position. */
    private String named(String query) {
        return columns.equals(spec.columns())
                ? "(" + query + ")"
                : Sql.renamed(
                        query,
                        columns.stream().map(column -> Sql.name(column.name())).toList());
    }

    /** Writes files that are the table's, unless they must be converted first. */
    private List<StagedFile> copyForTable(
            Workspace where,
            String query,
            Path folder,
            String format,
            @Nullable Partition partition,
            OutputLocations placement) {
        if (!placement.isRemote() || options.needsConversion()) {
            return copy(where, query, folder, format, partition);
        }
        EarlyUploads uploads = new EarlyUploads(
                folder, placement, stored, where, file -> partition != null ? partition : keys.partitionIn(file));
        List<StagedFile> files;
        try {
            files = copy(where, query, folder, format, partition);
        } finally {
            // Its failure is what cancelled the COPY.
            uploads.finish();
        }
        return files.stream().map(file -> file.uploadedAs(uploads.of(file))).toList();
    }

    /** @param partition null when the query has the partition keys */
    private List<StagedFile> copy(
            Workspace where, String query, Path folder, String format, @Nullable Partition partition) {
        String parting = partition != null || keys.isEmpty()
                ? ", WRITE_EMPTY_FILE false"
                : ", HIVE_FILE_PATTERN false, PARTITION_BY " + keys.names();
        boolean floating = Schemas.any(stored, field -> Values.isFloating(field.type()));
        List<StagedFile> files = new ArrayList<>();
        String copy = "COPY (" + query + ") TO " + Sql.string(folder.toString()) + " (" + format + parting;
        if (workspace.fallbacks().hasUnprintableValue()) {
            return copyWithoutStatistics(where, copy, partition);
        }
        where.forEachRowOnce(copy + ", RETURN_STATS)", row -> {
            if (row.getLong("count") > 0) {
                files.add(new StagedFile(
                        Path.of(row.getString("filename")),
                        partition != null ? partition : keys.partitionOf(row.getObject("partition_keys")),
                        row.getLong("file_size_bytes"),
                        floating ? (Map<?, ?>) row.getObject("column_statistics") : Map.of(),
                        null));
            }
        });
        return files;
    }

    /** The converter gathers them instead. */
    private List<StagedFile> copyWithoutStatistics(Workspace where, String copy, @Nullable Partition partition) {
        List<Object> names = new ArrayList<>();
        where.forEachRowOnce(
                copy + ", RETURN_FILES)",
                row -> names.addAll(List.of((Object[]) row.getArray("Files").getArray())));
        return names.stream()
                .map(name -> Path.of((String) name))
                .filter(file -> Footers.read(file).recordCount() > 0)
                .map(file -> new StagedFile(
                        file,
                        partition != null ? partition : keys.partitionIn(file),
                        file.toFile().length(),
                        Map.of(),
                        null))
                .toList();
    }

    private List<ContentFile> publish(BiFunction<Path, OutputLocations, List<StagedFile>> writer) {
        return workspace
                .fallbacks()
                .retrying(() -> new FilePublisher(workspace, spec, options)
                        .publish((folder, placement) -> fromTheStart(() -> writer.apply(folder, placement))));
    }

    /** Escapes that first turn up in a later wave of the input change how all files are written, so the write must be retried. */
    private List<StagedFile> fromTheStart(Supplier<List<StagedFile>> write) {
        boolean escaped = workspace.fallbacks().hasEscapedText();
        List<StagedFile> files = write.get();
        if (escaped != workspace.fallbacks().hasEscapedText()) {
            throw new StorageException("A string that is not UTF-8 turned up while the files were written.", null);
        }
        if (escaped) {
            workspace.fallbacks().refuseLookalikes(workspace);
        }
        return files;
    }

    /** Files were cut by their size as Parquet. If converting the largest changes its size much, all are cut again by that ratio. */
    private List<StagedFile> cutForConversion(List<StagedFile> files, Path folder) {
        Path largest = files.stream()
                .map(StagedFile::path)
                .max(Comparator.comparingLong(path -> path.toFile().length()))
                .orElse(null);
        if (!options.needsRows() || largest == null || largest.toFile().length() < spec.targetFileSize() / 2) {
            return files;
        }
        Path trial = folder.resolveSibling("trial");
        engine.converter().fromParquet(largest, spec, false, workspace.threads(), trial);
        double growth = (double) trial.toFile().length() / largest.toFile().length();
        if (Math.abs(growth - 1) < SIZE_TOLERANCE) {
            return files;
        }
        String format = new CopyOptions(
                        spec.withTargetFileSize(Math.max(1, (long) (spec.targetFileSize() / growth))), workspace)
                .forTable();
        List<StagedFile> cut = new ArrayList<>();
        try (Workspace helper = workspace.serialHelper()) {
            byPartition(files)
                    .forEach((partition, paths) -> cut.addAll(copy(
                            helper,
                            "SELECT * FROM " + Sql.readParquet(paths),
                            folder.resolveSibling("cut-" + cut.size()),
                            format,
                            partition)));
        }
        return cut;
    }

    private static Map<Partition, List<Path>> byPartition(List<StagedFile> files) {
        return files.stream()
                .collect(Collectors.groupingBy(
                        StagedFile::partition,
                        LinkedHashMap::new,
                        Collectors.mapping(StagedFile::path, Collectors.toList())));
    }
}
