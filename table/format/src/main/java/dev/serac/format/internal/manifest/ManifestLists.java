package dev.serac.format.internal.manifest;

import static java.util.Objects.requireNonNull;

import dev.serac.error.DamagedFileException;
import dev.serac.format.internal.avro.AvroFile;
import dev.serac.format.internal.avro.AvroFileWriter;
import dev.serac.format.internal.avro.AvroOutput;
import dev.serac.format.internal.avro.AvroSchemas;
import dev.serac.format.internal.avro.AvroType;
import dev.serac.format.internal.metadata.Snapshot;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.value.Bytes;
import dev.serac.schema.Field;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Reads and writes manifest lists. */
public final class ManifestLists {
    private static final List<Field> FIELDS = ManifestSchemas.manifestFile(TableMetadata.NEWEST_FORMAT_VERSION);

    private ManifestLists() {}

    public static List<ManifestFile> read(byte[] bytes, String location, long snapshotId) {
        AvroFile file = new AvroFile(bytes, location);
        FieldSlots slots = new FieldSlots(FIELDS, location);
        int[] ids = slots.idsOf(file.schema());
        IdentityHashMap<AvroType, int[]> summaryIds = new IdentityHashMap<>();
        return file.decode(in -> {
            for (int i = 0; i < ids.length; i++) {
                AvroType type = file.schema().members().get(i).type().resolve(in);
                Object value = type.read(in);
                if (ids[i] == 507 && value != null) {
                    value = summaries(summaryIds.computeIfAbsent(type.items(), slots::idsOf), (List<?>) value, slots);
                }
                slots.set(ids[i], value);
            }
            boolean counted = IntStream.of(504, 505, 506, 512, 513, 514).allMatch(id -> slots.optional(id) != null);
            return new ManifestFile(
                    (String) slots.required(500),
                    slots.number(501),
                    (int) slots.number(502),
                    slots.number(517, 0) != 0,
                    slots.number(515, 0),
                    slots.number(516, 0),
                    slots.number(503, snapshotId),
                    counted
                            ? new ManifestFile.Counts(
                                    (int) slots.number(504),
                                    (int) slots.number(505),
                                    (int) slots.number(506),
                                    slots.number(512),
                                    slots.number(513),
                                    slots.number(514))
                            : null,
                    slots.list(507).stream().map(PartitionSummary.class::cast).toList(),
                    (Bytes) slots.optional(519),
                    slots.optionalNumber(520));
        });
    }

    /** Describes a manifest that an old version 1 snapshot lists by its path alone. */
    public static ManifestFile describe(byte[] manifest, String location, long snapshotId) {
        String specText = new AvroFile(manifest, location).metadata().getOrDefault("partition-spec-id", "0");
        if (!specText.matches("\\d{1,9}")) {
            throw new DamagedFileException(location, "the partition-spec-id in its header is no number");
        }
        int specId = Integer.parseInt(specText);
        return new ManifestFile(
                location, manifest.length, specId, false, 0, 0, snapshotId, null, List.of(), null, null);
    }

    /** @param manifests with their sequence numbers, counts and row ids, as far as the version has them */
    public static byte[] write(String location, int version, Snapshot snapshot, List<ManifestFile> manifests) {
        Map<String, String> header = new LinkedHashMap<>();
        header.put("snapshot-id", String.valueOf(snapshot.id()));
        header.put("parent-snapshot-id", String.valueOf(snapshot.parentId()));
        header.put("format-version", String.valueOf(version));
        if (version > 1) {
            header.put("sequence-number", String.valueOf(snapshot.sequenceNumber()));
        }
        if (snapshot.rowIds() != null) {
            header.put("first-row-id", String.valueOf(snapshot.rowIds().first()));
        }
        AvroFileWriter file = new AvroFileWriter(
                location, AvroSchemas.record("manifest_file", ManifestSchemas.manifestFile(version)), header);
        // Nothing records a list's length, so only as one block can it not lose its tail unnoticed.
        manifests.forEach(manifest -> write(file.nextRecordInBlock(), version, manifest));
        return file.finish();
    }

    private static void write(AvroOutput out, int version, ManifestFile manifest) {
        out.writeString(manifest.path()).writeLong(manifest.length()).writeLong(manifest.specId());
        if (version > 1) {
            out.writeLong(manifest.holdsDeletes() ? 1 : 0)
                    .writeLong(manifest.sequenceNumber())
                    .writeLong(manifest.minSequenceNumber());
        }
        out.writeLong(manifest.addedSnapshotId());
        ManifestFile.Counts counts = requireNonNull(manifest.counts());
        for (long count : new long[] {
            counts.addedFiles(),
            counts.existingFiles(),
            counts.deletedFiles(),
            counts.addedRows(),
            counts.existingRows(),
            counts.deletedRows()
        }) {
            if (version == 1) {
                out.present(true);
            }
            out.writeLong(count);
        }
        // The spec allows null here, but Spark's manifests table fails on it.
        out.writeOptionalArray(true, manifest.partitions().size(), i -> {
            PartitionSummary summary = manifest.partitions().get(i);
            out.writeBoolean(summary.containsNull());
            if (out.present(summary.containsNan() != null)) {
                out.writeBoolean(Boolean.TRUE.equals(summary.containsNan()));
            }
            out.writeOptional(summary.lower()).writeOptional(summary.upper());
        });
        out.writeOptional(manifest.keyMetadata());
        if (version > 2) {
            out.writeOptional(manifest.firstRowId());
        }
    }

    private static List<PartitionSummary> summaries(int[] ids, List<?> records, FieldSlots slots) {
        List<PartitionSummary> summaries = new ArrayList<>();
        for (Object record : records) {
            for (int i = 0; i < ids.length; i++) {
                slots.set(ids[i], ((List<?>) record).get(i));
            }
            summaries.add(new PartitionSummary(
                    (Boolean) slots.required(509), (Boolean) slots.optional(518), (Bytes) slots.optional(510), (Bytes)
                            slots.optional(511)));
        }
        return summaries;
    }
}
