package dev.serac.core.internal.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.serac.core.internal.Environment;
import dev.serac.core.internal.storage.Location;
import dev.serac.core.internal.storage.Storage;
import dev.serac.error.DamagedFileException;
import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import dev.serac.error.NotFoundException;
import dev.serac.format.internal.avro.Compression;
import dev.serac.format.internal.json.Json;
import dev.serac.format.internal.json.JsonObject;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Finds the current file in a table's metadata folder, where no catalog says which it is. */
public record MetadataFiles(Storage storage, String folder, Environment environment) {
    private static final List<String> ENDINGS = List.of(".metadata.json", ".gz.metadata.json", ".metadata.json.gz");

    public static boolean isMetadataFile(String location) {
        return ENDINGS.stream().anyMatch(location::endsWith);
    }

    /** Whether it is a metadata file with a version's number, as engines name them. */
    public static boolean isVersionFile(String location) {
        return isMetadataFile(location) && versionOf(Location.fileName(location)) >= 0;
    }

    /** Of a table or a view. */
    public static JsonObject readJson(Storage storage, String file) {
        return JsonObject.of(Json.parse(Compression.gunzipIfNeeded(storage.read(file), file), file), file);
    }

    /** By the version hint, if there is one that leads to a file. It holds a version's number, or a file's name. */
    public Optional<String> hinted() {
        String hint;
        try {
            hint = new String(storage.read(Location.child(folder, "version-hint.text")), UTF_8).strip();
        } catch (NotFoundException none) {
            return Optional.empty();
        }
        if (!hint.matches("\\d{1,18}")) {
            return hint.matches("[\\w.-]{1,200}") ? existing(hint) : Optional.empty();
        }
        // Such a version is committed by taking its name. The hint is written afterwards, and may lag behind.
        Optional<String> found = Optional.empty();
        for (long version = Long.parseLong(hint); ; version++) {
            Optional<String> next = existing("v" + version);
            if (next.isEmpty()) {
                return found;
            }
            found = next;
        }
    }

    /** By version number, since copying changes the files' times. */
    public String highest(List<String> passedOver) {
        NavigableMap<Long, List<String>> byVersion = byVersion(passedOver);
        if (byVersion.isEmpty()) {
            throw new NotFoundException(
                    ErrorCode.PATH_NOT_FOUND,
                    "There is no metadata file in " + folder
                            + ". Give a table's folder, or its current metadata file.");
        }
        List<String> latest = byVersion.lastEntry().getValue();
        List<String> rivals = byVersion.values().stream()
                .filter(files -> files.size() > 1)
                .flatMap(List::stream)
                .toList();
        if (latest.size() > 1
                || environment
                                .map(rivals, this::uuidIn)
                                .flatMap(Optional::stream)
                                .distinct()
                                .count()
                        > 1) {
            throw unclear(rivals.get(rivals.size() - 1));
        }
        environment.notices().accept("Taking " + latest.get(0) + " for the table's current version.");
        return latest.get(0);
    }

    /** What to tell the user if the folder has a later version than the hinted file. */
    Optional<String> lagOf(String hinted, List<String> passedOver) {
        return Optional.ofNullable(byVersion(passedOver).lastEntry())
                .filter(last -> last.getKey() > versionOf(Location.fileName(hinted)))
                .map(last -> "The version hint in " + folder + " leads to " + Location.fileName(hinted) + ", but "
                        + Location.fileName(last.getValue().get(0))
                        + " is later. Give the metadata file in place of the folder.");
    }

    private NavigableMap<Long, List<String>> byVersion(List<String> passedOver) {
        NavigableMap<Long, List<String>> byVersion = new TreeMap<>();
        try (Stream<Storage.Listed> listed = storage.list(folder)) {
            listed.map(Storage.Listed::location)
                    .filter(file -> !passedOver.contains(file))
                    .filter(file ->
                            isMetadataFile(file) && file.equals(Location.child(folder, Location.fileName(file))))
                    .forEach(file -> byVersion
                            .computeIfAbsent(versionOf(Location.fileName(file)), version -> new ArrayList<>())
                            .add(file));
        }
        return byVersion;
    }

    private Optional<String> existing(String stem) {
        List<String> files = (isMetadataFile(stem) ? Stream.of("") : ENDINGS.stream())
                .map(ending -> Location.child(folder, stem + ending))
                .filter(storage::exists)
                .toList();
        if (files.size() > 1) {
            throw unclear(files.get(0));
        }
        return files.stream().findFirst();
    }

    private Optional<String> uuidIn(String file) {
        try {
            return Optional.of(String.valueOf(readJson(storage, file).optionalString("table-uuid")));
        } catch (NotFoundException | DamagedFileException halfWritten) {
            return Optional.empty();
        }
    }

    private InvalidInputException unclear(String rival) {
        return new InvalidInputException("It is unclear which file in " + folder
                + " is the table's current one, since several have the same version, such as "
                + Location.fileName(rival) + ". Give the metadata file in place of the folder.");
    }

    /** -1 for a name that has none. */
    public static long versionOf(String name) {
        int start = name.startsWith("v") ? 1 : 0;
        int end = start;
        while (end < start + 18 && name.charAt(end) >= '0' && name.charAt(end) <= '9') {
            end++;
        }
        return end > start && "-.".indexOf(name.charAt(end)) >= 0 ? Long.parseLong(name.substring(start, end)) : -1;
    }
}
