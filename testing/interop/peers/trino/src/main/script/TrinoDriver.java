import io.trino.plugin.iceberg.IcebergPlugin;
import io.trino.testing.DistributedQueryRunner;
import io.trino.testing.QueryRunner;
import io.trino.testing.TestingSession;
import java.io.PrintStream;
import java.io.StringReader;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;

/** Runs statements in order, and prints the rows of queries. The arguments are a catalog's properties file, as text, and the statements. */
public final class TrinoDriver {
    private TrinoDriver() {}

    public static void main(String[] arguments) {
        // Trino takes over the standard streams for its log.
        PrintStream rows = System.out;
        PrintStream log = System.err;
        System.setOut(log);
        try {
            QueryRunner trino = open(arguments[0]);
            for (int i = 1; i < arguments.length; i++) {
                var result = trino.execute(arguments[i]);
                if (arguments[i].startsWith("SELECT")) {
                    result.forEach(row -> rows.println(row.getFields()));
                }
            }
            rows.flush();
            Runtime.getRuntime().halt(0);
        } catch (Throwable failure) {
            failure.printStackTrace(log);
            log.println(failure);
            Runtime.getRuntime().halt(1);
        }
    }

    private static QueryRunner open(String catalogFile) throws Exception {
        Properties file = new Properties();
        file.load(new StringReader(catalogFile));
        Map<String, String> properties = new HashMap<>();
        file.stringPropertyNames().forEach(name -> properties.put(name, file.getProperty(name)));
        QueryRunner trino = DistributedQueryRunner.builder(
                        TestingSession.testSessionBuilder().setCatalog("serac").build())
                .setWorkerCount(0)
                .build();
        trino.installPlugin(new IcebergPlugin());
        trino.createCatalog("serac", properties.remove("connector.name"), properties);
        return trino;
    }
}
