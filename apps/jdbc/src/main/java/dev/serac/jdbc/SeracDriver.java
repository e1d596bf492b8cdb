package dev.serac.jdbc;

import dev.serac.jdbc.internal.ConnectionSettings;
import dev.serac.jdbc.internal.DriverVersion;
import dev.serac.jdbc.internal.JdbcConnection;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.util.Properties;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Opens {@code jdbc:serac:DIR}, where {@code DIR} is a warehouse folder. Settings follow as {@code ?key=value&key=value}, or come
 * as properties. {@link DriverManager} finds this class by itself.
 */
public final class SeracDriver implements Driver {
    static {
        try {
            DriverManager.registerDriver(new SeracDriver());
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public @Nullable Connection connect(String url, @Nullable Properties info) throws SQLException {
        return acceptsURL(url) ? JdbcConnection.open(url, info) : null;
    }

    @Override
    public boolean acceptsURL(@Nullable String url) throws SQLException {
        if (url == null) {
            throw new SQLException("The URL is null.", "08001");
        }
        return url.startsWith(ConnectionSettings.PREFIX);
    }

    @Override
    public DriverPropertyInfo[] getPropertyInfo(String url, @Nullable Properties info) {
        return ConnectionSettings.describe(info);
    }

    @Override
    public int getMajorVersion() {
        return DriverVersion.part(0);
    }

    @Override
    public int getMinorVersion() {
        return DriverVersion.part(1);
    }

    @Override
    public boolean jdbcCompliant() {
        return false;
    }

    @Override
    public Logger getParentLogger() {
        return Logger.getLogger("dev.serac");
    }
}
