package dev.serac.engine.internal.learn;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.serac.engine.internal.RowFunction;
import dev.serac.engine.internal.sql.CaseCollisions;
import dev.serac.engine.internal.sql.FilterSql;
import dev.serac.engine.internal.sql.Sql;
import dev.serac.format.internal.expr.Condition;
import dev.serac.format.internal.expr.Expr;
import dev.serac.format.internal.json.JsonObject;
import dev.serac.format.internal.schema.ReservedFields;
import dev.serac.format.internal.value.BoundingBox;
import dev.serac.format.internal.value.ValueJson;
import dev.serac.format.internal.value.Values;
import dev.serac.schema.Field;
import dev.serac.schema.Type;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Translates the bound expressions of DuckDB's plan. Whatever is not understood exactly stays untranslated.
 */
record PlanConditions(List<Field> columns, ZoneId zone) {
    Expr translate(JsonObject node) {
        List<JsonObject> children = node.optionalObjects("children");
        return switch (node.string("type")) {
            case "CONJUNCTION_AND" ->
                Expr.and(children.stream().map(this::translate).toList());
            case "CONJUNCTION_OR" ->
                Expr.or(children.stream().map(this::translate).toList());
            case "OPERATOR_NOT" -> translate(children.get(0)).negate();
            case "OPERATOR_IS_NULL" -> on(children.get(0), field -> Condition.of(field, Condition.Op.IS_NULL));
            case "OPERATOR_IS_NOT_NULL" -> on(children.get(0), field -> Condition.of(field, Condition.Op.NOT_NULL));
            case "OPERATOR_COALESCE" ->
                children.size() == 2 && Boolean.FALSE.equals(PlanConstants.valueOf(children.get(1)))
                        ? falseForNull(translate(children.get(0)))
                        : Expr.OPAQUE;
            case "COMPARE_EQUAL" -> either(children, Condition.Op.IN);
            case "COMPARE_NOTEQUAL" -> either(children, Condition.Op.IN).negate();
            case "COMPARE_NOT_DISTINCT_FROM" -> falseForNull(either(children, Condition.Op.IN));
            case "COMPARE_DISTINCT_FROM" ->
                falseForNull(either(children, Condition.Op.IN)).negate();
            case "COMPARE_LESSTHAN" -> either(children, Condition.Op.LT);
            case "COMPARE_LESSTHANOREQUALTO" -> either(children, Condition.Op.LE);
            case "COMPARE_GREATERTHAN" -> either(children, Condition.Op.GT);
            case "COMPARE_GREATERTHANOREQUALTO" -> either(children, Condition.Op.GE);
            case "COMPARE_IN" -> in(children);
            case "COMPARE_NOT_IN" -> in(children).negate();
            case "COMPARE_BETWEEN" ->
                Expr.and(
                        compare(
                                children.get(0),
                                node.object("function_data").bool("lower_inclusive")
                                        ? Condition.Op.GE
                                        : Condition.Op.GT,
                                children.get(1)),
                        compare(
                                children.get(0),
                                node.object("function_data").bool("upper_inclusive")
                                        ? Condition.Op.LE
                                        : Condition.Op.LT,
                                children.get(2)));
            default -> other(node, children);
        };
    }

    private Expr other(JsonObject node, List<JsonObject> children) {
        if (functionName(node).startsWith(Sql.JAVA_FUNCTION) && children.size() == 5) {
            return box(functionName(node), children);
        }
        return switch (functionName(node)) {
            case "isnan" ->
                on(
                        children.get(0),
                        field -> Values.isFloating(field.type())
                                ? Condition.of(field, Condition.Op.IN, ValueJson.parse(field.type(), "NaN"))
                                : Expr.OPAQUE);
            case "prefix", "starts_with", "^@" ->
                on(
                        children.get(0),
                        field -> field.type().kind() == Type.Kind.STRING
                                        && PlanConstants.valueOf(children.get(1)) instanceof String prefix
                                ? Condition.of(field, Condition.Op.STARTS_WITH, prefix)
                                : Expr.OPAQUE);
            default ->
                on(
                        node,
                        field -> field.type().kind() == Type.Kind.BOOLEAN
                                ? Condition.of(field, Condition.Op.IN, true)
                                : Expr.OPAQUE);
        };
    }

    /** A file's box covers its shapes only on the surface, flat or round, that its column has. */
    private Expr box(String function, List<JsonObject> arguments) {
        JsonObject shape = arguments.get(0);
        while (List.of("hex", "st_aswkb", "st_asbinary").contains(functionName(shape))) {
            shape = shape.objects("children").get(0);
        }
        double[] edges = arguments.stream()
                .skip(1)
                .mapToDouble(edge -> PlanConstants.valueOf(edge) instanceof Double degrees ? degrees : Double.NaN)
                .toArray();
        return on(
                shape,
                field -> function.equals(FilterSql.boxFunction(field.type().kind()))
                                && Arrays.stream(edges).noneMatch(Double::isNaN)
                        ? Condition.of(
                                field, Condition.Op.INTERSECTS, new BoundingBox(edges[0], edges[1], edges[2], edges[3]))
                        : Expr.OPAQUE);
    }

    /** A comparison is unknown just where its field is NULL. */
    private static Expr falseForNull(Expr test) {
        return test instanceof Condition condition && !condition.values().isEmpty()
                ? Expr.and(condition, Condition.of(condition.field(), Condition.Op.NOT_NULL))
                : Expr.OPAQUE;
    }

    private Expr either(List<JsonObject> sides, Condition.Op op) {
        return PlanConstants.valueOf(sides.get(0)) == null
                ? compare(sides.get(0), op, sides.get(1))
                : compare(sides.get(1), flipped(op), sides.get(0));
    }

    /** The same comparison with its sides changed over. */
    static Condition.Op flipped(Condition.Op op) {
        return switch (op) {
            case LT -> Condition.Op.GT;
            case LE -> Condition.Op.GE;
            case GT -> Condition.Op.LT;
            case GE -> Condition.Op.LE;
            default -> op;
        };
    }

    private Expr in(List<JsonObject> children) {
        List<Expr> options = children.stream()
                .skip(1)
                .map(option -> compare(children.get(0), Condition.Op.IN, option))
                .toList();
        boolean plain = options.stream()
                .allMatch(option -> option instanceof Condition condition && condition.op() == Condition.Op.IN);
        return plain
                ? new Condition(
                        ((Condition) options.get(0)).field(),
                        Condition.Op.IN,
                        options.stream()
                                .map(option -> ((Condition) option).value())
                                .toList())
                : Expr.or(options);
    }

    /** The left side is a field, or a function of one that keeps its order. */
    private Expr compare(JsonObject left, Condition.Op op, JsonObject right) {
        Object constant = PlanConstants.valueOf(right);
        if (constant == null) {
            return Expr.OPAQUE;
        }
        if (fieldOf(left) != null) {
            return on(
                    left,
                    field -> Condition.of(field, op, requireNonNull(PlanConstants.valueFor(field.type(), right))));
        } else if (constant instanceof Double number
                && StubPlan.is(left, "OPERATOR_CAST")
                && PlanColumns.typeOf(StubPlan.inputOf(left)).equals("FLOAT")) {
            return on(
                    StubPlan.inputOf(left),
                    field -> ValueInterval.ofFloats(number).condition(field, op));
        }
        MarkedTransform marked = MarkedTransform.of(left);
        if (marked != null) {
            return on(marked.argument(), field -> marked.condition(field, op, right));
        }
        BigDecimal number = PlanConstants.numberOf(right);
        OrderedExpression expression = OrderedExpression.of(left, zone);
        return number == null
                ? Expr.OPAQUE
                : on(expression.operand(), field -> ValueInterval.solve(expression, field, op, number, zone));
    }

    private Expr on(JsonObject node, Function<Field, Expr> condition) {
        Field field = fieldOf(node);
        return field == null
                        || ReservedFields.isReserved(field.id())
                        || field.type().isNested()
                        || field.type().kind() == Type.Kind.VARIANT
                ? Expr.OPAQUE
                : condition.apply(field.withName(CaseCollisions.plain(field.name())));
    }

    private @Nullable Field fieldOf(JsonObject node) {
        if (node.string("type").equals("BOUND_REF")) {
            return columns.get(requireNonNullElse(node.optionalInt("index"), 0));
        }
        if (!functionName(node).equals("struct_extract")) {
            return null;
        }
        Field struct = fieldOf(node.objects("children").get(0));
        if (struct == null
                || ReservedFields.isReserved(struct.id())
                || !(PlanConstants.valueOf(node.objects("children").get(1)) instanceof String name)) {
            return null;
        }
        List<Field> matches = struct.type().children().stream()
                .filter(field -> field.name().equalsIgnoreCase(name))
                .toList();
        return matches.size() == 1
                ? matches.get(0).withName(struct.name() + "." + matches.get(0).name())
                : null;
    }

    /** Null unless it is a call of Java code with one argument. */
    static @Nullable RowFunction calledBy(JsonObject node) {
        List<JsonObject> arguments = node.optionalObjects("children");
        return functionName(node).startsWith(Sql.JAVA_FUNCTION)
                        && arguments.size() == 2
                        && PlanConstants.valueOf(arguments.get(0)) instanceof BigDecimal number
                ? RowFunction.calledWith(number.longValue())
                : null;
    }

    static String functionName(JsonObject node) {
        List<String> path = node.has("qname") ? node.object("qname").strings("path") : List.of("");
        return path.get(path.size() - 1);
    }
}
