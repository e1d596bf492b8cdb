package dev.serac.format.internal.manifest;

/**
 * A file in a manifest. An entry that was read has its inherited values filled in.
 *
 * @param snapshotId the snapshot that added the file or, for a deleted entry, removed it
 * @param dataSequenceNumber the age of the file's rows, which decides what deletes apply
 */
public record ManifestEntry(
        Status status, long snapshotId, long dataSequenceNumber, long fileSequenceNumber, ContentFile file) {
    /** A sequence number that the commit will give, or that an old writer did not record. */
    public static final long UNASSIGNED = -1;

    /** What the manifest's snapshot did to the file. */
    public enum Status {
        EXISTING(0),
        ADDED(1),
        DELETED(2);

        private final int id;

        Status(int id) {
            this.id = id;
        }

        public int id() {
            return id;
        }
    }

    public static ManifestEntry added(long snapshotId, long dataSequenceNumber, ContentFile file) {
        return new ManifestEntry(Status.ADDED, snapshotId, dataSequenceNumber, UNASSIGNED, file);
    }

    public boolean isLive() {
        return status != Status.DELETED;
    }

    public ManifestEntry asExisting() {
        return new ManifestEntry(Status.EXISTING, snapshotId, dataSequenceNumber, fileSequenceNumber, file);
    }

    public ManifestEntry deletedBy(long deleter) {
        return new ManifestEntry(Status.DELETED, deleter, dataSequenceNumber, fileSequenceNumber, file);
    }

    public ManifestEntry withFile(ContentFile other) {
        return new ManifestEntry(status, snapshotId, dataSequenceNumber, fileSequenceNumber, other);
    }
}
