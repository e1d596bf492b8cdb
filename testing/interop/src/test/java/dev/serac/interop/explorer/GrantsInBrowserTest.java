package dev.serac.interop.explorer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.core.internal.storage.Location;
import dev.serac.server.internal.access.Principals;
import dev.serac.server.internal.access.ServerTables;
import dev.serac.server.internal.grant.Grant;
import dev.serac.server.internal.grant.Level;
import dev.serac.server.internal.grant.Resource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The page signs in, and shows and runs only what the caller's grants cover. */
class GrantsInBrowserTest extends InBrowser {
    @Test
    void theConsoleReachesNoFileOrTableOutsideItsGrant() throws IOException {
        Path loose = Files.writeString(folder.resolveSibling("loose.csv"), "word\nhunter2\n");
        warehouse.execute(
                "CREATE TABLE open.notes AS SELECT 'welcome' AS word; INSERT INTO open.notes VALUES ('again');"
                        + " CREATE TABLE closed.vault AS SELECT 'hunter2' AS word; CREATE VIEW open.peek AS FROM closed.vault");
        String vaultFile = Location.parse((String) value("SELECT file_path FROM closed.vault.files"))
                .path();
        Principals principals =
                new Principals(new ServerTables(warehouse.catalogs().defaultDatabase()));
        String secret = principals.add("analyst");
        principals.grant("analyst", new Grant(Level.READ, Resource.ofNamespace("local", List.of("open"))));

        visit("history/local/open/notes");
        signIn("wrong");
        expect(".failure").isVisible();
        signIn("analyst:" + secret);
        sees("1 row added");
        click(".choice:has-text('#1')");
        expect("button:has-text('Roll back')").hasCount(0);

        visit("catalog/local");
        sees("2 tables and views");
        expect("main").not().containsText("closed");
        visit("tree/local/closed/vault");
        sees("analyst has no read grant");

        visit("sql/local");
        runSql("FROM open.notes");
        sees("welcome");
        refused("FROM closed.vault", "Unknown table");
        refused("FROM open.peek", "Unknown table");
        refused("FROM read_csv('" + loose + "')", "does not allow the table function read_csv");
        refused("FROM '" + vaultFile + "'", "does not allow reading files");
        refused("COPY (SELECT 1) TO '" + vaultFile + "'", "does not allow COPY");
        type("DELETE FROM open.notes");
        click("button:text-is('Run')");
        click("dialog button:text-is('Run it')");
        sees("analyst has no write grant");
        assertThat(value("FROM closed.vault")).isEqualTo("hunter2");

        click("button:text-is('Sign out analyst')");
        page.reload();
        sees("Sign in");
    }

    private void signIn(String secret) {
        page.getByLabel("Principal").fill("analyst");
        page.getByLabel("Secret").fill(secret);
        click("button:text-is('Sign in')");
    }

    private void refused(String sql, String why) {
        runSql(sql);
        expect(".failure").containsText(why);
        expect("main").not().containsText("hunter2");
    }
}
