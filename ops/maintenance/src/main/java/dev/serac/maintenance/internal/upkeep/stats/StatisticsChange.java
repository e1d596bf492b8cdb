package dev.serac.maintenance.internal.upkeep.stats;

import dev.serac.core.internal.commit.Attempt;
import dev.serac.core.internal.commit.Change;
import dev.serac.error.CommitConflictException;
import dev.serac.format.internal.metadata.StatisticsFile;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metadata.Update;
import java.util.List;

/** Records a statistics file, which is deleted if that fails. */
record StatisticsChange(StatisticsFile file, Update update) implements Change {
    @Override
    public List<Update> plan(TableMetadata base, Attempt attempt) {
        if (base.findSnapshot(file.snapshotId()).isEmpty()) {
            throw new CommitConflictException("The snapshot " + file.snapshotId() + " of " + attempt.tableName()
                    + " expired while its statistics were computed. Nothing was changed.");
        }
        return List.of(update);
    }

    @Override
    public List<String> ownFiles() {
        return List.of(file.path());
    }
}
