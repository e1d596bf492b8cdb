package dev.serac.catalog.jdbc.internal;

import static java.util.Objects.requireNonNull;

import dev.serac.core.internal.Environment;
import dev.serac.core.internal.catalog.FolderUsage;
import dev.serac.core.internal.catalog.TableDirectory;
import dev.serac.core.internal.catalog.TableName;
import dev.serac.core.internal.storage.Location;
import dev.serac.core.internal.storage.Storage;
import dev.serac.core.internal.storage.TableFolders;
import dev.serac.error.CommitUnknownException;
import dev.serac.error.InvalidInputException;
import dev.serac.error.StorageException;
import dev.serac.format.internal.json.Json;
import dev.serac.format.internal.json.JsonObject;
import dev.serac.format.internal.metadata.MetadataReader;
import dev.serac.format.internal.metadata.TableMetadata;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * The tables of all the catalogs in a database. What is known of their folders lies in three tables of Serac's own, which are made
 * when first needed. A user who may not write those does without them.
 *
 * @param catalog the {@code catalog_name} of the catalog that asks
 */
record DatabaseTables(
        CatalogDatabase database,
        String catalog,
        WarehouseStorage storage,
        Function<TableMetadata, Storage> storages,
        Environment environment)
        implements TableDirectory {
    private static final String FOLDER_USAGE = "serac_folder_usage";
    private static final String ARRIVALS = "serac_arrivals";
    private static final String LEASES = "serac_leases";
    private static final Map<String, String> COLUMNS = Map.of(
            FOLDER_USAGE,
            "table_key TEXT NOT NULL PRIMARY KEY, table_uuid TEXT, usage TEXT NOT NULL",
            ARRIVALS,
            "table_uuid TEXT NOT NULL, folder TEXT NOT NULL, since_ms BIGINT NOT NULL, PRIMARY KEY (table_uuid, folder)",
            LEASES,
            "id TEXT NOT NULL PRIMARY KEY, kind TEXT NOT NULL, table_name TEXT NOT NULL, folders TEXT NOT NULL,"
                    + " until_ms BIGINT NOT NULL");
    private static final String INSUFFICIENT_PRIVILEGE = "42501";
    /** The lengths keep names with dots apart. */
    private static final String KEY =
            "length(catalog_name) || ' ' || length(table_name) || ' ' || catalog_name || '.' || table_namespace || '.' || table_name";
    /** With more, the query would be slower than reading the folder's tables. */
    private static final int MOST_FILE_NAMES = 100;

    @Override
    public List<Entry> tables() {
        Map<String, FolderUsage> known = new HashMap<>();
        select(FOLDER_USAGE, "table_key, usage", "").forEach(row -> known.put(row.get(0), usageIn(row.get(1))));
        return entries("", List.of(), known);
    }

    @Override
    public List<Entry> tablesLike(TableMetadata table, Collection<String> metadataFiles) {
        List<String> values = new ArrayList<>();
        // The last two folders, since a twin may spell the others differently. A wildcard in them only finds more.
        String folder = TableFolders.of(table).metadataFolder();
        values.add("%" + folder.substring(Math.max(0, folder.lastIndexOf('/', folder.lastIndexOf('/') - 1))) + "/%");
        metadataFiles.forEach(file -> values.add("%/" + Location.fileName(file)));
        if (values.size() > MOST_FILE_NAMES) {
            return tables();
        }
        values.replaceAll(pattern -> pattern.replace('\\', '_'));
        StringBuilder condition = new StringBuilder("metadata_location LIKE ?")
                .append(" OR metadata_location LIKE ?".repeat(values.size() - 1));
        for (List<String> row :
                select(FOLDER_USAGE, "table_key", " WHERE table_uuid = ?", String.valueOf(table.uuid()))) {
            condition.append(" OR " + KEY + " = ?");
            values.add(row.get(0));
        }
        return entries(" AND (" + condition + ")", values, Map.of());
    }

    @Override
    public Optional<TableMetadata> read(Entry entry) {
        return Optional.ofNullable(entry.metadataFile()).map(file -> MetadataReader.read(storage.read(file), file));
    }

    @Override
    public Storage storageOf(TableMetadata table) {
        return storages.apply(table);
    }

    @Override
    public TableDirectory readingThrough(Function<TableMetadata, Storage> others) {
        return new DatabaseTables(database, catalog, storage, others, environment);
    }

    @Override
    public void remember(Map<String, FolderUsage> usages) {
        writeIfPossible(FOLDER_USAGE, () -> {
            database.update(
                    "DELETE FROM serac_folder_usage WHERE table_key NOT IN (SELECT " + KEY + " FROM iceberg_tables)");
            usages.forEach((key, usage) -> database.update(
                    "INSERT INTO serac_folder_usage VALUES (?, ?, ?) ON CONFLICT (table_key)"
                            + " DO UPDATE SET table_uuid = excluded.table_uuid, usage = excluded.usage",
                    key,
                    String.valueOf(usage.uuid()),
                    textOf(usage)));
        });
    }

    @Override
    public boolean isForeign(String folder) {
        return storage.refusal(folder).isPresent();
    }

    @Override
    public void requireOwn(String folder) {
        storage.check("delete files in", folder, folder);
    }

    @Override
    public List<FolderUse> folderUses() {
        return select(ARRIVALS, "table_uuid, folder, since_ms", "").stream()
                .map(row -> new FolderUse(row.get(0), row.get(1), Long.parseLong(row.get(2))))
                .toList();
    }

    @Override
    public void note(FolderUse use) {
        writeIfPossible(
                ARRIVALS,
                () -> database.update(
                        "INSERT INTO serac_arrivals VALUES (?, ?, ?) ON CONFLICT (table_uuid, folder)"
                                + " DO UPDATE SET since_ms = excluded.since_ms",
                        use.uuid(),
                        use.folder(),
                        use.sinceMs()));
    }

    @Override
    public List<Lease> leases() {
        return select(LEASES, "id, kind, table_name, folders, until_ms", "").stream()
                .map(row -> new Lease(
                        row.get(0),
                        row.get(1).equals("delete"),
                        row.get(2),
                        JsonObject.of(Json.parse(row.get(3), LEASES), LEASES).strings("folders"),
                        Long.parseLong(row.get(4))))
                .toList();
    }

    @Override
    public void addLease(Lease lease, Consumer<List<Lease>> check) {
        if (lease.deletes()) {
            // A table that has yet to be relocated needs files here which it names in the old place.
            database.home().ifPresent(DatabaseLocation::requireNoOrigin);
        }
        write(LEASES, () -> {
            database.update("DELETE FROM serac_leases WHERE until_ms <= ?", environment.nowMs());
            check.accept(leases());
            database.update(
                    "INSERT INTO serac_leases VALUES (?, ?, ?, ?, ?)",
                    lease.id(),
                    lease.deletes() ? "delete" : "take",
                    lease.table(),
                    Json.write(Json.object("folders", lease.folders())),
                    lease.untilMs());
        });
    }

    @Override
    public boolean renewLease(Lease lease) {
        return unlessDenied(
                true,
                () -> !database.hasTable(LEASES)
                        || database.update(
                                        "UPDATE serac_leases SET until_ms = ? WHERE id = ?",
                                        lease.untilMs(),
                                        lease.id())
                                > 0);
    }

    @Override
    public void removeLease(Lease lease) {
        write(LEASES, () -> database.update("DELETE FROM serac_leases WHERE id = ?", lease.id()));
    }

    private List<Entry> entries(String condition, List<String> values, Map<String, FolderUsage> known) {
        return database
                .query(
                        "SELECT " + KEY + ", catalog_name, table_namespace, table_name, metadata_location"
                                + " FROM iceberg_tables WHERE metadata_location IS NOT NULL"
                                + (database.hasTypes() ? " AND COALESCE(iceberg_type, 'TABLE') = 'TABLE'" : "")
                                + condition + " ORDER BY 2, 3, 4",
                        values.toArray())
                .stream()
                .map(row -> {
                    boolean own = row.get(1).equals(catalog);
                    TableName name = new TableName(List.of(row.get(2).split("\\.", -1)), row.get(3));
                    return new Entry(
                            row.get(0),
                            (own ? "" : row.get(1) + ".") + name,
                            own ? name : null,
                            row.get(4),
                            known.get(row.get(0)));
                })
                .toList();
    }

    private List<List<String>> select(String table, String columns, String condition, Object... values) {
        return unlessDenied(
                List.of(),
                () -> database.hasTable(table)
                        ? database.query("SELECT " + columns + " FROM " + table + condition, values)
                        : List.of());
    }

    private void write(String table, Runnable work) {
        unlessDenied(false, () -> {
            database.ensureTable(table, requireNonNull(COLUMNS.get(table)));
            database.transaction(work);
            return true;
        });
    }

    private void writeIfPossible(String table, Runnable work) {
        try {
            write(table, work);
        } catch (InvalidInputException | StorageException | CommitUnknownException readOnlyOrBusy) {
            // The tables' metadata tells it again.
        }
    }

    private static <T> T unlessDenied(T otherwise, Supplier<T> work) {
        try {
            return work.get();
        } catch (StorageException e) {
            if (e.getCause() instanceof SQLException cause && INSUFFICIENT_PRIVILEGE.equals(cause.getSQLState())) {
                return otherwise;
            }
            throw e;
        }
    }

    private static String textOf(FolderUsage usage) {
        return Json.write(Json.object(
                "metadata-file", usage.metadataFile(),
                "uuid", usage.uuid(),
                "location", usage.declared().location(),
                "properties", usage.declared().paths(),
                "others", usage.others(),
                "takes-files", usage.takesFiles(),
                "examined-snapshot", usage.examinedSnapshot(),
                "complete", usage.complete()));
    }

    private static FolderUsage usageIn(String text) {
        JsonObject json = JsonObject.of(Json.parse(text, FOLDER_USAGE), FOLDER_USAGE);
        return new FolderUsage(
                json.string("metadata-file"),
                json.optionalString("uuid"),
                TableFolders.of(json),
                json.strings("others"),
                json.bool("takes-files"),
                json.optionalLong("examined-snapshot"),
                json.bool("complete"));
    }
}
