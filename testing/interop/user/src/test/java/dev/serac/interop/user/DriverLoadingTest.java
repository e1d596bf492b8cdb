package dev.serac.interop.user;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.ResultSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Database tools load a driver's jars apart from their own, where neither DriverManager nor a thread's loader sees them. */
class DriverLoadingTest {
    @Test
    void worksInALoaderOfItsOwn(@TempDir Path temp) throws Exception {
        List<URL> jars = new ArrayList<>();
        for (Path file : Product.filesIn(Product.LIB)) {
            if (file.toString().endsWith(".jar")) {
                jars.add(file.toUri().toURL());
            }
        }
        try (URLClassLoader loader =
                new URLClassLoader(jars.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
            Driver driver = (Driver) loader.loadClass("dev.serac.jdbc.SeracDriver")
                    .getConstructor()
                    .newInstance();
            try (Connection connection = driver.connect("jdbc:serac:" + temp, new Properties())) {
                for (String format : List.of("parquet", "orc", "avro")) {
                    connection
                            .createStatement()
                            .execute("CREATE TABLE db." + format + " TBLPROPERTIES ('write.format.default' = '" + format
                                    + "') AS SELECT 7 AS n");
                }
                ResultSet result = connection
                        .createStatement()
                        .executeQuery("SELECT p.n + o.n + a.n FROM db.parquet p, db.orc o, db.avro a");
                assertThat(result.next()).isTrue();
                assertThat(result.getClass().getMethod("getInt", int.class).invoke(result, 1))
                        .isEqualTo(21);
                assertThat(connection.getMetaData().getDriverVersion()).isEqualTo(Product.VERSION);
            }
        }
    }
}
