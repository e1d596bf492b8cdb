package dev.serac.catalog.jdbc.internal;

import static java.util.Objects.requireNonNull;

import dev.serac.core.internal.storage.Location;
import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/**
 * Where a SQLite catalog database is, and where it was when its paths were written. The first write records that. Until then,
 * the places of its tables' metadata files tell. Thread-safe.
 */
public final class DatabaseLocation {
    static final String USUAL_NAME = "catalog.db";

    private static final String TABLE = "serac_warehouse";

    /**
     * The database that this one was copied or moved from.
     *
     * @param isRenamed whether this is that very file, so that no original is left anywhere
     */
    public record Origin(Path file, boolean isRenamed) {
        public Path folder() {
            return requireNonNull(file.getParent());
        }

        public boolean exists() {
            return Files.exists(file);
        }
    }

    private final CatalogDatabase database;
    private final Path file;
    private final Path realFolder;
    private final AtomicBoolean announced = new AtomicBoolean();
    private volatile boolean settled;
    private volatile boolean recorded;

    DatabaseLocation(CatalogDatabase database, Path file) {
        this.database = database;
        this.file = file.toAbsolutePath().normalize();
        this.realFolder = RealPaths.of(folder());
    }

    public Path realFolder() {
        return realFolder;
    }

    public Path folder() {
        return requireNonNull(file.getParent());
    }

    /** Empty for a database that is where it belongs. Any other is asked each time, since another process may relocate it. */
    public Optional<Origin> origin() {
        if (settled) {
            return Optional.empty();
        }
        List<List<String>> rows =
                database.hasTable(TABLE) ? database.query("SELECT database_file, file_key FROM " + TABLE) : List.of();
        Optional<Origin> origin = rows.isEmpty()
                ? originOfPointers()
                : rows.stream()
                        .filter(row -> !isSameFile(Path.of(row.get(0))))
                        .map(row -> new Origin(
                                Path.of(row.get(0)),
                                !row.get(1).isEmpty() && row.get(1).equals(fileKey())))
                        .findFirst();
        settled = origin.isEmpty();
        return origin;
    }

    /** The folder that a metadata file's location names in the place of this one, if the file has come along from there. */
    public Optional<String> formerFolderOf(String metadataFile) {
        Optional<Path> named = RealPaths.local(metadataFile);
        String path = Location.parse(metadataFile).path();
        int last = named.isEmpty() ? 0 : path.lastIndexOf('/');
        for (int slash = path.indexOf('/', 1); slash > 0 && slash < last; slash = path.indexOf('/', slash + 1)) {
            Path here = Path.of(folder().toString(), path.substring(slash));
            String former = path.substring(0, slash);
            if (here.toFile().isFile() && cameFrom(here, named.orElseThrow(), databaseIn(former))) {
                return Optional.of(former);
            }
        }
        return Optional.empty();
    }

    /** From now on this process may write outside the folder. For a relocation that knows the original to be gone. */
    public void disregardOrigin() {
        settled = true;
    }

    /** Records that all its tables and views are its own. */
    public void settle() {
        database.update(
                "UPDATE " + TABLE + " SET database_file = ?, file_key = ?",
                RealPaths.of(file).toString(),
                fileKey());
        settled = true;
    }

    /** Refuses a copied or moved warehouse. */
    public void requireNoOrigin() {
        origin().ifPresent(origin -> {
            throw new InvalidInputException(ErrorCode.READ_ONLY, explain(origin));
        });
    }

    /** A sentence for the user of a copied or moved warehouse. */
    String explain(Origin origin) {
        return "The warehouse " + folder() + " was "
                + (origin.exists() ? "copied" : origin.isRenamed ? "moved" : "moved or copied") + " from "
                + origin.folder() + ", and still names its files. " + remedy();
    }

    /** The same, if that is why a metadata file is not where the catalog says. */
    Optional<String> explainMissing(String metadataFile) {
        return formerFolderOf(metadataFile)
                .map(former -> explain(origin().orElseGet(() -> new Origin(databaseIn(former), false))));
    }

    String remedy() {
        return "To make all its tables and views its own, run: serac relocate -w " + shellWord(folder().toString())
                + (name().equals(USUAL_NAME) ? "" : " --conf " + shellWord("uri=jdbc:sqlite:" + file));
    }

    /** Tells of a copy or a move, once. */
    void announce(Consumer<String> notices) {
        if (!announced.get() && announced.compareAndSet(false, true)) {
            origin().ifPresent(origin -> notices.accept(explain(origin)));
        }
    }

    /** Before any other write, which could remove the pointers that give a copy away. */
    void record(Consumer<Runnable> inTransaction) {
        if (recorded) {
            return;
        }
        if (!database.hasTable(TABLE)) {
            Optional<Origin> origin = origin();
            inTransaction.accept(() -> {
                database.update("CREATE TABLE IF NOT EXISTS " + TABLE
                        + " (id BIGINT NOT NULL PRIMARY KEY, database_file TEXT NOT NULL, file_key TEXT NOT NULL)");
                database.update(
                        "INSERT INTO " + TABLE + " VALUES (1, ?, ?) ON CONFLICT (id) DO NOTHING",
                        RealPaths.of(origin.map(Origin::file).orElse(file)).toString(),
                        origin.isPresent() ? "" : fileKey());
            });
        }
        recorded = true;
    }

    void forget() {
        settled = false;
        recorded = false;
    }

    String name() {
        return String.valueOf(file.getFileName());
    }

    boolean isSameFile(Path other) {
        return RealPaths.areSame(file, other);
    }

    private Optional<Origin> originOfPointers() {
        String own = Location.parse(Location.child(Location.of(folder()), "")).path();
        return database.query("SELECT metadata_location FROM iceberg_tables").stream()
                .map(row -> row.get(0))
                .filter(pointer -> !Location.parse(pointer).path().startsWith(own))
                .flatMap(pointer -> formerFolderOf(pointer).stream())
                .findFirst()
                .map(former -> new Origin(databaseIn(former), false));
    }

    private Path databaseIn(String folder) {
        return RealPaths.local(folder).orElseThrow().resolve(name());
    }

    private boolean cameFrom(Path here, Path named, Path formerDatabase) {
        if (isSameFile(formerDatabase)) {
            return false;
        }
        try {
            // One file has both names where a link leads out of the folder, in a copy and in the original alike.
            return RealPaths.areSame(here, named)
                    ? Files.exists(formerDatabase)
                    : !Files.isReadable(named) || Files.mismatch(here, named) < 0;
        } catch (IOException unreadable) {
            return false;
        }
    }

    /** It stays the same when the file is renamed. Empty where the system has none. */
    private String fileKey() {
        try {
            Object key = Files.readAttributes(file, BasicFileAttributes.class).fileKey();
            return key == null ? "" : key.toString();
        } catch (IOException absent) {
            return "";
        }
    }

    private static String shellWord(String text) {
        return text.matches("[\\w/.:=+@,-]+") ? text : "'" + text.replace("'", "'\\''") + "'";
    }
}
