package dev.serac.core.internal.commit;

import dev.serac.core.internal.scan.Scan;
import dev.serac.core.internal.storage.Cleanup;
import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.format.internal.metadata.Snapshot;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metadata.Update;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A change to the files of a table, which makes one snapshot. Each factory stands for one row of the conflict rules. */
public final class FileChange implements Change {
    enum Kind {
        APPEND,
        UPSERT,
        OVERWRITE,
        COPY_ON_WRITE,
        MERGE_ON_READ_DELETE,
        MERGE_ON_READ_UPDATE,
        COMPACTION,
        DELETE_REWRITE,
        DELETE_CONVERSION
    }

    /**
     * The files of a change.
     *
     * @param added data files and delete files
     * @param removed data files and delete files. Deletes for one removed data file go with it, listed or not
     * @param targets the data files, already in the table, that added position deletes are for
     */
    public record Files(List<ContentFile> added, List<ContentFile> removed, List<ContentFile> targets) {
        public Files {
            added = List.copyOf(added);
            removed = List.copyOf(removed);
            targets = List.copyOf(targets);
        }

        public static Files swapping(List<ContentFile> removed, List<ContentFile> added) {
            return new Files(added, removed, List.of());
        }
    }

    /**
     * How a compaction treats deletes that arrive while it runs.
     *
     * @param keepsSequenceNumber whether the new data files take the sequence number of the snapshot read, so that later equality deletes reach them
     * @param carriedOver position deletes on the inputs that the change has moved to the outputs
     */
    public record Carry(boolean keepsSequenceNumber, Set<ContentFile.Key> carriedOver) {
        static final Carry NOTHING = new Carry(false, Set.of());
    }

    final Kind kind;
    final Destination destination;
    final Files files;
    final @Nullable Read read;
    final Carry carry;
    private final boolean ownsFiles;

    private FileChange(
            Kind kind, Destination destination, Files files, @Nullable Read read, Carry carry, boolean ownsFiles) {
        this.kind = kind;
        this.destination = destination;
        this.files = files;
        this.read = read;
        this.carry = carry;
        this.ownsFiles = ownsFiles;
    }

    public static FileChange append(Destination destination, List<ContentFile> data) {
        return of(Kind.APPEND, destination, Files.swapping(List.of(), data), null);
    }

    /** New rows with equality deletes, written without reading the table. */
    public static FileChange upsert(Destination destination, List<ContentFile> dataAndDeletes) {
        return of(Kind.UPSERT, destination, Files.swapping(List.of(), dataAndDeletes), null);
    }

    /** Replaces all rows within what was read. */
    public static FileChange overwrite(Destination destination, Read read, Files files) {
        return of(Kind.OVERWRITE, destination, files, read);
    }

    public static FileChange copyOnWrite(Destination destination, Read read, Files files) {
        return of(Kind.COPY_ON_WRITE, destination, files, read);
    }

    public static FileChange mergeOnReadDelete(Destination destination, Read read, Files files) {
        return of(Kind.MERGE_ON_READ_DELETE, destination, files, read);
    }

    /** For an update or a merge. */
    public static FileChange mergeOnReadUpdate(Destination destination, Read read, Files files) {
        return of(Kind.MERGE_ON_READ_UPDATE, destination, files, read);
    }

    public static FileChange compaction(Destination destination, Scan scan, Files files, Carry carry) {
        return new FileChange(Kind.COMPACTION, destination, files, Read.of(scan, Read.Isolation.SNAPSHOT), carry, true);
    }

    /** Position deletes in other files, hiding the same rows. */
    public static FileChange deleteRewrite(Destination destination, Scan scan, Files files) {
        return of(Kind.DELETE_REWRITE, destination, files, Read.of(scan, Read.Isolation.SNAPSHOT));
    }

    /** Position deletes in place of equality deletes. */
    public static FileChange deleteConversion(Destination destination, Scan scan, Files files) {
        return of(Kind.DELETE_CONVERSION, destination, files, Read.of(scan, Read.Isolation.SNAPSHOT));
    }

    /** For added files that something else uses too, and that must stay if the change fails. */
    public FileChange borrowingFiles() {
        return new FileChange(kind, destination, files, read, carry, false);
    }

    @Override
    public List<Update> plan(TableMetadata base, Attempt attempt) {
        Snapshot parent = destination.parentIn(base);
        new ConflictCheck(this, base, attempt).run(parent);
        return new SnapshotAssembler(this, base, attempt).assemble(parent);
    }

    @Override
    public List<String> ownFiles() {
        return ownsFiles ? Cleanup.pathsOf(files.added()) : List.of();
    }

    /** Whether the new data files may hold rows that the table already had, changed or not. */
    boolean copiesRows() {
        return (kind == Kind.COPY_ON_WRITE || kind == Kind.MERGE_ON_READ_UPDATE || kind == Kind.COMPACTION)
                && files.added().stream().anyMatch(ContentFile::isData)
                && !(files.removed().isEmpty() && files.targets().isEmpty());
    }

    @Override
    public boolean bringsFiles() {
        return !files.added().isEmpty();
    }

    Snapshot.Operation operation() {
        boolean addsData = files.added().stream().anyMatch(ContentFile::isData);
        boolean takesRows =
                !files.removed().isEmpty() || !files.added().stream().allMatch(ContentFile::isData);
        return switch (kind) {
            case COMPACTION, DELETE_REWRITE -> Snapshot.Operation.REPLACE;
            // Other engines look for concurrent deletes only in overwrite and delete snapshots. As a replace, this
            // would let their compactions bring rows back.
            case DELETE_CONVERSION -> Snapshot.Operation.OVERWRITE;
            case OVERWRITE -> addsData ? Snapshot.Operation.OVERWRITE : Snapshot.Operation.DELETE;
            default ->
                !takesRows
                        ? Snapshot.Operation.APPEND
                        : addsData ? Snapshot.Operation.OVERWRITE : Snapshot.Operation.DELETE;
        };
    }

    private static FileChange of(Kind kind, Destination destination, Files files, @Nullable Read read) {
        return new FileChange(kind, destination, files, read, Carry.NOTHING, true);
    }
}
