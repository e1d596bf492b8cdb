package dev.serac.interop.sqltests;

import static java.util.stream.Collectors.joining;

import dev.serac.dialect.internal.function.TableValues;
import dev.serac.dialect.internal.parse.QueryParser;
import dev.serac.dialect.internal.syntax.Cursor;
import dev.serac.dialect.internal.syntax.Script;
import dev.serac.dialect.internal.type.DataType;
import dev.serac.dialect.internal.type.IcebergTypes;
import dev.serac.engine.internal.EngineFailure;
import dev.serac.error.SeracException;
import dev.serac.internal.SeracBuilder;
import dev.serac.internal.Warehouse;
import dev.serac.interop.sqltests.Obstacles.Obstacle;
import dev.serac.interop.sqltests.SuiteFile.Recorded;
import dev.serac.schema.Field;
import dev.serac.sql.internal.Outcome;
import dev.serac.sql.internal.SqlSession;
import dev.serac.sql.internal.query.Queries;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Plays one file in one session of a new warehouse. */
final class SuitePlayer implements AutoCloseable {
    /** @param answer Serac's, or why there is none */
    record Result(String file, Recorded query, Verdict verdict, String answer) {
        String name() {
            return file + " " + query.number();
        }
    }

    private record Answer(String schema, List<String> rows, boolean ordered) {}

    /** It changes how the runner prints, so it is not for the session. */
    private static final String BINARY_STYLE = "spark.sql.binaryOutputStyle=";

    private static final Pattern OWN_FORM = Pattern.compile("(?i)(desc|describe|show|explain)\\b");
    private static final int MOST_SECONDS = 60;

    private final SuiteFile file;
    private final Warehouse warehouse;
    private final SqlSession session;
    private final Obstacles obstacles;
    private String binaryStyle = "";

    SuitePlayer(SuiteFile file, Path folder) {
        this.file = file;
        this.warehouse = new SeracBuilder(folder)
                .catalog("spark_catalog")
                .memoryLimit(1L << 30)
                // Rows that have no order then come in the same one on every machine.
                .threads(1)
                .notices(notice -> {})
                .open();
        this.session = warehouse.sqlSession();
        this.obstacles = new Obstacles(file.name());
    }

    List<Result> play() {
        for (String setting : file.settings()) {
            if (setting.startsWith(BINARY_STYLE)) {
                binaryStyle = setting.substring(BINARY_STYLE.length()).strip();
            } else {
                play(new Recorded(0, "SET " + setting, "struct<>", ""));
            }
        }
        run("SET TIME ZONE 'America/Los_Angeles'");
        run("CREATE NAMESPACE IF NOT EXISTS default");
        for (String table : SuiteTables.NAMES) {
            Pattern name = Pattern.compile("(?i)\\b" + table + "\\b");
            if (file.queries().stream()
                    .anyMatch(query -> name.matcher(query.sql()).find()
                            && obstacles.before(query).isEmpty())) {
                run(SuiteTables.create(table));
            }
        }
        return file.queries().stream().map(this::play).toList();
    }

    @Override
    public void close() {
        try (warehouse) {
            session.close();
        }
    }

    private Result play(Recorded query) {
        Optional<Obstacle> obstacle = obstacles.before(query);
        Result result = obstacle.map(known -> result(query, known.verdict(), known.reason()))
                .orElseGet(() -> compare(query));
        if (!query.failed() || result.verdict == Verdict.ONLY_SPARK_REFUSES) {
            obstacles.after(
                    query.sql(),
                    result.verdict.isSame()
                            ? null
                            : obstacle.orElse(new Obstacle(
                                    Verdict.REFUSED,
                                    "It depends on statement " + query.number() + ": "
                                            + result.answer.lines().findFirst().orElse(""))));
        }
        return result;
    }

    private Result compare(Recorded query) {
        Answer answer;
        try {
            answer = run(query.sql());
        } catch (RuntimeException failure) {
            return result(
                    query,
                    ofFailure(query, failure),
                    failure instanceof SeracException known ? known.messageWithCode() : failure.toString());
        }
        String given = text(answer.rows);
        String sorted = text(answer.rows.stream().sorted().toList());
        String shown = answer.schema + "\n" + (answer.ordered ? given : sorted);
        if (query.failed()) {
            return result(query, query.refused() ? Verdict.ONLY_SPARK_REFUSES : Verdict.DIFFERENT, shown);
        } else if (answer.schema.equals("struct<>") && !query.givesRows()) {
            return result(query, Verdict.BOTH_RUN, "");
        }
        // The runner sorts the lines of a query that has no order.
        if (answer.schema.equals(query.schema())
                && (given.equals(query.output()) || (!answer.ordered && sorted.equals(query.output())))) {
            return result(query, Verdict.SAME_ROWS, "");
        }
        return result(query, OWN_FORM.matcher(query.sql()).lookingAt() ? Verdict.OWN_FORM : Verdict.DIFFERENT, shown);
    }

    /** A refusal is Serac's own word on the statement. A failure on a value, or in the engine's words, is none. */
    private static Verdict ofFailure(Recorded query, RuntimeException failure) {
        if (!(failure instanceof SeracException known)
                || known.code().sqlState().matches("(XX|53|HY008).*")) {
            return Verdict.DIFFERENT;
        } else if (query.refused()) {
            return Verdict.BOTH_REFUSE;
        } else if (query.failed()) {
            return switch (known.code()) {
                case UNSUPPORTED_FEATURE, UNSUPPORTED_DATATYPE, UNRESOLVED_ROUTINE, PARSE_SYNTAX_ERROR ->
                    Verdict.REFUSED;
                default -> Verdict.BOTH_FAIL;
            };
        }
        return known.code().sqlState().matches("2[123].*")
                        || (known.getCause() instanceof EngineFailure
                                && !known.getMessage().startsWith("Serac does not support"))
                ? Verdict.DIFFERENT
                : Verdict.REFUSED;
    }

    private Result result(Recorded query, Verdict verdict, String answer) {
        return new Result(file.name(), query, verdict, answer);
    }

    private Answer run(String sql) {
        Cursor tokens = Script.single(sql);
        CompletableFuture<Void> done = new CompletableFuture<>();
        CompletableFuture<Void> unused = done.orTimeout(MOST_SECONDS, TimeUnit.SECONDS)
                .exceptionally(late -> {
                    session.cancel();
                    return null;
                });
        List<Field> columns;
        List<List<Object>> rows;
        try (Outcome outcome = session.execute(tokens)) {
            columns = outcome.columns();
            rows = outcome.rows().toList();
        } finally {
            done.complete(null);
        }
        List<DataType.Member> members = new ArrayList<>();
        AtomicReference<SuiteText> text = new AtomicReference<>();
        session.run(execution -> {
                    // A result has Iceberg's types, which lack the small integers and the intervals.
                    members.addAll(
                            !columns.isEmpty() && QueryParser.startsQuery(tokens.peek())
                                    ? execution
                                            .queries()
                                            .analyser()
                                            .query(Queries.parse(tokens))
                                            .members()
                                    : columns.stream().map(IcebergTypes::toSql).toList());
                    text.set(new SuiteText(execution.clock(), binaryStyle));
                    return Outcome.done("");
                })
                .close();
        return new Answer(
                new DataType.Struct(members).toString(),
                rows.stream()
                        .map(row -> IntStream.range(0, row.size())
                                .mapToObj(i -> text.get()
                                        .of(
                                                TableValues.literal(
                                                                columns.get(i).type(), row.get(i))
                                                        .value(),
                                                members.get(i).type(),
                                                false))
                                .collect(joining("\t")))
                        .toList(),
                isOrdered(tokens));
    }

    /** Whether the whole query has an ORDER BY that no further step follows. */
    private static boolean isOrdered(Cursor tokens) {
        boolean ordered = false;
        for (Cursor in = tokens.copy(); !in.atEnd(); in.next()) {
            ordered = in.at("ORDER", "BY") || (ordered && !in.at("|", ">"));
        }
        return ordered;
    }

    private static String text(List<String> rows) {
        // The runner blanks what looks like the id of one of Spark's expressions.
        return String.join("\n", rows).replaceAll("#\\d+", "#x").stripTrailing();
    }
}
