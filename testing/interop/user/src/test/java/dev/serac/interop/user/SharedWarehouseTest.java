package dev.serac.interop.user;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** PyIceberg opens a warehouse in the way that the docs show. */
class SharedWarehouseTest {
    @Test
    void pyIcebergReadsTheTable(@TempDir Path temp) {
        String opening = DocPage.of("docs/command-line.md").blocks().stream()
                .filter(block -> block.runner().equals(getClass().getSimpleName()))
                .findFirst()
                .orElseThrow()
                .text()
                .replace("/data/", temp + "/");
        Product.command(temp, Product.launcher().toString(), "sql", "-e", "CREATE TABLE db.t AS FROM range(3)")
                .output();
        assertThat(new Command(
                                temp,
                                Product.ROOT
                                        .resolve(".ci/tools/pyiceberg/bin/python")
                                        .toString(),
                                "-c",
                                opening + "print(catalog.load_table('db.t').scan().to_arrow().num_rows)")
                        .output())
                .isEqualTo("3\n");
    }
}
