package dev.serac.jdbc;

import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A connection to a new warehouse, as DriverManager finds it. */
abstract class DriverCase {
    /** A call that should fail. */
    interface Failing {
        void run() throws SQLException;
    }

    @TempDir
    Path temp;

    Connection connection;
    Statement statement;

    @BeforeEach
    void connect() throws SQLException {
        connection = DriverManager.getConnection(url(), "anyone", "");
        statement = connection.createStatement();
    }

    @AfterEach
    void disconnect() throws SQLException {
        connection.close();
    }

    String url() {
        return "jdbc:serac:" + temp.resolve("a b");
    }

    /** Each row as its values' text. */
    static List<String> rows(ResultSet result, String... columns) throws SQLException {
        try (result) {
            List<String> rows = new ArrayList<>();
            while (result.next()) {
                StringJoiner row = new StringJoiner(" ");
                for (int i = 0;
                        i
                                < (columns.length > 0
                                        ? columns.length
                                        : result.getMetaData().getColumnCount());
                        i++) {
                    row.add(columns.length > 0 ? result.getString(columns[i]) : result.getString(i + 1));
                }
                rows.add(row.toString());
            }
            return rows;
        }
    }

    List<String> rows(String query) throws SQLException {
        return rows(statement.executeQuery(query));
    }

    static String stateOf(Failing call) {
        SQLException failure = catchThrowableOfType(SQLException.class, call::run);
        return failure == null ? "no failure" : failure.getSQLState();
    }
}
