package dev.serac.transfer.internal;

import dev.serac.schema.Field;
import java.util.List;

/**
 * What an import did or, in a dry run, would do.
 *
 * @param columns all of a new table, or those that were added, under their dotted names
 * @param superseded how many rows gave way to a later one with the same key
 * @param notes whatever was left out, or read in a way that is not plain to see
 */
public record ImportReport(
        String table,
        boolean created,
        List<Field> columns,
        long rows,
        long rejected,
        long superseded,
        List<String> notes) {}
