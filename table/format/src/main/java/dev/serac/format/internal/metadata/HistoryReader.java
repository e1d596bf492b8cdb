package dev.serac.format.internal.metadata;

import static dev.serac.format.internal.json.PlainJson.expect;

import dev.serac.error.DamagedFileException;
import dev.serac.format.internal.json.Json;
import dev.serac.format.internal.json.PlainJson;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Reads the two long lists of a metadata file, its snapshots and their log, with no tree in between. It takes only their usual form.
 * For any other, sound or not, the file is read again as a tree, so that {@link MetadataReader} alone judges it.
 */
final class HistoryReader {
    /** What stands in the tree for the list of that name. */
    record Snapshots(List<Snapshot> list) {}

    record Log(List<TableMetadata.SnapshotLogEntry> list) {}

    private final byte[] bytes;
    private final PlainJson json;
    private final PlainJson.Names snapshotNames = new PlainJson.Names();
    private final PlainJson.Names summaryNames = new PlainJson.Names();
    private final PlainJson.Names logNames = new PlainJson.Names();
    private List<String> lastNames = List.of();
    private String[] names = new String[32];
    private String[] values = new String[32];

    private HistoryReader(byte[] bytes) {
        this.bytes = bytes;
        this.json = new PlainJson(bytes);
    }

    static @Nullable Object parse(byte[] bytes, String location) {
        try {
            return new HistoryReader(bytes).tree(location);
        } catch (PlainJson.Unusual | DamagedFileException e) {
            return Json.parse(bytes, location);
        }
    }

    /** The general parser gets the rest of the file, with the two lists emptied. */
    private Map<Object, @Nullable Object> tree(String location) {
        Map<String, Object> lists = new HashMap<>();
        ByteArrayOutputStream rest = new ByteArrayOutputStream();
        int copied = 0;
        PlainJson.Names fields = new PlainJson.Names();
        for (String name = json.firstName(fields); name != null; name = json.nextName(fields)) {
            if (name.equals("snapshots") || name.equals("snapshot-log")) {
                rest.write(bytes, copied, json.position() - copied);
                rest.writeBytes(new byte[] {'[', ']'});
                lists.put(
                        name,
                        name.equals("snapshots") ? new Snapshots(list(this::snapshot)) : new Log(list(this::logEntry)));
                copied = json.position();
            } else {
                json.skipValue();
            }
        }
        rest.write(bytes, copied, bytes.length - copied);
        Map<Object, @Nullable Object> tree =
                new LinkedHashMap<>((Map<?, ?>) given(Json.parse(rest.toByteArray(), location)));
        tree.putAll(lists);
        return tree;
    }

    private <T> List<T> list(Supplier<T> item) {
        List<T> items = new ArrayList<>();
        for (boolean more = json.firstItem(); more; more = json.nextItem()) {
            items.add(item.get());
        }
        return items;
    }

    private Snapshot snapshot() {
        Long id = null;
        Long parentId = null;
        Long sequenceNumber = null;
        Long timestampMs = null;
        Long schemaId = null;
        Long firstRowId = null;
        Long addedRows = null;
        String manifestList = null;
        Map<String, String> summary = Map.of();
        for (String name = json.firstName(snapshotNames); name != null; name = json.nextName(snapshotNames)) {
            switch (name) {
                case "snapshot-id" -> id = json.number();
                case "parent-snapshot-id" -> parentId = json.number();
                case "sequence-number" -> sequenceNumber = json.number();
                case "timestamp-ms" -> timestampMs = json.number();
                case "schema-id" -> schemaId = json.number();
                case "first-row-id" -> firstRowId = json.number();
                case "added-rows" -> addedRows = json.number();
                case "manifest-list" -> manifestList = json.text(null);
                case "summary" -> summary = summary();
                default -> throw new PlainJson.Unusual();
            }
        }
        expect(schemaId == null || schemaId == schemaId.intValue());
        return new Snapshot(
                given(id),
                parentId,
                sequenceNumber == null ? 0 : sequenceNumber,
                given(timestampMs),
                given(manifestList),
                List.of(),
                summary,
                schemaId == null ? null : schemaId.intValue(),
                firstRowId == null ? null : new Snapshot.RowIds(firstRowId, addedRows == null ? 0 : addedRows),
                Map.of());
    }

    private Map<String, String> summary() {
        int size = 0;
        boolean asBefore = true;
        for (String name = json.firstName(summaryNames); name != null; name = json.nextName(summaryNames)) {
            if (size == names.length) {
                names = Arrays.copyOf(names, 2 * size);
                values = Arrays.copyOf(values, 2 * size);
            }
            asBefore &= name.equals(names[size]);
            names[size] = name;
            values[size] = json.text(values[size]);
            size++;
        }
        if (!asBefore || size != lastNames.size()) {
            lastNames = List.of(Arrays.copyOf(names, size));
            expect(new HashSet<>(lastNames).size() == size);
        }
        SummaryMap summary = new SummaryMap(lastNames, Arrays.copyOf(values, size));
        return size <= SummaryMap.MOST_TO_SEARCH ? summary : Collections.unmodifiableMap(new LinkedHashMap<>(summary));
    }

    private TableMetadata.SnapshotLogEntry logEntry() {
        Long timestampMs = null;
        Long snapshotId = null;
        for (String name = json.firstName(logNames); name != null; name = json.nextName(logNames)) {
            switch (name) {
                case "timestamp-ms" -> timestampMs = json.number();
                case "snapshot-id" -> snapshotId = json.number();
                default -> throw new PlainJson.Unusual();
            }
        }
        return new TableMetadata.SnapshotLogEntry(given(timestampMs), given(snapshotId));
    }

    private static <T> T given(@Nullable T value) {
        if (value == null) {
            throw new PlainJson.Unusual();
        }
        return value;
    }
}
