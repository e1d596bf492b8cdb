package dev.serac.dialect.internal.analyse;

import static dev.serac.dialect.internal.type.DataType.Simple.VARIANT;

import dev.serac.dialect.internal.function.Argument;
import dev.serac.dialect.internal.function.Casts;
import dev.serac.dialect.internal.tree.Expression;
import dev.serac.dialect.internal.tree.Position;
import dev.serac.dialect.internal.tree.Query;
import dev.serac.dialect.internal.type.DataType;
import dev.serac.dialect.internal.typed.JavaFunction;
import dev.serac.dialect.internal.typed.Plan;
import dev.serac.dialect.internal.typed.Typed;
import dev.serac.error.ErrorCode;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Resolves the names and types of one statement's queries. It hands each kind of operator to the class for it. */
public final class Analyser {
    final AnalysisContext context;
    final ExpressionAnalyser expressions;
    /** The views and functions whose bodies this one is in. */
    final List<List<String>> views;

    final Complexity complexity;

    /** The subqueries of each SELECT that has a GROUP BY, by its own list of its input's columns. */
    final IdentityHashMap<List<Attribute>, List<SubqueryAnalyser.Analysed>> groupedSubqueries = new IdentityHashMap<>();

    private final int[] ids;

    public Analyser(AnalysisContext context) {
        this(context, new int[1], new Complexity(), List.of());
    }

    private Analyser(AnalysisContext context, int[] ids, Complexity complexity, List<List<String>> views) {
        this.complexity = complexity;
        this.context = context;
        this.ids = ids;
        this.views = views;
        this.expressions = new ExpressionAnalyser(this);
    }

    /** Its plan gives just the columns of the result, in order. */
    public Relation query(Query query) {
        Relation rows = query(query, Scope.EMPTY);
        if (rows.shown().isEmpty()) {
            throw (query instanceof Query.Select select ? select.at() : Position.NONE)
                    .unsupported("a query that gives no columns");
        }
        return projected(rows, UnaryOperator.identity());
    }

    /** An expression for each row of some columns. */
    public Argument expression(Expression expression, List<Attribute> columns) {
        Argument value = expressions.analyse(expression, Scope.EMPTY.over(columns));
        ExpressionAnalyser.requirePerRow(value.value(), expression.at(), "here");
        return value;
    }

    /** The same for a filter, to which NULL is as good as false. */
    public Typed condition(Expression expression, List<Attribute> columns) {
        return expressions.condition(expression(expression, columns), expression.at());
    }

    /** @param place where it stands, for a message */
    public Typed.Literal constant(Expression expression, String place) {
        return expressions.constant(expression, place);
    }

    /** The name that an {@code IDENTIFIER} makes of this text. */
    public List<String> identifier(Expression text) {
        return expressions.identifier(text);
    }

    /** All rows of a source. Its plan is a {@link Plan.Scan}. */
    public Relation scan(Plan.Source source) {
        return new TableAnalyser(this, Scope.EMPTY).scan(source);
    }

    public Relation view(AnalysisContext.View view) {
        return complexity.step(Position.NONE, () -> new TableAnalyser(this, Scope.EMPTY).view(view, Position.NONE));
    }

    /** Refuses a function whose body is wrong, and gives it with the type that it returns. */
    public SqlFunction checked(SqlFunction function) {
        return new SqlFunctionAnalyser(this, new AnalysisContext.Routine(function, context), function.at()).checked();
    }

    /** Where the statement calls a function, if it does in just one place. */
    public Position positionOf(JavaFunction function) {
        return complexity.calls.of(function);
    }

    public Typed.Column newColumn(DataType type) {
        return new Typed.Column(newId(), type);
    }

    /** The shown columns of a relation, each changed, as new columns. */
    public Relation projected(Relation input, UnaryOperator<Typed> change) {
        return projected(
                input.plan(),
                input.shown().stream()
                        .map(attribute -> attribute.with(change.apply(attribute.value())))
                        .toList());
    }

    /** Its plan is a {@link Plan.Project} with a new column for each value. */
    public Relation projected(Plan input, List<Attribute> values) {
        List<Plan.Assignment> columns = values.stream()
                .map(value -> new Plan.Assignment(newColumn(value.type()), value.value()))
                .toList();
        return new Relation(
                new Plan.Project(input, columns),
                IntStream.range(0, values.size())
                        .mapToObj(i -> values.get(i).with(columns.get(i).column()))
                        .toList());
    }

    int newId() {
        return ids[0]++;
    }

    Analyser inside(AnalysisContext.View view) {
        return inside(view.name(), view.context());
    }

    Analyser inside(List<String> name, AnalysisContext other) {
        return new Analyser(
                other,
                ids,
                complexity,
                Stream.concat(views.stream(), Stream.of(name)).toList());
    }

    /** The SQL function that is called, if it is one. */
    AnalysisContext.@Nullable Routine routine(Expression.FunctionCall call) {
        return context.function(CallAnalyser.nameOf(call)).orElse(null);
    }

    Typed cast(Typed value, DataType type) {
        return Casts.cast(value, type, context.clock());
    }

    Relation query(Query query, Scope scope) {
        Scope.Outer outer = scope.outer();
        return complexity.step(
                Position.NONE,
                () -> outer == null ? analyseKind(query, scope) : outer.operator(() -> analyseKind(query, scope)));
    }

    private Relation analyseKind(Query query, Scope scope) {
        if (query instanceof Query.Select select) {
            return new SelectAnalyser(this, select, List.of(), List.of(), scope).analyse();
        } else if (query instanceof Query.Sort sort) {
            return sort(sort, scope);
        } else if (query instanceof Query.Where where) {
            Relation input = query(where.input(), scope);
            Typed condition = expressions.condition(where.condition(), scope.over(input.attributes()));
            ExpressionAnalyser.requirePerRow(condition, where.condition().at(), "in WHERE");
            return input.with(new Plan.Filter(input.plan(), condition));
        } else if (query instanceof Query.Limit limit) {
            Relation input = query(limit.input(), scope);
            return limit.count() == null && limit.offset() == null
                    ? input
                    : input.with(new Plan.Limit(
                            input.plan(), rowCount(limit.count(), "LIMIT", -1), rowCount(limit.offset(), "OFFSET", 0)));
        } else if (query instanceof Query.Join join) {
            return new JoinAnalyser(this, join, scope).analyse();
        } else if (query instanceof Query.SetOperation set) {
            return new SetOperations(this).analyse(set, scope);
        } else if (query instanceof Query.With with) {
            return new CommonTables(this).with(with, scope);
        } else if (query instanceof Query.Pivot pivot) {
            return new PivotAnalyser(this, scope).pivot(pivot);
        } else if (query instanceof Query.Unpivot unpivot) {
            return new PivotAnalyser(this, scope).unpivot(unpivot);
        } else if (query instanceof Query.TableFunction table) {
            AnalysisContext.Routine routine = routine(table.call());
            if (routine != null) {
                return new SqlFunctionAnalyser(this, routine, table.call().at()).table(table.call(), scope);
            }
        }
        return new TableAnalyser(this, scope).analyse(query);
    }

    /** Its plan is a {@link Plan.Project}. */
    Relation converted(Relation input, List<DataType> types) {
        List<Attribute> shown = input.shown();
        return projected(
                input.plan(),
                IntStream.range(0, shown.size())
                        .mapToObj(i -> shown.get(i).with(cast(shown.get(i).value(), types.get(i))))
                        .toList());
    }

    static void requireComparable(DataType type, Position at, String clause) {
        if (type.contains(part -> part instanceof DataType.MapOf || part == VARIANT)) {
            throw at.error(ErrorCode.DATATYPE_MISMATCH, clause + " cannot compare values of the type " + type + ".");
        }
    }

    /** The keys may use more than a SELECT gives, so the two are analysed together. */
    private Relation sort(Query.Sort sort, Scope scope) {
        Position at = (sort.keys().isEmpty()
                        ? sort.distribution().get(0)
                        : sort.keys().get(0).key())
                .at();
        Query.Select select = sort.input() instanceof Query.Select given
                ? given
                : new Query.Select(at, sort.input(), List.of(new Expression.Star(at, List.of(), List.of())));
        return new SelectAnalyser(this, select, sort.keys(), sort.distribution(), scope).analyse();
    }

    long rowCount(@Nullable Expression count, String clause, long absent) {
        if (count == null) {
            return absent;
        }
        Typed.Literal value = expressions.constant(count, clause);
        if (!value.type().isIntegral() || !(value.value() instanceof Long rows) || rows < 0) {
            throw count.at()
                    .error(
                            ErrorCode.INVALID_LIMIT_LIKE_EXPRESSION,
                            clause + " takes a whole number that is not negative.");
        }
        return rows;
    }
}
