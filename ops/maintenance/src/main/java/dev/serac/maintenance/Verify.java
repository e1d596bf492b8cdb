package dev.serac.maintenance;

import java.util.List;

/** Checks a table against the spec, whichever engine wrote it. It changes nothing, and is safe beside writers. Not thread-safe. */
public interface Verify {
    /**
     * A rule that a file breaks.
     *
     * @param rule its name, which stays the same from release to release
     * @param snapshots those affected, oldest first; none when it concerns the table as a whole
     * @param refs the branches and tags that point to one of those
     */
    record Finding(String rule, String file, String problem, List<Long> snapshots, List<String> refs, String remedy) {
        public Finding {
            snapshots = List.copyOf(snapshots);
            refs = List.copyOf(refs);
        }
    }

    /**
     * What was found, and how much was looked at.
     *
     * @param unchecked why parts of the table were left out, such as a store that did not answer; that is no damage
     * @param files data, delete and statistics files
     */
    record Result(List<Finding> findings, List<String> unchecked, int snapshots, int manifests, long files) {
        public Result {
            findings = List.copyOf(findings);
            unchecked = List.copyOf(unchecked);
        }

        /** Whether everything was checked, and nothing found. */
        public boolean isSound() {
            return findings.isEmpty() && unchecked.isEmpty();
        }
    }

    /** Whether to read the data too. */
    Verify deep(boolean deep);

    /** Checks the snapshot of this branch or tag, and not every snapshot. */
    Verify ref(String branchOrTag);

    /** Damage is never an exception, but a finding. */
    Result execute();
}
