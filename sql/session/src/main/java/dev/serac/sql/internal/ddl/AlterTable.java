package dev.serac.sql.internal.ddl;

import dev.serac.core.internal.catalog.TableName;
import dev.serac.core.internal.commit.Change;
import dev.serac.core.internal.evolve.LayoutChanges;
import dev.serac.core.internal.evolve.Purge;
import dev.serac.dialect.internal.syntax.Cursor;
import dev.serac.dialect.internal.syntax.LayoutSyntax;
import dev.serac.error.InvalidInputException;
import dev.serac.format.internal.metadata.TableProperties;
import dev.serac.schema.SortKey;
import dev.serac.schema.Term;
import dev.serac.sql.internal.Execution;
import dev.serac.sql.internal.Outcome;
import dev.serac.sql.internal.Statement;
import dev.serac.sql.internal.name.NameScope;
import dev.serac.sql.internal.name.Place;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** ALTER TABLE and DROP TABLE. */
public final class AlterTable {
    /** Gives the changes of one statement, which may need its constants evaluated. */
    interface Alteration {
        List<Change> changes(Execution execution);

        static Alteration of(Change... changes) {
            return execution -> List.of(changes);
        }
    }

    private AlterTable() {}

    public static Statement parse(Cursor in) {
        in.expect("TABLE");
        List<String> name = in.dottedName();
        if (in.accept("RENAME", "TO")) {
            return rename(name, in.dottedName());
        }
        Alteration alteration = AlterRefs.parse(in).or(() -> layout(in)).orElseGet(() -> AlterColumns.parse(in));
        return altering(name, alteration);
    }

    static Statement altering(List<String> name, Alteration alteration) {
        return execution -> {
            Place place = execution.toChange(name);
            execution.apply(place, alteration.changes(execution).toArray(Change[]::new));
            return Outcome.done("Altered " + place + ".");
        };
    }

    public static Statement drop(Cursor in) {
        in.expect("TABLE");
        boolean ifExists = in.accept("IF", "EXISTS");
        List<String> name = in.dottedName();
        boolean purge = in.accept("PURGE");
        return execution -> {
            // As in Spark, a temporary view hides a table of its name.
            if (name.size() == 1 && execution.session().temporaryViews().remove(name.get(0)) != null) {
                return Outcome.done("Dropped the temporary view " + name.get(0) + ".");
            }
            execution.session().requireWritable();
            execution.session().transaction().refuseWithin("DROP TABLE");
            // A table whose metadata is damaged or gone can still be dropped.
            Place place =
                    execution.names().locateUnloaded(name, execution.session().scope());
            place.catalog().requireWritable();
            if (ifExists
                    && !place.catalog().listTables(place.name().namespace()).contains(place.name())) {
                return Outcome.done("");
            }
            if (!purge) {
                place.catalog().dropTable(place.name());
                return Outcome.done("Dropped " + place + ". Its files are kept.");
            }
            boolean all = Purge.dropWithFiles(
                    place.catalog(), place.name(), execution.names().require(place), execution.environment());
            return Outcome.done(
                    "Dropped " + place + (all ? " and its files." : ". The files that other tables may use are kept."));
        };
    }

    /** A new name of one part stays in the old namespace. */
    static TableName renamed(Execution execution, Place from, List<String> to) {
        execution.session().transaction().refuseWithin("RENAME");
        Place place = execution
                .names()
                .locate(to, new NameScope(from.catalog().name(), from.name().namespace()));
        if (!place.catalog().name().equals(from.catalog().name())) {
            throw new InvalidInputException("A rename stays within the catalog "
                    + from.catalog().name() + ". Use register_table to move a table to another.");
        }
        return place.equals(from) ? new TableName(from.name().namespace(), to.get(to.size() - 1)) : place.name();
    }

    private static Statement rename(List<String> from, List<String> to) {
        return execution -> {
            Place place = execution.toChange(from);
            TableName target = renamed(execution, place, to);
            place.catalog().renameTable(place.name(), target);
            return Outcome.done("Renamed " + place + " to " + target + ".");
        };
    }

    private static Optional<Alteration> layout(Cursor in) {
        if (in.accept("SET", "TBLPROPERTIES")) {
            Map<String, String> properties = LayoutSyntax.properties(in);
            Layouts.refuseDerived(properties.keySet());
            return Optional.of(Alteration.of(LayoutChanges.setProperties(properties)));
        }
        if (in.accept("UNSET", "TBLPROPERTIES")) {
            in.accept("IF", "EXISTS");
            return Optional.of(Alteration.of(LayoutChanges.unsetProperties(
                    new LinkedHashSet<>(in.listInParentheses(LayoutSyntax::propertyKey)))));
        }
        if (in.accept("SET", "LOCATION")) {
            return Optional.of(Alteration.of(LayoutChanges.location(in.string())));
        }
        if (in.accept("WRITE")) {
            return Optional.of(writeOrder(in));
        }
        boolean adds = in.accept("ADD", "PARTITION", "FIELD");
        boolean replaces = !adds && in.accept("REPLACE", "PARTITION", "FIELD");
        if (!adds && !replaces && !in.accept("DROP", "PARTITION", "FIELD")) {
            return Optional.empty();
        }
        Term dropped = adds ? null : LayoutSyntax.term(in);
        if (replaces) {
            in.expect("WITH");
        }
        Term added = adds || replaces ? LayoutSyntax.term(in) : null;
        String fieldName = added != null && in.accept("AS") ? in.name() : null;
        return Optional.of(Alteration.of(LayoutChanges.partitioning(spec -> {
            if (dropped != null) {
                spec.drop(dropped);
            }
            if (added != null) {
                spec.add(added, fieldName);
            }
        })));
    }

    private static Alteration writeOrder(Cursor in) {
        boolean distributed = in.accept("DISTRIBUTED", "BY", "PARTITION");
        boolean local = in.accept("LOCALLY");
        List<SortKey> keys = in.accept("ORDERED", "BY") ? in.list(LayoutSyntax::sortKey) : List.of();
        if (keys.isEmpty() && !in.accept("UNORDERED") && (local || !distributed)) {
            throw in.expected("ORDERED BY, UNORDERED or DISTRIBUTED BY PARTITION");
        }
        distributed |= in.accept("DISTRIBUTED", "BY", "PARTITION");
        // A local order leaves the distribution as it is.
        Map<String, String> mode = local && !distributed
                ? Map.of()
                : Map.of(
                        TableProperties.DISTRIBUTION_MODE.name(),
                        distributed ? "hash" : keys.isEmpty() ? "none" : "range");
        return Alteration.of(LayoutChanges.sortOrder(keys), LayoutChanges.setProperties(mode));
    }
}
