package dev.serac.rows.internal.file;

import dev.serac.error.UnsupportedFeatureException;
import dev.serac.format.internal.json.Json;
import dev.serac.schema.Field;
import dev.serac.schema.Type;
import dev.serac.schema.Types;
import java.util.Map;

/**
 * Names the coordinate systems that a file describes in PROJJSON, since an Iceberg type holds only a name.
 *
 * @param entries the file's own metadata
 */
public record CoordinateSystems(String location, Map<String, String> entries) {
    private static final String REFERENCE = "projjson:";
    private static final String UNKNOWN = "srid:0";

    public Type named(Type type) {
        if (type instanceof Type.Geography shape) {
            return new Type.Geography(name(shape.crs()), shape.algorithm());
        }
        return type instanceof Type.Geometry shape ? new Type.Geometry(name(shape.crs())) : type;
    }

    /** GeoParquet 1 stores shapes as plain binary, and lists their columns in the file's metadata. */
    public Field withGeoParquetType(Field column) {
        if (!column.type().equals(Types.BINARY)
                || !entries.containsKey("geo")
                || !(Json.parse(entries.get("geo"), location) instanceof Map<?, ?> geo
                        && geo.get("columns") instanceof Map<?, ?> columns
                        && columns.get(column.name()) instanceof Map<?, ?> shape
                        && "WKB".equals(shape.get("encoding")))) {
            return column;
        }
        Object stated = shape.get("crs");
        String crs = stated == null
                ? (shape.containsKey("crs") ? UNKNOWN : Types.DEFAULT_CRS)
                : name(stated instanceof String text ? text : Json.write(stated));
        return column.withType(
                "spherical".equals(shape.get("edges")) ? new Type.Geography(crs, "spherical") : new Type.Geometry(crs));
    }

    private String name(String crs) {
        String text = crs.startsWith(REFERENCE) ? entries.getOrDefault(crs.substring(REFERENCE.length()), crs) : crs;
        if (Json.isValid(text)
                && Json.parse(text, location) instanceof Map<?, ?> system
                && system.get("id") instanceof Map<?, ?> id) {
            text = id.get("authority") + ":" + id.get("code");
        }
        if (text.chars().anyMatch(letter -> "{[(,)".indexOf(letter) >= 0)) {
            throw new UnsupportedFeatureException(
                    location + " has shapes in a coordinate system without an identifier such as EPSG:5070, "
                            + "which an Iceberg type needs. Write the file with one.");
        }
        return text;
    }
}
