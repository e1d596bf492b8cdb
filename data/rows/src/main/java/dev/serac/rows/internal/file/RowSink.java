package dev.serac.rows.internal.file;

import java.io.Closeable;
import java.io.IOException;
import java.util.List;

/** A new file of one format. It takes rows that {@link RowInspector} has passed, with variants encoded or as JSON. */
public interface RowSink extends Closeable {
    void write(List<?> row) throws IOException;

    /** About how large the file would be if it were closed now. */
    long size() throws IOException;

    /** How much of that waits in memory, where the format's library does not itself bound it for all open files. */
    default long heldBytes() throws IOException {
        return 0;
    }
}
