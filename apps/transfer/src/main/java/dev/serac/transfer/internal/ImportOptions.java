package dev.serac.transfer.internal;

import dev.serac.schema.Type;
import dev.serac.transfer.internal.file.TextOptions;
import dev.serac.transfer.internal.value.ValueOptions;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the user asks of an import.
 *
 * @param key the columns that identify a row; none to take the table's identifier fields
 * @param allowEmpty whether an overwrite may have no rows
 * @param types by column, in place of those that would be inferred
 * @param rejects a new local file for bad rows; null when one is to stop the import
 * @param sampleRows how many rows of CSV the first guess at a plan rests on. The outcome does not depend on it
 */
public record ImportOptions(
        Mode mode,
        List<String> key,
        boolean evolve,
        boolean dryRun,
        boolean allowEmpty,
        NewTableLayout layout,
        Map<String, Type> types,
        TextOptions text,
        ValueOptions values,
        @Nullable Path rejects,
        long sampleRows) {
    public static final long USUAL_SAMPLE = 5000;

    /** What becomes of the rows that the table has. */
    public enum Mode {
        APPEND,
        OVERWRITE,
        UPSERT
    }
}
