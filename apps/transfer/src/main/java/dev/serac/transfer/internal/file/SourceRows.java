package dev.serac.transfer.internal.file;

import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows of one file, read once. */
public interface SourceRows extends Closeable {
    /** Null at the end. */
    @Nullable
    SourceRow next() throws IOException;

    /** What has been passed over so far, for the user. */
    default List<String> notes() {
        return List.of();
    }
}
