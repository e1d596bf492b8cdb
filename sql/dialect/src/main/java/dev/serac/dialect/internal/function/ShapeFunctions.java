package dev.serac.dialect.internal.function;

import static dev.serac.dialect.internal.type.DataType.Simple.BINARY;
import static dev.serac.dialect.internal.type.DataType.Simple.BOOLEAN;
import static dev.serac.dialect.internal.type.DataType.Simple.DOUBLE;
import static dev.serac.dialect.internal.type.DataType.Simple.STRING;
import static dev.serac.dialect.internal.type.DataType.Simple.VOID;

import dev.serac.dialect.internal.type.DataType;
import dev.serac.dialect.internal.type.ExtraTypes;
import dev.serac.dialect.internal.typed.Typed;
import dev.serac.engine.internal.sql.FilterSql;
import dev.serac.schema.Type;
import dev.serac.schema.Types;

/** Functions that make geometries and geographies, show them, and test them against a box. */
final class ShapeFunctions {
    static final String NAMES = "st_geomfromtext st_geomfromwkt st_geomfromwkb st_geogfromtext st_geogfromwkt"
            + " st_geogfromwkb st_astext st_aswkt st_asbinary st_aswkb st_intersects_box st_geog_intersects_box";

    private static final DataType GEOMETRY = new DataType.Extra(Types.GEOMETRY);
    private static final DataType GEOGRAPHY = new DataType.Extra(Types.GEOGRAPHY);

    private ShapeFunctions() {}

    static Typed resolve(Call call) {
        return switch (call.name()) {
            case "st_geomfromtext", "st_geomfromwkt" ->
                call.cast(call.takes(STRING).get(0), GEOMETRY);
            case "st_geogfromtext", "st_geogfromwkt" ->
                call.cast(call.takes(STRING).get(0), GEOGRAPHY);
            case "st_geomfromwkb" -> call.cast(call.takes(BINARY).get(0), GEOMETRY);
            case "st_geogfromwkb" -> call.cast(call.takes(BINARY).get(0), GEOGRAPHY);
            case "st_astext", "st_aswkt" ->
                call.cast(shapeFirst(call.count(1, 1)).get(0), STRING);
            case "st_asbinary", "st_aswkb" ->
                call.cast(shapeFirst(call.count(1, 1)).get(0), BINARY);
            case "st_intersects_box" -> boxTest(call, Type.Kind.GEOMETRY);
            case "st_geog_intersects_box" -> boxTest(call, Type.Kind.GEOGRAPHY);
            default -> throw call.notOfFamily();
        };
    }

    /** The engine knows this form in a plan, and prunes files by it. */
    private static Typed boxTest(Call call, Type.Kind surface) {
        return shapeFirst(call.count(5, 5))
                .expectFrom(1, DOUBLE)
                .sql(BOOLEAN, FilterSql.boxFunction(surface) + "(hex(st_aswkb({0})), {1}, {2}, {3}, {4})");
    }

    private static Call shapeFirst(Call call) {
        DataType type = call.type(0);
        if (type == STRING || type == VOID) {
            return call.set(0, call.cast(call.get(0), GEOMETRY));
        } else if (!ExtraTypes.isShape(type)) {
            throw call.mismatch("its argument 1 must be a geometry or a geography, and "
                    + call.argument(0).text() + " is " + type);
        }
        return call;
    }
}
