package dev.serac;

import dev.serac.maintenance.CopyTable;
import dev.serac.maintenance.SnapshotTable;
import dev.serac.schema.Schema;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What both {@link Serac} and a {@link Session} offer: SQL, and tables by name. */
public interface TableCatalog {
    /** Runs statements with semicolons between, up to the first that fails, and gives the last one's result. The caller closes it. */
    Result sql(String script);

    /** Runs statements, and discards their rows. */
    void execute(String script);

    /**
     * Runs one statement, with a value for each {@code ?} in it. A value is never read as SQL, and prunes files as a literal
     * does. The caller closes the result.
     *
     * @param parameters values as a {@link dev.serac.data.Row} holds them; {@code x IN ?} takes a list
     */
    Result sql(String statement, @Nullable Object... parameters);

    /** Runs one statement with {@linkplain #sql(String, Object...) parameters}, and discards its rows. */
    void execute(String statement, @Nullable Object... parameters);

    /** Throws {@link dev.serac.error.NotFoundException} when there is none. */
    Table table(String name);

    /**
     * A read-only table that no catalog names. Its files are reached with the current catalog's storage properties.
     *
     * @param location a metadata file, or a table's folder, whose current version is then found anew for each scan
     */
    Table tableAt(String location);

    boolean tableExists(String name);

    /** Nothing happens until the definition's {@code create} or {@code createOrReplace}. */
    NewTable newTable(String name, Schema schema);

    /** Makes a table of an existing metadata file, or of the newest one in a table's folder. */
    Table registerTable(String name, String metadataFile);

    /**
     * A new table over files where they lie.
     *
     * @param format {@code parquet}, {@code orc} or {@code avro}
     * @param source a Hive-style folder, or one file
     */
    SnapshotTable snapshotTable(String format, String source, String newName);

    CopyTable copyTable(String name, String newName);

    /**
     * Copies a table that no catalog names.
     *
     * @param location a table's folder or metadata file, which may have been moved since it was written
     */
    CopyTable copyTableFrom(String location, String newName);

    void renameTable(String name, String newName);

    /** With {@code purge}, its files are deleted too. */
    void dropTable(String name, boolean purge);

    List<String> listTables(String namespace);

    void createNamespace(String namespace);

    /** Refuses a namespace that is not empty. */
    void dropNamespace(String namespace);

    /** The top-level namespaces of the current catalog. */
    List<String> listNamespaces();

    /** Creates or replaces a view. It is queried through {@link #sql}. */
    void saveView(String name, String query);

    void renameView(String name, String newName);

    void dropView(String name);

    List<String> listViews(String namespace);
}
