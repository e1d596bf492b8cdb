package dev.serac.engine.internal.change;

import dev.serac.core.internal.commit.Destination;
import dev.serac.core.internal.commit.Read;
import dev.serac.core.internal.scan.Scan;
import dev.serac.core.internal.scan.ScanTask;
import dev.serac.engine.internal.read.RelationUsage;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metadata.TableProperties;
import dev.serac.format.internal.schema.FieldPath;
import dev.serac.schema.Field;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A delete, update or merge, for {@link RowChangeRunner}. Conditions and values are DuckDB expressions. They name the columns of
 * the target and the source as {@code CaseCollisions} spells them, with or without an alias. A clause sees only the sides that
 * its rows have.
 *
 * @param source null for a delete or update, which has one clause, for matched rows and with no condition
 * @param condition which rows of the target, or pairs of rows, are matched; null for all
 * @param clauses of those for a row, the first whose condition holds applies
 */
public record RowChange(
        Command command,
        Target target,
        @Nullable MergeSource source,
        @Nullable String condition,
        List<Clause> clauses) {
    public RowChange {
        clauses = List.copyOf(clauses);
        if (source == null
                && (clauses.size() != 1 || clauses.get(0).when != When.MATCHED || clauses.get(0).condition != null)) {
            throw new IllegalArgumentException("A change with no source takes one plain clause, not " + clauses);
        }
    }

    /** It chooses the table's write mode and isolation level. */
    public enum Command {
        DELETE,
        UPDATE,
        MERGE;

        public Read.Isolation isolation(TableMetadata table) {
            return Read.Isolation.of(table.get(
                    this == DELETE
                            ? TableProperties.DELETE_ISOLATION
                            : this == UPDATE ? TableProperties.UPDATE_ISOLATION : TableProperties.MERGE_ISOLATION));
        }

        boolean mergesOnRead(TableMetadata table) {
            return table.get(
                            this == DELETE
                                    ? TableProperties.DELETE_MODE
                                    : this == UPDATE ? TableProperties.UPDATE_MODE : TableProperties.MERGE_MODE)
                    .equals("merge-on-read");
        }
    }

    /** The rows that a clause is for. */
    public enum When {
        MATCHED,
        NOT_MATCHED,
        NOT_MATCHED_BY_SOURCE
    }

    /** What a clause does. Fields that it does not assign keep their values in an update, and else take their defaults. */
    public enum Action {
        DELETE,
        UPDATE,
        /** An update whose values see only the source, so that the old row need not be read. */
        REPLACE,
        INSERT
    }

    /**
     * @param name of the table, for messages
     * @param scan with the filter that conflicts are checked by
     * @param tasks those of the scan whose rows are to be tested
     * @param wholeTasks the others, all of whose rows are deleted
     * @param metadataColumns those that expressions name, such as {@code _file}
     * @param usage what the conditions for a kind of row take of the table; everything, where there is no entry
     */
    public record Target(
            String name,
            String alias,
            Scan scan,
            Destination destination,
            List<ScanTask> tasks,
            List<ScanTask> wholeTasks,
            List<Field> metadataColumns,
            Map<When, RelationUsage> usage) {
        public Target {
            tasks = List.copyOf(tasks);
            wholeTasks = List.copyOf(wholeTasks);
            metadataColumns = List.copyOf(metadataColumns);
            usage = Map.copyOf(usage);
        }
    }

    /** @param assignments none of whose fields lies in another */
    public record Clause(When when, @Nullable String condition, Action action, List<Assignment> assignments) {
        public Clause {
            assignments = List.copyOf(assignments);
        }
    }

    /** @param field a column or, in an update, a field of a struct; the value is converted to its type */
    public record Assignment(FieldPath field, String value) {}

    List<Clause> clausesFor(When when) {
        return clauses.stream().filter(clause -> clause.when == when).toList();
    }
}
