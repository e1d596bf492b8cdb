package dev.serac.interop.user;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code serac sql} starts with few jars, and finds the others when a statement needs them. */
class StartUpTest {
    @TempDir
    Path folder;

    @Test
    void loadsOnlyWhatAStatementNeeds() throws IOException {
        assertThat(classesFor("CREATE TABLE db.plain AS SELECT 7 AS n; FROM db.plain"))
                .contains("org.duckdb.DuckDBConnection")
                .doesNotContain("org.apache.orc.", "jdk.jfr.internal.MetadataRepository");
        assertThat(
                        classesFor(
                                "CREATE TABLE db.other TBLPROPERTIES ('write.format.default' = 'orc') AS FROM db.plain; FROM db.other"))
                .contains("org.apache.orc.");
    }

    private String classesFor(String statements) throws IOException {
        String rows = Product.command(folder, Product.launcher().toString(), "sql", "--format", "csv", "-e", statements)
                .env("SERAC_JAVA_OPTS", "-Duser.home=" + folder + " -Xlog:class+load:file=classes.txt")
                .output();
        assertThat(rows.lines()).containsExactly("n", "7");
        return Files.readString(folder.resolve("classes.txt"));
    }
}
