package dev.serac.cli.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Files as people save them give the table of a clean one, or a message that names the flag. */
class ImportFormsTest extends TransferCase {
    private static final String CLEAN = """
            order_id,name,zip,day,amount
            1,Zoë €,01234,2026-03-04,1234.50
            2,Ann,75001,2026-11-25,-19.99
            """;
    private static final String SEMICOLONS = CLEAN.replace(',', ';');
    private static final String JSON_LINES = """
            {"order_id":1,"name":"Zoë €","zip":"01234","day":"2026-03-04","amount":1234.50}
            {"order_id":2,"name":"Ann","zip":"75001","day":"2026-11-25","amount":-19.99}
            """;
    private static final String JSON = "[" + JSON_LINES.replace("}\n{", "},\n{") + "]";

    static Stream<Arguments> forms() {
        return Stream.of(
                form("clean.csv", CLEAN),
                form("mark.csv", "\uFEFF" + CLEAN),
                arguments("utf-16le.csv", ("\uFEFF" + CLEAN).getBytes(UTF_16LE)),
                arguments("utf-16be.csv", ("\uFEFF" + CLEAN).getBytes(UTF_16BE)),
                arguments("utf-32le.csv", ("\uFEFF" + CLEAN).getBytes(Charset.forName("UTF-32LE"))),
                arguments("zipped.CSV.gz", gzip(CLEAN.getBytes(UTF_8))),
                form("crlf.csv", CLEAN.replace("\n", "\r\n")),
                form("cr.csv", CLEAN.replace("\n", "\r")),
                form(
                        "mixed ends, none last.csv",
                        CLEAN.replaceFirst("\n", "\r\n").trim()),
                form("semicolons.csv", SEMICOLONS),
                form("tabs.tsv", CLEAN.replace(',', '\t')),
                form("sep line.csv", "sep=:\n" + CLEAN.replace(',', ':')),
                form("all quoted.csv", CLEAN.replaceAll("[^,\n]+", "\"$0\"")),
                form("spaces after commas.csv", CLEAN.replace(",", ", ")),
                form("decimal comma.csv", SEMICOLONS.replace('.', ',')),
                form("thousands points.csv", SEMICOLONS.replace('.', ',').replace("1234,50", "1.234,50")),
                form("thousands spaces.csv", SEMICOLONS.replace('.', ',').replace("1234,50", "1\u00A0234,50")),
                form(
                        "thousands commas.csv",
                        CLEAN.replace("1234.50", "\"$1,234.50\"").replace("-19.99", "($19.99)")),
                form("exponent.csv", CLEAN.replace("1234.50", "1.23450E+03")),
                form("whole with point.csv", CLEAN.replaceAll("(?m)^\\d", "$0.0")),
                dates("04/03/2026", "25/11/2026"),
                dates("3/4/26", "11/25/26"),
                dates("4.3.2026", "25.11.2026"),
                dates("2026/03/04", "2026/11/25"),
                dates("4-Mar-26", "25 November 2026"),
                dates("Mar 04 2026", "\"November 25th, 2026\""),
                form("blank rows.csv", "\n" + CLEAN.replace("\n2", "\n\n  \n2") + ",,,,\n\n"),
                form("trailing separator.csv", CLEAN.replace("\n", ",\n")),
                form("trailing separator in rows.csv", CLEAN.replaceAll("(\\d)\n", "$1,\n")),
                form("title.csv", "Orders,,,,\n,,,,\n" + CLEAN),
                form("details.csv", "Account;4711\nFrom;March\n\n" + SEMICOLONS),
                form("comments.csv", "# Exported, \"nightly\"\n# Source: shop\n" + CLEAN),
                form("group names.csv", "Who,,,What,\n" + CLEAN),
                form("header in words.csv", CLEAN.replace("order_id,name,zip", "Order ID ,NAME, Zip")),
                form("lines.jsonl", JSON_LINES),
                form("lines with gaps.json", "\uFEFF// orders\n" + JSON_LINES.replace("\n", "\r\n\r\n")),
                form("array.json", JSON),
                form("array without a name", JSON.replace("}\n]", "},\n]")),
                form("objects over lines.json", JSON_LINES.replace(",", ",\n")),
                arguments("utf-16.json", ("\uFEFF" + JSON).getBytes(UTF_16LE)));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("forms")
    void givesTheCleanTable(String name, byte[] content) {
        done("import", file(name, content), "db.t");
        assertClean();
    }

    @ParameterizedTest
    @ValueSource(strings = {"windows-1252", "UTF-16BE", "UTF-16LE"})
    void anEncodingThatNoMarkNamesIsAskedFor(String encoding) {
        String file = file("a.csv", CLEAN.getBytes(Charset.forName(encoding)));
        assertThat(refused("import", file, "db.t")).contains("--encoding", encoding);
        done("import", file, "db.t", "--encoding", encoding);
        assertClean();
    }

    @ParameterizedTest
    @ValueSource(strings = {"s", "s, n"})
    void rowsOfNullsOrSpacesComeBackFromAnExport(String columns) {
        sql(
                "CREATE TABLE db.t AS SELECT " + columns
                        + " FROM (VALUES (NULL, NULL), ('a', 1), (NULL, NULL), (NULL, NULL), ('b', 2), (' ', NULL)) t(s, n); CREATE TABLE db.back AS FROM db.t LIMIT 0");
        done("export", "db.t", path("t.csv"));
        done("import", path("t.csv"), "db.back");
        assertThat(sql("FROM db.back")).hasSize(6).isEqualTo(sql("FROM db.t"));
    }

    @Test
    void emptyRowsAboveAFooterAreLeftOut() {
        assertThat(done("import", file("a.csv", "s,n\na,1\n,\nb,2\n,\n,\nTotal,3\n,\n"), "db.t", "--skip-footer", "1"))
                .contains("3 blank rows");
        assertThat(sql("FROM db.t")).containsExactly("a,1", ",", "b,2");
    }

    @Test
    void aZeroInAValueIsText() {
        done("import", file("a.csv", "a,b\nx\0y,1\n"), "db.t");
        assertThat(sql("SELECT length(a) FROM db.t")).containsExactly("3");
    }

    @Test
    void aMarkCountsForMoreThanTheFlag() {
        done("import", file("a.csv", "\uFEFF" + CLEAN), "db.t", "--encoding", "windows-1252");
        assertClean();
    }

    static Stream<Arguments> ambiguities() {
        return Stream.of(
                arguments(
                        CLEAN.replace("2026-03-04", "04/03/2026").replace("2026-11-25", "01/02/2026"),
                        "'04/03/2026' (a.csv, line 2)",
                        "--date-order dmy",
                        "1,Zoë €,01234,2026-03-04,1234.50"),
                arguments("a;b\nx;1.234\ny;2.500\n", "'1.234' (a.csv, line 2)", "--decimal-mark comma", "x,1234"),
                arguments("a\tb\nx\t1,234\n", "'1,234' (a.csv, line 2)", "--decimal-mark point", "x,1234"),
                arguments(
                        "a,b\nx,1\nTotal,1\n",
                        "line 3: 'Total,1' looks like a row of totals",
                        "--skip-footer 1",
                        "x,1"),
                arguments("a,b\n,kg\nx,1\n", "line 2: ',kg' looks like a second header row", "--data-line 3", "x,1"),
                arguments(
                        "Who,What\na,b\nx,1\n",
                        "line 2: 'a,b' looks like a second header row",
                        "--header-line 2",
                        "x,1"),
                arguments(
                        "a,b\nx,1\na,b\ny,2\n", "line 3: The row is a second header", "--skip-repeated-headers", "x,1"),
                arguments("price\n1,5\n2,5\n", "line 1: 'price' may be a title", "--separator none", "1.5"),
                arguments("x,1\ny,2\n", "line 1: 'x,1' looks like data", "--no-header", "x,1"),
                arguments("a,b\nx,\"say \\\"hi\\\"\"\n", "line 2: Text follows the closing quote", "--escape", null),
                arguments(
                        "a,b\nx,\"open\ny,z\n",
                        "line 2: a quote opens and never closes",
                        "--quote none",
                        "x,\"\"\"open\""),
                arguments("a\n2026-07-01 10:00\n2026-07-01 10:00Z\n", "with a time zone", "--time-zone", null));
    }

    @ParameterizedTest(name = "{2}")
    @MethodSource("ambiguities")
    void namesTheCauseAndTheFlag(String content, String cause, String flag, String firstRow) {
        String file = file("a.csv", content);
        assertThat(refused("import", file, "db.t")).contains(cause, flag);
        assertThat(folder.resolve("w/db")).doesNotExist();
        if (firstRow != null) {
            done(
                    "import",
                    Stream.concat(Stream.of(file, "db.t"), Stream.of(flag.split(" ")))
                            .toArray(String[]::new));
            assertThat(sql("FROM db.t")).first().isEqualTo(firstRow);
        }
    }

    @Test
    void takesEscapesZonesAndEncodingsByName() {
        String file = file(
                "a.csv",
                "a,b\n\"\\\"Привет\\\"\",2026-07-01 10:00\n?,2026-07-01 10:00Z\n"
                        .getBytes(Charset.forName("windows-1251")));
        done(
                "import",
                file,
                "db.t",
                "--escape",
                "\\",
                "--time-zone",
                "Europe/Paris",
                "--encoding",
                "windows-1251",
                "--null",
                "?");
        assertThat(sql("FROM db.t"))
                .containsExactly("\"\"\"Привет\"\"\",2026-07-01T08:00:00+00:00", ",2026-07-01T10:00:00+00:00");
    }

    @Test
    void aSpreadsheetsDayNumbersAreDatesOnRequest() {
        String file = file("a.csv", "day,at\n46085,46085.427083333\n");
        assertThat(done("import", file, "db.numbers")).contains("'46085' (a.csv, line 2)", "--type day=DATE");
        done("import", file, "db.t", "--type", "day=DATE", "--type", "at=TIMESTAMP_NTZ");
        assertThat(sql("FROM db.t")).containsExactly("2026-03-04,2026-03-04T10:15:00");
    }

    @Test
    void dotsPutTheDayFirstUnlessToldOtherwise() {
        done("import", file("a.csv", "day\n03.04.2026\n"), "db.t");
        done("import", path("a.csv"), "db.t", "--date-order", "mdy");
        assertThat(sql("FROM db.t")).containsExactlyInAnyOrder("2026-04-03", "2026-03-04");
    }

    @Test
    void saysWhyAColumnIsText() {
        String said = done("import", file("a.csv", """
                code,phone,dirty,gaps,country,version,ip,big,measured,padded,nothing
                7,+4912345678,1,NA,NA,1.2.10,10.100.200.250,99999999999999999999,0.30000000000000004, x,
                007,+4912345679,about 2,5,DE,1.3.11,10.100.200.251,1,1e300,y,
                8,+4912345670,3,6,FR,1.4.12,10.100.200.252,2,NaN,z,
                """), "db.t");
        assertThat(columns("db.t"))
                .containsExactly(
                        "code string",
                        "phone string",
                        "dirty string",
                        "gaps long",
                        "country string",
                        "version string",
                        "ip string",
                        "big decimal(38,0)",
                        "measured double",
                        "padded string",
                        "nothing string");
        assertThat(sql("FROM db.t"))
                .first()
                .isEqualTo("7,+4912345678,1,,NA,1.2.10,10.100.200.250,99999999999999999999,0.30000000000000004, x,");
        assertThat(said)
                .contains(
                        "'007' (a.csv, line 3)",
                        "'about 2' (a.csv, line 3)",
                        "'gaps' takes 'NA' for NULL",
                        "--trim",
                        "'nothing' is text");
    }

    @Test
    void keepsEveryDigitAndKeyOfJson() {
        String said = done("import", file("a.jsonl", """
                {"id": 9007199254740993, "price": 0.10, "title": 1776, "userId": "7", "at": {"x": [1, 2.5]}, "any": {"a": 1.10}}
                {"id": 18446744073709551616, "price": 12345678901234567.89, "title": "Up", "at": {"y": true}, "any": 5, "A": 1, "a": 2}
                """), "db.t");
        assertThat(columns("db.t"))
                .startsWith("id decimal(38,0)", "price decimal(38,2)", "title string", "userId string")
                .endsWith("any string", "A long", "a_2 long");
        assertThat(sql("SELECT id, price, title, t.at.x[1], t.at.y, t.any FROM db.t t"))
                .containsExactly(
                        "9007199254740993,0.10,1776,2.5,,\"{\"\"a\"\":1.10}\"",
                        "18446744073709551616,12345678901234567.89,Up,,true,5");
        assertThat(said).contains("'title' is text", "'Up' (a.jsonl, line 2)", "'any' is text");
    }

    @Test
    void anObjectWithEndlessKeysIsAMap() {
        done(
                "import",
                file(
                        "a.jsonl",
                        IntStream.range(0, 600)
                                .mapToObj(i -> "{\"m\":{\"k" + i + "\":" + i + "}}\n")
                                .collect(joining())),
                "db.t");
        assertThat(sql("SELECT sum(map_values(m)[0]), count(m['k599']) FROM db.t"))
                .containsExactly("179700,1");
    }

    @Test
    void refusesWhatHasNoRightReading() {
        byte[] zipped = gzip(CLEAN.getBytes(UTF_8));
        assertThat(refused("import", file("cut.csv.gz", Arrays.copyOf(zipped, zipped.length - 12)), "db.t"))
                .contains("cut short");
        assertThat(refused("import", file("mixed.csv", "a\nÃ¶\nö\n".getBytes(ISO_8859_1)), "db.t"))
                .contains("mixed.csv, line 3", "--encoding");
        assertThat(refused("import", file("book.xlsx", "PK\3\4..."), "db.t")).contains("save the sheet as CSV");
        assertThat(refused("import", file("empty.csv", ""), "db.t")).contains("empty.csv is empty");
        assertThat(refused("import", file("cut.json", JSON.substring(0, JSON.length() - 1)), "db.t"))
                .contains("cut.json, line 3", "not JSON");
        assertThat(refused("import", file("half.jsonl", "{\"a\":\"\\ud800\"}"), "db.t"))
                .contains("line 1, column 'a'", "surrogate");
        assertThat(refused("import", file("twice.jsonl", "{\"a\":1}\n{\"a\":1,\"a\":2}"), "db.t"))
                .contains("line 2", "Duplicate");
        assertThat(refused("import", file("python.jsonl", "{'a': 1}"), "db.t")).contains("line 1", "not JSON");
        assertThat(refused("import", file("bad.parquet", "not Parquet at all"), "db.t"))
                .contains("Cannot read bad.parquet");
    }

    private void assertClean() {
        assertThat(columns("db.t"))
                .containsExactly("order_id long", "name string", "zip string", "day date", "amount decimal(18,2)");
        assertThat(sql("FROM db.t")).isEqualTo(CLEAN.lines().skip(1).toList());
    }

    private static Arguments form(String name, String content) {
        return arguments(name, content.getBytes(UTF_8));
    }

    private static Arguments dates(String first, String second) {
        return form(
                "dates like " + first.replace('/', '_') + ".csv",
                CLEAN.replace("2026-03-04", first).replace("2026-11-25", second));
    }
}
