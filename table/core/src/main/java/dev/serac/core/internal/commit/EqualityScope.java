package dev.serac.core.internal.commit;

import dev.serac.core.internal.catalog.TableName;
import dev.serac.error.CommitConflictException;
import dev.serac.error.InvalidInputException;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metadata.Update;
import dev.serac.schema.PartitionSpec;
import dev.serac.schema.Schema;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/**
 * Keeps equality deletes reaching every row of their keys. A delete reaches only its own spec and partition, so it must be
 * global unless the key decides the partition and the table has had no other spec.
 *
 * @param seen the table that the deletes were written for
 * @param empty whether the change has no files, and is then left out
 */
public record EqualityScope(TableMetadata seen, Change change, boolean empty) implements Change {
    /** Gives the table an unpartitioned spec, beside its default one, if global deletes need it. */
    public static TableMetadata prepare(Tables tables, TableName name, Schema keyed) {
        TableMetadata table = tables.load(name);
        return find(table, keyed).isPresent()
                ? table
                : tables.apply(
                        name,
                        table,
                        List.<Change>of((base, attempt) -> find(base, keyed).isPresent()
                                ? List.of()
                                : List.of(new Update.AddSpec(new PartitionSpec(
                                        Collections.max(base.specs().keySet()) + 1, List.of())))));
    }

    public static int specFor(TableMetadata table, Schema keyed) {
        return find(table, keyed)
                .orElseThrow(() -> new InvalidInputException(
                        "The table's partitioning changed while a batch was being committed. Commit it again."))
                .id();
    }

    @Override
    public List<Update> plan(TableMetadata base, Attempt attempt) {
        if (!base.specs().keySet().equals(seen.specs().keySet())) {
            throw new CommitConflictException("The partitioning of " + attempt.tableName()
                    + " changed while a batch was being written, so its deletes could miss rows. Commit it again.");
        }
        return empty ? List.of() : change.plan(base, attempt);
    }

    @Override
    public List<String> ownFiles() {
        return change.ownFiles();
    }

    @Override
    public boolean bringsFiles() {
        return change.bringsFiles();
    }

    private static Optional<PartitionSpec> find(TableMetadata table, Schema keyed) {
        boolean local = table.specs().size() == 1
                && table.spec().fields().stream()
                        .allMatch(field -> keyed.identifierFieldIds().contains(field.sourceId()));
        return local
                ? Optional.of(table.spec())
                : table.specs().values().stream()
                        .filter(spec -> spec.fields().isEmpty())
                        .findFirst();
    }
}
