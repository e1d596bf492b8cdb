package dev.serac.format.internal.metadata;

import org.jspecify.annotations.Nullable;

/** What must still hold when a commit lands: the requirements of the REST spec. */
public sealed interface Requirement {
    /** @param current null when the table does not exist */
    boolean holds(@Nullable TableMetadata current);

    /** The table does not exist yet. */
    record Create() implements Requirement {
        @Override
        public boolean holds(@Nullable TableMetadata current) {
            return current == null;
        }
    }

    /** It is still the same table. */
    record TableUuid(String uuid) implements Requirement {
        @Override
        public boolean holds(@Nullable TableMetadata current) {
            return current != null && uuid.equalsIgnoreCase(current.uuid());
        }
    }

    /** A branch or tag has this snapshot or, for null, does not exist. */
    record RefSnapshot(String ref, @Nullable Long snapshotId) implements Requirement {
        public static RefSnapshot of(TableMetadata base, String ref) {
            return new RefSnapshot(ref, base.head(ref).map(Snapshot::id).orElse(null));
        }

        @Override
        public boolean holds(@Nullable TableMetadata current) {
            return current != null && equals(of(current, ref));
        }
    }

    /** One of the table's ids is unchanged. */
    record IdUnchanged(Id which, int value) implements Requirement {
        public static IdUnchanged of(TableMetadata base, Id which) {
            return new IdUnchanged(which, which.in(base));
        }

        @Override
        public boolean holds(@Nullable TableMetadata current) {
            return current != null && which.in(current) == value;
        }
    }

    /** The ids that a commit can depend on. */
    enum Id {
        LAST_COLUMN,
        CURRENT_SCHEMA,
        LAST_PARTITION_FIELD,
        DEFAULT_SPEC,
        DEFAULT_SORT_ORDER;

        int in(TableMetadata metadata) {
            return switch (this) {
                case LAST_COLUMN -> metadata.lastColumnId();
                case CURRENT_SCHEMA -> metadata.schema().id();
                case LAST_PARTITION_FIELD -> metadata.lastPartitionId();
                case DEFAULT_SPEC -> metadata.spec().id();
                case DEFAULT_SORT_ORDER -> metadata.sortOrder().id();
            };
        }
    }
}
