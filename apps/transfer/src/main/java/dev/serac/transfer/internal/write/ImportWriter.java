package dev.serac.transfer.internal.write;

import static java.util.Objects.requireNonNull;

import dev.serac.core.internal.storage.Cleanup;
import dev.serac.core.internal.storage.LocalCopy;
import dev.serac.core.internal.storage.Location;
import dev.serac.core.internal.storage.TableLocations;
import dev.serac.error.StorageException;
import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.tasks.internal.Job;
import dev.serac.tasks.internal.NumberedTask;
import dev.serac.tasks.internal.Task;
import dev.serac.transfer.internal.file.FileReading;
import dev.serac.transfer.internal.file.ImportPart;
import dev.serac.transfer.internal.plan.ImportPlan;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes the data files of an import, here or in shares on a cluster. A failure leaves none.
 *
 * @param table as it will be when the files are committed
 * @param setAside a new scratch file for the bad rows; null when one is to stop the import
 */
public record ImportWriter(
        Job job, TableMetadata table, @Nullable Path setAside) {
    public ImportTask.Written write(ImportPlan plan, List<String> key) {
        if (plan.files().isEmpty()) {
            return joined(List.of());
        }
        // The last row of a key may be in any file.
        List<List<FileReading>> shares = key.isEmpty()
                ? ImportPart.divide(plan.files(), FileReading::file, job.runner())
                : List.of(plan.files());
        Map<Integer, ImportTask.Written> done = new TreeMap<>();
        try {
            if (shares.size() == 1) {
                String scratch = setAside == null ? null : Location.of(requireNonNull(setAside.getParent()));
                done.put(0, new ImportTask(table, plan, key, scratch).run(job.engine(), job.progress()));
            } else {
                job.runner()
                        .run(
                                NumberedTask.all(
                                        shares.stream()
                                                .map(files -> share(plan.withFiles(files)))
                                                .toList(),
                                        false),
                                Integer.MAX_VALUE,
                                job.progress(),
                                written -> done.put(written.number(), written.require()));
            }
            return joined(done.values());
        } catch (RuntimeException e) {
            discard(done.values().stream()
                    .flatMap(written -> written.files().stream())
                    .map(ContentFile::path));
            throw e;
        } finally {
            discard(done.values().stream().flatMap(written -> Stream.ofNullable(written.rejects())));
        }
    }

    private Task<ImportTask.Written> share(ImportPlan part) {
        return new ImportPart<>(
                part.files().stream().map(FileReading::file).toList(),
                new ImportTask(
                        table, part, List.of(), setAside == null ? null : new TableLocations(table).dataFolder()));
    }

    private ImportTask.Written joined(Collection<ImportTask.Written> parts) {
        List<String> notes = new ArrayList<>();
        String first = null;
        for (ImportTask.Written part : parts) {
            notes.addAll(part.notes());
            if (first != null) {
                notes.remove(part.firstProblem());
            }
            first = first != null ? first : part.firstProblem();
            Optional.ofNullable(part.rejects()).ifPresent(this::append);
        }
        return new ImportTask.Written(
                parts.stream().flatMap(part -> part.files().stream()).toList(),
                parts.stream().mapToLong(ImportTask.Written::rejected).sum(),
                parts.stream().mapToLong(ImportTask.Written::superseded).sum(),
                notes,
                first,
                null);
    }

    private void append(String rejects) {
        try (LocalCopy rows = LocalCopy.of(job.storage(), rejects);
                OutputStream out = Files.newOutputStream(
                        requireNonNull(setAside), StandardOpenOption.CREATE, StandardOpenOption.APPEND)) {
            Files.copy(rows.path(), out);
        } catch (IOException e) {
            throw new StorageException(
                    "Cannot write the temporary file " + setAside + ": " + e.getMessage()
                            + ". Choose another folder with --temp-dir.",
                    e);
        }
    }

    private void discard(Stream<String> locations) {
        Cleanup.discard(job.storage(), job.environment(), locations.toList());
    }
}
