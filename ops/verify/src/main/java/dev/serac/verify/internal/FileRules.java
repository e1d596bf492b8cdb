package dev.serac.verify.internal;

import dev.serac.format.internal.manifest.ManifestEntry;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The rules between the entries for one file, in all snapshots at once. */
final class FileRules {
    private static final int MOST_PATTERNS = 1024;

    /** The snapshots in which a file comes or goes with no entry that says so. */
    private record Unrecorded(BitSet came, BitSet went) {}

    private final SnapshotSets history;
    private final SnapshotManifests listings;
    private final Findings findings;

    /** Files that are in the same manifests have the same history. */
    private final Map<List<Integer>, Unrecorded> patterns = new HashMap<>();

    FileRules(SnapshotSets history, SnapshotManifests listings, Findings findings) {
        this.history = history;
        this.listings = listings;
        this.findings = findings;
    }

    /** The occurrences are of one location, in one spelling. */
    void check(List<FileOccurrence> fileOccurrences) {
        List<FileOccurrence> own = fileOccurrences.stream()
                .filter(seen -> seen.role() == FileOccurrence.Role.DATA || seen.role() == FileOccurrence.Role.DELETES)
                .toList();
        for (List<FileOccurrence> entries : grouped(own, FileOccurrence::offset)) {
            List<FileOccurrence> live =
                    entries.stream().filter(FileOccurrence::isLive).toList();
            if (!live.isEmpty()) {
                checkOnce(live);
                checkStable(live);
                checkRecorded(entries);
            }
        }
        List<FileOccurrence> pointers = fileOccurrences.stream()
                .filter(seen -> seen.role() == FileOccurrence.Role.POINTER)
                .toList();
        if (!pointers.isEmpty()) {
            checkPointers(
                    own.stream()
                            .filter(seen -> seen.role() == FileOccurrence.Role.DATA && seen.isLive())
                            .toList(),
                    pointers);
        }
    }

    /** Each list is one spelling of the same location. */
    void checkSpellings(Collection<List<FileOccurrence>> spellings) {
        BitSet before = new BitSet();
        for (List<FileOccurrence> spelling : spellings) {
            List<FileOccurrence> live = spelling.stream()
                    .filter(seen -> seen.role() == FileOccurrence.Role.DATA && seen.isLive())
                    .toList();
            BitSet snapshots = snapshotsOf(live);
            if (before.intersects(snapshots)) {
                findings.add(
                        live.get(0)
                                .fault(
                                        Rule.FILE_SPELLED_ONCE,
                                        "it is also listed under another spelling of its location"),
                        SnapshotSets.both(before, snapshots));
            }
            before.or(snapshots);
        }
    }

    BitSet snapshotsOf(List<FileOccurrence> fileOccurrences) {
        BitSet all = new BitSet();
        fileOccurrences.forEach(seen -> all.or(listings.snapshotsOf(seen.listing())));
        return all;
    }

    static <K> Collection<List<FileOccurrence>> grouped(
            List<FileOccurrence> fileOccurrences, Function<FileOccurrence, K> key) {
        return fileOccurrences.size() == 1
                ? List.of(fileOccurrences)
                : fileOccurrences.stream()
                        .collect(Collectors.groupingBy(key, LinkedHashMap::new, Collectors.toList()))
                        .values();
    }

    private void checkOnce(List<FileOccurrence> live) {
        if (live.size() > 1) {
            findings.add(
                    live.get(0).fault(Rule.FILE_LISTED_ONCE, "it has more than one live entry"),
                    repeated(live.stream().map(seen -> listings.snapshotsOf(seen.listing()))));
        }
    }

    /** A file that was added again is another file here, and so is one whose count of rows was corrected. */
    private void checkStable(List<FileOccurrence> live) {
        if (live.size() < 2) {
            return;
        }
        for (List<FileOccurrence> same : grouped(live, FileOccurrence::snapshotId)) {
            checkStable(same, "data sequence number", FileOccurrence::sequenceNumber);
            grouped(same, FileOccurrence::rows)
                    .forEach(alike -> checkStable(alike, "first row id", FileOccurrence::firstRowId));
        }
    }

    private void checkStable(List<FileOccurrence> same, String what, Function<FileOccurrence, Long> value) {
        Collection<List<FileOccurrence>> versions =
                grouped(same.stream().filter(seen -> value.apply(seen) >= 0).toList(), value);
        if (versions.size() > 1) {
            BitSet afterAny = history.childrenOf(
                    snapshotsOf(versions.stream().flatMap(List::stream).toList()));
            for (List<FileOccurrence> version : versions) {
                BitSet snapshots = snapshotsOf(version);
                findings.add(
                        version.get(0)
                                .fault(Rule.ENTRY_STABLE, "its " + what + " changes to " + value.apply(version.get(0))),
                        SnapshotSets.without(SnapshotSets.both(snapshots, afterAny), history.childrenOf(snapshots)));
            }
        }
    }

    private void checkRecorded(List<FileOccurrence> entries) {
        if (patterns.size() >= MOST_PATTERNS) {
            patterns.clear();
        }
        Unrecorded unrecorded = patterns.computeIfAbsent(
                entries.stream()
                        .map(seen -> 3 * seen.listing() + seen.status().id())
                        .toList(),
                first -> {
                    BitSet live = snapshotsOf(
                            entries.stream().filter(FileOccurrence::isLive).toList());
                    BitSet came = SnapshotSets.both(live, history.childrenOfOthers(live));
                    BitSet went = history.complete(SnapshotSets.without(history.childrenOf(live), live));
                    return new Unrecorded(
                            SnapshotSets.without(came, withStatus(entries, ManifestEntry.Status.ADDED)),
                            SnapshotSets.without(went, withStatus(entries, ManifestEntry.Status.DELETED)));
                });
        FileOccurrence file = entries.get(0);
        findings.add(
                file.fault(Rule.CHANGES_RECORDED, "it joins the table with no entry that adds it"), unrecorded.came());
        findings.add(
                file.fault(Rule.CHANGES_RECORDED, "it leaves the table with no entry that deletes it"),
                unrecorded.went());
    }

    private BitSet withStatus(List<FileOccurrence> entries, ManifestEntry.Status status) {
        return snapshotsOf(
                entries.stream().filter(seen -> seen.status() == status).toList());
    }

    private void checkPointers(List<FileOccurrence> data, List<FileOccurrence> pointers) {
        String target = pointers.get(0).about();
        Collection<List<FileOccurrence>> vectors =
                grouped(pointers.stream().filter(FileOccurrence::isVector).toList(), FileOccurrence::entryKey);
        findings.add(
                new Violation(
                        Rule.ONE_VECTOR, Violation.Subject.DATA_FILE, target, "it has more than one deletion vector"),
                repeated(vectors.stream().map(this::snapshotsOf)));
        BitSet live = snapshotsOf(data);
        for (List<FileOccurrence> vector : vectors) {
            findings.add(
                    new Violation(
                            Rule.VECTOR_TARGET,
                            Violation.Subject.DATA_FILE,
                            target,
                            "it is not in the table, and has a deletion vector in "
                                    + vector.get(0).path()),
                    history.complete(SnapshotSets.without(snapshotsOf(vector), live)));
        }
        Function<FileOccurrence, List<Object>> scope =
                seen -> List.of(seen.entryKey(), seen.partition(), seen.sequenceNumber(), seen.rows());
        for (List<FileOccurrence> files : grouped(data, scope)) {
            for (List<FileOccurrence> deletes : grouped(pointers, scope)) {
                FileOccurrence file = files.get(0);
                FileOccurrence delete = deletes.get(0);
                BiConsumer<Rule, String> fault = (rule, problem) -> findings.add(
                        delete.fault(rule, problem), SnapshotSets.both(snapshotsOf(files), snapshotsOf(deletes)));
                if (!delete.partition().equals(file.partition())) {
                    fault.accept(Rule.DELETE_SCOPE, "it is in another partition than its data file " + target);
                } else if (delete.isVector() && delete.sequenceNumber() < file.sequenceNumber()) {
                    // With an older entry for the same file, it is the duplicate that is wrong.
                    findings.add(
                            delete.fault(Rule.DELETE_SCOPE, "its vector is older than its data file " + target),
                            SnapshotSets.without(
                                    SnapshotSets.both(snapshotsOf(files), snapshotsOf(deletes)),
                                    snapshotsOf(data.stream()
                                            .filter(seen -> seen.sequenceNumber() <= delete.sequenceNumber())
                                            .toList())));
                }
                if (delete.isVector() && delete.rows() > file.rows()) {
                    fault.accept(
                            Rule.POSITIONS_IN_FILE,
                            "it deletes " + delete.rows() + " of the " + file.rows() + " rows of " + target);
                }
            }
        }
    }

    /** The snapshots that are in more than one of the sets. */
    private static BitSet repeated(Stream<BitSet> sets) {
        BitSet once = new BitSet();
        BitSet again = new BitSet();
        sets.forEach(set -> {
            if (once.intersects(set)) {
                again.or(SnapshotSets.both(once, set));
            }
            once.or(set);
        });
        return again;
    }
}
