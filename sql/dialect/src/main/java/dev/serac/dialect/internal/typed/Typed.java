package dev.serac.dialect.internal.typed;

import static dev.serac.dialect.internal.type.DataType.Simple.BOOLEAN;
import static dev.serac.dialect.internal.type.DataType.Simple.INT;
import static dev.serac.dialect.internal.type.DataType.Simple.STRING;

import dev.serac.dialect.internal.type.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An expression whose names are resolved, whose type is known, and whose casts are all spelled out. Equal ones mean the same. Those
 * that every query compares have their {@code equals} written out, since the JVM takes milliseconds to make a record's own.
 */
public sealed interface Typed {
    DataType type();

    /** Those of a subquery are the values and outer columns that it uses. */
    default List<Typed> children() {
        return List.of();
    }

    default Typed withChildren(List<Typed> children) {
        return this;
    }

    /** @param id is the column's alone in the whole statement */
    record Column(int id, DataType type) implements Typed {
        @Override
        public boolean equals(Object other) {
            return other instanceof Column column && id == column.id && type.equals(column.type);
        }

        @Override
        public int hashCode() {
            return id;
        }
    }

    /** A lambda's variable. Numbering by the depth of the lambda makes equal lambdas equal values. */
    record Variable(int depth, int index, DataType type) implements Typed {}

    /**
     * A value is a {@code Boolean}, a {@code Double} for both floating types, a {@code BigDecimal} of the type's scale, a {@code String}, or
     * {@code Bytes}. It is a {@code Long} for integers, for dates in days, for times and timestamps in microseconds, and for intervals in
     * months or microseconds. It is a {@code List} of an array's elements, of a struct's members, of a map's entries as structs, or of the
     * months, days and microseconds of an {@code INTERVAL}. A variant is a {@code VariantValue}, and extra types are their text.
     */
    record Literal(DataType type, @Nullable Object value) implements Typed {
        public static Literal of(String text) {
            return new Literal(STRING, text);
        }

        public static Literal of(int number) {
            return new Literal(INT, (long) number);
        }

        public static Literal of(boolean truth) {
            return new Literal(BOOLEAN, truth);
        }

        public static Literal nullOf(DataType type) {
            return new Literal(type, null);
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Literal literal
                    && Objects.equals(value, literal.value)
                    && type.equals(literal.type);
        }

        @Override
        public int hashCode() {
            return Objects.hashCode(value);
        }
    }

    /**
     * DuckDB's SQL around other expressions. Users' text never stands in it, but comes as a literal.
     *
     * <p>{@code {0}} is the first argument, {@code {*}} all of them with commas between, and {@code {type}} this expression's type. Any other
     * word in braces is a fresh name for a lambda's variable. An argument is evaluated once, however often it is named: if one is named twice,
     * or within {@code try(} in lower case or a lambda, then all are evaluated first. So a template that must not evaluate an argument names each once.
     *
     * @param repeatable false if equal arguments may give different results
     */
    record Template(DataType type, String sql, List<Typed> children, boolean repeatable) implements Typed {
        @Override
        public Typed withChildren(List<Typed> others) {
            return new Template(type, sql, others, repeatable);
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Template template
                    && sql.equals(template.sql)
                    && repeatable == template.repeatable
                    && type.equals(template.type)
                    && children.equals(template.children);
        }

        @Override
        public int hashCode() {
            return 31 * sql.hashCode() + children.hashCode();
        }
    }

    /**
     * A function in Java. Its arguments and result are BOOLEAN, BIGINT, DOUBLE or STRING, since the engine passes nothing else well.
     *
     * @param children at least one
     */
    record JavaCall(DataType type, JavaFunction function, List<Typed> children) implements Typed {
        @Override
        public Typed withChildren(List<Typed> others) {
            return new JavaCall(type, function, others);
        }
    }

    /** Its type is that of its body. */
    record Lambda(List<Variable> variables, Typed body) implements Typed {
        @Override
        public DataType type() {
            return body.type();
        }

        @Override
        public List<Typed> children() {
            return List.of(body);
        }

        @Override
        public Typed withChildren(List<Typed> children) {
            return new Lambda(variables, children.get(0));
        }
    }

    /** One of DuckDB's aggregate or window functions. With a window it gives a value for each row, and otherwise one for each group. */
    record Aggregate(DataType type, String function, List<Typed> arguments, Options options) implements Typed {
        @Override
        public List<Typed> children() {
            List<Typed> children = new ArrayList<>(arguments);
            options.map(child -> {
                children.add(child);
                return child;
            });
            return children;
        }

        @Override
        public Typed withChildren(List<Typed> children) {
            var rest = children.listIterator(arguments.size());
            return new Aggregate(
                    type, function, children.subList(0, arguments.size()), options.map(child -> rest.next()));
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Aggregate that
                    && function.equals(that.function)
                    && type.equals(that.type)
                    && arguments.equals(that.arguments)
                    && Objects.equals(options, that.options);
        }

        @Override
        public int hashCode() {
            return 31 * function.hashCode() + arguments.hashCode();
        }
    }

    /** How an {@link Aggregate} takes its rows. */
    record Options(
            boolean distinct,
            boolean ignoreNulls,
            List<SortKey> order,
            @Nullable Typed filter,
            @Nullable Window over) {
        public static final Options NONE = new Options(false, false, List.of(), null, null);

        public Options withDistinct(boolean other) {
            return new Options(other, ignoreNulls, order, filter, over);
        }

        public Options withIgnoreNulls(boolean other) {
            return new Options(distinct, other, order, filter, over);
        }

        public Options withOrder(List<SortKey> other) {
            return new Options(distinct, ignoreNulls, other, filter, over);
        }

        /** Only for the rows that also meet this condition. */
        public Options where(Typed condition) {
            return new Options(
                    distinct,
                    ignoreNulls,
                    order,
                    filter == null ? condition : sql(BOOLEAN, "{0} AND {1}", filter, condition),
                    over);
        }

        Options map(UnaryOperator<Typed> change) {
            return new Options(
                    distinct,
                    ignoreNulls,
                    SortKey.map(order, change),
                    filter == null ? null : change.apply(filter),
                    over == null
                            ? null
                            : new Window(
                                    over.partition.stream().map(change).toList(),
                                    SortKey.map(over.order, change),
                                    over.frame.withChildren(over.frame.children().stream()
                                            .map(change)
                                            .toList())));
        }
    }

    /** @param frame a template for the whole clause, as in {@code ROWS BETWEEN {0} PRECEDING AND CURRENT ROW} */
    record Window(List<Typed> partition, List<SortKey> order, Typed frame) {}

    record SortKey(Typed value, boolean descending, boolean nullsFirst) {
        public static List<SortKey> map(List<SortKey> keys, UnaryOperator<Typed> change) {
            return keys.stream()
                    .map(key -> new SortKey(change.apply(key.value), key.descending, key.nullsFirst))
                    .toList();
        }
    }

    /** Gives a row for each element of an array of structs, whose members are the columns. Its type is that struct. */
    record Generator(Typed rows) implements Typed {
        @Override
        public DataType type() {
            return rows.type().parts().get(0);
        }

        @Override
        public List<Typed> children() {
            return List.of(rows);
        }

        @Override
        public Typed withChildren(List<Typed> children) {
            return new Generator(children.get(0));
        }
    }

    /**
     * @param values what IN looks for
     * @param outer what it uses of the query around it: columns, and aggregates of them, each with the column that stands for it in the plan
     */
    record Subquery(DataType type, SubqueryKind kind, Plan plan, List<Typed> values, List<Plan.Assignment> outer)
            implements Typed {
        @Override
        public List<Typed> children() {
            return Stream.concat(values.stream(), outer.stream().map(Plan.Assignment::value))
                    .toList();
        }

        @Override
        public Typed withChildren(List<Typed> children) {
            var rest = children.listIterator(values.size());
            return new Subquery(
                    type,
                    kind,
                    plan,
                    children.subList(0, values.size()),
                    outer.stream()
                            .map(used -> new Plan.Assignment(used.column(), rest.next()))
                            .toList());
        }
    }

    enum SubqueryKind {
        SCALAR,
        EXISTS,
        IN
    }

    static Typed sql(DataType type, String template, Typed... arguments) {
        return sql(type, template, List.of(arguments));
    }

    static Typed sql(DataType type, String template, List<? extends Typed> arguments) {
        return new Template(type, template, List.copyOf(arguments), true);
    }

    /** Whether this expression, or a part at any depth, passes the test. */
    default boolean contains(Predicate<Typed> test) {
        if (test.test(this)) {
            return true;
        }
        for (Typed child : children()) {
            if (child.contains(test)) {
                return true;
            }
        }
        return false;
    }

    /** Replaces the outermost parts for which the function gives something. */
    default Typed replace(Function<Typed, @Nullable Typed> replacement) {
        Typed replaced = replacement.apply(this);
        if (replaced != null || children().isEmpty()) {
            return replaced == null ? this : replaced;
        }
        List<Typed> children = new ArrayList<>();
        for (Typed child : children()) {
            children.add(child.replace(replacement));
        }
        return withChildren(children);
    }

    default boolean isRepeatable() {
        return !contains(Typed::isRandomItself);
    }

    /** Whether equal arguments may give different results. */
    default boolean isRandomItself() {
        return (this instanceof Template template && !template.repeatable)
                || (this instanceof JavaCall call && !call.function.isRepeatable());
    }

    /** Whether it has one value that no row decides. */
    default boolean isConstant() {
        return isRepeatable()
                && !usesVariableFrom(Integer.MAX_VALUE)
                && !contains(part -> part instanceof Column
                        || part instanceof Aggregate
                        || part instanceof Generator
                        || part instanceof Subquery);
    }

    /** Whether it uses a variable of a lambda around it, which has less than this depth. */
    private boolean usesVariableFrom(int depth) {
        int inner = this instanceof Lambda lambda ? Math.min(depth, lambda.variables.get(0).depth) : depth;
        return (this instanceof Variable variable && variable.depth < depth)
                || children().stream().anyMatch(child -> child.usesVariableFrom(inner));
    }

    default boolean isGroupAggregate() {
        return this instanceof Aggregate aggregate && aggregate.options.over == null;
    }

    default boolean isWindowFunction() {
        return this instanceof Aggregate aggregate && aggregate.options.over != null;
    }
}
