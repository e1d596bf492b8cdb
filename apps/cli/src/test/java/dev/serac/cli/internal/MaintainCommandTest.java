package dev.serac.cli.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.cli.internal.output.Terminal;
import dev.serac.format.internal.json.Json;
import dev.serac.format.internal.json.JsonObject;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MaintainCommandTest {
    private record Printed(int status, String out, String err) {}

    @TempDir
    Path warehouse;

    @BeforeEach
    void createTables() {
        assertThat(serac(
                                "sql",
                                "-e",
                                "CREATE TABLE db.fine AS SELECT 1 AS id; CREATE TABLE db.t (id INT);"
                                        + "INSERT INTO db.t VALUES (1);".repeat(5))
                        .status())
                .isZero();
    }

    @Test
    void freesOldMetadataButNotWhatAnotherTableIsRegisteredOn() {
        String first = serac("sql", "--format", "csv", "-e", "SELECT min(file) FROM db.t.metadata_log_entries")
                .out()
                .lines()
                .toList()
                .get(1);
        serac(
                "sql",
                "-e",
                "CALL system.register_table('db.early', '" + first + "');"
                        + " ALTER TABLE db.t SET TBLPROPERTIES ('write.metadata.previous-versions-max' = '1')");

        assertThat(serac("maintain", "db.t", "--apply").out())
                .contains("old metadata   4 files", "done    remove_old_metadata: deleted 5 metadata files");
        assertThat(serac("sql", "-e", "FROM db.early").status()).isZero();
        assertThat(serac("maintain", "db.t").out()).contains("healthy");
    }

    @Test
    void reportsFirstAndChangesOnlyWhenAsked() {
        Printed report = serac("maintain", "DB.T", "--read-only");
        assertThat(report.out())
                .contains(
                        "local.db.t: needs 1 step",
                        "5 (5 small)",
                        "1. rewrite_data_files",
                        "reason: 5 small files",
                        "cost:   rewrites 5 data files")
                .doesNotContain("db.fine");
        assertThat(report.err()).contains("--apply");

        assertThat(serac("maintain", "db", "--apply").out())
                .contains("local.db.fine: healthy", "done    rewrite_data_files: rewrote 5 data files as 1");

        List<JsonObject> tables = JsonObject.of(
                        Json.object(
                                "tables",
                                Json.parse(
                                        serac("maintain", "--apply", "--format", "json")
                                                .out(),
                                        "output")),
                        "output")
                .objects("tables");
        assertThat(tables).hasSize(2).allSatisfy(table -> {
            assertThat(table.object("health").longValue("data_files")).isEqualTo(1);
            assertThat(table.objects("steps")).isEmpty();
            assertThat(table.objects("applied")).isEmpty();
        });
    }

    @Test
    void goesOnAfterADamagedTable() throws IOException {
        try (Stream<Path> files = Files.walk(warehouse)) {
            Files.delete(
                    files.filter(file -> warehouse.relativize(file).toString().contains("fine")
                                    && file.getFileName().toString().startsWith("snap-"))
                            .findFirst()
                            .orElseThrow());
        }
        Printed printed = serac("maintain", "--apply");
        assertThat(printed.status()).isEqualTo(1);
        assertThat(printed.err()).contains("error: local.db.fine");
        assertThat(printed.out()).contains("rewrote 5 data files");
    }

    @Test
    void refusesBadInput() {
        assertThat(serac("maintain", "db.tt").err()).contains("Unknown table", "db.t");
        assertThat(serac("maintain", "nowhere").err()).contains("Unknown namespace 'nowhere'");
        assertThat(serac("maintain", "--every", "soon").status()).isEqualTo(2);
        assertThat(serac("maintain", "--apply", "--read-only").err()).contains("read-only");
    }

    private Printed serac(String... arguments) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        int status = Main.run(
                new Terminal(InputStream.nullInputStream(), out, err, false),
                Stream.concat(Stream.of(arguments), Stream.of("-w", warehouse.toString()))
                        .toArray(String[]::new));
        return new Printed(status, out.toString(UTF_8), err.toString(UTF_8));
    }
}
