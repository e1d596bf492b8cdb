package dev.serac;

import dev.serac.data.Row;
import dev.serac.schema.Field;
import java.util.List;
import java.util.stream.Stream;

/** Rows that stream from the engine. They can be gone through once, and hold resources until closed. */
public interface Result extends Iterable<Row>, AutoCloseable {
    /** None for a statement that gives no rows. */
    List<Field> columns();

    /** Closing the stream closes the result. */
    Stream<Row> stream();

    /** Reads all rows, and closes the result. */
    List<Row> toList();

    @Override
    void close();
}
