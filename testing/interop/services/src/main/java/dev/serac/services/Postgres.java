package dev.serac.services;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;

/** A PostgreSQL server that asks for a password. */
public final class Postgres {
    public static final String USER = Service.USER;
    public static final String PASSWORD = Service.SECRET;

    private static final Service SERVICE =
            new Service("postgres", port -> at(port, "postgres").connect().close());

    /** @param uri for JDBC, without the user and password */
    public record Database(String uri) {
        /** For a JDBC catalog, which also needs a {@code warehouse}. */
        public Map<String, String> properties() {
            return Map.of("type", "jdbc", "uri", uri, "jdbc.user", USER, "jdbc.password", PASSWORD);
        }

        public Connection connect() throws SQLException {
            return DriverManager.getConnection(uri, USER, PASSWORD);
        }
    }

    private Postgres() {}

    public static Database newDatabase() {
        String name = Service.newName();
        try (Connection connection = at(SERVICE.port(), "postgres").connect();
                Statement statement = connection.createStatement()) {
            statement.execute("CREATE DATABASE " + name);
        } catch (SQLException e) {
            throw new IllegalStateException("Cannot create a database.", e);
        }
        return at(SERVICE.port(), name);
    }

    private static Database at(int port, String name) {
        return new Database("jdbc:postgresql://127.0.0.1:" + port + "/" + name);
    }
}
