package dev.serac.sql.internal.query;

import dev.serac.core.internal.storage.Location;
import dev.serac.core.internal.storage.Storage;
import dev.serac.engine.internal.read.NonTableFiles;
import dev.serac.engine.internal.sql.Sql;
import dev.serac.error.InvalidInputException;
import dev.serac.error.UnsupportedFeatureException;
import dev.serac.sql.internal.Execution;
import dev.serac.sql.internal.name.NameScope;
import dev.serac.sql.internal.query.files.PathPattern;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** DuckDB's functions that read files. Locations in object stores are reached with the settings of the scope's catalog. */
public record FileReaders(Execution execution, NameScope scope) {
    private static final Set<String> NAMES = Set.of(
            "read_parquet",
            "parquet_scan",
            "read_csv",
            "read_csv_auto",
            "read_json",
            "read_json_auto",
            "read_json_objects",
            "read_ndjson",
            "read_ndjson_auto",
            "read_ndjson_objects",
            "read_text",
            "read_blob",
            "parquet_metadata",
            "parquet_schema",
            "parquet_file_metadata",
            "parquet_kv_metadata");
    private static final Map<String, String> BY_EXTENSION =
            Map.of("parquet", "parquet", "csv", "csv", "tsv", "csv", "json", "json", "jsonl", "json", "ndjson", "json");

    /**
     * The text of a query before and after the options of its reader, each of which has a comma before it.
     *
     * @param files lists those that it reads; none where that is not certain
     */
    public record CallText(String start, String end, Supplier<List<Path>> files) {}

    /** Even looking at a file would tell something of it, so a restricted engine gets no reader. */
    public FileReaders {
        if (execution.engine().isRestricted()) {
            throw new UnsupportedFeatureException("The console does not allow reading files.");
        }
    }

    /** @param function in lower case, here and below */
    public static boolean isReader(String function) {
        return NAMES.contains(function);
    }

    public static boolean readsParquet(String function) {
        return function.equals("read_parquet") || function.equals("parquet_scan");
    }

    public static boolean isRemote(String path) {
        return !Location.parse(path).scheme().equals("file");
    }

    /** A local path or pattern, with or without its scheme. */
    public static File localFile(String path) {
        return new File(path.startsWith("file:") ? Location.parse(path).path() : path);
    }

    /** The reader that a file's extension calls for. */
    public static String readerOf(String path) {
        String name = path.toLowerCase(Locale.ROOT).replaceFirst("\\.(gz|zst)$", "");
        String format = BY_EXTENSION.get(name.substring(name.lastIndexOf('.') + 1));
        if (format == null) {
            throw new InvalidInputException(
                    "The format of " + path + " does not show in its name. Use read_parquet, read_csv or read_json.");
        }
        return "read_" + format;
    }

    /** Whether a table's name is of the form {@code parquet.`path`}. */
    public static boolean namesFiles(List<String> name) {
        return name.size() == 2
                && Set.of("parquet", "csv", "json").contains(name.get(0).toLowerCase(Locale.ROOT))
                && (name.get(1).contains("/") || name.get(1).contains("\\"));
    }

    /** The pattern for the files with an extension at a location, which may be a folder. */
    public String pattern(String location, String extension) {
        boolean folder = isRemote(location)
                ? location.chars().noneMatch(c -> "*?[".indexOf(c) >= 0)
                        && (location.endsWith("/")
                                || Location.parse(location).path().isEmpty()
                                || !storage().exists(location))
                : new File(location).isDirectory();
        return folder ? Location.child(location, "**/*." + extension) : location;
    }

    /**
     * Remote files are fetched here.
     *
     * @param namesFiles whether the option {@code filename} is set
     */
    public CallText call(String function, List<String> patterns, boolean namesFiles) {
        if (patterns.stream().noneMatch(FileReaders::isRemote)) {
            patterns.forEach(pattern -> refusePipe(function, pattern));
            List<String> whole = patterns.stream().flatMap(this::throughLinks).toList();
            String paths = whole.stream().map(Sql::string).collect(Collectors.joining(", ", "[", "]"));
            return new CallText("SELECT * FROM " + function + "(" + paths, ")", () -> matching(whole));
        } else if (!patterns.stream().allMatch(FileReaders::isRemote)) {
            throw new UnsupportedFeatureException(
                    "One call of " + function + " cannot read both local and remote files. Join two with UNION ALL.");
        }
        NonTableFiles files = new NonTableFiles(execution.workspace().over(storage()));
        boolean describes = function.startsWith("parquet_") && !readsParquet(function);
        String column = describes ? "file_name" : "filename";
        boolean shown = namesFiles || describes || function.equals("read_text") || function.equals("read_blob");
        List<Path> fetched = patterns.stream()
                .flatMap(pattern -> files.fetch(pattern).stream())
                .toList();
        // A subquery hides the column that only shows when it is named, which would hold the local path.
        return new CallText(
                "SELECT *" + (shown ? " REPLACE (" + files.locationOf(column) + " AS " + column + ")" : "") + " FROM "
                        + function + "("
                        + Sql.files(fetched),
                ")",
                () -> fetched);
    }

    /** A statement may open its files several times, and would take what is left of a pipe for all of it. */
    public static void refusePipe(String function, String path) {
        File file = localFile(path);
        if (file.exists() && !file.isFile() && !file.isDirectory()) {
            throw new UnsupportedFeatureException(function + " cannot read " + path
                    + ", which is a pipe or a device. Save it to a file first, or load it with serac import.");
        }
    }

    /** The pattern, or one for each of its files where DuckDB's {@code **} would pass over linked ones. */
    private Stream<String> throughLinks(String pattern) {
        List<String> files =
                pattern.contains("**") ? PathPattern.files(localFile(pattern).getAbsolutePath()) : List.of();
        return files.isEmpty() || files.size() == matching(List.of(pattern)).size()
                ? Stream.of(pattern)
                : files.stream().map(file -> file.replaceAll("[*?\\[]", "[$0]"));
    }

    private List<Path> matching(List<String> patterns) {
        List<Path> files = new ArrayList<>();
        for (String pattern : patterns) {
            int before = files.size();
            execution
                    .workspace()
                    .forEachRow("FROM glob(" + Sql.string(pattern) + ")", row -> files.add(Path.of(row.getString(1))));
            if (files.size() == before) {
                return List.of();
            }
        }
        return files.stream().allMatch(Files::isRegularFile) ? files : List.of();
    }

    public static UnsupportedFeatureException renamedFileColumn() {
        return new UnsupportedFeatureException(
                "For remote files, the option filename takes only true or false. Rename the column with AS.");
    }

    public Storage storage() {
        return execution.session().catalogs().get(scope.catalog()).storage();
    }
}
