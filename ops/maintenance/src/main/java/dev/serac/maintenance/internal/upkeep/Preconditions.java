package dev.serac.maintenance.internal.upkeep;

import dev.serac.core.internal.catalog.TableName;
import dev.serac.core.internal.commit.Transaction;
import dev.serac.error.AlreadyExistsException;
import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metadata.TableProperties;
import dev.serac.tasks.internal.Job;

/** What the procedures check before any work. */
public final class Preconditions {
    private Preconditions() {}

    /** A rollback could not undo what these procedures do to files. */
    public static void outsideTransaction(Job job, String procedure) {
        if (job.tables() instanceof Transaction) {
            throw new InvalidInputException(
                    ErrorCode.NOT_ALLOWED_IN_TRANSACTION,
                    procedure + " cannot run in a transaction. Commit or roll back first.");
        }
    }

    public static void ownsItsFiles(TableName name, TableMetadata table, String procedure) {
        if (!table.get(TableProperties.GC_ENABLED)) {
            throw new InvalidInputException(
                    "The table " + name + " has gc.enabled set to false, since other tables may use its files, so "
                            + procedure + " is refused. Set gc.enabled to true if none does.");
        }
    }

    public static int positive(String argument, int value) {
        if (value < 1) {
            throw new InvalidInputException("'" + argument + "' must be at least 1, not " + value + ".");
        }
        return value;
    }

    public static void nameIsFree(Job job, TableName name) {
        if (job.tables().find(name).isPresent()) {
            throw new AlreadyExistsException(
                    ErrorCode.TABLE_OR_VIEW_ALREADY_EXISTS,
                    "The table " + name + " exists already. Choose another name.");
        }
    }
}
