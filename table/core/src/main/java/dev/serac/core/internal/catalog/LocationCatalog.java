package dev.serac.core.internal.catalog;

import dev.serac.core.internal.Environment;
import dev.serac.core.internal.storage.Location;
import dev.serac.core.internal.storage.Storage;
import dev.serac.core.internal.storage.TableLocations;
import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import dev.serac.error.StorageException;
import dev.serac.format.internal.metadata.Commit;
import dev.serac.format.internal.metadata.MetadataReader;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metadata.ViewMetadata;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.BiConsumer;

/** Tables that no catalog names. A table's name is its folder or a metadata file, and it can only be read. */
public record LocationCatalog(@Override Storage storage, Environment environment) implements Catalog {
    public static final String NAME = "iceberg";

    /** Whether a name starts with {@code iceberg} and a location. */
    public static boolean isMeantBy(List<String> parts) {
        return parts.size() >= 2
                && parts.get(0).equalsIgnoreCase(NAME)
                && (parts.get(1).contains("/")
                        || parts.get(1).contains("\\")
                        || MetadataFiles.isMetadataFile(parts.get(1)));
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public Optional<TableMetadata> findTable(TableName name) {
        if (!name.namespace().isEmpty()) {
            return Optional.empty();
        }
        String file = metadataFileOf(name.name(), List.of(), this::noteLag);
        TableMetadata table = MetadataReader.read(storage.read(file), file);
        Location own = Location.parse(new TableLocations(table).metadataFile(Location.fileName(file)));
        if (!own.path().equals(Location.parse(file).path())) {
            environment
                    .notices()
                    .accept("The metadata says that the table is at " + table.location()
                            + ", and its files are read from there. If it was moved, use copy_table.");
        }
        return Optional.of(table);
    }

    /**
     * A hint is not enough here. It stays behind when a table moves into a catalog, and the later commits would be lost.
     *
     * @param passedOver files of the folder that are not to be taken
     */
    public String metadataFileToRegister(String location, List<String> passedOver) {
        return metadataFileOf(location, passedOver, (files, hinted) -> {
            Optional<String> lag = files.lagOf(hinted, passedOver);
            if (lag.isPresent()) {
                throw new InvalidInputException(lag.get());
            }
        });
    }

    private void noteLag(MetadataFiles files, String hinted) {
        try {
            files.lagOf(hinted, List.of()).ifPresent(environment.notices());
        } catch (StorageException mayNotList) {
            environment
                    .notices()
                    .accept("Following the version hint to " + Location.fileName(hinted)
                            + ", without knowing if it is the latest. " + mayNotList.getMessage());
        }
    }

    /** The metadata file that a user's location means. */
    private String metadataFileOf(
            String location, List<String> passedOver, BiConsumer<MetadataFiles, String> checkHint) {
        if (MetadataFiles.isMetadataFile(Location.fromUser(location))) {
            return Location.fromUser(location);
        }
        MetadataFiles files = filesOf(location);
        Optional<String> hinted = files.hinted().filter(file -> !passedOver.contains(file));
        hinted.ifPresent(file -> checkHint.accept(files, file));
        return hinted.orElseGet(() -> files.highest(passedOver));
    }

    private MetadataFiles filesOf(String location) {
        String folder = Location.fromUser(location);
        return new MetadataFiles(
                storage,
                Location.fileName(folder).equals("metadata") ? folder : Location.child(folder, "metadata"),
                environment);
    }

    @Override
    public void requireWritable() {
        throw readOnly();
    }

    @Override
    public List<List<String>> listNamespaces(List<String> parent) {
        return List.of();
    }

    @Override
    public boolean namespaceExists(List<String> namespace) {
        return false;
    }

    @Override
    public Map<String, String> namespaceProperties(List<String> namespace) {
        return Map.of();
    }

    @Override
    public List<TableName> listTables(List<String> namespace) {
        return List.of();
    }

    @Override
    public List<TableName> listViews(List<String> namespace) {
        return List.of();
    }

    @Override
    public Optional<ViewMetadata> findView(TableName name) {
        return Optional.empty();
    }

    @Override
    public void createNamespace(List<String> namespace, Map<String, String> properties) {
        throw readOnly();
    }

    @Override
    public void updateNamespace(List<String> namespace, Map<String, String> set, Set<String> unset) {
        throw readOnly();
    }

    @Override
    public void dropNamespace(List<String> namespace) {
        throw readOnly();
    }

    @Override
    public String newLocation(TableName name, UUID id) {
        throw readOnly();
    }

    @Override
    public Map<TableName, TableMetadata> commit(Map<TableName, Commit> commits) {
        throw readOnly();
    }

    @Override
    public TableMetadata registerTable(TableName name, String metadataFile) {
        throw readOnly();
    }

    @Override
    public void dropTable(TableName name) {
        throw readOnly();
    }

    @Override
    public void renameTable(TableName from, TableName to) {
        throw readOnly();
    }

    @Override
    public void saveView(
            TableName name, ViewMetadata.Definition definition, Map<String, String> properties, boolean replace) {
        throw readOnly();
    }

    @Override
    public void updateViewProperties(TableName name, Map<String, String> set, Set<String> unset) {
        throw readOnly();
    }

    @Override
    public void dropView(TableName name) {
        throw readOnly();
    }

    @Override
    public void renameView(TableName from, TableName to) {
        throw readOnly();
    }

    private static InvalidInputException readOnly() {
        return new InvalidInputException(
                ErrorCode.READ_ONLY,
                "A table that is named by its location is read-only, since no catalog guards its commits. To change it, give it a name with register_table.");
    }
}
