package dev.serac.format.internal.manifest;

import static java.util.Objects.requireNonNull;

import dev.serac.format.internal.avro.AvroFile;
import dev.serac.format.internal.avro.AvroFileWriter;
import dev.serac.format.internal.avro.AvroInput;
import dev.serac.format.internal.avro.AvroOutput;
import dev.serac.format.internal.avro.AvroType;
import dev.serac.format.internal.json.Json;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.value.Bytes;
import dev.serac.schema.Field;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Changes some fields of each record of a manifest or manifest list. Its header and every other field stay as they are encoded,
 * so what entries inherit, and what Serac does not know, is kept.
 */
public final class ManifestPatch {
    public static final int STATUS = 0;
    public static final int FILE_PATH = 100;
    public static final int FILE_SIZE = 104;
    public static final int COLUMN_SIZES = 108;
    public static final int LOWER_BOUNDS = 125;
    public static final int UPPER_BOUNDS = 128;
    public static final int SPLIT_OFFSETS = 132;
    public static final int CONTENT = 134;
    public static final int REFERENCED_DATA_FILE = 143;
    public static final int MANIFEST_PATH = 500;
    public static final int MANIFEST_LENGTH = 501;

    private static final int DATA_FILE = 2;
    private static final List<Field> FIELDS = Stream.concat(
                    ManifestSchemas.entry(TableMetadata.NEWEST_FORMAT_VERSION, List.of()).stream(),
                    ManifestSchemas.manifestFile(TableMetadata.NEWEST_FORMAT_VERSION).stream())
            .toList();

    private final List<AvroType> types = new ArrayList<>();
    private final Map<Integer, Integer> positions = new HashMap<>();
    private final List<byte[]> encoded = new ArrayList<>();

    private ManifestPatch(AvroType record, FieldSlots slots) {
        flatten(record, slots);
    }

    /** The same input gives the same output. The edit sees each record in turn. */
    public static byte[] apply(byte[] bytes, String location, Consumer<ManifestPatch> edit) {
        AvroFile file = new AvroFile(bytes, location);
        Map<String, String> header = new TreeMap<>(file.metadata());
        header.remove("avro.codec");
        Json.Raw schema = new Json.Raw(requireNonNull(header.remove("avro.schema")));
        AvroFileWriter writer = new AvroFileWriter(location, schema, header);
        ManifestPatch record = new ManifestPatch(file.schema(), new FieldSlots(FIELDS, location));
        file.decode(in -> {
            record.encoded.clear();
            record.types.forEach(type -> record.encoded.add(in.readEncoded(type)));
            edit.accept(record);
            record.encoded.forEach(writer.nextRecord()::writeFixed);
            return null;
        });
        return writer.finish();
    }

    /** As {@link AvroType#read} gives it; null too when the file has no such field. */
    public @Nullable Object get(int fieldId) {
        Integer position = positions.get(fieldId);
        return position == null ? null : types.get(position).read(new AvroInput(encoded.get(position)));
    }

    /** Does nothing when the file has no such field. */
    public void set(int fieldId, @Nullable Object value) {
        Integer position = positions.get(fieldId);
        if (position != null) {
            AvroOutput out = new AvroOutput();
            write(out, types.get(position), value);
            encoded.set(position, out.toArray());
        }
    }

    /** A nested record is encoded as its fields, one after another. */
    private void flatten(AvroType record, FieldSlots slots) {
        int[] ids = slots.idsOf(record);
        for (int i = 0; i < ids.length; i++) {
            AvroType type = record.members().get(i).type();
            if (ids[i] == DATA_FILE) {
                flatten(type, slots);
            } else {
                positions.put(ids[i], types.size());
                types.add(type);
            }
        }
    }

    private static void write(AvroOutput out, AvroType type, @Nullable Object value) {
        List<?> items = value instanceof List<?> list ? list : List.of();
        switch (type.kind()) {
            case NULL -> {}
            case INT, LONG -> out.writeLong(((Number) requireNonNull(value)).longValue());
            case STRING -> out.writeString((String) requireNonNull(value));
            case BYTES -> out.writeBytes(((Bytes) requireNonNull(value)).array());
            case UNION -> {
                int branch = (type.members().get(0).type().kind() == AvroType.Kind.NULL) == (value == null) ? 0 : 1;
                write(out.writeLong(branch), type.members().get(branch).type(), value);
            }
            case RECORD ->
                IntStream.range(0, items.size())
                        .forEach(i -> write(out, type.members().get(i).type(), items.get(i)));
            case ARRAY -> {
                if (!items.isEmpty()) {
                    out.writeLong(items.size());
                    items.forEach(item -> write(out, type.items(), item));
                }
                out.writeLong(0);
            }
            default -> throw new IllegalArgumentException("no field of a manifest has the type " + type.kind());
        }
    }
}
