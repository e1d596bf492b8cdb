package dev.serac.interop.user;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The driver under a stock client, from the jars that the archive has. */
class SqlLineTest {
    private static final String SQLLINE = Stream.of(
                    System.getProperty("java.class.path").split(":"))
            .filter(jar -> jar.matches(".*/(sqlline|jline|jansi|jna)[^/]*\\.jar"))
            .collect(joining(":"));

    @TempDir
    Path temp;

    @Test
    void browsesQueriesAndChanges() throws IOException {
        Files.writeString(temp.resolve("script"), """
            CREATE TABLE shop.orders (id BIGINT NOT NULL, items ARRAY<STRUCT<sku: STRING>>, placed TIMESTAMP);
            ALTER TABLE shop.orders SET IDENTIFIER FIELDS id;
            !batch
            INSERT INTO shop.orders VALUES (1, array(named_struct('sku', 'a')), TIMESTAMP '2026-03-01 12:00:00');
            INSERT INTO shop.orders VALUES (2, NULL, NULL);
            !batch
            !autocommit off
            DELETE FROM shop.orders;
            !rollback
            UPDATE shop.orders SET id = 3 WHERE id = 2;
            !commit
            SELECT * FROM shop.orders ORDER BY id;
            SELECT 'snapshots', count(*) FROM shop.orders.snapshots;
            !tables
            !columns orders
            !primarykeys orders
            !indexes orders
            !importedkeys orders
            !procedures
            !schemas
            !typeinfo
            !dbinfo
            """);
        Command.Ending ending = Product.command(
                        temp,
                        "java",
                        "-XX:TieredStopAtLevel=1",
                        "-Duser.home=" + temp,
                        "-cp",
                        SQLLINE + ":" + Product.LIB + "/*",
                        "sqlline.SqlLine",
                        "-u",
                        "jdbc:serac:warehouse",
                        "-n",
                        "",
                        "-p",
                        "",
                        "--outputformat=csv",
                        "--run=script")
                .run();
        assertThat(ending.status()).as(ending.err()).isZero();
        assertThat(ending.err()).contains("2 rows affected").doesNotContain("Error");
        assertThat(ending.out())
                .contains(
                        "'1','[{\"sku\":\"a\"}]','2026-03-01T12:00",
                        "\n'3','",
                        "'snapshots','2'",
                        "Serac JDBC",
                        "'local','shop','orders','TABLE'",
                        "'orders','items','2003','ARRAY<STRUCT<sku: STRING>>'",
                        "'orders','id','1','orders_key'",
                        "'system','rewrite_data_files'");
    }

    @Test
    void theDocumentedCommandConnects() {
        assertThat(DocPage.of("docs/jdbc.md")
                        .env("SQLLINE", SQLLINE)
                        .replacing(temp + "/sh/work/opt/serac/lib", Product.LIB.toString())
                        .run(getClass(), temp))
                .contains("TABLE_SCHEM");
    }
}
