package dev.serac.verify.internal;

import dev.serac.core.internal.Environment;
import dev.serac.core.internal.storage.Storage;
import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.format.internal.puffin.PositionSet;
import dev.serac.rows.internal.RowsEngine;
import dev.serac.tasks.internal.Progress;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Reads the position deletes that are for one data file alone, and compares them with that file and with each other. */
record PositionCheck(SchemaVersions shapes, List<Target> targets) implements CheckTask<CheckResult> {
    /** @param deletes descriptions, which the questions name by index */
    record Target(String path, List<String> deletes, List<Question> questions) {}

    /**
     * Whether deletes stay within so many rows or, given earlier ones, whether they hold all of those.
     *
     * @param earlier -1 for none
     */
    record Question(int ticket, int delete, long rows, int earlier) {}

    @Override
    public CheckResult run(Storage storage, Environment environment, Progress progress) {
        CheckResult notes = new CheckResult();
        RowsEngine reader = new RowsEngine(storage, environment);
        for (Target target : targets) {
            List<ContentFile> deletes =
                    target.deletes().stream().map(shapes::parse).toList();
            // What cannot be read is a finding of the file's own check.
            Function<Integer, Optional<PositionSet>> read = index -> notes.reading(
                    List.of(),
                    Violation.Subject.DELETE_FILE,
                    deletes.get(index).path(),
                    () -> reader.readPositions(shapes.any(), List.of(deletes.get(index)), target.path()::equals)
                            .getOrDefault(target.path(), new PositionSet()));
            Map<Integer, Optional<PositionSet>> recent = new HashMap<>();
            for (Question question : target.questions()) {
                progress.checkNotCancelled();
                if (recent.size() > 8) {
                    recent.clear();
                }
                recent.computeIfAbsent(question.delete(), read).ifPresent(positions -> {
                    ContentFile delete = deletes.get(question.delete());
                    long wrong = question.earlier() < 0
                            ? positions.stream()
                                    .filter(position -> position >= question.rows())
                                    .count()
                            : recent.computeIfAbsent(question.earlier(), read)
                                    .map(earlier -> earlier.without(positions).size())
                                    .orElse(0L);
                    if (wrong > 0) {
                        notes.add(
                                question.ticket(),
                                question.earlier() < 0
                                        ? Violation.of(
                                                Rule.POSITIONS_IN_FILE,
                                                delete,
                                                "it deletes positions beyond the " + question.rows() + " rows of "
                                                        + target.path())
                                        : Violation.of(
                                                Rule.VECTOR_KEEPS_DELETES,
                                                delete,
                                                "its vector brings back " + wrong + " deleted rows of "
                                                        + target.path()));
                    }
                });
            }
        }
        return notes;
    }
}
