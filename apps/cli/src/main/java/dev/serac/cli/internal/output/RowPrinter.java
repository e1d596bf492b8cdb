package dev.serac.cli.internal.output;

import dev.serac.schema.Field;
import java.io.IOException;
import java.io.Writer;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Prints rows of internal values as they come. */
public interface RowPrinter {
    void print(List<Field> columns, Iterator<List<@Nullable Object>> rows, Writer out) throws IOException;

    /** What the user should know about the rows that were printed last; empty when there is nothing. */
    default String note() {
        return "";
    }
}
