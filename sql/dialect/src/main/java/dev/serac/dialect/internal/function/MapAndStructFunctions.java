package dev.serac.dialect.internal.function;

import static dev.serac.dialect.internal.type.DataType.Simple.BOOLEAN;
import static dev.serac.dialect.internal.type.DataType.Simple.STRING;
import static dev.serac.dialect.internal.type.DataType.Simple.VARIANT;
import static dev.serac.dialect.internal.type.TypeGroup.ANY;
import static dev.serac.dialect.internal.type.TypeGroup.ARRAY;
import static dev.serac.dialect.internal.type.TypeGroup.MAP;
import static java.util.stream.Collectors.joining;

import dev.serac.dialect.internal.type.DataType;
import dev.serac.dialect.internal.typed.Structs;
import dev.serac.dialect.internal.typed.Typed;
import dev.serac.error.ErrorCode;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/** Functions that make maps and structs, and take them apart. DuckDB refuses a key that is NULL or stands twice, as Spark does. */
final class MapAndStructFunctions {
    static final String NAMES =
            "() struct named_struct map map_from_arrays map_from_entries map_concat map_keys map_values map_entries map_contains_key";

    private MapAndStructFunctions() {}

    static Typed resolve(Call call) {
        return switch (call.name()) {
            case "struct" -> struct(call);
            case "()" ->
                struct(call.shownExactly(IntStream.range(0, call.size())
                        .mapToObj(i ->
                                memberName(call, i) + ", " + call.argument(i).text())
                        .collect(joining(", ", "named_struct(", ")"))));
            case "named_struct" -> namedStruct(inPairs(call));
            case "map" ->
                fromArrays(
                        call,
                        call.other("array", everySecond(inPairs(call), 0)),
                        call.other("array", everySecond(call, 1)));
            case "map_from_arrays" -> fromArrays(call.takes(ARRAY, ARRAY), call.get(0), call.get(1));
            case "map_from_entries" -> fromEntries(call.takes(ARRAY));
            case "map_concat" -> concatenated(call.expectFrom(0, MAP));
            case "map_keys" -> keys(call.takes(MAP).get(0));
            case "map_values" ->
                call.takes(MAP).sql(new DataType.ArrayOf(call.type(0).parts().get(1)), "map_values({0})");
            case "map_entries" -> entries(call.takes(MAP).get(0));
            case "map_contains_key" ->
                ArrayFunctions.withElement(call.takes(MAP, ANY), 1).sql(BOOLEAN, "map_contains({0}, {1})");
            default -> throw call.notOfFamily();
        };
    }

    static Typed lookUp(Typed map, Typed key) {
        return Typed.sql(map.type().parts().get(1), "map_extract_value({0}, {1})", map, key);
    }

    static Typed keys(Typed map) {
        return Typed.sql(new DataType.ArrayOf(map.type().parts().get(0)), "map_keys({0})", map);
    }

    static Typed entries(Typed map) {
        return Typed.sql(((DataType.MapOf) map.type()).entries(), "map_entries({0})", map);
    }

    /** @param entries structs of a key and a value, none of them NULL */
    static Typed ofEntries(Call call, Typed entries) {
        List<DataType> parts = entries.type().parts().get(0).parts();
        return Typed.sql(mapType(call, parts.get(0), parts.get(1)), "map_from_entries({0})", entries);
    }

    private static DataType mapType(Call call, DataType key, DataType value) {
        if (key.contains(part -> part instanceof DataType.MapOf || part == VARIANT)) {
            throw call.mismatch("the keys of a map cannot be " + key);
        }
        return new DataType.MapOf(key, value);
    }

    private static Typed struct(Call call) {
        return Structs.of(
                IntStream.range(0, call.size())
                        .mapToObj(i -> memberName(call, i))
                        .toList(),
                call.values());
    }

    private static String memberName(Call call, int index) {
        return Objects.requireNonNullElse(call.argument(index).name(), "col" + (index + 1));
    }

    private static Call inPairs(Call call) {
        if (call.size() % 2 != 0) {
            throw call.error(
                    ErrorCode.WRONG_NUM_ARGS,
                    call.name() + " takes an even number of arguments, and got " + call.size() + ".");
        }
        return call;
    }

    private static Typed[] everySecond(Call call, int first) {
        return IntStream.range(0, call.size() / 2)
                .mapToObj(i -> call.get(2 * i + first))
                .toArray(Typed[]::new);
    }

    private static Typed namedStruct(Call call) {
        List<String> names = new ArrayList<>();
        for (int i = 0; i < call.size(); i += 2) {
            if (call.type(i) != STRING || !(call.constant(i) instanceof String name)) {
                throw call.mismatch("the name of a field must be text, and not "
                        + call.argument(i).text());
            }
            names.add(name);
        }
        return Structs.of(names, List.of(everySecond(call, 1)));
    }

    private static Typed fromArrays(Call call, Typed keys, Typed values) {
        return Typed.sql(
                mapType(call, keys.type().parts().get(0), values.type().parts().get(0)),
                "CAST(map({0}, {1}) AS {type})",
                keys,
                values);
    }

    private static Typed fromEntries(Call call) {
        if (!(ArrayFunctions.element(call) instanceof DataType.Struct entry)
                || entry.members().size() != 2) {
            throw call.mismatch("it takes an array of structs with two fields, and not " + call.type(0));
        }
        return ofEntries(call, call.sql(call.type(0), "CASE WHEN list_count({0}) = len({0}) THEN {0} END"));
    }

    private static Typed concatenated(Call call) {
        if (call.size() == 0) {
            return new Typed.Literal(new DataType.MapOf(STRING, STRING), List.of());
        }
        return call.sql(
                call.unify(),
                IntStream.range(0, call.size())
                        .mapToObj(i -> "map_entries({" + i + "})")
                        .collect(joining(" || ", "CAST(map_from_entries(", ") AS {type})")));
    }
}
