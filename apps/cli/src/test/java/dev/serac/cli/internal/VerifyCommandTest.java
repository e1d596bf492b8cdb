package dev.serac.cli.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.cli.internal.output.Terminal;
import dev.serac.core.internal.storage.Location;
import dev.serac.format.internal.json.Json;
import dev.serac.format.internal.json.JsonObject;
import java.io.ByteArrayInputStream;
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

class VerifyCommandTest {
    private record Printed(int status, String out, String err) {}

    @TempDir
    Path warehouse;

    private Path folder;

    @BeforeEach
    void createTables() {
        sql(
                "CREATE TABLE db.fine AS SELECT 1 AS id; CREATE TABLE db.t (id INT); INSERT INTO db.t VALUES (1), (2); INSERT INTO db.t VALUES (3)");
        folder = Path.of(Location.parse(oldestFile()).path()).getParent().getParent();
    }

    @Test
    void checksATableANamespaceACatalogOrALocation() throws IOException {
        assertThat(serac("verify", "DB.T", "--deep", "--read-only"))
                .isEqualTo(new Printed(0, "local.db.t: sound (2 snapshots, 2 manifests, 2 files)\n", ""));
        String missing = loseOldestFile();
        for (Printed printed : List.of(serac("verify"), serac("verify", "db"), serac("verify", "local"))) {
            assertThat(printed.status()).isEqualTo(5);
            assertThat(printed.out())
                    .contains(
                            "local.db.fine: sound",
                            "local.db.t: 1 finding",
                            "file-exists: ",
                            missing,
                            "(main)",
                            "--drop-missing");
        }
        assertThat(serac("verify", "db.fine").status()).isZero();

        Printed located = serac("verify", folder.toString(), "--format", "json");
        assertThat(located.status()).isEqualTo(5);
        JsonObject table = JsonObject.of(((List<?>) Json.parse(located.out(), "output")).get(0), "output");
        assertThat(table.bool("sound")).isFalse();
        assertThat(table.objects("findings")).singleElement().satisfies(finding -> {
            assertThat(List.of(finding.string("rule"), finding.string("file"))).containsExactly("file-exists", missing);
            assertThat(finding.longs("snapshot_ids")).hasSize(2);
        });
    }

    @Test
    void repairsOnlyWhenAllowedAndConfirmed() throws IOException {
        loseOldestFile();
        assertThat(serac("verify", "db.t", "--repair", "--yes").out())
                .contains("With --drop-missing: Drop 1 missing data file, which loses 2 rows.");
        Printed unconfirmed = serac("verify", "db.t", "--repair", "--drop-missing");
        assertThat(unconfirmed.status()).isEqualTo(5);
        assertThat(unconfirmed.err()).contains("Add --yes");
        assertThat(serac("verify", "db.t", "--repair", "--drop-missing", "--yes", "--read-only")
                        .err())
                .contains("read-only");
        assertThat(typing("\n", "verify", "db.t", "--repair", "--drop-missing").err())
                .contains("[y/N]", "Nothing was changed");
        assertThat(sql("SELECT count(*) FROM db.t.snapshots")).containsExactly("2");

        Printed confirmed = typing("y\n", "verify", "db.t", "--repair", "--drop-missing");
        assertThat(confirmed.status()).isZero();
        assertThat(confirmed.out()).contains("Committed the snapshot", "local.db.t: sound");
        assertThat(sql("SELECT id FROM db.t")).containsExactly("3");
        assertThat(serac("verify", "db.t").out()).contains("expire_snapshots");
    }

    @Test
    void theProceduresGiveRows() throws IOException {
        assertThat(sql("CALL system.verify_table('db.t', deep => true)")).isEmpty();
        loseOldestFile();
        assertThat(sql("CALL system.verify_table('db.t')"))
                .singleElement()
                .asString()
                .startsWith("file-exists,")
                .contains("main");
        assertThat(sql("CALL system.repair_table('db.t', drop_missing => true)"))
                .singleElement()
                .asString()
                .endsWith(",2,planned");
        assertThat(sql("CALL system.repair_table('db.t', confirm => true)"))
                .hasSize(2)
                .first()
                .asString()
                .endsWith(",2,withheld");
        assertThat(sql("CALL system.repair_table('db.t', confirm => true, drop_missing => true)"))
                .singleElement()
                .asString()
                .endsWith(",2,done");
        assertThat(sql("CALL system.verify_table('db.t', ref => 'main')")).isEmpty();
    }

    @Test
    void registersATableAgainFromItsFolder() {
        assertThat(serac("verify", folder.toString(), "--register", "db.twin", "--yes")
                        .err())
                .contains("already, as db.t");
        sql("DROP TABLE db.t");
        assertThat(serac("verify", folder.toString(), "--register", "db.t").status())
                .isEqualTo(1);
        assertThat(serac("verify", folder.toString(), "--register", "db.t", "--yes")
                        .status())
                .isZero();
        assertThat(sql("SELECT sum(id) FROM db.t")).containsExactly("6");
        assertThat(sql("DROP TABLE db.t; CALL system.register_table('db.back', '" + folder + "')"))
                .singleElement()
                .asString()
                .endsWith(",3,2");
    }

    @Test
    void doesNotRegisterByAHintThatStayedBehind() throws IOException {
        sql("DROP TABLE db.t");
        try (Stream<Path> files = Files.list(folder.resolve("metadata"))) {
            Path old = files.filter(file -> file.getFileName().toString().startsWith("00001-"))
                    .findFirst()
                    .orElseThrow();
            Files.move(old, old.resolveSibling("v1.metadata.json"));
            Files.writeString(old.resolveSibling("version-hint.text"), "1");
        }
        assertThat(serac("verify", folder.toString(), "--register", "db.t", "--yes")
                        .err())
                .contains("leads to v1.metadata.json, but 00002-");
    }

    @Test
    void goesBackToTheLastMetadataFileThatCanBeRead() throws IOException {
        try (Stream<Path> files = Files.list(folder.resolve("metadata"))) {
            Files.writeString(
                    files.filter(file -> file.getFileName().toString().startsWith("00002-"))
                            .findFirst()
                            .orElseThrow(),
                    "{");
        }
        assertThat(serac("verify", "db").out())
                .contains("local.db.fine: sound", "metadata-readable: it is not valid JSON");
        assertThat(sql("CALL system.verify_table('db.t')"))
                .singleElement()
                .asString()
                .startsWith("metadata-readable,");
        assertThat(serac("verify", folder.toString(), "--register", "db.twin", "--yes")
                        .err())
                .contains("already, as db.t");
        assertThat(serac("verify", folder.toString(), "--register", "db.t", "--yes")
                        .out())
                .contains("Pass over", "Drop the catalog's entry", "00001-");
        assertThat(sql("SELECT sum(id) FROM db.t")).containsExactly("3");
    }

    @Test
    void refusesBadInput() {
        assertThat(serac("verify", "db.tt").err()).contains("Unknown table", "db.t");
        assertThat(serac("verify", "db.t", "--ref", "mian"))
                .matches(printed -> printed.status() == 1 && printed.err().contains("main"));
        assertThat(serac("verify", warehouse.resolve("nowhere").toString()).err())
                .contains("There is no metadata file");
        assertThat(serac("verify", "db.t", "--drop-missing").status()).isEqualTo(2);
        assertThat(serac("verify", "db.t", "--register", "db.u").status()).isEqualTo(2);
        assertThat(serac("verify", folder.toString(), "--repair").err()).contains("--register");
    }

    private String oldestFile() {
        return sql("SELECT file_path FROM db.t.files WHERE record_count = 2").get(0);
    }

    private String loseOldestFile() throws IOException {
        String file = oldestFile();
        Files.delete(Path.of(Location.parse(file).path()));
        return file;
    }

    /** The rows, as CSV. */
    private List<String> sql(String script) {
        Printed printed = serac("sql", "--format", "csv", "-e", script);
        assertThat(printed.status()).as(printed.err()).isZero();
        return printed.out().lines().skip(1).toList();
    }

    private Printed serac(String... arguments) {
        return typing(null, arguments);
    }

    /** @param keys null for no terminal */
    private Printed typing(String keys, String... arguments) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        int status = Main.run(
                keys == null
                        ? new Terminal(InputStream.nullInputStream(), out, err, false)
                        : new Terminal(new ByteArrayInputStream(keys.getBytes(UTF_8)), out, err, false, true, 80),
                Stream.concat(Stream.of(arguments), Stream.of("-w", warehouse.toString()))
                        .toArray(String[]::new));
        return new Printed(status, out.toString(UTF_8), err.toString(UTF_8));
    }
}
