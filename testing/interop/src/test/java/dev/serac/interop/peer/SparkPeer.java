package dev.serac.interop.peer;

import dev.serac.data.Row;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Spark with Apache Iceberg on a warehouse folder's {@code catalog.db}. Its rows have Serac's value types, so the two engines'
 * answers compare with {@code equals}. Settings and temporary views last for as long as the folder's name is the same.
 */
public final class SparkPeer {
    /** Spark rejected a statement. */
    public static final class Refusal extends RuntimeException {
        private static final long serialVersionUID = 1;

        private Refusal(String message) {
            super(message);
        }
    }

    /** @param types as Spark spells them, such as {@code struct<a:int>} */
    public record Reply(List<String> columns, List<String> types, List<Row> rows) {}

    /**
     * One expression on some rows.
     *
     * @param problem why it is not valid, and then it has no outcomes
     * @param values a failure's is its message
     */
    public record Evaluation(String sql, String problem, String type, List<Outcome> outcomes, List<?> values) {}

    public enum Outcome {
        VALUE,
        FAILURE,
        /** Spark gives a value. It skipped an argument that fails, or met a time more than 290,000 years away. */
        VALUE_OR_FAILURE,
        /** Spark fails on an argument that it would skip in another order. Or such a far time makes Spark fail, or Serac's TRY give NULL. */
        UNDECIDED
    }

    private final Map<String, String> properties;
    private final String catalog;

    private SparkPeer(Map<String, String> properties, String catalog) {
        this.properties = Map.copyOf(properties);
        this.catalog = catalog;
    }

    /** On the catalog {@code local}, as {@code Serac.open} is. */
    public static SparkPeer on(Path warehouse) {
        return on(warehouse, "local");
    }

    public static SparkPeer on(Path warehouse, String catalog) {
        String folder = warehouse.toAbsolutePath().toString();
        return on(Map.of("uri", "jdbc:sqlite:" + folder + "/catalog.db", "warehouse", folder), catalog);
    }

    /** On any catalog, which is a JDBC one unless the properties have a {@code type}. It has PostgreSQL's driver and S3FileIO. */
    public static SparkPeer on(Map<String, String> properties, String catalog) {
        return new SparkPeer(properties, catalog);
    }

    /** Runs statements in order, and discards their rows. */
    public void execute(String... statements) {
        for (String statement : statements) {
            reply(statement);
        }
    }

    /** The rows of one statement. */
    public List<Row> sql(String statement) {
        return reply(statement).rows();
    }

    public Reply reply(String statement) {
        Map<?, ?> reply = ask(statement, List.of());
        List<String> columns = strings(reply.get("columns"));
        List<Row> rows = ((List<?>) reply.get("rows"))
                .stream().map(cells -> row(columns, cells)).toList();
        return new Reply(columns, strings(reply.get("types")), rows);
    }

    /** What each expression gives for each row of a query of VALUES. No job runs. */
    public List<Evaluation> evaluate(String rows, List<String> expressions) {
        List<?> replies = expressions.isEmpty()
                ? List.of()
                : (List<?>) ask(rows, expressions).get("evaluations");
        return IntStream.range(0, expressions.size())
                .mapToObj(i -> evaluation(expressions.get(i), (Map<?, ?>) replies.get(i)))
                .toList();
    }

    private Map<?, ?> ask(String statement, List<String> expressions) {
        Map<?, ?> reply = SparkProcess.ask(properties, catalog, statement, expressions);
        if (reply.containsKey("error")) {
            throw new Refusal("Spark refused " + statement + "\n" + reply.get("error"));
        }
        return reply;
    }

    private static Evaluation evaluation(String sql, Map<?, ?> reply) {
        return reply.get("problem") instanceof String problem
                ? new Evaluation(sql, problem, "", List.of(), List.of())
                : new Evaluation(
                        sql,
                        "",
                        (String) reply.get("type"),
                        strings(reply.get("outcomes")).stream()
                                .map(Outcome::valueOf)
                                .toList(),
                        (List<?>) value(reply.get("values")));
    }

    private static List<String> strings(Object list) {
        return ((List<?>) list).stream().map(String.class::cast).toList();
    }

    private static Row row(List<String> names, Object cells) {
        return Row.named(names, ((List<?>) cells).stream().map(SparkPeer::value).toList());
    }

    private static Object value(Object plain) {
        if (plain instanceof Map.Entry<?, ?> struct) {
            return row(strings(struct.getKey()), struct.getValue());
        }
        if (plain instanceof List<?> list) {
            return list.stream().map(SparkPeer::value).toList();
        }
        if (plain instanceof Map<?, ?> map) {
            Map<Object, Object> entries = new LinkedHashMap<>();
            map.forEach((key, entry) -> entries.put(value(key), value(entry)));
            return entries;
        }
        return plain;
    }
}
