package dev.serac;

import dev.serac.data.Row;
import java.util.OptionalLong;

/**
 * Writes a stream of changes by a table's identifier fields, without reading the table. A batch is held in memory until its
 * commit, and the last change of a key in it wins. One thread uses it at a time.
 */
public interface UpsertWriter {
    /** A row without names has the columns that the table had when this writer was made. */
    void upsert(Row row);

    /** The key has the values of the identifier fields in their order, or names at least those. */
    void delete(Row key);

    /**
     * Commits the batch, and starts the next. After a failure the batch is kept, and calling this again is always safe.
     *
     * @param batch a number from 0 that rises from batch to batch
     * @return false when this writer has committed this number or a higher one before; nothing is then changed
     */
    boolean commit(long batch);

    /** Where to resume after a restart. */
    OptionalLong lastCommittedBatch();
}
