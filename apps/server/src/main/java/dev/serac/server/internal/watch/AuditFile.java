package dev.serac.server.internal.watch;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.serac.error.InvalidInputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.function.Consumer;

/** Appends audit lines to a file. It is opened for each line, so it can be rotated at any time. */
public final class AuditFile implements Consumer<String> {
    private final Path file;
    private final Consumer<String> fallback;

    /** @param fallback takes a line that could not be written, since its change has happened by then */
    public AuditFile(Path file, Consumer<String> fallback) {
        this.file = file;
        this.fallback = fallback;
        try {
            append("");
        } catch (IOException e) {
            throw new InvalidInputException(
                    "Cannot write the audit log " + file + ". Check its folder and permissions.", e);
        }
    }

    @Override
    public void accept(String line) {
        try {
            append(line + "\n");
        } catch (IOException e) {
            fallback.accept("warning: Cannot write to " + file + ": " + line);
        }
    }

    private synchronized void append(String text) throws IOException {
        Files.write(file, text.getBytes(UTF_8), StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    }
}
