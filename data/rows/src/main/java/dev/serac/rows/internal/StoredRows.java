package dev.serac.rows.internal;

import dev.serac.core.internal.data.FileSummary;
import dev.serac.core.internal.storage.LocalCopy;
import dev.serac.core.internal.storage.Storage;
import dev.serac.format.internal.manifest.FileFormat;
import dev.serac.format.internal.schema.FieldPath;
import dev.serac.format.internal.schema.NameMapping;
import dev.serac.rows.internal.file.RowInspector;
import dev.serac.schema.Field;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A data or delete file as its store holds it, never from a cache, open to be examined. Checksums in it are verified. */
public final class StoredRows implements AutoCloseable {
    private final RowFileReader reader;
    private final long size;

    private StoredRows(RowFileReader reader, long size) {
        this.reader = reader;
        this.size = size;
    }

    /** @param mapping gives ids to a file that has none */
    public static StoredRows open(Storage storage, String location, FileFormat format, NameMapping mapping) {
        LocalCopy copy = LocalCopy.of(storage, location);
        try {
            return new StoredRows(
                    new RowFileReader(copy, format, mapping),
                    copy.path().toFile().length());
        } catch (RuntimeException e) {
            copy.close();
            throw e;
        }
    }

    public long size() {
        return size;
    }

    /** Whether the file has the field, at any depth. */
    public boolean has(int fieldId) {
        return FieldPath.find(reader.fields(), fieldId).isPresent();
    }

    /** Those of the fields that the file has, at any depth. */
    public List<Field> present(List<Field> wanted) {
        return RowFileConverter.present(wanted, reader.fields());
    }

    /** Call it once. Variants stay encoded. */
    public Iterator<List<@Nullable Object>> rows(List<Field> present) {
        return reader.rowsToCopy(present);
    }

    /** For an inspector that has seen all rows. */
    public FileSummary summary(RowInspector rows) {
        return reader.summary(rows);
    }

    @Override
    public void close() {
        reader.close();
    }
}
