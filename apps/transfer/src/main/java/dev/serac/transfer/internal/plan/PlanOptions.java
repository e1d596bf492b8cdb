package dev.serac.transfer.internal.plan;

import dev.serac.schema.Type;
import dev.serac.transfer.internal.value.ValueOptions;
import java.util.Map;

/**
 * What decides the columns of an import, beside its files.
 *
 * @param types those that the user named, by column
 * @param addsColumns whether columns that the table lacks are added
 * @param verbatim whether names and words for NULL stay as they are
 * @param roomy whether the files are only the start of a stream, so that types need room for what follows
 * @param overwrites whether the rows replace those of a table, so that even files with nothing in them mean something
 */
public record PlanOptions(
        ValueOptions values,
        Map<String, Type> types,
        int formatVersion,
        boolean addsColumns,
        boolean verbatim,
        boolean roomy,
        boolean overwrites) {}
