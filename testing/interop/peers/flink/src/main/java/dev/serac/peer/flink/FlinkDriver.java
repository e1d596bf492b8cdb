package dev.serac.peer.flink;

import java.util.List;
import java.util.Map;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.api.TableResult;
import org.apache.flink.table.catalog.CatalogDescriptor;

/** Runs statements as streaming jobs, one after the other, and prints the rows of queries. The arguments are a warehouse folder and then the statements. */
public final class FlinkDriver {
    private FlinkDriver() {}

    @SuppressWarnings("CatchAndPrintStackTrace") // Standard error is this peer's log.
    public static void main(String[] arguments) {
        // Flink's threads outlive its jobs, so the process is ended either way.
        try {
            TableEnvironment flink = open(arguments[0]);
            for (int i = 1; i < arguments.length; i++) {
                TableResult result = flink.executeSql(arguments[i]);
                if (arguments[i].startsWith("SELECT")) {
                    result.collect().forEachRemaining(System.out::println);
                } else {
                    result.await();
                }
            }
            System.exit(0);
        } catch (Throwable failure) {
            failure.printStackTrace();
            System.exit(1);
        }
    }

    private static TableEnvironment open(String warehouse) {
        Configuration settings = new Configuration();
        for (String address : List.of(
                "jobmanager.bind-host",
                "jobmanager.rpc.address",
                "taskmanager.bind-host",
                "taskmanager.host",
                "rest.bind-address",
                "rest.address")) {
            settings.setString(address, "127.0.0.1");
        }
        settings.setString("parallelism.default", "1");
        TableEnvironment flink = TableEnvironment.create(EnvironmentSettings.newInstance()
                .inStreamingMode()
                .withConfiguration(settings)
                .build());
        flink.createCatalog(
                "local",
                CatalogDescriptor.of(
                        "local",
                        Configuration.fromMap(Map.of(
                                "type", "iceberg",
                                "catalog-impl", "org.apache.iceberg.jdbc.JdbcCatalog",
                                "uri", "jdbc:sqlite:" + warehouse + "/catalog.db",
                                "jdbc.schema-version", "V1",
                                "cache-enabled", "false",
                                "warehouse", warehouse))));
        flink.useCatalog("local");
        return flink;
    }
}
