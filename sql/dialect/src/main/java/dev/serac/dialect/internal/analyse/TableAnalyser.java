package dev.serac.dialect.internal.analyse;

import static dev.serac.dialect.internal.type.DataType.Simple.BIGINT;
import static dev.serac.dialect.internal.type.DataType.Simple.BOOLEAN;
import static dev.serac.dialect.internal.type.DataType.Simple.DOUBLE;
import static dev.serac.dialect.internal.type.DataType.Simple.STRING;
import static dev.serac.dialect.internal.type.DataType.Simple.TIMESTAMP;
import static dev.serac.dialect.internal.type.DataType.Simple.VOID;

import dev.serac.dialect.internal.function.Casts;
import dev.serac.dialect.internal.function.Functions;
import dev.serac.dialect.internal.function.Generators;
import dev.serac.dialect.internal.tree.Expression;
import dev.serac.dialect.internal.tree.Position;
import dev.serac.dialect.internal.tree.Query;
import dev.serac.dialect.internal.type.CommonTypes;
import dev.serac.dialect.internal.type.DataType;
import dev.serac.dialect.internal.typed.Plan;
import dev.serac.dialect.internal.typed.Structs;
import dev.serac.dialect.internal.typed.Typed;
import dev.serac.error.ErrorCode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What stands in a FROM clause, joins aside: tables, views, VALUES, table functions, generators, aliases and samples. */
final class TableAnalyser {

    private final Analyser analyser;
    private final Scope scope;

    TableAnalyser(Analyser analyser, Scope scope) {
        this.analyser = analyser;
        this.scope = scope;
    }

    Relation analyse(Query query) {
        if (query instanceof Query.Table table) {
            return table(table);
        } else if (query instanceof Query.Identifier identifier) {
            List<String> name = analyser.expressions.identifier(identifier.text());
            if (identifier.unnamed() instanceof Query.Table table) {
                return table(new Query.Table(table.at(), name, table.version(), table.timestamp(), table.options()));
            }
            Expression.FunctionCall call = ((Query.TableFunction) identifier.unnamed()).call();
            return function(new Expression.FunctionCall(call.at(), name, call.arguments(), call.clauses()));
        } else if (query instanceof Query.Aliased aliased) {
            Relation input = analyser.query(aliased.input(), scope);
            List<Attribute> kept = input.attributes().stream()
                    .filter(column -> column.visibility() != Attribute.Visibility.WHEN_QUALIFIED)
                    .toList();
            return renamed(new Relation(input.plan(), kept), aliased.columns(), aliased.at())
                    .qualified(aliased.alias() == null ? List.of() : List.of(aliased.alias()));
        } else if (query instanceof Query.InlineTable values) {
            return inlineTable(values);
        } else if (query instanceof Query.TableFunction function) {
            return function(function.call());
        } else if (query instanceof Query.LateralView view) {
            return generate(analyser.query(view.input(), scope), view);
        } else if (query instanceof Query.Summary summary) {
            return new SummaryAnalyser(analyser).of(analyser.query(summary.input(), scope), summary.at());
        } else if (query instanceof Query.Sample sample) {
            if (sample.seed() != null) {
                throw sample.at().unsupported("REPEATABLE, since the rows that Spark takes depend on its partitions");
            }
            Relation input = analyser.query(sample.input(), scope);
            return input.with(new Plan.Filter(
                    input.plan(),
                    new Typed.Template(
                            BOOLEAN, "random() < {0}", List.of(new Typed.Literal(DOUBLE, sample.fraction())), false)));
        }
        return new Relation(new Plan.OneRow(), List.of());
    }

    /** @param names none to keep them */
    static Relation renamed(Relation input, List<String> names, Position at) {
        List<Attribute> shown = input.shown();
        if (names.isEmpty()) {
            return input;
        } else if (names.size() != shown.size()) {
            throw at.error(
                    ErrorCode.ASSIGNMENT_ARITY_MISMATCH,
                    "There are " + names.size() + " names for " + shown.size() + " columns.");
        }
        return new Relation(
                input.plan(),
                IntStream.range(0, names.size())
                        .mapToObj(i -> new Attribute(names.get(i), shown.get(i).value()))
                        .toList());
    }

    /** The columns of a generator's row. */
    static List<Attribute> generated(Typed.Column row, List<String> names, Position at) {
        List<String> own = ((DataType.Struct) row.type()).names();
        List<Attribute> members = IntStream.range(0, own.size())
                .mapToObj(i -> new Attribute(own.get(i), Structs.member(row, i)))
                .toList();
        return renamed(new Relation(new Plan.OneRow(), members), names, at).attributes();
    }

    private Relation table(Query.Table table) {
        CommonTables.Entry common =
                table.name().size() == 1 ? scope.tables().get(table.name().get(0)) : null;
        if (common != null) {
            if (table.version() != null
                    || table.timestamp() != null
                    || !table.options().isEmpty()) {
                throw table.at().unsupported("time travel or options on a common table");
            }
            return new CommonTables(analyser).scan(common).qualified(table.name());
        }
        AnalysisContext.Named named =
                analyser.context.table(table, table.timestamp() == null ? null : timestamp(table.timestamp()));
        return named instanceof AnalysisContext.Table found
                ? scan(found.source()).qualified(found.name())
                : view((AnalysisContext.View) named, table.at());
    }

    private long timestamp(Expression time) {
        Typed.Literal given = analyser.expressions.constant(time, "TIMESTAMP AS OF");
        Typed value = Casts.isAllowed(given.type(), TIMESTAMP) ? analyser.cast(given, TIMESTAMP) : given;
        if (!(value instanceof Typed.Literal literal
                && literal.type() == TIMESTAMP
                && literal.value() instanceof Long micros)) {
            throw time.at()
                    .error(
                            ErrorCode.DATATYPE_MISMATCH,
                            "TIMESTAMP AS OF takes a timestamp, such as '2026-03-01 12:00:00'.");
        }
        return micros;
    }

    Relation scan(Plan.Source source) {
        List<Attribute> columns = new ArrayList<>();
        source.columns()
                .forEach(column -> columns.add(new Attribute(column.name(), analyser.newColumn(column.type()))));
        source.hiddenColumns()
                .forEach(column -> columns.add(new Attribute(column.name(), analyser.newColumn(column.type()))
                        .with(Attribute.Visibility.WHEN_NAMED)));
        return new Relation(
                new Plan.Scan(
                        source,
                        columns.stream()
                                .map(column -> (Typed.Column) column.value())
                                .toList()),
                columns);
    }

    Relation view(AnalysisContext.View view, Position at) {
        return new ViewAnalyser(analyser, view, at).analyse();
    }

    private Relation inlineTable(Query.InlineTable table) {
        List<Expression> first = table.rows().get(0);
        List<List<Typed>> rows = new ArrayList<>();
        DataType[] types = new DataType[first.size()];
        Arrays.fill(types, VOID);
        for (List<Expression> row : table.rows()) {
            if (row.size() != first.size()) {
                throw table.at()
                        .error(
                                ErrorCode.INVALID_INLINE_TABLE,
                                "The first row of VALUES has " + first.size() + " values, and row " + (rows.size() + 1)
                                        + " has " + row.size() + ".");
            }
            List<Typed> values = row.stream()
                    .map(value -> analyser.expressions.analyse(value, scope).value())
                    .toList();
            for (int i = 0; i < types.length; i++) {
                DataType before = types[i];
                DataType type = values.get(i).type();
                Position at = row.get(i).at();
                ExpressionAnalyser.requirePerRow(values.get(i), at, "in VALUES");
                types[i] = CommonTypes.of(before, type)
                        .filter(common -> before == VOID || type == VOID || (before == STRING) == (type == STRING))
                        .orElseThrow(() -> at.error(
                                ErrorCode.INVALID_INLINE_TABLE,
                                "This value is " + type + ", and those above it are " + before + "."));
            }
            rows.add(values);
        }
        List<Typed.Column> columns = Stream.of(types).map(analyser::newColumn).toList();
        return new Relation(
                new Plan.Values(
                        columns,
                        rows.stream()
                                .map(row -> IntStream.range(0, types.length)
                                        .mapToObj(i -> analyser.cast(row.get(i), types[i]))
                                        .toList())
                                .toList()),
                IntStream.range(0, types.length)
                        .mapToObj(i -> new Attribute("col" + (i + 1), columns.get(i)))
                        .toList());
    }

    private Relation function(Expression.FunctionCall call) {
        String name = CallAnalyser.nameOf(call);
        if (name.equals("range")) {
            return range(call);
        } else if (Functions.kindOf(name).equals(Optional.of(Functions.Kind.GENERATOR))) {
            return generate(
                    new Relation(new Plan.OneRow(), List.of()),
                    new Query.LateralView(new Query.OneRow(), call, false, null, List.of()));
        }

        return scan(analyser.context
                .tableFunction(call)
                .orElseThrow(() -> call.at()
                        .error(
                                ErrorCode.UNRESOLVABLE_TABLE_VALUED_FUNCTION,
                                "Unknown table function '" + name + "'.")));
    }

    /** A fourth argument is Spark's number of partitions. */
    private Relation range(Expression.FunctionCall call) {
        List<Typed> bounds = new ArrayList<>();
        for (Expression argument : call.arguments()) {
            Typed.Literal bound = analyser.expressions.constant(argument, "range");
            if (bound.value() == null || !(bound.type().isNumeric() || bound.type() == STRING)) {
                throw argument.at().error(ErrorCode.DATATYPE_MISMATCH, "range takes whole numbers.");
            }
            bounds.add(analyser.cast(bound, BIGINT));
        }
        if (bounds.isEmpty() || bounds.size() > 4) {
            throw call.at().error(ErrorCode.WRONG_NUM_ARGS, "range takes an end, or a start, an end and a step.");
        }
        Typed.Column id = analyser.newColumn(BIGINT);
        return new Relation(
                new Plan.TableFunction(
                        Typed.sql(VOID, "range({*})", bounds.subList(0, Math.min(3, bounds.size()))), List.of(id)),
                List.of(new Attribute("id", id)));
    }

    private Relation generate(Relation input, Query.LateralView view) {
        Position at = view.generator().at();
        if (!(analyser.expressions
                        .analyse(view.generator(), scope.over(input.attributes()))
                        .value()
                instanceof Typed.Generator generator)) {
            throw at.error(
                    ErrorCode.UNSUPPORTED_GENERATOR,
                    CallAnalyser.nameOf(view.generator()) + " is no generator, such as explode.");
        }
        ExpressionAnalyser.requirePerRow(generator.rows(), at, "in a generator");
        Typed.Column row = analyser.newColumn(generator.type());
        List<Attribute> columns = new ArrayList<>(input.attributes());
        List<Plan.Assignment> members = new ArrayList<>();
        for (Attribute member : generated(row, view.columns(), at)) {
            members.add(new Plan.Assignment(analyser.newColumn(member.type()), member.value()));
            columns.add(member.with(members.get(members.size() - 1).column())
                    .qualified(view.alias() == null ? List.of() : List.of(view.alias())));
        }
        return new Relation(
                new Plan.Extend(
                        new Plan.Extend(
                                input.plan(),
                                List.of(new Plan.Assignment(
                                        row, view.outer() ? Generators.outer(generator) : generator))),
                        members),
                columns);
    }
}
