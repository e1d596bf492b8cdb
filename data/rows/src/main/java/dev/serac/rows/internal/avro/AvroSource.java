package dev.serac.rows.internal.avro;

import static java.util.Objects.requireNonNull;

import dev.serac.error.UnsupportedFeatureException;
import dev.serac.rows.internal.file.FileBlocks;
import dev.serac.rows.internal.file.RowSource;
import dev.serac.rows.internal.file.SparkCalendar;
import dev.serac.schema.Field;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileConstants;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.file.SeekableFileInput;
import org.apache.avro.io.DatumReader;
import org.apache.avro.io.Decoder;
import org.jspecify.annotations.Nullable;

/** Reads an Avro file. */
public final class AvroSource implements RowSource {
    private final DataFileReader<List<@Nullable Object>> file;
    private AvroDecoding decoding = in -> List.of();

    public AvroSource(Path path, String location) throws IOException {
        SeekableFileInput input = new SeekableFileInput(path.toFile());
        try {
            file = new DataFileReader<>(input, new DatumReader<>() {
                @Override
                public void setSchema(Schema schema) {}

                @Override
                @SuppressWarnings("unchecked")
                public List<@Nullable Object> read(List<@Nullable Object> reuse, Decoder in) throws IOException {
                    return (List<@Nullable Object>) requireNonNull(decoding.read(in));
                }
            });
            requireWhole(path, file.previousSync());
            if (DataFileConstants.XZ_CODEC.equals(file.getMetaString(DataFileConstants.CODEC))) {
                throw new UnsupportedFeatureException(
                        location + " uses the Avro codec xz, which Serac does not support. Rewrite it with another.");
            }
        } catch (IOException | RuntimeException e) {
            input.close();
            throw e;
        }
    }

    /** Avro's reader takes a file that was cut short for one with fewer rows. A whole one ends as its header does. */
    private static void requireWhole(Path path, long headerEnd) throws IOException {
        byte[] first = new byte[DataFileConstants.SYNC_SIZE];
        byte[] last = new byte[DataFileConstants.SYNC_SIZE];
        try (RandomAccessFile bytes = new RandomAccessFile(path.toFile(), "r")) {
            bytes.seek(headerEnd - first.length);
            bytes.readFully(first);
            bytes.seek(bytes.length() - last.length);
            bytes.readFully(last);
        }
        if (!Arrays.equals(first, last)) {
            throw new IOException("it ends inside a block");
        }
    }

    @Override
    public List<Field> fields() {
        return AvroFields.of(file.getSchema());
    }

    @Override
    public Cursor read(List<Field> selected) {
        decoding = AvroDecoding.record(file.getSchema(), selected);
        return () -> file.hasNext() ? file.next() : null;
    }

    @Override
    public Cursor readInWritersCalendar(List<Field> selected) {
        SparkCalendar calendar = new SparkCalendar(entries());
        if (!calendar.isLegacy(false)) {
            return read(selected);
        }
        // Avro's timestamps are instants unless they are called local. Only Iceberg's writers add a property to say so.
        String timestamp = "\"logicalType\":\"timestamp-";
        Schema marked = new Schema.Parser()
                .parse(file.getSchema().toString().replace(timestamp, "\"adjust-to-utc\":true," + timestamp));
        return calendar.convert(read(selected), AvroFields.of(marked), false);
    }

    @Override
    public Map<String, String> entries() {
        return file.getMetaKeys().stream().collect(Collectors.toMap(key -> key, file::getMetaString));
    }

    @Override
    public FileBlocks blocks() {
        return FileBlocks.NONE;
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
