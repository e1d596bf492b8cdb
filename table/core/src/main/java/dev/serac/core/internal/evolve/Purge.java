package dev.serac.core.internal.evolve;

import dev.serac.core.internal.Environment;
import dev.serac.core.internal.catalog.Catalog;
import dev.serac.core.internal.catalog.CatalogService;
import dev.serac.core.internal.catalog.TableName;
import dev.serac.core.internal.owner.FileOwnership;
import dev.serac.core.internal.owner.FolderLease;
import dev.serac.core.internal.owner.FolderSet;
import dev.serac.core.internal.owner.ReachedFiles;
import dev.serac.core.internal.storage.Aliases;
import dev.serac.core.internal.storage.Cleanup;
import dev.serac.core.internal.storage.HashedTextSet;
import dev.serac.core.internal.storage.Location;
import dev.serac.error.InvalidInputException;
import dev.serac.format.internal.manifest.ManifestFile;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metadata.TableProperties;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Drops a table together with the files that it reaches and no other table does. */
public final class Purge {
    private Purge() {}

    /** Says whether no file had to stay for another table. */
    public static boolean dropWithFiles(Catalog catalog, TableName name, TableMetadata table, Environment environment) {
        // The access that a server gives to a table's files may end with the table.
        return (catalog instanceof CatalogService service
                        && table.get(TableProperties.GC_ENABLED)
                        && service.purge(name))
                || dropWithFiles(catalog, name, table, environment, () -> catalog.dropTable(name));
    }

    /** @param drop removes the name */
    public static boolean dropWithFiles(
            Catalog catalog, TableName name, TableMetadata table, Environment environment, Runnable drop) {
        if (!table.get(TableProperties.GC_ENABLED)) {
            throw new InvalidInputException("The table " + name
                    + " has gc.enabled set to false, since other tables may use its files. Drop it without PURGE.");
        }
        ReachedFiles reached = new ReachedFiles(table, catalog.storage(), environment);
        Map<String, ManifestFile> manifests = reached.manifestsOf(table.snapshots());
        Consumer<Consumer<List<String>>> forEachPart = action -> {
            reached.filesIn(manifests.values(), entry -> true).forEach(action);
            action.accept(List.copyOf(manifests.keySet()));
            action.accept(ReachedFiles.namedBy(table).toList());
        };
        FolderSet folders = new FolderSet();
        forEachPart.accept(files -> files.forEach(folders::addFile));
        FileOwnership ownership = new FileOwnership(catalog.directory(), name, table, environment);
        try (FolderLease lease = ownership.leaseForDeleting(folders.toList())) {
            // The name goes first: a table that is still listed must never lack files.
            drop.run();
            Aliases aliases = new Aliases();
            HashedTextSet shared = new HashedTextSet();
            if (!ownership.findShared(
                    folders.toList(),
                    null,
                    files -> files.stream()
                            .flatMap(file -> namesOf(file, aliases))
                            .forEach(shared::add))) {
                return false;
            }
            AtomicBoolean all = new AtomicBoolean(true);
            Predicate<String> foreign = ownership.foreignFiles();
            forEachPart.accept(files -> {
                List<String> own = files.stream()
                        .filter(foreign.negate())
                        .filter(file ->
                                shared.isEmpty() || namesOf(file, aliases).noneMatch(shared::contains))
                        .toList();
                all.compareAndSet(true, own.size() == files.size());
                lease.requireHeld();
                Cleanup.discard(catalog.storage(), environment, own);
            });
            return all.get();
        }
    }

    /** Another mount or another case may lead to the same local file. */
    private static Stream<String> namesOf(String file, Aliases aliases) {
        Location resolved = aliases.resolve(file);
        String name = Location.fileName(resolved.path()).toLowerCase(Locale.ROOT);
        return Stream.concat(
                Stream.of(resolved.toString()), Aliases.localIdentity(file).map(identity -> identity + name).stream());
    }
}
