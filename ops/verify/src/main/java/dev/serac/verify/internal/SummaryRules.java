package dev.serac.verify.internal;

import dev.serac.format.internal.manifest.ManifestFile;
import dev.serac.format.internal.metadata.Snapshot;
import dev.serac.format.internal.metadata.TableMetadata;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** Compares what each snapshot says of itself with what its manifests hold. */
final class SummaryRules {
    private final TableMetadata table;
    private final SnapshotSets history;
    private final SnapshotManifests listings;
    private final Findings findings;
    private final FileCounts[] live;
    private final FileCounts[] added;
    private final FileCounts[] removed;
    private final long[] oldestDeletes;

    SummaryRules(TableMetadata table, SnapshotSets history, SnapshotManifests listings, Findings findings) {
        this.table = table;
        this.history = history;
        this.listings = listings;
        this.findings = findings;
        live = Collections.nCopies(history.snapshots().size(), FileCounts.NONE).toArray(FileCounts[]::new);
        added = live.clone();
        removed = live.clone();
        oldestDeletes = new long[live.length];
        Arrays.fill(oldestDeletes, Long.MAX_VALUE);
        listings.all().stream()
                .filter(listing -> listing.manifest().holdsDeletes())
                .forEach(listing -> listing.snapshots().stream()
                        .forEach(index -> oldestDeletes[index] = Math.min(
                                oldestDeletes[index], listing.manifest().minSequenceNumber())));
    }

    void add(ManifestCheck.Content content) {
        SnapshotManifests.Listing listing = listings.all().get(content.ticket());
        ManifestFile manifest = listing.manifest();
        listing.snapshots().stream().forEach(index -> {
            Snapshot snapshot = history.at(index);
            live[index] = live[index].plus(content.live());
            Optional.ofNullable(content.added().get(snapshot.id()))
                    .ifPresent(more -> added[index] = added[index].plus(more));
            Optional.ofNullable(content.removed().get(snapshot.id()))
                    .ifPresent(more -> removed[index] = removed[index].plus(more));
            if (seemsTooNew(manifest, content.oldest(), index)) {
                fault(
                        Rule.MANIFEST_MIN_SEQUENCE,
                        manifest,
                        snapshot,
                        "its lowest sequence number is " + content.oldest() + ", and is listed as "
                                + manifest.minSequenceNumber());
            }
            Snapshot.RowIds ids = snapshot.rowIds();
            if (ids != null && content.rowIdEnd() > ids.first() + ids.count()) {
                fault(
                        Rule.SNAPSHOT_ROW_IDS,
                        manifest,
                        snapshot,
                        "its row ids go up to " + (content.rowIdEnd() - 1) + ", beyond those that its snapshot took");
            }
            if (ids != null && content.addsPositionFiles() && manifest.addedSnapshotId() == snapshot.id()) {
                fault(
                        Rule.FORMAT_VERSION,
                        manifest,
                        snapshot,
                        "it adds position delete files to a table of format version 3");
            }
        });
    }

    /** Gives the totals of the snapshots that could be read in full. */
    Map<Long, FileCounts> check() {
        Map<Long, FileCounts> totals = new LinkedHashMap<>();
        history.complete(history.all()).stream().forEach(index -> {
            Snapshot snapshot = history.at(index);
            totals.put(snapshot.id(), live[index]);
            live[index].asTotals().forEach((name, count) -> compare(Rule.SUMMARY_TOTALS, snapshot, name, count));
            compare(Rule.SUMMARY_CHANGES, snapshot, "added-data-files", added[index].dataFiles());
            compare(Rule.SUMMARY_CHANGES, snapshot, "added-records", added[index].records());
            compare(Rule.SUMMARY_CHANGES, snapshot, "added-delete-files", added[index].deleteFiles());
            compare(Rule.SUMMARY_CHANGES, snapshot, "added-position-deletes", added[index].positionDeletes());
            compare(Rule.SUMMARY_CHANGES, snapshot, "added-equality-deletes", added[index].equalityDeletes());
            compare(Rule.SUMMARY_CHANGES, snapshot, "deleted-data-files", removed[index].dataFiles());
            compare(Rule.SUMMARY_CHANGES, snapshot, "deleted-records", removed[index].records());
            checkOperation(snapshot, added[index], removed[index]);
        });
        return totals;
    }

    /**
     * Writers drop the deletes that are older than every manifest claims to be. PyIceberg lists files from version 1 with the
     * number of their new manifest, which can do harm only where such deletes exist already.
     */
    private boolean seemsTooNew(ManifestFile manifest, long oldest, int snapshot) {
        long listed = manifest.minSequenceNumber();
        return listed > oldest
                && (oldest != 0 || listed != manifest.sequenceNumber() || oldestDeletes[snapshot] < listed);
    }

    /** An error passes from one snapshot's totals to the next, so naming the difference makes it one finding. */
    private void compare(Rule rule, Snapshot snapshot, String name, long actual) {
        Long stated = snapshot.count(name);
        if (stated == null && snapshot.summary().containsKey(name)) {
            fault(rule, snapshot, "the summary's " + name + " is no number");
        } else if (stated != null && stated != actual) {
            fault(
                    rule,
                    snapshot,
                    "the summary's " + name + " is " + Math.abs(stated - actual) + (stated > actual ? " more" : " less")
                            + " than the manifests hold");
        }
    }

    /** Conflict checks and incremental reads skip snapshots by their operation. */
    private void checkOperation(Snapshot snapshot, FileCounts came, FileCounts went) {
        if (snapshot.is(Snapshot.Operation.APPEND) && went.dataFiles() + came.deleteFiles() > 0) {
            fault(Rule.SNAPSHOT_OPERATION, snapshot, "an append removes data files or adds deletes");
        } else if (snapshot.is(Snapshot.Operation.DELETE) && came.dataFiles() > 0) {
            fault(Rule.SNAPSHOT_OPERATION, snapshot, "a delete adds data files");
        } else if (snapshot.is(Snapshot.Operation.REPLACE)
                && came.records() - came.positionDeletes() > went.records()) {
            // A compaction hides in its new files the rows of an input that another writer replaced meanwhile.
            fault(
                    Rule.SNAPSHOT_OPERATION,
                    snapshot,
                    "a replace adds " + came.records() + " rows in the place of " + went.records());
        }
    }

    private void fault(Rule rule, Snapshot snapshot, String problem) {
        findings.add(TableRules.fault(table, rule, problem), history.only(snapshot.id()));
    }

    private void fault(Rule rule, ManifestFile manifest, Snapshot snapshot, String problem) {
        findings.add(
                new Violation(rule, Violation.Subject.MANIFEST, manifest.path(), problem), history.only(snapshot.id()));
    }
}
