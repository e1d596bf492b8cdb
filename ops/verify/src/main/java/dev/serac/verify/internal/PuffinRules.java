package dev.serac.verify.internal;

import dev.serac.error.DamagedFileException;
import dev.serac.format.internal.json.JsonObject;
import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.format.internal.metadata.StatisticsFile;
import dev.serac.format.internal.puffin.PositionSet;
import dev.serac.format.internal.puffin.Puffin;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Compares Puffin files with the entries and the table metadata that describe them. */
final class PuffinRules {
    private static final String THETA = "apache-datasketches-theta-v1";

    /** The footer's two magics, its payload's size and its flags. */
    private static final int FOOTER_FRAME = 16;

    private PuffinRules() {}

    /** @param faults takes the index of the entry too */
    static void checkVectors(byte[] file, List<ContentFile> vectors, BiConsumer<Integer, Violation> faults) {
        Map<Long, Puffin.Blob> blobs = new HashMap<>();
        Puffin.blobsOf(file, vectors.get(0).path()).forEach(blob -> blobs.put(blob.offset(), blob));
        for (int i = 0; i < vectors.size(); i++) {
            int index = i;
            ContentFile vector = vectors.get(i);
            if (file.length != vector.sizeInBytes()) {
                faults.accept(
                        i,
                        Violation.ofSize(
                                Violation.Subject.DELETE_FILE, vector.path(), file.length, vector.sizeInBytes()));
            }
            problemOf(file, blobs.get(vector.scope().offset()), vector)
                    .ifPresent(problem -> faults.accept(
                            index,
                            Violation.of(
                                    Rule.VECTOR_BLOB,
                                    vector,
                                    "at offset " + vector.scope().offset() + ", " + problem)));
        }
    }

    static Optional<String> problemOfStatistics(byte[] file, StatisticsFile entry) {
        List<Puffin.Blob> blobs = Puffin.blobsOf(file, entry.path());
        JsonObject details = JsonObject.of(entry.details(), entry.path());
        long footer = FOOTER_FRAME + (long) Puffin.footerLength(file);
        if (footer != details.longValue("file-footer-size-in-bytes")) {
            return Optional.of("its footer has " + footer + " bytes, and is recorded with "
                    + details.longValue("file-footer-size-in-bytes"));
        }
        for (Puffin.Blob blob : blobs) {
            // This fails for a blob that lies outside the file, or cannot be decompressed.
            blob.read(file, entry.path());
            if (blob.type().equals(THETA)
                    && !blob.properties().getOrDefault("ndv", "0").matches("\\d+")) {
                return Optional.of("a sketch's ndv is no whole number");
            }
        }
        return details.objects("blob-metadata").stream()
                .filter(recorded -> blobs.stream().noneMatch(blob -> isDescribedBy(blob, recorded)))
                .map(recorded -> "it has no blob like the " + recorded.string("type")
                        + " that is recorded for the fields " + recorded.ints("fields"))
                .findFirst();
    }

    private static boolean isDescribedBy(Puffin.Blob blob, JsonObject recorded) {
        return blob.type().equals(recorded.string("type"))
                && blob.fields().equals(recorded.ints("fields"))
                && blob.snapshotId() == recorded.longValue("snapshot-id")
                && blob.sequenceNumber() == recorded.longValue("sequence-number")
                && blob.properties()
                        .entrySet()
                        .containsAll(recorded.stringMap("properties").entrySet());
    }

    private static Optional<String> problemOf(byte[] file, Puffin.@Nullable Blob blob, ContentFile vector) {
        if (blob == null || !blob.type().equals(Puffin.DELETION_VECTOR) || blob.length() != vector.contentSize()) {
            return Optional.of("its footer has no deletion vector of " + vector.contentSize() + " bytes");
        }
        if (blob.codec() != null || blob.snapshotId() != -1 || blob.sequenceNumber() != -1) {
            return Optional.of("a vector is compressed, or has a snapshot id or a sequence number");
        }
        String target = blob.properties().get("referenced-data-file");
        if (!Objects.equals(target, vector.target())) {
            return Optional.of("the vector is for " + target + ", and is recorded for " + vector.target());
        }
        try {
            long positions = PositionSet.fromVector(blob.read(file, vector.path()), vector.path())
                    .size();
            String stated = blob.properties().get("cardinality");
            return positions == vector.recordCount()
                            && String.valueOf(positions).equals(stated)
                    ? Optional.empty()
                    : Optional.of("the vector has " + positions + " positions, where its footer says " + stated
                            + " and its entry " + vector.recordCount());
        } catch (DamagedFileException e) {
            return Optional.of(e.problem());
        }
    }
}
