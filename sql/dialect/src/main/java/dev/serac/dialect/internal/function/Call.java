package dev.serac.dialect.internal.function;

import static dev.serac.dialect.internal.type.DataType.Simple.VOID;
import static java.util.stream.Collectors.joining;

import dev.serac.dialect.internal.function.text.Regexes;
import dev.serac.dialect.internal.tree.Position;
import dev.serac.dialect.internal.type.CommonTypes;
import dev.serac.dialect.internal.type.DataType;
import dev.serac.dialect.internal.type.Expected;
import dev.serac.dialect.internal.typed.Lambdas;
import dev.serac.dialect.internal.typed.Typed;
import dev.serac.dialect.internal.value.SessionClock;
import dev.serac.dialect.internal.value.SessionNames;
import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import dev.serac.error.UnsupportedFeatureException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One call of a function or an operator, while its family works out what it means. The family checks and casts the arguments here, and then
 * builds the result from them. The call also keeps the text that names a column with no alias, which follows Spark's.
 */
public final class Call {
    /** What a call needs of the statement that it is in. */
    public interface Context {
        SessionClock clock();

        Optional<SessionNames> sessionNames();

        /** The value of a constant expression. */
        Typed.Literal evaluate(Typed constant);

        void checkNotCancelled();

        /** The lambda at this position among the arguments, with variables of these types. It may name fewer of them, and then has fewer. */
        Argument lambda(int index, List<DataType> variables);
    }

    /** Stands for a lambda among the arguments until {@link #lambda} gives it types. */
    public static final Argument OPEN_LAMBDA = new Argument(Typed.Literal.nullOf(VOID), "lambda");

    private final String name;
    private final Position at;
    private final List<Argument> arguments;
    private final Typed.Options options;
    private final Context context;
    private String shownName;
    private @Nullable String text;

    public Call(String name, Position at, List<Argument> arguments, Typed.Options options, Context context) {
        this.name = name;
        this.at = at;
        this.arguments = new ArrayList<>(arguments);
        this.options = options;
        this.context = context;
        this.shownName = name;
    }

    /** In lower case. */
    public String name() {
        return name;
    }

    public SessionClock clock() {
        return context.clock();
    }

    public Optional<SessionNames> sessionNames() {
        return context.sessionNames();
    }

    /** For one argument that holds a regular expression. A match ends when the statement is cancelled. */
    Regexes newRegexes() {
        return new Regexes(context::checkNotCancelled);
    }

    /** DISTINCT, FILTER, OVER and their kin. */
    public Typed.Options options() {
        return options;
    }

    public int size() {
        return arguments.size();
    }

    public Argument argument(int index) {
        return arguments.get(index);
    }

    public Typed get(int index) {
        return arguments.get(index).value();
    }

    public DataType type(int index) {
        return get(index).type();
    }

    public List<Typed> values() {
        return arguments.stream().map(Argument::value).toList();
    }

    public Call count(int least, int most) {
        if (size() < least || size() > most) {
            String wanted = least == most
                    ? "" + least
                    : most == Integer.MAX_VALUE ? "at least " + least : least + " to " + most;
            throw error(
                    ErrorCode.WRONG_NUM_ARGS,
                    name + " takes " + wanted + (wanted.endsWith("1") ? " argument" : " arguments") + ", and got "
                            + size() + ".");
        }
        return this;
    }

    public Call atLeast(int least) {
        return count(least, Integer.MAX_VALUE);
    }

    /** Adds the values of arguments that were left out. They show in the column's name. */
    public Call defaults(int required, Typed.Literal... values) {
        count(required, required + values.length);
        while (size() < required + values.length) {
            arguments.add(Argument.of(values[size() - required], clock()));
        }
        return this;
    }

    /** Checks the number of arguments, and casts each as Spark does without being asked. */
    public Call takes(Expected... parameters) {
        return count(parameters.length, parameters.length).takesUpTo(0, parameters);
    }

    /** As {@link #takes}, where those after the required ones may be left out. */
    public Call takesUpTo(int required, Expected... parameters) {
        count(required, parameters.length);
        for (int i = 0; i < size(); i++) {
            expect(i, parameters[i]);
        }
        return this;
    }

    /** The same for every argument from this position on. */
    public Call expectFrom(int first, Expected parameter) {
        for (int i = first; i < size(); i++) {
            expect(i, parameter);
        }
        return this;
    }

    public Call expect(int index, Expected parameter) {
        if (parameter.accepts(type(index)) && !isOpenLambda(index)) {
            return this;
        }
        DataType target = isOpenLambda(index) ? null : parameter.castTarget(type(index));
        if (target == null) {
            throw mismatch("its argument " + (index + 1) + " must be " + parameter + ", and "
                    + argument(index).text() + " is " + type(index));
        }
        return set(index, cast(get(index), target));
    }

    /** Casts the arguments at these positions, or all if none is given, to the type in which they meet. */
    public DataType unify(int... indexes) {
        int[] chosen = indexes.length == 0 ? IntStream.range(0, size()).toArray() : indexes;
        DataType common = commonType(IntStream.of(chosen).mapToObj(this::type).toList());
        for (int index : chosen) {
            set(index, cast(get(index), common));
        }
        return common;
    }

    public DataType commonType(List<DataType> types) {
        return CommonTypes.of(types)
                .orElseThrow(() -> mismatch("the types "
                        + types.stream().distinct().map(DataType::toString).collect(joining(" and "))
                        + " do not go together"));
    }

    public Call requireOrderable(DataType type) {
        if (!type.isOrderable()) {
            throw mismatch("values of the type " + type + " cannot be compared");
        }
        return this;
    }

    public Call set(int index, Typed value) {
        arguments.set(index, argument(index).with(value));
        return this;
    }

    /** The name of the column shows the arguments in their new order too. */
    public void swap(int first, int second) {
        arguments.set(first, arguments.set(second, argument(first)));
    }

    public Typed cast(Typed value, DataType type) {
        return Casts.cast(value, type, clock());
    }

    /** Makes the argument a literal if it is a constant expression, and says whether it is one now. One that fails stays, since no row may get to it. */
    public boolean isConstant(int index) {
        try {
            return folded(index) instanceof Typed.Literal;
        } catch (InvalidInputException failure) {
            return false;
        }
    }

    /** The value of an argument that must be constant. */
    public @Nullable Object constant(int index) {
        if (!(folded(index) instanceof Typed.Literal literal)) {
            throw mismatch("its argument " + (index + 1) + " must be a constant");
        }
        return literal.value();
    }

    private Typed folded(int index) {
        if (!(get(index) instanceof Typed.Literal) && get(index).isConstant()) {
            set(index, context.evaluate(get(index)));
        }
        return get(index);
    }

    /** Gives the lambda at this position the types of its variables. It may name from {@code least} of them to all. A value is a lambda that uses none. */
    public Typed.Lambda lambda(int index, int least, DataType... variables) {
        Argument given = isOpenLambda(index)
                ? context.lambda(index, List.of(variables))
                : new Argument(
                        Lambdas.of(List.of(variables).subList(0, least), unused -> get(index)),
                        "lambdafunction(" + argument(index).text() + ", namedlambdavariable()".repeat(least) + ")");
        if (!(given.value() instanceof Typed.Lambda lambda)
                || lambda.variables().size() < least) {
            throw mismatch("its argument " + (index + 1) + " must be a lambda with " + least
                    + (least == 1 ? " variable" : " variables"));
        }
        arguments.set(index, given);
        return lambda;
    }

    /** What another function, or operator, makes of these values. */
    public Typed other(String function, Typed... values) {
        return Functions.resolve(new Call(
                function,
                at,
                Stream.of(values).map(value -> new Argument(value, "a value")).toList(),
                options,
                context));
    }

    /** A {@link Typed.Template} on the arguments. */
    public Typed sql(DataType type, String template) {
        return Typed.sql(type, template, values());
    }

    /** A function in Java on the arguments, which gives NULL when one of them is NULL. */
    public Typed java(DataType type, JavaCalls.Body body) {
        return JavaCalls.of(name, type, values(), body);
    }

    /** As {@link #java}, but a failure gives NULL if the function's name starts with {@code try_}. */
    public Typed javaOrTry(DataType type, JavaCalls.Body body) {
        if (!name.startsWith("try_")) {
            return java(type, body);
        }
        return java(type, values -> {
            try {
                return body.apply(values);
            } catch (InvalidInputException failure) {
                return null;
            }
        });
    }

    public Typed javaTakingNulls(DataType type, JavaCalls.Body body) {
        return JavaCalls.takingNulls(name, type, values(), body);
    }

    /** One of DuckDB's aggregate or window functions, with this call's options. */
    public Typed aggregate(DataType type, String function, Typed... values) {
        return new Typed.Aggregate(type, function, List.of(values), options);
    }

    /** The function's name in the column's name. */
    public Call shownAs(String function) {
        shownName = function;
        return this;
    }

    /** The whole name of the column, in which {@code {0}} stands for the first argument's text. */
    public Call shown(String pattern) {
        text = Pattern.compile("\\{(\\d+)}")
                .matcher(pattern)
                .replaceAll(mark -> Matcher.quoteReplacement(
                        argument(Integer.parseInt(mark.group(1))).text()));
        return this;
    }

    /** The whole name of the column. */
    public Call shownExactly(String whole) {
        text = whole;
        return this;
    }

    /** The texts of the arguments from this position on. */
    public String texts(int first, String separator) {
        return arguments.stream().skip(first).map(Argument::text).collect(joining(separator));
    }

    public String text() {
        return text != null ? text : shownName + "(" + (options.distinct() ? "DISTINCT " : "") + texts(0, ", ") + ")";
    }

    public InvalidInputException mismatch(String problem) {
        return error(ErrorCode.DATATYPE_MISMATCH, "Cannot apply " + name + ": " + problem + ".");
    }

    public InvalidInputException error(ErrorCode code, String message) {
        return at.error(code, message);
    }

    /** @param construct as in "sha2 with 224 bits" */
    public UnsupportedFeatureException unsupported(String construct) {
        return at.unsupported(construct);
    }

    /** For the default of a family's switch. */
    IllegalStateException notOfFamily() {
        return new IllegalStateException(name + " is listed in a family that lacks it");
    }

    private boolean isOpenLambda(int index) {
        return argument(index).type() == VOID && argument(index).equals(OPEN_LAMBDA);
    }
}
