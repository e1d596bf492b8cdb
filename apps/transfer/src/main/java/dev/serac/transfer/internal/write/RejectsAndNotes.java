package dev.serac.transfer.internal.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import dev.serac.error.StorageException;
import dev.serac.format.internal.json.Json;
import dev.serac.transfer.internal.file.FileReading;
import dev.serac.transfer.internal.file.SourceRow;
import dev.serac.transfer.internal.value.ConversionFailure;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What reading some files leaves beside their rows: bad rows as JSON Lines in a scratch file, and notes for the user. */
public final class RejectsAndNotes implements AutoCloseable {
    private final @Nullable Path file;
    private final List<String> notes = new ArrayList<>();
    private @Nullable Writer out;
    private long rejected;
    private @Nullable String firstProblem;

    /** @param file null when a bad row is to stop the import */
    public RejectsAndNotes(@Nullable Path file) {
        this.file = file;
    }

    public long rejected() {
        return rejected;
    }

    public List<String> notes() {
        return notes;
    }

    @Nullable
    String firstProblem() {
        return firstProblem;
    }

    void note(String note) {
        notes.add(note);
    }

    /** @param message the problem with its place */
    void reject(
            FileReading from,
            SourceRow row,
            @Nullable ConversionFailure conversionFailure,
            String message,
            String problem) {
        if (file == null) {
            throw new InvalidInputException(
                    ErrorCode.MALFORMED_RECORD_IN_PARSING, message + " --rejects FILE sets such rows aside.");
        }
        if (rejected++ == 0) {
            firstProblem = message;
            notes.add(message);
        }
        try {
            // An encoder of its own would refuse half of a surrogate pair, which may be why the row is here.
            out = out != null ? out : new BufferedWriter(new OutputStreamWriter(Files.newOutputStream(file), UTF_8));
            out.append(Json.write(Json.object(
                            "file",
                            from.file().name(),
                            "line",
                            row.line(),
                            "column",
                            conversionFailure == null ? null : conversionFailure.column(),
                            "value",
                            conversionFailure == null ? null : conversionFailure.value(),
                            "problem",
                            problem,
                            "row",
                            row.text())))
                    .append('\n');
        } catch (IOException e) {
            throw unwritable(e);
        }
    }

    /** Finishes the file. */
    @Override
    public void close() {
        try (Writer open = out) {
            out = null;
        } catch (IOException e) {
            throw unwritable(e);
        }
    }

    private StorageException unwritable(IOException e) {
        return new StorageException(
                "Cannot write the temporary file " + file + ": " + e.getMessage()
                        + ". Choose another folder with --temp-dir.",
                e);
    }
}
