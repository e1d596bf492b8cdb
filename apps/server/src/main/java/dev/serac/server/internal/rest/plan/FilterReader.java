package dev.serac.server.internal.rest.plan;

import dev.serac.format.internal.expr.Condition;
import dev.serac.format.internal.json.Json;
import dev.serac.format.internal.json.JsonObject;
import dev.serac.format.internal.schema.FieldPath;
import dev.serac.format.internal.schema.Transforms;
import dev.serac.format.internal.value.Values;
import dev.serac.schema.Field;
import dev.serac.schema.Schema;
import dev.serac.schema.Transform;
import dev.serac.schema.Type;
import dev.serac.server.internal.reply.HttpError;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads the JSON of the expression spec, in its present form and in the older one with terms, and binds it to a schema. */
final class FilterReader {
    private static final RestFilter UNKNOWN = new RestFilter.Constant(null);
    private static final String FUNCTIONS = "iceberg_functions";

    /** A column, or a partition transform of one. */
    private record Operand(Field column, Transform transform) {
        Field result() {
            return column.withType(Transforms.resultType(transform, column.type()));
        }
    }

    private final Schema schema;
    private final boolean caseSensitive;
    private final Map<String, FieldPath> byName = new HashMap<>();

    FilterReader(Schema schema, boolean caseSensitive) {
        this.schema = schema;
        this.caseSensitive = caseSensitive;
        FieldPath.all(schema.columns()).forEach(path -> byName.putIfAbsent(folded(path.dotted()), path));
    }

    FieldPath field(String name) {
        FieldPath path = byName.get(folded(name));
        if (path == null) {
            throw HttpError.badRequest("The scan's schema has no field '" + name + "'.");
        }
        return path;
    }

    /** A missing filter passes everything. */
    RestFilter read(JsonObject holder, String name) {
        return holder.has(name) ? predicate(holder, name) : new RestFilter.Constant(true);
    }

    private RestFilter predicate(JsonObject holder, String name) {
        if (holder.raw(name) instanceof Boolean value) {
            return new RestFilter.Constant(value);
        }
        JsonObject json = holder.object(name);
        String type = json.string("type").toLowerCase(Locale.ROOT);
        return switch (type) {
            case "true", "false" -> new RestFilter.Constant(type.equals("true"));
            case "literal" -> new RestFilter.Constant(json.bool("value"));
            case "not" -> new RestFilter.Not(predicate(json, "child"));
            case "and", "or" ->
                new RestFilter.Junction(type.equals("and"), predicate(json, "left"), predicate(json, "right"));
            case "is-null", "not-null", "is-nan", "not-nan", "in", "not-in" -> {
                RestFilter test = operand(json, json.has("term") ? "term" : "child")
                        .map(operand -> test(json, type, operand))
                        .orElse(UNKNOWN);
                yield type.startsWith("not-") ? new RestFilter.Not(test) : test;
            }
            case "eq" -> comparison(json, Condition.Op.IN, Condition.Op.IN);
            case "not-eq" -> new RestFilter.Not(comparison(json, Condition.Op.IN, Condition.Op.IN));
            case "lt" -> comparison(json, Condition.Op.LT, Condition.Op.GT);
            case "lt-eq" -> comparison(json, Condition.Op.LE, Condition.Op.GE);
            case "gt" -> comparison(json, Condition.Op.GT, Condition.Op.LT);
            case "gt-eq" -> comparison(json, Condition.Op.GE, Condition.Op.LE);
            case "starts-with" -> comparison(json, Condition.Op.STARTS_WITH, null);
            case "not-starts-with" -> new RestFilter.Not(comparison(json, Condition.Op.STARTS_WITH, null));
            default -> throw json.damaged("type", "names the unknown predicate '" + type + "'");
        };
    }

    private RestFilter test(JsonObject json, String type, Operand operand) {
        Field result = operand.result();
        if (type.endsWith("null")) {
            return new RestFilter.Test(operand.transform(), Condition.of(result, Condition.Op.IS_NULL));
        }
        if (type.endsWith("nan")) {
            if (!Values.isFloating(result.type())) {
                throw HttpError.badRequest(
                        "The field '" + result.name() + "' has the type " + result.type() + ", which has no NaN.");
            }
            return new RestFilter.Test(
                    operand.transform(), Condition.of(result, Condition.Op.IN, RestFilter.Test.nanOf(result.type())));
        }
        Object listed = json.raw("values") instanceof Map<?, ?> typed ? typed.get("values") : json.raw("values");
        if (!(listed instanceof List<?> literals)) {
            throw json.damaged("values", "must be a list");
        }
        List<Object> values = literals.stream()
                .map(literal -> Literals.value(result, literal))
                .filter(value -> !(value instanceof Literals.Outside))
                .toList();
        return values.isEmpty()
                ? new RestFilter.Constant(false)
                : new RestFilter.Test(operand.transform(), new Condition(result, Condition.Op.IN, values));
    }

    /** @param mirrored the test with its sides swapped, if there is one */
    private RestFilter comparison(JsonObject json, Condition.Op op, Condition.@Nullable Op mirrored) {
        if (json.has("term")) {
            return compare(json, "term", op, "value");
        }
        if (!json.has("left") || !json.has("right")) {
            throw json.damaged(json.has("left") ? "right" : "left", "is missing");
        }
        boolean leftIsLiteral = Literals.isLiteral(json.raw("left"));
        if (leftIsLiteral == Literals.isLiteral(json.raw("right"))) {
            return UNKNOWN;
        }
        return !leftIsLiteral
                ? compare(json, "left", op, "right")
                : mirrored == null ? UNKNOWN : compare(json, "right", mirrored, "left");
    }

    private RestFilter compare(JsonObject json, String side, Condition.Op op, String literalSide) {
        Operand operand = operand(json, side).orElse(null);
        if (operand == null) {
            return UNKNOWN;
        }
        Field result = operand.result();
        if (op == Condition.Op.STARTS_WITH && result.type().kind() != Type.Kind.STRING) {
            return UNKNOWN;
        }
        Object value = Literals.value(result, json.raw(literalSide));
        if (value instanceof Literals.Outside outside) {
            boolean below = op == Condition.Op.LT || op == Condition.Op.LE;
            return op == Condition.Op.IN
                    ? new RestFilter.Constant(false)
                    : outside == Literals.Outside.BETWEEN
                            ? UNKNOWN
                            : new RestFilter.Constant(below == (outside == Literals.Outside.ABOVE) ? null : false);
        }
        return new RestFilter.Test(operand.transform(), Condition.of(result, op, value));
    }

    /** Empty for an expression that is valid, but by which no file can be ruled out. */
    private Optional<Operand> operand(JsonObject holder, String name) {
        if (name.equals("term") && holder.raw(name) instanceof String column) {
            return column(field(column));
        }
        if (holder.has(name) && Literals.isLiteral(holder.raw(name))) {
            return Optional.empty();
        }
        JsonObject json = holder.object(name);
        return switch (json.string("type")) {
            case "reference" ->
                column(
                        json.has("id")
                                ? FieldPath.find(schema.columns(), json.intValue("id"))
                                        .orElseThrow(() -> json.damaged("id", "names no field of the scan's schema"))
                                : field(json.string(json.has("term") ? "term" : "name")));
            case "transform" -> transformed(json, json.string("transform"), operand(json, "term"));
            case "apply" -> applied(json);
            default -> throw json.damaged("type", "names the unknown expression '" + json.string("type") + "'");
        };
    }

    private Optional<Operand> applied(JsonObject json) {
        if (!(json.raw("arguments") instanceof List<?> arguments)) {
            throw json.damaged("arguments", "must be a list");
        }
        Object function = json.raw("function");
        if (function instanceof Map<?, ?> qualified) {
            function = qualified.get("catalog") == null || FUNCTIONS.equals(qualified.get("catalog"))
                    ? qualified.get("identifier")
                    : null;
        }
        if (function instanceof List<?> parts && parts.size() == 1) {
            function = parts.get(0);
        }
        if (!(function instanceof String name)
                || arguments.isEmpty()
                || arguments.size() > 2
                || name.equals("if_else")) {
            return Optional.empty();
        }
        String transform = arguments.size() == 1 ? name : name + "[" + Literals.bare(arguments.get(0)) + "]";
        if (!transform.matches("identity|year|month|day|hour|(bucket|truncate)\\[\\d+]")) {
            return Optional.empty();
        }
        return transformed(
                json,
                transform,
                operand(
                        JsonObject.ofRequest(Json.object("argument", arguments.get(arguments.size() - 1))),
                        "argument"));
    }

    private static Optional<Operand> transformed(JsonObject json, String text, Optional<Operand> source) {
        Transform transform;
        try {
            transform = Transforms.parse(text);
        } catch (NumberFormatException e) {
            throw json.damaged("transform", "needs a positive number");
        }
        Transforms.Kind kind = Transforms.kindOf(transform);
        return source.filter(operand -> operand.transform().equals(Transform.IDENTITY)
                        && kind != Transforms.Kind.UNKNOWN
                        && kind != Transforms.Kind.VOID
                        && Transforms.accepts(transform, operand.column().type()))
                .map(operand -> new Operand(operand.column(), transform));
    }

    private static Optional<Operand> column(FieldPath path) {
        Type type = path.leaf().type();
        boolean comparable = !path.isRepeated()
                && !type.isNested()
                && !Values.isShape(type)
                && type.kind() != Type.Kind.VARIANT
                && type.kind() != Type.Kind.UNKNOWN;
        return comparable
                ? Optional.of(new Operand(path.leaf().withName(path.dotted()), Transform.IDENTITY))
                : Optional.empty();
    }

    private String folded(String name) {
        return caseSensitive ? name : name.toLowerCase(Locale.ROOT);
    }
}
