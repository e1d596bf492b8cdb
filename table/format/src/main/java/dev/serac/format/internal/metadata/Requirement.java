package dev.serac.format.internal.metadata;

import org.jspecify.annotations.Nullable;

/** What must still hold when a commit lands: the requirements of the REST spec. */
public sealed interface Requirement {
    String GONE = "the table does not exist";

    /** @param current null when the table does not exist */
    boolean holds(@Nullable TableMetadata current);

    /** Why it does not hold. Some clients tell the cases apart by the first words. */
    String violation(@Nullable TableMetadata current);

    /** The table does not exist yet. */
    record Create() implements Requirement {
        @Override
        public boolean holds(@Nullable TableMetadata current) {
            return current == null;
        }

        @Override
        public String violation(@Nullable TableMetadata current) {
            return "table already exists";
        }
    }

    /** It is still the same table. */
    record TableUuid(String uuid) implements Requirement {
        @Override
        public boolean holds(@Nullable TableMetadata current) {
            return current != null && uuid.equalsIgnoreCase(current.uuid());
        }

        @Override
        public String violation(@Nullable TableMetadata current) {
            return current == null ? GONE : "UUID does not match: expected " + uuid + ", found " + current.uuid();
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

        @Override
        public String violation(@Nullable TableMetadata current) {
            if (current == null) {
                return GONE;
            }
            SnapshotRef found = current.refs().get(ref);
            if (found == null) {
                return "branch or tag " + ref + " is missing, expected " + snapshotId;
            }
            return found.type() + " " + ref
                    + (snapshotId == null
                            ? " was created concurrently"
                            : " has changed: expected id " + snapshotId + ", found " + found.snapshotId());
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

        @Override
        public String violation(@Nullable TableMetadata current) {
            return current == null
                    ? GONE
                    : which.words + " changed: expected id " + value + ", found " + which.in(current);
        }
    }

    /** The ids that a commit can depend on. */
    enum Id {
        LAST_COLUMN("last assigned field id"),
        CURRENT_SCHEMA("current schema"),
        LAST_PARTITION_FIELD("last assigned partition id"),
        DEFAULT_SPEC("default partition spec"),
        DEFAULT_SORT_ORDER("default sort order");

        private final String words;

        Id(String words) {
            this.words = words;
        }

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
