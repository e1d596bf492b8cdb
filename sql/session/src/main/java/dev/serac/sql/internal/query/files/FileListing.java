package dev.serac.sql.internal.query.files;

import static dev.serac.dialect.internal.type.DataType.Simple.BIGINT;
import static dev.serac.dialect.internal.type.DataType.Simple.DATE;
import static dev.serac.dialect.internal.type.DataType.Simple.DOUBLE;
import static dev.serac.dialect.internal.type.DataType.Simple.INT;
import static dev.serac.dialect.internal.type.DataType.Simple.STRING;
import static dev.serac.dialect.internal.type.DataType.Simple.TIMESTAMP;
import static dev.serac.dialect.internal.type.DataType.Simple.VOID;

import dev.serac.core.internal.storage.Location;
import dev.serac.core.internal.storage.Storage;
import dev.serac.dialect.internal.function.encoding.CsvRecordFormat;
import dev.serac.dialect.internal.type.DataType;
import dev.serac.dialect.internal.value.SessionClock;
import dev.serac.dialect.internal.value.ValueCasts;
import dev.serac.engine.internal.read.NonTableFiles;
import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import dev.serac.error.NotFoundException;
import dev.serac.sql.internal.query.FileReaders;
import java.io.File;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The files at a location, on local disk, and the partitions that the folders beneath it name, as in {@code year=2026}.
 *
 * @param folders for each file, those of its partition
 */
record FileListing(List<Path> files, List<List<String>> folders) {
    private static final Pattern ESCAPE = Pattern.compile("%(\\p{XDigit}{2})");

    /** @param location a file, a folder, or a pattern for several of either */
    static FileListing of(FileReaders readers, String location) {
        boolean remote = FileReaders.isRemote(location);
        String base = remote
                ? Location.withoutTrailingSlash(location)
                : FileReaders.localFile(location).getAbsolutePath();
        int depth = parts(base).size();
        Map<String, Storage.Listed> inStore = new HashMap<>();
        if (remote) {
            NonTableFiles.atOrUnder(readers.storage(), base).forEach(file -> inStore.put(file.location(), file));
        }
        List<String> found = (remote ? inStore.keySet().stream() : PathPattern.filesAtOrUnder(base).stream())
                .filter(file -> parts(file).stream().skip(depth - 1).noneMatch(name -> isHidden(name, base)))
                .distinct()
                .sorted()
                .toList();
        // Spark does not look into folders that name no partition, and fails when that leaves no file.
        List<String> direct = found.stream()
                .filter(file -> foldersOf(file, depth).stream().allMatch(FileListing::isPartition))
                .toList();
        List<String> chosen = direct.isEmpty() ? found : direct;
        if (chosen.isEmpty()) {
            throw new NotFoundException(ErrorCode.PATH_NOT_FOUND, "No file matches " + location + ".");
        }
        List<List<String>> folders = chosen.stream()
                .map(file -> foldersOf(file, depth).stream()
                        .filter(FileListing::isPartition)
                        .toList())
                .toList();
        if (folders.stream().map(FileListing::keys).distinct().count() > 1) {
            throw new InvalidInputException("The folders under " + location
                    + " do not name the same partition columns for every file. Read them apart.");
        }
        return new FileListing(
                remote
                        ? new NonTableFiles(readers.execution().workspace().over(readers.storage()))
                                .fetchEach(chosen.stream().map(inStore::get).toList())
                        : chosen.stream().map(Path::of).toList(),
                folders);
    }

    List<DataType.Member> partitionColumns(SessionClock clock) {
        List<String> keys = keys(folders.get(0));
        return IntStream.range(0, keys.size())
                .mapToObj(i -> {
                    DataType type = folders.stream()
                            .map(partition -> partition.get(i))
                            .distinct()
                            .map(folder -> typeOf(valueOf(folder), clock))
                            .reduce(VOID, CsvRecordFormat::merged);
                    return new DataType.Member(keys.get(i), type);
                })
                .toList();
    }

    /** The text of a partition column for each file. */
    List<@Nullable String> values(String column) {
        int position = keys(folders.get(0)).indexOf(column);
        List<@Nullable String> values = new ArrayList<>();
        folders.forEach(partition -> values.add(position < 0 ? null : valueOf(partition.get(position))));
        return values;
    }

    /** Such as {@code _SUCCESS} and checksums. What was asked for by its name is not hidden. */
    private static boolean isHidden(String name, String base) {
        return (name.startsWith(".") || (name.startsWith("_") && !isPartition(name))) && !base.endsWith(name);
    }

    private static boolean isPartition(String folder) {
        return folder.indexOf('=') > 0;
    }

    private static List<String> parts(String path) {
        return List.of(path.replace(File.separatorChar, '/').split("/"));
    }

    private static List<String> foldersOf(String file, int depth) {
        List<String> parts = parts(file);
        return parts.subList(Math.min(depth, parts.size() - 1), parts.size() - 1);
    }

    private static List<String> keys(List<String> partition) {
        return partition.stream()
                .map(folder -> unescaped(folder.substring(0, folder.indexOf('='))))
                .toList();
    }

    private static @Nullable String valueOf(String folder) {
        String value = folder.substring(folder.indexOf('=') + 1);
        return value.equals("__HIVE_DEFAULT_PARTITION__") ? null : unescaped(value);
    }

    private static String unescaped(String text) {
        return ESCAPE.matcher(text)
                .replaceAll(code -> Matcher.quoteReplacement(Character.toString(Integer.parseInt(code.group(1), 16))));
    }

    private static DataType typeOf(@Nullable String value, SessionClock clock) {
        if (value == null) {
            return VOID;
        } else if (value.matches("[+-]?\\d{1,38}")) {
            BigInteger number = new BigInteger(value);
            return number.bitLength() < Long.SIZE
                    ? number.bitLength() < Integer.SIZE ? INT : BIGINT
                    : new DataType.Decimal(number.abs().toString().length(), 0);
        } else if (value.matches("[+-]?(\\d+\\.?\\d*|\\.\\d+)([eE][+-]?\\d+)?|NaN|-?Infinity")) {
            return DOUBLE;
        } else if (!value.matches("\\d{4}-\\d\\d-\\d\\d( \\d\\d:\\d\\d:\\d\\d(\\.\\d)?)?")) {
            return STRING;
        }
        DataType type = value.contains(" ") ? TIMESTAMP : DATE;
        try {
            ValueCasts.cast(value, STRING, type, clock);
            return type;
        } catch (InvalidInputException noSuchDay) {
            return STRING;
        }
    }
}
