package dev.serac.bench.metadata;

import java.util.List;

/** The settings that the benchmark hands on to its processes. */
final class Sizes {
    static final int FILES = Integer.getInteger("files", 500_000);
    static final int APPENDS = Integer.getInteger("appends", 1000);
    static final int SNAPSHOTS = Integer.getInteger("snapshots", 10_000);
    static final int ROUNDS = Integer.getInteger("rounds", 3);
    static final List<String> WORKS =
            List.of(System.getProperty("works", "plan,append,load").split(","));

    private Sizes() {}

    static List<String> asOptions() {
        return List.of(
                "-Dfiles=" + FILES,
                "-Dappends=" + APPENDS,
                "-Dsnapshots=" + SNAPSHOTS,
                "-Drounds=" + ROUNDS,
                "-Dworks=" + String.join(",", WORKS));
    }
}
