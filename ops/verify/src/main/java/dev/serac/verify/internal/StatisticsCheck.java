package dev.serac.verify.internal;

import dev.serac.core.internal.Environment;
import dev.serac.core.internal.storage.Storage;
import dev.serac.format.internal.manifest.FileFormat;
import dev.serac.format.internal.metadata.StatisticsFile;
import dev.serac.format.internal.schema.NameMapping;
import dev.serac.rows.internal.StoredRows;
import dev.serac.schema.Field;
import dev.serac.schema.Types;
import dev.serac.tasks.internal.Progress;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Checks one file of table or partition statistics.
 *
 * @param dataFiles with records, what the manifests of its snapshot hold; null when that is unknown
 */
record StatisticsCheck(
        StatisticsFile file,
        boolean ofPartitions,
        boolean deep,
        @Nullable Long dataFiles,
        @Nullable Long records) implements CheckTask<StatisticsCheck.Result> {
    private static final List<Field> COUNTS = List.of(
            Field.required("data_record_count", Types.LONG).withId(3),
            Field.required("data_file_count", Types.LONG).withId(4));

    record Result(long snapshotId, CheckResult notes) {}

    @Override
    public Result run(Storage storage, Environment environment, Progress progress) {
        CheckResult notes = new CheckResult();
        Violation.Subject subject = Violation.Subject.STATISTICS_FILE;
        notes.reading(List.of(0), subject, file.path(), () -> {
                    long size = storage.size(file.path());
                    if (size != file.sizeInBytes()) {
                        return Optional.of(Violation.ofSize(subject, file.path(), size, file.sizeInBytes()));
                    }
                    return (!deep
                                    ? Optional.<String>empty()
                                    : ofPartitions
                                            ? problemOfPartitions(storage)
                                            : PuffinRules.problemOfStatistics(storage.read(file.path()), file))
                            .map(problem -> new Violation(Rule.STATISTICS_CONTENT, subject, file.path(), problem));
                })
                .flatMap(Function.identity())
                .ifPresent(fault -> notes.add(0, fault));
        return new Result(file.snapshotId(), notes);
    }

    private Optional<String> problemOfPartitions(Storage storage) {
        FileFormat format = FileFormat.of(file.path().substring(file.path().lastIndexOf('.') + 1));
        try (StoredRows stored = StoredRows.open(storage, file.path(), format, NameMapping.NONE)) {
            if (!stored.present(COUNTS).equals(COUNTS)) {
                return Optional.of("it lacks the counts of records and files");
            }
            long[] sums = new long[2];
            stored.rows(COUNTS)
                    .forEachRemaining(row ->
                            Arrays.setAll(sums, i -> sums[i] + (row.get(i) instanceof Long count ? count : 0)));
            return records == null || dataFiles == null || (sums[0] == records && sums[1] == dataFiles)
                    ? Optional.empty()
                    : Optional.of("it counts " + sums[0] + " rows in " + sums[1] + " files, and its snapshot has "
                            + records + " in " + dataFiles);
        }
    }
}
