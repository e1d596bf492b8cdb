package dev.serac.verify.internal;

import dev.serac.core.internal.Environment;
import dev.serac.core.internal.catalog.Catalog;
import dev.serac.core.internal.catalog.LocationCatalog;
import dev.serac.core.internal.catalog.MetadataFiles;
import dev.serac.core.internal.catalog.TableName;
import dev.serac.core.internal.storage.Location;
import dev.serac.core.internal.storage.Storage;
import dev.serac.error.AlreadyExistsException;
import dev.serac.error.DamagedFileException;
import dev.serac.error.ErrorCode;
import dev.serac.error.NotFoundException;
import dev.serac.error.UnsupportedFeatureException;
import dev.serac.format.internal.metadata.MetadataReader;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.maintenance.Repair;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * Gives a table its catalog entry again, from its folder or a metadata file.
 *
 * @param passedOver newer metadata files that cannot be read
 * @param replaces whether the name has an entry, whose metadata cannot be read
 */
public record TableRegistration(
        Catalog catalog, TableName name, String metadataFile, List<String> passedOver, boolean replaces) {
    private static final int MOST_PASSED_OVER = 10;

    /** @param others the catalog's tables; one that is this table already is refused, since two entries would delete each other's files */
    public static TableRegistration plan(
            Catalog catalog, TableName name, String location, Environment environment, List<TableName> others) {
        Storage storage = catalog.storage();
        boolean replaces = false;
        try {
            if (catalog.findTable(name).isPresent()) {
                throw new AlreadyExistsException(
                        ErrorCode.TABLE_OR_VIEW_ALREADY_EXISTS,
                        "The table " + name + " exists already. Choose another name, or drop it first, without PURGE.");
            }
        } catch (DamagedFileException | NotFoundException unreadable) {
            replaces = true;
        }
        List<String> passedOver = new ArrayList<>();
        while (true) {
            String file = new LocationCatalog(storage, environment).metadataFileToRegister(location, passedOver);
            try {
                TableMetadata table = MetadataReader.read(storage.read(file), file);
                others.stream()
                        .filter(other -> !other.equals(name) && isSame(catalog, other, table, file))
                        .findFirst()
                        .ifPresent(other -> {
                            throw new AlreadyExistsException("That table is in the catalog already, as " + other + ".");
                        });
                return new TableRegistration(catalog, name, file, List.copyOf(passedOver), replaces);
            } catch (DamagedFileException damaged) {
                if (MetadataFiles.isMetadataFile(location) || passedOver.size() == MOST_PASSED_OVER) {
                    throw damaged;
                }
                passedOver.add(file);
            }
        }
    }

    public List<Repair.Step> steps() {
        List<Repair.Step> steps = new ArrayList<>();
        passedOver.forEach(file -> steps.add(new Repair.Step(
                "pass-over",
                "Pass over " + file + ", which cannot be read. If it was committed, that commit is lost.",
                0)));
        if (replaces) {
            steps.add(new Repair.Step(
                    "drop-entry", "Drop the catalog's entry for " + name + ", whose metadata file cannot be read.", 0));
        }
        steps.add(new Repair.Step("register", "Register " + metadataFile + " as " + name + ".", 0));
        return steps;
    }

    public void commit() {
        catalog.requireWritable();
        if (replaces) {
            try {
                catalog.findTable(name).ifPresent(table -> {
                    throw new AlreadyExistsException(
                            "The table " + name + " can be read again, and was left as it is.");
                });
            } catch (DamagedFileException | NotFoundException stillUnreadable) {
                catalog.dropTable(name);
            }
        }
        catalog.registerTable(name, metadataFile);
    }

    private static boolean isSame(Catalog catalog, TableName other, TableMetadata table, String file) {
        try {
            return catalog.findTable(other)
                    .filter(known -> Objects.equals(known.uuid(), table.uuid())
                            && known.location().equals(table.location()))
                    .isPresent();
        } catch (DamagedFileException | NotFoundException | UnsupportedFeatureException unreadable) {
            // The error names that entry's metadata file.
            String path = Location.parse(file).path();
            return String.valueOf(unreadable.getMessage()).contains(path.substring(0, path.lastIndexOf('/') + 1));
        }
    }
}
