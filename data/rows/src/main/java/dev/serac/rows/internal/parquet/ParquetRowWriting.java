package dev.serac.rows.internal.parquet;

import static java.util.Objects.requireNonNull;

import dev.serac.format.internal.value.ValueBytes;
import dev.serac.rows.internal.file.EncodedVariant;
import dev.serac.schema.Field;
import dev.serac.schema.Type;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.conf.ParquetConfiguration;
import org.apache.parquet.hadoop.api.WriteSupport;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.RecordConsumer;
import org.jspecify.annotations.Nullable;

/** Takes rows apart into the columns of {@link ParquetSchemas}. */
final class ParquetRowWriting extends WriteSupport<List<?>> {
    private interface Emitter {
        void emit(RecordConsumer out, Object value);
    }

    private final List<Field> fields;
    private final Emitter members;
    private @Nullable RecordConsumer consumer;

    ParquetRowWriting(List<Field> fields) {
        this.fields = fields;
        this.members = members(fields);
    }

    @Override
    public WriteContext init(ParquetConfiguration configuration) {
        return new WriteContext(ParquetSchemas.message(fields), Map.of());
    }

    @Override
    @SuppressWarnings("deprecation")
    public WriteContext init(Configuration configuration) {
        return new WriteContext(ParquetSchemas.message(fields), Map.of());
    }

    @Override
    public void prepareForWrite(RecordConsumer recordConsumer) {
        consumer = recordConsumer;
    }

    @Override
    public void write(List<?> row) {
        RecordConsumer out = requireNonNull(consumer);
        out.startMessage();
        members.emit(out, row);
        out.endMessage();
    }

    private static Emitter members(List<Field> fields) {
        int[] written = ParquetSchemas.written(fields);
        Emitter[] emitters = Arrays.stream(written)
                .mapToObj(i -> emitter(fields.get(i).type()))
                .toArray(Emitter[]::new);
        return (out, struct) -> {
            for (int i = 0; i < written.length; i++) {
                field(out, fields.get(written[i]).name(), i, emitters[i], ((List<?>) struct).get(written[i]));
            }
        };
    }

    private static Emitter emitter(Type type) {
        return switch (type.kind()) {
            case BOOLEAN -> (out, value) -> out.addBoolean((Boolean) value);
            case UNKNOWN, INT, DATE -> (out, value) -> out.addInteger((Integer) value);
            case LONG, TIME, TIMESTAMP, TIMESTAMPTZ, TIMESTAMP_NS, TIMESTAMPTZ_NS ->
                (out, value) -> out.addLong((Long) value);
            case FLOAT -> (out, value) -> out.addFloat((Float) value);
            case DOUBLE -> (out, value) -> out.addDouble((Double) value);
            case DECIMAL -> decimal(((Type.Decimal) type).precision());
            case STRING, UUID, FIXED, BINARY, GEOMETRY, GEOGRAPHY -> ParquetRowWriting::bytes;
            case VARIANT ->
                group((out, value) -> {
                    EncodedVariant variant = EncodedVariant.of(value);
                    field(out, "metadata", 0, ParquetRowWriting::bytes, variant.metadata());
                    field(out, "value", 1, ParquetRowWriting::bytes, variant.value());
                });
            case STRUCT -> group(members(type.children()));
            case LIST -> list(emitter(type.children().get(0).type()));
            case MAP ->
                map(
                        emitter(type.children().get(0).type()),
                        emitter(type.children().get(1).type()));
        };
    }

    private static Emitter decimal(int precision) {
        if (precision <= ParquetSchemas.INT_DIGITS) {
            return (out, value) ->
                    out.addInteger(((BigDecimal) value).unscaledValue().intValueExact());
        }
        if (precision <= ParquetSchemas.LONG_DIGITS) {
            return (out, value) ->
                    out.addLong(((BigDecimal) value).unscaledValue().longValueExact());
        }
        int width = ValueBytes.decimalWidth(precision);
        return (out, value) ->
                out.addBinary(Binary.fromConstantByteArray(ValueBytes.decimalOfWidth((BigDecimal) value, width)));
    }

    private static Emitter list(Emitter element) {
        Emitter elements = (out, list) -> {
            for (Object value : (List<?>) list) {
                out.startGroup();
                field(out, "element", 0, element, value);
                out.endGroup();
            }
        };
        return group((out, list) -> field(out, "list", 0, elements, ((List<?>) list).isEmpty() ? null : list));
    }

    private static Emitter map(Emitter key, Emitter value) {
        Emitter entries = (out, map) -> {
            for (Map.Entry<?, ?> entry : ((Map<?, ?>) map).entrySet()) {
                out.startGroup();
                field(out, "key", 0, key, entry.getKey());
                field(out, "value", 1, value, entry.getValue());
                out.endGroup();
            }
        };
        return group((out, map) -> field(out, "key_value", 0, entries, ((Map<?, ?>) map).isEmpty() ? null : map));
    }

    private static Emitter group(Emitter content) {
        return (out, value) -> {
            out.startGroup();
            content.emit(out, value);
            out.endGroup();
        };
    }

    private static void field(RecordConsumer out, String name, int position, Emitter emitter, @Nullable Object value) {
        if (value != null) {
            out.startField(name, position);
            emitter.emit(out, value);
            out.endField(name, position);
        }
    }

    private static void bytes(RecordConsumer out, Object value) {
        out.addBinary(Binary.fromConstantByteArray(ValueBytes.encode(value)));
    }
}
