package dev.serac;

import org.jspecify.annotations.Nullable;

/**
 * A current namespace, settings, temporary views and at most one transaction. Tables that come from it take part in that
 * transaction. One thread uses it at a time.
 */
public interface Session extends TableCatalog, AutoCloseable {
    /** Gives {@code :name} a value in all later statements. It may be of any class that a {@code ?} takes, and is never read as SQL. */
    void bind(String name, @Nullable Object value);

    void begin();

    /** Lands all changes since {@link #begin} together, or none. */
    void commit();

    void rollback();

    /** Stops the running statement. Any thread may call it. */
    void cancel();

    /** Rolls an open transaction back. */
    @Override
    void close();
}
