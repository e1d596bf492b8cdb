package dev.serac.maintenance.internal.rewrite;

import dev.serac.engine.internal.write.Curve;
import dev.serac.format.internal.json.Json;
import dev.serac.format.internal.json.JsonObject;
import dev.serac.format.internal.schema.SchemaJson;
import dev.serac.schema.SortOrder;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How a compaction lays out its new files.
 *
 * @param order has the id 0 when it is none of the table's
 * @param curve takes the place of the order
 * @param compressionFactor the expected size of the new files, as a share of the old ones'
 */
record OutputLayout(int specId, SortOrder order, @Nullable Curve curve, FileSizes sizes, double compressionFactor) {
    static OutputLayout fromJson(JsonObject json) {
        JsonObject curve = json.has("curve") ? json.object("curve") : null;
        return new OutputLayout(
                json.intValue("spec-id"),
                SchemaJson.readOrder(json.object("sort-order")),
                curve == null
                        ? null
                        : new Curve(
                                Curve.Shape.valueOf(curve.string("shape")),
                                curve.ints("field-ids"),
                                curve.intValue("value-bytes"),
                                curve.intValue("key-bytes")),
                new FileSizes(json.longValue("min-size"), json.longValue("target-size"), json.longValue("max-size")),
                Double.parseDouble(json.string("compression-factor")));
    }

    Map<String, @Nullable Object> toJson() {
        return Json.object(
                "spec-id",
                specId,
                "sort-order",
                SchemaJson.write(order),
                "curve",
                curve == null
                        ? null
                        : Json.object(
                                "shape",
                                curve.shape().name(),
                                "field-ids",
                                curve.fieldIds(),
                                "value-bytes",
                                curve.valueBytes(),
                                "key-bytes",
                                curve.keyBytes()),
                "min-size",
                sizes.least(),
                "target-size",
                sizes.target(),
                "max-size",
                sizes.most(),
                "compression-factor",
                String.valueOf(compressionFactor));
    }

    boolean isOrdered() {
        return curve != null || !order.isUnsorted();
    }
}
