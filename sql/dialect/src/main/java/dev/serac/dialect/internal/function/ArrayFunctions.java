package dev.serac.dialect.internal.function;

import static dev.serac.dialect.internal.type.DataType.Simple.BIGINT;
import static dev.serac.dialect.internal.type.DataType.Simple.BOOLEAN;
import static dev.serac.dialect.internal.type.DataType.Simple.FLOAT;
import static dev.serac.dialect.internal.type.DataType.Simple.INT;
import static dev.serac.dialect.internal.type.DataType.Simple.STRING;
import static dev.serac.dialect.internal.type.TypeGroup.ANY;
import static dev.serac.dialect.internal.type.TypeGroup.ARRAY;
import static dev.serac.dialect.internal.type.TypeGroup.INTEGRAL;
import static dev.serac.dialect.internal.type.TypeGroup.MAP;
import static java.util.stream.Collectors.joining;

import dev.serac.dialect.internal.type.DataType;
import dev.serac.dialect.internal.typed.Lambdas;
import dev.serac.dialect.internal.typed.SortKeys;
import dev.serac.dialect.internal.typed.Typed;
import dev.serac.error.ErrorCode;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/** Functions on arrays. Indexes count from 0 in brackets, and from 1 in functions. */
final class ArrayFunctions {
    static final String NAMES =
            "array [] get element_at try_element_at size cardinality array_size array_contains array_position arrays_overlap"
                    + " array_append array_prepend array_insert array_remove array_compact array_repeat slice flatten arrays_zip array_join"
                    + " array_distinct array_union array_intersect array_except array_min array_max sort_array shuffle sequence";

    private static final String INDEX_OF_ZERO = Failures.template(
            ErrorCode.INVALID_INDEX_OF_ZERO,
            "The index 0 is not valid here. The first element is 1, and the last is -1.");

    static final String CONSTRUCTOR = "CAST([{*}] AS {type})";

    private ArrayFunctions() {}

    static Typed resolve(Call call) {
        return switch (call.name()) {
            case "array" -> call.sql(new DataType.ArrayOf(call.unify()), CONSTRUCTOR);
            case "[]" -> subscript(call.shown("{0}[{1}]"));
            case "get" -> call.sql(element(call.takes(ARRAY, INT)), "{0}[greatest(CAST({1} AS BIGINT) + 1, 0)]");
            case "element_at", "try_element_at" -> elementAt(call.count(2, 2));
            case "size", "cardinality" ->
                call.takes(ARRAY.or(MAP))
                        .sql(
                                INT,
                                MAP.accepts(call.type(0))
                                        ? "CAST(cardinality({0}) AS {type})"
                                        : "CAST(len({0}) AS {type})");
            case "array_size" -> call.takes(ARRAY).sql(INT, "CAST(len({0}) AS {type})");
            case "array_contains" ->
                searching(call)
                        .sql(
                                BOOLEAN,
                                "CASE WHEN list_contains({0}, {1}) THEN true WHEN {1} IS NOT NULL AND list_count({0}) = len({0}) THEN false END");
            case "array_position" ->
                searching(call)
                        .sql(
                                BIGINT,
                                "CASE WHEN {0} IS NOT NULL AND {1} IS NOT NULL THEN CAST(coalesce(list_position({0}, {1}), 0) AS {type}) END");
            case "array_remove" ->
                searching(call)
                        .sql(
                                call.type(0),
                                "CASE WHEN {1} IS NOT NULL THEN list_filter({0}, lambda {x}: {x} IS DISTINCT FROM {1}) END");
            case "array_append" -> withElement(call.takes(ARRAY, ANY), 1).sql(call.type(0), "{0} || [{1}]");
            case "array_prepend" -> withElement(call.takes(ARRAY, ANY), 1).sql(call.type(0), "[{1}] || {0}");
            case "array_insert" -> insert(withElement(call.takes(ARRAY, INT, ANY), 2));
            case "array_compact" ->
                call.takes(ARRAY).sql(call.type(0), "list_filter({0}, lambda {x}: {x} IS NOT NULL)");
            case "array_repeat" -> call.takes(ANY, INT).sql(new DataType.ArrayOf(call.type(0)), "repeat([{0}], {1})");
            case "slice" -> slice(call.takes(ARRAY, INT, INT));
            case "flatten" -> flatten(call.takes(ARRAY));
            case "arrays_zip" ->
                zipped(
                        IntStream.range(0, call.size())
                                .mapToObj(i -> Objects.requireNonNullElse(
                                        call.argument(i).name(), "" + i))
                                .toList(),
                        call.expectFrom(0, ARRAY).values());
            case "array_join" -> join(call.takesUpTo(2, new DataType.ArrayOf(STRING), STRING, STRING));
            case "array_distinct" ->
                distinct(call.takes(ARRAY).requireOrderable(call.type(0)).get(0));
            case "array_union" -> distinct(twoSets(call).sql(call.type(0), "{0} || {1}"));
            case "array_intersect" -> distinct(filteredByOther(twoSets(call), "IS NOT NULL"));
            case "array_except" -> distinct(filteredByOther(twoSets(call), "IS NULL"));
            case "arrays_overlap" ->
                twoSets(call)
                        .sql(
                                BOOLEAN,
                                "CASE WHEN {0} IS NULL OR {1} IS NULL THEN NULL WHEN list_has_any({0}, {1}) THEN true"
                                        + " WHEN len({0}) = 0 OR len({1}) = 0 OR list_count({0}) + list_count({1}) = len({0}) + len({1}) THEN false END");
            case "array_min", "array_max" -> extreme(call.takes(ARRAY).requireOrderable(call.type(0)));
            case "sort_array" ->
                sortArray(call.defaults(1, Typed.Literal.of(true))
                        .takes(ARRAY, BOOLEAN)
                        .requireOrderable(call.type(0)));
            case "shuffle" -> shuffle(call.takesUpTo(1, ARRAY, BIGINT));
            case "sequence" -> Sequences.of(call.count(2, 3));
            default -> throw call.notOfFamily();
        };
    }

    /** The type of the first argument's elements. */
    static DataType element(Call call) {
        return call.type(0).parts().get(0);
    }

    /** Structs of the elements at each position, as far as the longest array goes. */
    static Typed zipped(List<String> names, List<Typed> arrays) {
        DataType type = new DataType.ArrayOf(new DataType.Struct(IntStream.range(0, arrays.size())
                .mapToObj(i -> new DataType.Member(
                        names.get(i), arrays.get(i).type().parts().get(0)))
                .toList()));
        return arrays.isEmpty()
                ? new Typed.Literal(type, List.of())
                : Typed.sql(
                        type,
                        IntStream.range(0, arrays.size())
                                .mapToObj(i -> "{" + i + "} IS NOT NULL")
                                .collect(joining(" AND ", "CASE WHEN ", " THEN CAST(list_zip({*}) AS {type}) END")),
                        arrays);
    }

    /** Keeps the first of equal elements, and their order. */
    static Typed distinct(Typed array) {
        return Typed.sql(
                array.type(),
                "list_filter({0}, lambda {x}, {i}: list_position({0}, {x}) = {i})",
                Lambdas.transform(
                        array,
                        element -> element.type().isFloating()
                                ? Typed.sql(element.type(), "CASE WHEN {0} = 0 THEN abs({0}) ELSE {0} END", element)
                                : element));
    }

    static Typed sorted(Typed array, boolean descending, boolean nullsFirst) {
        String order = (descending ? "'DESC'" : "'ASC'") + (nullsFirst ? ", 'NULLS FIRST'" : ", 'NULLS LAST'");
        if (!array.type().parts().get(0).isNested()) {
            return Typed.sql(array.type(), "list_sort({0}, " + order + ")", array);
        }
        return Lambdas.let(
                array,
                list -> Typed.sql(
                        array.type(),
                        "list_select({0}, list_grade_up({1}, " + order + "))",
                        list,
                        Lambdas.transform(list, SortKeys::of)));
    }

    private static Typed subscript(Call call) {
        if (call.type(0) instanceof DataType.MapOf map) {
            return MapAndStructFunctions.lookUp(call.expect(1, map.key()).get(0), call.get(1));
        }
        return call.takes(ARRAY, INTEGRAL)
                .sql(
                        element(call),
                        "CASE WHEN {1} >= len({0}) OR ({1} < 0 AND {0} IS NOT NULL) THEN "
                                + Failures.template(
                                        ErrorCode.INVALID_ARRAY_INDEX,
                                        "An index is outside its array, whose first element is 0. get(array, index) gives NULL for such an index.")
                                + " ELSE {0}[CAST({1} AS BIGINT) + 1] END");
    }

    private static Typed elementAt(Call call) {
        if (MAP.accepts(call.type(0))) {
            return MapAndStructFunctions.lookUp(withElement(call, 1).get(0), call.get(1));
        }
        String outside = call.name().startsWith("try_")
                ? ""
                : " WHEN abs(CAST({1} AS BIGINT)) > len({0}) THEN "
                        + Failures.template(
                                ErrorCode.INVALID_ARRAY_INDEX_IN_ELEMENT_AT,
                                "An index is outside its array. try_element_at gives NULL for such an index.");
        return call.takes(ARRAY, INT)
                .sql(
                        element(call),
                        "CASE WHEN {1} = 0 AND {0} IS NOT NULL THEN " + INDEX_OF_ZERO + outside + " ELSE {0}[{1}] END");
    }

    private static Call searching(Call call) {
        return withElement(call.takes(ARRAY, ANY), 1).requireOrderable(call.type(0));
    }

    /** Gives one type to an argument and to the first argument's elements or keys. Text does not turn into another type here. */
    static Call withElement(Call call, int index) {
        List<DataType> parts = new ArrayList<>(call.type(0).parts());
        List<DataType> given = List.of(parts.get(0), call.type(index));
        DataType common = keepingFloats(call.commonType(given), given.get(0), given.get(1));
        if (given.contains(STRING) && common != STRING) {
            throw call.mismatch("text does not go together with " + common);
        }
        parts.set(0, common);
        return call.set(0, call.cast(call.get(0), call.type(0).withParts(parts)))
                .set(index, call.cast(call.get(index), common));
    }

    private static Call twoSets(Call call) {
        call.takes(ARRAY, ARRAY);
        DataType common =
                keepingFloats(call.commonType(List.of(call.type(0), call.type(1))), call.type(0), call.type(1));
        return call.set(0, call.cast(call.get(0), common))
                .set(1, call.cast(call.get(1), common))
                .requireOrderable(common);
    }

    /** Where Spark adds or looks for an element, an integer and a FLOAT meet as FLOAT. Elsewhere they meet as DOUBLE. */
    private static DataType keepingFloats(DataType common, DataType a, DataType b) {
        if (a.isNested() && b.isNested()) {
            return common.withParts(IntStream.range(0, common.parts().size())
                    .mapToObj(i -> keepingFloats(
                            common.parts().get(i), a.parts().get(i), b.parts().get(i)))
                    .toList());
        }
        return (a == FLOAT && b.isIntegral()) || (b == FLOAT && a.isIntegral()) ? FLOAT : common;
    }

    private static Typed filteredByOther(Call call, String test) {
        return call.sql(
                call.type(0),
                "CASE WHEN {1} IS NOT NULL THEN list_filter({0}, lambda {x}: list_position({1}, {x}) " + test
                        + ") END");
    }

    /** NULLs fill the gap to a position beyond either end. */
    private static Typed insert(Call call) {
        return call.sql(
                call.type(0),
                "CASE WHEN {0} IS NULL THEN NULL WHEN {1} = 0 THEN " + INDEX_OF_ZERO
                        + " WHEN {1} > 0 THEN list_resize({0}, {1} - 1) || [{2}] || {0}[{1}:]"
                        + " WHEN len({0}) + {1} >= 0 THEN {0}[:len({0}) + {1} + 1] || [{2}] || {0}[len({0}) + {1} + 2:]"
                        + " WHEN {1} < 0 THEN list_resize([{2}], -len({0}) - {1}) || {0} END");
    }

    private static Typed slice(Call call) {
        return call.sql(
                call.type(0),
                "CASE WHEN {0} IS NULL OR {1} IS NULL OR {2} IS NULL THEN NULL WHEN {1} = 0 OR {2} < 0 THEN "
                        + Failures.template(
                                ErrorCode.INVALID_PARAMETER_VALUE,
                                "slice takes a start that is not 0, and a length that is not negative.")
                        + " WHEN len({0}) + {1} < 0 THEN CAST([] AS {type}) ELSE {0}[{1}:][:{2}] END");
    }

    private static Typed flatten(Call call) {
        if (!ARRAY.accepts(element(call))) {
            throw call.mismatch("it takes an array of arrays, and not " + call.type(0));
        }
        return call.sql(element(call), "CASE WHEN list_count({0}) = len({0}) THEN flatten({0}) END");
    }

    private static Typed join(Call call) {
        Typed texts = call.size() == 2
                ? call.get(0)
                : call.sql(
                        call.type(0),
                        "CASE WHEN {2} IS NOT NULL THEN list_transform({0}, lambda {x}: coalesce({x}, {2})) END");
        if (call.isConstant(1) && call.constant(1) != null) {
            return Typed.sql(
                    STRING,
                    "CASE WHEN {0} IS NOT NULL THEN coalesce(list_aggregate({0}, 'string_agg', {1}), '') END",
                    texts,
                    call.get(1));
        }
        return JavaCalls.of(
                "array_join",
                STRING,
                List.of(texts, call.get(1)),
                values -> values.list(0).stream()
                        .filter(Objects::nonNull)
                        .map(String.class::cast)
                        .collect(joining(values.text(1))));
    }

    private static Typed extreme(Call call) {
        boolean greatest = call.name().equals("array_max");
        return element(call).isNested()
                ? Typed.sql(element(call), "{0}[1]", sorted(call.get(0), greatest, false))
                : call.sql(element(call), greatest ? "list_max({0})" : "list_min({0})");
    }

    private static Typed sortArray(Call call) {
        if (!call.isConstant(1)) {
            return Typed.sql(
                    call.type(0),
                    "CASE {0} WHEN true THEN {1} WHEN false THEN {2} END",
                    call.get(1),
                    sorted(call.get(0), false, true),
                    sorted(call.get(0), true, false));
        }
        return call.constant(1) instanceof Boolean ascending
                ? sorted(call.get(0), !ascending, ascending)
                : Typed.Literal.nullOf(call.type(0));
    }

    private static Typed shuffle(Call call) {
        if (call.size() == 2) {
            throw call.unsupported("shuffle with a seed");
        }
        return new Typed.Template(
                call.type(0),
                "list_select({0}, list_grade_up(list_transform({0}, lambda {x}: random())))",
                call.values(),
                false);
    }
}
