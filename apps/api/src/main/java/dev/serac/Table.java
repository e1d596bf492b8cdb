package dev.serac;

import dev.serac.data.Filter;
import dev.serac.data.Row;
import dev.serac.maintenance.AddFiles;
import dev.serac.maintenance.ComputePartitionStats;
import dev.serac.maintenance.ComputeTableStats;
import dev.serac.maintenance.ConvertEqualityDeletes;
import dev.serac.maintenance.ExpireSnapshots;
import dev.serac.maintenance.RemoveOrphanFiles;
import dev.serac.maintenance.Repair;
import dev.serac.maintenance.RewriteDataFiles;
import dev.serac.maintenance.RewriteManifests;
import dev.serac.maintenance.RewritePositionDeleteFiles;
import dev.serac.maintenance.RewriteTablePath;
import dev.serac.maintenance.Verify;
import dev.serac.schema.PartitionSpec;
import dev.serac.schema.Schema;
import dev.serac.schema.SortOrder;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A handle on a table. It holds no state: each call sees the table as it then is, and each change is one commit. */
public interface Table {
    /** With its catalog and namespace, as SQL spells it. */
    String name();

    Schema schema();

    PartitionSpec partitionSpec();

    SortOrder sortOrder();

    Map<String, String> properties();

    int formatVersion();

    String location();

    /** Oldest first. */
    List<SnapshotInfo> snapshots();

    Optional<SnapshotInfo> currentSnapshot();

    /** The snapshot ids of the branches and tags, by name. */
    Map<String, Long> refs();

    /** A metadata table such as {@code files} or {@code history}. The caller closes it. */
    Result inspect(String metadataTable);

    /** A handle whose scans and changes of rows are on an existing branch. */
    Table onBranch(String branch);

    TableScan scan();

    ChangeScan changes();

    /** Goes through the rows once, without holding them in memory. */
    void append(Iterable<Row> rows);

    /** Replaces the rows that match a filter, which must cover whole files, as one on partitions does. */
    void overwrite(Filter filter, Iterable<Row> rows);

    /** Replaces the partitions that the rows are in. */
    void overwritePartitions(Iterable<Row> rows);

    void delete(Filter filter);

    /** Sets columns, by dotted name, to constants in the rows that match. */
    void update(Filter filter, Map<String, ? extends @Nullable Object> values);

    /** The id must be the same after a restart, and differ between the writers of a table. */
    UpsertWriter upsertWriter(String writerId);

    /** On this handle's branch. */
    RewriteDataFiles rewriteDataFiles();

    RewritePositionDeleteFiles rewritePositionDeleteFiles();

    ConvertEqualityDeletes convertEqualityDeletes();

    RewriteManifests rewriteManifests();

    ExpireSnapshots expireSnapshots();

    RemoveOrphanFiles removeOrphanFiles();

    /**
     * Appends files where they lie.
     *
     * @param format {@code parquet}, {@code orc} or {@code avro}
     * @param source a Hive-style folder, or one file
     */
    AddFiles addFiles(String format, String source);

    /**
     * Prepares a copy that another tool makes.
     *
     * @param sourcePrefix a folder that holds all of the table's files
     */
    RewriteTablePath rewriteTablePath(String sourcePrefix, String targetPrefix);

    ComputeTableStats computeTableStats();

    ComputePartitionStats computePartitionStats();

    /** Every snapshot, or on a handle for a branch only that branch's. */
    Verify verify();

    /** On this handle's branch. */
    Repair repair();

    /** Nothing happens until its {@code commit}. */
    Alteration alter();
}
