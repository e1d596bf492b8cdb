package dev.serac.format.internal.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.serac.error.DamagedFileException;
import dev.serac.error.UnsupportedFeatureException;
import dev.serac.format.internal.metrics.ColumnStats;
import dev.serac.format.internal.schema.NameMapping;
import dev.serac.format.internal.value.ValueBytes;
import dev.serac.format.internal.value.Values;
import dev.serac.schema.Field;
import dev.serac.schema.Type;
import dev.serac.schema.Types;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Util;
import org.jspecify.annotations.Nullable;

/** The footer of a Parquet file: its columns, row groups and statistics. */
public final class ParquetFooter {
    /** Reads a range of a file. */
    public interface RangeReader {
        byte[] read(long offset, int length);
    }

    private final FileMetaData footer;
    private final int length;
    private final List<SchemaElement> leaves;

    private ParquetFooter(FileMetaData footer, int length) {
        this.footer = footer;
        this.length = length;
        this.leaves = footer.getSchema().stream()
                .filter(element -> element.isSetType() && element.getNum_children() == 0)
                .toList();
    }

    public static ParquetFooter read(String location, long size, RangeReader file) {
        return read(location, size, file, false);
    }

    /** Only the columns and the row count, which is quicker. */
    public static ParquetFooter readSchema(String location, long size, RangeReader file) {
        return read(location, size, file, true);
    }

    private static ParquetFooter read(String location, long size, RangeReader file, boolean skipRowGroups) {
        byte[] tail = size < 12 ? new byte[8] : file.read(size - 8, 8);
        String magic = new String(tail, 4, 4, UTF_8);
        if (magic.equals("PARE")) {
            throw new UnsupportedFeatureException(location + " is encrypted, and Serac does not support encryption.");
        }
        int length = ByteBuffer.wrap(tail).order(ByteOrder.LITTLE_ENDIAN).getInt();
        if (!magic.equals("PAR1") || length <= 0 || length > size - 12) {
            throw new DamagedFileException(location, "it does not end with a Parquet footer");
        }
        try {
            InputStream bytes = new ByteArrayInputStream(file.read(size - 8 - length, length));
            return skipRowGroups
                    ? new ParquetFooter(FooterHead.read(bytes), length - bytes.available())
                    : new ParquetFooter(Util.readFileMetaData(bytes), length);
        } catch (IOException e) {
            throw new DamagedFileException(location, "its Parquet footer cannot be read", e);
        }
    }

    public List<ParquetColumn> columns() {
        return ParquetColumn.of(footer.getSchema());
    }

    /** The entries that the writer added. One without a value has the empty text. */
    public Map<String, String> keyValues() {
        Map<String, String> entries = new HashMap<>();
        if (footer.isSetKey_value_metadata()) {
            footer.getKey_value_metadata()
                    .forEach(entry -> entries.put(entry.getKey(), entry.isSetValue() ? entry.getValue() : ""));
        }
        return entries;
    }

    public long recordCount() {
        return footer.getNum_rows();
    }

    /** Whether its chunks and the footer itself make up a file of just this size. */
    public boolean fills(long size) {
        long end = footer.getRow_groups().stream()
                .flatMap(group -> group.getColumns().stream())
                .map(ColumnChunk::getMeta_data)
                .mapToLong(chunk -> ParquetSlice.startOf(chunk) + chunk.getTotal_compressed_size())
                .max()
                .orElse(0);
        return end + length + 8 == size;
    }

    /** In bytes, as it is stored. After {@link #readSchema}, only up to the end of the row count. */
    public int length() {
        return length;
    }

    public int rowGroupCount() {
        return footer.getRow_groupsSize();
    }

    /** The footer of a file with only that row group. */
    public ParquetFooter rowGroup(int index) {
        RowGroup group = footer.getRow_groups().get(index);
        return new ParquetFooter(
                new FileMetaData(footer.getVersion(), footer.getSchema(), group.getNum_rows(), List.of(group)), length);
    }

    FileMetaData thrift() {
        return footer;
    }

    int leafCount() {
        return leaves.size();
    }

    /** Where each row group starts. */
    public List<Long> splitOffsets() {
        return footer.getRow_groups().stream()
                .filter(group -> group.getColumnsSize() > 0)
                .map(group -> ParquetSlice.startOf(group.getColumns().get(0).getMeta_data()))
                .sorted()
                .toList();
    }

    /** The statistics of the given fields, by id. A footer does not count NaNs. */
    public Map<Integer, ColumnStats> statistics(List<Field> fields, NameMapping mapping) {
        Map<Integer, ColumnStats> stats = new HashMap<>();
        collect(fields, ParquetColumn.withIds(columns(), mapping), stats);
        return stats;
    }

    private void collect(List<Field> fields, List<ParquetColumn> columns, Map<Integer, ColumnStats> stats) {
        for (Field field : fields) {
            ParquetColumn.withId(columns, field.id()).ifPresent(column -> {
                if (column.children().isEmpty() || field.type().kind() == Type.Kind.VARIANT) {
                    stats.put(field.id(), statistics(field.type(), column.leafIndex()));
                } else {
                    collect(field.type().children(), column.children(), stats);
                }
            });
        }
    }

    private ColumnStats statistics(Type type, int leaf) {
        long size = 0;
        long values = 0;
        Long nulls = 0L;
        Object least = null;
        Object greatest = null;
        boolean bounded = true;
        for (RowGroup group : footer.getRow_groups()) {
            ColumnMetaData chunk = group.getColumns().get(leaf).getMeta_data();
            Statistics stats = chunk.isSetStatistics() ? chunk.getStatistics() : new Statistics();
            size += chunk.getTotal_compressed_size();
            values += chunk.getNum_values();
            nulls = nulls != null && stats.isSetNull_count() && stats.getNull_count() >= 0
                    ? Long.valueOf(nulls + stats.getNull_count())
                    : null;
            if (chunk.getNum_values() == 0
                    || (stats.isSetNull_count() && stats.getNull_count() == chunk.getNum_values())) {
                continue;
            }
            // The older min and max fields are left alone: their order for bytes and decimals is wrong.
            Object low = decode(type, leaves.get(leaf), stats.getMin_value());
            Object high = decode(type, leaves.get(leaf), stats.getMax_value());
            if (low == null || high == null || Values.isNaN(low) || Values.isNaN(high)) {
                bounded = false;
            } else {
                least = Values.min(least, low);
                greatest = Values.max(greatest, high);
            }
        }
        return new ColumnStats(size, values, nulls, null, bounded ? least : null, bounded ? greatest : null);
    }

    private static @Nullable Object decode(Type type, SchemaElement element, byte @Nullable [] bytes) {
        if (bytes == null || !hasUnitsOf(type, element)) {
            return null;
        }
        boolean integral = element.getType() == org.apache.parquet.format.Type.INT32
                || element.getType() == org.apache.parquet.format.Type.INT64;
        if (type instanceof Type.Decimal decimal && integral) {
            return ValueBytes.decode(Types.LONG, bytes) instanceof Long unscaled
                    ? BigDecimal.valueOf(unscaled, decimal.scale())
                    : null;
        }
        return ValueBytes.decode(type, bytes);
    }

    /** Imported files may count time in other units, or store numbers otherwise, than the table's type. */
    private static boolean hasUnitsOf(Type type, SchemaElement element) {
        ConvertedType converted = element.getConverted_type();
        if (type instanceof Type.Decimal decimal) {
            return element.getScale() == decimal.scale();
        }
        if (Values.isTimestamp(type) || type.kind() == Type.Kind.TIME) {
            if (element.isSetLogicalType() && element.getLogicalType().isSetTIMESTAMP()) {
                org.apache.parquet.format.TimeUnit unit =
                        element.getLogicalType().getTIMESTAMP().getUnit();
                return Values.isNanos(type) ? unit.isSetNANOS() : unit.isSetMICROS();
            }
            boolean microsTime = element.isSetLogicalType()
                    && element.getLogicalType().isSetTIME()
                    && element.getLogicalType().getTIME().getUnit().isSetMICROS();
            return !Values.isNanos(type)
                    && (microsTime
                            || converted == ConvertedType.TIMESTAMP_MICROS
                            || converted == ConvertedType.TIME_MICROS);
        }
        boolean floating = element.getType() == org.apache.parquet.format.Type.FLOAT
                || element.getType() == org.apache.parquet.format.Type.DOUBLE;
        return floating == Values.isFloating(type)
                && converted != ConvertedType.UINT_32
                && converted != ConvertedType.UINT_64
                && converted != ConvertedType.DECIMAL;
    }
}
