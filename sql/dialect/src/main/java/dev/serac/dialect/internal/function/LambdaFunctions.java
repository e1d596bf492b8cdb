package dev.serac.dialect.internal.function;

import static dev.serac.dialect.internal.function.ArrayFunctions.element;
import static dev.serac.dialect.internal.type.DataType.Simple.BIGINT;
import static dev.serac.dialect.internal.type.DataType.Simple.BOOLEAN;
import static dev.serac.dialect.internal.type.DataType.Simple.INT;
import static dev.serac.dialect.internal.type.DataType.Simple.STRING;
import static dev.serac.dialect.internal.type.DataType.Simple.VOID;
import static dev.serac.dialect.internal.type.TypeGroup.ANY;
import static dev.serac.dialect.internal.type.TypeGroup.ARRAY;
import static dev.serac.dialect.internal.type.TypeGroup.MAP;

import dev.serac.dialect.internal.type.DataType;
import dev.serac.dialect.internal.typed.Lambdas;
import dev.serac.dialect.internal.typed.Structs;
import dev.serac.dialect.internal.typed.Typed;
import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Functions that take a lambda. */
final class LambdaFunctions {
    static final String NAMES =
            "transform filter exists forall aggregate reduce zip_with array_sort map_filter transform_keys transform_values map_zip_with";

    /** The lambda is asked about every pair of elements. */
    private static final int MOST_TO_COMPARE = 10_000;

    private static final String NATURAL_ORDER =
            "lambdafunction((IF(((v IS NULL) AND (v IS NULL)), 0, (IF((v IS NULL), 1, (IF((v IS NULL), -1, (IF((v < v), -1, (IF((v > v), 1, 0)))))))))), v, v)";

    private LambdaFunctions() {}

    static Typed resolve(Call call) {
        return switch (call.name()) {
            case "transform" -> {
                Typed.Lambda change = indexed(call.count(2, 2).expect(0, ARRAY).lambda(1, 1, element(call), INT));
                yield Typed.sql(new DataType.ArrayOf(change.type()), "list_transform({0}, {1})", call.get(0), change);
            }
            case "filter" ->
                filtered(
                        call.count(2, 2).expect(0, ARRAY).get(0),
                        indexed(condition(call, call.lambda(1, 1, element(call), INT))));
            case "exists" -> quantified(call, "CASE WHEN {0} THEN true ELSE {0} OR {1} END", false);
            case "forall" -> quantified(call, "CASE WHEN NOT {0} THEN false ELSE {0} AND {1} END", true);
            case "aggregate", "reduce" ->
                reduced(call.count(3, 4).expect(0, ARRAY).expect(1, ANY));
            case "zip_with" -> {
                Typed.Lambda merge = call.count(3, 3)
                        .expect(0, ARRAY)
                        .expect(1, ARRAY)
                        .lambda(2, 2, element(call), call.type(1).parts().get(0));
                yield Lambdas.transform(
                        ArrayFunctions.zipped(
                                List.of("left", "right"), call.values().subList(0, 2)),
                        pair -> applied(merge, Structs.members(pair)));
            }
            case "array_sort" -> sorted(call.count(1, 2).expect(0, ARRAY));
            case "map_filter" -> {
                Typed.Lambda test = condition(call, onEntries(call));
                Typed entries = MapAndStructFunctions.entries(call.get(0));
                yield MapAndStructFunctions.ofEntries(
                        call,
                        filtered(
                                entries,
                                Lambdas.of(
                                        entries.type().parts(),
                                        entry -> applied(test, Structs.members(entry.get(0))))));
            }
            case "transform_keys" -> changedEntries(call, 0);
            case "transform_values" -> changedEntries(call, 1);
            case "map_zip_with" -> zippedMaps(call.count(3, 3).expect(0, MAP).expect(1, MAP));
            default -> throw call.notOfFamily();
        };
    }

    private static Typed applied(Typed.Lambda lambda, List<Typed> values) {
        return Typed.sql(
                lambda.type(),
                "invoke({*})",
                Stream.concat(Stream.of(lambda), values.stream()).toList());
    }

    /** DuckDB gives a second variable the position from 1, as a BIGINT. */
    private static Typed.Lambda indexed(Typed.Lambda lambda) {
        return lambda.variables().size() == 1
                ? lambda
                : Lambdas.of(
                        List.of(lambda.variables().get(0).type(), BIGINT),
                        given -> applied(
                                lambda,
                                List.of(given.get(0), Typed.sql(INT, "CAST({0} - 1 AS {type})", given.get(1)))));
    }

    private static Typed.Lambda condition(Call call, Typed.Lambda lambda) {
        return giving(call, lambda, BOOLEAN);
    }

    /** The names of a struct's fields may differ. */
    private static Typed.Lambda giving(Call call, Typed.Lambda lambda, DataType type) {
        if (!fits(lambda.type(), type)) {
            throw call.mismatch("its lambda must give " + type + ", and gives " + lambda.type());
        }
        return new Typed.Lambda(lambda.variables(), call.cast(lambda.body(), type));
    }

    private static boolean fits(DataType given, DataType wanted) {
        return given == VOID
                || given.equals(wanted)
                || (given.isShapedLike(wanted)
                        && IntStream.range(0, given.parts().size())
                                .allMatch(i -> fits(
                                        given.parts().get(i), wanted.parts().get(i))));
    }

    private static Typed filtered(Typed array, Typed.Lambda test) {
        return Typed.sql(array.type(), "list_filter({0}, {1})", array, test);
    }

    /** The elements after the one that decides are not tested, so they cannot fail. */
    private static Typed quantified(Call call, String step, boolean ofNone) {
        Typed.Lambda test = condition(call, call.count(2, 2).expect(0, ARRAY).lambda(1, 1, element(call)));
        return Typed.sql(
                BOOLEAN,
                "list_reduce({0}, {1}, {2})",
                call.get(0),
                Lambdas.of(
                        List.of(BOOLEAN, element(call)),
                        given -> Typed.sql(BOOLEAN, step, given.get(0), applied(test, List.of(given.get(1))))),
                Typed.Literal.of(ofNone));
    }

    private static Typed reduced(Call call) {
        DataType state = call.type(1);
        Typed.Lambda merge = giving(call, call.lambda(2, 2, state, element(call)), state);
        if (call.size() == 3) {
            call.shown(call.name() + "({0}, {1}, {2}, lambdafunction(namedlambdavariable(), namedlambdavariable()))");
            return Typed.sql(state, "list_reduce({0}, {2}, {1})", call.get(0), call.get(1), merge);
        }
        Typed.Lambda finish = call.lambda(3, 1, state);
        return Typed.sql(
                finish.type(),
                "CASE WHEN {0} IS NOT NULL THEN invoke({3}, list_reduce({0}, {2}, {1})) END",
                call.get(0),
                call.get(1),
                merge,
                finish);
    }

    /** DuckDB sorts by no lambda. So it writes a sign for each pair of elements, and Java sorts their positions by those. */
    private static Typed sorted(Call call) {
        if (call.size() == 1) {
            call.requireOrderable(call.type(0))
                    .shown("array_sort({0}, " + NATURAL_ORDER.replace("v", "namedlambdavariable()") + ")");
            return ArrayFunctions.sorted(call.get(0), false, false);
        }
        Typed.Lambda comparator = giving(call, call.lambda(1, 2, element(call), element(call)), INT);
        return Lambdas.let(call.get(0), array -> {
            Typed signs = Typed.sql(
                    STRING,
                    "CASE WHEN len({0}) > " + MOST_TO_COMPARE + " THEN "
                            + Failures.template(
                                    ErrorCode.UNSUPPORTED_FEATURE,
                                    "Serac does not support array_sort with a lambda on more than " + MOST_TO_COMPARE
                                            + " elements.")
                            + " WHEN {0} IS NOT NULL THEN array_to_string(list_transform({0}, lambda {x}, {i}: array_to_string(list_transform({0}, lambda {y}, {j}:"
                            + " CASE WHEN {i} = {j} THEN '=' ELSE coalesce('<=>'[sign(invoke({1}, {x}, {y})) + 2], '?') END), '')), '') END",
                    array,
                    comparator);
            return Typed.sql(
                    array.type(),
                    "list_select({0}, {1})",
                    array,
                    JavaCalls.of(
                            "array_sort",
                            new DataType.ArrayOf(BIGINT),
                            List.of(signs),
                            values -> positionsInOrder(values.text(0))));
        });
    }

    private static List<Integer> positionsInOrder(String signs) {
        int size = (int) Math.sqrt(signs.length());
        try {
            return IntStream.rangeClosed(1, size)
                    .boxed()
                    .sorted((left, right) -> {
                        char sign = signs.charAt((left - 1) * size + right - 1);
                        if (sign == '?') {
                            throw new InvalidInputException(
                                    ErrorCode.COMPARATOR_RETURNS_NULL,
                                    "The lambda of array_sort gave NULL. It must give a number for any two elements.");
                        }
                        return Character.compare(sign, '=');
                    })
                    .toList();
        } catch (IllegalArgumentException e) {
            throw new InvalidInputException("The lambda of array_sort gives answers that fit no order.", e);
        }
    }

    private static Typed.Lambda onEntries(Call call) {
        return call.count(2, 2).expect(0, MAP).lambda(1, 2, call.type(0).parts().toArray(DataType[]::new));
    }

    private static Typed changedEntries(Call call, int member) {
        Typed.Lambda change = onEntries(call);
        return MapAndStructFunctions.ofEntries(
                call, Lambdas.transform(MapAndStructFunctions.entries(call.get(0)), entry -> {
                    List<Typed> members = new ArrayList<>(Structs.members(entry));
                    members.set(member, applied(change, members));
                    return Structs.of(List.of("key", "value"), members);
                }));
    }

    private static Typed zippedMaps(Call call) {
        DataType key =
                call.commonType(List.of(element(call), call.type(1).parts().get(0)));
        List<Typed> maps = call.values().subList(0, 2).stream()
                .map(map -> call.cast(
                        map, new DataType.MapOf(key, map.type().parts().get(1))))
                .toList();
        Typed.Lambda merge = call.requireOrderable(key)
                .lambda(
                        2,
                        3,
                        key,
                        call.type(0).parts().get(1),
                        call.type(1).parts().get(1));
        return applied(
                Lambdas.of(maps.stream().map(Typed::type).toList(), given -> {
                    Typed keys = call.other(
                            "array_union",
                            MapAndStructFunctions.keys(given.get(0)),
                            MapAndStructFunctions.keys(given.get(1)));
                    return MapAndStructFunctions.ofEntries(
                            call,
                            Lambdas.transform(
                                    keys,
                                    each -> Structs.of(
                                            List.of("key", "value"),
                                            List.of(
                                                    each,
                                                    applied(
                                                            merge,
                                                            List.of(
                                                                    each,
                                                                    MapAndStructFunctions.lookUp(given.get(0), each),
                                                                    MapAndStructFunctions.lookUp(
                                                                            given.get(1), each)))))));
                }),
                maps);
    }
}
