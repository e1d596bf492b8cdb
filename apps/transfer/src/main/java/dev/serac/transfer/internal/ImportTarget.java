package dev.serac.transfer.internal;

import static java.util.Objects.requireNonNull;

import dev.serac.core.internal.Environment;
import dev.serac.core.internal.commit.Change;
import dev.serac.core.internal.commit.Committer;
import dev.serac.core.internal.commit.Transaction;
import dev.serac.core.internal.evolve.SchemaChanges;
import dev.serac.error.AlreadyExistsException;
import dev.serac.error.CommitConflictException;
import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metadata.TableProperties;
import dev.serac.format.internal.schema.FieldPath;
import dev.serac.format.internal.value.Names;
import dev.serac.schema.Field;
import dev.serac.sql.internal.Execution;
import dev.serac.sql.internal.dml.WriteTarget;
import dev.serac.sql.internal.name.NameResolver;
import dev.serac.sql.internal.name.Place;
import dev.serac.transfer.internal.plan.ColumnNames;
import dev.serac.transfer.internal.plan.ImportPlan;
import dev.serac.transfer.internal.plan.Planner;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The table of an import, as the import first saw it.
 *
 * @param table null when it is to be created
 */
record ImportTarget(
        List<String> name, Place place, @Nullable TableMetadata table) {
    static ImportTarget find(Execution execution, List<String> name, ImportOptions options) {
        NameResolver names = execution.names();
        Optional<NameResolver.Found> found =
                names.findWithSuffixes(name, execution.session().scope());
        Place place = found.map(NameResolver.Found::place)
                .orElseGet(() -> names.locateNew(name, execution.session().scope()));
        if (found.isEmpty() && place.catalog().findView(place.name()).isPresent()) {
            throw new AlreadyExistsException(
                    ErrorCode.TABLE_OR_VIEW_ALREADY_EXISTS, place + " is a view, and an import needs a table.");
        }
        if (!options.dryRun()) {
            execution.tablesToWrite(place);
            found.ifPresent(table -> WriteTarget.find(execution, name));
            execution.repeatAfterConflictOn(null);
        }
        found.ifPresent(table -> options.layout().requireOf(place, table.table()));
        return new ImportTarget(
                name, place, found.map(NameResolver.Found::table).orElse(null));
    }

    List<Field> columns() {
        return table == null ? List.of() : table.schema().columns();
    }

    boolean isOverwritten(ImportOptions options) {
        return table != null && options.mode() == ImportOptions.Mode.OVERWRITE;
    }

    int formatVersion(ImportOptions options) {
        return table == null
                ? TableProperties.FORMAT_VERSION.in(options.layout().properties())
                : table.formatVersion();
    }

    List<String> identifiers() {
        return table == null
                ? List.of()
                : table.schema().identifierFieldIds().stream()
                        .map(id -> FieldPath.require(columns(), id).dotted())
                        .toList();
    }

    /** The names of the key's columns; none unless the import is an upsert. */
    List<String> key(ImportOptions options, ImportPlan plan) {
        if (options.mode() != ImportOptions.Mode.UPSERT) {
            return List.of();
        }
        List<String> names = plan.columns().stream().map(Field::name).toList();
        List<String> key = (options.key().isEmpty() ? identifiers() : options.key())
                .stream()
                        .map(column -> ColumnNames.match(column, names)
                                .orElseThrow(
                                        () -> Names.unknown(ErrorCode.UNRESOLVED_COLUMN, "key column", column, names)))
                        .distinct()
                        .toList();
        if (key.isEmpty()) {
            throw new InvalidInputException(
                    "An upsert needs to know what identifies a row of " + place + ". Name the columns with --key.");
        }
        for (String column : key) {
            if (!plan.row().positions().containsValue(names.indexOf(column))) {
                throw new InvalidInputException("The files lack the key column '" + column + "'.");
            }
            if (plan.columns().get(names.indexOf(column)).type().isNested()) {
                throw new InvalidInputException("The column '" + column + "' is nested, and cannot be part of a key.");
            }
        }
        return key;
    }

    /** Data files are written with the ids that the new columns get here, so the change must not be made on another schema. */
    Change adding(List<Planner.Addition> additions) {
        TableMetadata seen = requireNonNull(table);
        Change change = SchemaChanges.of(additions.stream()
                .<SchemaChanges.Edit>map(addition -> editor -> editor.add(addition.parent(), addition.field()))
                .toList());
        return (base, attempt) -> {
            if (base.lastColumnId() != seen.lastColumnId()
                    || base.schema().id() != seen.schema().id()) {
                throw new CommitConflictException("Another writer changed the columns of " + place
                        + " while this import was adding some. Nothing was changed; run it again.");
            }
            return change.plan(base, attempt);
        };
    }

    /** The table as it would be after a change that writes no file. */
    TableMetadata after(Change change, Environment environment) {
        Transaction trial = new Committer(place.catalog(), environment).begin();
        try {
            return trial.apply(place.name(), table, List.of(change));
        } finally {
            trial.rollback();
        }
    }
}
