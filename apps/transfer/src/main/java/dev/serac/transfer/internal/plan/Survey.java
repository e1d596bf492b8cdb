package dev.serac.transfer.internal.plan;

import dev.serac.engine.internal.Engine;
import dev.serac.engine.internal.Workspace;
import dev.serac.format.internal.schema.FieldPath;
import dev.serac.schema.Field;
import dev.serac.schema.Type;
import dev.serac.tasks.internal.LocalTaskRunner;
import dev.serac.tasks.internal.Progress;
import dev.serac.tasks.internal.Task;
import dev.serac.tasks.internal.TaskRunner;
import dev.serac.tasks.internal.json.Portable;
import dev.serac.transfer.internal.file.CsvLayout;
import dev.serac.transfer.internal.file.FileReading;
import dev.serac.transfer.internal.file.InputBytes;
import dev.serac.transfer.internal.file.InputFile;
import dev.serac.transfer.internal.file.Share;
import dev.serac.transfer.internal.file.SourceRow;
import dev.serac.transfer.internal.file.SourceRows;
import dev.serac.transfer.internal.file.TextOptions;
import dev.serac.transfer.internal.file.TypedFiles;
import dev.serac.transfer.internal.value.Cell;
import dev.serac.transfer.internal.value.Members;
import java.io.IOException;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What the files of an import hold: how to read each, and a census of their values. */
public final class Survey implements Portable {
    private static final int LEAST_SAMPLE = 20;
    private static final int ROWS_BETWEEN_CHECKS = 4096;

    final Census census = new Census();
    final List<FileReading> readings = new ArrayList<>();
    final List<String> notes = new ArrayList<>();

    /** The keys that files with types gave, which need no tidying. */
    final Set<String> exactKeys = new HashSet<>();

    /** The first row that is not well formed, as a message. */
    @Nullable
    String malformed;

    private boolean whole = true;

    private Survey() {}

    /**
     * What a survey needs beside the files.
     *
     * @param typesKnown whether a table gives the types
     */
    public record Surveyor(
            Workspace workspace,
            TaskRunner runner,
            Progress progress,
            TextOptions options,
            List<String> nulls,
            boolean typesKnown) {
        /** @param sample about how many rows of CSV to read in all; other text files are read whole */
        public Survey survey(List<InputFile> files, long sample) {
            long each = Math.max(Math.min(LEAST_SAMPLE, sample), sample / files.size());
            progress.start("Reading the files", files.size() > 1 ? files.size() : 0);
            List<List<InputFile>> shares = Share.divide(files, file -> file, runner);
            if (shares.size() == 1) {
                return surveyHere(files, each);
            }
            Survey all = new Survey();
            runner.runInOrder(
                    shares.stream()
                            .map(share -> new Share<>(share, new Part(share, each, options, nulls, typesKnown)))
                            .toList(),
                    progress,
                    all::merge);
            return all;
        }

        private Survey surveyHere(List<InputFile> files, long rowsEach) {
            Survey all = new Survey();
            workspace
                    .engine()
                    .environment()
                    .map(files, file -> survey(file, rowsEach))
                    .forEach(all::merge);
            return all;
        }

        private Survey survey(InputFile file, long rows) {
            try (Workspace helper = workspace.serialHelper()) {
                InputBytes bytes = InputBytes.of(file, helper);
                return FileReading.examine(file, bytes, options, typesKnown, (reading, notes) -> {
                    Survey survey = new Survey();
                    survey.notes.addAll(notes);
                    if (reading == null) {
                        survey.notes.add(file.name() + " is empty.");
                    } else if (reading.format().isTyped()) {
                        survey.addTyped(reading, new TypedFiles(helper).fields(bytes, reading.format()), nulls);
                    } else {
                        try (SourceRows source = reading.open(bytes, helper)) {
                            addText(survey, reading, source, reading.csv() == null ? Long.MAX_VALUE : rows);
                        }
                    }
                    survey.census.findClashes();
                    return survey;
                });
            } catch (IOException e) {
                throw InputBytes.unreadable(file.name(), e);
            } finally {
                progress.advance(1);
            }
        }

        private void addText(Survey survey, FileReading reading, SourceRows source, long limit) throws IOException {
            CsvLayout csv = reading.csv();
            if (csv != null) {
                csv.keys().forEach(survey.census::member);
            }
            long[] line = {0};
            Supplier<String> place = () -> reading.place(line[0]);
            long count = 0;
            for (SourceRow row = source.next(); row != null; row = source.next()) {
                if (count++ == limit) {
                    survey.whole = false;
                    break;
                }
                if (count % ROWS_BETWEEN_CHECKS == 0) {
                    progress.checkNotCancelled();
                    progress.advance(0);
                }
                line[0] = row.line();
                if (row.problem() != null && survey.malformed == null) {
                    survey.malformed = place.get() + ": " + row.problem();
                }
                survey.census.addRow(row.members(), nulls, place);
            }
            for (int i = 0; csv != null && i < csv.keys().size(); i++) {
                if (csv.isNameless(i) && survey.census.member(csv.keys().get(i)).hasNoValues()) {
                    survey.census.members.remove(csv.keys().get(i));
                }
            }
            boolean simple = csv != null && csv.suitsEngine();
            survey.add(
                    reading.withEngine(
                            simple && survey.malformed == null && source.notes().isEmpty()),
                    nulls);
        }
    }

    private record Part(
            List<InputFile> files, long rowsEach, TextOptions options, List<String> nulls, boolean typesKnown)
            implements Task<Survey> {
        @Override
        public Survey run(Engine engine, Progress progress) {
            try (Workspace workspace = progress.watching(engine.workspace(ZoneOffset.UTC))) {
                return new Surveyor(workspace, new LocalTaskRunner(engine), progress, options, nulls, typesKnown)
                        .surveyHere(files, rowsEach);
            }
        }
    }

    /** Whether every row was seen. */
    public boolean isWhole() {
        return whole;
    }

    /** Adds one cell of the rows that were not seen. */
    public void addLate(String key, String cell, List<String> nulls) {
        census.member(key).add(new Cell(cell), nulls, () -> "further down");
    }

    private void addTyped(FileReading reading, List<Field> fields, List<String> nulls) {
        census.addStored(new Type.Struct(fields));
        FieldPath.all(fields).forEach(path -> exactKeys.add(path.leaf().name()));
        add(reading.withEngine(true), nulls);
    }

    /** A folder never takes the place of a column that the file has. */
    private void add(FileReading reading, List<String> nulls) {
        Map<String, String> folders = new LinkedHashMap<>(reading.file().folders());
        folders.keySet()
                .removeIf(key -> ColumnNames.match(key, census.members.keySet()).isPresent());
        census.addRow(
                new Members(List.of(), List.of()).with(folders),
                nulls,
                () -> "the folders of " + reading.file().name());
        readings.add(reading.withFolders(folders));
    }

    private void merge(Survey later) {
        census.merge(later.census);
        readings.addAll(later.readings);
        notes.addAll(later.notes);
        exactKeys.addAll(later.exactKeys);
        whole &= later.whole;
        malformed = malformed != null ? malformed : later.malformed;
    }
}
