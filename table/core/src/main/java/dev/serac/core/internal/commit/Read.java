package dev.serac.core.internal.commit;

import dev.serac.core.internal.scan.Scan;
import dev.serac.format.internal.metadata.Partition;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a change read before it wrote. Its conflict checks derive from this.
 *
 * @param partitions narrows the scan's filter to these partitions; null for no narrowing
 */
public record Read(Scan scan, Isolation isolation, @Nullable Set<Partition> partitions) {
    /** Whether rows that others add within the scope are a conflict. */
    public enum Isolation {
        SERIALIZABLE,
        SNAPSHOT;

        public static Isolation of(String name) {
            return valueOf(name.toUpperCase(Locale.ROOT));
        }
    }

    public static Read of(Scan scan, Isolation isolation) {
        return new Read(scan, isolation, null);
    }
}
