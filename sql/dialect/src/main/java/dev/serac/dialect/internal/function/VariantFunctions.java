package dev.serac.dialect.internal.function;

import static dev.serac.dialect.internal.type.DataType.Simple.BOOLEAN;
import static dev.serac.dialect.internal.type.DataType.Simple.INT;
import static dev.serac.dialect.internal.type.DataType.Simple.STRING;
import static dev.serac.dialect.internal.type.DataType.Simple.VARIANT;
import static dev.serac.dialect.internal.type.DataType.Simple.VOID;

import dev.serac.dialect.internal.function.encoding.InferredTypes;
import dev.serac.dialect.internal.function.encoding.Variants;
import dev.serac.dialect.internal.parse.TypeParser;
import dev.serac.dialect.internal.type.DataType;
import dev.serac.dialect.internal.typed.Lambdas;
import dev.serac.dialect.internal.typed.Typed;
import dev.serac.dialect.internal.value.SessionClock;
import dev.serac.dialect.internal.value.VariantValue;
import dev.serac.error.InvalidInputException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Functions on variants, and their casts. DuckDB holds a variant that is JSON's null as SQL's NULL, while Spark tells them apart. A stored
 * one has a stand-in. One that is computed may go from one of these functions to the next, and is refused where DuckDB would have to hold it.
 */
final class VariantFunctions {
    static final String NAMES =
            "parse_json try_parse_json variant_get try_variant_get is_variant_null to_variant_object schema_of_variant";
    static final String AGGREGATES = "schema_of_variant_agg";

    private static final DataType FIELD = new DataType.Struct(List.of(
            new DataType.Member("pos", INT),
            new DataType.Member("key", STRING),
            new DataType.Member("value", VARIANT)));

    private VariantFunctions() {}

    static Typed resolve(Call call) {
        return switch (call.name()) {
            case "parse_json" -> call.takes(STRING).java(VARIANT, values -> Variants.parse(values.text(0)));
            case "try_parse_json" -> call.takes(STRING).java(VARIANT, values -> parsedOrNull(values.text(0)));
            case "variant_get", "try_variant_get" ->
                get(variant(call.count(2, 3)).expect(1, STRING).shown(call.name() + "({0}, {1})"));
            case "is_variant_null" ->
                variant(call.count(1, 1))
                        .javaTakingNulls(
                                BOOLEAN, values -> values.get(0) instanceof VariantValue variant && variant.isNull());
            case "to_variant_object" -> {
                if (!call.count(1, 1).type(0).isNested() || !Variants.holds(call.type(0))) {
                    throw call.mismatch("a variant cannot be made of " + call.type(0));
                }
                yield cast(call.get(0), VARIANT, false, call.clock());
            }
            case "schema_of_variant" -> schemaOf(variant(call.count(1, 1)).get(0), "OBJECT");
            case "schema_of_variant_agg" ->
                JavaCalls.of(
                        call.name(),
                        STRING,
                        List.of(AggregateFunctions.collected(
                                schemaOf(variant(call.count(1, 1)).get(0), "STRUCT"),
                                call.options().withDistinct(true))),
                        values -> InferredTypes.text(
                                values.list(0).stream()
                                        .map(text -> TypeParser.schema((String) text))
                                        .reduce(VOID, (a, b) -> InferredTypes.merged(a, b, VARIANT)),
                                "OBJECT"));
            default -> throw call.notOfFamily();
        };
    }

    /** Whether one type is VARIANT, and a cast takes the other. */
    static boolean isCast(DataType from, DataType to) {
        return from == VARIANT ? to != VOID && Variants.holds(to) : to == VARIANT && Variants.holds(from);
    }

    /** @param lenient whether a part that cannot be cast is NULL */
    static Typed cast(Typed value, DataType to, boolean lenient, SessionClock clock) {
        DataType from = value.type();
        return JavaCalls.of(
                List.of("cast", lenient),
                to,
                List.of(value),
                values -> to == VARIANT
                        ? Variants.of(values.value(0), from)
                        : Variants.cast((VariantValue) values.value(0), to, lenient, clock));
    }

    /** JSON's null is not NULL. */
    static Call testedForNull(Call call) {
        return call.type(0) == VARIANT && !CarriedValues.isHeldByEngine(call.get(0))
                ? call.set(0, CarriedValues.packed(call.get(0)))
                : call;
    }

    /** The rows of {@code variant_explode}. */
    static Typed exploded(Call call) {
        return variant(call.count(1, 1)).java(new DataType.ArrayOf(FIELD), values -> {
            List<List<@Nullable Object>> rows = new ArrayList<>();
            VariantValue variant = (VariantValue) values.value(0);
            variant.fields().forEach((key, field) -> rows.add(Arrays.asList(rows.size(), key, field)));
            variant.elements().forEach(element -> rows.add(Arrays.asList(rows.size(), null, element)));
            return rows;
        });
    }

    private static Call variant(Call call) {
        if (call.type(0) != VARIANT && call.type(0) != VOID) {
            throw call.mismatch("it takes a variant, and not " + call.type(0) + ". parse_json makes one of text");
        }
        return call.expect(0, VARIANT);
    }

    private static @Nullable VariantValue parsedOrNull(String json) {
        try {
            return Variants.parse(json);
        } catch (InvalidInputException e) {
            return null;
        }
    }

    private static Typed schemaOf(Typed variant, String structWord) {
        return JavaCalls.of(
                List.of("schema_of_variant", structWord),
                STRING,
                List.of(variant),
                values -> InferredTypes.text(InferredTypes.of((VariantValue) values.value(0)), structWord));
    }

    private static Typed get(Call call) {
        DataType type = call.size() == 3 ? FormatArguments.schema(call, 2) : VARIANT;
        if (!isCast(VARIANT, type)) {
            throw call.mismatch("a variant cannot be cast to " + type);
        }
        Typed part = call.isConstant(1) && call.constant(1) instanceof String path
                ? find(call.get(0), Variants.steps(path))
                : JavaCalls.of(
                        "variant_get",
                        VARIANT,
                        call.values().subList(0, 2),
                        values -> Variants.find((VariantValue) values.value(0), Variants.steps(values.text(1))));
        return type == VARIANT ? part : cast(part, type, call.name().startsWith("try_"), call.clock());
    }

    /** DuckDB finds the part in a variant that it holds. Only where that gives NULL does Java look whether it is JSON's. */
    private static Typed find(Typed variant, List<Object> steps) {
        if (steps.isEmpty() || steps.contains("") || !CarriedValues.isHeldByEngine(variant)) {
            return JavaCalls.of(
                    List.of("variant_get", steps),
                    VARIANT,
                    List.of(variant),
                    values -> Variants.find((VariantValue) values.value(0), steps));
        }
        Typed parent = variant;
        for (Object step : steps.subList(0, steps.size() - 1)) {
            parent = child(parent, step);
        }
        List<Object> last = steps.subList(steps.size() - 1, steps.size());
        return CarriedValues.unpacked(
                VARIANT,
                Lambdas.let(
                        parent,
                        held -> Typed.sql(
                                STRING,
                                "coalesce({0}, {1})",
                                CarriedValues.packed(child(held, last.get(0))),
                                CarriedValues.packed(JavaCalls.of(
                                        List.of("variant_get", last),
                                        VARIANT,
                                        List.of(held),
                                        values -> Variants.find((VariantValue) values.value(0), last))))));
    }

    private static Typed child(Typed variant, Object step) {
        return step instanceof Integer index
                ? Typed.sql(
                        VARIANT, "variant_extract({0}, CAST({1} AS UINTEGER))", variant, Typed.Literal.of(index + 1))
                : Typed.sql(VARIANT, "variant_extract({0}, {1})", variant, Typed.Literal.of((String) step));
    }
}
