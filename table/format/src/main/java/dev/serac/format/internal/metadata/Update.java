package dev.serac.format.internal.metadata;

import dev.serac.schema.PartitionSpec;
import dev.serac.schema.Schema;
import dev.serac.schema.SortOrder;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One step of a commit: the table updates of the REST spec. The id of an added schema, spec or order is a proposal, and binding
 * only when the commit names it elsewhere.
 */
public sealed interface Update {
    /** In place of an id: the schema, spec, order or view version that this commit added last. */
    int LAST_ADDED = -1;

    /** The id of an added schema, spec, partition field or order that is left to the catalog. */
    int UNASSIGNED = -1;

    void applyTo(MetadataEditor editor);

    /** Gives the table its identity. */
    record AssignUuid(String uuid) implements Update {
        @Override
        public void applyTo(MetadataEditor editor) {
            editor.assignUuid(uuid);
        }
    }

    /** Raises the format version. */
    record UpgradeFormatVersion(int version) implements Update {
        @Override
        public void applyTo(MetadataEditor editor) {
            editor.upgrade(version);
        }
    }

    /** Adds a schema without making it current. */
    record AddSchema(Schema schema) implements Update {
        @Override
        public void applyTo(MetadataEditor editor) {
            editor.addSchema(schema);
        }
    }

    /** Chooses the current schema. */
    record SetCurrentSchema(int schemaId) implements Update {
        @Override
        public void applyTo(MetadataEditor editor) {
            editor.setCurrentSchema(schemaId);
        }
    }

    /** Forgets schemas other than the current one. */
    record RemoveSchemas(Set<Integer> schemaIds) implements Update {
        @Override
        public void applyTo(MetadataEditor editor) {
            editor.removeSchemas(schemaIds);
        }
    }

    /** Adds a partition spec without making it the default. */
    record AddSpec(PartitionSpec spec) implements Update {
        @Override
        public void applyTo(MetadataEditor editor) {
            editor.addSpec(spec);
        }
    }

    /** Chooses the spec of new files. */
    record SetDefaultSpec(int specId) implements Update {
        @Override
        public void applyTo(MetadataEditor editor) {
            editor.setDefaultSpec(specId);
        }
    }

    /** Forgets specs other than the default. */
    record RemoveSpecs(Set<Integer> specIds) implements Update {
        @Override
        public void applyTo(MetadataEditor editor) {
            editor.removeSpecs(specIds);
        }
    }

    /** Adds a sort order without making it the default. */
    record AddSortOrder(SortOrder order) implements Update {
        @Override
        public void applyTo(MetadataEditor editor) {
            editor.addSortOrder(order);
        }
    }

    /** Chooses the order of new files. */
    record SetDefaultSortOrder(int orderId) implements Update {
        @Override
        public void applyTo(MetadataEditor editor) {
            editor.setDefaultSortOrder(orderId);
        }
    }

    /** Adds a snapshot without putting it on a branch. */
    record AddSnapshot(Snapshot snapshot) implements Update {
        @Override
        public void applyTo(MetadataEditor editor) {
            editor.addSnapshot(snapshot);
        }
    }

    /** Forgets snapshots, with their statistics. The same commit must remove or move any reference to them. */
    record RemoveSnapshots(Set<Long> snapshotIds) implements Update {
        @Override
        public void applyTo(MetadataEditor editor) {
            editor.removeSnapshots(snapshotIds);
        }
    }

    /** Creates or moves a branch or tag. */
    record SetRef(String name, SnapshotRef ref) implements Update {
        @Override
        public void applyTo(MetadataEditor editor) {
            editor.setRef(name, ref);
        }
    }

    /** Removes a branch or tag. */
    record RemoveRef(String name) implements Update {
        @Override
        public void applyTo(MetadataEditor editor) {
            editor.removeRef(name);
        }
    }

    /** Moves the place of new files. */
    record SetLocation(String location) implements Update {
        @Override
        public void applyTo(MetadataEditor editor) {
            editor.setLocation(location);
        }
    }

    /** Adds or changes properties. */
    record SetProperties(Map<String, String> properties) implements Update {
        @Override
        public void applyTo(MetadataEditor editor) {
            editor.setProperties(properties);
        }
    }

    /** Removes properties. */
    record RemoveProperties(Set<String> names) implements Update {
        @Override
        public void applyTo(MetadataEditor editor) {
            editor.removeProperties(names);
        }
    }

    /** Sets a snapshot's table statistics or, for null, removes them. */
    record SetStatistics(long snapshotId, @Nullable StatisticsFile file) implements Update {
        @Override
        public void applyTo(MetadataEditor editor) {
            editor.setStatistics(snapshotId, file);
        }
    }

    /** Sets a snapshot's partition statistics or, for null, removes them. */
    record SetPartitionStatistics(long snapshotId, @Nullable StatisticsFile file) implements Update {
        @Override
        public void applyTo(MetadataEditor editor) {
            editor.setPartitionStatistics(snapshotId, file);
        }
    }

    /** Adds an encryption key, which Serac keeps for other engines. */
    record AddEncryptionKey(EncryptionKey key) implements Update {
        @Override
        public void applyTo(MetadataEditor editor) {
            editor.addEncryptionKey(key);
        }
    }

    /** Removes an encryption key. */
    record RemoveEncryptionKey(String keyId) implements Update {
        @Override
        public void applyTo(MetadataEditor editor) {
            editor.removeEncryptionKey(keyId);
        }
    }
}
