package dev.serac.rows.internal;

import dev.serac.core.internal.data.FileSummary;
import dev.serac.core.internal.storage.LocalCopy;
import dev.serac.error.InvalidInputException;
import dev.serac.error.StorageException;
import dev.serac.format.internal.manifest.FileFormat;
import dev.serac.format.internal.schema.NameMapping;
import dev.serac.rows.internal.avro.AvroSink;
import dev.serac.rows.internal.file.RowInspector;
import dev.serac.rows.internal.file.RowSink;
import dev.serac.rows.internal.orc.OrcSink;
import dev.serac.rows.internal.parquet.ParquetSink;
import dev.serac.schema.Field;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Writes one local file of any format. Closing it before {@link #finish} deletes the file. */
final class RowFileWriter implements AutoCloseable {
    private final Path path;
    private final FileFormat format;
    private final RowInspector inspector;
    private final RowSink sink;
    private boolean finished;

    /** @param targetSize the size near which {@link #size} must be accurate */
    RowFileWriter(Path path, FileFormat format, List<Field> fields, Map<String, String> properties, long targetSize) {
        this.path = path;
        this.format = format;
        inspector = new RowInspector(fields);
        try {
            sink = switch (format) {
                case PARQUET -> new ParquetSink(path, fields, properties, targetSize);
                case ORC -> new OrcSink(path, fields, properties, targetSize);
                case AVRO -> new AvroSink(path, fields, properties, targetSize);
                case PUFFIN -> throw new InvalidInputException("A Puffin file holds no rows.");
            };
        } catch (IOException e) {
            throw failure(e);
        }
    }

    Path path() {
        return path;
    }

    void write(List<?> row) {
        inspector.add(row);
        try {
            sink.write(row);
        } catch (IOException e) {
            throw failure(e);
        }
    }

    long size() {
        try {
            return finished ? Files.size(path) : sink.size();
        } catch (IOException e) {
            throw failure(e);
        }
    }

    long heldBytes() {
        try {
            return sink.heldBytes();
        } catch (IOException e) {
            throw failure(e);
        }
    }

    FileSummary finish() {
        try {
            sink.close();
        } catch (IOException e) {
            throw failure(e);
        }
        try (RowFileReader written = new RowFileReader(LocalCopy.of(path), format, NameMapping.NONE)) {
            FileSummary summary = written.summary(inspector);
            finished = true;
            return summary;
        }
    }

    @Override
    public void close() {
        if (finished) {
            return;
        }
        try {
            try {
                sink.close();
            } finally {
                Files.deleteIfExists(path);
            }
        } catch (IOException e) {
            throw failure(e);
        }
    }

    private StorageException failure(IOException e) {
        return new StorageException("Cannot write " + path + ": " + e.getMessage() + ".", e);
    }
}
