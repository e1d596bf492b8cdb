package dev.serac.rows.internal;

import static java.util.Objects.requireNonNull;

import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/** Iterates over rows that are fetched one at a time. */
abstract class RowIterator implements Iterator<List<@Nullable Object>> {
    private @Nullable List<@Nullable Object> ahead;
    private boolean ended;

    /** The next row, or null after the last. */
    abstract @Nullable List<@Nullable Object> fetch();

    @Override
    public final boolean hasNext() {
        if (ahead == null && !ended) {
            ahead = fetch();
            ended = ahead == null;
        }
        return !ended;
    }

    @Override
    public final List<@Nullable Object> next() {
        if (!hasNext()) {
            throw new NoSuchElementException();
        }
        List<@Nullable Object> row = requireNonNull(ahead);
        ahead = null;
        return row;
    }
}
