package dev.serac.sql.internal.dml;

import dev.serac.core.internal.commit.Destination;
import dev.serac.core.internal.scan.Scan;
import dev.serac.error.InvalidInputException;
import dev.serac.format.internal.expr.Expr;
import dev.serac.format.internal.metadata.SnapshotRef;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.schema.Field;
import dev.serac.sql.internal.Execution;
import dev.serac.sql.internal.name.NameResolver;
import dev.serac.sql.internal.name.NameScope;
import dev.serac.sql.internal.name.Place;
import dev.serac.sql.internal.query.ScanRelation;
import dev.serac.sql.internal.query.Sources;
import java.util.List;
import java.util.Optional;

/** The table and branch that a statement writes to, as the statement first saw them. */
public record WriteTarget(Place place, ScanRelation rows, Destination destination) {
    public static WriteTarget find(Execution execution, List<String> name) {
        execution.session().requireWritable();
        NameResolver names = execution.names();
        NameScope scope = execution.session().scope();
        execution.refuseTemporaryView(name);
        NameResolver.Found found = names.findWithSuffixes(name, scope)
                .orElseGet(() -> new NameResolver.Found(
                        names.locate(name, scope), names.require(names.locate(name, scope)), List.of()));
        TableMetadata table = execution.toWrite(found.place(), found.table());
        String suffix = String.join(".", found.suffixes());
        Optional<String> branch = Sources.after(suffix, "branch_").map(ref -> Sources.refNamed(table, ref));
        if (!suffix.isEmpty() && branch.isEmpty()) {
            throw new InvalidInputException("'" + suffix + "' of " + found.place()
                    + " cannot be written to. Only the table and its branches can.");
        }
        branch.filter(ref -> !ref.equals(SnapshotRef.MAIN)).ifPresent(table::requireHead);
        Destination destination = execution.audit().destination(table, branch);
        execution.tablesToWrite(found.place());
        execution.repeatAfterConflictOn(table);
        table.layout(table.spec().id()).requireWritable();
        return new WriteTarget(
                found.place(),
                new Sources(execution)
                        .rows(
                                found.place(),
                                new Scan(
                                        table,
                                        destination.parentIn(table),
                                        table.schema(),
                                        Expr.TRUE,
                                        destination.branch())),
                destination);
    }

    public TableMetadata table() {
        return scan().table();
    }

    public Scan scan() {
        return rows.scan();
    }

    public List<Field> columns() {
        return rows.columns();
    }
}
