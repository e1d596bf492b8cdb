package dev.serac.dialect.internal.tree;

import dev.serac.dialect.internal.syntax.Parameter;
import dev.serac.dialect.internal.type.DataType;
import dev.serac.dialect.internal.type.ExtraTypes;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An expression as it was written, whose names and types are not yet known. */
public sealed interface Expression {
    Position at();

    /** A column, a field of one, a lambda's variable or a session's variable. */
    record Name(Position at, List<String> parts) implements Expression {}

    /** @param value in the form that {@code Literal} describes */
    record Constant(Position at, DataType type, @Nullable Object value) implements Expression {}

    /** Text in double quotes, which people also mean as a name. */
    record DoubleQuoted(Position at, String text) implements Expression {}

    /** As in {@code TIMESTAMP '2026-03-01'}. Its value may depend on the session's time zone and clock. */
    record TypedText(Position at, DataType type, String text) implements Expression {
        /** The literal where it meets a value or a column of another type. A timestamp keeps its nanoseconds if that type has them. */
        public TypedText beside(DataType other) {
            return (other instanceof DataType.Extra
                            && ExtraTypes.isNanos(other)
                            && type.isTimestamp()
                            && text.matches(".*\\.\\d{7}.*"))
                    ? new TypedText(at, ExtraTypes.inNanos(type), text)
                    : this;
        }
    }

    /** A {@code ?} that has its value. */
    record Given(Position at, Parameter parameter) implements Expression {}

    /** {@code :name}, or a {@code ?}, whose name is empty. */
    record Marker(Position at, String name) implements Expression {}

    /**
     * {@code IDENTIFIER(text)}, where the text is more than a literal.
     *
     * @param call if it names a function
     */
    record Identifier(
            Position at, Expression text, @Nullable FunctionCall call) implements Expression {}

    /** @param replaced a column that gets another value, as by the pipe operator SET */
    record Star(
            Position at,
            List<String> qualifier,
            List<List<String>> except,
            @Nullable Alias replaced) implements Expression {
        public Star(Position at, List<String> qualifier, List<List<String>> except) {
            this(at, qualifier, except, null);
        }
    }

    /** A function or an operator. An operator's name is its symbol, or its words in lower case. */
    record FunctionCall(Position at, List<String> name, List<Expression> arguments, Clauses clauses)
            implements Expression {
        public FunctionCall(Position at, String name, List<Expression> arguments) {
            this(at, List.of(name), arguments, Clauses.NONE);
        }
    }

    /**
     * What may stand in and after the brackets of an aggregate or window function.
     *
     * @param ignoreNulls null when neither IGNORE NULLS nor RESPECT NULLS is given
     */
    record Clauses(
            boolean distinct,
            List<Ordering> withinGroup,
            @Nullable Expression filter,
            @Nullable Boolean ignoreNulls,
            @Nullable WindowSpec over) {
        public static final Clauses NONE = new Clauses(false, List.of(), null, null, null);

        public boolean isEmpty() {
            return !distinct && withinGroup.isEmpty() && filter == null && ignoreNulls == null && over == null;
        }
    }

    /** A column of the input by its place, from 1, as in the GROUP BY of {@code |> AGGREGATE}. */
    record Ordinal(Position at, long place) implements Expression {}

    /** {@code name => value} */
    record NamedArgument(Position at, String name, Expression value) implements Expression {}

    /** @param lenient whether it is a TRY_CAST */
    record Cast(Position at, Expression value, DataType type, boolean lenient) implements Expression {}

    /** {@code value.name} */
    record FieldAccess(Position at, Expression value, String name) implements Expression {}

    record Lambda(Position at, List<String> variables, Expression body) implements Expression {}

    record ScalarSubquery(Position at, Query query) implements Expression {}

    record Exists(Position at, Query query) implements Expression {}

    record InSubquery(Position at, List<Expression> values, Query query) implements Expression {}

    /** @param names several for the columns of a generator */
    record Alias(Position at, Expression value, List<String> names) implements Expression {}

    static Expression call(Position at, String name, Expression... arguments) {
        return new FunctionCall(at, name, List.of(arguments));
    }
}
