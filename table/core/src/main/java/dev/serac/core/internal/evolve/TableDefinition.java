package dev.serac.core.internal.evolve;

import dev.serac.schema.Field;
import dev.serac.schema.SortKey;
import dev.serac.schema.Term;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A table as a user describes it. Field ids in the columns are ignored.
 *
 * @param location null for the catalog's choice, or for a replaced table's own
 */
public record TableDefinition(
        List<Field> columns,
        List<String> identifierColumns,
        List<Term> partitioning,
        List<SortKey> order,
        Map<String, String> properties,
        @Nullable String location) {}
