package dev.serac.sql.internal.call;

import dev.serac.dialect.internal.syntax.Cursor;
import dev.serac.dialect.internal.tree.Position;
import dev.serac.error.ErrorCode;
import dev.serac.error.InvalidInputException;
import dev.serac.error.NotFoundException;
import dev.serac.format.internal.value.Names;
import dev.serac.schema.Field;
import dev.serac.sql.internal.Execution;
import dev.serac.sql.internal.Outcome;
import dev.serac.sql.internal.Statement;
import dev.serac.sql.internal.name.NameScope;
import dev.serac.sql.internal.query.Constants;
import dev.serac.sql.internal.query.Queries;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** CALL: finds the procedure, and evaluates its arguments. */
public final class Procedures {
    private record Argument(@Nullable String name, Cursor value) {}

    /** What a procedure takes and gives. */
    public record Signature(String name, List<Field> parameters, List<Field> results) {}

    private Procedures() {}

    /** By name. */
    public static List<Signature> signatures() {
        return all().map(procedure -> new Signature(procedure.name(), procedure.parameters(), procedure.results()))
                .sorted(Comparator.comparing(Signature::name))
                .toList();
    }

    private static Stream<Procedure> all() {
        List<Procedure> all = new ArrayList<>();
        all.addAll(UpkeepProcedures.all());
        all.addAll(SnapshotProcedures.all());

        all.addAll(TableProcedures.all());
        all.addAll(RewriteProcedures.all());
        all.addAll(VerifyProcedures.all());
        return all.stream();
    }

    public static Statement parse(Cursor in) {
        List<String> name = in.dottedName();
        String last = name.get(name.size() - 1);
        if (name.size() > 3 || (name.size() > 1 && !name.get(name.size() - 2).equalsIgnoreCase("system"))) {
            throw new NotFoundException(
                    ErrorCode.FAILED_TO_LOAD_ROUTINE,
                    "Procedures are in the namespace system: CALL system." + last + "(...).");
        }
        Procedure procedure = all().filter(candidate -> candidate.name().equalsIgnoreCase(last))
                .findFirst()
                .orElseThrow(() -> Names.unknown(
                        ErrorCode.FAILED_TO_LOAD_ROUTINE,
                        "procedure",
                        last,
                        all().map(Procedure::name).toList()));
        Map<Integer, Cursor> given = bind(
                procedure,
                in.parenthesised(inner -> inner.atEnd() ? List.of() : inner.separated(Procedures::argument)));
        return execution -> {
            Map<String, Object> values = new HashMap<>();
            given.forEach((position, value) -> {
                Field parameter = procedure.parameters().get(position);
                Optional.ofNullable(evaluate(execution, value, parameter))
                        .ifPresent(constant -> values.put(parameter.name(), constant));
            });
            procedure.parameters().stream()
                    .filter(parameter -> parameter.required() && !values.containsKey(parameter.name()))
                    .forEach(missing -> {
                        throw new InvalidInputException(
                                ErrorCode.REQUIRED_PARAMETER_NOT_FOUND,
                                procedure.name() + " needs the argument '" + missing.name() + "'.");
                    });
            return Outcome.of(
                    procedure.results(),
                    procedure.body().apply(new CallArguments(execution, scopeOf(execution, name), values)));
        };
    }

    /** An argument is converted as for a column, but is no table's data. */
    private static @Nullable Object evaluate(Execution execution, Cursor value, Field parameter) {
        try {
            return Constants.evaluate(execution, value, parameter);
        } catch (InvalidInputException e) {
            ErrorCode code = switch (e.code()) {
                case INCOMPATIBLE_DATA_FOR_TABLE -> ErrorCode.DATATYPE_MISMATCH;
                case CAST_OVERFLOW_IN_TABLE_INSERT -> ErrorCode.CAST_OVERFLOW;
                default -> throw e;
            };
            throw Position.of(value).error(code, String.valueOf(e.getMessage()));
        }
    }

    private static NameScope scopeOf(Execution execution, List<String> name) {
        NameScope current = execution.session().scope();
        String catalog = name.size() < 3
                ? current.catalog()
                : execution
                        .names()
                        .catalogNamed(name.get(0))
                        .orElseThrow(() -> Names.unknown(
                                ErrorCode.CATALOG_NOT_FOUND,
                                "catalog",
                                name.get(0),
                                execution.session().catalogs().names()));
        return catalog.equals(current.catalog()) ? current : NameScope.of(catalog);
    }

    private static Argument argument(Cursor in) {
        String name = in.peek(1).is("=") && in.peek(2).is(">") ? in.name() : null;
        in.accept("=", ">");
        return new Argument(name, Queries.expressionTokens(in));
    }

    /** By the parameters' positions. */
    private static Map<Integer, Cursor> bind(Procedure procedure, List<Argument> arguments) {
        List<String> names = procedure.parameters().stream().map(Field::name).toList();
        Map<Integer, Cursor> bound = new LinkedHashMap<>();
        boolean named = false;
        for (Argument argument : arguments) {
            String name = argument.name();
            if (name == null && (named || bound.size() == names.size())) {
                throw argument.value()
                        .error(
                                named ? ErrorCode.UNEXPECTED_POSITIONAL_ARGUMENT : ErrorCode.WRONG_NUM_ARGS,
                                named
                                        ? "An argument after a named one needs a name too"
                                        : procedure.name() + " takes only " + String.join(", ", names));
            }
            named = name != null;
            int position = name == null
                    ? bound.size()
                    : names.indexOf(Names.match(name, names)
                            .orElseThrow(() -> Names.unknown(
                                    ErrorCode.UNRECOGNIZED_PARAMETER_NAME,
                                    "argument of " + procedure.name() + " named",
                                    name,
                                    names)));
            if (bound.put(position, argument.value()) != null) {
                throw argument.value()
                        .error(
                                ErrorCode.DUPLICATE_ROUTINE_PARAMETER_ASSIGNMENT,
                                "The argument '" + names.get(position) + "' is given twice");
            }
        }
        return bound;
    }
}
