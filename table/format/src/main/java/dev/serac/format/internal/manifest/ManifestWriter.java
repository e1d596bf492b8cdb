package dev.serac.format.internal.manifest;

import dev.serac.error.UnsupportedFeatureException;
import dev.serac.format.internal.avro.AvroFileWriter;
import dev.serac.format.internal.avro.AvroOutput;
import dev.serac.format.internal.avro.AvroSchemas;
import dev.serac.format.internal.expr.ValueRange;
import dev.serac.format.internal.json.Json;
import dev.serac.format.internal.metadata.PartitionLayout;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metrics.Metrics;
import dev.serac.format.internal.metrics.SortedIdMap;
import dev.serac.format.internal.schema.SchemaJson;
import dev.serac.format.internal.value.Bytes;
import dev.serac.format.internal.value.ValueBytes;
import dev.serac.format.internal.value.Values;
import dev.serac.schema.PartitionSpec;
import dev.serac.schema.Schema;
import dev.serac.schema.Type;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Builds one manifest in memory. */
public final class ManifestWriter {
    private static final long V1_BLOCK_SIZE = 64L * 1024 * 1024;

    /** A finished manifest: its bytes, and its entry for a manifest list. */
    public record Written(Bytes bytes, ManifestFile manifest) {}

    private final String location;
    private final int version;
    private final PartitionLayout layout;
    private final boolean holdsDeletes;
    private final AvroFileWriter file;
    private final List<ValueRange> ranges;
    private ManifestFile.Counts counts = ManifestFile.Counts.NONE;
    private long minSequenceNumber = Long.MAX_VALUE;

    public ManifestWriter(String location, TableMetadata table, int specId, boolean holdsDeletes) {
        this.location = location;
        this.version = table.formatVersion();
        this.layout = table.layout(specId).requireWritable();
        this.holdsDeletes = holdsDeletes;
        this.ranges = new ArrayList<>(
                Collections.nCopies(layout.fields().size(), new ValueRange(false, false, false, null, null)));
        Map<String, String> header = new LinkedHashMap<>();
        Schema schema = schemaWithSources(table, layout.spec());
        header.put("schema", Json.write(SchemaJson.write(schema)));
        header.put("schema-id", String.valueOf(schema.id()));
        header.put("partition-spec", Json.write(SchemaJson.writeFields(layout.spec())));
        header.put("partition-spec-id", String.valueOf(specId));
        header.put("format-version", String.valueOf(version));
        if (version > 1) {
            header.put("content", holdsDeletes ? "deletes" : "data");
        }
        this.file = new AvroFileWriter(
                location,
                AvroSchemas.record("manifest_entry", ManifestSchemas.entry(version, layout.fields())),
                header);
    }

    /** Readers bind the header's spec to the header's schema, so an old spec needs a schema that still has its columns. */
    private static Schema schemaWithSources(TableMetadata table, PartitionSpec spec) {
        return Stream.concat(
                        Stream.of(table.schema()),
                        table.schemas().values().stream()
                                .sorted(Comparator.comparingInt(Schema::id).reversed()))
                .filter(schema -> spec.fields().stream()
                        .allMatch(field -> schema.field(field.sourceId()).isPresent()))
                .findFirst()
                .orElse(table.schema());
    }

    public void add(ManifestEntry entry) {
        AvroOutput out = file.nextRecord().writeLong(entry.status().id());
        if (version == 1) {
            out.writeLong(entry.snapshotId());
        } else {
            out.writeOptional(entry.snapshotId())
                    .writeOptional(assigned(entry.dataSequenceNumber()))
                    .writeOptional(assigned(entry.fileSequenceNumber()));
        }
        write(out, entry.file());
        counts = counts.plus(entry);
        if (entry.isLive() && entry.dataSequenceNumber() != ManifestEntry.UNASSIGNED) {
            minSequenceNumber = Math.min(minSequenceNumber, entry.dataSequenceNumber());
        }
    }

    /** An estimate of the finished size. */
    public long size() {
        return file.size();
    }

    public Written finish(long snapshotId) {
        byte[] bytes = file.finish();
        List<PartitionSummary> summaries = ranges.stream()
                .map(range -> new PartitionSummary(
                        range.nulls(), range.nans(), encoded(range.lower()), encoded(range.upper())))
                .toList();
        return new Written(
                Bytes.wrap(bytes),
                new ManifestFile(
                        location,
                        bytes.length,
                        layout.spec().id(),
                        holdsDeletes,
                        ManifestEntry.UNASSIGNED,
                        minSequenceNumber == Long.MAX_VALUE ? ManifestEntry.UNASSIGNED : minSequenceNumber,
                        snapshotId,
                        counts,
                        summaries,
                        null,
                        null));
    }

    private void write(AvroOutput out, ContentFile content) {
        if (version > 1) {
            out.writeLong(content.content().id());
        }
        out.writeString(content.path()).writeString(content.format().name());
        for (int i = 0; i < ranges.size(); i++) {
            writePartitionValue(out, i, content.partition().get(i));
        }
        out.writeLong(content.recordCount()).writeLong(content.sizeInBytes());
        if (version == 1) {
            out.writeLong(V1_BLOCK_SIZE);
        }
        Metrics metrics = content.metrics();
        for (SortedIdMap<Long> numbers : List.of(metrics.columnSizes(), metrics.valueCounts(), metrics.nullCounts())) {
            out.writeOptionalArray(
                    numbers.size(), i -> out.writeLong(numbers.idAt(i)).writeLong(numbers.valueAt(i)));
        }
        // As in Apache Iceberg, a counted file without floating-point columns has an empty map, not none.
        SortedIdMap<Long> nans = metrics.nanCounts();
        out.writeOptionalArray(
                nans.size() > 0 || metrics.valueCounts().size() > 0,
                nans.size(),
                i -> out.writeLong(nans.idAt(i)).writeLong(nans.valueAt(i)));
        for (SortedIdMap<Bytes> bounds : List.of(metrics.lowerBounds(), metrics.upperBounds())) {
            out.writeOptionalArray(
                    bounds.size(),
                    i -> out.writeLong(bounds.idAt(i))
                            .writeBytes(bounds.valueAt(i).array()));
        }
        List<Long> offsets = content.layout().splitOffsets();
        ContentFile.DeleteScope scope = content.scope();
        out.writeOptional(content.layout().keyMetadata())
                .writeOptionalArray(offsets.size(), i -> out.writeLong(offsets.get(i)));
        if (version > 1) {
            out.writeOptionalArray(
                    scope.equalityIds().size(),
                    i -> out.writeLong(scope.equalityIds().get(i)));
        }
        out.writeOptional(content.layout().sortOrderId());
        if (version > 2) {
            out.writeOptional(content.firstRowId());
        }
        if (version > 1) {
            out.writeOptional(encoded(scope.referencedDataFile()));
        }
        if (version > 2) {
            out.writeOptional(scope.offset()).writeOptional(scope.length());
        }
    }

    private void writePartitionValue(AvroOutput out, int position, @Nullable Object given) {
        Type type = layout.fields().get(position).type();
        // The column may have been promoted since the file was written.
        Object value = given == null ? null : Values.promote(type, given);
        ValueRange range = ranges.get(position);
        ranges.set(
                position,
                value == null || Values.isNaN(value)
                        ? new ValueRange(
                                range.nulls() || value == null,
                                range.nans() || value != null,
                                range.others(),
                                range.lower(),
                                range.upper())
                        : new ValueRange(
                                range.nulls(),
                                range.nans(),
                                true,
                                outer(range.lower(), value, -1),
                                outer(range.upper(), value, 1)));
        if (type.kind() == Type.Kind.UNKNOWN) {
            if (value != null) {
                throw new UnsupportedFeatureException(
                        "The partition field '" + layout.fields().get(position).name()
                                + "' has lost its column, so its manifests cannot be rewritten.");
            }
            return;
        }
        out.present(value != null);
        if (value instanceof Integer || value instanceof Long) {
            out.writeLong(((Number) value).longValue());
        } else if (value instanceof BigDecimal decimal) {
            out.writeFixed(
                    ValueBytes.decimalOfWidth(decimal, ValueBytes.decimalWidth(((Type.Decimal) type).precision())));
        } else if (value != null) {
            byte[] bytes = ValueBytes.encode(value);
            if (type.kind() == Type.Kind.STRING || type.kind() == Type.Kind.BINARY) {
                out.writeLong(bytes.length);
            }
            out.writeFixed(bytes);
        }
    }

    private static @Nullable Long assigned(long sequenceNumber) {
        return sequenceNumber == ManifestEntry.UNASSIGNED ? null : sequenceNumber;
    }

    private static @Nullable Bytes encoded(@Nullable Object value) {
        return value == null ? null : Bytes.wrap(ValueBytes.encode(value));
    }

    /** A summary cannot leave its bounds out, so UUIDs take the signed order by which Apache Iceberg writes and prunes. */
    private static Object outer(@Nullable Object bound, Object value, int direction) {
        if (bound instanceof UUID known && value instanceof UUID id) {
            return id.compareTo(known) * direction > 0 ? id : known;
        }
        return direction < 0 ? Values.min(bound, value) : Values.max(bound, value);
    }
}
