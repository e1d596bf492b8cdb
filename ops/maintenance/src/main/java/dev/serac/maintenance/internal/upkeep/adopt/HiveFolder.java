package dev.serac.maintenance.internal.upkeep.adopt;

import dev.serac.core.internal.catalog.MetadataFiles;
import dev.serac.core.internal.storage.Location;
import dev.serac.core.internal.storage.Storage;
import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import dev.serac.error.NotFoundException;
import dev.serac.error.UnsupportedFeatureException;
import dev.serac.format.internal.manifest.FileFormat;
import dev.serac.format.internal.value.Names;
import dev.serac.tasks.internal.Job;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The data files of a folder whose subfolders, named {@code column=value}, are partitions. */
record HiveFolder(String location, FileFormat format, List<String> keys, List<HiveFolder.Member> files) {
    /** The files of these formats' folders are not the table: some hold rows that were deleted since. */
    private static final Map<String, String> OTHER_FORMATS = Map.of(
            "_delta_log",
            "Delta Lake",
            ".hoodie",
            "Hudi",
            "_orc_acid_version",
            "transactional Hive",
            "_spark_metadata",
            "Spark streaming");

    private static final Pattern ACID_FOLDER = Pattern.compile("base_\\d{7,}.*|(delete_)?delta_\\d{7,}_\\d+.*");

    /** @param values in the order of the keys, unescaped */
    record Member(String location, long size, List<String> values) {}

    static HiveFolder list(Job job, String formatName, String path) {
        FileFormat format = formatOf(formatName);
        String folder = Location.fromUser(path);
        Storage storage = job.storage();
        if (Location.parse(folder).scheme().equals("file")) {
            if (Files.isRegularFile(storage.localPath(folder))) {
                return single(storage, folder, format);
            }
            refuseLinks(storage.localPath(folder));
        }
        Map<List<String>, List<Member>> byKeys = new LinkedHashMap<>();
        job.progress().start("Listing files", 0);
        try (Stream<Storage.Listed> listed = storage.list(folder)) {
            listed.forEach(file -> {
                job.progress().checkNotCancelled();
                job.progress().advance(1);
                add(file, List.of(file.location().substring(folder.length() + 1).split("/")), folder, byKeys);
            });
        }
        if (byKeys.size() > 1) {
            List<String> examples = byKeys.values().stream()
                    .limit(2)
                    .map(files -> files.get(0).location)
                    .toList();
            throw new InvalidInputException("The files of " + folder + " are not all partitioned alike: compare "
                    + examples.get(0) + " with " + examples.get(1) + ". Move the odd ones out.");
        }
        if (byKeys.isEmpty()) {
            if (!Location.parse(folder).scheme().equals("file") && storage.exists(folder)) {
                return single(storage, folder, format);
            }
            throw new NotFoundException(ErrorCode.PATH_NOT_FOUND, "There are no data files in " + folder + ".");
        }
        Map.Entry<List<String>, List<Member>> only =
                byKeys.entrySet().iterator().next();
        if (only.getKey().stream()
                        .map(key -> key.toLowerCase(Locale.ROOT))
                        .distinct()
                        .count()
                < only.getKey().size()) {
            throw new InvalidInputException(
                    "The folders of " + only.getValue().get(0).location + " name a column twice. Rename them.");
        }
        return new HiveFolder(folder, format, only.getKey(), only.getValue());
    }

    HiveFolder where(Map<String, String> filter) {
        Map<Integer, String> wanted = new HashMap<>();
        filter.forEach((key, value) -> wanted.put(
                keys.indexOf(Names.match(key, keys).orElseThrow(() -> Names.unknown("partition column", key, keys))),
                value));
        List<Member> kept = files.stream()
                .filter(file -> wanted.entrySet().stream()
                        .allMatch(entry -> file.values.get(entry.getKey()).equals(entry.getValue())))
                .toList();
        if (kept.isEmpty()) {
            throw new NotFoundException("No partition of " + location + " matches " + filter
                    + ". The values must be spelled as in the folders' names.");
        }
        return new HiveFolder(location, format, keys, kept);
    }

    private static HiveFolder single(Storage storage, String file, FileFormat format) {
        return new HiveFolder(file, format, List.of(), List.of(new Member(file, storage.size(file), List.of())));
    }

    private static FileFormat formatOf(String name) {
        if (Stream.of("parquet", "orc", "avro").noneMatch(name::equalsIgnoreCase)) {
            throw new UnsupportedFeatureException("A table can take parquet, orc and avro files in place, not '" + name
                    + "'. Use serac import to convert others.");
        }
        return FileFormat.of(name);
    }

    private static void add(
            Storage.Listed file, List<String> names, String folder, Map<List<String>, List<Member>> byKeys) {
        List<String> folders = names.subList(0, names.size() - 1);
        String name = names.get(folders.size());
        Stream.of(
                        names.stream().map(OTHER_FORMATS::get).filter(Objects::nonNull),
                        folders.stream().filter(ACID_FOLDER.asMatchPredicate()).map(acid -> "transactional Hive"),
                        Stream.of("Iceberg").filter(iceberg -> MetadataFiles.isMetadataFile(name)))
                .flatMap(formats -> formats)
                .findFirst()
                .ifPresent(other -> {
                    throw new UnsupportedFeatureException(folder + " holds a table of " + other + ", as "
                            + file.location() + " shows, so its files may have rows that the table lacks. "
                            + (other.equals("Iceberg")
                                    ? "Use register_table or copy_table."
                                    : "Export the table as plain files first."));
                });
        // Hive leaves empty files for empty buckets.
        if (file.size() == 0
                || name.startsWith("_")
                || name.startsWith(".")
                || name.endsWith("._COPYING_")
                || folders.stream().anyMatch(HiveFolder::isHiddenFolder)) {
            return;
        }
        List<String> keys = new ArrayList<>();
        List<String> values = new ArrayList<>();
        for (String partition : folders) {
            int equals = partition.indexOf('=');
            if (equals > 0) {
                keys.add(HiveValues.unescape(partition.substring(0, equals)));
                values.add(HiveValues.unescape(partition.substring(equals + 1)));
            }
        }
        byKeys.computeIfAbsent(keys, unused -> new ArrayList<>()).add(new Member(file.location(), file.size(), values));
    }

    private static boolean isHiddenFolder(String name) {
        return name.startsWith(".") || (name.startsWith("_") && !name.contains("="));
    }

    /** A listing passes over links, which would leave their rows out in silence. */
    private static void refuseLinks(Path folder) {
        File[] children = folder.toFile().listFiles();
        for (File child : children == null ? new File[0] : children) {
            if (isHiddenFolder(child.getName())) {
                continue;
            }
            if (Files.isSymbolicLink(child.toPath())) {
                throw new UnsupportedFeatureException(
                        child
                                + " is a symbolic link, and links within a source are not followed. Give the folder that it points to.");
            }
            refuseLinks(child.toPath());
        }
    }
}
