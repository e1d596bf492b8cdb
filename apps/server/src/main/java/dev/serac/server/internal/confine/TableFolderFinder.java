package dev.serac.server.internal.confine;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.serac.catalog.jdbc.internal.JdbcCatalog;
import dev.serac.core.internal.Environment;
import dev.serac.core.internal.catalog.Catalog;
import dev.serac.core.internal.catalog.FolderUsage;
import dev.serac.core.internal.catalog.TableDirectory;
import dev.serac.core.internal.owner.FolderUsageFinder;
import dev.serac.server.internal.confine.FolderOwners.Holding;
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
final class TableFolderFinder {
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
    private final Cache<String, FolderOwners> recent =
            Caffeine.newBuilder().expireAfterWrite(RECENT).build();
    private final Cache<String, Optional<CanonicalPath>> realFolders = Caffeine.newBuilder()
            .maximumSize(CACHED)
            .expireAfterWrite(REMEMBERED)
            .build();

    TableFolderFinder(Claims claims, List<String> allowed, List<String> reserved, Clock clock) {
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

    Roots rootsOf(Catalog catalog) {
        return roots.computeIfAbsent(
                catalog.name(),
                name -> new Roots(catalog instanceof JdbcCatalog jdbc ? jdbc.warehouse() : null, allowed, reserved));
    }

    FolderOwners recent(Catalog catalog) {
        return recent.get(catalog.name(), name -> take(catalog));
    }

    FolderOwners now(Catalog catalog) {
        FolderOwners folderOwners = take(catalog);
        recent.put(catalog.name(), folderOwners);
        return folderOwners;
    }

    void forgetRecent() {
        recent.invalidateAll();
    }

    /** Of all catalogs in the database. It reads no file. */
    FolderOwners take(Catalog catalog) {
        List<CanonicalPath> pointers = new ArrayList<>();
        if (catalog instanceof JdbcCatalog jdbc) {
            jdbc.database()
                    .query("SELECT metadata_location FROM iceberg_tables")
                    .forEach(row -> folderOf(row.get(0)).ifPresent(pointers::add));
        }
        return new FolderOwners(rootsOf(catalog), pointers, claims.all(), clock.millis());
    }

    /**
     * The folders that tables name in their metadata, which are more than is recorded where they were changed past the
     * server. One broken table must not stop all the others: it keeps the folders that are known.
     */
    List<Holding> declared(Catalog catalog, FolderOwners folderOwners) {
        if (!(catalog instanceof JdbcCatalog)) {
            return List.of();
        }
        Roots own = rootsOf(catalog);
        TableDirectory directory = catalog.directory();
        List<Holding> holdings = new ArrayList<>();
        for (FolderUsageFinder.Found table :
                new FolderUsageFinder(directory, environment).find(directory.tables(), any -> false)) {
            FolderUsage usage = table.usage();
            if (usage != null) {
                folderOf(usage.metadataFile())
                        .map(folderOwners::ownerAt)
                        .ifPresent(owner -> usage.declared().folders().stream()
                                .flatMap(folder -> real(folder).stream())
                                .filter(own::isPrivate)
                                .forEach(folder -> holdings.add(new Holding(folder, owner))));
            }
        }
        return holdings;
    }

    private Optional<CanonicalPath> folderOf(String file) {
        return real(file.substring(0, file.lastIndexOf('/') + 1));
    }

    private Optional<CanonicalPath> real(String folder) {
        return realFolders.get(folder, text -> CanonicalPath.parse(text).flatMap(CanonicalPath::real));
    }
}
