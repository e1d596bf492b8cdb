package dev.serac.peer.spark;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.CatalystTypeConverters;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.BindReferences;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.ConditionalExpression;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.catalyst.expressions.TryEval;
import org.apache.spark.sql.catalyst.expressions.package$;
import org.apache.spark.sql.catalyst.optimizer.ComputeCurrentTime;
import org.apache.spark.sql.catalyst.optimizer.ReplaceExpressions;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.types.AnsiIntervalType;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.ByteType;
import org.apache.spark.sql.types.CalendarIntervalType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DatetimeType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.ShortType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimeType;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.jdk.javaapi.CollectionConverters;

/**
 * Evaluates expressions on a few rows with Spark's analyser and interpreter, which is a hundred times quicker than a job for each.
 *
 * <p>Spark promises no order among the arguments of a function, and skips some once another is NULL. Where it depends on that whether a row
 * fails, its outcome says so. Only conditionals, AND and OR must skip what they do not need.
 */
final class ExpressionEvaluator {
    /** @param unforeseen whether Spark has no case for a type that its analyser let through */
    private record Failure(String message, boolean unforeseen) {}

    private static final long CALENDAR_DAYS = 290_000L * 365;

    private final SparkSession session;
    private final LocalRelation table;

    /** @param rows a query of VALUES */
    ExpressionEvaluator(SparkSession session, String rows) {
        this.session = session;
        this.table = (LocalRelation) session.sql(rows).queryExecution().optimizedPlan();
        // Otherwise BETWEEN and its kin need a plan of their own.
        session.conf().set("spark.sql.alwaysInlineCommonExpr", true);
    }

    /** For each expression its {@code type}, and for each row its {@code outcomes} and {@code values}. One that is not valid has a {@code problem}. */
    List<Map<String, Object>> evaluate(List<?> texts) {
        List<NamedExpression> analysed;
        try {
            List<NamedExpression> parsed = new ArrayList<>();
            for (Object text : texts) {
                parsed.add((NamedExpression)
                        session.sessionState().sqlParser().parseExpression(text + " AS value" + parsed.size()));
            }
            analysed = CollectionConverters.asJava(
                    ((Project) session.sessionState().analyzer().execute(project(parsed))).projectList());
        } catch (Exception | AssertionError invalid) {
            return texts.size() == 1
                    ? List.of(Map.of("problem", invalid.toString()))
                    : Stream.of(texts.subList(0, texts.size() / 2), texts.subList(texts.size() / 2, texts.size()))
                            .flatMap(half -> evaluate(half).stream())
                            .toList();
        }
        return analysed.stream().map(this::evaluate).toList();
    }

    private Map<String, Object> evaluate(NamedExpression named) {
        Expression expression;
        try {
            if (!((Expression) named).resolved()
                    || ((Expression) named)
                            .exists(part -> part.checkInputDataTypes().isFailure())) {
                return Map.of("problem", "The types do not fit");
            }
            Expression replaced =
                    (Expression) ((Project) ComputeCurrentTime.apply(ReplaceExpressions.apply(project(List.of(named)))))
                            .projectList()
                            .head();
            expression = BindReferences.bindReference(
                    replaced.children().head(), package$.MODULE$.AttributeSeq(table.output()), false);
        } catch (Exception | AssertionError invalid) {
            return Map.of("problem", invalid.toString());
        }
        DataType shown = asInIceberg(expression.dataType());
        boolean constant = ((Expression) named).references().isEmpty();
        List<String> outcomes = new ArrayList<>();
        List<@Nullable Object> values = new ArrayList<>();
        for (InternalRow row : CollectionConverters.asJava(table.data())) {
            if (constant && !values.isEmpty()) {
                outcomes.add(outcomes.get(0));
                values.add(values.get(0));
            } else {
                // A function that makes a map keeps its keys when it fails.
                Expression fresh =
                        expression.exists(part -> part.dataType() instanceof MapType) ? expression.clone() : expression;
                Object value = valueOf(
                        shown.equals(fresh.dataType())
                                ? fresh
                                : new Cast(
                                        fresh,
                                        shown,
                                        Option.apply(
                                                session.sessionState().conf().sessionLocalTimeZone())),
                        row);
                if (value instanceof Failure failure && failure.unforeseen) {
                    return Map.of("problem", failure.message);
                } else if (value instanceof Failure failure) {
                    values.add(failure.message);
                    outcomes.add(maySkipFailure(fresh, row) || isBeyondCalendar(fresh, row) ? "UNDECIDED" : "FAILURE");
                } else {
                    values.add(PlainValues.plain(CatalystTypeConverters.convertToScala(value, shown)));
                    boolean beyond = isBeyondCalendar(fresh, row);
                    // There Serac's failure becomes NULL.
                    outcomes.add(
                            beyond
                                            && fresh.exists(part -> part instanceof TryEval
                                                    || (part instanceof Cast cast && cast.isTryCast()))
                                    ? "UNDECIDED"
                                    : beyond || skipsFailure(fresh, row) ? "VALUE_OR_FAILURE" : "VALUE");
                }
            }
        }
        return Map.of("type", ((Expression) named).dataType().catalogString(), "outcomes", outcomes, "values", values);
    }

    private Project project(List<NamedExpression> items) {
        return new Project(CollectionConverters.asScala(items).toList(), table);
    }

    private static boolean isBeyondCalendar(Expression expression, InternalRow row) {
        return expression.exists(part -> part.dataType() instanceof DatetimeType
                && !(part.dataType() instanceof TimeType)
                && valueOf(part, row) instanceof Number count
                && Math.abs(count.doubleValue()) / (part.dataType() instanceof DateType ? 1 : 86_400e6)
                        > CALENDAR_DAYS);
    }

    /** Whether an expression that gives a value has an argument that fails, and was skipped by chance. */
    private static boolean skipsFailure(Expression expression, InternalRow row) {
        boolean lazy = expression instanceof ConditionalExpression
                || isConnective(expression)
                || expression instanceof TryEval;
        return children(expression).stream()
                .anyMatch(child -> valueOf(child, row) instanceof Failure ? !lazy : skipsFailure(child, row));
    }

    /** Whether an expression fails for an argument that another order would skip, since one beside it decides the result. */
    private static boolean maySkipFailure(Expression expression, InternalRow row) {
        boolean anyFails = false;
        boolean anyDecides = false;
        for (Expression child : children(expression)) {
            Object value = valueOf(child, row);
            if (value instanceof Failure && maySkipFailure(child, row)) {
                return true;
            }
            anyFails |= value instanceof Failure;
            anyDecides |= isConnective(expression)
                    ? Boolean.valueOf(expression instanceof Or).equals(value)
                    : value == null;
        }
        // Either engine may know without the value that it is not NULL.
        return anyFails
                && (anyDecides || expression instanceof IsNull || expression instanceof IsNotNull)
                && !(expression instanceof ConditionalExpression);
    }

    private static boolean isConnective(Expression expression) {
        return expression instanceof And || expression instanceof Or;
    }

    private static List<Expression> children(Expression expression) {
        return CollectionConverters.asJava(expression.children());
    }

    private static @Nullable Object valueOf(Expression expression, InternalRow row) {
        try {
            return expression.eval(row);
        } catch (Exception | AssertionError failure) {
            return new Failure(String.format("%.80s", failure.getMessage()), failure instanceof scala.MatchError);
        }
    }

    /** Serac gives small integers as INT, and intervals as text. */
    private static DataType asInIceberg(DataType type) {
        if (type instanceof ArrayType array) {
            return new ArrayType(asInIceberg(array.elementType()), array.containsNull());
        } else if (type instanceof MapType map) {
            return new MapType(asInIceberg(map.keyType()), asInIceberg(map.valueType()), map.valueContainsNull());
        } else if (type instanceof StructType struct) {
            return new StructType(List.of(struct.fields()).stream()
                    .map(field -> new StructField(
                            field.name(), asInIceberg(field.dataType()), field.nullable(), field.metadata()))
                    .toArray(StructField[]::new));
        }
        return type instanceof ByteType || type instanceof ShortType
                ? DataTypes.IntegerType
                : type instanceof AnsiIntervalType || type instanceof CalendarIntervalType
                        ? DataTypes.StringType
                        : type;
    }
}
