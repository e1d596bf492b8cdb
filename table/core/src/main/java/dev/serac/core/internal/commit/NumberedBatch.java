package dev.serac.core.internal.commit;

import dev.serac.format.internal.metadata.Property;
import dev.serac.format.internal.metadata.SnapshotRef;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metadata.Update;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Consumer;

/**
 * A change that lands at most once for a writer and batch number. The last number is a table property, so it outlives
 * the snapshot.
 *
 * @param isNew told at each try whether the batch is still to be committed
 */
public record NumberedBatch(String writerId, long number, Change change, Consumer<Boolean> isNew) implements Change {
    public static OptionalLong lastCommitted(TableMetadata table, String writerId) {
        return property(writerId).find(table.properties()).map(OptionalLong::of).orElse(OptionalLong.empty());
    }

    @Override
    public List<Update> plan(TableMetadata base, Attempt attempt) {
        boolean committed = lastCommitted(base, writerId).orElse(-1) >= number;
        isNew.accept(!committed);
        if (committed) {
            return List.of();
        }
        List<Update> updates = new ArrayList<>(change.plan(base, attempt));
        if (updates.isEmpty()) {
            // No requirement covers a property. Restating main makes this stale if a later batch lands first.
            SnapshotRef main = base.refs().get(SnapshotRef.MAIN);
            updates.add(
                    main == null ? new Update.RemoveRef(SnapshotRef.MAIN) : new Update.SetRef(SnapshotRef.MAIN, main));
        }
        updates.add(new Update.SetProperties(Map.of(property(writerId).name(), String.valueOf(number))));
        return updates;
    }

    @Override
    public List<String> ownFiles() {
        return change.ownFiles();
    }

    @Override
    public boolean bringsFiles() {
        return change.bringsFiles();
    }

    private static Property<Long> property(String writerId) {
        return Property.number("serac.writer." + writerId + ".last-batch", -1, 0);
    }
}
