package dev.serac.server.internal.rest;

import dev.serac.catalog.rest.internal.wire.CreateTableRequest;
import dev.serac.format.internal.metadata.Commit;
import dev.serac.format.internal.metadata.TableProperties;
import dev.serac.format.internal.metadata.Update;
import dev.serac.format.internal.schema.FieldPath;
import dev.serac.format.internal.schema.SchemaJson;
import dev.serac.format.internal.schema.Schemas;
import dev.serac.schema.Field;
import dev.serac.schema.PartitionField;
import dev.serac.schema.PartitionSpec;
import dev.serac.schema.Schema;
import dev.serac.schema.SortField;
import dev.serac.schema.SortOrder;
import dev.serac.server.internal.reply.HttpError;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;

/** Turns a request to create a table into its first commit. Fields get new ids from 1, as clients expect. */
final class CreateTableCommit {
    private final Map<Integer, Integer> newIds = new HashMap<>();
    private final List<Field> columns;

    private CreateTableCommit(List<Field> given) {
        columns = Schemas.assignIds(given, new AtomicInteger()::incrementAndGet);
        Iterator<FieldPath> fresh = FieldPath.all(columns).iterator();
        for (FieldPath path : FieldPath.all(given)) {
            // A repeated id does harm only where something names it.
            newIds.merge(path.leaf().id(), fresh.next().leaf().id(), (first, second) -> Update.UNASSIGNED);
        }
    }

    static Commit commitOf(CreateTableRequest request, UUID uuid, String location) {
        CreateTableCommit table = new CreateTableCommit(request.schema().columns());
        Map<String, String> properties = new LinkedHashMap<>();
        // Older engines would otherwise fall back to gzip.
        properties.put(TableProperties.PARQUET_CODEC.name(), TableProperties.PARQUET_CODEC.defaultValue());
        properties.putAll(request.properties());
        properties.remove(TableProperties.FORMAT_VERSION.name());
        List<PartitionField> partitions = new ArrayList<>();
        for (PartitionField field : request.spec().fields()) {
            partitions.add(new PartitionField(
                    table.renumbered(field.sourceIds()),
                    SchemaJson.FIRST_PARTITION_ID + partitions.size(),
                    field.name(),
                    field.transform()));
        }
        List<SortField> order = request.order().fields().stream()
                .map(field -> new SortField(
                        table.renumbered(field.sourceIds()), field.transform(), field.ascending(), field.nullsFirst()))
                .toList();
        return Commit.of(
                null,
                List.of(
                        new Update.AssignUuid(uuid.toString()),
                        new Update.UpgradeFormatVersion(TableProperties.FORMAT_VERSION.in(request.properties())),
                        new Update.SetLocation(location),
                        new Update.SetProperties(properties),
                        new Update.AddSchema(new Schema(
                                0,
                                table.columns,
                                table.renumbered(request.schema().identifierFieldIds()))),
                        new Update.SetCurrentSchema(Update.LAST_ADDED),
                        new Update.AddSpec(new PartitionSpec(0, partitions)),
                        new Update.SetDefaultSpec(Update.LAST_ADDED),
                        new Update.AddSortOrder(new SortOrder(Update.UNASSIGNED, order)),
                        new Update.SetDefaultSortOrder(Update.LAST_ADDED)));
    }

    private List<Integer> renumbered(List<Integer> ids) {
        return ids.stream()
                .map(id -> {
                    int fresh = newIds.getOrDefault(id, Update.UNASSIGNED);
                    if (fresh == Update.UNASSIGNED) {
                        throw HttpError.badRequest(
                                "The request names the field id " + id + ", which its schema must have exactly once.");
                    }
                    return fresh;
                })
                .toList();
    }
}
