package dev.serac.rows.internal.orc;

import dev.serac.format.internal.metadata.TableProperties;
import dev.serac.format.internal.value.ValueBytes;
import dev.serac.pages.internal.column.ColumnPage;
import dev.serac.rows.internal.file.ColumnSink;
import dev.serac.rows.internal.file.EncodedVariant;
import dev.serac.schema.Field;
import dev.serac.schema.Type;
import dev.serac.schema.Types;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.orc.CompressionKind;
import org.apache.orc.InMemoryKeystore;
import org.apache.orc.OrcConf;
import org.apache.orc.OrcFile;
import org.apache.orc.StripeInformation;
import org.apache.orc.StripeStatistics;
import org.apache.orc.TypeDescription;
import org.apache.orc.Writer;
import org.apache.orc.storage.common.type.HiveDecimal;
import org.apache.orc.storage.ql.exec.vector.BytesColumnVector;
import org.apache.orc.storage.ql.exec.vector.ColumnVector;
import org.apache.orc.storage.ql.exec.vector.Decimal64ColumnVector;
import org.apache.orc.storage.ql.exec.vector.DecimalColumnVector;
import org.apache.orc.storage.ql.exec.vector.DoubleColumnVector;
import org.apache.orc.storage.ql.exec.vector.ListColumnVector;
import org.apache.orc.storage.ql.exec.vector.LongColumnVector;
import org.apache.orc.storage.ql.exec.vector.MapColumnVector;
import org.apache.orc.storage.ql.exec.vector.MultiValuedColumnVector;
import org.apache.orc.storage.ql.exec.vector.StructColumnVector;
import org.apache.orc.storage.ql.exec.vector.TimestampColumnVector;
import org.apache.orc.storage.ql.exec.vector.VectorizedRowBatch;
import org.jspecify.annotations.Nullable;

/**
 * Writes an ORC file.
 *
 * <p>Dates are proleptic, but the footer must not say so: Apache Iceberg's reader would then shift those before 1582.
 */
public final class OrcSink implements ColumnSink {
    private static final long LARGEST_BATCH_BYTES = 4 << 20;

    private interface Setter {
        void set(int row, Object value);
    }

    private interface SlotSetter {
        void set(int row, @Nullable Object value);
    }

    private final List<Field> fields;
    private final SingleFileSystem system;
    private final VectorizedRowBatch batch;
    private final Setter rows;
    private final long batchLimit;
    private final Writer writer;
    private long batchBytes;

    public OrcSink(Path path, List<Field> fields, Map<String, String> properties, long targetSize) throws IOException {
        TypeDescription schema = OrcSchemas.struct(fields);
        // Only finished stripes have a known size, so a file whose size matters needs several.
        long stripeSize = Math.max(1, Math.min(TableProperties.ORC_STRIPE_SIZE.in(properties), targetSize / 8));
        batchLimit = Math.min(LARGEST_BATCH_BYTES, Math.max(1024, stripeSize / 2));
        this.fields = fields;
        batch = schema.createRowBatchV2();
        rows = struct(fields, batch.cols);
        system = new SingleFileSystem(path);
        OrcConf.ROWS_BETWEEN_CHECKS.setLong(system.getConf(), 1);
        OrcConf.DICTIONARY_IMPL.setString(system.getConf(), "hash");
        writer = OrcFile.createWriter(
                SingleFileSystem.NAME,
                OrcFile.writerOptions(system.getConf())
                        .fileSystem(system)
                        // ORC would search the thread's class loader for one, where a host may have an ORC of its own.
                        .setKeyProvider(new InMemoryKeystore())
                        .setSchema(schema)
                        .useUTCTimestamp(true)
                        .blockPadding(false)
                        .stripeSize(stripeSize)
                        .compress(CompressionKind.valueOf(
                                TableProperties.ORC_CODEC.in(properties).toUpperCase(Locale.ROOT)))
                        .bloomFilterColumns(Arrays.stream(TableProperties.ORC_BLOOM_COLUMNS
                                        .in(properties)
                                        .split(","))
                                .map(String::strip)
                                .collect(Collectors.joining(",")))
                        .bloomFilterFpp(Math.min(0.99, TableProperties.ORC_BLOOM_FPP.in(properties))));
    }

    @Override
    public void write(List<?> row) throws IOException {
        rows.set(batch.size, row);
        batch.size++;
        if (batch.size == batch.getMaxSize() || batchBytes >= batchLimit) {
            flush();
        }
    }

    @Override
    public void writeColumns(List<ColumnPage> columns) throws IOException {
        flush();
        int count = columns.get(0).entries();
        long bytes = columns.stream()
                .mapToLong(column -> column.values().plainBytes())
                .sum();
        int step = (int) Math.max(1, Math.min(batch.getMaxSize(), batchLimit * count / (bytes + 1)));
        int[] nextValues = new int[columns.size()];
        for (int row = 0; row < count; row += step) {
            batch.size = Math.min(step, count - row);
            for (int i = 0; i < nextValues.length; i++) {
                nextValues[i] =
                        OrcColumns.fill(batch.cols[i], fields.get(i), columns.get(i), row, batch.size, nextValues[i]);
            }
            flush();
        }
    }

    @Override
    public void append(Path piece) throws IOException {
        flush();
        try (OrcSource source = new OrcSource(piece, piece.toString());
                RandomAccessFile bytes = new RandomAccessFile(piece.toFile(), "r")) {
            Iterator<StripeStatistics> statistics =
                    source.file().getStripeStatistics().iterator();
            for (StripeInformation stripe : source.file().getStripes()) {
                byte[] stored = new byte[Math.toIntExact(stripe.getLength())];
                bytes.seek(stripe.getOffset());
                bytes.readFully(stored);
                writer.appendStripe(stored, 0, stored.length, stripe, new StripeStatistics[] {statistics.next()});
            }
        }
    }

    @Override
    public long size() {
        return system.bytesWritten();
    }

    @Override
    public void close() throws IOException {
        try (writer) {
            flush();
        } finally {
            system.closeOutput();
        }
    }

    private void flush() throws IOException {
        if (batch.size > 0) {
            writer.addRowBatch(batch);
            batch.reset();
            batchBytes = 0;
        }
    }

    private Setter struct(List<Field> fields, ColumnVector[] vectors) {
        int[] stored = IntStream.range(0, fields.size())
                .filter(i -> fields.get(i).type().kind() != Type.Kind.UNKNOWN)
                .toArray();
        SlotSetter[] slots = new SlotSetter[stored.length];
        Arrays.setAll(slots, i -> slot(fields.get(stored[i]), vectors[i]));
        return (row, struct) -> {
            for (int i = 0; i < slots.length; i++) {
                slots[i].set(row, ((List<?>) struct).get(stored[i]));
            }
        };
    }

    private SlotSetter slot(Field field, ColumnVector vector) {
        Setter setter = setter(field, vector);
        return (row, value) -> {
            batchBytes += Long.BYTES;
            vector.isNull[row] = value == null;
            if (value == null) {
                vector.noNulls = false;
            } else {
                setter.set(row, value);
            }
        };
    }

    private Setter setter(Field field, ColumnVector vector) {
        List<Field> children = field.type().children();
        return switch (field.type().kind()) {
            case UNKNOWN, BOOLEAN -> (row, value) -> ((LongColumnVector) vector).vector[row] = (Boolean) value ? 1 : 0;
            case INT, DATE, LONG, TIME ->
                (row, value) -> ((LongColumnVector) vector).vector[row] = ((Number) value).longValue();
            case FLOAT, DOUBLE ->
                (row, value) -> ((DoubleColumnVector) vector).vector[row] = ((Number) value).doubleValue();
            case DECIMAL ->
                vector instanceof Decimal64ColumnVector narrow
                        ? (row, value) -> narrow.vector[row] = ((BigDecimal) value)
                                .scaleByPowerOfTen(narrow.scale)
                                .longValue()
                        : (row, value) ->
                                ((DecimalColumnVector) vector).vector[row].set(HiveDecimal.create((BigDecimal) value));
            case TIMESTAMP, TIMESTAMPTZ, TIMESTAMP_NS, TIMESTAMPTZ_NS ->
                timestamp(field, (TimestampColumnVector) vector);
            case STRING, UUID, FIXED, BINARY, GEOMETRY, GEOGRAPHY ->
                (row, value) -> {
                    byte[] bytes = ValueBytes.encode(value);
                    batchBytes += bytes.length;
                    ((BytesColumnVector) vector).setRef(row, bytes, 0, bytes.length);
                };
            case VARIANT -> {
                Setter parts = struct(
                        List.of(Field.required("metadata", Types.BINARY), Field.required("value", Types.BINARY)),
                        ((StructColumnVector) vector).fields);
                yield (row, value) -> {
                    EncodedVariant variant = EncodedVariant.of(value);
                    parts.set(row, List.of(variant.metadata(), variant.value()));
                };
            }
            case STRUCT -> struct(children, ((StructColumnVector) vector).fields);
            case LIST -> {
                ListColumnVector lists = (ListColumnVector) vector;
                SlotSetter element = slot(children.get(0), lists.child);
                yield (row, list) -> {
                    int next = reserve(lists, row, ((List<?>) list).size(), lists.child);
                    for (Object value : (List<?>) list) {
                        element.set(next++, value);
                    }
                };
            }
            case MAP -> {
                MapColumnVector maps = (MapColumnVector) vector;
                SlotSetter key = slot(children.get(0), maps.keys);
                SlotSetter value = slot(children.get(1), maps.values);
                yield (row, map) -> {
                    int next = reserve(maps, row, ((Map<?, ?>) map).size(), maps.keys, maps.values);
                    for (Map.Entry<?, ?> entry : ((Map<?, ?>) map).entrySet()) {
                        key.set(next, entry.getKey());
                        value.set(next++, entry.getValue());
                    }
                };
            }
        };
    }

    private static int reserve(MultiValuedColumnVector parent, int row, int count, ColumnVector... children) {
        int first = parent.childCount;
        parent.offsets[row] = first;
        parent.lengths[row] = count;
        parent.childCount += count;
        for (ColumnVector child : children) {
            if (child.isNull.length < parent.childCount) {
                child.ensureSize(2 * parent.childCount, true);
            }
        }
        return first;
    }

    private static Setter timestamp(Field field, TimestampColumnVector vector) {
        vector.setIsUTC(true);
        return (row, value) -> OrcColumns.setTimestamp(vector, row, field, (Long) value);
    }
}
