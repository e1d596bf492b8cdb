package dev.serac.engine.internal.write;

import static java.util.Objects.requireNonNull;

import dev.serac.core.internal.data.FileSummary;
import dev.serac.core.internal.data.WriteSpec;
import dev.serac.core.internal.scan.ScanTask;
import dev.serac.core.internal.storage.LocalCopy;
import dev.serac.core.internal.storage.ScratchFolder;
import dev.serac.core.internal.storage.Storage;
import dev.serac.engine.internal.Footers;
import dev.serac.engine.internal.Workspace;
import dev.serac.error.DamagedFileException;
import dev.serac.error.StorageException;
import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.format.internal.manifest.FileFormat;
import dev.serac.format.internal.metadata.Partition;
import dev.serac.format.internal.metadata.TableProperties;
import dev.serac.format.internal.metrics.ColumnStats;
import dev.serac.format.internal.parquet.ParquetColumn;
import dev.serac.format.internal.parquet.ParquetFooter;
import dev.serac.format.internal.parquet.ParquetJoin;
import dev.serac.format.internal.parquet.ParquetSlice;
import dev.serac.format.internal.schema.NameMapping;
import dev.serac.format.internal.schema.ReservedFields;
import dev.serac.format.internal.schema.Schemas;
import dev.serac.schema.Field;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.LongPredicate;
import java.util.stream.Stream;

/**
 * Packs whole Parquet files into larger ones by copying their row groups, where decoding the rows would gain nothing: the files hide no
 * rows, have just the columns and the codec that new ones would, and their row groups are large enough already.
 */
public final class RowGroupCopier {
    /** Half of what the engine writes. A row group with either so many rows or so many bytes is read at full speed. */
    private static final long SOUND_ROWS = 61_440;

    private static final long SOUND_BYTES = 16 << 20;

    private final Workspace workspace;
    private final Storage storage;
    private final WriteSpec spec;
    private final List<Field> columns;

    public RowGroupCopier(Workspace workspace, WriteSpec spec) {
        this.workspace = workspace;
        this.storage = workspace.engine().storage();
        this.spec = spec;
        this.columns = Schemas.stored(spec.columns());
    }

    /** It holds one footer at a time, and reads none when the files are small. */
    public boolean suits(List<ScanTask> inputs) {
        long rows =
                inputs.stream().mapToLong(input -> input.file().recordCount()).sum();
        long bytes =
                inputs.stream().mapToLong(input -> input.file().sizeInBytes()).sum();
        LongPredicate areSound = rowGroups -> rows >= SOUND_ROWS * rowGroups || bytes >= SOUND_BYTES * rowGroups;
        if (!areSound.test(inputs.size())
                || !inputs.stream()
                        .allMatch(input ->
                                input.deletes().isEmpty() && input.file().format() == FileFormat.PARQUET)
                || !isPlain()) {
            return false;
        }
        String codec = spec.table().get(TableProperties.PARQUET_CODEC);
        ParquetJoin join = null;
        long rowGroups = 0;
        for (ScanTask input : inputs) {
            workspace.checkNotCancelled();
            ParquetFooter footer = Footers.read(storage, input.file().path());
            join = join != null ? join : new ParquetJoin(footer);
            rowGroups += footer.rowGroupCount();
            if (!join.suits(footer, codec.equals("lz4") ? "lz4_raw" : codec)
                    || footer.recordCount() != input.file().recordCount()
                    || !areJust(columns, footer.columns())
                    || !storesLineage(footer)) {
                return false;
            }
        }
        return areSound.test(rowGroups);
    }

    /** Makes a file of each pack. A failure leaves none. */
    public List<ContentFile> write(List<List<ContentFile>> packs) {
        OutputLocations placement = new OutputLocations(workspace.engine(), spec);
        try (ScratchFolder staging = placement.newStagingFolder()) {
            List<ContentFile> written = new ArrayList<>();
            for (List<ContentFile> pack : packs) {
                Path file = staging.path().resolve("joined");
                join(pack, file);
                Partition partition = pack.get(0).partition();
                String location = placement.nextLocation(partition);
                written.add(spec.describe(location, partition, file.toFile().length(), summarise(file, pack)));
                placement.put(file, location);
            }
            return written;
        } catch (RuntimeException e) {
            placement.discardAll();
            throw e;
        }
    }

    /** Whether the table asks for nothing that only a writer could give. */
    private boolean isPlain() {
        return !new CopyOptions(spec, workspace.fallbacks()).needsConversion()
                && !spec.table().isEncrypted()
                && TableProperties.PARQUET_ROW_GROUP_SIZE
                        .find(spec.table().properties())
                        .isEmpty()
                && !Schemas.hasVariant(columns);
    }

    private static boolean areJust(List<Field> fields, List<ParquetColumn> stored) {
        return fields.size() == stored.size()
                && fields.stream()
                        .allMatch(field -> ParquetColumn.withId(stored, field.id())
                                .filter(column -> column.shape() != ParquetColumn.Shape.INT96)
                                .filter(column -> areJust(field.type().children(), column.children()))
                                .isPresent());
    }

    /** A row without a value inherits one from its file, and would get another from the new file. */
    private boolean storesLineage(ParquetFooter footer) {
        List<Field> lineage = columns.stream()
                .filter(column -> ReservedFields.isReserved(column.id()))
                .toList();
        return footer.statistics(lineage, NameMapping.NONE).values().stream()
                .allMatch(stats -> Objects.equals(stats.nulls(), 0L));
    }

    private void join(List<ContentFile> pack, Path target) {
        try (FileChannel out = FileChannel.open(target, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
            OutputStream stream = Channels.newOutputStream(out);
            stream.write(ParquetJoin.start());
            ParquetJoin join = null;
            for (ContentFile input : pack) {
                workspace.checkNotCancelled();
                try (LocalCopy copy = LocalCopy.of(storage, input.path());
                        FileChannel in = FileChannel.open(copy.path())) {
                    ParquetFooter footer = Footers.read(copy.path());
                    join = join != null ? join : new ParquetJoin(footer);
                    for (ParquetSlice.Chunk chunk : join.add(footer)) {
                        if (chunk.offset() <= 0
                                || chunk.length() < 0
                                || chunk.offset() + chunk.length() > in.size() - footer.length()) {
                            throw new DamagedFileException(input.path(), "a column chunk lies outside the file's data");
                        }
                        for (long done = 0; done < chunk.length(); ) {
                            done += in.transferTo(chunk.offset() + done, chunk.length() - done, out);
                        }
                    }
                }
            }
            stream.write(requireNonNull(join).ending());
        } catch (IOException e) {
            throw new StorageException("Cannot write " + target + ": " + e.getMessage() + ".", e);
        }
    }

    /** A footer does not count NaNs, so those come from the inputs' entries. */
    private FileSummary summarise(Path file, List<ContentFile> pack) {
        FileSummary footer = StagedFile.summarise(Footers.read(file), columns);
        Map<Integer, ColumnStats> statistics = new HashMap<>(footer.statistics());
        statistics.replaceAll((id, stats) -> {
            List<Long> counts = pack.stream()
                    .flatMap(input ->
                            Stream.ofNullable(input.metrics().nanCounts().get(id)))
                    .toList();
            Long nans = counts.size() == pack.size()
                    ? (Long) counts.stream().mapToLong(Long::longValue).sum()
                    : null;
            return new ColumnStats(stats.size(), stats.values(), stats.nulls(), nans, stats.least(), stats.greatest());
        });
        return new FileSummary(footer.recordCount(), footer.splitOffsets(), statistics);
    }
}
