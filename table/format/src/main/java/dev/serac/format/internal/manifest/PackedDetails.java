package dev.serac.format.internal.manifest;

import dev.serac.format.internal.avro.AvroInput;
import dev.serac.format.internal.avro.AvroOutput;
import dev.serac.format.internal.metrics.Metrics;
import dev.serac.format.internal.value.Bytes;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The encoding, in a {@link PackedManifest}, of the parts of an entry that no filter looks at. */
final class PackedDetails {
    private static final ManifestEntry.Status[] STATUSES = ManifestEntry.Status.values();
    private static final FileContent[] CONTENTS = FileContent.values();
    private static final FileFormat[] FORMATS = FileFormat.values();

    private PackedDetails() {}

    /** @param usualSnapshotId the one that takes a single byte */
    @SuppressWarnings("EnumOrdinal") // These bytes never leave the process.
    static void write(AvroOutput out, long usualSnapshotId, ManifestEntry entry) {
        ContentFile file = entry.file();
        out.writeLong(entry.status().ordinal())
                .writeLong(entry.snapshotId() ^ usualSnapshotId)
                .writeLong(entry.dataSequenceNumber())
                .writeLong(entry.fileSequenceNumber() ^ entry.dataSequenceNumber())
                .writeLong(file.content().ordinal())
                .writeLong(file.format().ordinal());
        writeNumbers(out, file.layout().splitOffsets());
        out.writeOptional(file.layout().sortOrderId())
                .writeOptional(file.layout().keyMetadata());
        if (!file.isData()) {
            ContentFile.DeleteScope scope = file.scope();
            writeNumbers(out, scope.equalityIds());
            String referenced = scope.referencedDataFile();
            out.present(referenced != null);
            if (referenced != null) {
                out.writeString(referenced);
            }
            out.writeOptional(scope.offset()).writeOptional(scope.length());
        }
        out.writeOptional(file.firstRowId());
    }

    static ManifestEntry read(
            AvroInput in, long usualSnapshotId, PackedManifest.Cursor row, String path, Metrics metrics) {
        ManifestEntry.Status status = STATUSES[in.readInt()];
        long snapshotId = in.readLong() ^ usualSnapshotId;
        long dataSequenceNumber = in.readLong();
        long fileSequenceNumber = in.readLong() ^ dataSequenceNumber;
        FileContent content = CONTENTS[in.readInt()];
        ContentFile file = new ContentFile(
                content,
                path,
                FORMATS[in.readInt()],
                row.partition(),
                row.recordCount(),
                row.sizeInBytes(),
                metrics,
                new ContentFile.Layout(
                        readNumbers(in),
                        isPresent(in) ? in.readInt() : null,
                        isPresent(in) ? Bytes.wrap(in.readBytes()) : null),
                content == FileContent.DATA ? ContentFile.DeleteScope.NONE : readScope(in),
                readOptional(in));
        return new ManifestEntry(status, snapshotId, dataSequenceNumber, fileSequenceNumber, file);
    }

    private static ContentFile.DeleteScope readScope(AvroInput in) {
        return new ContentFile.DeleteScope(
                readNumbers(in).stream().map(Long::intValue).toList(),
                isPresent(in) ? in.readString() : null,
                readOptional(in),
                readOptional(in));
    }

    private static void writeNumbers(AvroOutput out, List<? extends Number> numbers) {
        out.writeLong(numbers.size());
        for (int i = 0; i < numbers.size(); i++) {
            out.writeLong(numbers.get(i).longValue());
        }
    }

    private static List<Long> readNumbers(AvroInput in) {
        int count = in.readInt();
        if (count < 2) {
            return count == 0 ? List.of() : List.of(in.readLong());
        }
        Long[] numbers = new Long[count];
        for (int i = 0; i < count; i++) {
            numbers[i] = in.readLong();
        }
        return List.of(numbers);
    }

    private static @Nullable Long readOptional(AvroInput in) {
        return isPresent(in) ? in.readLong() : null;
    }

    private static boolean isPresent(AvroInput in) {
        return in.readInt() != 0;
    }
}
