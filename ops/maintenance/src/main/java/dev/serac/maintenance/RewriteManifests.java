package dev.serac.maintenance;

/** Rewrites manifests so that each holds neighbouring partitions, and a scan can skip most of them. Not thread-safe. */
public interface RewriteManifests {
    /** What was committed. */
    record Result(int rewrittenManifests, int addedManifests) {}

    /** Rewrites the manifests of this partition spec, and not those of the current one. */
    RewriteManifests specId(int id);

    /** Clusters by these partition fields first, and then by the others in the spec's order. */
    RewriteManifests sortBy(String... partitionFields);

    /** Does the work and commits it. */
    Result execute();
}
