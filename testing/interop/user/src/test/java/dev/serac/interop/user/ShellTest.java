package dev.serac.interop.user;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The shell and the launcher's completion scripts, at a keyboard. */
class ShellTest {
    private static final String BASH = "bash --norc --noprofile";

    @TempDir
    Path temp;

    private Tmux shell() {
        Tmux tmux = new Tmux(temp, 80, BASH);
        tmux.enter("serac sql; echo status $?").await("local>");
        return tmux;
    }

    @Test
    void editsCompletesAndRemembers() throws IOException {
        try (Tmux tmux = shell()) {
            tmux.enter("CREATE TABLE shop.orders AS").await(">");
            tmux.type("SELECT 1 AS order_id, 'a;\\tb!' AS note;").await("note;");
            assertThat(tmux.withColours()).contains("34mCREATE", "32m'a;");
            tmux.press("Enter").await("1 file.\nlocal>");

            tmux.type("sel\t* from sh\tor\to where o.or\t= 1;")
                    .await("select * from shop.orders o where o.order_id = 1;");
            assertThat(tmux.press("Enter").await("1 row.\nlocal>")).contains("1 | a;\\tb!");
            tmux.type("CALL system.expi\tret\t").await("CALL system.expire_snapshots(retain_last =>");
            tmux.press("C-c").await("local>");

            tmux.enter("SELECT 'hunter2' AS password;").await("hunter2\n1 row.\nlocal>");
            tmux.enter("SELEKT;").awaitPattern("no statement 'SELEKT'[^>]*>\\z");
            tmux.enter("BEGIN; DELETE FROM shop.orders;").await("local*>");
            tmux.press("C-d").await("roll it back.\nlocal*>");
            tmux.press("C-d").await("status 0\n$");

            Path history = temp.resolve(".local/state/serac/history");
            assertThat(history).content().contains("order_id").doesNotContain("hunter2");
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(history)))
                    .isEqualTo("rw-------");
            tmux.enter("clear; serac sql").await("local>");
            tmux.press("C-r").type("o.order").awaitPattern("select \\* from");
            tmux.press("Enter").await("1 row.\nlocal>");
        }
    }

    @Test
    void showsProgressCancelsAndFits() {
        try (Tmux tmux = shell()) {
            tmux.enter("CREATE TABLE db.t AS SELECT count(*) AS n FROM range(1000000000000000) WHERE id % 7 = 9;")
                    .awaitPattern("Running.* s\\. Ctrl-C cancels\\.");
            assertThat(tmux.press("C-c").await("local>")).contains("Cancelled.").doesNotContain("Running");
            tmux.enter("SHOW TABLES;").await("0 rows.\nlocal>");

            tmux.enter("FROM range(1000000000000000);").await("shows them all.\nlocal>");
            tmux.enter("\\rows all").await("all\nlocal>");
            tmux.enter("FROM range(1000000000000000);").awaitPattern("\\d{4}\n *\\d{4}");
            assertThat(tmux.press("C-c").await("local>")).contains("Cancelled.");

            tmux.resize(40);
            tmux.enter("SELECT 1 AS n, repeat('x', 50) AS s;")
                    .await(" 1 | " + "x".repeat(34) + "\n   : " + "x".repeat(16) + "\n1 row.\nlocal>");
        }
    }

    @Test
    void rollsBackWhenItIsTerminated() throws IOException {
        try (Tmux tmux = new Tmux(temp, 80, BASH)) {
            tmux.enter("sh -c 'echo $$ >pid; exec serac sql'").await("local>");
            tmux.enter("BEGIN; CREATE TABLE db.t AS SELECT 1 AS n;").await("local*>");
            ProcessHandle.of(Long.parseLong(Command.text(temp.resolve("pid")).strip()))
                    .orElseThrow()
                    .destroy();
            assertThat(tmux.await("$")).contains("rolled back").doesNotContain("error");
        }
        try (Stream<Path> files = Files.walk(temp)) {
            assertThat(files).noneMatch(file -> file.toString().endsWith(".parquet"));
        }
    }

    @Test
    void controlCharactersNeverArrive() throws IOException {
        String steering = "\u001b]0;T\u0007\u009b1m";
        Files.writeString(
                temp.resolve("names.sql"),
                "SELECT '%1$s' AS `%1$s`, array('%1$s') AS l; FROM `%1$s`".formatted(steering));
        try (Tmux tmux = new Tmux(temp, 200, BASH)) {
            tmux.enter("for f in table csv json jsonl markdown; do serac sql --format $f -f names.sql; done;"
                            + " serac sql --verbose -f names.sql; serac \"$(cat names.sql)\"; echo done $?")
                    .await("done 2\n$");
            Command.await("the terminal's log", () -> tmux.raw().contains("done 2"));
            assertThat(tmux.raw())
                    .contains("\\u001b]0;T\\u0007\\u009b1m")
                    .doesNotContain("\u001b]", "\u0007", "\u009b");
        }
    }

    @Test
    void aScriptLoadsNoShellAndEndsQuietlyAtAClosedPipe() {
        Command.Ending ending = Product.command(
                        temp, "bash", "-c", "echo 'FROM range(100000000)' | serac sql --format csv | head -2")
                .env("SERAC_JAVA_OPTS", "-Xlog:class+load:file=classes")
                .run();
        assertThat(ending).isEqualTo(new Command.Ending(0, "id\n0\n", ""));
        assertThat(temp.resolve("classes"))
                .content()
                .contains("picocli.CommandLine source: shared objects file")
                .doesNotContain(
                        " org.jline.", " org.eclipse.jetty.", " software.amazon.", " com.azure.", " com.google.cloud.");
    }

    @ParameterizedTest
    @CsvSource({
        BASH + ", source <(serac completion bash)",
        "zsh -f, serac completion zsh >_serac; fpath=($PWD $fpath); autoload compinit; compinit -u"
    })
    void bashAndZshComplete(String shell, String setup) throws IOException {
        Files.createFile(temp.resolve("nightly.sql"));
        try (Tmux tmux = new Tmux(temp, 120, shell)) {
            tmux.enter(setup + "; echo ready $?").await("ready 0\n$");
            tmux.type("serac sq\t--form\tmark\t-f nigh\t").await("serac sql --format markdown -f nightly.sql");
        }
    }
}
