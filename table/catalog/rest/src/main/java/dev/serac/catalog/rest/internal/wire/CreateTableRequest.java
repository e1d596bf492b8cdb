package dev.serac.catalog.rest.internal.wire;

import dev.serac.format.internal.json.Json;
import dev.serac.format.internal.json.JsonObject;
import dev.serac.format.internal.schema.SchemaJson;
import dev.serac.schema.PartitionSpec;
import dev.serac.schema.Schema;
import dev.serac.schema.SortOrder;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A table to create. Its ids only tie the parts together: the catalog gives new ones.
 *
 * @param staged whether the table is only prepared, to be created by a later commit
 */
public record CreateTableRequest(
        String name,
        @Nullable String location,
        Schema schema,
        PartitionSpec spec,
        SortOrder order,
        Map<String, String> properties,
        boolean staged) {

    public static CreateTableRequest read(JsonObject json) {
        return new CreateTableRequest(
                json.string("name"),
                json.optionalString("location"),
                UpdateJson.readSchema(json.object("schema")),
                json.has("partition-spec")
                        ? UpdateJson.readSpec(json.object("partition-spec"))
                        : new PartitionSpec(0, List.of()),
                json.has("write-order") ? UpdateJson.readOrder(json.object("write-order")) : SortOrder.UNSORTED,
                json.stringMap("properties"),
                json.has("stage-create") && json.bool("stage-create"));
    }

    public Map<String, @Nullable Object> write() {
        return Json.object(
                "name", name,
                "location", location,
                "schema", SchemaJson.write(schema),
                "partition-spec", SchemaJson.write(spec),
                "write-order", SchemaJson.write(order),
                "properties", properties,
                "stage-create", staged);
    }
}
