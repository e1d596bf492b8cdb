package dev.serac.transfer.internal.file;

import dev.serac.core.internal.storage.Location;
import java.nio.file.Path;
import java.util.Map;

/**
 * A file to import.
 *
 * @param name for messages
 * @param size -1 for the copy of a stream, which only this machine has
 * @param folders the values of the folders above it that are named {@code column=value}; empty text is NULL
 * @param linesBefore how many lines of its stream came before it
 */
public record InputFile(String name, String location, long size, Map<String, String> folders, long linesBefore) {
    public static InputFile ofStream(String name, Path copy, long linesBefore) {
        return new InputFile(name, Location.of(copy), -1, Map.of(), linesBefore);
    }
}
