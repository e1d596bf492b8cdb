package dev.serac.verify.internal;

import static java.util.Objects.requireNonNullElse;

import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.format.internal.manifest.FileContent;
import dev.serac.format.internal.manifest.ManifestEntry;
import dev.serac.format.internal.manifest.ManifestFile;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.format.internal.metrics.Metrics;
import dev.serac.format.internal.schema.FieldPath;
import dev.serac.format.internal.schema.ReservedFields;
import dev.serac.format.internal.value.Bytes;
import dev.serac.format.internal.value.ValueBytes;
import dev.serac.format.internal.value.Values;
import dev.serac.schema.Field;
import dev.serac.schema.Type;
import java.util.List;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The rules that one live manifest entry must obey by itself. */
final class EntryRules {
    private final TableMetadata table;
    private final ManifestFile manifest;
    private final Consumer<Violation> faults;
    private final List<FieldPath> leaves;

    EntryRules(TableMetadata table, ManifestFile manifest, Consumer<Violation> faults) {
        this.table = table;
        this.manifest = manifest;
        this.faults = faults;
        this.leaves = singleValued(table.schema().columns());
    }

    /** The fields that have one value in a row. Writers do not agree on what the metrics of the others mean. */
    static List<FieldPath> singleValued(List<Field> columns) {
        return FieldPath.all(columns).stream()
                .filter(path -> !path.isRepeated() && !path.leaf().type().isNested())
                .filter(path -> path.leaf().type().kind() != Type.Kind.UNKNOWN
                        && path.leaf().type().kind() != Type.Kind.VARIANT)
                .toList();
    }

    void check(ManifestEntry entry) {
        ContentFile file = entry.file();
        BiConsumer<Rule, String> fault = (rule, problem) -> faults.accept(Violation.of(rule, file, problem));
        long data = entry.dataSequenceNumber();
        // Early writers of version 2 left the file's own number out.
        long added = entry.fileSequenceNumber() == ManifestEntry.UNASSIGNED
                ? manifest.sequenceNumber()
                : entry.fileSequenceNumber();
        if (data < 0 || data > added || added > manifest.sequenceNumber()) {
            fault.accept(
                    Rule.ENTRY_SEQUENCE,
                    "the sequence numbers of its data, its file and its manifest are " + data + ", " + added + " and "
                            + manifest.sequenceNumber());
        }
        if (table.formatVersion() < (file.isData() ? 1 : file.isVector() ? 3 : 2)) {
            fault.accept(
                    Rule.FORMAT_VERSION,
                    "a table of format version " + table.formatVersion() + " cannot have "
                            + (file.isVector() ? "deletion vectors" : "delete files"));
        }
        checkFields(file, fault);
        file.scope().equalityIds().forEach(id -> {
            if (file.content() != FileContent.EQUALITY_DELETES) {
                fault.accept(Rule.EQUALITY_IDS, "it holds positions, and has equality ids");
            } else if (table.findField(id)
                    .filter(key -> !key.isRepeated()
                            && !key.leaf().type().isNested()
                            && !Values.isFloating(key.leaf().type()))
                    .isEmpty()) {
                fault.accept(Rule.EQUALITY_IDS, "the field with the id " + id + " is in no schema, or cannot be a key");
            }
        });
        List<Long> offsets = file.layout().splitOffsets();
        if (IntStream.range(0, offsets.size())
                .anyMatch(i ->
                        offsets.get(i) < (i == 0 ? 0 : offsets.get(i - 1)) || offsets.get(i) >= file.sizeInBytes())) {
            fault.accept(Rule.SPLIT_OFFSETS, "its split offsets do not ascend within the file");
        }
        for (FieldPath path : file.content() == FileContent.POSITION_DELETES
                ? singleValued(ReservedFields.POSITION_DELETE)
                : leaves) {
            String problem = contradiction(file, path);
            if (problem != null) {
                fault.accept(Rule.METRICS_CONSISTENT, "the column '" + path.dotted() + "' is recorded with " + problem);
                break;
            }
        }
    }

    private static void checkFields(ContentFile file, BiConsumer<Rule, String> fault) {
        if (file.recordCount() < 0) {
            fault.accept(Rule.RECORD_COUNT, "it is recorded with " + file.recordCount() + " rows");
        }
        if (file.isVector() && file.content() != FileContent.POSITION_DELETES) {
            fault.accept(Rule.ENTRY_FIELDS, "it is recorded as Puffin, which only deletion vectors can be");
        }
        if (file.firstRowId() != null && (file.firstRowId() < 0 || !file.isData())) {
            fault.accept(Rule.ENTRY_FIELDS, "it cannot have the first row id " + file.firstRowId());
        }
        Long offset = file.scope().offset();
        if (offset != null
                && (offset < 0 || file.contentSize() <= 0 || file.contentSize() > file.sizeInBytes() - offset)) {
            fault.accept(
                    Rule.ENTRY_FIELDS,
                    "a vector of " + file.contentSize() + " bytes at " + offset + " is not within the file");
        }
    }

    private static @Nullable String contradiction(ContentFile file, FieldPath path) {
        Metrics metrics = file.metrics();
        int id = path.leaf().id();
        Type type = path.leaf().type();
        Long values = metrics.valueCounts().get(id);
        long nulls = requireNonNullElse(metrics.nullCounts().get(id), 0L);
        long nans = requireNonNullElse(metrics.nanCounts().get(id), 0L);
        if (values != null
                && (path.fields().size() == 1 ? values != file.recordCount() : values > file.recordCount())) {
            return values + " values in " + file.recordCount() + " rows";
        }
        if (nulls < 0 || nans < 0 || nulls + nans > requireNonNullElse(values, Math.max(0, file.recordCount()))) {
            return nulls + " nulls and " + nans + " NaNs among " + requireNonNullElse(values, file.recordCount())
                    + " values";
        }
        if (Values.isShape(type)) {
            return null;
        }
        Bytes lowerBytes = metrics.lowerBounds().get(id);
        Bytes upperBytes = metrics.upperBounds().get(id);
        Object lower = lowerBytes == null ? null : ValueBytes.decode(type, lowerBytes.array());
        Object upper = upperBytes == null ? null : ValueBytes.decode(type, upperBytes.array());
        if ((lowerBytes != null && lower == null)
                || (upperBytes != null && upper == null)
                || Values.isNaN(lower)
                || Values.isNaN(upper)) {
            return "a bound that is NaN, or no " + type;
        }
        boolean reversed = lower != null
                && upper != null
                && Values.compare(lower, upper) > 0
                && !(lower instanceof UUID least && least.compareTo((UUID) upper) <= 0);
        return reversed ? "a lower bound above its upper bound" : null;
    }
}
