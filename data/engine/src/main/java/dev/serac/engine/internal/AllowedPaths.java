package dev.serac.engine.internal;

import static java.util.stream.Collectors.joining;

import dev.serac.engine.internal.restricted.QueryValidator;
import dev.serac.engine.internal.sql.Sql;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.Set;

/**
 * The folders and files to which an engine is locked. DuckDB takes the list once, so it is gathered until the engine first runs
 * something. Thread-safe.
 */
public final class AllowedPaths {
    /** Something was admitted too late for this engine. The work must start again on a new one. */
    public static final class Outgrown extends RuntimeException {
        private static final long serialVersionUID = 1L;
    }

    private final Set<Path> folders = new LinkedHashSet<>();
    private final Set<Path> files = new LinkedHashSet<>();
    private final long mostSpillBytes;
    private boolean closed;
    private boolean outgrown;

    public AllowedPaths(long mostSpillBytes) {
        this.mostSpillBytes = mostSpillBytes;
    }

    public synchronized void admit(Path folder) {
        outgrown |= folders.add(folder.toAbsolutePath()) && closed;
    }

    /** For a table's file outside its folders, such as one that was imported in place. */
    public synchronized void admitFile(Path file) {
        Path absolute = file.toAbsolutePath();
        if (folders.stream().noneMatch(absolute::startsWith)) {
            outgrown |= files.add(absolute) && closed;
        }
    }

    /** Comes before each statement. */
    public synchronized void check() {
        if (outgrown) {
            throw new Outgrown();
        }
    }

    /** For the next engine, with all that was admitted so far. */
    public synchronized void reopen() {
        closed = false;
        outgrown = false;
    }

    /** The SQL that locks an instance. Whatever it may read, it may also write, so {@link QueryValidator} must come first. */
    public synchronized String close() {
        closed = true;
        return "SET max_temp_directory_size = '" + mostSpillBytes + "B'; SET allowed_directories = " + listOf(folders)
                + "; SET allowed_paths = " + listOf(files)
                + "; SET allowed_configs = ['TimeZone', 'errors_as_json', 'preserve_insertion_order', 'max_expression_depth']"
                + "; SET enable_external_access = false; SET lock_configuration = true";
    }

    private static String listOf(Set<Path> paths) {
        return paths.stream().map(path -> Sql.string(path.toString())).collect(joining(", ", "[", "]"));
    }
}
