package dev.serac.dialect.internal;

import static dev.serac.dialect.internal.type.DataType.Simple.BIGINT;
import static dev.serac.dialect.internal.type.DataType.Simple.DOUBLE;
import static dev.serac.dialect.internal.type.DataType.Simple.STRING;
import static dev.serac.dialect.internal.type.DataType.Simple.TIMESTAMP;
import static java.util.stream.Collectors.joining;

import dev.serac.dialect.internal.analyse.Analyser;
import dev.serac.dialect.internal.analyse.AnalysisContext;
import dev.serac.dialect.internal.analyse.Attribute;
import dev.serac.dialect.internal.analyse.Relation;
import dev.serac.dialect.internal.function.CarriedValues;
import dev.serac.dialect.internal.function.Failures;
import dev.serac.dialect.internal.parse.QueryParser;
import dev.serac.dialect.internal.print.Bindings;
import dev.serac.dialect.internal.print.PlanPrinter;
import dev.serac.dialect.internal.syntax.Cursor;
import dev.serac.dialect.internal.syntax.Script;
import dev.serac.dialect.internal.tree.DeepStack;
import dev.serac.dialect.internal.tree.Query;
import dev.serac.dialect.internal.type.DataType;
import dev.serac.dialect.internal.typed.DuckDbTypes;
import dev.serac.dialect.internal.typed.JavaFunction;
import dev.serac.dialect.internal.typed.Plan;
import dev.serac.dialect.internal.typed.Typed;
import dev.serac.dialect.internal.value.SessionClock;
import dev.serac.dialect.internal.value.ValueCasts;
import dev.serac.error.InvalidInputException;
import dev.serac.error.NotFoundException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBReadableVector;

/** Runs queries on a DuckDB that has no Iceberg tables, only views. */
public final class BareSession implements AnalysisContext, Bindings, AutoCloseable {
    public record Answer(List<DataType.Member> columns, List<List<Object>> rows) {}

    public final Map<String, Named> views = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    public SessionClock clock = new SessionClock(ZoneOffset.UTC, Instant.parse("2026-03-01T12:00:00Z"));
    public String lastSql;

    private final Connection connection;
    private final Set<String> registered = new HashSet<>();
    private final List<JavaFunction> functions = Collections.synchronizedList(new ArrayList<>());

    public BareSession() {
        Properties settings = new Properties();
        settings.putAll(Map.of(
                "autoinstall_known_extensions",
                "false",
                "autoload_known_extensions",
                "false",
                "max_expression_depth",
                "" + PlanPrinter.DEEPEST_SQL,
                "threads",
                "1",
                "memory_limit",
                "1GB"));
        try {
            connection = DriverManager.getConnection("jdbc:duckdb:", settings);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    /** The values of the first row, as a cast to STRING shows them. */
    public String value(String expressions) {
        Answer answer = run("SELECT " + expressions);
        return IntStream.range(0, answer.columns.size())
                .mapToObj(i -> ValueCasts.text(
                        answer.rows.get(0).get(i), answer.columns.get(i).type(), clock))
                .collect(joining(", "));
    }

    public Answer run(String sql) {
        Analyser analyser = new Analyser(this);
        return run(analyser, analyser.query(parse(sql)));
    }

    public static Query parse(String sql) {
        Cursor in = Script.single(sql);
        Query query = QueryParser.parse(in);
        in.expectEnd();
        return query;
    }

    @Override
    public SessionClock clock() {
        return clock;
    }

    @Override
    public Named table(Query.Table table, Long timestamp) {
        String name = table.name().get(table.name().size() - 1);
        return Optional.ofNullable(views.get(name)).orElseThrow(() -> new NotFoundException("Unknown table " + name));
    }

    @Override
    public Typed.Literal evaluate(Typed constant) {
        Analyser analyser = new Analyser(this);
        return new Typed.Literal(
                constant.type(),
                run(analyser, analyser.projected(new Plan.OneRow(), List.of(new Attribute("value", constant))))
                        .rows
                        .get(0)
                        .get(0));
    }

    @Override
    public String scan(Plan.Scan scan, List<Integer> columns) {
        throw new IllegalStateException("There are no tables");
    }

    @Override
    public String javaCall(Typed.JavaCall call, List<String> arguments) {
        List<DataType> types = call.children().stream().map(Typed::type).toList();
        String name = Stream.concat(Stream.of(call.type()), types.stream())
                .map(DataType::toString)
                .collect(joining("_", call.function().isRepeatable() ? "java_" : "java_volatile_", ""));
        if (registered.add(name)) {
            register(name, call, types);
        }
        if (!functions.contains(call.function())) {
            functions.add(call.function());
        }
        return name + "(" + functions.indexOf(call.function()) + ", " + String.join(", ", arguments) + ")";
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }

    private Answer run(Analyser analyser, Relation query) {
        return DeepStack.step(() -> printAndRun(analyser, query));
    }

    private Answer printAndRun(Analyser analyser, Relation query) {
        List<DataType.Member> columns = query.members();
        String sql = PlanPrinter.print(
                analyser.projected(query, CarriedValues::packed).plan(), this);
        lastSql = sql;
        try (Statement statement = connection.createStatement()) {
            statement.execute("SET TimeZone = '"
                    + (clock.isUtcFor(TIMESTAMP)
                            ? "UTC"
                            : clock.zone() instanceof ZoneOffset ? "GMT" + clock.zone() : clock.zone())
                    + "'");
            statement.setQueryTimeout(10);
            ResultSet result = statement.executeQuery(sql);
            List<List<Object>> rows = new ArrayList<>();
            while (result.next()) {
                List<Object> row = new ArrayList<>();
                for (DataType.Member column : columns) {
                    Object cell = result.getObject(row.size() + 1);
                    if (cell != null
                            && !(cell instanceof Long
                                    || cell instanceof Double
                                    || cell instanceof String
                                    || cell instanceof Boolean)) {
                        throw new IllegalStateException("DuckDB gave " + cell.getClass() + " for " + column);
                    }
                    row.add(CarriedValues.read(column.type(), cell));
                }
                rows.add(row);
            }
            return new Answer(columns, rows);
        } catch (SQLException e) {
            throw new InvalidInputException(String.valueOf(e.getMessage()), e);
        }
    }

    private void register(String name, Typed.JavaCall call, List<DataType> types) {
        try {
            var function = DuckDBFunctions.scalarFunction()
                    .withName(name)
                    .withParameter(DuckDBColumnType.INTEGER)
                    .withReturnType(carrier(call.type()));
            for (DataType type : types) {
                function.withParameter(carrier(type));
            }
            (call.function().isRepeatable() ? function : function.withVolatile())
                    .withVectorizedFunction((in, out) -> {
                        for (long row = 0; row < in.rowCount(); row++) {
                            Object[] arguments = new Object[types.size()];
                            for (int i = 0; i < arguments.length; i++) {
                                DuckDBReadableVector values = in.vector(i + 1);
                                DataType type = types.get(i);
                                arguments[i] = values.isNull(row)
                                        ? null
                                        : type == STRING
                                                ? values.getString(row)
                                                : type == BIGINT
                                                        ? (Object) values.getLong(row)
                                                        : type == DOUBLE
                                                                ? (Object) values.getDouble(row)
                                                                : (Object) values.getBoolean(row);
                            }
                            Object value = apply(functions.get(in.vector(0).getInt(row)), arguments);
                            if (value instanceof String text) {
                                out.setString(row, text);
                            } else if (value instanceof Long whole) {
                                out.setLong(row, whole);
                            } else if (value instanceof Double number) {
                                out.setDouble(row, number);
                            } else if (value instanceof Boolean truth) {
                                out.setBoolean(row, truth);
                            } else {
                                out.setNull(row);
                            }
                        }
                    })
                    .register(connection);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Only a failure's message gets through the engine, so its code goes in there. */
    private static Object apply(JavaFunction function, Object[] arguments) {
        try {
            return function.apply(arguments);
        } catch (InvalidInputException e) {
            throw new InvalidInputException(Failures.MARK + e.code() + ":" + e.getMessage(), e);
        }
    }

    private static DuckDBColumnType carrier(DataType type) {
        return DuckDBColumnType.valueOf(DuckDbTypes.of(type));
    }
}
