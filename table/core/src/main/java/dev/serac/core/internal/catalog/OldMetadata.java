package dev.serac.core.internal.catalog;

import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metadata.TableProperties;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The metadata files that a catalog deletes after a commit. */
public final class OldMetadata {
    private OldMetadata() {}

    /** Those that left the table's log, if the table asks for that. */
    public static Collection<String> droppedBetween(TableMetadata base, TableMetadata next) {
        if (!"true".equalsIgnoreCase(next.properties().get(TableProperties.DELETE_OLD_METADATA.name()))) {
            return List.of();
        }
        Set<String> dropped = new LinkedHashSet<>();
        base.metadataLog().forEach(entry -> dropped.add(entry.location()));
        next.metadataLog().forEach(kept -> dropped.remove(kept.location()));
        return dropped;
    }
}
