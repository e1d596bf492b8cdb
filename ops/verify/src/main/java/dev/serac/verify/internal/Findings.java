package dev.serac.verify.internal;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Gathers faults with the snapshots that they affect. The order in which they come makes no difference. */
final class Findings {
    static final int MOST_OF_A_RULE = 100_000;
    private static final int MOST_UNCHECKED = 100;
    private static final int MOST_STORE_FAILURES = 50;

    private final Map<Rule, TreeMap<Violation, BitSet>> byRule = new EnumMap<>(Rule.class);
    private final Map<Violation, List<Long>> ofTable = new TreeMap<>(Violation.ORDER);
    private final TreeSet<String> unchecked = new TreeSet<>();
    private final SnapshotSets history;
    private int storeFailures;

    Findings(SnapshotSets history) {
        this.history = history;
    }

    /** A fault of the table as a whole. */
    void add(Violation fault) {
        ofTable.put(fault, List.of());
    }

    /** Statistics files belong to the table, and are checked whether or not their snapshot is. */
    void add(StatisticsCheck.Result result) {
        result.notes()
                .faults()
                .forEach(noted -> ofTable.merge(
                        noted.fault(),
                        List.of(result.snapshotId()),
                        (one, other) -> Stream.concat(one.stream(), other.stream())
                                .sorted()
                                .toList()));
        add(result.notes(), ticket -> new BitSet());
    }

    /** Nothing is added when none of the snapshots is being judged. */
    void add(Violation fault, BitSet snapshots) {
        if (!snapshots.intersects(history.judged())) {
            return;
        }
        TreeMap<Violation, BitSet> faults =
                byRule.computeIfAbsent(fault.rule(), rule -> new TreeMap<>(Violation.ORDER));
        faults.computeIfAbsent(fault, first -> new BitSet()).or(SnapshotSets.both(snapshots, history.judged()));
        if (faults.size() > MOST_OF_A_RULE) {
            faults.pollLastEntry();
            skip("Only the first " + MOST_OF_A_RULE + " findings of the rule " + fault.rule() + " are listed.");
        }
    }

    void add(CheckResult notes, IntFunction<BitSet> tickets) {
        notes.faults().forEach(noted -> add(noted.fault(), tickets.apply(noted.ticket())));
        notes.unchecked().forEach(this::skip);
        storeFailures += notes.failures();
    }

    void skip(String reason) {
        unchecked.add(reason);
        if (unchecked.size() > MOST_UNCHECKED) {
            unchecked.pollLast();
        }
    }

    /** Whether asking the store for more would only waste time. */
    boolean storeIsDown() {
        return storeFailures >= MOST_STORE_FAILURES;
    }

    /** Whether a snapshot has a finding of one of the rules. */
    boolean affect(BitSet snapshot, Predicate<Rule> rules) {
        return byRule.entrySet().stream()
                .filter(found -> rules.test(found.getKey()))
                .flatMap(found -> found.getValue().values().stream())
                .anyMatch(snapshot::intersects);
    }

    List<String> unchecked() {
        return List.copyOf(unchecked);
    }

    List<Report.Damage> damage() {
        List<Report.Damage> all = new ArrayList<>();
        Map<BitSet, List<Long>> shared = new HashMap<>();
        ofTable.forEach((fault, snapshots) -> all.add(new Report.Damage(fault, snapshots)));
        byRule.values()
                .forEach(faults -> faults.forEach(
                        (fault, set) -> all.add(new Report.Damage(fault, shared.computeIfAbsent(set, history::ids)))));
        all.sort(Comparator.comparing(Report.Damage::fault, Violation.ORDER));
        return all;
    }
}
