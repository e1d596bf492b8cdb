package dev.serac.core.internal.scan;

import dev.serac.format.internal.metadata.Snapshot;
import dev.serac.format.internal.metadata.TableMetadata;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** Tells which snapshots are maintenance, and so have the rows of their parents. */
public final class SameRows {
    /** A summary entry: the last ancestor that changed rows. It outlasts the expiry of the snapshots in between. */
    public static final String ORIGIN = "serac.same-rows-as";

    /** A summary entry of repairs, which may change rows whatever their operation. */
    public static final String REPAIR = "serac.repair";

    private SameRows() {}

    public static boolean asParent(Snapshot snapshot) {
        return snapshot.summary().containsKey(ORIGIN)
                || (snapshot.is(Snapshot.Operation.REPLACE)
                        && !snapshot.summary().containsKey(REPAIR));
    }

    /** The {@link #ORIGIN} of a new snapshot that changes no row. */
    public static String originAfter(Snapshot parent) {
        Long origin = asParent(parent) && parent.parentId() != null ? parent.parentId() : parent.id();
        return parent.summary().getOrDefault(ORIGIN, String.valueOf(origin));
    }

    /** A snapshot, and the ancestors from which only maintenance led to it, newest first. Those may have expired. */
    public static Set<Long> idsOf(TableMetadata table, Snapshot snapshot) {
        Set<Long> ids = new LinkedHashSet<>(List.of(snapshot.id()));
        List<Snapshot> upkeep = table.ancestry(snapshot.id()).stream()
                .takeWhile(SameRows::asParent)
                .toList();
        upkeep.stream().map(Snapshot::parentId).filter(Objects::nonNull).forEach(ids::add);
        upkeep.stream().map(one -> one.count(ORIGIN)).filter(Objects::nonNull).forEach(ids::add);
        return ids;
    }
}
