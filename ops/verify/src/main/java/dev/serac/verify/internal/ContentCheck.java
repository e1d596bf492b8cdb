package dev.serac.verify.internal;

import dev.serac.core.internal.Environment;
import dev.serac.core.internal.storage.Storage;
import dev.serac.error.UnsupportedFeatureException;
import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.tasks.internal.Progress;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Function;

/**
 * Reads data and delete files in full, and compares them with their entries.
 *
 * @param measures whether to give what the entries should have said
 */
record ContentCheck(SchemaVersions shapes, List<FileToRead> readings, boolean measures)
        implements CheckTask<ContentCheck.Result> {
    /** @param measured by path, for the files that could be read to their end */
    record Result(CheckResult notes, Map<String, FileMeasurements> measured, List<String> storingRowIds) {}

    @Override
    public Result run(Storage storage, Environment environment, Progress progress) {
        Result result = new Result(new CheckResult(), new TreeMap<>(), new ArrayList<>());
        for (FileToRead reading : readings) {
            progress.checkNotCancelled();
            List<ContentFile> entries = reading.claims().stream()
                    .map(claim -> shapes.parse(claim.description()))
                    .toList();
            ContentFile first = entries.get(0);
            BiConsumer<Integer, Violation> faults = (entry, fault) ->
                    result.notes().add(reading.claims().get(entry).ticket(), fault);
            result.notes()
                    .reading(reading.tickets(), Violation.Subject.of(first), first.path(), () -> {
                        if (first.layout().keyMetadata() != null) {
                            throw new UnsupportedFeatureException("It is encrypted.");
                        }
                        if (first.isVector()) {
                            PuffinRules.checkVectors(storage.read(first.path()), entries, faults);
                            return Optional.<FileMeasurements>empty();
                        }
                        return new RowRules(shapes, reading.schemaId(), entries, faults).check(storage, progress);
                    })
                    .flatMap(Function.identity())
                    .ifPresent(measured -> {
                        if (measures) {
                            result.measured().put(first.path(), measured);
                        }
                        if (measured.storesRowIds()) {
                            result.storingRowIds().add(first.path());
                        }
                    });
            progress.advance(1);
        }
        return result;
    }
}
