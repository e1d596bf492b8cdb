package dev.serac.bench;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Properties;

/** A process that runs one statement in DuckDB alone, within 1 GB. It prints the first column of any rows, and then the statement's seconds. */
final class BareDuckDb {
    private BareDuckDb() {}

    /** It loads no extension. */
    static Connection connect() throws SQLException {
        return connect(new Properties());
    }

    private static Connection connect(Properties settings) throws SQLException {
        settings.put("autoinstall_known_extensions", "false");
        settings.put("autoload_known_extensions", "false");
        return DriverManager.getConnection("jdbc:duckdb:", settings);
    }

    public static void main(String[] arguments) throws SQLException {
        Properties settings = new Properties();
        settings.put("memory_limit", "1GiB");
        try (Connection connection = connect(settings);
                Statement statement = connection.createStatement()) {
            long start = System.nanoTime();
            if (statement.execute(arguments[0])) {
                ResultSet rows = statement.getResultSet();
                while (rows.next()) {
                    System.out.println(rows.getString(1));
                }
            }
            System.out.println((System.nanoTime() - start) / 1e9);
        }
    }
}
