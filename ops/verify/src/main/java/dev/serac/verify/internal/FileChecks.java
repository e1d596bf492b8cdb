package dev.serac.verify.internal;

import dev.serac.core.internal.storage.HashedTextSet;
import dev.serac.tasks.internal.Batches;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sends out the work on data and delete files in waves, as the files come by. */
final class FileChecks {
    private static final int SIZES_IN_A_TASK = 1000;
    private static final int FILES_IN_A_TASK = 32;
    private static final long BYTES_IN_A_TASK = 256L << 20;
    private static final int TICKETS_IN_A_WAVE = 20_000;
    private static final long TEXT_IN_A_WAVE = 16 << 20;

    private record Sized(FileToRead reading, long bytes) {}

    private final SnapshotSets history;
    private final FileRules rules;
    private final Findings findings;
    private final CheckTask.Runner runner;
    private final @Nullable SchemaVersions shapes;
    private final List<BitSet> tickets = new ArrayList<>();
    private final List<SizeCheck.Claim> sizes = new ArrayList<>();
    private final List<Sized> readings = new ArrayList<>();
    private final List<PositionCheck.Target> targets = new ArrayList<>();
    private final HashedTextSet storingRowIds = new HashedTextSet();
    private long text;
    private long files;

    /** @param shapes null unless the files are to be read */
    FileChecks(
            SnapshotSets history,
            FileRules rules,
            Findings findings,
            CheckTask.Runner runner,
            @Nullable SchemaVersions shapes) {
        this.history = history;
        this.rules = rules;
        this.findings = findings;
        this.runner = runner;
        this.shapes = shapes;
    }

    /** The occurrences are of one location. */
    void add(List<FileOccurrence> fileOccurrences) {
        List<FileOccurrence> live = fileOccurrences.stream()
                .filter(seen -> seen.role() == FileOccurrence.Role.DATA || seen.role() == FileOccurrence.Role.DELETES)
                .filter(seen ->
                        seen.isLive() && rules.snapshotsOf(List.of(seen)).intersects(history.judged()))
                .toList();
        if (live.isEmpty()) {
            return;
        }
        files++;
        if (shapes == null) {
            addSizes(live, fileOccurrences);
        } else {
            addReading(live);
            addTarget(
                    live,
                    fileOccurrences.stream()
                            .filter(seen -> seen.role() == FileOccurrence.Role.POINTER)
                            .toList());
        }
        if (tickets.size() >= TICKETS_IN_A_WAVE || text >= TEXT_IN_A_WAVE) {
            flush();
        }
    }

    void flush() {
        if (!findings.storeIsDown()) {
            runner.run(
                    Batches.of(sizes, SIZES_IN_A_TASK).stream()
                            .map(SizeCheck::new)
                            .toList(),
                    this::take);
        }
        SchemaVersions table = shapes;
        if (table != null && !findings.storeIsDown()) {
            runner.run(
                    Batches.of(
                                    readings,
                                    sized -> Math.max(sized.bytes(), BYTES_IN_A_TASK / FILES_IN_A_TASK),
                                    BYTES_IN_A_TASK)
                            .stream()
                            .map(batch -> new ContentCheck(
                                    table, batch.stream().map(Sized::reading).toList(), false))
                            .toList(),
                    result -> {
                        take(result.notes());
                        result.storingRowIds().forEach(storingRowIds::add);
                    });
            runner.run(
                    Batches.of(targets, FILES_IN_A_TASK).stream()
                            .map(batch -> new PositionCheck(table, batch))
                            .toList(),
                    this::take);
        }
        List.of(tickets, sizes, readings, targets).forEach(List::clear);
        text = 0;
    }

    HashedTextSet storingRowIds() {
        return storingRowIds;
    }

    long files() {
        return files;
    }

    private void addSizes(List<FileOccurrence> live, List<FileOccurrence> all) {
        for (List<FileOccurrence> same : FileRules.grouped(live, FileOccurrence::size)) {
            FileOccurrence file = same.get(0);
            if (all.stream()
                    .noneMatch(seen -> seen.role() == FileOccurrence.Role.STORED && seen.size() == file.size())) {
                sizes.add(
                        new SizeCheck.Claim(ticket(rules.snapshotsOf(same)), file.subject(), file.path(), file.size()));
            }
        }
    }

    private void addReading(List<FileOccurrence> live) {
        List<FileToRead.Claim> claims = FileRules.grouped(live, FileOccurrence::description).stream()
                .map(same -> new FileToRead.Claim(
                        ticket(rules.snapshotsOf(same)), same.get(0).description()))
                .toList();
        claims.forEach(claim -> text += claim.description().length());
        readings.add(new Sized(
                new FileToRead(history.schemaIdOf(rules.snapshotsOf(live)), claims),
                live.get(0).size()));
    }

    /** A vector must hold what the deletes before it did, and the position delete files beside it, which readers then ignore. */
    private void addTarget(List<FileOccurrence> live, List<FileOccurrence> pointers) {
        List<List<FileOccurrence>> deletes = new ArrayList<>(FileRules.grouped(pointers, FileOccurrence::entryKey));
        deletes.sort(Comparator.comparingLong(same -> same.get(0).sequenceNumber()));
        List<BitSet> sets = deletes.stream().map(rules::snapshotsOf).toList();
        List<BitSet> after =
                sets.size() < 2 ? sets : sets.stream().map(history::childrenOf).toList();
        BitSet ofFile = rules.snapshotsOf(live);
        List<PositionCheck.Question> questions = new ArrayList<>();
        for (int i = 0; i < deletes.size(); i++) {
            for (List<FileOccurrence> same : FileRules.grouped(live, FileOccurrence::rows)) {
                ask(
                        questions,
                        SnapshotSets.both(sets.get(i), rules.snapshotsOf(same)),
                        i,
                        same.get(0).rows(),
                        -1);
            }
            for (int earlier = 0; deletes.get(i).get(0).isVector() && earlier < deletes.size(); earlier++) {
                BitSet replacing = SnapshotSets.without(after.get(earlier), sets.get(earlier));
                if (!deletes.get(earlier).get(0).isVector()) {
                    replacing.or(sets.get(earlier));
                }
                if (earlier != i && replacing.intersects(sets.get(i))) {
                    ask(questions, SnapshotSets.both(SnapshotSets.both(replacing, sets.get(i)), ofFile), i, 0, earlier);
                }
            }
        }
        if (!questions.isEmpty()) {
            deletes.forEach(same -> text += same.get(0).description().length());
            targets.add(new PositionCheck.Target(
                    live.get(0).path(),
                    deletes.stream().map(same -> same.get(0).description()).toList(),
                    questions));
        }
    }

    private void ask(List<PositionCheck.Question> questions, BitSet snapshots, int delete, long rows, int earlier) {
        if (snapshots.intersects(history.judged())) {
            questions.add(new PositionCheck.Question(ticket(snapshots), delete, rows, earlier));
        }
    }

    private void take(CheckResult notes) {
        findings.add(notes, tickets::get);
    }

    private int ticket(BitSet snapshots) {
        tickets.add(snapshots);
        return tickets.size() - 1;
    }
}
