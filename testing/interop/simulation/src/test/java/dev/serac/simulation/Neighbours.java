package dev.serac.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.core.internal.catalog.Catalog;
import dev.serac.core.internal.catalog.TableName;
import dev.serac.core.internal.scan.Manifests;
import dev.serac.core.internal.storage.ScratchFolder;
import dev.serac.core.internal.storage.Storage;
import dev.serac.error.NotFoundException;
import dev.serac.format.internal.manifest.ManifestFile;
import dev.serac.format.internal.metadata.Snapshot;
import dev.serac.format.internal.metadata.TableMetadata;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * The others who have files in the table's folder: a twin that is registered from its metadata file, a table that takes its data
 * files, and a user who was there first. It makes up their operations, and judges that none of them loses a file.
 */
final class Neighbours {
    private final Random random;
    private final Catalog catalog;
    private final Storage disk;
    private final TableName twin;
    private final TableName taker;
    private final String folder;
    private final String usersFile;
    private final Map<String, Set<String>> filesByVersion = new HashMap<>();

    Neighbours(Random random, Catalog catalog, Storage disk, TableName table) {
        this.random = random;
        this.catalog = catalog;
        this.disk = disk;
        this.twin = new TableName(table.namespace(), table.name() + "_twin");
        this.taker = new TableName(table.namespace(), table.name() + "_taker");
        this.folder = Disk.ROOT + "/" + table.name();
        this.usersFile = folder + "/table/notes.txt";
        disk.create(usersFile, new byte[1]);
    }

    String locationOfTable() {
        return folder + "/table";
    }

    /** Empty when it is the table's turn. */
    Optional<Operation> next(TableMetadata table) {
        TableName other = random.nextBoolean() ? twin : taker;
        return Optional.ofNullable(
                        switch (random.nextInt(14)) {
                            case 0 -> "CALL system.register_table('" + twin + "', '" + table.fileLocation() + "')";
                            case 1, 2, 3 -> taking(table);
                            case 4 -> "INSERT OVERWRITE " + other + " (k, p, v) VALUES (0, 0, 0)";
                            case 5 -> "CALL system.expire_snapshots('" + other + "', TIMESTAMP '2100-01-01 00:00:00')";
                            case 6 -> "DROP TABLE IF EXISTS " + other + " PURGE";
                            default -> null;
                        })
                .map(Operation::upkeep);
    }

    void deleting(String location) {
        assertThat(location).as("a deleted file").isNotEqualTo(usersFile);
        present()
                .forEach(other -> assertThat(filesOf(other).contains(location))
                        .as("whether the deleted %s is in use by another table", location)
                        .isFalse());
    }

    /** A twin may have been registered from a version whose snapshots had expired. */
    void checkNothingIsMissing() {
        present()
                .forEach(other -> assertThat(filesOf(other).stream().filter(file -> !disk.exists(file)))
                        .as("missing files of another table")
                        .filteredOn(file -> other.location().endsWith("/taker"))
                        .isEmpty());
    }

    void clear() {
        Stream.of(twin, taker)
                .filter(catalog.listTables(twin.namespace())::contains)
                .forEach(catalog::dropTable);
        new ScratchFolder(disk.localPath(folder)).close();
    }

    /** Any snapshot's file, so that an expiry may be deleting it. */
    private String taking(TableMetadata table) {
        List<String> files = filesOf(table).stream()
                .filter(file -> file.endsWith(".parquet") && !file.contains("deletes"))
                .toList();
        return files.isEmpty()
                ? null
                : "CREATE TABLE IF NOT EXISTS " + taker + " (k BIGINT, p INT, v BIGINT) LOCATION '" + folder
                        + "/taker'; CALL system.add_files('" + taker + "', '`parquet`.`"
                        + files.get(random.nextInt(files.size())) + "`')";
    }

    private Stream<TableMetadata> present() {
        return Stream.of(twin, taker).flatMap(name -> catalog.findTable(name).stream());
    }

    private Set<String> filesOf(TableMetadata version) {
        return filesByVersion.computeIfAbsent(version.fileLocation(), file -> {
            Set<String> files = new TreeSet<>(Set.of(file));
            Manifests manifests = new Manifests(version, disk);
            for (Snapshot snapshot : version.snapshots()) {
                files.add(snapshot.manifestList());
                try {
                    for (ManifestFile manifest : manifests.of(snapshot)) {
                        if (files.add(manifest.path())) {
                            manifests
                                    .liveEntries(manifest)
                                    .forEach(entry -> files.add(entry.file().path()));
                        }
                    }
                } catch (NotFoundException missing) {
                    // It is among the files, for checkNothingIsMissing to find.
                }
            }
            return files;
        });
    }
}
