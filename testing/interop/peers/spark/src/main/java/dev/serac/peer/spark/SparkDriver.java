package dev.serac.peer.spark;

import java.io.BufferedOutputStream;
import java.io.EOFException;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * Answers statements from standard input until that closes. Both ways carry serialised JDK values, which keep their types. A
 * request is a list of catalog properties, catalog name, SQL and expressions. A reply has {@code columns}, {@code types} and {@code rows}, or
 * {@code error}. If there are expressions, it has their {@code evaluations} on the rows instead.
 */
public final class SparkDriver {
    private final SparkSession root = SparkSession.builder()
            .master("local[2]")
            .config("spark.ui.enabled", false)
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.driver.bindAddress", "127.0.0.1")
            .config("spark.sql.shuffle.partitions", 4)
            // Compiling each stage takes longer than running it on a few rows.
            .config("spark.sql.codegen.wholeStage", false)
            .config("spark.sql.session.timeZone", "UTC")
            .config("spark.sql.datetime.java8API.enabled", true)
            .config("spark.sql.extensions", "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions")
            .getOrCreate();
    private final Map<List<Object>, SparkSession> sessions = new HashMap<>();
    private final Map<List<Object>, ExpressionEvaluator> evaluators = new HashMap<>();

    private SparkDriver() {
        root.sparkContext().setLogLevel("ERROR");
    }

    public static void main(String[] arguments) throws IOException, ClassNotFoundException {
        ObjectOutputStream replies =
                new ObjectOutputStream(new BufferedOutputStream(new FileOutputStream(FileDescriptor.out)));
        replies.flush();
        System.setOut(System.err);
        SparkDriver driver = new SparkDriver();
        try {
            ObjectInputStream requests = new ObjectInputStream(System.in);
            while (true) {
                List<?> request = (List<?>) requests.readObject();
                replies.writeObject(driver.answer(
                        (Map<?, ?>) request.get(0), (String) request.get(1), (String) request.get(2), (List<?>)
                                request.get(3)));
                replies.reset();
                replies.flush();
            }
        } catch (EOFException testsAreOver) {
            System.exit(0);
        } finally {
            // Spark's threads would keep a broken driver alive, and the tests waiting for it.
            driver.root.stop();
        }
    }

    @SuppressWarnings("CatchAndPrintStackTrace") // Standard error is this peer's log.
    private Map<String, Object> answer(Map<?, ?> properties, String catalog, String sql, List<?> expressions) {
        try {
            SparkSession session =
                    sessions.computeIfAbsent(List.of(properties, catalog), key -> open(properties, catalog));
            SparkSession.setActiveSession(session);
            if (!expressions.isEmpty()) {
                return Map.of(
                        "evaluations",
                        evaluators
                                .computeIfAbsent(List.of(session, sql), key -> new ExpressionEvaluator(session, sql))
                                .evaluate(expressions));
            }
            Dataset<Row> result = session.sql(sql);
            return Map.of(
                    "columns", List.of(result.columns()),
                    "types",
                            Arrays.stream(result.schema().fields())
                                    .map(field -> field.dataType().catalogString())
                                    .toList(),
                    "rows",
                            result.collectAsList().stream()
                                    .map(PlainValues::cells)
                                    .toList());
        } catch (Exception | AssertionError refusal) {
            refusal.printStackTrace();
            return Map.of("error", refusal.toString());
        }
    }

    /** Sessions share the running Spark, and each has its own catalog, settings and temporary views. */
    private SparkSession open(Map<?, ?> properties, String catalog) {
        SparkSession session = root.newSession();
        String prefix = "spark.sql.catalog." + catalog;
        session.conf().set(prefix, "org.apache.iceberg.spark.SparkCatalog");
        session.conf().set(prefix + ".type", "jdbc");
        session.conf().set(prefix + ".jdbc.schema-version", "V1");
        session.conf().set(prefix + ".cache-enabled", false);
        properties.forEach((name, value) -> session.conf().set(prefix + "." + name, (String) value));
        session.conf().set("spark.sql.defaultCatalog", catalog);
        return session;
    }
}
