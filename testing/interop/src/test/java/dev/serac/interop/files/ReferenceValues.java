package dev.serac.interop.files;

import dev.serac.format.internal.json.Json;
import dev.serac.format.internal.value.Bytes;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.ByteBuffers;
import org.apache.iceberg.util.DateTimeUtil;
import org.apache.iceberg.variants.ShreddedObject;
import org.apache.iceberg.variants.ValueArray;
import org.apache.iceberg.variants.Variant;
import org.apache.iceberg.variants.VariantMetadata;
import org.apache.iceberg.variants.VariantValue;
import org.apache.iceberg.variants.Variants;

/** Converts between Serac's internal values and Apache Iceberg's generic ones, with Apache Iceberg's own arithmetic. */
final class ReferenceValues {
    private ReferenceValues() {}

    static Record record(Types.StructType struct, List<?> row) {
        Record record = GenericRecord.create(struct);
        for (int i = 0; i < row.size(); i++) {
            record.set(i, generic(struct.fields().get(i).type(), row.get(i)));
        }
        return record;
    }

    static List<Object> row(Types.StructType struct, Record record) {
        return IntStream.range(0, struct.fields().size())
                .mapToObj(i -> internal(struct.fields().get(i).type(), record.get(i)))
                .toList();
    }

    static Variant variant(String json) {
        Object tree = Json.parse(json, "variant");
        VariantMetadata metadata =
                Variants.metadata(keys(tree).distinct().sorted().toList());
        return Variant.of(metadata, variantValue(metadata, tree));
    }

    private static Object generic(Type type, Object value) {
        if (value == null) {
            return null;
        }
        return switch (type.typeId()) {
            case DATE -> DateTimeUtil.dateFromDays((Integer) value);
            case TIME -> DateTimeUtil.timeFromMicros((Long) value);
            case TIMESTAMP ->
                ((Types.TimestampType) type).shouldAdjustToUTC()
                        ? DateTimeUtil.timestamptzFromMicros((Long) value)
                        : DateTimeUtil.timestampFromMicros((Long) value);
            case TIMESTAMP_NANO ->
                ((Types.TimestampNanoType) type).shouldAdjustToUTC()
                        ? DateTimeUtil.timestamptzFromNanos((Long) value)
                        : DateTimeUtil.timestampFromNanos((Long) value);
            case FIXED -> ((Bytes) value).array();
            case BINARY, GEOMETRY, GEOGRAPHY -> ByteBuffer.wrap(((Bytes) value).array());
            case VARIANT -> variant((String) value);
            case STRUCT -> record(type.asStructType(), (List<?>) value);
            case LIST, MAP -> convertEach(type, value, ReferenceValues::generic);
            default -> value;
        };
    }

    private static Object internal(Type type, Object value) {
        if (value == null) {
            return null;
        }
        return switch (type.typeId()) {
            case DATE -> DateTimeUtil.daysFromDate((LocalDate) value);
            case TIME -> DateTimeUtil.microsFromTime((LocalTime) value);
            case TIMESTAMP ->
                ((Types.TimestampType) type).shouldAdjustToUTC()
                        ? DateTimeUtil.microsFromTimestamptz((OffsetDateTime) value)
                        : DateTimeUtil.microsFromTimestamp((LocalDateTime) value);
            case TIMESTAMP_NANO ->
                ((Types.TimestampNanoType) type).shouldAdjustToUTC()
                        ? DateTimeUtil.nanosFromTimestamptz((OffsetDateTime) value)
                        : DateTimeUtil.nanosFromTimestamp((LocalDateTime) value);
            case FIXED, BINARY, GEOMETRY, GEOGRAPHY ->
                Bytes.wrap(value instanceof byte[] bytes ? bytes : ByteBuffers.toByteArray((ByteBuffer) value));
            case VARIANT -> Json.write(tree(((Variant) value).value()));
            case STRUCT -> row(type.asStructType(), (Record) value);
            case LIST, MAP -> convertEach(type, value, ReferenceValues::internal);
            default -> value;
        };
    }

    private static Object convertEach(Type type, Object collection, BiFunction<Type, Object, Object> convert) {
        if (collection instanceof List<?> list) {
            return list.stream()
                    .map(element -> convert.apply(type.asListType().elementType(), element))
                    .toList();
        }
        Map<Object, Object> map = new LinkedHashMap<>();
        ((Map<?, ?>) collection)
                .forEach((key, value) -> map.put(
                        convert.apply(type.asMapType().keyType(), key),
                        convert.apply(type.asMapType().valueType(), value)));
        return map;
    }

    private static Stream<String> keys(Object tree) {
        if (tree instanceof Map<?, ?> object) {
            return Stream.concat(
                    object.keySet().stream().map(String.class::cast),
                    object.values().stream().flatMap(ReferenceValues::keys));
        }
        return tree instanceof List<?> array ? array.stream().flatMap(ReferenceValues::keys) : Stream.empty();
    }

    private static VariantValue variantValue(VariantMetadata metadata, Object tree) {
        if (tree instanceof Map<?, ?> members) {
            ShreddedObject object = Variants.object(metadata);
            members.forEach((key, member) -> object.put((String) key, variantValue(metadata, member)));
            return object;
        }
        if (tree instanceof List<?> elements) {
            ValueArray array = Variants.array();
            elements.forEach(element -> array.add(variantValue(metadata, element)));
            return array;
        }
        return tree instanceof String text
                ? Variants.of(text)
                : tree instanceof Long number
                        ? Variants.of(number.longValue())
                        : tree instanceof BigDecimal number
                                ? Variants.of(number)
                                : tree instanceof Boolean flag ? Variants.of(flag.booleanValue()) : Variants.ofNull();
    }

    private static Object tree(VariantValue value) {
        return switch (value.type()) {
            case OBJECT -> {
                Map<String, Object> object = new TreeMap<>();
                value.asObject()
                        .fieldNames()
                        .forEach(name -> object.put(name, tree(value.asObject().get(name))));
                yield object;
            }
            case ARRAY ->
                IntStream.range(0, value.asArray().numElements())
                        .mapToObj(i -> tree(value.asArray().get(i)))
                        .toList();
            default -> value.asPrimitive().get();
        };
    }
}
