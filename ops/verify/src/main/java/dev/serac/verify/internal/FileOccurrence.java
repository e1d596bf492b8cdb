package dev.serac.verify.internal;

import static java.util.Objects.requireNonNullElse;

import dev.serac.core.internal.storage.Aliases;
import dev.serac.core.internal.storage.Location;
import dev.serac.core.internal.storage.Storage;
import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.format.internal.manifest.FileContent;
import dev.serac.format.internal.manifest.ManifestEntry;
import dev.serac.tasks.internal.SpillSort;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;

/**
 * One mention of a file. Sorted, all mentions of a file come together, whichever manifests they are in.
 *
 * @param key the same for all spellings of the location
 * @param about the file that is mentioned
 * @param path the file of the entry, which differs only for a pointer
 * @param offset that of a vector, and else -1
 * @param firstRowId -1 when there is none
 * @param description the whole entry, when the data is to be read
 */
record FileOccurrence(
        String key,
        String about,
        Role role,
        int listing,
        ManifestEntry.Status status,
        String path,
        long offset,
        long size,
        long rows,
        long snapshotId,
        long sequenceNumber,
        long firstRowId,
        String partition,
        String description) {
    enum Role {
        DATA,
        DELETES,
        /** Position deletes that are for this data file alone. */
        POINTER,
        /** The store listed it. */
        STORED
    }

    static final SpillSort.Form<FileOccurrence> FORM = new SpillSort.Form<>(
            Comparator.comparing(FileOccurrence::key)
                    .thenComparing(FileOccurrence::about)
                    .thenComparingInt(FileOccurrence::listing)
                    .thenComparing(FileOccurrence::path)
                    .thenComparingLong(FileOccurrence::offset),
            fileOccurrence -> 250L + 2L * fileOccurrence.about.length() + fileOccurrence.description.length(),
            FileOccurrence::write,
            FileOccurrence::read);

    private static final Aliases ALIASES = new Aliases();
    private static final List<Role> ROLES = List.of(Role.values());
    private static final ManifestEntry.Status[] STATUSES = ManifestEntry.Status.values();

    static void of(ManifestEntry entry, int listing, String description, Consumer<FileOccurrence> sink) {
        ContentFile file = entry.file();
        sink.accept(of(file.path(), file.isData() ? Role.DATA : Role.DELETES, entry, listing, description));
        String target = file.target();
        if (target != null && entry.isLive() && file.content() == FileContent.POSITION_DELETES) {
            sink.accept(of(target, Role.POINTER, entry, listing, description));
        }
    }

    static FileOccurrence stored(Storage.Listed file) {
        String path = file.location();
        return new FileOccurrence(
                keyOf(path),
                path,
                Role.STORED,
                -1,
                ManifestEntry.Status.EXISTING,
                path,
                -1,
                file.size(),
                0,
                0,
                0,
                -1,
                "",
                "");
    }

    private static FileOccurrence of(String about, Role role, ManifestEntry entry, int listing, String description) {
        ContentFile file = entry.file();
        // A float may have become a double between two manifests.
        String partition = file.specId() + ":"
                + file.partition().values().stream()
                        .map(value -> value instanceof Float narrow ? Double.valueOf(narrow) : value)
                        .toList();
        return new FileOccurrence(
                keyOf(about),
                about,
                role,
                listing,
                entry.status(),
                file.path(),
                requireNonNullElse(file.scope().offset(), -1L),
                file.sizeInBytes(),
                file.recordCount(),
                entry.snapshotId(),
                entry.dataSequenceNumber(),
                requireNonNullElse(file.firstRowId(), -1L),
                partition,
                description);
    }

    boolean isLive() {
        return status != ManifestEntry.Status.DELETED;
    }

    boolean isVector() {
        return offset >= 0;
    }

    ContentFile.Key entryKey() {
        return new ContentFile.Key(path, isVector() ? offset : null);
    }

    Violation.Subject subject() {
        return role == Role.DATA ? Violation.Subject.DATA_FILE : Violation.Subject.DELETE_FILE;
    }

    Violation fault(Rule rule, String problem) {
        return new Violation(rule, subject(), path, problem);
    }

    private static String keyOf(String location) {
        Location plain = ALIASES.normalise(location);
        String key = plain.scheme() + "://" + plain.authority() + plain.path();
        return key.equals(location) ? location : key;
    }

    private void write(DataOutput out) throws IOException {
        for (String text :
                List.of(about, key.equals(about) ? "" : key, path.equals(about) ? "" : path, partition, description)) {
            SpillSort.writeText(out, text);
        }
        out.writeByte(ROLES.indexOf(role));
        out.writeInt(listing);
        out.writeByte(status.id());
        for (long number : new long[] {offset, size, rows, snapshotId, sequenceNumber, firstRowId}) {
            out.writeLong(number);
        }
    }

    private static FileOccurrence read(DataInput in) throws IOException {
        String about = SpillSort.readText(in);
        String key = SpillSort.readText(in);
        String path = SpillSort.readText(in);
        String partition = SpillSort.readText(in);
        String description = SpillSort.readText(in);
        return new FileOccurrence(
                key.isEmpty() ? about : key,
                about,
                ROLES.get(in.readByte()),
                in.readInt(),
                STATUSES[in.readByte()],
                path.isEmpty() ? about : path,
                in.readLong(),
                in.readLong(),
                in.readLong(),
                in.readLong(),
                in.readLong(),
                in.readLong(),
                partition,
                description);
    }
}
