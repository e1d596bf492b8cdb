package dev.serac.dialect.internal.function;

import static dev.serac.dialect.internal.type.DataType.Simple.INT;
import static dev.serac.dialect.internal.type.DataType.Simple.INTERVAL;
import static dev.serac.dialect.internal.type.DataType.Simple.STRING;
import static dev.serac.dialect.internal.type.DataType.Simple.VARIANT;

import dev.serac.dialect.internal.function.encoding.FormatOptions;
import dev.serac.dialect.internal.function.encoding.InferredTypes;
import dev.serac.dialect.internal.function.encoding.JsonPaths;
import dev.serac.dialect.internal.function.encoding.JsonReader;
import dev.serac.dialect.internal.function.encoding.JsonWriter;
import dev.serac.dialect.internal.type.DataType;
import dev.serac.dialect.internal.typed.Typed;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Functions on JSON. They run in Java, since DuckDB's own read other syntax and write numbers in another way. */
final class JsonFunctions {
    static final String NAMES = "get_json_object json_array_length json_object_keys from_json to_json schema_of_json";

    private JsonFunctions() {}

    static Typed resolve(Call call) {
        return switch (call.name()) {
            case "get_json_object" -> {
                JsonPaths fixed = call.takes(STRING, STRING).isConstant(1) && call.constant(1) instanceof String path
                        ? new JsonPaths(path)
                        : null;
                yield call.java(
                        STRING, values -> (fixed != null ? fixed : new JsonPaths(values.text(1))).find(values.text(0)));
            }
            case "json_array_length" ->
                call.takes(STRING)
                        .java(
                                INT,
                                values -> Optional.ofNullable(JsonPaths.items(values.text(0), true))
                                        .map(List::size)
                                        .orElse(null));
            case "json_object_keys" ->
                call.takes(STRING).java(new DataType.ArrayOf(STRING), values -> JsonPaths.items(values.text(0), false));
            case "from_json" -> fromJson(call.count(2, 3).expect(0, STRING).shown("from_json({0})"));
            case "to_json" -> toJson(call.count(1, 2).shown("to_json({0})"));
            case "schema_of_json" ->
                Typed.Literal.of(InferredTypes.text(
                        InferredTypes.ofJson(
                                FormatArguments.example(call.count(1, 2).shown("schema_of_json({0})")),
                                FormatArguments.options(
                                        call, 1, JsonReader.SYNTAX_OPTIONS, "primitivesAsString prefersDecimal")),
                        "STRUCT"));
            default -> throw call.notOfFamily();
        };
    }

    /** The one row of {@code json_tuple}. */
    static Typed tuple(Call call) {
        DataType row = new DataType.Struct(IntStream.range(0, call.atLeast(2).size() - 1)
                .mapToObj(i -> new DataType.Member("c" + i, STRING))
                .toList());
        return call.other(
                "array",
                call.expectFrom(0, STRING)
                        .javaTakingNulls(
                                row,
                                values -> JsonPaths.fields(
                                        (String) values.get(0),
                                        IntStream.range(1, values.size())
                                                .mapToObj(values::get)
                                                .toList())));
    }

    private static Typed fromJson(Call call) {
        DataType type = FormatArguments.schema(call, 1);
        if (!(type.isNested() || type == VARIANT)
                || type.contains(part -> part instanceof DataType.MapOf map && map.key() != STRING)) {
            throw call.mismatch("it gives a struct, an array, a variant or a map with text for keys, and not " + type);
        } else if (type instanceof DataType.MapOf) {
            call.shownExactly("entries");
        }
        FormatArguments.refuse(call, type, part -> part == INTERVAL);
        JsonReader reader = new JsonReader(
                type,
                FormatArguments.options(
                        call, 2, JsonReader.SYNTAX_OPTIONS, FormatOptions.OF_TIMES, FormatOptions.OF_BAD_RECORDS));
        return call.java(type, values -> reader.read(values.text(0)));
    }

    private static Typed toJson(Call call) {
        DataType type = call.type(0);
        if (!type.isNested() && type != VARIANT && type != DataType.Simple.VOID) {
            throw call.mismatch("it takes a struct, an array, a map or a variant, and not " + type);
        }
        FormatArguments.refuse(
                call, type, part -> part instanceof DataType.MapOf map && !JsonWriter.writesKeysOf(map.key()));
        JsonWriter writer =
                new JsonWriter(FormatArguments.options(call, 1, FormatOptions.OF_TIMES, "pretty ignoreNullFields"));
        return call.java(STRING, values -> writer.write(values.value(0), type));
    }
}
