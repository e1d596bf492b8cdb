package dev.serac.verify.internal;

import static java.util.Objects.requireNonNullElse;

import dev.serac.format.internal.metadata.Snapshot;
import dev.serac.format.internal.metadata.StatisticsFile;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.maintenance.Verify;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the verifier found in one version of a table.
 *
 * @param table null when its metadata cannot be read
 * @param unchecked why parts were left out
 * @param files data, delete and statistics files
 * @param totals what the manifests hold, for each snapshot that could be read in full
 */
public record Report(
        @Nullable TableMetadata table,
        List<Damage> damage,
        List<String> unchecked,
        int snapshots,
        int manifests,
        long files,
        Map<Long, FileCounts> totals) {
    /** @param snapshots oldest first; none for a fault of the table as a whole */
    public record Damage(Violation fault, List<Long> snapshots) {
        /** A local file that vanishes while it is open shows as unreadable. */
        boolean mayBeExpiry() {
            return fault.rule() == Rule.FILE_EXISTS
                    || fault.rule() == Rule.FILE_READABLE
                    || fault.rule() == Rule.METADATA_READABLE;
        }
    }

    static Report unreadable(List<Violation> faults) {
        return new Report(
                null,
                faults.stream().map(fault -> new Damage(fault, List.of())).toList(),
                List.of(),
                0,
                0,
                0,
                Map.of());
    }

    public Verify.Result result() {
        return new Verify.Result(findings(), unchecked, snapshots, manifests, files);
    }

    public List<Verify.Finding> findings() {
        return findings(fault -> true);
    }

    List<Verify.Finding> findings(Predicate<Violation> wanted) {
        IdentityHashMap<List<Long>, List<String>> refs = new IdentityHashMap<>();
        Set<Long> ancestors = table == null
                ? Set.of()
                : table.refs().values().stream()
                        .flatMap(ref -> table.ancestry(ref.snapshotId()).stream())
                        .map(Snapshot::id)
                        .collect(Collectors.toSet());
        return damage.stream()
                .filter(found -> wanted.test(found.fault()))
                .map(found -> findingOf(found, refs.computeIfAbsent(found.snapshots(), this::refsTo), ancestors))
                .toList();
    }

    /** How many more files its summary counts than its manifests hold. */
    long filesLacking(Snapshot snapshot) {
        FileCounts held = totals.get(snapshot.id());
        return held == null
                ? 0
                : requireNonNullElse(snapshot.count("total-data-files"), held.dataFiles())
                        - held.dataFiles()
                        + requireNonNullElse(snapshot.count("total-delete-files"), held.deleteFiles())
                        - held.deleteFiles();
    }

    Set<Long> snapshotsBreaking(Rule rule) {
        return damage.stream()
                .filter(found -> found.fault().rule() == rule)
                .flatMap(found -> found.snapshots().stream())
                .collect(Collectors.toSet());
    }

    /** Less the missing files that a later version of the table no longer needs. */
    Report withoutWhatLeft(TableMetadata latest) {
        Set<String> files = Stream.concat(latest.statistics().stream(), latest.partitionStatistics().stream())
                .map(StatisticsFile::path)
                .collect(Collectors.toCollection(HashSet::new));
        Optional.ofNullable(latest.fileLocation()).ifPresent(files::add);
        IdentityHashMap<List<Long>, List<Long>> kept = new IdentityHashMap<>();
        List<Damage> real = new ArrayList<>();
        for (Damage found : damage) {
            Violation fault = found.fault();
            List<Long> still = kept.computeIfAbsent(
                    found.snapshots(),
                    ids -> List.copyOf(ids.stream()
                            .filter(id -> latest.findSnapshot(id).isPresent())
                            .toList()));
            boolean named = fault.subject() == Violation.Subject.METADATA
                    || fault.subject() == Violation.Subject.STATISTICS_FILE;
            if (!found.mayBeExpiry()) {
                real.add(found);
            } else if (named ? files.contains(fault.file()) : !still.isEmpty()) {
                real.add(new Damage(fault, still));
            }
        }
        return new Report(table, real, unchecked, snapshots, manifests, this.files, totals);
    }

    private List<String> refsTo(List<Long> ids) {
        return table == null
                ? List.of()
                : table.refs().entrySet().stream()
                        .filter(ref -> ids.contains(ref.getValue().snapshotId()))
                        .map(Map.Entry::getKey)
                        .sorted()
                        .toList();
    }

    private static Verify.Finding findingOf(Damage found, List<String> refs, Set<Long> ancestors) {
        Violation fault = found.fault();
        boolean past =
                refs.isEmpty() && !found.snapshots().isEmpty() && fault.subject() != Violation.Subject.STATISTICS_FILE;
        // Expiry would remove the way back, and leave the harm.
        boolean inherited = (fault.rule() == Rule.CHANGES_RECORDED || fault.rule() == Rule.VECTOR_KEEPS_DELETES)
                && found.snapshots().stream().anyMatch(ancestors::contains);
        return new Verify.Finding(
                fault.rule().toString(),
                fault.file(),
                fault.problem(),
                found.snapshots(),
                refs,
                (!past ? fault.remedy() : inherited ? Remedy.GO_BACK_FIRST : Remedy.EXPIRE).toString());
    }
}
