package dev.serac.transfer.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.core.internal.catalog.TableName;
import dev.serac.core.internal.evolve.TableCreation;
import dev.serac.engine.internal.Workspace;
import dev.serac.engine.internal.sql.Sql;
import dev.serac.error.InvalidInputException;
import dev.serac.format.internal.manifest.ContentFile;
import dev.serac.format.internal.metadata.TableMetadata;
import dev.serac.internal.SeracBuilder;
import dev.serac.internal.Warehouse;
import dev.serac.sql.internal.SqlSession;
import dev.serac.tasks.internal.LocalTaskRunner;
import dev.serac.tasks.internal.Progress;
import dev.serac.tasks.internal.json.Wire;
import dev.serac.transfer.internal.file.InputFile;
import dev.serac.transfer.internal.file.TextOptions;
import dev.serac.transfer.internal.plan.ImportPlan;
import dev.serac.transfer.internal.plan.InputProfile;
import dev.serac.transfer.internal.plan.PlanOptions;
import dev.serac.transfer.internal.plan.Planner;
import dev.serac.transfer.internal.value.ValueOptions;
import dev.serac.transfer.internal.write.ImportTask;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The engine's one pass over a large CSV file must give what reading it row by row gives. */
class OnePassTest {
    private static final int SAMPLE = 3;
    private static final int PLAIN_ROWS = 120;

    /** Columns of plain values, each with the values that a lenient cast would swallow or that sit on a type's edge. */
    private static final Map<List<String>, List<String>> COLUMNS = new LinkedHashMap<>();

    static {
        COLUMNS.put(
                List.of("1", "-25", "0"),
                List.of(
                        "1.5",
                        "007",
                        "1e3",
                        "0x1F",
                        "1_000",
                        " 7",
                        "9223372036854775808",
                        "-9223372036854775808",
                        "NA",
                        "\"\"",
                        "true"));
        COLUMNS.put(
                List.of("1.25", "-3.5", "40"),
                List.of(
                        "1.255",
                        "01.25",
                        "1.2e1",
                        "1234567890123456789.5",
                        "NaN",
                        "\"1,234.50\"",
                        "5.",
                        "-0.00",
                        "9999999999999999.99"));
        COLUMNS.put(
                List.of("0.1234567890123", "2", "1e-07"),
                List.of(
                        "9007199254740993",
                        "0.30000000000000004",
                        "0.12345678901234567890123",
                        "1e999",
                        "inf",
                        "-0.0",
                        "00.5"));
        COLUMNS.put(
                List.of("2026-03-04", "1999-12-31"),
                List.of(
                        "2026-03-04 10:00:00",
                        "2026-02-30",
                        "2026-3-4",
                        "2026/03/04",
                        "infinity",
                        "epoch",
                        "26-03-04",
                        "0001-01-01"));
        COLUMNS.put(
                List.of("3/14/2026", "01/02/2003"),
                List.of("14/3/2026", "2/30/2026", "3/4/26", "3.4.2026", "2/29/2024"));
        COLUMNS.put(List.of("14.3.2026", "01.02.2003"), List.of("3.14.2026", "1/2/2003"));
        COLUMNS.put(
                List.of("2026-03-04 10:00:00", "2026-03-04T23:59:59.5"),
                List.of(
                        "2026-03-04 10:00:00+02",
                        "2026-03-04 10:00:00.1234567",
                        "2026-03-04 24:00:00",
                        "2026-03-04",
                        "1500-01-01 00:00:00.000001"));
        COLUMNS.put(
                List.of("2026-03-04T10:00:00Z", "2026-03-04 10:00:00.25+05:30"),
                List.of(
                        "2026-03-04 10:00:00",
                        "2026-03-04T10:00:00-0330",
                        "1500-03-04T10:00:00+14",
                        "2026-03-04 10:00:00 CET"));
        COLUMNS.put(List.of("true", "FALSE"), List.of("t", "1", "yes", "tRuE"));
        COLUMNS.put(List.of("NA", "4"), List.of("n/a", "5"));
        COLUMNS.put(List.of(""), List.of("5", "x"));
        COLUMNS.put(List.of("", "NA"), List.of("2026-03-04", "DE"));
    }

    @TempDir
    static Path folder;

    private static Warehouse warehouse;
    private static int tables;

    @BeforeAll
    static void open() {
        warehouse = new SeracBuilder(folder.resolve("w")).notices(notice -> {}).open();
    }

    @AfterAll
    static void close() {
        warehouse.close();
    }

    @Test
    void aLateValueGivesWhatAnEarlyOneWould() throws IOException {
        for (Map.Entry<List<String>, List<String>> column : COLUMNS.entrySet()) {
            for (String late : column.getValue()) {
                assertSameEitherWay("id,v\n" + rows(column.getKey(), ",") + "999," + late + "\n", null);
            }
        }
    }

    @Test
    void aLateRowOfAnotherShapeToo() throws IOException {
        for (String late : List.of(
                ",\n",
                " , \n",
                "id,v\n",
                "a,b,c\n",
                "a,b,,\n",
                "a\n",
                "a,b\r\n",
                "a, \"b\"\n",
                "a,\"b\" \"c\"\n",
                "a,\"b\"c\n",
                "a,\"b\n",
                "a,b\"c\n",
                "\n\n",
                "a,\"x\r\ny\"\n",
                "Total,5\n",
                "a,\"\"\n",
                "a,b")) {
            assertSameEitherWay("id,v\n" + "x,y\n".repeat(PLAIN_ROWS) + late, null);
        }
    }

    @Test
    void decimalCommasAndAmbiguityToo() throws IOException {
        for (String late : List.of("2,75", "2.75", "1.234", "1,234")) {
            assertSameEitherWay("id;v\n" + rows(List.of("1,25", "7"), ";") + "999;" + late + "\n", null);
        }
        assertSameEitherWay("id;v\n" + rows(List.of("7"), ";") + "999;1.234\n", "DECIMAL(9,3)");
        assertThat(assertSameEitherWay("id,v\n" + rows(List.of("3/4/2026"), ",") + "999,13/4/2026\n", null))
                .contains("2026-04-03");
    }

    @Test
    void narrowColumnsOfATableToo() throws IOException {
        Map<String, List<String>> cases = Map.of(
                "INT", List.of("1", "2147483648", "1.5", "02", "", "2.0"),
                "DECIMAL(4,1) NOT NULL", List.of("1", "1.25", "1000", "1.20", ""),
                "DOUBLE", List.of("1", "9007199254740993"),
                "DATE", List.of("2026-03-04", "2026-03-04 10:00:00", "2026-03-04 00:00:00"));
        for (Map.Entry<String, List<String>> column : cases.entrySet()) {
            for (String late : column.getValue().subList(1, column.getValue().size())) {
                assertSameEitherWay(
                        "id,v\n" + rows(column.getValue().subList(0, 1), ",") + "999," + late + "\n", column.getKey());
            }
        }
    }

    @Test
    void plainFilesTakeOnePassAndTheirTaskSurvivesJson() throws IOException {
        List<List<String>> columns = List.copyOf(COLUMNS.keySet()).stream()
                .filter(values -> !values.contains("14.3.2026"))
                .toList();
        String csv = "\uFEFF\"A title\"\r\n\r\n" + String.join(",", Sql.numbered("c", columns.size())) + ",\r\n"
                + IntStream.range(0, PLAIN_ROWS)
                        .mapToObj(row -> columns.stream()
                                .map(values -> values.get(row % values.size()))
                                .collect(joining(",", "", ",\r\n")))
                        .collect(joining());
        Path file = Files.writeString(folder.resolve("plain [1].csv"), csv);
        assertThat(assertSameEitherWay(csv, null)).doesNotStartWith("error");

        try (Workspace workspace = warehouse.engine().workspace(ZoneOffset.UTC)) {
            InputProfile inputProfile = new InputProfile.Profiler(
                            workspace,
                            new LocalTaskRunner(warehouse.engine()),
                            Progress.silent(),
                            TextOptions.DEFAULT,
                            List.of(),
                            false)
                    .profile(List.of(InputFile.ofStream("plain", file, 0)), SAMPLE);
            ImportPlan plan = new Planner(
                            inputProfile,
                            new PlanOptions(ValueOptions.DEFAULT, Map.of(), 2, false, false, false, false))
                    .plan(List.of());
            assertThat(plan.provisional()).isTrue();
            assertThat(plan.usesEngine()).isTrue();
            TableMetadata table = new TableCreation(
                            warehouse.catalogs().get("local"),
                            new TableName(List.of("db"), "task"),
                            NewTableLayout.NONE.define(plan.columns(), List.of()),
                            null,
                            warehouse.engine().environment())
                    .preview();
            Wire wire = new Wire();
            byte[] json = wire.write(new ImportTask(table, plan, List.of(), null));
            ImportTask task = Wire.withTables(wire.tables()).read(json);

            assertThat(task.plan()).isEqualTo(plan);
            assertThat(task.run(warehouse.engine(), Progress.silent()).files())
                    .extracting(ContentFile::recordCount)
                    .containsExactly((long) PLAIN_ROWS);
        }
    }

    @Test
    void oddLinesAboveTheDataLoseNoRow() throws IOException {
        assertThat(assertSameEitherWay("\"i\nd\",v\nfirst,y\n" + "x,y\n".repeat(PLAIN_ROWS), null))
                .contains("[first, y]");
        assertThat(assertSameEitherWay("A title\r\rid,v\n" + "x,y\n".repeat(PLAIN_ROWS), null))
                .contains("[x, y]");
    }

    @Test
    void randomQuotesAndLineEndsToo() throws IOException {
        Random random = new Random(8);
        List<String> pieces = List.of(
                "a",
                "b c",
                " ",
                "\"",
                "\"\"",
                "\"q\"",
                "\"x,y\"",
                "\"l\nm\"",
                "\"l\r\nm\"",
                "\\",
                "#",
                "é",
                "\t",
                "\uFEFF",
                "\0");
        List<String> tops = List.of(
                "id,v",
                "\uFEFF\"id\",v",
                "\"Two\nlines\"\nid,v",
                "\"i\nd\",v",
                "sep=,\nid,v",
                "# \"a\n\n \nid,v",
                "A title\r\rid,v",
                "id,v,",
                "id");
        for (int round = 0; round < Integer.getInteger("cases", 20); round++) {
            String end = List.of("\n", "\r\n", "\r").get(random.nextInt(3));
            String title = random.ints(random.nextInt(4), 0, pieces.size())
                    .mapToObj(pieces::get)
                    .collect(joining());
            String top = random.nextBoolean() ? title + "\n\nid,v" : tops.get(random.nextInt(tops.size()));
            String rest = top.endsWith("id") ? "" : ",y";
            StringBuilder csv = new StringBuilder(random.nextBoolean() ? top : top.replace("\n", end)).append(end);
            IntStream.range(0, PLAIN_ROWS)
                    .forEach(i -> csv.append("x").append(i).append(rest).append(end));
            for (int cell = 0; cell < (rest.isEmpty() ? 1 : 2); cell++) {
                csv.append(cell == 0 ? "" : ",");
                random.ints(random.nextInt(3), 0, pieces.size()).forEach(piece -> csv.append(pieces.get(piece)));
            }
            assertSameEitherWay(csv + (random.nextBoolean() ? end + "z" + rest + end : ""), null);
        }
    }

    @Test
    void aLateByteOfAnotherEncodingIsNotMissed() throws IOException {
        String csv = "id,v\n" + "x,some plain text\n".repeat(20_000) + "y,Köln\n";
        assertThat(outcome(Files.write(folder.resolve("late.csv"), csv.getBytes(ISO_8859_1)), null, SAMPLE))
                .contains("late.csv, line 20002: this is not UTF-8", "--encoding");
        assertThat(outcome(Files.writeString(folder.resolve("late.csv"), csv), null, SAMPLE))
                .contains("[y, Köln]");
    }

    private static String rows(List<String> values, String separator) {
        return IntStream.range(0, PLAIN_ROWS)
                .mapToObj(i -> i + separator + values.get(i % values.size()) + "\n")
                .collect(joining());
    }

    private static String assertSameEitherWay(String csv, String type) throws IOException {
        Path file = Files.writeString(folder.resolve("in.csv"), csv);
        String whole = outcome(file, type, Long.MAX_VALUE);
        assertThat(outcome(file, type, SAMPLE))
                .as("%s...%s", csv.substring(0, 30), csv.substring(csv.length() - 40))
                .isEqualTo(whole);
        return whole;
    }

    /** @param type of the column v of an existing table; null for a new one */
    private static String outcome(Path file, String type, long sample) {
        String table = "db.t" + tables++;
        if (type != null) {
            warehouse.execute("CREATE TABLE " + table + " (id BIGINT, v " + type + ")");
        }
        ImportOptions options = new ImportOptions(
                ImportOptions.Mode.APPEND,
                List.of(),
                false,
                false,
                false,
                NewTableLayout.NONE,
                Map.of(),
                TextOptions.DEFAULT,
                ValueOptions.DEFAULT,
                null,
                sample);
        try (SqlSession session = warehouse.sqlSession();
                Importer importer = new Importer(session, table, options)) {
            importer.run(List.of(file.toString()), InputStream.nullInputStream());
            return warehouse.table(table).schema().columns() + "\n"
                    + warehouse.sql("FROM " + table).toList();
        } catch (InvalidInputException e) {
            return "error: " + e.getMessage();
        }
    }
}
