package dev.serac.dialect.internal.analyse;

import static dev.serac.dialect.internal.type.DataType.Simple.BOOLEAN;
import static dev.serac.dialect.internal.type.DataType.Simple.STRING;
import static dev.serac.dialect.internal.type.DataType.Simple.VOID;
import static java.util.stream.Collectors.joining;

import dev.serac.dialect.internal.function.Argument;
import dev.serac.dialect.internal.function.Casts;
import dev.serac.dialect.internal.function.TableValues;
import dev.serac.dialect.internal.syntax.Cursor;
import dev.serac.dialect.internal.tree.Expression;
import dev.serac.dialect.internal.tree.Position;
import dev.serac.dialect.internal.type.DataType;
import dev.serac.dialect.internal.typed.Lambdas;
import dev.serac.dialect.internal.typed.Structs;
import dev.serac.dialect.internal.typed.Typed;
import dev.serac.dialect.internal.value.SessionClock;
import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import dev.serac.format.internal.value.Names;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Resolves the names and types of expressions. */
final class ExpressionAnalyser {
    /** The functions that need no brackets, unless a column has the name. */
    private static final Set<String> WITHOUT_BRACKETS =
            Set.of("current_date", "current_timestamp", "current_time", "current_user", "user", "session_user");

    private final Analyser analyser;

    ExpressionAnalyser(Analyser analyser) {
        this.analyser = analyser;
    }

    Argument analyse(Expression expression, Scope scope) {
        return analyser.complexity.step(expression.at(), () -> {
            Argument result = analyseKind(expression, scope);
            analyser.complexity.check(result.value(), expression.at());
            return result;
        });
    }

    /** The name or call that an {@code IDENTIFIER(...)} stands for. Any other expression stays as it is. */
    Expression withoutIdentifier(Expression expression) {
        if (!(expression instanceof Expression.Identifier identifier)) {
            return expression;
        }
        List<String> name = identifier(identifier.text());
        Expression.FunctionCall call = identifier.call();
        return call == null
                ? new Expression.Name(identifier.at(), name)
                : new Expression.FunctionCall(call.at(), name, call.arguments(), call.clauses());
    }

    List<String> identifier(Expression text) {
        Typed.Literal given = constant(text, "IDENTIFIER");
        if (given.type() != STRING || !(given.value() instanceof String name)) {
            throw text.at().error(ErrorCode.DATATYPE_MISMATCH, "IDENTIFIER takes text that is not NULL.");
        }
        return Cursor.partsIn(name);
    }

    private Argument analyseKind(Expression expression, Scope scope) {
        SessionClock clock = analyser.context.clock();
        Position at = expression.at();
        if (expression instanceof Expression.FunctionCall call) {
            AnalysisContext.Routine routine = analyser.routine(call);
            return routine == null
                    ? new CallAnalyser(analyser, call, scope).analyse()
                    : new SqlFunctionAnalyser(analyser, routine, at).scalar(call, scope);
        } else if (expression instanceof Expression.Name name) {
            return name(name, scope);
        } else if (expression instanceof Expression.Constant constant) {
            return Argument.of(new Typed.Literal(constant.type(), constant.value()), clock);
        } else if (expression instanceof Expression.Given given) {
            Typed.Literal value = TableValues.literal(
                    given.parameter().type(), given.parameter().value());
            return new Argument(value, "?", null, true);
        } else if (expression instanceof Expression.TypedText typed) {
            return Argument.of(typedText(typed, clock), clock);
        } else if (expression instanceof Expression.DoubleQuoted quoted) {
            return doubleQuoted(quoted, scope);
        } else if (expression instanceof Expression.Cast cast) {
            return cast(cast, analyse(cast.value(), scope));
        } else if (expression instanceof Expression.FieldAccess access) {
            return field(analyse(access.value(), scope), access.name(), at);
        } else if (expression instanceof Expression.Alias alias && alias.names().size() == 1) {
            Argument value = analyse(alias.value(), scope);
            return new Argument(
                    value.value(),
                    value.text() + " AS " + alias.names().get(0),
                    alias.names().get(0));
        } else if (expression instanceof Expression.Marker marker) {
            throw at.error(
                    ErrorCode.UNBOUND_SQL_PARAMETER,
                    "The parameter " + (marker.name().isEmpty() ? "?" : ":" + marker.name()) + " has no value.");
        } else if (expression instanceof Expression.ScalarSubquery scalar) {
            return new SubqueryAnalyser(analyser, at, scope)
                    .analyse(Typed.SubqueryKind.SCALAR, scalar.query(), List.of());
        } else if (expression instanceof Expression.Exists exists) {
            return new SubqueryAnalyser(analyser, at, scope)
                    .analyse(Typed.SubqueryKind.EXISTS, exists.query(), List.of());
        } else if (expression instanceof Expression.InSubquery in) {
            return new SubqueryAnalyser(analyser, at, scope)
                    .analyse(
                            Typed.SubqueryKind.IN,
                            in.query(),
                            in.values().stream()
                                    .map(value -> analyse(value, scope))
                                    .toList());
        } else if (expression instanceof Expression.Ordinal ordinal) {
            List<Attribute> columns = Stars.expand(analyser, new Expression.Star(at, List.of(), List.of()), scope);
            if (ordinal.place() < 1 || ordinal.place() > columns.size()) {
                throw at.error(
                        ErrorCode.GROUP_BY_POS_OUT_OF_RANGE,
                        "The input has no column " + ordinal.place() + ". Its columns count from 1 to " + columns.size()
                                + ".");
            }
            Attribute column = columns.get((int) ordinal.place() - 1);
            return new Argument(column.value(), column.name(), column.name());
        } else if (expression instanceof Expression.Identifier) {
            return analyse(withoutIdentifier(expression), scope);
        }
        String what = expression instanceof Expression.Star
                ? "A star"
                : expression instanceof Expression.Lambda
                        ? "A lambda"
                        : expression instanceof Expression.NamedArgument ? "A named argument" : "A list of aliases";
        throw at.error(ErrorCode.PARSE_SYNTAX_ERROR, what + " cannot stand here.");
    }

    /** For a filter or join, to which NULL is as good as false. */
    Typed condition(Expression expression, Scope scope) {
        return condition(analyse(expression, scope), expression.at());
    }

    Typed condition(Argument condition, Position at) {
        if (condition.type() != BOOLEAN && condition.type() != VOID) {
            throw at.error(
                    ErrorCode.DATATYPE_MISMATCH,
                    "A condition must be boolean, and " + condition.text() + " is " + condition.type() + ".");
        }
        return Memberships.asFilter(analyser.cast(condition.value(), BOOLEAN));
    }

    /** @param place where it stands, for a message */
    Typed.Literal constant(Expression expression, String place) {
        Typed value = analyse(expression, Scope.EMPTY).value();
        if (!value.isConstant()) {
            throw expression.at().error(ErrorCode.DATATYPE_MISMATCH, place + " takes a constant.");
        }
        return value instanceof Typed.Literal literal ? literal : analyser.context.evaluate(value);
    }

    /** @param place as in "in WHERE" */
    static void requirePerRow(Typed value, Position at, String place) {
        if (value.contains(part -> part instanceof Typed.Aggregate || part instanceof Typed.Generator)) {
            throw at.error(
                    ErrorCode.UNSUPPORTED_EXPR_FOR_OPERATOR,
                    "An aggregate, a window function or a generator cannot stand " + place + ".");
        }
    }

    Argument field(Argument value, String name, Position at) {
        return new Argument(
                field(value.value(), name, at),
                value.text() + (value.type() instanceof DataType.MapOf ? "[" + name + "]" : "." + name),
                name);
    }

    static List<Attribute> fieldsOf(Typed value, Position at) {
        if (!(value.type() instanceof DataType.Struct struct)) {
            throw at.error(
                    ErrorCode.DATATYPE_MISMATCH,
                    "Only a table or a struct has fields, and this is " + value.type() + ".");
        }
        return IntStream.range(0, struct.members().size())
                .mapToObj(i -> new Attribute(struct.names().get(i), Structs.member(value, i)))
                .toList();
    }

    private Typed field(Typed value, String name, Position at) {
        if (value.type() instanceof DataType.ArrayOf array && array.element() instanceof DataType.Struct) {
            return Lambdas.transform(value, element -> field(element, name, at));
        } else if (value.type() instanceof DataType.MapOf map) {
            Typed key = Typed.Literal.of(name);
            // A name that is no key of this type fails here, rows or none.
            return CallAnalyser.apply(
                    analyser,
                    at,
                    "[]",
                    value,
                    map.key().isNumeric() ? analyser.context.evaluate(analyser.cast(key, map.key())) : key);
        }
        List<Attribute> fields = fieldsOf(value, at);
        return Scope.find(new Expression.Name(at, List.of(name)), fields)
                .orElseThrow(() -> at.error(
                        ErrorCode.FIELD_NOT_FOUND,
                        "Unknown field '" + name + "'."
                                + Names.suggestion(
                                        name,
                                        fields.stream().map(Attribute::name).toList())))
                .attribute()
                .value();
    }

    private Argument name(Expression.Name name, Scope scope) {
        List<String> parts = name.parts();
        Optional<Scope.Found> found = scope.find(name);
        if (found.isEmpty()
                && parts.size() == 1
                && WITHOUT_BRACKETS.contains(parts.get(0).toLowerCase(Locale.ROOT))) {
            return analyse(Expression.call(name.at(), parts.get(0)), scope);
        } else if (found.isEmpty() && parts.size() == 1 && parts.get(0).equalsIgnoreCase("grouping__id")) {
            return new Argument(
                    analyse(Expression.call(name.at(), "grouping_id"), scope).value(), parts.get(0), parts.get(0));
        }
        Optional<Scope.Found> outer = found.isPresent() ? Optional.empty() : scope.findOuter(name);
        Scope.Found reached = found.or(() -> outer)
                .or(() -> variable(parts))
                .orElseThrow(() -> unknown(name.at(), parts, scope.names()));
        String written = parts.get(parts.size() - reached.fields().size() - 1);
        Typed value = reached.attribute().value();
        String text = value instanceof Typed.Variable
                ? "namedlambdavariable()"
                : reached.attribute().visibility() == Attribute.Visibility.LATERAL_ALIAS
                        ? "lateralAliasReference(" + written + ")"
                        : outer.isPresent()
                                ? "outer("
                                        + Stream.concat(reached.attribute().qualifier().stream(), Stream.of(written))
                                                .collect(joining("."))
                                        + ")"
                                : written;
        if (found.isEmpty() && outer.isEmpty() && value instanceof Typed.Literal variable) {
            text = VariableNames.of(written, variable, analyser.context.clock());
        }
        Argument result = new Argument(value, text, written);
        for (String field : reached.fields()) {
            result = field(result, field, name.at());
        }
        return result;
    }

    private Optional<Scope.Found> variable(List<String> parts) {
        for (int length = Math.min(parts.size(), 3); length > 0; length--) {
            Optional<Typed.Literal> value = analyser.context.variable(parts.subList(0, length));
            if (value.isPresent()) {
                return Optional.of(new Scope.Found(
                        new Attribute(parts.get(length - 1), value.get()), parts.subList(length, parts.size())));
            }
        }
        return Optional.empty();
    }

    static InvalidInputException unknown(Position at, List<String> parts, List<String> known) {
        return at.error(
                ErrorCode.UNRESOLVED_COLUMN,
                "Unknown column '" + String.join(".", parts) + "'."
                        + Names.suggestion(parts.get(parts.size() - 1), known));
    }

    /** Taken as text, {@code "status" <> 'a'} would be true for every row. */
    private Argument doubleQuoted(Expression.DoubleQuoted quoted, Scope scope) {
        Expression.Name name = new Expression.Name(quoted.at(), List.of(quoted.text()));
        if (analyser.context.doubleQuotesMakeNames()) {
            return name(name, scope);
        } else if (scope.find(name).or(() -> scope.findOuter(name)).isPresent()) {
            throw quoted.at()
                    .error(
                            ErrorCode.AMBIGUOUS_REFERENCE,
                            "\"" + quoted.text() + "\" is text, but a column has that name. Write '" + quoted.text()
                                    + "' for the text, or `" + quoted.text() + "` for the column.");
        }
        return Argument.of(Typed.Literal.of(quoted.text()), analyser.context.clock());
    }

    private Typed.Literal typedText(Expression.TypedText typed, SessionClock clock) {
        try {
            Typed value = Casts.fromLiteralText(typed.text(), typed.type(), clock);
            return value instanceof Typed.Literal literal ? literal : analyser.context.evaluate(value);
        } catch (InvalidInputException e) {
            throw typed.at()
                    .error(
                            ErrorCode.INVALID_TYPED_LITERAL,
                            "'" + typed.text() + "' is no valid " + typed.type().sql() + ".");
        }
    }

    /** A cast of a column keeps the column's name. */
    private Argument cast(Expression.Cast cast, Argument value) {
        if (!Casts.isAllowed(value.type(), cast.type())) {
            throw cast.at()
                    .error(
                            ErrorCode.DATATYPE_MISMATCH,
                            "Cannot cast " + value.type().sql() + " to "
                                    + cast.type().sql() + ".");
        }
        SessionClock clock = analyser.context.clock();
        return new Argument(
                cast.lenient()
                        ? Casts.tryCast(value.value(), cast.type(), clock)
                        : Casts.cast(value.value(), cast.type(), clock),
                cast.type().isNested()
                        ? value.text()
                        : (cast.lenient() ? "TRY_CAST(" : "CAST(") + value.text() + " AS "
                                + cast.type().sql() + ")");
    }

    static void requireOrderable(DataType type, Position at, String clause) {
        if (!type.isOrderable()) {
            throw at.error(ErrorCode.DATATYPE_MISMATCH, clause + " cannot compare values of the type " + type + ".");
        }
    }
}
