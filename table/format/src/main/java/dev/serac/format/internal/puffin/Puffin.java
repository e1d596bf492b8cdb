package dev.serac.format.internal.puffin;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.serac.error.DamagedFileException;
import dev.serac.format.internal.avro.Compression;
import dev.serac.format.internal.json.Json;
import dev.serac.format.internal.json.JsonObject;
import dev.serac.format.internal.schema.ReservedFields;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Builds a Puffin file in memory, and reads one. */
public final class Puffin {
    public static final String DELETION_VECTOR = "deletion-vector-v1";

    private static final byte[] MAGIC = {'P', 'F', 'A', '1'};
    private static final int TAIL = 12;

    /** One blob, as the footer describes it. */
    public record Blob(
            String type,
            List<Integer> fields,
            long snapshotId,
            long sequenceNumber,
            long offset,
            long length,
            @Nullable String codec,
            Map<String, String> properties) {
        /** Its content, given the whole file. */
        public byte[] read(byte[] file, String location) {
            if (offset < 0 || length < 0 || offset + length > file.length) {
                throw new DamagedFileException(location, "a blob lies outside the file");
            }
            return Compression.decompress(
                    codec == null ? "null" : codec,
                    Arrays.copyOfRange(file, (int) offset, (int) (offset + length)),
                    location);
        }
    }

    private final ByteArrayOutputStream file = new ByteArrayOutputStream();
    private final List<Blob> blobs = new ArrayList<>();

    public Puffin() {
        file.writeBytes(MAGIC);
    }

    public Blob add(
            String type,
            List<Integer> fields,
            long snapshotId,
            long sequenceNumber,
            Map<String, String> properties,
            byte[] content) {
        Blob blob = new Blob(
                type, fields, snapshotId, sequenceNumber, file.size(), content.length, null, new TreeMap<>(properties));
        file.writeBytes(content);
        blobs.add(blob);
        return blob;
    }

    public Blob addVector(String dataFile, PositionSet positions) {
        return add(
                DELETION_VECTOR,
                List.of(ReservedFields.POSITION.id()),
                -1,
                -1,
                Map.of("referenced-data-file", dataFile, "cardinality", String.valueOf(positions.size())),
                positions.toVector());
    }

    /** The size so far, which is also where the footer will start. */
    public long size() {
        return file.size();
    }

    public byte[] finish() {
        byte[] footer = Json.write(Json.object(
                        "blobs",
                        blobs.stream()
                                .map(blob -> Json.object(
                                        "type",
                                        blob.type(),
                                        "fields",
                                        blob.fields(),
                                        "snapshot-id",
                                        blob.snapshotId(),
                                        "sequence-number",
                                        blob.sequenceNumber(),
                                        "offset",
                                        blob.offset(),
                                        "length",
                                        blob.length(),
                                        "properties",
                                        blob.properties()))
                                .toList(),
                        "properties",
                        Json.object("created-by", "Serac")))
                .getBytes(UTF_8);
        return joined(file.toByteArray(), footer);
    }

    /** The file with another name for the data file of each vector. Only the footer holds those, so no blob moves. */
    public static byte[] withReferences(byte[] file, String location, UnaryOperator<String> renamed) {
        JsonObject footer = footerOf(file, location);
        List<Map<String, @Nullable Object>> blobs = new ArrayList<>();
        for (JsonObject blob : footer.objects("blobs")) {
            Map<String, String> properties = new LinkedHashMap<>(blob.stringMap("properties"));
            properties.computeIfPresent("referenced-data-file", (name, path) -> renamed.apply(path));
            blobs.add(blob.with("properties", properties));
        }
        return joined(
                Arrays.copyOf(file, file.length - TAIL - footerLength(file) - MAGIC.length),
                Json.write(footer.with("blobs", blobs)).getBytes(UTF_8));
    }

    private static byte[] joined(byte[] blobs, byte[] footer) {
        return ByteBuffer.allocate(blobs.length + MAGIC.length + footer.length + TAIL)
                .order(ByteOrder.LITTLE_ENDIAN)
                .put(blobs)
                .put(MAGIC)
                .put(footer)
                .putInt(footer.length)
                .putInt(0)
                .put(MAGIC)
                .array();
    }

    /** The size of the footer's payload; -1 in a file too short to have one. */
    public static int footerLength(byte[] file) {
        return file.length - TAIL < 8
                ? -1
                : ByteBuffer.wrap(file).order(ByteOrder.LITTLE_ENDIAN).getInt(file.length - TAIL);
    }

    private static JsonObject footerOf(byte[] file, String location) {
        int end = file.length - TAIL;
        int length = footerLength(file);
        if (length < 0
                || length > end - 8
                || !hasMagic(file, 0)
                || !hasMagic(file, end + 8)
                || !hasMagic(file, end - length - 4)) {
            throw new DamagedFileException(location, "it is not a whole Puffin file");
        }
        byte[] footer = Compression.decompress(
                (file[end + 4] & 1) == 0 ? "null" : "lz4", Arrays.copyOfRange(file, end - length, end), location);
        return JsonObject.of(Json.parse(footer, location), location);
    }

    public static List<Blob> blobsOf(byte[] file, String location) {
        return footerOf(file, location).objects("blobs").stream()
                .map(blob -> new Blob(
                        blob.string("type"),
                        blob.ints("fields"),
                        blob.longValue("snapshot-id"),
                        blob.longValue("sequence-number"),
                        blob.longValue("offset"),
                        blob.longValue("length"),
                        blob.optionalString("compression-codec"),
                        blob.stringMap("properties")))
                .toList();
    }

    private static boolean hasMagic(byte[] file, int at) {
        return Arrays.equals(file, at, at + 4, MAGIC, 0, 4);
    }
}
