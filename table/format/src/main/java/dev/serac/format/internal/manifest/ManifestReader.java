package dev.serac.format.internal.manifest;

import dev.serac.error.DamagedFileException;
import dev.serac.format.internal.avro.AvroFile;
import dev.serac.format.internal.avro.AvroInput;
import dev.serac.format.internal.avro.AvroType;
import dev.serac.format.internal.metadata.Partition;
import dev.serac.format.internal.metadata.PartitionLayout;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metrics.Metrics;
import dev.serac.format.internal.metrics.SortedIdMap;
import dev.serac.format.internal.value.Bytes;
import dev.serac.format.internal.value.ValueBytes;
import dev.serac.format.internal.value.Values;
import dev.serac.schema.Field;
import dev.serac.schema.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Decodes one manifest by its own Avro schema and by field id, and fills in what its entries inherit. */
public final class ManifestReader {
    private static final List<Field> FIELDS = ManifestSchemas.entry(TableMetadata.NEWEST_FORMAT_VERSION, List.of());
    private static final ManifestEntry.Status[] STATUSES = ManifestEntry.Status.values();
    private static final FileContent[] CONTENTS = FileContent.values();

    /** A field of the file's schema. */
    private static final class Member {
        final int id;
        final AvroType type;
        byte @Nullable [] lastEncoded;

        @Nullable
        Object lastValue;

        Member(int id, AvroType type) {
            this.id = id;
            this.type = type;
        }
    }

    private final ManifestFile manifest;
    private final PartitionLayout layout;

    private final boolean keepsBadOffsets;
    private final FieldSlots slots;
    private final IdentityHashMap<AvroType, Member[]> membersByRecord = new IdentityHashMap<>();
    private @Nullable Long nextRowId;
    private StatisticsReader statistics;
    private int entries;

    private ManifestReader(
            ManifestFile manifest, PartitionLayout layout, IntPredicate statisticsOf, boolean keepsBadOffsets) {
        this.keepsBadOffsets = keepsBadOffsets;
        this.manifest = manifest;
        this.layout = layout;
        this.statistics = new StatisticsReader(statisticsOf);
        this.slots = new FieldSlots(FIELDS, manifest.path());
        this.nextRowId = manifest.firstRowId();
    }

    /**
     * The entries that pass a test, of every status.
     *
     * @param statisticsOf the field ids whose statistics are wanted; the rest are skipped. Its first answer for an id holds for all entries
     */
    public static List<ManifestEntry> read(
            byte[] bytes,
            ManifestFile manifest,
            PartitionLayout layout,
            IntPredicate statisticsOf,
            Predicate<ManifestEntry> wanted) {
        return new ManifestReader(manifest, layout, statisticsOf, false).read(bytes, wanted);
    }

    /** The entry at a position, of any status, with all its statistics. Those of the others are skipped. */
    public static Optional<ManifestEntry> readOne(
            byte[] bytes, ManifestFile manifest, PartitionLayout layout, int position) {
        ManifestReader reader = new ManifestReader(manifest, layout, id -> position == 0, false);
        return reader
                .read(bytes, entry -> {
                    int next = reader.entries;
                    if (next == position || next - 1 == position) {
                        reader.statistics = new StatisticsReader(id -> next == position);
                    }
                    return next - 1 == position;
                })
                .stream()
                .findFirst();
    }

    /** Shows every entry with all its statistics, and with split offsets that cannot be right too. None is kept. */
    public static void visit(
            byte[] bytes, ManifestFile manifest, PartitionLayout layout, Consumer<ManifestEntry> visitor) {
        new ManifestReader(manifest, layout, id -> true, true).read(bytes, entry -> {
            visitor.accept(entry);
            return false;
        });
    }

    private List<ManifestEntry> read(byte[] bytes, Predicate<ManifestEntry> wanted) {
        AvroFile file = new AvroFile(bytes, manifest.path());
        List<ManifestEntry> kept = file.decode(in -> {
            readRecord(file.schema(), in);
            ManifestEntry entry = entry();
            return wanted.test(entry) ? entry : null;
        });
        // A file that was cut between two blocks is valid Avro, and would lose rows in silence.
        ManifestFile.Counts counts = manifest.counts();
        if (bytes.length < manifest.length()
                && (counts == null || entries < counts.liveFiles() + counts.deletedFiles())) {
            throw new DamagedFileException(
                    manifest.path(),
                    "it has " + bytes.length + " bytes, where its manifest list records " + manifest.length());
        }
        return kept;
    }

    private void readRecord(AvroType record, AvroInput in) {
        for (Member member : membersOf(record)) {
            switch (member.id) {
                case 2 -> readRecord(member.type.resolve(in), in);
                case 101, 102, 132 -> slots.set(member.id, readRepetitive(member, in));
                case 108, 109, 110, 137, 125, 128 -> slots.set(member.id, statistics.read(member.type.resolve(in), in));
                default -> slots.set(member.id, member.type.resolve(in).read(in));
            }
        }
    }

    private Member[] membersOf(AvroType record) {
        Member[] members = membersByRecord.get(record);
        if (members == null) {
            int[] ids = slots.idsOf(record);
            members = new Member[ids.length];
            Arrays.setAll(
                    members, i -> new Member(ids[i], record.members().get(i).type()));
            membersByRecord.put(record, members);
        }
        return members;
    }

    /** Neighbours often have the same format, partition and offsets, and the same bytes give the same value. */
    private @Nullable Object readRepetitive(Member member, AvroInput in) {
        if (member.lastEncoded == null || !in.skipIfNext(member.lastEncoded)) {
            int start = in.position();
            AvroType type = member.type.resolve(in);
            member.lastValue = member.id == 102 ? readPartition(type, in) : type.read(in);
            member.lastEncoded = in.encodedSince(start);
        }
        return member.lastValue;
    }

    private Partition readPartition(AvroType record, AvroInput in) {
        List<Field> fields = layout.fields();
        List<@Nullable Object> values = new ArrayList<>(Collections.nCopies(fields.size(), null));
        int found = 0;
        for (int i = 0; i < record.members().size(); i++) {
            AvroType.Member member = record.members().get(i);
            Object stored = member.type().read(in);
            int position = positionOf(member.fieldId(), i);
            if (position < fields.size()) {
                values.set(
                        position,
                        stored == null
                                ? null
                                : partitionValue(fields.get(position).type(), stored));
                found++;
            }
        }
        if (found < fields.size() && !layout.spec().isUnpartitioned()) {
            throw slots.damaged(
                    102, "lacks fields of the partition spec " + layout.spec().id());
        }
        return new Partition(layout.spec().id(), values);
    }

    /** Version 1 writers numbered partition fields anew in each spec, so the order decides where ids do not. */
    private int positionOf(int fieldId, int ordinal) {
        for (int i = 0; i < layout.fields().size(); i++) {
            if (layout.fields().get(i).id() == fieldId) {
                return i;
            }
        }
        return ordinal;
    }

    private static @Nullable Object partitionValue(Type type, Object stored) {
        if (type.kind() == Type.Kind.UNKNOWN) {
            return stored;
        }
        if (stored instanceof Bytes bytes) {
            return ValueBytes.decode(type, bytes.array());
        }
        if (stored instanceof Long wide && (type.kind() == Type.Kind.INT || type.kind() == Type.Kind.DATE)) {
            return wide.intValue();
        }
        return stored instanceof String text && type.kind() == Type.Kind.UUID
                ? UUID.fromString(text)
                : Values.promote(type, stored);
    }

    private ManifestEntry entry() {
        entries++;
        ManifestEntry.Status status = slots.choice(0, STATUSES);
        // Only added entries inherit. Everything in a manifest from version 1 has the sequence number 0.
        boolean inherits = status == ManifestEntry.Status.ADDED || manifest.sequenceNumber() == 0;
        long inherited = inherits ? manifest.sequenceNumber() : ManifestEntry.UNASSIGNED;
        long dataSequence =
                inherits || status == ManifestEntry.Status.DELETED ? slots.number(3, inherited) : slots.number(3);
        return new ManifestEntry(
                status,
                slots.number(1, manifest.addedSnapshotId()),
                dataSequence,
                slots.number(4, inherited),
                file(status));
    }

    private ContentFile file(ManifestEntry.Status status) {
        FileContent content = slots.optional(134) == null ? FileContent.DATA : slots.choice(134, CONTENTS);
        if ((content != FileContent.DATA) != manifest.holdsDeletes()) {
            throw slots.damaged(134, "contradicts the manifest list");
        }
        long records = slots.number(103);
        Long firstRowId = manifest.firstRowId() == null && manifest.sequenceNumber() != ManifestEntry.UNASSIGNED
                ? null
                : slots.optionalNumber(142);
        if (firstRowId == null && nextRowId != null && status != ManifestEntry.Status.DELETED) {
            firstRowId = nextRowId;
            nextRowId += records;
        }
        Long sortOrderId = slots.optionalNumber(140);
        ContentFile.Layout fileLayout = new ContentFile.Layout(
                splitOffsets(), sortOrderId == null ? null : sortOrderId.intValue(), (Bytes) slots.optional(131));
        Metrics metrics = new Metrics(
                statistics(108), statistics(109), statistics(110), statistics(137), statistics(125), statistics(128));
        FileFormat format = FileFormat.of((String) slots.required(101));
        return new ContentFile(
                content,
                (String) slots.required(100),
                format,
                (Partition) slots.required(102),
                records,
                slots.number(104),
                metrics,
                fileLayout,
                scope(content, format),
                firstRowId);
    }

    private ContentFile.DeleteScope scope(FileContent content, FileFormat format) {
        if (content == FileContent.DATA) {
            return ContentFile.DeleteScope.NONE;
        }
        if (format == FileFormat.PUFFIN) {
            return new ContentFile.DeleteScope(
                    List.of(), (String) slots.required(143), slots.number(144), slots.number(145));
        }
        List<Integer> equalityIds =
                slots.list(135).stream().map(id -> ((Number) id).intValue()).toList();
        if (content == FileContent.EQUALITY_DELETES && equalityIds.isEmpty()) {
            throw slots.damaged(135, "is missing");
        }
        return new ContentFile.DeleteScope(equalityIds, (String) slots.optional(143), null, null);
    }

    /** Offsets that cannot be right are ignored. */
    private List<Long> splitOffsets() {
        List<?> stored = slots.list(132);
        Long[] offsets = new Long[stored.size()];
        for (int i = 0; i < offsets.length; i++) {
            long offset = ((Number) stored.get(i)).longValue();
            if (!keepsBadOffsets
                    && (offset < 0 || offset >= slots.number(104) || (i > 0 && offset <= offsets[i - 1]))) {
                return List.of();
            }
            offsets[i] = offset;
        }
        return List.of(offsets);
    }

    @SuppressWarnings("unchecked") // The spec fixes the value type of each of these maps.
    private <V> SortedIdMap<V> statistics(int id) {
        return slots.optional(id) instanceof SortedIdMap<?> map ? (SortedIdMap<V>) map : SortedIdMap.empty();
    }
}
