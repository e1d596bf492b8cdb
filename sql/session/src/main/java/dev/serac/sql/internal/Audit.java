package dev.serac.sql.internal;

import dev.serac.core.internal.catalog.TableName;
import dev.serac.core.internal.commit.Destination;
import dev.serac.error.InvalidInputException;
import dev.serac.format.internal.metadata.SnapshotRef;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metadata.TableProperties;
import java.util.Optional;

/**
 * What a session's settings for write-audit-publish mean for a table.
 *
 * @param wapId empty when it is not set
 * @param branch main when it is not set
 */
public record Audit(String wapId, String branch) {
    public static Audit of(SessionSettings settings) {
        String branch = settings.get(SessionSettings.WAP_BRANCH);
        return new Audit(settings.get(SessionSettings.WAP_ID), branch.isEmpty() ? SnapshotRef.MAIN : branch);
    }

    boolean isOn() {
        return !wapId.isEmpty() || !branch.equals(SnapshotRef.MAIN);
    }

    public boolean covers(TableMetadata table) {
        return isOn() && table.get(TableProperties.WAP_ENABLED);
    }

    /** The branch that a statement reads and writes when it names none. */
    public String branchOf(TableMetadata table) {
        return covers(table) ? branch : SnapshotRef.MAIN;
    }

    /** @param named the branch in the table's name */
    public Destination destination(TableMetadata table, Optional<String> named) {
        if (!covers(table)) {
            return Destination.branch(named.orElse(SnapshotRef.MAIN));
        }
        if (wapId.isEmpty()
                ? !named.orElse(branch).equals(branch)
                : named.isPresent() || !branch.equals(SnapshotRef.MAIN)) {
            throw new InvalidInputException(
                    "Only one of spark.wap.id, spark.wap.branch and a branch in the table's name can say where a write goes. RESET the others.");
        }
        return wapId.isEmpty() ? Destination.branch(branch) : Destination.staged(wapId);
    }

    /** For a change to the rows of main. */
    public InvalidInputException refusal(TableName table) {
        return new InvalidInputException("This cannot be staged for an audit, and would change the rows of " + table
                + " on main. Write with INSERT, INSERT OVERWRITE or DELETE, or RESET " + setting()
                + " to change main.");
    }

    String setting() {
        return (wapId.isEmpty() ? SessionSettings.WAP_BRANCH : SessionSettings.WAP_ID).name();
    }
}
