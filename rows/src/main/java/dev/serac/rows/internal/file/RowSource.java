package dev.serac.rows.internal.file;

import dev.serac.schema.Field;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An open file of one format, read once. Values are internal ones, except that a variant is an {@link EncodedVariant}. */
public interface RowSource extends Closeable {
    /** Gives rows in file order, and then null. */
    interface Cursor {
        @Nullable
        List<@Nullable Object> next() throws IOException;
    }

    /** The file's own schema, as {@link StoredFields} describes it. */
    List<Field> fields();

    /**
     * Starts reading.
     *
     * @param selected {@link #fields} in their order, less some fields of structs; a timestamp may ask for another unit
     */
    Cursor read(List<Field> selected) throws IOException;

    FileBlocks blocks() throws IOException;
}
