package dev.serac.server.internal.confine;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.serac.catalog.jdbc.internal.JdbcCatalog;
import dev.serac.core.internal.Environment;
import dev.serac.core.internal.catalog.Catalog;
import dev.serac.core.internal.storage.Storage;
import dev.serac.core.internal.storage.TableFolders;
import dev.serac.error.CancelledException;
import dev.serac.error.SeracException;
import dev.serac.format.internal.avro.Compression;
import dev.serac.format.internal.json.Json;
import dev.serac.format.internal.json.JsonObject;
import dev.serac.server.internal.confine.Census.Holding;
import dev.serac.server.internal.confine.Census.Pointer;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Finds where the tables and views lie, also those that other engines made straight in the catalog database. Thread-safe. */
final class Surveyor {
    private static final int CACHED = 200_000;
    private static final int READERS = 8;
    private static final Duration RECENT = Duration.ofSeconds(2);
    private static final Duration REMEMBERED = Duration.ofMinutes(10);

    private final Claims claims;
    private final List<String> allowed;
    private final List<String> reserved;
    private final Environment environment;
    private final Clock clock;
    private final Map<String, Roots> roots = new ConcurrentHashMap<>();
    private final Cache<String, Census> recent =
            Caffeine.newBuilder().expireAfterWrite(RECENT).build();
    private final Cache<String, Optional<Site>> realFolders = Caffeine.newBuilder()
            .maximumSize(CACHED)
            .expireAfterWrite(REMEMBERED)
            .build();
    private final Cache<String, List<Site>> foldersByFile = Caffeine.newBuilder()
            .maximumSize(CACHED)
            .expireAfterAccess(REMEMBERED)
            .build();

    Surveyor(Claims claims, List<String> allowed, List<String> reserved, Clock clock) {
        this.claims = claims;
        this.allowed = allowed;
        this.reserved = reserved;
        // Threads of its own, since it may be called from the warehouse's, which must not wait for each other.
        ThreadPoolExecutor readers = new ThreadPoolExecutor(
                READERS,
                READERS,
                5,
                TimeUnit.SECONDS,
                new LinkedBlockingQueue<>(),
                Environment.daemons("serac-survey"));
        readers.allowCoreThreadTimeOut(true);
        this.environment = Environment.system(readers, READERS, notice -> {});
        this.clock = clock;
    }

    static JsonObject readMetadata(Storage storage, String file) {
        return JsonObject.of(Json.parse(Compression.gunzipIfNeeded(storage.read(file), file), file), file);
    }

    Roots rootsOf(Catalog catalog) {
        return roots.computeIfAbsent(
                catalog.name(),
                name -> new Roots(catalog instanceof JdbcCatalog jdbc ? jdbc.warehouse() : null, allowed, reserved));
    }

    Census recent(Catalog catalog) {
        return recent.get(catalog.name(), name -> take(catalog));
    }

    Census now(Catalog catalog) {
        Census census = take(catalog);
        recent.put(catalog.name(), census);
        return census;
    }

    void forgetRecent() {
        recent.invalidateAll();
    }

    /** Of all catalogs in the database. It reads no file. */
    Census take(Catalog catalog) {
        List<Pointer> pointers = new ArrayList<>();
        if (catalog instanceof JdbcCatalog jdbc) {
            for (List<String> row : jdbc.database().query("SELECT metadata_location FROM iceberg_tables")) {
                String file = row.get(0);
                real(file.substring(0, file.lastIndexOf('/') + 1))
                        .ifPresent(folder -> pointers.add(new Pointer(file, folder)));
            }
        }
        return new Census(rootsOf(catalog), pointers, claims.all(), clock.millis());
    }

    /**
     * The folders that tables name in their metadata, which are more than the census has where they were changed past the
     * server. Each metadata file is read once.
     */
    List<Holding> declared(Catalog catalog, Census census) {
        Roots own = rootsOf(catalog);
        return environment
                .map(
                        census.pointers(),
                        pointer -> foldersOf(catalog, pointer).stream()
                                .filter(own::isPrivate)
                                .map(folder -> new Holding(folder, census.ownerAt(pointer.folder())))
                                .toList())
                .flatMap(List::stream)
                .toList();
    }

    private List<Site> foldersOf(Catalog catalog, Pointer pointer) {
        List<Site> folders = foldersByFile.getIfPresent(pointer.file());
        if (folders == null) {
            try {
                folders = TableFolders.of(readMetadata(catalog.storage(), pointer.file())).folders().stream()
                        .flatMap(folder -> real(folder).stream())
                        .toList();
            } catch (CancelledException e) {
                throw e;
            } catch (SeracException unreadable) {
                // One broken table must not stop all the others. It keeps the folders that the census knows.
                return List.of();
            }
            foldersByFile.put(pointer.file(), folders);
        }
        return folders;
    }

    private Optional<Site> real(String folder) {
        return realFolders.get(folder, text -> Site.parse(text).flatMap(Site::real));
    }
}
