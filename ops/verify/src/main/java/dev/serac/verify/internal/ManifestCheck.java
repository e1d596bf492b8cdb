package dev.serac.verify.internal;

import dev.serac.core.internal.Environment;
import dev.serac.core.internal.storage.Storage;
import dev.serac.format.internal.manifest.ManifestFile;
import dev.serac.tasks.internal.Progress;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Reads some manifests, each once, and checks all that one manifest can show.
 *
 * @param manifests the listings of each
 * @param describes whether occurrences carry the whole entry, which reading the data needs
 */
record ManifestCheck(SchemaVersions shapes, List<List<Listed>> manifests, boolean describes)
        implements CheckTask<ManifestCheck.Result> {
    record Listed(int ticket, int schemaId, ManifestFile manifest) {}

    /**
     * What one listing holds.
     *
     * @param added by the snapshot that did it, as is removed
     * @param oldest the lowest data sequence number of its live files
     * @param rowIdEnd one more than the highest row id of its live files
     * @param addsPositionFiles whether it adds position deletes that are no vectors
     */
    record Content(
            int ticket,
            FileCounts live,
            Map<Long, FileCounts> added,
            Map<Long, FileCounts> removed,
            long oldest,
            long rowIdEnd,
            boolean addsPositionFiles) {}

    /** A listing that cannot be read has no content and no occurrences. */
    record Result(CheckResult notes, List<Content> contents, List<FileOccurrence> fileOccurrences) {}

    @Override
    public Result run(Storage storage, Environment environment, Progress progress) {
        Result result = new Result(new CheckResult(), new ArrayList<>(), new ArrayList<>());
        environment
                .map(manifests, listings -> read(storage, listings, result.notes()))
                .forEach(read -> {
                    progress.checkNotCancelled();
                    for (ManifestRules rules : read) {
                        result.contents().add(rules.content());
                        result.fileOccurrences().addAll(rules.fileOccurrences());
                    }
                    progress.advance(1);
                });
        return result;
    }

    private List<ManifestRules> read(Storage storage, List<Listed> listings, CheckResult notes) {
        String path = listings.get(0).manifest().path();
        List<ManifestRules> read = new ArrayList<>();
        notes.reading(
                        listings.stream().map(Listed::ticket).toList(),
                        Violation.Subject.MANIFEST,
                        path,
                        () -> storage.read(path))
                .ifPresent(bytes -> listings.forEach(listed -> notes.reading(
                                List.of(listed.ticket()),
                                Violation.Subject.MANIFEST,
                                path,
                                () -> new ManifestRules(shapes, listed, describes).check(bytes, notes))
                        .ifPresent(read::add)));
        return read;
    }
}
