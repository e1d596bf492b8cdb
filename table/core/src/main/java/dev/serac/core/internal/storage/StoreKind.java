package dev.serac.core.internal.storage;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** The kinds of object store. Each has a module of its own. */
public enum StoreKind {
    S3("serac-storage-s3", List.of("s3", "s3a", "s3n"), List.of("s3.", "client.", "http-client.")),
    AZURE("serac-storage-azure", List.of("abfss", "abfs", "wasbs", "wasb"), List.of("adls.")),
    GCS("serac-storage-gcs", List.of("gs"), List.of("gcs."));

    private final String artifact;

    @SuppressWarnings("ImmutableEnumChecker") // From List.of.
    private final List<String> schemes;

    @SuppressWarnings("ImmutableEnumChecker")
    private final List<String> propertyPrefixes;

    StoreKind(String artifact, List<String> schemes, List<String> propertyPrefixes) {
        this.artifact = artifact;
        this.schemes = schemes;
        this.propertyPrefixes = propertyPrefixes;
    }

    /** @param scheme in lower case */
    public static Optional<StoreKind> of(String scheme) {
        return Arrays.stream(values())
                .filter(kind -> kind.schemes.contains(scheme))
                .findFirst();
    }

    /** The scheme that stands for all of this kind's. */
    public String scheme() {
        return schemes.get(0);
    }

    public String artifact() {
        return artifact;
    }

    public boolean owns(String property) {
        return propertyPrefixes.stream().anyMatch(property::startsWith);
    }
}
