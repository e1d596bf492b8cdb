package dev.serac.internal;

import dev.serac.ChangeScan;
import dev.serac.Result;
import dev.serac.core.internal.commit.ReadCheck;
import dev.serac.engine.internal.read.ChangeFeed;
import dev.serac.engine.internal.read.ChangeRelation;
import dev.serac.sql.internal.Outcome;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** @param identifiers null for no updates */
record FeedScan(
        TableHandle table,
        ChangeFeed.End start,
        ChangeFeed.End end,
        ChangeRelation.Netting netting,
        @Nullable List<String> identifiers)
        implements ChangeScan {
    @Override
    public ChangeScan afterSnapshot(long snapshotId) {
        return between(new ChangeFeed.End(snapshotId, null), end);
    }

    @Override
    public ChangeScan afterTime(Instant time) {
        return between(new ChangeFeed.End(null, time), end);
    }

    @Override
    public ChangeScan upToSnapshot(long snapshotId) {
        return between(start, new ChangeFeed.End(snapshotId, null));
    }

    @Override
    public ChangeScan upToTime(Instant time) {
        return between(start, new ChangeFeed.End(null, time));
    }

    @Override
    public ChangeScan computeUpdates(String... columns) {
        return new FeedScan(table, start, end, netting, List.of(columns));
    }

    @Override
    public ChangeScan netChanges() {
        return new FeedScan(table, start, end, ChangeRelation.Netting.WHOLE_RANGE, identifiers);
    }

    @Override
    public Result rows() {
        return table.calls().query(execution -> {
            ChangeFeed feed =
                    ChangeFeed.of(table.head(execution), table.place().storage(), start, end, netting, identifiers);
            if (end.snapshotId() == null) {
                execution.noteRead(table.place(), table.head(execution), ReadCheck.Kind.ROWS);
            }
            return Outcome.of(
                    feed.columns(),
                    execution
                            .workspace()
                            .query(feed.select(execution.workspace(table.place())))
                            .rows());
        });
    }

    private ChangeScan between(ChangeFeed.End from, ChangeFeed.End to) {
        return new FeedScan(table, from, to, netting, identifiers);
    }
}
