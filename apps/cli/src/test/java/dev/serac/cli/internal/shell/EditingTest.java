package dev.serac.cli.internal.shell;

import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.internal.SeracBuilder;
import dev.serac.internal.Warehouse;
import dev.serac.sql.internal.SqlSession;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.IntStream;
import org.jline.reader.ParsedLine;
import org.jline.reader.Parser;
import org.jline.utils.AttributedString;
import org.jline.utils.AttributedStyle;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The shell's decisions about what is being typed. */
class EditingTest {
    private static Warehouse warehouse;
    private static SqlSession session;

    @BeforeAll
    static void fill(@TempDir Path temp) {
        warehouse = new SeracBuilder(temp).notices(notice -> {}).open();
        warehouse.execute("""
            CREATE TABLE shop.orders AS SELECT 1 AS order_id, 2 AS `from`, 3 AS `Ship Date`, 4 AS `or\u001b`;
            ALTER TABLE shop.orders CREATE TAG launch;
            CREATE TABLE shop.eu.stock (sku STRING);
            CREATE VIEW shop.open AS SELECT 1 AS total""");
        session = warehouse.sqlSession();
    }

    @AfterAll
    static void close() {
        warehouse.close();
    }

    /** A caret is the cursor. */
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "sel^ | select",
                "SELECT 1; ROLL^ | ROLLBACK",
                "FROM sh^ | shop.",
                "FROM shop.^ | shop.eu., shop.orders, shop.open",
                "FROM local.SHOP.eu.s^ | local.SHOP.eu.stock",
                "FROM shop.orders.ta^ | shop.orders.tag_launch",
                "FROM shop.orders.sn^ | shop.orders.snapshots",
                "SELECT ^ FROM shop.orders; FROM shop.open | order_id, `from`, `Ship Date`",
                "SELECT `Ship D^ FROM x | ",
                "FROM shop.orders WHERE `Ship D^ | `Ship Date`",
                "SELECT v.^ FROM shop.orders o JOIN shop.open AS v | v.total",
                "SELECT manifest_^ FROM shop.orders.snapshots | manifest_list",
                "SELECT levens^ | levenshtein(",
                "SELECT regexp_extract_^ | regexp_extract_all(",
                "SELECT strpt^ | ",
                "USE shop.^ | shop.eu",
                "CALL fast^ | fast_forward(",
                "CALL local.system.fast^ | local.system.fast_forward(",
                "CALL fast_forward('shop.or^ | shop.orders'",
                "SET spark.wap.i^ | spark.wap.id",
                "\\format m^ | markdown",
                "FROM none.^ | "
            })
    void completes(String entry, String expected) {
        ParsedLine line =
                new EntryParser().parse(entry.replace("^", ""), entry.indexOf('^'), Parser.ParseContext.COMPLETE);
        assertThat(new SqlCompleter(session).at(line))
                .containsExactly(expected == null ? new String[0] : expected.split(", "));
    }

    @Test
    void anEntryEndsAtASemicolonOutsideQuotesAndComments() {
        assertThat(List.of(
                        "", "-- a", "FROM t; -- it's", "SELECT (1;", "SELECT '\\'';", "SELECT r'\\';", "\\d t", "quit"))
                .allMatch(EntryParser::isComplete);
        assertThat(List.of(
                        "FROM t",
                        "SELECT ';",
                        "SELECT '\\';",
                        "SELECT \"\\\";",
                        "FROM t -- ;",
                        "FROM t; /* ;",
                        "FROM t; FROM u"))
                .noneMatch(EntryParser::isComplete);
    }

    @Test
    void highlightingEndsTextWhereSparkDoes() {
        AttributedString shown = new SqlHighlighter(true).highlight(null, "'\\'' r'\\' \"a\" `b` c");
        AttributedStyle text = shown.styleAt(0);

        assertThat(IntStream.of(3, 5, 8, 11)).allMatch(at -> shown.styleAt(at).equals(text));
        assertThat(IntStream.of(15, 18)).noneMatch(at -> shown.styleAt(at).equals(text));
    }

    @Test
    void highlightingSendsNoControlCharacter() {
        assertThat(new SqlHighlighter(false)
                        .highlight(null, "SELECT '\u001b[2J\n/* a")
                        .toAnsi())
                .isEqualTo("SELECT '\uFFFD[2J\n/* a");
    }

    @Test
    void historyIsPrivateAndHoldsNoSecret(@TempDir Path temp) throws IOException {
        assertThat(List.of(
                        "ALTER TABLE t SET TBLPROPERTIES ('s3.secret-access-key' = 'x');",
                        "FROM read_csv('abfss://c@a/f?sv=1&sig=x');",
                        "SET adls.sas-token = x;",
                        "SELECT 'postgresql://me:x@host';"))
                .allMatch(PrivateHistory::mayHoldSecret);
        assertThat(List.of("SELECT token FROM t;", "FROM t WHERE key = 'a';")).noneMatch(PrivateHistory::mayHoldSecret);
        Path file = Files.writeString(temp.resolve("history"), "kept");
        PrivateHistory.secured(file);
        assertThat(file).hasContent("kept");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                .isEqualTo("rw-------");
    }
}
