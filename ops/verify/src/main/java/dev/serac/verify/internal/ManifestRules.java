package dev.serac.verify.internal;

import dev.serac.error.DamagedFileException;
import dev.serac.format.internal.avro.AvroFile;
import dev.serac.format.internal.avro.AvroType;
import dev.serac.format.internal.json.Json;
import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.format.internal.manifest.FileContent;
import dev.serac.format.internal.manifest.ManifestEntry;
import dev.serac.format.internal.manifest.ManifestFile;
import dev.serac.format.internal.manifest.ManifestReader;
import dev.serac.format.internal.manifest.PartitionSummary;
import dev.serac.format.internal.metadata.Partition;
import dev.serac.format.internal.metadata.PartitionLayout;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.value.ValueBytes;
import dev.serac.format.internal.value.Values;
import dev.serac.schema.Field;
import dev.serac.schema.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Compares one manifest with what a manifest list says of it, entry by entry. */
final class ManifestRules {
    private final SchemaVersions shapes;
    private final ManifestCheck.Listed listed;
    private final boolean describes;
    private final ManifestFile manifest;
    private final TableMetadata table;
    private final PartitionLayout layout;
    private final Set<Violation> faults = new LinkedHashSet<>();
    private final List<FileOccurrence> fileOccurrences = new ArrayList<>();
    private final Map<Long, FileCounts> added = new HashMap<>();
    private final Map<Long, FileCounts> removed = new HashMap<>();
    private final Set<Partition> partitions = new LinkedHashSet<>();
    private ManifestFile.Counts counts = ManifestFile.Counts.NONE;
    private FileCounts live = FileCounts.NONE;
    private long oldest = Long.MAX_VALUE;
    private long rowIdEnd;
    private boolean addsPositionFiles;

    ManifestRules(SchemaVersions shapes, ManifestCheck.Listed listed, boolean describes) {
        this.shapes = shapes;
        this.listed = listed;
        this.describes = describes;
        this.manifest = listed.manifest();
        this.table = shapes.under(listed.schemaId());
        this.layout = shapes.layout(listed.schemaId(), manifest.specId());
    }

    /** Of a manifest that cannot be read to its end, nothing else is reported. */
    ManifestRules check(byte[] bytes, CheckResult notes) {
        checkHeader(new AvroFile(bytes, manifest.path()));
        EntryRules entries = new EntryRules(table, manifest, faults::add);
        ManifestReader.visit(bytes, manifest, layout, entry -> {
            count(entry);
            if (entry.isLive()) {
                entries.check(entry);
            }
            FileOccurrence.of(
                    entry,
                    listed.ticket(),
                    describes && entry.isLive() ? shapes.describe(entry.file(), listed.schemaId()) : "",
                    fileOccurrences::add);
        });
        if (bytes.length != manifest.length()) {
            faults.add(Violation.ofSize(Violation.Subject.MANIFEST, manifest.path(), bytes.length, manifest.length()));
        }
        ManifestFile.Counts recorded = manifest.counts();
        if (recorded != null && !recorded.equals(counts)) {
            fault(
                    Rule.MANIFEST_COUNTS,
                    "its added, existing and deleted entries are " + text(counts) + ", and are listed as "
                            + text(recorded));
        }
        checkPartitions();
        faults.forEach(fault -> notes.add(listed.ticket(), fault));
        return this;
    }

    ManifestCheck.Content content() {
        return new ManifestCheck.Content(listed.ticket(), live, added, removed, oldest, rowIdEnd, addsPositionFiles);
    }

    List<FileOccurrence> fileOccurrences() {
        return fileOccurrences;
    }

    /** The first field of a record, or of one within it, that readers cannot find by id. */
    static Optional<String> fieldWithoutId(AvroType type) {
        return type.members().stream()
                .flatMap(member -> type.kind() == AvroType.Kind.RECORD && member.fieldId() < 0
                        ? Stream.of("its Avro field '" + member.name() + "' has no field id")
                        : fieldWithoutId(member.type()).stream())
                .findFirst();
    }

    private void count(ManifestEntry entry) {
        ContentFile file = entry.file();
        counts = counts.plus(entry);
        if (entry.status() != ManifestEntry.Status.EXISTING) {
            // PyIceberg leaves the id of the snapshot that added a file in the entry that deletes it.
            long by = entry.isLive() || manifest.addedSnapshotId() == SnapshotManifests.UNKNOWN_SNAPSHOT
                    ? entry.snapshotId()
                    : manifest.addedSnapshotId();
            (entry.isLive() ? added : removed).merge(by, FileCounts.of(file), FileCounts::plus);
        }
        if (entry.isLive()) {
            live = live.plus(FileCounts.of(file));
            oldest = Math.min(oldest, entry.dataSequenceNumber());
            if (partitions.add(file.partition())) {
                requireTypes(file.partition());
            }
            if (file.isData() && file.firstRowId() != null) {
                rowIdEnd = Math.max(rowIdEnd, file.firstRowId() + file.recordCount());
            }
        }
        addsPositionFiles |= entry.status() == ManifestEntry.Status.ADDED
                && file.content() == FileContent.POSITION_DELETES
                && !file.isVector();
    }

    private void requireTypes(Partition partition) {
        for (int i = 0; i < layout.fields().size(); i++) {
            Field field = layout.fields().get(i);
            Object value = partition.get(i);
            if (value != null
                    && field.type().kind() != Type.Kind.UNKNOWN
                    && !value.equals(ValueBytes.decode(field.type(), ValueBytes.encode(value)))) {
                throw new DamagedFileException(
                        manifest.path(), "a value of the partition field '" + field.name() + "' is no " + field.type());
            }
        }
    }

    private void checkHeader(AvroFile file) {
        Map<String, String> header = file.metadata();
        String version = header.getOrDefault("format-version", "1");
        if (IntStream.rangeClosed(1, table.formatVersion())
                .noneMatch(allowed -> version.equals(String.valueOf(allowed)))) {
            fault(
                    Rule.FORMAT_VERSION,
                    "it has format version " + version + ", in a table of version " + table.formatVersion());
        }
        // The spec asks for schema-id too, which Apache Iceberg does not write.
        for (String key : version.equals("1")
                ? List.of("schema", "partition-spec")
                : List.of("schema", "partition-spec", "partition-spec-id", "content")) {
            if (!header.containsKey(key)) {
                fault(Rule.MANIFEST_HEADER, "its header lacks '" + key + "'");
            } else if ((key.equals("schema") || key.equals("partition-spec")) && !Json.isValid(header.get(key))) {
                fault(Rule.MANIFEST_HEADER, "the '" + key + "' in its header is not JSON");
            }
        }
        String content = manifest.holdsDeletes() ? "deletes" : "data";
        if (!header.getOrDefault("content", content).equals(content)) {
            fault(Rule.MANIFEST_HEADER, "it holds " + content + ", and its header says " + header.get("content"));
        }
        String spec = String.valueOf(manifest.specId());
        if (!header.getOrDefault("partition-spec-id", spec).equals(spec)) {
            fault(
                    Rule.MANIFEST_SPEC,
                    "it has the partition spec " + header.get("partition-spec-id") + ", and is listed with " + spec);
        }
        fieldWithoutId(file.schema()).ifPresent(problem -> fault(Rule.AVRO_FIELD_IDS, problem));
        List<Integer> expected = layout.fields().stream().map(Field::id).toList();
        member(file.schema(), 2)
                .flatMap(entry -> member(entry, 102))
                .map(partition -> partition.members().stream()
                        .map(AvroType.Member::fieldId)
                        .toList())
                .filter(ids -> !version.equals("1") && !layout.spec().isUnpartitioned() && !ids.containsAll(expected))
                .ifPresent(ids -> fault(
                        Rule.AVRO_FIELD_IDS,
                        "its partition fields have the ids " + ids + ", and those of its spec " + expected));
    }

    private static Optional<AvroType> member(AvroType record, int id) {
        return record.members().stream()
                .filter(member -> member.fieldId() == id)
                .map(AvroType.Member::type)
                .findFirst();
    }

    private void checkPartitions() {
        List<PartitionSummary> summaries = manifest.partitions();
        if (summaries.isEmpty() || layout.spec().isUnpartitioned()) {
            return;
        }
        if (summaries.size() != layout.fields().size()) {
            fault(
                    Rule.MANIFEST_PARTITIONS,
                    "it is listed with " + summaries.size() + " partition ranges for "
                            + layout.fields().size() + " fields");
            return;
        }
        for (int i = 0; i < summaries.size(); i++) {
            Field field = layout.fields().get(i);
            for (Partition partition : field.type().kind() == Type.Kind.UNKNOWN ? Set.<Partition>of() : partitions) {
                if (!covers(summaries.get(i), field.type(), partition.get(i))) {
                    fault(
                            Rule.MANIFEST_PARTITIONS,
                            "the range listed for '" + field.name() + "' leaves out its value "
                                    + Violation.text(layout, i, partition.get(i)));
                    break;
                }
            }
        }
    }

    private static boolean covers(PartitionSummary summary, Type type, @Nullable Object value) {
        if (value == null || Values.isNaN(value)) {
            return value == null ? summary.containsNull() : !Boolean.FALSE.equals(summary.containsNan());
        }
        Object lower = summary.lower() == null
                ? null
                : ValueBytes.decode(type, summary.lower().array());
        Object upper = summary.upper() == null
                ? null
                : ValueBytes.decode(type, summary.upper().array());
        if (lower == null || upper == null) {
            return false;
        }
        // Apache Iceberg orders each half of a UUID as a signed number.
        return (Values.compareBounds(lower, value) <= 0 && Values.compareBounds(value, upper) <= 0)
                || (value instanceof UUID id && id.compareTo((UUID) lower) >= 0 && id.compareTo((UUID) upper) <= 0);
    }

    private static String text(ManifestFile.Counts counts) {
        return counts.addedFiles() + ", " + counts.existingFiles() + " and " + counts.deletedFiles() + " files of "
                + counts.addedRows() + ", " + counts.existingRows() + " and " + counts.deletedRows() + " rows";
    }

    private void fault(Rule rule, String problem) {
        faults.add(new Violation(rule, Violation.Subject.MANIFEST, manifest.path(), problem));
    }
}
