package dev.serac.dialect.internal.function;

import static dev.serac.dialect.internal.type.DataType.Simple.BIGINT;
import static dev.serac.dialect.internal.type.DataType.Simple.INT;
import static dev.serac.dialect.internal.type.DataType.Simple.VOID;

import dev.serac.dialect.internal.type.DataType;
import dev.serac.dialect.internal.typed.Lambdas;
import dev.serac.dialect.internal.typed.Structs;
import dev.serac.dialect.internal.typed.Typed;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The functions that give several rows. Each makes an array of structs. */
public final class Generators {
    static final String NAMES =
            "explode explode_outer posexplode posexplode_outer inline inline_outer stack json_tuple variant_explode variant_explode_outer";

    private Generators() {}

    /** Gives a row of NULLs where the generator gives none. */
    public static Typed.Generator outer(Typed.Generator generator) {
        return new Typed.Generator(Typed.sql(
                generator.rows().type(),
                "CASE WHEN len({0}) > 0 THEN {0} ELSE CAST([NULL] AS {type}) END",
                generator.rows()));
    }

    static Typed resolve(Call call) {
        Typed.Generator generator = new Typed.Generator(
                switch (call.name().replace("_outer", "")) {
                    case "explode" -> exploded(call);
                    case "posexplode" -> numbered(exploded(call));
                    case "inline" -> {
                        if (!(call.count(1, 1).type(0) instanceof DataType.ArrayOf array
                                && array.element() instanceof DataType.Struct)) {
                            throw call.mismatch("it takes an array of structs, and not " + call.type(0));
                        }
                        yield call.get(0);
                    }
                    case "json_tuple" -> JsonFunctions.tuple(call);
                    case "variant_explode" -> VariantFunctions.exploded(call);
                    case "stack" -> stacked(call.atLeast(2));
                    default -> throw call.notOfFamily();
                });
        return call.name().endsWith("_outer") ? outer(generator) : generator;
    }

    private static Typed exploded(Call call) {
        if (call.count(1, 1).type(0) instanceof DataType.MapOf map) {
            return call.sql(map.entries(), "map_entries({0})");
        } else if (!(call.type(0) instanceof DataType.ArrayOf)) {
            throw call.mismatch("it takes an array or a map, and not " + call.type(0));
        }
        return Lambdas.transform(call.get(0), element -> Structs.of(List.of("col"), List.of(element)));
    }

    private static Typed numbered(Typed rows) {
        DataType.Struct row = (DataType.Struct) rows.type().parts().get(0);
        Typed.Lambda lambda = Lambdas.of(
                List.of(row, BIGINT),
                variables -> Structs.of(
                        Stream.concat(Stream.of("pos"), row.names().stream()).toList(),
                        Stream.concat(
                                        Stream.of(Typed.sql(INT, "CAST({0} - 1 AS {type})", variables.get(1))),
                                        Structs.members(variables.get(0)).stream())
                                .toList()));
        return Typed.sql(new DataType.ArrayOf(lambda.type()), "list_transform({0}, {1})", rows, lambda);
    }

    /** The values fill so many rows, one row after the other, and NULLs fill the rest. */
    private static Typed stacked(Call call) {
        if (call.type(0) != INT || !(call.constant(0) instanceof Long rows) || rows < 1 || rows > 10_000) {
            throw call.mismatch("its first argument must be a number of rows from 1 to 10,000");
        }
        int width = (int) ((call.size() - 2) / rows + 1);
        IntFunction<Typed> cell = index -> index + 1 < call.size() ? call.get(index + 1) : Typed.Literal.nullOf(VOID);
        List<DataType> types = new ArrayList<>();
        for (int column = 0; column < width; column++) {
            List<DataType> given = IntStream.iterate(column, i -> i < call.size(), i -> i + width)
                    .mapToObj(cell)
                    .map(Typed::type)
                    .filter(type -> type != VOID)
                    .distinct()
                    .toList();
            if (given.size() > 1) {
                throw call.mismatch("the values of a column must have one type, and not " + given);
            }
            types.add(given.isEmpty() ? VOID : given.get(0));
        }
        List<String> names =
                IntStream.range(0, width).mapToObj(column -> "col" + column).toList();
        List<Typed> structs = IntStream.range(0, rows.intValue())
                .mapToObj(row -> Structs.of(
                        names,
                        IntStream.range(0, width)
                                .mapToObj(column -> call.cast(cell.apply(row * width + column), types.get(column)))
                                .toList()))
                .toList();
        return Typed.sql(new DataType.ArrayOf(structs.get(0).type()), "[{*}]", structs);
    }
}
